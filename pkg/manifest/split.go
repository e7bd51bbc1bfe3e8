package manifest

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"unicode/utf8"
)

// A Chunk is the text of one document, with the "---" line before it. A stream's chunks, joined, are the stream.
type Chunk struct {
	Text []byte
	// Line is the line of the stream, from 1, on which Text starts, and Indent the number of characters before it there.
	Line, Indent int
	// JSON is set if Text is one JSON value of a JSON stream.
	JSON bool
	// Oversize is set on each piece of a document longer than MaxDocumentBytes, and Continued on all but its first.
	Oversize, Continued bool
}

// A Splitter cuts a stream of YAML documents or JSON values into chunks, where kubectl cuts it.
// It holds one document at a time.
type Splitter struct {
	reader io.Reader // nil once exhausted
	// pending is read but not yet handed out. Chunks share its memory, so it is never overwritten.
	pending []byte
	chunk   Chunk
	notJSON bool
	// jsonValues counts the JSON chunks. After two, kubectl no longer falls back on YAML.
	jsonValues int
	// unfinished is set while the pieces of an oversize document are handed out.
	unfinished bool
	err        error
}

const (
	separator = "---"
	readSize  = 256 << 10
)

// NewSplitter splits UTF-8 text from a reader.
func NewSplitter(r io.Reader) *Splitter { return &Splitter{reader: r, chunk: Chunk{Line: 1}} }

// Split returns the chunks of UTF-8 text.
func Split(text []byte) []Chunk {
	var chunks []Chunk
	for s := (Splitter{pending: text, chunk: Chunk{Line: 1}}); s.Next(); {
		chunks = append(chunks, s.chunk)
	}
	return chunks
}

// Chunk returns the chunk that Next found.
func (s *Splitter) Chunk() Chunk { return s.chunk }

// Err returns the read error that ended the stream, if any.
func (s *Splitter) Err() error { return s.err }

// Next advances to the next chunk, and reports whether there is one.
func (s *Splitter) Next() bool {
	next := s.chunk.following()
	next.Continued = s.unfinished
	for s.err == nil {
		end, isJSON := s.documentEnd()
		if end < 0 && s.reader == nil {
			end = len(s.pending)
		}
		s.unfinished = end < 0 && len(s.pending) > MaxDocumentBytes+len(separator)
		if s.unfinished {
			end = len(s.pending) - len("\n"+separator) // the tail may be the start of a separator
		}
		if end < 0 {
			s.fill()
			continue
		}
		next.JSON, next.Oversize = isJSON || s.jsonValues > 1, next.Continued || end >= MaxDocumentBytes
		if s.notJSON = !isJSON; isJSON {
			s.jsonValues++
		}
		next.Text, s.pending = s.pending[:end:end], s.pending[end:]
		s.chunk = next
		return end > 0
	}
	return false
}

// following returns an empty chunk at the place where this one ends.
func (c Chunk) following() Chunk {
	next := Chunk{Line: c.Line + bytes.Count(c.Text, []byte("\n"))}
	if next.Line == c.Line {
		next.Indent = c.Indent
	}
	next.Indent += utf8.RuneCount(c.Text[bytes.LastIndexByte(c.Text, '\n')+1:])
	return next
}

// documentEnd returns the length of the first pending document, or -1 if more input is needed to tell.
func (s *Splitter) documentEnd() (end int, isJSON bool) {
	if !s.notJSON && bytes.HasPrefix(bytes.TrimLeft(s.pending, " \t\r\n"), []byte("{")) {
		decoder := json.NewDecoder(bytes.NewReader(s.pending))
		err := decoder.Decode(&skippedValue{})
		if err == nil {
			end := int(decoder.InputOffset())
			rest := bytes.TrimLeft(s.pending[end:], " \t\r")
			switch after := bytes.TrimLeft(rest, " \t\r\n"); {
			case len(after) == 0 && s.reader != nil:
				return -1, false
			case len(after) == 0:
				return len(s.pending), true
			case rest[0] == '\n':
				return len(s.pending) - len(rest) + 1, true
			default:
				return len(s.pending) - len(rest), true
			}
		} else if errors.Is(err, io.ErrUnexpectedEOF) && s.reader != nil {
			return -1, false
		}
	}
	if i := bytes.Index(s.pending, []byte("\n"+separator)); i >= 0 {
		return i + 1, false
	}
	return -1, false
}

// A skippedValue makes a decoder check syntax and build nothing.
type skippedValue struct{}

func (*skippedValue) UnmarshalJSON([]byte) error { return nil }

func (*skippedValue) UnmarshalYAML(func(any) error) error { return nil }

// fill reads on, doubling what is pending so that a long document is searched only a few times.
func (s *Splitter) fill() {
	held := len(s.pending)
	buffer := make([]byte, held+max(min(held, MaxDocumentBytes-held), readSize))
	copy(buffer, s.pending)
	n, err := io.ReadFull(s.reader, buffer[held:])
	s.pending = buffer[:held+n]
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		s.reader = nil
	} else {
		s.err = err
	}
}

// Join returns the text that was split into the chunks.
func Join(chunks []Chunk) []byte {
	var text []byte
	for _, chunk := range chunks {
		text = append(text, chunk.Text...)
	}
	return text
}
