package manifest

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	yamlv2 "go.yaml.in/yaml/v2"
	utilyaml "k8s.io/apimachinery/pkg/util/yaml"
)

// readAsKubectl returns the documents of a stream as kubectl's own reader gives them, less the empty ones.
func readAsKubectl(text []byte) ([]*Node, error) {
	var values []*Node
	for decoder := utilyaml.NewYAMLOrJSONDecoder(bytes.NewReader(text), 4096); ; {
		var raw json.RawMessage
		if err := decoder.Decode(&raw); errors.Is(err, io.EOF) {
			return values, nil
		} else if err != nil {
			return nil, err
		}
		if len(raw) == 0 || string(raw) == "null" {
			continue
		}
		value, err := FromJSON(raw)
		if err != nil {
			return nil, err
		}
		values = append(values, value)
	}
}

func readAll(text []byte) ([]*Node, error) {
	var values []*Node
	for _, chunk := range Split(text) {
		doc, err := Parse(chunk)
		if err != nil {
			return nil, err
		}
		if doc.Root != nil {
			values = append(values, doc.Root)
		}
	}
	return values, nil
}

func asJSON(values []*Node) string {
	var out []byte
	for _, value := range values {
		out = append(value.AppendJSON(out), '\n')
	}
	return string(out)
}

// kubectlDropsText reports whether some document goes on after the point where kubectl stops reading it.
func kubectlDropsText(text []byte) bool {
	return slices.ContainsFunc(Split(text), func(chunk Chunk) bool {
		var value any
		decoder := yamlv2.NewDecoder(bytes.NewReader(append(slices.Clip(chunk.Text), '\n')))
		return !chunk.JSON && decoder.Decode(&value) == nil && !errors.Is(decoder.Decode(&value), io.EOF)
	})
}

// separatorAfterOddBreak is a separator for YAML, and none for kubectl.
var separatorAfterOddBreak = regexp.MustCompile("[\r\u0085\u2028\u2029]---")

// hasOddSeparator looks for a "---" line that only one of YAML and kubectl takes for one. Such a line matters at the very start.
func hasOddSeparator(text []byte) bool {
	return (bytes.HasPrefix(text, []byte(separator)) && separatorAfterOddBreak.Match(text)) || slices.ContainsFunc(Split(text), func(chunk Chunk) bool {
		line, _, _ := bytes.Cut(chunk.Text, []byte("\n"))
		rest, found := bytes.CutPrefix(bytes.TrimSuffix(line, []byte("\r")), []byte(separator))
		return found && len(rest) > 0 && (rest[0] != ' ' || !isPrintable(string(rest), ""))
	})
}

// endsJustAfterJSON reports whether only a few bytes follow JSON, or look like it. They are too few for kubectl to fall back on YAML.
func endsJustAfterJSON(text []byte) bool {
	chunks := Split(text)
	isShort := func(text []byte) bool { return len(bytes.TrimSpace(text)) < utf8.UTFMax }
	return (len(chunks) == 2 && chunks[0].JSON && isShort(chunks[1].Text)) || (isShort(text) && bytes.Contains(text, []byte("{")))
}

// scalarFollowsJSON reports whether YAML that starts as a JSON value does, as in "a": 1, follows JSON with no separator.
// kubectl then takes the whole stream for JSON, and refuses it.
func scalarFollowsJSON(text []byte) bool {
	chunks := Split(text)
	return len(chunks) > 1 && chunks[0].JSON && !chunks[1].JSON && json.NewDecoder(bytes.NewReader(chunks[1].Text)).Decode(&skippedValue{}) == nil
}

var oddSpace = regexp.MustCompile(`^\s*\t|[\f\v\x{85}]|[^\P{Z} ]`)

var twoSeparators = regexp.MustCompile(`\n---.*\n---`)

