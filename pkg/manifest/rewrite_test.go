package manifest

import (
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// An edit changes a clone of a document's tree.
type edit func(root *Node)

// at follows a path such as spec.rules.0.host.
func at(n *Node, path string) *Node {
	for step := range strings.SplitSeq(path, ".") {
		if i, err := strconv.Atoi(step); err == nil && n.Kind == List {
			n = n.Children[i]
		} else if step != "" {
			n = n.Get(step)
		}
	}
	return n
}

// made returns a value with no Source.
func made(text string) *Node {
	doc, err := Parse(Chunk{Text: []byte("v: " + text), Line: 1})
	if err != nil {
		panic(err)
	}
	return doc.Root.Get("v").Fresh()
}

func all(edits ...edit) edit {
	return func(root *Node) {
		for _, e := range edits {
			e(root)
		}
	}
}

func set(parent, key, value string) edit {
	return func(root *Node) { at(root, parent).Set(key, made(value)) }
}

func insert(parent string, index int, key, value string) edit {
	return func(root *Node) { at(root, parent).Insert(index, key, made(value)) }
}

func remove(path string) edit { return func(root *Node) { at(root, path).Detach() } }

func rename(path, key string) edit { return func(root *Node) { at(root, path).Key = key } }

// move takes a node to a key of a map, making the maps in between.
func move(path, parent string, keys ...string) edit {
	return func(root *Node) {
		to, n := at(root, parent), at(root, path).Detach()
		for _, key := range keys[:len(keys)-1] {
			to = to.EnsureMap(key)
		}
		to.Set(keys[len(keys)-1], n)
	}
}

func duplicate(path, parent, key string) edit {
	return func(root *Node) { at(root, parent).Set(key, at(root, path).Clone()) }
}

// nestBackend is what an Ingress backend goes through.
func nestBackend(path string) edit {
	return all(move(path+".serviceName", path, "service", "name"), move(path+".servicePort", path, "service", "port", "number"))
}

type rewriteCase struct {
	name, before string
	edit         edit
	after        string
}

// runRewrites drops the line break that starts each text, which is there for the reader's sake.
func runRewrites(t *testing.T, cases []rewriteCase) {
	t.Helper()
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			doc := mustParse(t, strings.TrimPrefix(c.before, "\n"))
			target := doc.Root.Clone()
			c.edit(target)
			text, err := doc.Rewrite(target)
			if err != nil {
				text, _ = doc.edit(target)
				t.Fatalf("%v:\n%s", err, text)
			}
			if diff := cmp.Diff(strings.TrimPrefix(c.after, "\n"), string(text)); diff != "" {
				t.Errorf("-want +got:\n%s", diff)
			}
		})
	}
}

func mustParse(t testing.TB, text string) *Document {
	t.Helper()
	doc, err := ParseText([]byte(text))
	if err != nil {
		t.Fatalf("%v:\n%s", err, text)
	}
	return doc
}

func TestRewriteComments(t *testing.T) {
	runRewrites(t, []rewriteCase{
		{"above and beside moved and renamed keys", `
spec:
  # anything unmatched
  backend:   # catch-all
    serviceName: fallback # web team
    # must match the Service
    servicePort: 8080  # plain HTTP
  tls: []
`, all(nestBackend("spec.backend"), rename("spec.backend", "defaultBackend")), `
spec:
  # anything unmatched
  defaultBackend:   # catch-all
    service:
      name: fallback # web team
      # must match the Service
      port:
        number: 8080  # plain HTTP
  tls: []
`},
		{"of a deleted field stay in its place", `
a: 1
# above
gone: # beside
  x: 1 # inside
b: 2
`, remove("gone"), `
a: 1
# above
# beside
# inside
b: 2
`},
		{"of a dissolved map go with its first field", `
a: 1
# where it runs
topology: # two keys
  host: one # the node
  zone: west
b: 2
`, all(move("topology.host", "", "nodeName"), move("topology.zone", "", "zone"), remove("topology")), `
a: 1
b: 2
# where it runs
# two keys
nodeName: one # the node
zone: west
`},
		{"are not repeated in a copy", `
first: {}
labels:
  # the app
  app: 'web' # short
`, duplicate("labels", "first", "matchLabels"), `
first:
  matchLabels:
    app: 'web'
labels:
  # the app
  app: 'web' # short
`},
		{"at the top stay at the top", `
--- # one
# Licence

a: 1
# the end
`, all(insert("", 0, "first", "0"), set("", "last", "2")), `
--- # one
# Licence

first: 0
a: 1
last: 2
# the end
`},
		{"below a nested field move with it", `
a:
  b: 1
  # c: 2

d: 3
`, move("a", "", "x", "a"), `

d: 3
x:
  a:
    b: 1
    # c: 2
`},
		{"survive a change of type", `
strategy: # decide later
port: 80 # http
`, all(set("", "strategy", "{type: Recreate}"), set("", "port", "{number: 80}")), `
strategy: # decide later
  type: Recreate
port: # http
  number: 80
`},
		{"survive an emptied map", `
a: # head
  b: 1 # one
c: 2
`, remove("a.b"), `
a: {} # head
# one
c: 2
`},
		{"go with the value when a wrapper takes its Source", `
# above
port: 80 # http
`, func(root *Node) {
			port := root.Get("port")
			port.Replace(NewMap()).Set("number", port)
		}, `
# above
port:
  number: 80 # http
`},
	})
}

