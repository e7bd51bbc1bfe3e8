package generate

import (
	"slices"
	"strconv"
	"strings"

	"github.com/kconv/kconv/pkg/apis"
	"github.com/kconv/kconv/pkg/manifest"
)

// spoil changes a value in a way that its type and its field's name suggest. The result may well be valid.
func (g *Generator) spoil(value *manifest.Node, f *field, s *schema) {
	switch roll := g.random.IntN(100); {
	case roll < 3:
		value.Replace(manifest.NewNull())
	case roll < 6 || !fits(value, s):
		value.Replace(g.odd("any"))
	case roll < 18:
		value.Replace(g.plausible(f, s, 0))
	case s.shape == apis.Struct:
		g.spoilStruct(value, s)
	case s.shape == apis.List:
		g.spoilList(value, f, s)
	case s.shape == apis.Map:
		g.spoilMap(value, f, s)
	default:
		value.Replace(g.oddScalar(value, f, s))
	}
}

func (g *Generator) odd(shape string) *manifest.Node {
	return pick(g.random, g.vocabulary.odd.Get(shape).Items()).Fresh()
}

func (g *Generator) spoilStruct(value *manifest.Node, s *schema) {
	switch roll := g.random.IntN(100); {
	case roll < 5:
		value.Set("nonesuch", manifest.NewString("a"))
	case roll < 35 || len(s.fields) == 0:
		value.Children = nil
	case roll < 55:
		value.Replace(g.fill(s, 0))
	default:
		g.change(value, pick(g.random, s.fields))
	}
}

func (g *Generator) spoilList(list *manifest.Node, f *field, s *schema) {
	if len(list.Children) == 0 {
		list.Append(g.plausible(f, s.elem, 0))
	}
	item := pick(g.random, list.Children)
	switch roll := g.random.IntN(100); {
	case roll < 10:
		list.Children = nil
	case roll < 28:
		list.Append(item.Fresh())
	case roll < 43:
		g.spoil(list.Append(item.Fresh()), f, s.elem)
	case roll < 58:
		list.Append(g.plausible(f, s.elem, 0))
	case roll < 66:
		sizes := s.sizes
		if len(sizes) == 0 {
			sizes = []int{3, 4, 5, 7, 9, 17, 21, 33, 65, 101, 129, 257}
		}
		// The cap on bytes keeps long lists of large items out.
		size := min(pick(g.random, sizes), 1+(32<<10)/len(item.AppendJSON(nil)))
		for i := len(list.Children); i < size; i++ {
			list.Append(numbered(item, i))
		}
	default:
		g.spoil(item, f, s.elem)
	}
}

// numbered returns a copy of a list item that is not a duplicate of it.
func numbered(item *manifest.Node, number int) *manifest.Node {
	item = item.Fresh()
	for _, n := range []*manifest.Node{item, item.Get("name"), item.Get("key"), item.Get("port")} {
		switch {
		case n == nil:
		case n.Kind == manifest.Int:
			n.Text = strconv.FormatInt(n.Int()+int64(number), 10)
		case n.Kind == manifest.String:
			n.Text += strconv.Itoa(number)
		}
	}
	return item
}

func (g *Generator) spoilMap(m *manifest.Node, f *field, s *schema) {
	if len(m.Children) == 0 {
		m.Set("a", g.plausible(f, s.elem, 0))
	}
	entry := pick(g.random, m.Children)
	switch roll := g.random.IntN(100); {
	case roll < 8:
		m.Children = nil
	case roll < 30 && s.elem.shape == apis.Quantity:
		m.Set(g.odd("resourceName").Text, g.odd("quantity"))
	case roll < 45 && s.elem.shape == apis.Quantity:
		m.Set(g.odd("resourceName").Text, entry.Fresh())
	case roll < 45 && f.name == "annotations":
		for _, annotation := range g.odd("annotations").Entries() {
			m.Set(annotation.Key, annotation.Fresh())
		}
	case roll < 65:
		if g.chance(50) {
			entry.Detach()
		}
		m.Set(g.oddKey(entry.Key), entry.Fresh())
	default:
		g.spoil(entry, f, s.elem)
	}
}

func (g *Generator) oddKey(key string) string {
	if g.chance(40) {
		return g.odd("key").Text
	}
	return g.oddString(key)
}

func (g *Generator) oddScalar(value *manifest.Node, f *field, s *schema) *manifest.Node {
	if named := slices.Concat(s.good, s.edges); len(named) > 0 && g.chance(50) {
		return pick(g.random, named).Fresh()
	}
	var apt []*manifest.Node
	for _, family := range g.vocabulary.oddByName.Entries() {
		if slices.ContainsFunc(strings.Fields(family.Key), func(word string) bool { return hasWord(f.name, word) }) {
			apt = append(apt, family.Items()...)
		}
	}
	if apt = slices.DeleteFunc(apt, func(n *manifest.Node) bool { return !fits(n, s) }); len(apt) > 0 && g.chance(65) {
		return pick(g.random, apt).Fresh()
	}
	switch {
	case s.shape == apis.String:
		return manifest.NewString(g.oddString(value.Text))
	case s.shape == apis.Bool:
		return manifest.NewBool(!value.Bool())
	case value.Kind == manifest.Int && g.chance(15):
		return manifest.NewInt(value.Int() + pick(g.random, []int64{-1, 1}))
	}
	return g.odd(shapeName(s.shape))
}

// hasWord reports whether a field's name starts with a word or has it after that, capitalised.
func hasWord(name, word string) bool {
	return strings.HasPrefix(name, word) || strings.Contains(name, strings.ToUpper(word[:1])+word[1:]) || strings.Contains(name, strings.ToUpper(word))
}

func (g *Generator) oddString(text string) string {
	switch roll := g.random.IntN(100); {
	case roll < 12:
		return ""
	case roll < 18:
		return strings.ToUpper(text)
	case roll < 22:
		return strings.ToLower(text)
	case roll < 32:
		return text + g.odd("affix").Text
	case roll < 38:
		return g.odd("affix").Text + text
	case roll < 52:
		// Lengthening the valid text keeps its form, so that only the length is at fault.
		length := pick(g.random, []int{15, 16, 52, 53, 58, 59, 63, 64, 65, 128, 129, 253, 254, 256, 257, 317, 1025, 4097})
		return text + strings.Repeat("a", max(0, length-len(text)))
	}
	return g.odd("string").Text
}
