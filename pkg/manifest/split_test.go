package manifest

import (
	"bytes"
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/google/go-cmp/cmp"
)

func readChunks(t *testing.T, r io.Reader) []Chunk {
	t.Helper()
	var chunks []Chunk
	splitter := NewSplitter(r)
	for splitter.Next() {
		chunks = append(chunks, splitter.Chunk())
	}
	if err := splitter.Err(); err != nil {
		t.Fatal(err)
	}
	return chunks
}

func TestSplit(t *testing.T) {
	yamlAt := func(line int, text string) Chunk { return Chunk{Text: []byte(text), Line: line} }
	jsonAt := func(line, indent int, text string) Chunk {
		return Chunk{Text: []byte(text), Line: line, Indent: indent, JSON: true}
	}
	for name, want := range map[string][]Chunk{
		"nothing":                    nil,
		"separators start chunks":    {yamlAt(1, "a: 1\n"), yamlAt(2, "--- # c\r\nb: 2\r\n"), yamlAt(4, "---\n"), yamlAt(5, "---")},
		"an indented separator":      {yamlAt(1, "---\na: |\n  ---\n")},
		"concatenated JSON":          {jsonAt(1, 0, `{"é":1} `), jsonAt(1, 8, "{}\n"), jsonAt(2, 0, "{\n}\n\n")},
		"JSON, then YAML":            {jsonAt(1, 0, "{}\n"), yamlAt(2, "---\n{}\n")},
		"JSON, then a comment":       {jsonAt(1, 0, "{}\n"), yamlAt(2, "# the end\n")},
		"no YAML after two of JSON":  {jsonAt(1, 0, "{}\n"), jsonAt(2, 0, "{}\n"), jsonAt(3, 0, "{a: 1}\n")},
		"YAML that starts like JSON": {yamlAt(1, "{a: 1}\n")},
	} {
		t.Run(name, func(t *testing.T) {
			var text []byte
			for _, chunk := range want {
				text = append(text, chunk.Text...)
			}
			if diff := cmp.Diff(want, Split(text)); diff != "" {
				t.Errorf("-want +got:\n%s", diff)
			}
		})
	}
}

func TestSplitterCutsAlikeWhereverAReadEnds(t *testing.T) {
	for _, pair := range [][2]string{{"# ", "\n---\nb: 1\n"}, {`{"a":"`, "\"}\n{\"b\":1}\n"}} {
		for shift := range 10 {
			text := []byte(pair[0] + strings.Repeat("x", readSize-len(pair[0])-shift) + pair[1])
			chunks := readChunks(t, bytes.NewReader(text))
			if want := Split(text); len(chunks) != 2 || !bytes.Equal(chunks[1].Text, want[1].Text) || chunks[1].Line != want[1].Line {
				t.Errorf("%q, shifted by %d: got %d chunks", pair, shift, len(chunks))
			}
		}
	}
}

func TestSplitterReportsAReadError(t *testing.T) {
	splitter := NewSplitter(iotest.ErrReader(io.ErrClosedPipe))
	if splitter.Next() || !errors.Is(splitter.Err(), io.ErrClosedPipe) {
		t.Errorf("got %v", splitter.Err())
	}
}

func TestAnOversizeDocumentIsPassedInPieces(t *testing.T) {
	const next = "---\nb: 1\n"
	text := append(bytes.Repeat([]byte("# filler\n"), MaxDocumentBytes/8), next...)
	chunks := readChunks(t, bytes.NewReader(text))
	if len(chunks) != 3 || !chunks[0].Oversize || chunks[0].Continued || !chunks[1].Continued || chunks[2].Oversize {
		t.Fatalf("got %d chunks", len(chunks))
	}
	if last := chunks[2]; string(last.Text) != next || last.Line != MaxDocumentBytes/8+1 || len(chunks[0].Text)+len(chunks[1].Text)+len(next) != len(text) {
		t.Errorf("the next document is %q on line %d", last.Text, last.Line)
	}
	if _, err := Parse(chunks[0]); err == nil || !syntaxErrorOf(t, err).Limit {
		t.Errorf("got %v, want a limit", err)
	}
}

func TestEncodingsRoundTrip(t *testing.T) {
	const text = "a: é😀\r\n"
	for _, want := range []Encoding{UTF8, UTF8BOM, UTF16LE, UTF16BE} {
		var stored bytes.Buffer
		w := want.NewWriter(&stored)
		if _, err := io.WriteString(w, text); err != nil || w.Close() != nil {
			t.Fatal(err)
		}
		if decoded, got, err := DecodeBytes(stored.Bytes()); err != nil || got != want || string(decoded) != text {
			t.Errorf("DecodeBytes of encoding %d: %q, %d, %v", want, decoded, got, err)
		}
		r, got, err := DecodeText(&stored)
		if err != nil || got != want {
			t.Fatalf("DecodeText of encoding %d: %d, %v", want, got, err)
		}
		if decoded, err := io.ReadAll(r); err != nil || string(decoded) != text {
			t.Errorf("DecodeText of encoding %d: %q, %v", want, decoded, err)
		}
	}
}