func TestRewriteBlockLayout(t *testing.T) {
	runRewrites(t, []rewriteCase{
		{"first key after a dash is deleted", "l:\n- a: 1\n  # about b\n  b: 2\n", remove("l.0.a"), "l:\n# about b\n- b: 2\n"},
		{"first key after a dash is renamed", "l:\n-   a: 1\n    b: 2\n", rename("l.0.a", "long"), "l:\n-   long: 1\n    b: 2\n"},
		{"first key after a dash gets one before it", "l:\n  - a: 1\n", insert("l.0", 0, "z", "0"), "l:\n  - z: 0\n    a: 1\n"},
		{"only key after a dash is wrapped", "- - a: 1 # c\n", move("0.0.a", "0.0", "w", "a"), "- - w:\n      a: 1 # c\n"},
		{"only key after a dash is deleted", "- a: 1\n- b: 2\n", remove("0.a"), "- {}\n- b: 2\n"},
		{"indented and unindented lists mixed", `
a:
  flat:
  - x: 1
  p: 1
b:
  deep:
    - x: 1
  p: 1
`, all(set("a", "new", "[{k: v}]"), set("b", "new", "[{k: v}]"), insert("a.flat", 1, "", "{x: 2}"), insert("b.deep", 0, "", "{x: 0}")), `
a:
  flat:
  - x: 1
  - x: 2
  p: 1
  new:
  - k: v
b:
  deep:
    - x: 0
    - x: 1
  p: 1
  new:
    - k: v
`},
		{"indent of four", "a:\n    serviceName: s\n    servicePort: 1\n", nestBackend("a"),
			"a:\n    service:\n        name: s\n        port:\n            number: 1\n"},
		{"indent of one, from an indented root", "  a:\n   b: 1\n", set("", "c", "{d: 2}"), "  a:\n   b: 1\n  c:\n   d: 2\n"},
		{"a list of scalars follows the file", "a:\n- x\n", set("", "b", "[p, q]"), "a:\n- x\nb:\n- p\n- q\n"},
		{"a short list is inline by default", "a: x\n", set("", "b", "[p, q]"), "a: x\nb: [p, q]\n"},
		{"reordered keys stay", "a: 1\nb: 2\n", all(move("a", "", "a"), set("", "b", "3")), "a: 1\nb: 3\n"},
		{"reordered items move", "- a # one\n- b # two\n", func(root *Node) { root.Append(root.Children[0].Detach()) }, "- b # two\n- a # one\n"},
		{"a remade value keeps its text", "a: {b: 'x'} # c\nd: 1\n", all(remove("a"), set("", "a", "{b: x}"), set("", "d", "2")), "a: {b: 'x'} # c\nd: 2\n"},
		{"a map becomes a list item", "a:\n  b: 1\nl:\n- x\n", func(root *Node) { root.Get("l").Append(root.Get("a").Detach()) }, "l:\n- x\n- b: 1\n"},
		{"a blank line is not doubled", "a: 1\n\nb: 2\n\nc: 3\n", remove("b"), "a: 1\n\nc: 3\n"},
		{"a blank line is not lost", "a: 1\n\nb: 2\nc: 3\n", remove("b"), "a: 1\n\nc: 3\n"},
		{"a value on the next line", "a:\n  old\nb: 1\n", set("", "a", "new"), "a:\n  new\nb: 1\n"},
		{"an explicit key", "? a\n: 1\n? b\nc: 2\n", all(set("", "a", "3"), set("", "b", "4")), "? a\n: 3\nb: 4\nc: 2\n"},
		{"line ends that were converted twice", "a: |+\r\r\n  x\r\r\n  y\r\r\nb: 1\r\r\n", set("", "c", "2"), "a: |+\r\r\n  x\r\r\n  y\r\r\nb: 1\r\r\nc: 2\r\r\n"},
		{"a duplicate key stays", "a: 1\na: 2\nb: 3\n", set("", "b", "4"), "a: 1\na: 2\nb: 4\n"},
		{"an end marker stays last", "a: 1\n...\n", set("", "b", "2"), "a: 1\nb: 2\n...\n"},
	})
}

