package manifest

import yaml "go.yaml.in/yaml/v3"

// A part is a node of the target, with the text that it can draw on.
type part struct {
	*Node
	parts []part
	index int // among its siblings
	// written is the node that the part stands for and from its entry. Both are nil if the part is made.
	written *Node
	from    *entry
	// shape is the entry that spells the written value: from, or the anchor that from is an alias of.
	// It is nil if the part is of another kind.
	shape *entry
	// owner is set on the one part, of all that stand for an entry, that takes its comments and anchor.
	owner bool
	// carries is set if the part or one below it is an owner.
	carries bool
	// intact is set if the text of shape is right as it stands.
	intact bool
}

// ownsShape reports whether the comments inside the written value go with this part.
func (p *part) ownsShape() bool { return p.owner && p.shape == p.from }

// staysIn reports whether the part is still in the collection that it was written in.
func (p *part) staysIn(parent *part) bool { return p.owner && p.from.parent == parent.from }

// plan pairs the target with the layout. An entry goes first to a part that is where it was written,
// then to one that has moved, and last to one that has taken its place.
func (l *layout) plan(target, written *Node) *part {
	free := make([]part, target.size())
	root := &free[0]
	l.pair(root, target, free[1:])
	root.written, root.from = written, &l.root
	root.claim()
	root.claimMoved()
	l.adopt(root)
	l.finish(root)
	return root
}

func (l *layout) pair(p *part, n *Node, free []part) []part {
	p.Node = n
	if n.Source != nil {
		if p.from = l.entries[n.Source.value]; p.from != nil {
			p.written = n.Source
		}
	}
	p.parts, free = free[:len(n.Children)], free[len(n.Children):]
	for i, child := range n.Children {
		p.parts[i].index = i
		free = l.pair(&p.parts[i], child, free)
	}
	return free
}

// claim makes the part the owner of its entry, and likewise all below it that are where they were written.
func (p *part) claim() {
	p.owner, p.from.owner = true, p
	for i := range p.parts {
		child := &p.parts[i]
		if child.isFree() && child.from.parent == p.from && child.Kind == child.written.Kind && child.Key == child.written.Key {
			child.claim()
		}
	}
}

// isFree reports whether the part stands for an entry that has no owner yet.
func (p *part) isFree() bool { return p.from != nil && p.from.owner == nil }

func (p *part) claimMoved() {
	if p.isFree() && p.Kind == p.written.Kind && !isBorrowed(p.written) {
		p.claim()
	}
	for i := range p.parts {
		p.parts[i].claimMoved()
	}
}

// isBorrowed reports whether a written node got its text from elsewhere, through an alias or a merge.
func isBorrowed(written *Node) bool {
	for n := written; n != nil; n = n.Parent {
		if n.Is(Merged) || (n != written && n.value.Kind == yaml.AliasNode) {
			return true
		}
	}
	return false
}

// adopt gives the entries that are left to parts of another kind, and to made parts in the same place.
func (l *layout) adopt(p *part) {
	var byKey map[string]*Node
	for i := range p.parts {
		child := &p.parts[i]
		if child.from == nil && p.owner && p.Kind == p.written.Kind {
			var before *Node
			if p.Kind == Map {
				if byKey == nil {
					byKey = entriesByKey(p.written)
				}
				before = byKey[child.Key]
			} else if i < len(p.written.Children) {
				before = p.written.Children[i]
			}
			if before != nil && l.entries[before.value].owner == nil {
				child.written, child.from = before, l.entries[before.value]
			}
		}
		if child.isFree() && !isBorrowed(child.written) {
			child.claim()
		}
		l.adopt(child)
	}
}

func entriesByKey(n *Node) map[string]*Node {
	byKey := make(map[string]*Node, len(n.Children))
	for _, child := range n.Children {
		byKey[child.Key] = child
	}
	return byKey
}

// finish works out, from the leaves up, which text can stay as it is.
func (l *layout) finish(p *part) {
	if p.from != nil && p.Kind == p.written.Kind {
		if p.shape = p.from; p.from.syntax.Kind == yaml.AliasNode {
			p.shape = l.entries[p.from.syntax.Alias]
		}
	}
	if p.owner {
		for above := p.from.parent; above != nil && above.owner == nil && above.heir == nil; above = above.parent {
			above.heir = p.from
		}
	}
	p.carries = p.owner
	p.intact = p.shape != nil && !p.shape.linked && p.Text == p.written.Text && len(p.parts) == len(p.written.Children)
	for i := range p.parts {
		child := &p.parts[i]
		l.finish(child)
		p.carries = p.carries || child.carries
		p.intact = p.intact && child.intact && child.written == p.written.Children[i] &&
			child.Key == child.written.Key && child.owner == p.ownsShape()
	}
}

// speaker returns the owner whose comments go above the part: itself, or the one that a made wrapper holds.
func (p *part) speaker() *part {
	for p.carries && !p.owner {
		var only *part
		for i := range p.parts {
			if child := &p.parts[i]; child.carries && only != nil {
				return nil
			} else if child.carries {
				only = child
			}
		}
		p = only
	}
	if !p.owner {
		return nil
	}
	return p
}
