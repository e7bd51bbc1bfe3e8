package manifest

import (
	"maps"
	"slices"

	yaml "go.yaml.in/yaml/v3"
)

// A slot is one step in writing a collection: a part, or else an entry of the text that no part stands for.
type slot struct {
	part  *part
	entry *entry
	// keep is set if the entry stays as it is: a "<<" that still holds, or a key that a later one overrides.
	// Otherwise only its comments remain.
	keep bool
}

// eachSlot visits what a collection consists of, in the order in which it is written.
// Whether a merge holds depends on the anchors written so far, so the slots cannot be listed beforehand.
func (e *editor) eachSlot(p *part, inFlow bool, visit func(slot)) {
	switch {
	case !p.ownsShape():
		for i := range p.parts {
			visit(slot{part: &p.parts[i]})
		}
	case p.Kind == List:
		eachItem(p, visit)
	default:
		m := mapWalk{editor: e, parent: p, inFlow: inFlow, visit: visit}
		m.run()
	}
}

// eachItem follows the target's order, and fits the deleted items in where they stood.
func eachItem(p *part, visit func(slot)) {
	rest := p.from.children
	passDeleted := func(before int) {
		for ; len(rest) > 0 && (rest[0].owner == nil || rest[0].start <= before); rest = rest[1:] {
			if rest[0].owner == nil {
				visit(slot{entry: &rest[0]})
			} else if rest[0].start == before {
				rest = rest[1:]
				return
			}
		}
	}
	for i := range p.parts {
		item, before := &p.parts[i], -1
		if item.staysIn(p) {
			before = item.from.start
		}
		passDeleted(before)
		visit(slot{part: item})
	}
	passDeleted(p.from.end + 1)
}

// A mapWalk keeps the written order of a map's keys. A new key follows the one before it in the target.
type mapWalk struct {
	*editor
	parent *part
	// inFlow is set if the map is written in brackets.
	inFlow bool
	visit  func(slot)
	// waiting are the new keys that are due.
	waiting []*part
	// merged holds what the "<<" entries that stay supply.
	merged map[string]*Node
	// byKey indexes the target, once that is needed.
	byKey map[string]*part
}

func (m *mapWalk) run() {
	entries := m.parent.from.children
	lastMerge := -1
	for i := range entries {
		if entries[i].isMerge() {
			lastMerge = i
		}
	}
	m.queueFrom(0)
	for i := range entries {
		switch entry := &entries[i]; {
		case entry.isMerge():
			m.visit(slot{entry: entry, keep: entry.inFlow == m.inFlow && m.keepsMerge(entry)})
		case entry.owner == nil:
			m.visit(slot{entry: entry, keep: entry.inFlow == m.inFlow && m.isOverridden(entry) && m.keepsText(entry)})
		case entry.owner.index < len(m.parent.parts) && entry.owner == &m.parent.parts[entry.owner.index]:
			if i > lastMerge { // a merge overrides the keys above it
				m.writeWaiting()
			}
			m.visit(slot{part: entry.owner})
			m.queueFrom(entry.owner.index + 1)
		}
	}
	m.writeWaiting()
}

func (m *mapWalk) queueFrom(index int) {
	for parts := m.parent.parts; index < len(parts) && !parts[index].staysIn(m.parent); index++ {
		m.waiting = append(m.waiting, &parts[index])
	}
}

func (m *mapWalk) writeWaiting() {
	for _, p := range m.waiting {
		if p.carries || !p.Equal(m.merged[p.Key]) {
			m.visit(slot{part: p})
		}
	}
	m.waiting = m.waiting[:0]
}

func (m *mapWalk) find(key string) *part {
	if m.byKey == nil {
		m.byKey = make(map[string]*part, len(m.parent.parts))
		for i := range m.parent.parts {
			m.byKey[m.parent.parts[i].Key] = &m.parent.parts[i]
		}
	}
	return m.byKey[key]
}

// isOverridden reports whether an entry never counted, because of a later one that is still there.
func (m *mapWalk) isOverridden(entry *entry) bool {
	key, _, _ := resolveKey(resolveAlias(entry.key)) // it was read once already
	p := m.find(key)
	if p == nil || p.written == nil || p.written.Parent != m.parent.written || p.written.Key != key {
		return false
	}
	if p.written.Is(Merged) {
		return p.Equal(p.written)
	}
	return p.staysIn(m.parent) && p.from.start > entry.start
}

// keepsMerge reports whether a "<<" entry can stay: it must bring no key that the target lacks, nor override one.
func (m *mapWalk) keepsMerge(merge *entry) bool {
	sources := []*entry{merge}
	if merge.syntax.Kind == yaml.SequenceNode {
		sources = nil
		for i := range merge.children {
			sources = append(sources, &merge.children[i])
		}
	}
	brought := map[string]*Node{}
	for _, source := range slices.Backward(sources) {
		value := m.valueNow(source.syntax)
		if value == nil || value.Kind != Map {
			return false
		}
		maps.Copy(brought, entriesByKey(value))
	}
	for key, value := range brought {
		p := m.find(key)
		if p == nil {
			return false
		}
		overridable := !NeedsQuotes(key) // 80 and "80" do not override each other
		if p.staysIn(m.parent) {
			overridable = p.from.start > merge.start
		}
		if !overridable && !p.Equal(value) {
			return false
		}
	}
	if m.merged == nil {
		m.merged = map[string]*Node{}
	}
	maps.Copy(m.merged, brought)
	m.defineAll(merge.syntax)
	return true
}