func TestRewriteFlow(t *testing.T) {
	runRewrites(t, []rewriteCase{
		{"on one line", "b: {serviceName: s, servicePort: 80} # c\n", nestBackend("b"), "b: {service: {name: s, port: {number: 80}}} # c\n"},
		{"with inner spaces", "b: { a: 1 }\n", set("b", "c", "{d: 2}"), "b: { a: 1, c: { d: 2 } }\n"},
		{"first entry deleted", "b: [x, z, w]\n", remove("b.0"), "b: [z, w]\n"},
		{"last entry deleted", "b: [x, z, w]\n", remove("b.2"), "b: [x, z]\n"},
		{"entry put first", "b: [x]\n", insert("b", 0, "", "w"), "b: [w, x]\n"},
		{"over several lines", `
b: {
  # the name
  serviceName: s, # beside
  servicePort: 80 # last
}
`, nestBackend("b"), `
b: {
  service: {
    # the name
    name: s, # beside
    port: {
      number: 80 # last
    }
  }
}
`},
		{"with a trailing comma", "b: [\n  x,\n]\n", insert("b", 1, "", "z"), "b: [\n  x,\n  z,\n]\n"},
		{"a comma goes before the comment", "b: [\n  x # c\n]\n", insert("b", 1, "", "z"), "b: [\n  x, # c\n  z\n]\n"},
		{"a plain string is quoted on its way in", "a: x,z\nb: {c: 1}\n", move("a", "b", "a"), "b: {c: 1, a: \"x,z\"}\n"},
		{"a block map on its way in", "z: 0\na:\n  x: 1 # c\nb: {c: 1}\n", move("a", "b", "a"), "z: 0\nb: {c: 1, a: {x: 1 # c\n}}\n"},
		{"an empty map becomes a block", "a: {} # c\n", set("a", "b", "1"), "a: # c\n  b: 1\n"},
		{"a pair without braces", "a: [b: 1]\n", set("a.0", "c", "2"), "a: [{b: 1, c: 2}]\n"},
		{"keys without values", "a: {b, c: }\n", set("a", "d", "1"), "a: {b, c: , d: 1 }\n"},
	})
}

func TestRewriteJSON(t *testing.T) {
	runRewrites(t, []rewriteCase{
		{"indented", `
{
    "b": {
        "serviceName": "a\/b",
        "servicePort": 80
    },
    "e": {}
}
`, all(nestBackend("b"), set("e", "l", "[yes, x]")), `
{
    "b": {
        "service": {
            "name": "a\/b",
            "port": {
                "number": 80
            }
        }
    },
    "e": {
        "l": [
            true,
            "x"
        ]
    }
}
`},
		{"compact", `{"a":{"b":1}}`, set("a", "c", "{d: [e, f]}"), `{"a":{"b":1,"c":{"d":["e","f"]}}}`},
		{"on one line with spaces", `{"a": 1, "b": 2}`, all(remove("a"), set("", "c", "x")), `{"b": 2, "c": "x"}`},
		{"with tabs", "{\n\t\"a\": {\n\t\t\"b\": 1\n\t}\n}\n", move("a", "", "w", "a"), "{\n\t\"w\": {\n\t\t\"a\": {\n\t\t\t\"b\": 1\n\t\t}\n\t}\n}\n"},
		{"after a separator", "---\n{\"a\": 1}\n", set("", "b", "{c: d}"), "---\n{\"a\": 1, \"b\": {\"c\": \"d\"}}\n"},
	})
}

