package manifest

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

func seeded(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 0)) }

func pick[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

// An author writes a random document in a random layout. Each comment is a distinct "#cN;".
type author struct {
	*rand.Rand
	strings.Builder
	comments, keys      int
	anchors, mapAnchors []string
}

func randomDocument(r *rand.Rand) string {
	a := author{Rand: r}
	switch r.IntN(8) {
	case 0:
		return randomJSON(r)
	case 1:
		a.WriteString(pick(r, "", "---\n"))
		a.flow(0, 0, true)
		a.endLine()
	default:
		a.WriteString(pick(r, "", "", "---\n", "--- # first\n"))
		a.blockMap(pick(r, 0, 0, 0, 2), 0, false)
	}
	a.gap(0)
	text := a.String()
	switch r.IntN(8) {
	case 0:
		return strings.ReplaceAll(text, "\n", "\r\n")
	case 1:
		return strings.Replace(text, "\n", "\r\n", r.IntN(10))
	case 2:
		return strings.TrimSuffix(text, "\n")
	}
	return text
}

func randomJSON(r *rand.Rand) string {
	root := NewMap()
	for range 1 + r.IntN(4) {
		root.Set(randomKey(r), randomValue(r, 0))
	}
	if r.IntN(3) == 0 {
		return string(root.AppendJSON(nil))
	}
	text, err := json.MarshalIndent(root.Unstructured(), "", pick(r, "  ", "    ", "\t", ""))
	if err != nil {
		panic(err)
	}
	return string(text) + "\n"
}

func (a *author) chance(in int) bool { return a.IntN(in) == 0 }

func (a *author) indent(width int) { a.WriteString(strings.Repeat(" ", width)) }

func (a *author) comment() {
	a.comments++
	fmt.Fprintf(&a.Builder, "#c%d;", a.comments)
}

func (a *author) endLine() {
	if a.chance(5) {
		a.indent(1 + a.IntN(2))
		a.comment()
	} else if a.chance(20) {
		a.indent(1)
	}
	a.WriteString("\n")
}

// gap writes comment lines and blank lines. Less indented than a block scalar above, they are no part of it.
func (a *author) gap(indent int) {
	for a.chance(5) {
		if a.chance(3) {
			a.WriteString("\n")
			continue
		}
		a.indent(pick(a.Rand, 0, indent, indent))
		a.comment()
		a.WriteString("\n")
	}
}

func (a *author) key() {
	a.keys++
	fmt.Fprintf(&a.Builder, pick(a.Rand, "k%d", "k%d", "k%d", "k%d", `"k%d"`, "'k %d'", "é%d", "%d"), a.keys)
}

func (a *author) scalar(indent int, inFlow bool) {
	more := "\n" + strings.Repeat(" ", indent+1)
	a.WriteString(pick(a.Rand, "x", "web", "a b", "80", "0440", "1e3", "1.10", "0x1F", "1_000", "off", "Y", "~", "null", "2020-01-02",
		"a#b", "-x", "名前😀", `"a: #b"`, `"q\"\\"`, `'it''s'`, `''`, "!!str 12", "one"+more+"two", `"one`+more+`# two"`, "{}", "[]"))
	if !inFlow && a.chance(10) && strings.HasSuffix(a.String(), "x") {
		a.WriteString(",[z]")
	}
}

// anchor may write an anchor, and returns the function to call when its value is complete.
func (a *author) anchor(isMap bool) (done func()) {
	if !a.chance(8) {
		return func() {}
	}
	a.keys++
	name := fmt.Sprintf("a%d", a.keys)
	a.WriteString(" &" + name)
	return func() {
		if a.anchors = append(a.anchors, name); isMap {
			a.mapAnchors = append(a.mapAnchors, name)
		}
	}
}

func (a *author) blockMap(indent, depth int, afterDash bool) {
	for i := range 1 + a.IntN(4) {
		if i > 0 || !afterDash {
			a.gap(indent)
			a.indent(indent)
		}
		switch {
		case len(a.mapAnchors) > 0 && a.chance(6):
			fmt.Fprintf(&a.Builder, pick(a.Rand, "<<: *%s", "<<: [*%s]"), pick(a.Rand, a.mapAnchors...))
			a.endLine()
			continue
		case a.chance(40):
			a.WriteString("? ")
			a.key()
			a.endLine()
			a.indent(indent)
		default:
			a.key()
		}
		a.WriteString(":")
		a.blockValue(indent, depth+1, false)
	}
}

func (a *author) blockList(indent, depth int, afterDash bool) {
	for i := range 1 + a.IntN(3) {
		if i > 0 || !afterDash {
			a.gap(indent)
			a.indent(indent)
		}
		a.WriteString("-")
		a.blockValue(indent, depth+1, true)
	}
}

func (a *author) blockValue(indent, depth int, inList bool) {
	form := a.IntN(14)
	if depth > 3 {
		form = 5 + a.IntN(9)
	}
	step := pick(a.Rand, 1, 2, 2, 2, 4)
	switch {
	case form < 5 && inList && !a.chance(4):
		a.indent(step)
		pick(a.Rand, a.blockMap, a.blockMap, a.blockList)(indent+1+step, depth, true)
	case form < 3:
		defer a.anchor(true)()
		a.endLine()
		a.blockMap(indent+step, depth, false)
	case form < 5:
		defer a.anchor(false)()
		a.endLine()
		if !inList && a.chance(2) {
			step = 0
		}
		a.blockList(indent+step, depth, false)
	case form == 5:
		defer a.anchor(false)()
		a.blockScalar(indent, step)
	case form == 6 && len(a.anchors) > 0:
		a.WriteString(" *" + pick(a.Rand, a.anchors...))
		a.endLine()
	case form == 7:
		defer a.anchor(false)()
		a.endLine()
	default:
		defer a.anchor(false)()
		if a.chance(15) {
			a.endLine()
			a.indent(indent + step)
		}
		a.indent(1)
		if form < 10 {
			a.flow(indent, depth, a.chance(2))
		} else {
			a.scalar(indent, false)
		}
		a.endLine()
		if a.chance(15) {
			a.indent(indent + step)
			a.comment()
			a.WriteString("\n")
		}
	}
}

func (a *author) blockScalar(indent, step int) {
	a.WriteString(" " + pick(a.Rand, "|", ">") + pick(a.Rand, "", "", "-", "+", fmt.Sprint(step), fmt.Sprint(step, "+")))
	a.endLine()
	a.indent(indent + step)
	a.WriteString("first\n")
	for range a.IntN(3) {
		if line := pick(a.Rand, "", "k: v", "# text", "  deeper", "  ", "\ttab"); line != "" {
			a.indent(indent + step)
			a.WriteString(line)
		}
		a.WriteString("\n")
	}
}

func (a *author) flow(indent, depth int, isMap bool) {
	brackets, broken, inner := bracketsOf(isMap), a.chance(3), pick(a.Rand, "", " ")
	space := func(indent int, inline string) {
		if broken != a.chance(10) {
			a.endLine()
			a.gap(indent)
			a.indent(indent)
		} else {
			a.WriteString(inline)
		}
	}
	a.WriteString(brackets[:1])
	for i := range 1 + a.IntN(3) {
		if i == 0 {
			space(indent+2, inner)
		} else {
			a.WriteString(pick(a.Rand, ",", ",", ",", " ,"))
			space(indent+2, " ")
		}
		if isMap || a.chance(15) {
			a.key()
			a.WriteString(": ")
			if a.chance(15) {
				continue
			}
		}
		a.flowValue(indent+2, depth+1)
	}
	if a.chance(6) {
		a.WriteString(",")
	}
	space(indent+1, inner)
	a.WriteString(brackets[1:])
}

func (a *author) flowValue(indent, depth int) {
	if len(a.anchors) > 0 && a.chance(10) {
		a.WriteString("*" + pick(a.Rand, a.anchors...))
		return
	}
	before := a.Len()
	defer a.anchor(false)()
	if a.Len() > before {
		a.indent(1)
	}
	if depth < 4 && a.chance(3) {
		a.flow(indent, depth, a.chance(2))
	} else {
		a.scalar(indent, true)
	}
}

func randomKey(r *rand.Rand) string {
	return pick(r, "name", "port", "k1", "k2", "k3", "on", "12", "a: b", "<<", "", "é", "a.io/b", "--- x", "[k]")
}

func randomValue(r *rand.Rand, depth int) *Node {
	switch form := r.IntN(8); {
	case form == 0 && depth < 3:
		list := NewList()
		for range r.IntN(3) {
			list.Append(randomValue(r, depth+1))
		}
		return list
	case form < 3 && depth < 3:
		entries := NewMap()
		for range r.IntN(3) {
			entries.Set(randomKey(r), randomValue(r, depth+1))
		}
		return entries
	case form == 3:
		return pick(r, NewNull(), NewBool(true), NewInt(-7), &Node{Kind: Float, Text: "1.5"})
	}
	return NewString(pick(r, "apps/v1", "no", "1e3", "", " a", "a ", "a: b", "a #b", "a,b", "*x", "it's", `"`, "- a", "-", "a\nb", "a\n",
		"a\n\n", "\na", " a\nb", "a\n  \n", "a\r\nb", "\t", "\x00", "é\u2028", "\u0085", "{{ x }}", "a:", "http://x", "...", "~"))
}

// randomEdit makes one change of any sort to a tree.
func randomEdit(r *rand.Rand, root *Node) {
	var nodes []*Node
	root.Walk(func(n *Node) bool {
		nodes = append(nodes, n)
		return true
	})
	n := pick(r, nodes...)
	place := func(value *Node) {
		homes := slices.DeleteFunc(nodes, func(n *Node) bool { return n.Kind < Map || n.Root() != root })
		if len(homes) == 0 {
			return
		}
		home := pick(r, homes...)
		key := pick(r, value.Key, randomKey(r))
		if home.Get(key) != nil {
			home.Set(key, value)
		} else {
			home.Insert(r.IntN(len(home.Children)+1), key, value)
		}
	}
	switch op := r.IntN(8); {
	case n == root || op == 0:
		place(randomValue(r, 0))
	case op == 1:
		n.Detach()
	case op == 2:
		n.Replace(randomValue(r, 0))
	case op == 3:
		place(n.Detach())
	case op == 4:
		place(n.Clone())
	case op == 5:
		parent, index, key := n.Parent, n.Index(), n.Key
		n.Detach()
		parent.Insert(index, key, pick(r, NewMap(), NewMap(), NewList())).Insert(0, randomKey(r), n)
	case op == 6:
		// The same edit for all users of an anchor.
		key, value := randomKey(r), randomValue(r, 0)
		for _, peer := range nodes {
			if peer.Kind == Map && peer.Source != nil && n.Source != nil && resolveAlias(peer.Source.value) == resolveAlias(n.Source.value) {
				peer.Set(key, value.Clone())
			}
		}
	case n.Parent.Kind == Map:
		if key := randomKey(r); n.Parent.Get(key) == nil {
			n.Key = key
		}
	}
}
