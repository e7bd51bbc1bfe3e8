package manifest

import (
	"bytes"
	"strings"

	yaml "go.yaml.in/yaml/v3"
)

// A scanner walks the text beside the syntax that was parsed from it, to find where each piece ends.
// It decides nothing about structure: the syntax says what comes next.
type scanner struct {
	*layout
	free []entry
	// line is the start of the line that skip reached last.
	line int
	// lost is where text and syntax first disagreed, or -1.
	lost int
}

// scanLayout lays out text whose syntax starts at or after body. On failure it returns nil and the place.
func scanLayout(text []byte, body int, root *yaml.Node) (*layout, int) {
	count := countValues(root)
	l := &layout{text: text, entries: make(map[*yaml.Node]*entry, count)}
	s := scanner{layout: l, free: make([]entry, count-1), line: body, lost: -1}
	at := s.skip(body)
	if at == s.line && bytes.HasPrefix(text[at:], []byte(separator)) && isBlank(s.text, at+len(separator)) {
		at = s.skip(at + len(separator))
	}
	l.root = entry{syntax: root, lead: at, start: at, colon: at, indent: at - s.line}
	s.value(&l.root, at)
	s.skip(l.root.end) // for the last comments
	l.root.tail = l.root.end
	if l.root.isBlockCollection() {
		l.root.tail = l.root.foot()
	}
	if s.lost >= 0 {
		return nil, s.lost
	}
	l.habits.settle()
	return l, 0
}

func (s *scanner) char(at int) byte {
	if at >= len(s.text) {
		return 0
	}
	return s.text[at]
}

// expect steps over a character that must be there.
func (s *scanner) expect(at int, c byte) int {
	if s.char(at) == c {
		return at + 1
	}
	if s.lost < 0 {
		s.lost = at
	}
	return at
}

// skip returns the start of the next token, and records the comments on the way.
func (s *scanner) skip(at int) int {
	for {
		from := at
		if at = skipSpaces(s.text, at); s.char(at) == '#' {
			at = s.comment(at, from == s.line)
		}
		length := breakLength(s.text, at)
		if length == 0 {
			return at
		}
		at += length
		s.line = at
	}
}

func (s *scanner) comment(start int, alone bool) (end int) {
	end, _ = lineEnd(s.text, start)
	if n := len(s.comments); n == 0 || s.comments[n-1].start < start {
		s.comments = append(s.comments, comment{start: start, end: end, alone: alone})
	}
	return end
}

// properties steps over a node's anchor and tag. Those of a map's first key are not the map's.
func (s *scanner) properties(y *yaml.Node, at int) (end int, tagged bool) {
	for anchor := y.Anchor; ; {
		switch next := s.skip(at); {
		case s.char(next) == '&' && anchor != "":
			at, anchor = min(next+len("&")+len(anchor), len(s.text)), ""
		case s.char(next) == '!' && !tagged && y.Style&yaml.TaggedStyle != 0:
			for at, tagged = next, true; !isBlank(s.text, at); {
				at++
			}
		default:
			return at, tagged
		}
	}
}

func (s *scanner) value(e *entry, at int) {
	y := e.syntax
	s.entries[y] = e
	at, e.tagged = s.properties(y, at)
	if isEmpty(y) {
		e.body, e.end = at, at
		return
	}
	e.body = s.skip(at)
	switch {
	case e.isBlockCollection():
		s.blockCollection(e, at)
	case e.isCollection():
		s.flowCollection(e)
	default:
		e.end = s.tokenEnd(y, e.body)
		e.linked = y.Kind == yaml.AliasNode
		if y.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0 {
			e.literal = e
		}
	}
	s.habits.observe(e)
}

func isEmpty(y *yaml.Node) bool {
	return y.Kind == yaml.ScalarNode && y.Value == "" && y.Style&^yaml.TaggedStyle == 0
}

func (s *scanner) makeChildren(e *entry) {
	content, width := e.syntax.Content, 1
	if e.syntax.Kind == yaml.MappingNode {
		width = 2
	}
	count := len(content) / width
	e.children, s.free = s.free[:count], s.free[count:]
	for i := range e.children {
		child := &e.children[i]
		child.parent, child.syntax = e, content[i*width+width-1]
		if width == 2 {
			child.key = content[i*width]
		}
	}
}

// child scans an entry from its start to the end of its value.
func (s *scanner) child(e *entry) {
	switch {
	case e.key != nil:
		s.key(e)
	case e.inFlow:
		e.colon = e.start
	default:
		e.colon = s.expect(e.start, '-')
	}
	s.value(e, e.colon)
	if e.linked || e.syntax.Anchor != "" || (e.key != nil && (e.key.Anchor != "" || e.key.Kind == yaml.AliasNode)) {
		e.parent.linked = true
	}
}

func (s *scanner) key(e *entry) {
	at := e.start
	if s.char(at) == '?' && (e.inFlow || isBlank(s.text, at+1)) {
		at++
	}
	at, _ = s.properties(e.key, at)
	e.keyStart, e.keyEnd = at, at
	if !isEmpty(e.key) {
		e.keyStart = s.skip(at)
		e.keyEnd = s.tokenEnd(e.key, e.keyStart)
	}
	e.colon = e.keyEnd
	next := s.skip(e.keyEnd)
	if s.char(next) == ':' && (e.inFlow || (isBlank(s.text, next+1) && (s.line <= e.start || next-s.line == e.indent))) {
		e.colon = next + 1
	}
}