// oddTag finds the tags that kubectl's parser resolves otherwise: one written verbatim or with an escape, and a lone
// "!" on a line below an anchor.
var oddTag = regexp.MustCompile(`(?s)!<|!\S*%|&.*[\r\n\x{85}\x{2028}\x{2029}][ \t]*!([\s\x{85}\x{2028}\x{2029}]|$)`)

// disagreement says how the reader differs from kubectl's on a stream, or returns "".
func disagreement(text []byte) string {
	got, err := readAll(text)
	want, wantErr := readAsKubectl(text)
	syntaxErr, _ := errors.AsType[*SyntaxError](err)
	switch {
	case err != nil && syntaxErr == nil:
		return fmt.Sprintf("%v is no SyntaxError", err)
	case hasOddSeparator(text), endsJustAfterJSON(text), scalarFollowsJSON(text):
	case bytes.HasPrefix(bytes.TrimSpace(text), []byte("{")) && slices.ContainsFunc(want, func(n *Node) bool { return n.Kind != Map }):
		// Past its reader, kubectl refuses a JSON stream that holds anything but objects.
	case bytes.Contains(text, []byte("\n"+utf8BOM)) && (bytes.HasPrefix(text, []byte(separator)) || bytes.Count(text, []byte(separator)) > 1):
		// A byte order mark after a separator is always skipped here. kubectl skips it only if a document came before.
	case twoSeparators.Match(text) && bytes.Contains(text, []byte(endMarker)):
		// kubectl also leaves the second of two separators in place, which matters only to an empty document's end marker.
	case !bytes.HasSuffix(text, []byte("\n")) && (len(text)-bytes.LastIndexByte(text, '\n')-1)%4096 == 0:
		// kubectl loses a last line that has no end and exactly fills its buffer.
	case oddTag.Match(text):
	case err != nil && bytes.Contains(text, []byte("{")) && oddSpace.Match(text):
		// Before and after what may be JSON, kubectl skips kinds of space that YAML forbids.
	case err != nil && (wantErr != nil || syntaxErr.Limit || kubectlDropsText(text) || !utf8.Valid(text)):
		// Text that kubectl drops in silence is refused on purpose.
	case err != nil:
		return fmt.Sprintf("refused (%v), but kubectl reads %s", err, asJSON(want))
	case wantErr != nil:
		return fmt.Sprintf("read as %s, but kubectl refuses it: %v", asJSON(got), wantErr)
	case !slices.EqualFunc(got, want, (*Node).Equal):
		return fmt.Sprintf("read as %s, but kubectl reads %s", asJSON(got), asJSON(want))
	}
	return ""
}

func TestParseAgreesWithKubectl(t *testing.T) {
	for seed := range uint64(1000) {
		r := seeded(seed)
		text := randomDocument(r)
		if _, err := readAll([]byte(text)); err != nil {
			t.Fatalf("seed %d: %v:\n%s", seed, err, text)
		}
		if r.IntN(3) == 0 {
			text += "\n---\n" + randomDocument(r)
		}
		// Half of the texts get a typing slip.
		if at := r.IntN(2 * len(text)); at < len(text) {
			text = text[:at] + pick(r, "", " ", "\t", "\n", ":", "- ", "#", `"`, "'", "{", "]", ",", "&", "*", "!", "|", "?") + text[at+r.IntN(2):]
		}
		if problem := disagreement([]byte(text)); problem != "" {
			t.Fatalf("seed %d: %s\n%q", seed, problem, text)
		}
	}
}

func TestScalarsAgreeWithKubectl(t *testing.T) {
	r := seeded(1)
	for range 3000 {
		var scalar string
		for range 1 + r.IntN(4) {
			scalar += pick(r, "0", "1", "7", "9", "-", "+", ".", "_", "e", "E", "x", "o", "b", ":", "inf", "NaN", "y", "On", "~", "9223372036854775807", "2001-12-14")
		}
		for _, form := range []string{"k: %s\n", "%s: v\n"} {
			if text := fmt.Appendf(nil, form, scalar); disagreement(text) != "" {
				t.Fatalf("%s%s", text, disagreement(text))
			}
		}
	}
}

