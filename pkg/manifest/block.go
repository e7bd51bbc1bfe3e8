package manifest

import (
	"slices"
	"strings"
)

// This file writes block collections. Every function starts and ends at the start of a line,
// except those for values, which start after the colon or dash.

const defaultStep = 2

func (e *editor) blockEntries(p *part, indent int) {
	e.eachSlot(p, false, func(s slot) {
		switch entry := s.entry; {
		case s.part != nil:
			e.blockEntry(s.part, p.Kind == List, indent)
		case entry.inFlow:
			e.salvage(entry, indent, false)
		case s.keep:
			e.copyGap(entry.lead, entry.start-entry.indent, indent-entry.indent, indent)
			e.openLine(indent)
			e.copyRest(entry, entry.start, indent, true)
		default:
			if entry.heir == nil && e.leadOutlives(entry) {
				e.copyGap(entry.lead, entry.start-entry.indent, indent-entry.indent, indent)
			}
			e.salvage(entry, indent, false)
		}
	})
}

// leadOutlives reports whether the lines above a deleted entry stay. Blank ones go if they would part nothing.
func (e *editor) leadOutlives(entry *entry) bool {
	if len(e.commentsIn(entry.lead, entry.start)) > 0 {
		return true
	}
	return entry != entry.parent.last() && breakLength(e.text, skipSpaces(e.text, entry.tail)) == 0
}

func (e *editor) blockEntry(p *part, inList bool, indent int) {
	e.commentsAbove(p, indent, false)
	e.openLine(indent)
	from := p.from
	if p.owner {
		e.near = from.start
	}
	fits := from != nil && from.parent != nil && !from.inFlow && (from.key == nil) == inList
	switch {
	case inList:
		e.put("-")
	case fits && e.keepsKey(p):
		e.copy(from.start, from.colon, indent-from.indent, p.owner)
	default:
		e.writeKey(p, flowStyle{margin: indent})
		fits = fits && e.text[from.start] != '?' && from.hasColon()
	}
	if !fits || !e.editBlockValue(p, indent) {
		e.newBlockValue(p, inList, indent)
	}
	if p.owner {
		e.salvage(from, indent, false)
	}
}

// copyRest copies a block entry from an offset on.
func (e *editor) copyRest(entry *entry, from, indent int, withComments bool) {
	shift, next := indent-entry.indent, e.nextLine(entry.end)
	e.copy(from, next, shift, withComments)
	if entry.literal != nil && from <= entry.literal.body {
		e.scalar = openScalar{open: true, keepsBlanks: e.chomping(entry.literal.body) == '+', next: next, shift: shift}
	}
	if withComments && !entry.inFlow {
		e.copyGap(next, entry.tail, shift, indent)
	}
}

// editBlockValue writes the value within the text that it had, and reports whether that was possible.
func (e *editor) editBlockValue(p *part, indent int) bool {
	from, isBlock := p.from, e.isBlock(p)
	shift := indent - from.indent
	switch {
	case p.intact && p.shape == from:
		if !e.keepsProperties(p) {
			return false
		}
		e.copyRest(from, from.colon, indent, p.owner)
	case isBlock && p.shape == from && from.isBlockCollection():
		if !e.keepsProperties(p) {
			return false
		}
		first := from.first()
		e.copy(from.colon, first.lead, shift, p.owner)
		if !first.ownLine {
			e.hold(first.indent + shift)
		}
		e.blockEntries(p, first.indent+shift)
		if p.owner {
			e.copyGap(from.foot(), from.tail, shift, indent)
		}
	case isBlock, from.isBlockCollection(), from.literal != nil, from.body == from.end, e.isLiteral(p), !e.keepsProperties(p):
		return false
	default:
		e.copy(from.colon, from.body, shift, p.owner)
		e.flowValue(p, e.outermostFlow(indent))
		e.copyRest(from, from.end, indent, p.owner)
	}
	return true
}

func (e *editor) newBlockValue(p *part, inList bool, indent int) {
	anchored, beside := e.writeAnchor(p), e.beside(p)
	step := e.habits.mapSteps.near(e.near, defaultStep)
	switch {
	case e.isBlock(p):
		if inList {
			step = e.habits.dashWidths.near(e.near, len("- "))
		} else if p.Kind == List {
			step = e.habits.listSteps.near(e.near, step*e.listSteps)
		}
		if inList && !anchored && beside == nil {
			e.pad(step - len("-"))
			e.hold(indent + step)
		} else {
			e.commentBeside(beside)
			e.newline()
		}
		e.blockEntries(p, indent+step)
	case !e.isLiteral(p):
		if p.Kind != Null || !p.intact || p.shape.body != p.shape.end {
			e.put(" ")
			e.flowValue(p, e.outermostFlow(indent))
		}
		e.commentBeside(beside)
		e.newline()
	case p.intact && p.shape.literal != nil && !p.shape.tagged:
		e.put(" ")
		e.copyRest(p.shape, p.shape.body, indent, p.ownsShape())
	default:
		e.newLiteral(p.Text, indent+step, beside)
	}
}

// isBlock reports whether a part whose parent is a block collection is one too.
func (e *editor) isBlock(p *part) bool {
	switch {
	case len(p.parts) == 0 || e.keepsAlias(p):
		return false
	case p.shape != nil && len(p.shape.children) > 0:
		return !p.shape.isBracketed()
	}
	return !e.isInlineList(p)
}

// isInlineList reports whether a new list is best written in brackets on one line.
func (e *editor) isInlineList(p *part) bool {
	const maxWidth = 60
	width := 0
	for i := range p.parts {
		width += len(p.parts[i].Text) + len(", ")
	}
	return p.Kind == List && width <= maxWidth && e.habits.inlineLists.near(e.near, e.inlineLists) == 1 &&
		!slices.ContainsFunc(p.parts, func(item part) bool {
			return item.carries || item.Kind == Map || item.Kind == List || strings.Contains(item.Text, "\n")
		})
}

// isLiteral reports whether a string in a block collection is written as a block scalar.
func (e *editor) isLiteral(p *part) bool {
	if p.Kind != String || e.keepsAlias(p) {
		return false
	}
	if p.intact && !p.shape.tagged {
		return p.shape.literal != nil
	}
	return fitsLiteral(p.Text)
}

func (e *editor) newLiteral(text string, indent int, beside *comment) {
	e.put(" |")
	if !strings.HasSuffix(text, "\n") {
		e.put("-")
	}
	e.commentBeside(beside)
	e.newline()
	for line := range strings.Lines(text) {
		if line = strings.TrimSuffix(line, "\n"); line != "" {
			e.pad(indent)
			e.put(line)
		}
		e.newline()
	}
	e.scalar = openScalar{open: true, next: -1}
}
