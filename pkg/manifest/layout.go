package manifest

import (
	"bytes"
	"sort"

	yaml "go.yaml.in/yaml/v3"
)

// An entry is where a map entry, a list item or the root stands in the text. Its offsets, in order:
//
//	lead       # comments and blank lines above
//	start      key:  &anchor  value  # comment
//	               ^colon     ^body^end
//	             # comments below that are indented further
//	tail
//
// In a block collection lead and tail are line starts. In a flow collection an entry runs from the
// end of the one before it to its own comma, and takes the comment that ends that line.
type entry struct {
	key, syntax *yaml.Node
	parent      *entry
	children    []entry

	lead, start, keyStart, keyEnd, colon, body, end, comma, tail int
	// indent is the entry's column. An entry in the middle of a flow collection's line has its parent's.
	indent int

	inFlow  bool // inside brackets
	ownLine bool // first on its line
	tagged  bool
	// bare marks a map without braces in a flow list: [a: b].
	bare bool
	// linked is set if an alias, or an anchor other than the entry's own, is in its value.
	linked bool
	// literal is the block scalar that the entry ends in, if any.
	literal *entry

	// owner is the part of the target that takes the entry's comments and anchor.
	owner *part
	// heir is the first entry to be moved out of one that has no owner. It takes the comments at its head.
	heir *entry
	// leadWritten is set once the lines above the entry are in the output.
	leadWritten bool
}

func (e *entry) isCollection() bool {
	return e.syntax.Kind == yaml.MappingNode || e.syntax.Kind == yaml.SequenceNode
}

func (e *entry) isBlockCollection() bool {
	return e.isCollection() && !e.inFlow && e.syntax.Style&yaml.FlowStyle == 0
}

func (e *entry) isBracketed() bool { return e.isCollection() && !e.isBlockCollection() && !e.bare }

func (e *entry) isMerge() bool { return e.key != nil && isMergeKey(e.key) }

// hasColon is false for a key that stands alone, as in {a, b}.
func (e *entry) hasColon() bool { return e.key == nil || e.colon > e.keyEnd }

func (e *entry) first() *entry { return &e.children[0] }

func (e *entry) last() *entry { return &e.children[len(e.children)-1] }

// head returns where the entry's own text gives way to that of its children.
func (e *entry) head() int {
	if len(e.children) == 0 {
		return e.tail
	}
	return e.first().lead
}

// foot returns where the text of the entry's children ends.
func (e *entry) foot() int {
	if len(e.children) == 0 {
		return e.tail
	}
	return e.last().tail
}

// A comment runs from its # to the end of the line.
type comment struct {
	start, end int
	// alone is set if nothing else is on the line.
	alone   bool
	written bool
}

// A layout tells where everything in a document's text is. The parser gives starts only.
type layout struct {
	// text always ends in a line break.
	text     []byte
	root     entry
	entries  map[*yaml.Node]*entry
	comments []comment
	habits   habits
}

// commentsIn returns the comments that start in a range.
func (l *layout) commentsIn(from, to int) []comment {
	rest := l.comments[sort.Search(len(l.comments), func(i int) bool { return l.comments[i].start >= from }):]
	return rest[:sort.Search(len(rest), func(i int) bool { return rest[i].start >= to })]
}

// nextLine returns the start of the line after the one that holds an offset.
func (l *layout) nextLine(at int) int {
	_, next := lineEnd(l.text, at)
	return next
}

// breakLength returns the length of the line break at an offset, as YAML knows them, or 0.
func breakLength(text []byte, at int) int {
	if at >= len(text) {
		return 0
	}
	switch rest := text[at:]; rest[0] {
	case '\n':
		return 1
	case '\r':
		if bytes.HasPrefix(text[at:], []byte(doubledBreak)) {
			return len(doubledBreak)
		}
		if len(rest) > 1 && rest[1] == '\n' {
			return 2
		}
		return 1
	case 0xc2:
		if len(rest) > 1 && rest[1] == 0x85 {
			return 2
		}
	case 0xe2:
		if len(rest) > 2 && rest[1] == 0x80 && rest[2]|1 == 0xa9 {
			return 3
		}
	}
	return 0
}

// lineEnd returns where the line that holds an offset ends, and where the next one starts.
func lineEnd(text []byte, at int) (end, next int) {
	for ; at < len(text); at++ {
		if c := text[at]; c <= '\r' || c >= 0xc2 {
			if length := breakLength(text, at); length > 0 {
				return at, at + length
			}
		}
	}
	return len(text), len(text)
}

func skipSpaces(text []byte, at int) int {
	for at < len(text) && (text[at] == ' ' || text[at] == '\t') {
		at++
	}
	return at
}

func isBlank(text []byte, at int) bool {
	return at >= len(text) || text[at] == ' ' || text[at] == '\t' || breakLength(text, at) > 0
}
