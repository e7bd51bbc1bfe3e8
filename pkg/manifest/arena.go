package manifest

// An Arena lends memory for the trees of one document, and takes it back when its Parser reads the next.
// What does not fit, and all that a nil Arena is asked for, is allocated as usual.
type Arena struct {
	nodes []Node
	links []*Node
}

// arenaNodes is enough for the tree and the clones of nearly every manifest.
const arenaNodes = 4096

// take returns zeroed nodes, and as many links to hold them as children.
func (a *Arena) take(count int) ([]Node, []*Node) {
	if a == nil || len(a.nodes)+count > cap(a.nodes) {
		return make([]Node, count), make([]*Node, count)
	}
	start, end := len(a.nodes), len(a.nodes)+count
	a.nodes, a.links = a.nodes[:end], a.links[:end]
	return a.nodes[start:end:end], a.links[start:end:end]
}

func (a *Arena) reset() {
	if a.nodes == nil {
		a.nodes, a.links = make([]Node, 0, arenaNodes), make([]*Node, 0, arenaNodes)
	}
	clear(a.nodes)
	clear(a.links)
	a.nodes, a.links = a.nodes[:0], a.links[:0]
}

// Clone is Node.Clone, in the arena's memory.
func (a *Arena) Clone(n *Node) *Node {
	if n == nil {
		return nil
	}
	var c cloner
	c.nodes, c.links = a.take(n.size())
	return c.clone(n, nil)
}
