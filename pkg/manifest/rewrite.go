package manifest

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"

	yaml "go.yaml.in/yaml/v3"
)

// An editor writes a target tree, drawing on the old text wherever that is still right.
type editor struct {
	writer
	// anchors holds the value that each anchor has at the end of the output.
	anchors map[string]*Node
	// meanings holds the values of the syntax that valueThen was asked about.
	meanings map[*yaml.Node]*Node
	// near is the place in the old text whose habits new text follows.
	near int
	// listSteps and inlineLists stand in for the habits of a document that has no list: the number
	// of steps by which a list is indented, and 1 to put a short one in brackets.
	listSteps, inlineLists int
}

// Rewrite returns the chunk's text, changed as little as possible to mean target: a changed Clone of Root.
//
// A node whose Source is in this document keeps that node's text and comments, even under another key
// or parent. If several share a Source, one takes the comments. Other nodes are written in the style of
// the text around them. Keys that stay in their map keep their order, and a new key follows the one
// before it in target. No comment is lost: those of a deleted field stay where it was.
//
// The new text is read back as kubectl reads it. If it does not equal target, the error says where.
func (d *Document) Rewrite(target *Node) ([]byte, error) {
	if d.Root == nil || target == nil {
		return nil, errors.New("an empty document cannot be edited")
	}
	if target.Equal(d.Root) {
		return d.Text, nil
	}
	text, err := d.edit(target)
	if err != nil {
		return nil, err
	}
	// An edit can turn YAML in braces into JSON, and at the start of a file kubectl then reads it as that.
	isJSON := d.JSON || (d.Line == 1 && d.Root.Kind == Map && json.Valid(text))
	if err := verify(text[d.body:], isJSON, target); err != nil {
		return nil, err
	}
	return text, nil
}

func (d *Document) edit(target *Node) ([]byte, error) {
	text, lineBreak := d.Text, firstLineBreak(d.Text)
	unended := !bytes.HasSuffix(text, []byte("\n")) && !bytes.HasSuffix(text, []byte(lineBreak))
	if unended {
		text = append(text[:len(text):len(text)], lineBreak...)
	}
	l, lost := scanLayout(text, d.body, d.Root.value)
	if l == nil {
		return nil, fmt.Errorf("the layout of line %d is not one that can be edited", d.PositionAt(min(lost, len(d.Text))).Line)
	}
	e := editor{listSteps: 1}
	e.writer = writer{layout: l, isJSON: d.JSON, padding: " ", lineBreak: lineBreak, out: make([]byte, 0, len(text)+len(text)/4)}
	if !d.JSON {
		e.inlineLists = 1
	}
	e.root(l.plan(target, d.Root))
	if unended && bytes.HasSuffix(e.out, []byte(lineBreak[len(lineBreak)-1:])) {
		// An empty last line keeps its end: it may belong to a block scalar.
		if trimmed := bytes.TrimSuffix(e.out[:len(e.out)-1], []byte(cmp.Or(lineBreak[:len(lineBreak)-1], "\r"))); !bytes.HasSuffix(trimmed, []byte("\n")) {
			return trimmed, nil
		}
	}
	return e.out, nil
}

func firstLineBreak(text []byte) string {
	i := bytes.IndexByte(text, '\n')
	if i < 0 && bytes.IndexByte(text, '\r') >= 0 {
		return "\r"
	}
	return breakThatEnds(text[:i+1])
}

// breakThatEnds returns the line break at the end of some lines, or LF if there are none.
func breakThatEnds(lines []byte) string {
	for _, lineBreak := range [...]string{doubledBreak, "\r\n"} {
		if bytes.HasSuffix(lines, []byte(lineBreak)) {
			return lineBreak
		}
	}
	return "\n"
}

func (e *editor) root(p *part) {
	root := p.from
	if root.isBlockCollection() {
		first := root.first()
		e.copy(0, first.lead, 0, true)
		if len(p.parts) > 0 {
			e.blockEntries(p, first.indent)
		} else {
			e.flowValue(p, e.outermostFlow(0))
			e.newline()
		}
		e.salvage(root, first.indent, false)
		rest := e.afterGap(root.tail)
		e.copyGap(root.tail, rest, 0, first.indent)
		e.commentLines(0, rest, first.indent, false) // none should be left
		e.putBytes(e.text[rest:])
		return
	}
	if len(root.children) > 0 && e.text[root.first().start-1] == '\t' {
		e.padding = "\t"
	}
	e.copy(0, root.body, 0, true)
	e.flowValue(p, e.outermostFlow(root.indent))
	e.commentLines(0, root.end, root.indent, true)
	e.putBytes(e.text[root.end:])
}

// afterGap returns the start of the first line, from one on, that holds more than a comment.
func (l *layout) afterGap(line int) int {
	for line < len(l.text) {
		first := skipSpaces(l.text, line)
		if breakLength(l.text, first) == 0 && first < len(l.text) && l.text[first] != '#' {
			break
		}
		line = l.nextLine(first)
	}
	return line
}

// AppendYAML appends the tree as a YAML document in kubectl's style, with keys in their order and no separator.
func (n *Node) AppendYAML(out []byte) []byte {
	e := editor{writer: writer{layout: &layout{}, padding: " ", lineBreak: "\n"}}
	parts := make([]part, n.size())
	root := &parts[0]
	e.pair(root, n, parts[1:])
	if len(root.parts) > 0 {
		e.blockEntries(root, 0)
	} else {
		e.flowValue(root, flowStyle{})
		e.newline()
	}
	return append(out, e.out...)
}
