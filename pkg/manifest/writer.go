package manifest

import (
	"bytes"
	"strings"
	"unicode/utf8"
)

// A writer builds the new text from pieces of the old and from new pieces.
type writer struct {
	*layout
	out []byte
	// isJSON is set for a JSON document, in whose strings YAML's rarer line breaks are mere characters.
	isJSON bool
	// padding is the character that indents: a space, or the tab of some JSON files.
	padding string
	// lineBreak is used until the output has a line whose end can be imitated.
	lineBreak string
	// held is the start of a line, such as "  - ", that waits for its first key. Comments go above it.
	held []byte
	// inComment is set while the output ends in a comment, and margin is the indent of the line after it.
	inComment bool
	margin    int
	scalar    openScalar
}

// An openScalar is a block scalar at the end of the output, which would swallow some lines that might follow.
type openScalar struct {
	open bool
	// keepsBlanks is set if empty lines count as its content.
	keepsBlanks bool
	// next and shift describe the text that followed it before, which is safe.
	next, shift int
}

func (w *writer) put(text string) {
	if text == "" {
		return
	}
	if w.inComment {
		w.newline()
		w.pad(w.margin)
		text = strings.TrimLeft(text, " ")
	}
	w.out = append(w.out, text...)
}

func (w *writer) putBytes(text []byte) {
	if len(text) == 0 {
		return
	}
	if w.inComment && breakLength(text, 0) == 0 {
		w.newline()
		w.pad(w.margin)
		text = bytes.TrimLeft(text, " ")
	}
	w.out, w.inComment = append(w.out, text...), false
}

func (w *writer) pad(width int) {
	for range width {
		w.out = append(w.out, w.padding...)
	}
}

// newline ends the line as the one before it ends.
func (w *writer) newline() {
	lineBreak := w.lineBreak
	if i := bytes.LastIndexByte(w.out, '\n'); i >= 0 {
		lineBreak = breakThatEnds(w.out[:i+1])
	}
	w.out, w.inComment = append(w.out, lineBreak...), false
}

// openLine starts the line of a block entry.
func (w *writer) openLine(indent int) {
	if w.held == nil {
		w.pad(indent)
	}
	w.out, w.held, w.scalar = append(w.out, w.held...), nil, openScalar{}
}

// hold takes the unfinished last line, which is as wide as given, out of the output until openLine.
func (w *writer) hold(width int) {
	start := max(len(w.out)-width, 0)
	w.out, w.held = w.out[:start], bytes.Clone(w.out[start:])
}

// copy writes a range of the old text. Each line that starts in it moves by shift.
// Comments are left out if they are unwanted or have been written elsewhere.
func (w *writer) copy(from, to, shift int, withComments bool) {
	comments := w.commentsIn(from, to)
	if shift == 0 && len(comments) == 0 {
		w.putBytes(w.text[from:max(from, to)])
		return
	}
	for wholeLine := false; from < to; wholeLine = !w.isJSON || w.text[from-1] < utf8.RuneSelf {
		end, next := lineEnd(w.text[:to], from)
		line, commented := w.text[from:end], false
		if len(comments) > 0 && comments[0].start < end {
			if commented = withComments && !comments[0].written; commented {
				comments[0].written = true
			} else if line = bytes.TrimRight(w.text[from:comments[0].start], " \t"); wholeLine && len(line) == 0 {
				// The blank lines below go too, or a block scalar above might take them in.
				for end = next; end < to && isBlank(w.text, skipSpaces(w.text, end)); {
					end = min(w.nextLine(end), to)
				}
				next = end
			}
			comments = comments[1:]
		}
		if wholeLine {
			line = w.reindent(line, shift)
		}
		w.putBytes(line)
		w.inComment = w.inComment || commented
		w.putBytes(w.text[end:next])
		from = next
	}
}

// reindent writes or strips the indentation by which a line moves, and returns the rest of it.
func (w *writer) reindent(line []byte, shift int) []byte {
	if len(line) > 0 && line[0] != '#' { // a comment at the left edge stays there
		w.pad(shift)
	}
	for ; shift < 0 && len(line) > 0 && line[0] == w.padding[0]; shift++ {
		line = line[1:]
	}
	return line
}

// copyGap writes whole lines that hold only comments or nothing, between block entries at an indent.
func (w *writer) copyGap(from, to, shift, indent int) {
	comments := w.commentsIn(from, to)
	for from < to {
		end, next := lineEnd(w.text, from)
		foreign := w.scalar.open && (w.scalar.next != from || w.scalar.shift != shift)
		switch {
		case len(comments) > 0 && comments[0].start < end:
			if c := &comments[0]; w.held != nil || foreign {
				w.commentLine(c, indent, false)
			} else if !c.written {
				c.written, w.scalar = true, openScalar{}
				w.putBytes(w.reindent(w.text[from:next], shift))
			}
			comments = comments[1:]
		case w.held != nil, foreign && w.scalar.keepsBlanks:
		case foreign, w.scalar.open && shift != 0:
			w.putBytes(w.text[end:next])
		default:
			w.putBytes(w.text[from:next])
		}
		if !foreign {
			w.scalar.next = next
		}
		from = next
	}
}

// commentLine writes a comment on a line of its own, unless it has been written.
func (w *writer) commentLine(c *comment, indent int, inFlow bool) {
	if c.written {
		return
	}
	if inFlow {
		w.newline()
	} else if w.held != nil {
		indent = skipSpaces(w.held, 0)
	}
	w.pad(indent)
	w.putBytes(w.text[c.start:c.end])
	c.written, w.inComment, w.margin, w.scalar = true, true, indent, openScalar{}
	if !inFlow {
		w.newline()
	}
}

// commentLines writes the comments of a range that have not been written, each on its own line.
func (w *writer) commentLines(from, to, indent int, inFlow bool) {
	comments := w.commentsIn(from, to)
	for i := range comments {
		w.commentLine(&comments[i], indent, inFlow)
	}
}

// commentBeside writes a comment, if there is one, at the end of the line and as far from the text as it was.
func (w *writer) commentBeside(c *comment) {
	if c == nil || c.written || w.inComment {
		return
	}
	start := len(bytes.TrimRight(w.text[:c.start], " \t"))
	if start == c.start {
		w.put(" ")
	}
	w.putBytes(w.text[start:c.end])
	c.written, w.inComment = true, true
}
