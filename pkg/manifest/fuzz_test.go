package manifest

import (
	"bytes"
	"strings"
	"testing"
)

func addSeeds(add func(text []byte, seed uint64)) {
	for seed := range uint64(60) {
		if text := randomDocument(seeded(seed)); len(text) < 400 {
			add([]byte(text), seed)
		}
	}
	for _, text := range []string{"a: ! 1\n", "? - a\n: b\n", "a: &x {b: 1}\nc: {<<: [*x]}\n", "{\"a\":1}{\"b\":2}", "{}\t# a comment\n", "a: b\n...\n", "---\n# nothing\n...\n---\na: 1\n", "- [a: , ? b]\n", "a: |\r\r\n  x\r\r\n  y\r\r\n"} {
		add([]byte(text), 0)
	}
}

// FuzzParse reads any text both ways, and asks for every position.
func FuzzParse(f *testing.F) {
	addSeeds(func(text []byte, _ uint64) { f.Add(text) })
	f.Fuzz(func(t *testing.T, text []byte) {
		checkSharedReading(t, &Parser{}, text)
		var joined []byte
		for _, chunk := range Split(text) {
			joined = append(joined, chunk.Text...)
			doc, err := Parse(chunk)
			if err != nil {
				continue
			}
			doc.Root.Walk(func(n *Node) bool {
				for _, r := range []Range{doc.KeyRange(n), doc.ValueRange(n)} {
					if r.Start.Line < chunk.Line || r.Start.Column < 1 || r.End.Line != r.Start.Line || r.End.Column < r.Start.Column {
						t.Errorf("%s is at %v", n.PathFrom(nil), r)
					}
				}
				return true
			})
		}
		if !bytes.Equal(joined, text) {
			t.Errorf("the chunks join to %q", joined)
		}
	})
}

// FuzzAgreement holds the reader to kubectl's. The two use different parsers, so within minutes it tends to find
// a corner that nobody would type; one that somebody could is a fault.
func FuzzAgreement(f *testing.F) {
	addSeeds(func(text []byte, _ uint64) { f.Add(text) })
	f.Fuzz(func(t *testing.T, text []byte) {
		for _, chunk := range Split(text) {
			if doc, err := Parse(chunk); err == nil && hasRivals(doc) {
				return
			}
		}
		if problem := disagreement(text); problem != "" && encodingOf(text) == UTF8 {
			t.Error(problem)
		}
	})
}

// hasRivals reports whether a map may have keys such as 1 and "1", among which kubectl picks at random.
func hasRivals(doc *Document) bool {
	for _, oddity := range doc.Oddities {
		if oddity.Kind != RetypedKey && NeedsQuotes(oddity.Entry.Key) {
			return true
		}
	}
	return false
}

// FuzzRewrite allows a refusal, but no edit that means something else or loses a comment.
func FuzzRewrite(f *testing.F) {
	f.Add([]byte("{003c\": \"no\",\n\t\"k1\": \"\u0085\"\n}"), uint64(120)) // the edit makes it JSON
	addSeeds(func(text []byte, seed uint64) { f.Add(text, seed) })
	f.Fuzz(func(t *testing.T, text []byte, seed uint64) {
		chunks := Split(text)
		if len(chunks) != 1 || disagreement(text) != "" || hasOddSeparator(text) {
			return
		}
		doc, err := Parse(chunks[0])
		if err != nil || doc.Root == nil || doc.Root.Kind < Map || hasRivals(doc) {
			return
		}
		if after, problem := editAtRandom(doc, seed); problem != "" && !strings.HasPrefix(problem, "refused") {
			t.Errorf("%s\n%q\n%q", problem, text, after)
		}
	})
}
