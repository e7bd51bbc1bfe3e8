package generate

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"github.com/kconv/kconv/pkg/apis"
	"github.com/kconv/kconv/pkg/manifest"
)

//go:embed values.yaml
var valuesText []byte

// A vocabulary is the content of values.yaml.
type vocabulary struct {
	good map[string][]*manifest.Node
	// odd holds values by shape, and oddByName those for fields whose name holds one of the words in the key.
	odd, oddByName *manifest.Node
}

func readVocabulary() (vocabulary, error) {
	doc, err := manifest.ParseText(valuesText)
	if err != nil {
		return vocabulary{}, fmt.Errorf("values.yaml: %w", err)
	}
	v := vocabulary{good: map[string][]*manifest.Node{}, odd: doc.Root.Get("odd"), oddByName: doc.Root.Get("oddByName")}
	for _, entry := range doc.Root.Get("good").Entries() {
		for key := range strings.FieldsSeq(entry.Key) {
			v.good[key] = entry.Items()
		}
	}
	return v, nil
}

func shapeName(shape apis.Shape) string {
	return [...]string{
		apis.Any: "any", apis.Struct: "struct", apis.List: "list", apis.Map: "map", apis.String: "string", apis.Bool: "bool",
		apis.Int32: "int", apis.Int64: "int", apis.Float: "float", apis.Bytes: "bytes", apis.Quantity: "quantity",
		apis.IntOrString: "intOrString", apis.Time: "time", apis.MicroTime: "microTime", apis.Duration: "duration",
	}[shape]
}

func fits(n *manifest.Node, s *schema) bool {
	switch s.shape {
	case apis.Any:
		return true
	case apis.List:
		return n.Kind == manifest.List
	case apis.Map:
		return n.Kind == manifest.Map && (len(n.Children) == 0 || fits(n.Children[0], s.elem))
	case apis.Struct:
		return n.Kind == manifest.Map
	case apis.Bool:
		return n.Kind == manifest.Bool
	case apis.Int32, apis.Int64, apis.Float:
		return n.Kind == manifest.Int || n.Kind == manifest.Float
	case apis.IntOrString, apis.Quantity:
		return n.Kind == manifest.Int || n.Kind == manifest.String
	default:
		return n.Kind == manifest.String
	}
}

// samples returns the most specific good values for a field, or for what it holds.
func (v vocabulary) samples(f *field, s *schema) []*manifest.Node {
	for _, values := range [][]*manifest.Node{v.good[f.String()], v.good[s.name], s.good, v.good[f.name]} {
		if values = slices.DeleteFunc(slices.Clone(values), func(n *manifest.Node) bool { return !fits(n, s) }); len(values) > 0 {
			return values
		}
	}
	return nil
}

// plausible returns a value that is likely to be valid. s is the field's schema, or that of what it holds.
func (g *Generator) plausible(f *field, s *schema, depth int) *manifest.Node {
	if donor, ok := g.donors[f]; ok && s == f.schema && g.chance(30) {
		return donor.node.Get(f.name).Fresh()
	}
	if samples := g.vocabulary.samples(f, s); len(samples) > 0 {
		return pruned(pick(g.random, samples), s)
	}
	switch s.shape {
	case apis.Struct:
		return g.fill(s, depth)
	case apis.List:
		return manifest.NewList(g.plausible(f, s.elem, depth))
	case apis.Map:
		value := manifest.NewMap()
		if s.elem.shape == apis.Quantity {
			value.Set(pick(g.random, []string{"cpu", "memory"}), g.plausible(f, s.elem, depth))
		} else {
			value.Set("a", g.plausible(f, s.elem, depth))
		}
		return value
	default:
		return pick(g.random, g.vocabulary.good["("+shapeName(s.shape)+")"]).Fresh()
	}
}

// fill makes a struct with its required fields and, near the top, a few others.
func (g *Generator) fill(s *schema, depth int) *manifest.Node {
	const deepest = 8
	value := manifest.NewMap()
	for _, f := range s.fields {
		if !f.foreign && depth < deepest && (f.required || (depth < 2 && g.random.IntN(len(s.fields)+2) == 0)) {
			value.Set(f.name, g.plausible(f, f.schema, depth+1))
		}
	}
	return value
}