func TestRewriteBlockScalars(t *testing.T) {
	runRewrites(t, []rewriteCase{
		{"moved deeper", "a: |2 # c\n    x\n\n  # text\nb: 1\n", move("a", "", "w", "a"), "b: 1\nw:\n  a: |2 # c\n      x\n\n    # text\n"},
		{"moved up", "w:\n  a: >-\n    x\n    z\n  b: 1\n", move("w.a", "", "a"), "w:\n  b: 1\na: >-\n  x\n  z\n"},
		{"a key after kept blank lines", "a: |+\n  x\n\n", set("", "b", "1"), "a: |+\n  x\n\nb: 1\n"},
		{"kept blank lines gain none", "a: |+\n  x\nb: 1\n\nc: 2\n", remove("b"), "a: |+\n  x\nc: 2\n"},
		{"a comment is not swallowed", "w:\n  a: |\n    x\n  b:\n      c: 1\n      # deep\n", remove("w.b"), "w:\n  a: |\n    x\n  # deep\n"},
		{"changed", "a: | # c\n  x\nb: 1\n", set("", "a", `"p\nq\n"`), "a: | # c\n  p\n  q\nb: 1\n"},
		{"made", "a: 1\n", set("", "b", `"p\n\nq"`), "a: 1\nb: |-\n  p\n\n  q\n"},
		{"moved into brackets", "a: |\n  x\nb: {c: 1}\n", move("a", "b", "a"), "b: {c: 1, a: \"x\\n\"}\n"},
	})
}

func TestRewriteQuoting(t *testing.T) {
	runRewrites(t, []rewriteCase{
		{"kept", "a: 'x'\nb: \"x\"\nc: x\n", all(set("", "a", "it's"), set("", "b", "z"), set("", "c", "z")), "a: 'it''s'\nb: \"z\"\nc: z\n"},
		{"kept on a renamed key", "'a': 1\n", rename("a", "b"), "'b': 1\n"},
		{"added where YAML 1.1 would retype", "a: x\n", all(set("", "a", "'off'"), set("", "on", "'1e3'"), set("", "c", "'0440'"), set("", "d", "''")),
			"a: \"off\"\n\"on\": \"1e3\"\nc: \"0440\"\nd: \"\"\n"},
		{"added in the file's style", "a: 'x'\nb: z\n", set("", "c", `"3"`), "a: 'x'\nb: z\nc: '3'\n"},
		{"added everywhere if the file does", "a: \"x\"\nb: \"z\"\n", set("", "c", "w"), "a: \"x\"\nb: \"z\"\nc: \"w\"\n"},
		{"dropped for a number", "a: \"80\"\n", set("", "a", "80"), "a: 80\n"},
		{"odd spellings move as they are", "a: 0440\nb: off\n", all(move("a", "", "w", "a"), move("b", "", "w", "b")), "w:\n  a: 0440\n  b: off\n"},
		{"a tag goes with its value", "a: !!str 1\nb: !!str 2\n", all(rename("a", "c"), set("", "b", "3")), "c: !!str 1\nb: 3\n"},
	})
}

func TestRewriteBytes(t *testing.T) {
	runRewrites(t, []rewriteCase{
		{"CRLF", "---\r\nb:\r\n  serviceName: s # c\r\n  servicePort: 1\r\n", nestBackend("b"),
			"---\r\nb:\r\n  service:\r\n    name: s # c\r\n    port:\r\n      number: 1\r\n"},
		{"mixed line ends", "a:\n  b: 1\nc:\r\n  d: 1\r\n", all(set("a", "x", "2"), set("c", "x", "2")), "a:\n  b: 1\n  x: 2\nc:\r\n  d: 1\r\n  x: 2\r\n"},
		{"CR alone", "a: 1\rb: 2\r", set("", "c", "{d: 3}"), "a: 1\rb: 2\rc:\r  d: 3\r"},
		{"no final newline", "a: 1", set("", "b", "2"), "a: 1\nb: 2"},
		{"no final newline with CRLF", "a: 1\r\nb: 2", remove("b"), "a: 1"},
		{"no final newline after a block scalar", "a: |\n  x", set("", "b", "2"), "a: |\n  x\nb: 2"},
		{"multibyte text", "é: {名前: \"😀\", b: x} # ü\nz: \"a\u2028b\"\nc: 1\n", all(set("é", "b", "ñ"), set("", "c", "2")),
			"é: {名前: \"😀\", b: ñ} # ü\nz: \"a\u2028b\"\nc: 2\n"},
		{"a byte order mark", "\ufeffa: 1\n", insert("", 0, "b", "2"), "\ufeffb: 2\na: 1\n"},
	})
}

