package generate

import (
	"slices"

	"github.com/kconv/kconv/pkg/manifest"
)

// A specimen is an object whose structs can be found by type. It is never changed.
type specimen struct {
	root    *manifest.Node
	structs map[*schema][]*manifest.Node
	schemas map[*manifest.Node]*schema
	size    int
	// warned is set if the server warned of it, which would hide the warnings of whatever is made from it.
	warned bool
	isSeed bool
}

// A site is one struct of a specimen.
type site struct {
	*specimen
	node *manifest.Node
}

func newSpecimen(root *manifest.Node, rootSchema *schema) *specimen {
	s := &specimen{root: root, structs: map[*schema][]*manifest.Node{}, schemas: map[*manifest.Node]*schema{}}
	walk(root, rootSchema, func(n *manifest.Node, of *schema) {
		s.structs[of], s.schemas[n] = append(s.structs[of], n), of
		s.size += len(n.Children)
	})
	return s
}

// draft returns the site's struct in a copy of the whole object.
func (s site) draft() *manifest.Node { return counterpart(s.root.Fresh(), s.node) }

func counterpart(root, n *manifest.Node) *manifest.Node {
	if n.Parent == nil {
		return root
	}
	return counterpart(root, n.Parent).Children[n.Index()]
}

// sitesOf returns the structs of a type in some specimens, leaving out those with warnings if there are others.
func sitesOf(pool []*specimen, of *schema, keep func(*manifest.Node) bool) []site {
	var sites []site
	for _, s := range pool {
		for _, n := range s.structs[of] {
			if keep(n) {
				sites = append(sites, site{s, n})
			}
		}
	}
	if slices.ContainsFunc(sites, func(s site) bool { return !s.warned }) {
		return slices.DeleteFunc(sites, func(s site) bool { return s.warned })
	}
	return sites
}

func anywhere(*manifest.Node) bool { return true }

// keep adds an accepted object to its kind's pool, and notes the fields that it reaches.
func (g *Generator) keep(k *kind, object *manifest.Node, warned bool) *specimen {
	s := newSpecimen(object, k.root)
	s.warned = warned
	k.pool = append(k.pool, s)
	walk(object, k.root, func(n *manifest.Node, of *schema) {
		for _, entry := range n.Children {
			if f := of.field(entry.Key); f != nil && entry.IsSet() {
				k.reached[f] = true
				if _, ok := g.donors[f]; !ok {
					g.donors[f] = site{s, n}
				}
			}
		}
	})
	return s
}
