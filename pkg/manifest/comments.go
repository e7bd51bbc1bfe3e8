package manifest

// commentsAbove writes the comments that go above a part, and marks the ones above its speaker as written.
func (e *editor) commentsAbove(p *part, indent int, inFlow bool) {
	if p = p.speaker(); p == nil || p.from.leadWritten {
		return
	}
	from := p.from
	from.leadWritten = true
	e.inherit(from.parent, from, indent, inFlow)
	if inFlow || from.inFlow {
		e.commentLines(from.lead, from.start, indent, inFlow)
	} else {
		e.copyGap(from.lead, from.start-from.indent, indent-from.indent, indent)
	}
}

// inherit writes the comments at the head of the dissolved collections that an entry was the first to leave.
func (e *editor) inherit(dissolved, heir *entry, indent int, inFlow bool) {
	if dissolved != nil && dissolved.heir == heir {
		e.inherit(dissolved.parent, heir, indent, inFlow)
		e.commentLines(dissolved.lead, dissolved.head(), indent, inFlow)
	}
}

// beside returns the comment that ends the line of the part's key or value, or nil.
func (e *editor) beside(p *part) *comment {
	if !p.owner {
		return nil
	}
	from, to := p.from.start, p.from.head()
	if p.from.isBracketed() {
		from, to = p.from.end, p.from.tail
	}
	comments := e.commentsIn(from, to)
	for i := range comments {
		if c := &comments[i]; !c.alone && !c.written {
			return c
		}
	}
	return nil
}

// salvage writes the comments of an entry that have nothing to travel with.
func (e *editor) salvage(entry *entry, indent int, inFlow bool) {
	if len(e.commentsIn(entry.lead, entry.tail)) == 0 {
		return
	}
	if entry.heir == nil {
		e.commentLines(entry.lead, entry.head(), indent, inFlow)
	}
	for i := range entry.children {
		if child := &entry.children[i]; child.owner == nil {
			e.salvage(child, indent, inFlow)
		}
	}
	e.commentLines(entry.foot(), entry.tail, indent, inFlow)
}
