package generate

import (
	"slices"

	"github.com/kconv/kconv/pkg/apis"
	"github.com/kconv/kconv/pkg/manifest"
)

// A schema is what the generator knows of a type, from the catalogue or from a CRD.
type schema struct {
	name   string
	shape  apis.Shape
	elem   *schema
	fields []*field
	// good are the values that the type itself names, and edges those at or past its limits.
	good, edges []*manifest.Node
	// sizes are lengths at or past the limits of a list.
	sizes []int
}

type field struct {
	owner    *schema
	name     string
	schema   *schema
	required bool
	// foreign is set if other releases have the field, and this one does not.
	foreign bool
}

func (f *field) String() string { return f.owner.name + "." + f.name }

func (s *schema) field(name string) *field {
	if i := slices.IndexFunc(s.fields, func(f *field) bool { return f.name == name }); i >= 0 {
		return s.fields[i]
	}
	return nil
}

// innermost returns the type of what nested lists and maps hold.
func (s *schema) innermost() *schema {
	for s.elem != nil {
		s = s.elem
	}
	return s
}

// catalogue turns the catalogue's types into schemas for one release. Kinds that share a type share its schema.
type catalogue struct {
	release apis.Release
	schemas map[*apis.Type]*schema
}

func (c *catalogue) schema(t *apis.Type) *schema {
	if t.Shape == apis.StructOrList || t.Shape == apis.StructOrBool || t.Shape == apis.StructOrStringList {
		t = t.Elem()
	}
	if s := c.schemas[t]; s != nil {
		return s
	}
	s := &schema{name: t.Name, shape: t.Shape}
	c.schemas[t] = s
	if t.Elem() != nil {
		s.elem = c.schema(t.Elem())
	}
	for _, value := range t.Examples {
		s.good = append(s.good, manifest.NewString(value))
	}
	for _, value := range t.Enum {
		s.edges = append(s.edges, manifest.NewString(value.Value))
		if value.ExistsIn(c.release) {
			s.good = append(s.good, manifest.NewString(value.Value))
		}
	}
	for _, f := range t.Fields() {
		s.fields = append(s.fields, &field{owner: s, name: f.Name, schema: c.schema(f.Type()), required: f.Required, foreign: !f.ExistsIn(c.release)})
	}
	return s
}

// walk visits each struct of a value, with its schema.
func walk(n *manifest.Node, s *schema, visit func(*manifest.Node, *schema)) {
	if s.elem != nil {
		for _, child := range n.Children {
			walk(child, s.elem, visit)
		}
		return
	}
	if s.shape != apis.Struct || n.Kind != manifest.Map {
		return
	}
	visit(n, s)
	for _, entry := range n.Children {
		if f := s.field(entry.Key); f != nil {
			walk(entry, f.schema, visit)
		}
	}
}

// pruned returns a copy of a value without the fields that this version and release lack.
func pruned(n *manifest.Node, s *schema) *manifest.Node {
	n = n.Fresh()
	walk(n, s, func(n *manifest.Node, s *schema) {
		n.Children = slices.DeleteFunc(n.Children, func(entry *manifest.Node) bool {
			f := s.field(entry.Key)
			return f == nil || f.foreign
		})
	})
	return n
}
