package manifest

import (
	"fmt"
	"strings"
	"testing"
)

// reading spells out all that a parse says of a document.
func reading(doc *Document, err error) string {
	if err != nil {
		return err.Error()
	}
	var out strings.Builder
	doc.Root.Walk(func(n *Node) bool {
		fmt.Fprintf(&out, "%q %s %q %v %v\n", n.Key, n.Kind, n.Text, doc.KeyRange(n), doc.ValueRange(n))
		return true
	})
	return out.String()
}

func checkSharedReading(t *testing.T, parser *Parser, text []byte) {
	t.Helper()
	for _, chunk := range Split(text) {
		if got, want := reading(parser.Parse(chunk)), reading(Parse(chunk)); got != want {
			t.Fatalf("%q is read as\n%s\nand alone as\n%s", chunk.Text, got, want)
		}
	}
}

func TestParserReadsAsParseDoes(t *testing.T) {
	var parser Parser
	for _, text := range []string{
		"a: &x 1\n", "b: *x\n", // an anchor ends with its document
		"a: 1\n...\nb: 2\n", "a: 1\r---\rb: 2\n", "a: 1\u2028---\u2028b: 2\n", "a: 1\n%YAML 1.1\n",
		"  a: 1\nb: 2\n", "''00", "# flow\n{a: 1}\nb: 2\n", "&x\n  a: 1\nb: 2\n", // text after the root
		"a: [1,\n", "a: \"open\n", "a: |+\n  kept\n\n", "a: |\n  no end", "# only a comment\n", "\ufeff\ufeffa: 1\n", "? a\n",
	} {
		checkSharedReading(t, &parser, []byte(text))
		checkSharedReading(t, &parser, []byte("after: it\n"))
	}
	for seed := range uint64(1000) {
		checkSharedReading(t, &parser, []byte(randomDocument(seeded(seed))))
	}
}