func (s *scanner) blockCollection(e *entry, at int) {
	s.makeChildren(e)
	lead := -1
	for i := range e.children {
		child := &e.children[i]
		child.start = s.skip(at)
		child.indent, child.ownLine = child.start-s.line, skipSpaces(s.text, s.line) == child.start
		switch {
		case !child.ownLine:
			child.lead = child.start
		case i > 0:
			child.lead = min(lead, s.line)
		case e.parent == nil:
			child.lead = s.line // the comments at the top are about the whole document
		default:
			child.lead = min(s.nextLine(at), s.line)
		}
		s.child(child)
		child.tail = s.blockTail(child)
		at, lead = child.end, child.tail
	}
	e.end, e.literal = at, e.last().literal
}

// blockTail returns the end of an entry's last line, or of the comments below that are indented further than it.
func (s *scanner) blockTail(e *entry) int {
	tail := s.nextLine(e.end)
	if e.isBlockCollection() {
		tail = e.foot()
	}
	for line := tail; line < len(s.text); {
		first := skipSpaces(s.text, line)
		isComment := s.char(first) == '#'
		if (isComment && first-line <= e.indent) || (!isComment && breakLength(s.text, first) == 0) {
			break
		}
		if line = s.nextLine(first); isComment {
			tail = line
		}
	}
	return tail
}

func (s *scanner) flowCollection(e *entry) {
	s.makeChildren(e)
	brackets := bracketsOf(e.syntax.Kind == yaml.MappingNode)
	at := e.body
	if e.bare = e.syntax.Kind == yaml.MappingNode && s.char(at) != '{'; !e.bare {
		at = s.restOfLine(s.expect(at, brackets[0]))
	}
	for i := range e.children {
		child := &e.children[i]
		child.inFlow, child.lead, child.start, child.indent = true, at, s.skip(at), e.indent
		if child.ownLine = s.line > at; child.ownLine {
			child.indent = child.start - s.line
		}
		s.child(child)
		if e.bare {
			child.comma, child.tail, e.end = child.end, child.end, child.end
			return
		}
		child.comma = child.end
		if next := s.skip(child.end); s.char(next) == ',' {
			child.comma = next + 1
		}
		child.tail = s.restOfLine(child.comma)
		at = child.tail
	}
	e.end = s.expect(s.skip(at), brackets[1])
}

func bracketsOf(isMap bool) string {
	if isMap {
		return "{}"
	}
	return "[]"
}

// restOfLine steps to the end of the line, if no token is left on it.
func (s *scanner) restOfLine(at int) int {
	switch next := skipSpaces(s.text, at); {
	case s.char(next) == '#':
		return s.comment(next, false)
	case breakLength(s.text, next) > 0:
		return next
	}
	return at
}

// tokenEnd returns the end of a scalar or an alias.
func (s *scanner) tokenEnd(y *yaml.Node, at int) int {
	switch {
	case y.Kind == yaml.AliasNode:
		return min(s.expect(at, '*')+len(y.Value), len(s.text))
	case y.Style&yaml.DoubleQuotedStyle != 0:
		return s.quotedEnd(at, '"')
	case y.Style&yaml.SingleQuotedStyle != 0:
		return s.quotedEnd(at, '\'')
	case y.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0:
		return s.blockScalarEnd(y.Value, at)
	}
	return s.match(y.Value, at)
}

func (s *scanner) quotedEnd(at int, quote byte) int {
	for at = s.expect(at, quote); at < len(s.text); at++ {
		switch c := s.text[at]; {
		case quote == '"' && c == '\\', quote == '\'' && c == quote && s.char(at+1) == quote:
			at++
		case c == quote:
			return at + 1
		}
	}
	return s.expect(len(s.text), quote)
}

// match steps over the text of a plain or block scalar, which differs from its value in white space alone.
func (s *scanner) match(value string, at int) int {
	if end := at + len(value); end <= len(s.text) && string(s.text[at:end]) == value {
		return end
	}
	for i := range len(value) {
		if c := value[i]; c != ' ' && c != '\t' && c != '\n' {
			for s.char(at) != c && at < len(s.text) && isBlank(s.text, at) {
				at += max(breakLength(s.text, at), 1)
			}
			at = s.expect(at, c)
		}
	}
	return at
}

// blockScalarEnd returns the end of the last line that is part of the value, before its line break.
func (s *scanner) blockScalarEnd(value string, at int) int {
	end, next := lineEnd(s.text, at)
	if i := bytes.IndexByte(s.text[at:end], '#'); i >= 0 {
		s.comment(at+i, false)
	}
	content := strings.TrimRight(value, " \t\n\u2028\u2029")
	blank := value[len(content):]
	lines := strings.Count(blank, "\n") + strings.Count(blank, "\u2028") + strings.Count(blank, "\u2029")
	if value != "" && s.chomping(at) == '-' {
		lines++
	}
	if content != "" {
		next = s.match(content, next)
	}
	for range lines {
		end, next = lineEnd(s.text, next)
	}
	return end
}

// chomping returns the + or - in the header of a block scalar, or 0.
func (l *layout) chomping(header int) byte {
	for _, c := range l.text[min(header+1, len(l.text)):min(header+len("|2+"), len(l.text))] {
		if c == '+' || c == '-' {
			return c
		}
		if c < '1' || c > '9' {
			break
		}
	}
	return 0
}