// commentsOf lists the comments of a document, sorted.
func commentsOf(doc *Document) []string {
	if doc.Root == nil {
		return nil
	}
	l, _ := scanLayout(append(slices.Clip(doc.Text), '\n'), doc.body, doc.Root.value)
	if l == nil {
		return []string{"no layout"}
	}
	var comments []string
	for _, c := range l.comments {
		comments = append(comments, string(l.text[c.start:c.end]))
	}
	slices.Sort(comments)
	return comments
}

// editAtRandom makes a few edits, and returns the new text and what is wrong with it, if anything.
func editAtRandom(doc *Document, seed uint64) (text []byte, problem string) {
	r, target := seeded(seed), doc.Root.Clone()
	for range 1 + r.IntN(4) {
		randomEdit(r, target)
	}
	text, err := doc.Rewrite(target)
	if err != nil {
		text, _ = doc.edit(target)
		return text, fmt.Sprintf("refused: %v; wanted %s", err, target.AppendJSON(nil))
	}
	if values, err := readAsKubectl(text); !endsJustAfterJSON(text) && (err != nil || len(values) != 1 || !values[0].Equal(target)) {
		return text, fmt.Sprintf("kubectl reads %s (%v); wanted %s", asJSON(values), err, target.AppendJSON(nil))
	}
	after, err := Parse(Chunk{Text: text, Line: 1, JSON: doc.JSON})
	if err != nil {
		return text, err.Error()
	}
	if was, is := commentsOf(doc), commentsOf(after); !slices.Equal(was, is) {
		return text, fmt.Sprintf("comments %q became %q", was, is)
	}
	return text, ""
}

func TestRandomEditsOfRandomLayouts(t *testing.T) {
	for seed := range uint64(3000) {
		before := randomDocument(seeded(seed))
		after, problem := editAtRandom(mustParse(t, before), seed)
		if problem == "" && strings.Count(before, "#c") != bytes.Count(after, []byte("#c")) {
			problem = "a comment was lost or repeated"
		}
		if problem == "" && strings.Count(before, "\r\n") == strings.Count(before, "\n") && strings.Contains(before, "\n") &&
			bytes.Count(after, []byte("\r\n")) != bytes.Count(after, []byte("\n")) {
			problem = "a line lost its CR"
		}
		if problem != "" {
			t.Fatalf("seed %d: %s\n%s\n=====\n%s", seed, problem, before, after)
		}
	}
}

// Changing one number must change those digits and nothing else, however odd the text around it.
func TestAnEditTouchesNoOtherByte(t *testing.T) {
	edited := 0
	for seed := range uint64(2000) {
		before := randomDocument(seeded(seed))
		doc := mustParse(t, before)
		target := doc.Root.Clone()
		target.Walk(func(n *Node) bool {
			if spelling, _ := n.Spelling(); spelling == "0440" {
				n.Text = "777"
			}
			return true
		})
		if target.Equal(doc.Root) || len(doc.Oddities) > 0 {
			continue
		}
		edited++
		if after, err := doc.Rewrite(target); err != nil || string(after) != strings.ReplaceAll(before, "0440", "777") {
			t.Fatalf("seed %d: %v\n%s\n=====\n%s", seed, err, before, after)
		}
	}
	if edited < 100 {
		t.Errorf("only %d documents were edited", edited)
	}
}

func TestAppendYAMLIsReadBack(t *testing.T) {
	r := seeded(1)
	for range 2000 {
		root := NewMap()
		root.Set(pick(r, randomKey(r), strings.Repeat("k", 2*maxSimpleKey)), randomValue(r, 0))
		root.Set(randomKey(r), randomValue(r, 0))
		text := root.AppendYAML(nil)
		if values, err := readAsKubectl(text); err != nil || len(values) != 1 || !values[0].Equal(root) {
			t.Fatalf("%s was written as\n%s(%v)", root.AppendJSON(nil), text, err)
		}
	}
}
