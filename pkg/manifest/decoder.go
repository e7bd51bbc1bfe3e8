package manifest

import (
	"bytes"
	"errors"
	"io"
	"unicode/utf8"

	yamlv2 "go.yaml.in/yaml/v2"
	yaml "go.yaml.in/yaml/v3"
)

var (
	errTrailingText   = errors.New("text after the end of the document")
	errMixedEncodings = errors.New("a document in UTF-16 stands in a file of UTF-8")
)

// decodeAlone reads the syntax of one document with a decoder of its own. It returns nil for one that is empty.
func decodeAlone(text []byte) (*yaml.Node, error) {
	if len(text) == 0 {
		return nil, nil
	}
	if encodingOf(text) >= UTF16LE {
		return nil, errMixedEncodings // the parser would switch to UTF-16, and its positions would mean nothing
	}
	text = asKubectlLines(text)
	if hasIdleTab(text) {
		// Around comments the parser lets tabs pass that kubectl's refuses, so that one is asked.
		if err := yamlv2.Unmarshal(text, &skippedValue{}); err != nil {
			return nil, err
		}
	}
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	var documents [2]yaml.Node
	if err := decoder.Decode(&documents[0]); errors.Is(err, io.EOF) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	if err := decoder.Decode(&documents[1]); !errors.Is(err, io.EOF) {
		return nil, errTrailingText
	}
	return documents[0].Content[0], nil
}

// doubledBreak is what becomes of CRLF in a file whose line ends are converted twice.
const doubledBreak = "\r\r\n"

// asKubectlLines changes text as kubectl does by reading it line by line, which shows in a scalar of several lines:
// the last line is ended, and one CR goes from the end of each.
func asKubectlLines(text []byte) []byte {
	if bytes.Contains(text, []byte(doubledBreak)) {
		text = bytes.ReplaceAll(text, []byte(doubledBreak), []byte("\r\n"))
	}
	if bytes.HasSuffix(text, []byte("\n")) {
		return text
	}
	return append(text[:len(text):len(text)], '\n')
}

// hasIdleTab looks for a tab that has only a comment, or nothing, after it on its line.
func hasIdleTab(text []byte) bool {
	for {
		i := bytes.IndexByte(text, '\t')
		if i < 0 {
			return false
		}
		if text = text[skipSpaces(text, i):]; isBlank(text, 0) || text[0] == '#' {
			return true
		}
	}
}

// A sharedDecoder passes one document after another through the same YAML decoder, since setting one up
// costs a fifth as much as reading a manifest. Whatever could notice the sharing is read alone.
type sharedDecoder struct {
	decoder *yaml.Decoder
	feed    *feed
	// served counts the decoder's input. It keeps every comment that it has seen, so it is replaced in time.
	served int
}

const sharedDecoderBytes = 256 << 10

// decode gives the same result as decodeAlone.
func (s *sharedDecoder) decode(text []byte) (*yaml.Node, error) {
	if len(text) == 0 || text[0] >= utf8.RuneSelf || hasIdleTab(text) ||
		startsLine(text, separator) || startsLine(text, endMarker) || startsLine(text, "%") {
		return decodeAlone(text)
	}
	if s.decoder == nil {
		s.feed, s.served = &feed{}, 0
		s.decoder = yaml.NewDecoder(s.feed)
	}
	*s.feed = feed{opening: separator + "\n", text: asKubectlLines(text)}
	var document yaml.Node
	if err := s.decoder.Decode(&document); err != nil || !reachesTheEnd(document.Content[0]) {
		s.decoder = nil
		return decodeAlone(text)
	}
	root := document.Content[0]
	// The decoder would offer an anchor to the documents that follow.
	if s.served += len(text); moveUp(root, document.Line) || s.served > sharedDecoderBytes {
		s.decoder = nil
	}
	return root, nil
}

// reachesTheEnd reports whether a root is a block map at the margin. Text could follow any other, unseen.
func reachesTheEnd(root *yaml.Node) bool {
	return root.Kind == yaml.MappingNode && root.Style&yaml.FlowStyle == 0 && root.Content[0].Column == 1
}

// startsLine reports whether a mark may stand at the start of a line, as YAML counts lines.
func startsLine(text []byte, mark string) bool {
	for at := 0; ; at += len(mark) {
		i := bytes.Index(text[at:], []byte(mark))
		if i < 0 {
			return false
		}
		if at += i; at == 0 || text[at-1] < ' ' || text[at-1] >= utf8.RuneSelf {
			return true
		}
	}
}

// moveUp lowers the line numbers in some syntax, and reports whether it has an anchor.
func moveUp(y *yaml.Node, lines int) (anchored bool) {
	y.Line -= lines
	for _, child := range y.Content {
		anchored = moveUp(child, lines) || anchored
	}
	return anchored || y.Anchor != ""
}

const endMarker = "..."

// A feed serves a document, and then as many end markers as the decoder's looking ahead asks for.
type feed struct {
	opening string
	text    []byte
}

func (f *feed) Read(buffer []byte) (n int, err error) {
	if f.opening == "" && len(f.text) == 0 {
		return copy(buffer, endMarker+"\n"), nil
	}
	n = copy(buffer, f.opening)
	f.opening = f.opening[n:]
	copied := copy(buffer[n:], f.text)
	f.text = f.text[copied:]
	return n + copied, nil
}
