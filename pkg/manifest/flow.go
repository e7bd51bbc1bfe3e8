package manifest

import (
	"slices"

	yaml "go.yaml.in/yaml/v3"
)

// A flowStyle is the way of writing at a place in a flow collection, which includes JSON.
type flowStyle struct {
	// inFlow is set inside brackets.
	inFlow bool
	// margin is the indent of the current line, and step what a nested collection adds to it.
	margin, step int
	// broken is set if each entry has a line of its own.
	broken bool
	// quoted is set if keys and strings are in double quotes, as in JSON.
	quoted bool
	// tight is set if no space follows a colon, and packed if none follows a comma.
	tight, packed bool
	// padded is set if there is a space inside the brackets.
	padded bool
}

func (e *editor) outermostFlow(indent int) flowStyle {
	return flowStyle{margin: indent, step: e.habits.mapSteps.near(e.near, defaultStep), quoted: e.isJSON}
}

// styleInside returns the style among the entries of a collection: the one that they show, or else the outer one.
func (e *editor) styleInside(shape *entry, outer flowStyle) flowStyle {
	inner := outer
	inner.inFlow, inner.margin = true, outer.margin+outer.step
	if shape == nil {
		return inner
	}
	first, last := shape.first(), shape.last()
	if inner.broken = last.ownLine; inner.broken {
		inner.margin = last.indent + outer.margin - shape.indent
	} else if first.ownLine {
		inner.margin = first.indent + outer.margin - shape.indent
	}
	if first.ownLine {
		inner.step = max(first.indent-shape.indent, 0)
	} else {
		inner.padded = first.lead < first.start
	}
	if first.key != nil {
		inner.quoted = first.key.Style == yaml.DoubleQuotedStyle && last.key.Style == yaml.DoubleQuotedStyle
		inner.tight = inner.quoted && first.colon == first.body
		inner.packed = inner.tight
	}
	if first != last && !last.ownLine {
		inner.packed = last.lead == last.start
	}
	return inner
}

// flowValue writes an alias, a scalar that is no block scalar, or a collection in brackets.
func (e *editor) flowValue(p *part, style flowStyle) {
	switch shape := p.shape; {
	case e.keepsAlias(p):
		e.put("*" + p.from.syntax.Value)
	case p.intact && (shape.isBracketed() || e.keepsSpelling(shape, style)):
		e.copy(shape.body, shape.end, style.margin-shape.indent, p.ownsShape())
	case p.Kind != Map && p.Kind != List:
		e.writeScalar(p, style)
	case len(p.parts) == 0:
		e.put(bracketsOf(p.Kind == Map))
	case shape != nil && shape.isBracketed() && len(shape.children) > 0:
		e.flowCollection(p, shape, style)
	default:
		style.broken = style.broken && !e.isInlineList(p)
		e.flowCollection(p, nil, style)
	}
}

// flowCollection writes a collection that has entries, in the brackets of shape if that is not nil.
func (e *editor) flowCollection(p *part, shape *entry, outer flowStyle) {
	inner, brackets, shift := e.styleInside(shape, outer), bracketsOf(p.Kind == Map), 0
	e.margin = inner.margin
	opensBroken := inner.broken
	if shape != nil {
		shift, opensBroken = outer.margin-shape.indent, shape.first().ownLine
		e.copy(shape.body, shape.head(), shift, p.ownsShape())
	} else {
		e.put(brackets[:1])
	}
	comma, commaEnd := -1, -1
	e.eachSlot(p, true, func(s slot) {
		from, owner, style := s.entry, true, inner
		if s.part != nil {
			from, owner = s.part.from, s.part.owner
		} else if !s.keep {
			e.salvage(from, inner.margin, true)
			return
		}
		stays := shape != nil && from != nil && from.parent == shape
		if stays && (from.ownLine || (comma < 0) == (from == shape.first())) {
			e.copy(from.lead, from.start, shift, owner)
			style.margin = from.indent + shift
		} else {
			if s.part != nil {
				e.commentsAbove(s.part, inner.margin, true)
			}
			switch {
			case (comma < 0 && opensBroken) || (comma >= 0 && inner.broken):
				e.newline()
				e.pad(inner.margin)
			case (comma < 0 && inner.padded) || (comma >= 0 && !inner.packed):
				e.put(" ")
				fallthrough
			default:
				style.margin = outer.margin
			}
		}
		if s.part != nil {
			e.flowEntry(s.part, p.Kind == List, style)
		} else {
			e.copy(from.start, from.end, shift, true)
		}
		e.margin = inner.margin
		comma, commaEnd = e.endFlowEntry(s.part, from, stays, shift, owner)
	})
	if comma >= 0 && (shape == nil || shape.last().comma == shape.last().end) {
		e.out = slices.Delete(e.out, comma, commaEnd)
	}
	e.margin = outer.margin
	switch {
	case shape != nil:
		e.copy(shape.foot(), shape.end, shift, p.ownsShape())
		return
	case inner.broken:
		e.newline()
		e.pad(outer.margin)
	case inner.padded:
		e.put(" ")
	}
	e.put(brackets[1:])
}

// endFlowEntry writes the comma and the comments after an entry, and returns the range to cut if no comma is wanted.
func (e *editor) endFlowEntry(p *part, from *entry, stays bool, shift int, owner bool) (comma, commaEnd int) {
	if stays && from.comma > from.end {
		e.copy(from.end, from.comma-len(","), shift, owner)
	}
	text := ","
	if last := e.out[len(e.out)-1]; !e.inComment && last != ' ' && (last == ':' || (from != nil && from.tagged && from.body == from.end)) {
		text = " ," // or the comma would be read as part of the key or tag
	}
	e.put(text)
	if commaEnd = len(e.out); stays && from == from.parent.last() {
		comma = commaEnd - len(text)
	} else {
		comma = commaEnd - len(",")
	}
	if stays && owner {
		e.copy(from.comma, from.tail, shift, true)
	} else if p != nil {
		e.commentBeside(e.beside(p))
	}
	if p != nil && p.owner {
		e.salvage(from, e.margin, true)
	}
	return comma, commaEnd
}

func (e *editor) flowEntry(p *part, inList bool, style flowStyle) {
	from, shift := p.from, 0
	fits := from != nil && from.inFlow && (from.key == nil) == inList
	if fits {
		shift = style.margin - from.indent
	}
	if p.owner {
		e.near = from.start
	}
	switch {
	case fits && from.bare && len(p.parts) == 1 && p.parts[0].from == from.first():
		e.flowEntry(&p.parts[0], false, style)
		return
	case inList:
	case fits && e.keepsKey(p):
		e.copy(from.start, from.colon, shift, p.owner)
	default:
		e.writeKey(p, style)
		// Only a quoted key may have its value straight after the colon.
		fits = fits && from.hasColon() && (from.colon < from.body || style.tight)
	}
	switch {
	case fits && p.intact && p.shape == from && e.keepsProperties(p):
		e.copy(from.colon, from.end, shift, p.owner)
		return
	case fits && from.body < from.end && e.keepsProperties(p):
		e.copy(from.colon, from.body, shift, p.owner)
	case e.writeAnchor(p), !inList && !style.tight:
		e.put(" ")
	}
	e.flowValue(p, style)
}