func TestRewriteAnchors(t *testing.T) {
	const backends = "a: &b\n  serviceName: s # c\n  servicePort: 1\nz: *b\n"
	const nested = "  service:\n    name: s%\n    port:\n      number: 1\n"
	commented, bare := strings.Replace(nested, "%", " # c", 1), strings.Replace(nested, "%", "", 1)
	runRewrites(t, []rewriteCase{
		{"an edit that all users need is made once", backends, all(nestBackend("a"), nestBackend("z")), "a: &b\n" + commented + "z: *b\n"},
		{"an edit of the alias leaves the anchor", backends, nestBackend("z"), strings.TrimSuffix(backends, " *b\n") + "\n" + bare},
		{"an edit of the anchor leaves the alias's value", backends, nestBackend("a"), "a: &b\n" + commented + "z:\n  serviceName: s\n  servicePort: 1\n"},
		{"a deleted anchor", "a: &x 'v'\nb: *x # c\n", remove("a"), "b: 'v' # c\n"},
		{"a moved anchor", "a: &x v\nb: 1\nc: *x\n", func(root *Node) { root.Insert(0, "w", NewMap()).Set("a", root.Get("a").Detach()) }, "w:\n  a: &x v\nb: 1\nc: *x\n"},
		{"an anchor moved below its alias", "a: &x v\nb: *x\n", move("a", "", "w", "a"), "b: v\nw:\n  a: &x v\n"},
		{"a copy does not define the anchor again", "a: &x {k: v}\nb: *x\n", all(duplicate("a", "", "c"), duplicate("b", "", "d")), "a: &x {k: v}\nb: *x\nc: {k: v}\nd: *x\n"},
	})
}

func TestRewriteMerges(t *testing.T) {
	const base = "a: &x\n  k: 1\n  l: 2\n"
	const text = base + "b:\n  <<: *x # shared\n  m: 3\n"
	runRewrites(t, []rewriteCase{
		{"a merged key is overridden", text, set("b", "k", "9"), base + "b:\n  <<: *x # shared\n  k: 9\n  m: 3\n"},
		{"a merged key is deleted", text, remove("b.k"), base + "b:\n  # shared\n  l: 2\n  m: 3\n"},
		{"a key is renamed for all", text, all(rename("a.k", "j"), rename("b.k", "j")), "a: &x\n  j: 1\n  l: 2\nb:\n  <<: *x # shared\n  m: 3\n"},
		{"a key is added for all", text, all(set("a", "j", "0"), set("b", "j", "0")), base + "  j: 0\nb:\n  <<: *x # shared\n  m: 3\n"},
		{"the anchor alone changes", text, set("a", "k", "9"), "a: &x\n  k: 9\n  l: 2\nb:\n  <<: *x # shared\n  k: 1\n  m: 3\n"},
		{"an override goes below the merge", base + "b:\n  m: 3\n  <<: [*x]\n", set("b", "k", "9"), base + "b:\n  m: 3\n  <<: [*x]\n  k: 9\n"},
		{"an inline merge", "a:\n  <<: &x {k: 1}\nb: *x\n", set("a", "m", "2"), "a:\n  <<: &x {k: 1}\n  m: 2\nb: *x\n"},
		{"in brackets", "a: &x {k: 1}\nb: {<<: *x, m: 3}\n", set("b", "m", "4"), "a: &x {k: 1}\nb: {<<: *x, m: 4}\n"},
	})
}

func TestRewriteTreatsAForeignSourceAsMade(t *testing.T) {
	foreign := mustParse(t, "k: 'v' # theirs\n").Root
	runRewrites(t, []rewriteCase{
		{"no comment or quotes come along", "a: x\n", func(root *Node) { root.Set("b", foreign.Clone()) }, "a: x\nb:\n  k: v\n"},
	})
}

func TestRewriteRefusesWhatCannotBeReadBack(t *testing.T) {
	doc := mustParse(t, "a:\n  b: x\n")
	target := doc.Root.Clone()
	target.Get("a").Set("b", NewString("\xff"))
	if _, err := doc.Rewrite(target); err == nil || !strings.Contains(err.Error(), "at a.b") {
		t.Errorf("got %v, want an error that names a.b", err)
	}
}

func TestAppendYAML(t *testing.T) {
	tree, err := FromJSON([]byte(`{"kind":"List","items":[{"a":"on","b":[],"c":{},"d":null},["x",1.5]],"text":"p\nq\n","at":"2020-01-02"}`))
	if err != nil {
		t.Fatal(err)
	}
	const want = `---
kind: List
items:
- a: "on"
  b: []
  c: {}
  d: null
- - x
  - 1.5
text: |
  p
  q
at: "2020-01-02"
`
	if diff := cmp.Diff(want, string(tree.AppendYAML([]byte("---\n")))); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}
