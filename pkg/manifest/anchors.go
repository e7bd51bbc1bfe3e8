package manifest

import yaml "go.yaml.in/yaml/v3"

// Anchors need no planning. The editor notes the value that each anchor has in the output, and an
// alias stays wherever that is the value wanted. So an edit that all users of an anchor need is made
// once, and otherwise the alias gives way to the value that it should have.

func resolveAlias(y *yaml.Node) *yaml.Node {
	if y.Kind == yaml.AliasNode {
		return y.Alias
	}
	return y
}

func (e *editor) define(anchor string, value *Node) {
	if anchor == "" {
		return
	}
	if e.anchors == nil {
		e.anchors = map[string]*Node{}
	}
	e.anchors[anchor] = value
}

// keepsAlias reports whether the part was written as an alias that is still right.
func (e *editor) keepsAlias(p *part) bool {
	if p.from == nil || p.from.syntax.Kind != yaml.AliasNode {
		return false
	}
	for i := range p.parts {
		if p.parts[i].carries {
			return false
		}
	}
	return p.Equal(e.anchors[p.from.syntax.Value])
}

// keepsProperties reports whether the anchor and tag before the part's value can be copied, and if so defines the anchor.
func (e *editor) keepsProperties(p *part) bool {
	anchor := p.from.syntax.Anchor
	if (anchor != "" && !p.owner) || (p.from.tagged && !p.intact && (p.shape == nil || !p.from.isCollection())) {
		return false
	}
	e.define(anchor, p.Node)
	return true
}

// writeAnchor writes the part's anchor, if it has one, after a space.
func (e *editor) writeAnchor(p *part) bool {
	if !p.owner || p.from.syntax.Anchor == "" {
		return false
	}
	e.put(" &" + p.from.syntax.Anchor)
	e.define(p.from.syntax.Anchor, p.Node)
	return true
}

// keepsKey reports whether the text of the part's key can be copied, and if so defines its anchor.
func (e *editor) keepsKey(p *part) bool {
	key := p.from.key
	if p.Key != p.written.Key || (key.Anchor != "" && !p.owner) || !e.aliasesHold(key) || (!p.from.hasColon() && !p.intact) {
		return false
	}
	e.defineAll(key)
	return true
}

// keepsText reports whether an entry that no part stands for can be copied, and if so defines its anchors.
func (e *editor) keepsText(entry *entry) bool {
	if !e.aliasesHold(entry.key) || !e.aliasesHold(entry.syntax) {
		return false
	}
	e.defineAll(entry.key)
	e.defineAll(entry.syntax)
	return true
}

// valueNow returns what a piece of syntax would mean if it were copied to the output here, or nil.
func (e *editor) valueNow(y *yaml.Node) *Node {
	if y.Kind == yaml.AliasNode {
		return e.anchors[y.Value]
	}
	if !e.aliasesHold(y) {
		return nil
	}
	return e.valueThen(y)
}

// valueThen returns what a piece of syntax meant where it was written.
func (e *editor) valueThen(y *yaml.Node) *Node {
	if value, found := e.meanings[y]; found {
		return value
	}
	scratch := Document{Chunk: Chunk{JSON: e.isJSON}}
	value, _ := scratch.build(y) // it was read once already
	if e.meanings == nil {
		e.meanings = map[*yaml.Node]*Node{}
	}
	e.meanings[y] = value
	return value
}

// aliasesHold reports whether every alias in a piece of syntax still means what it meant.
func (e *editor) aliasesHold(y *yaml.Node) bool {
	if y.Kind == yaml.AliasNode {
		return e.valueThen(y.Alias).Equal(e.anchors[y.Value])
	}
	for _, child := range y.Content {
		if !e.aliasesHold(child) {
			return false
		}
	}
	return true
}

func (e *editor) defineAll(y *yaml.Node) {
	if y.Anchor != "" {
		e.define(y.Anchor, e.valueThen(y))
	}
	for _, child := range y.Content {
		e.defineAll(child)
	}
}
