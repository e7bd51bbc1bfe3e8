package manifest

import (
	"errors"
	"fmt"
	"strings"
	"testing"
)

func syntaxErrorOf(t *testing.T, err error) *SyntaxError {
	t.Helper()
	syntaxErr, ok := errors.AsType[*SyntaxError](err)
	if !ok {
		t.Fatalf("got %v, want a SyntaxError", err)
	}
	return syntaxErr
}

func TestValuesMeanWhatTheyDoToKubectl(t *testing.T) {
	for text, want := range map[string]string{
		"a: [off, 'off', 0440, 1e3, 1.10, 2020-01-02, ~]": `{"a":[false,"off",288,1000,1.1,"2020-01-02",null]}`,
		"on: 1\n0x10: 2":                        `{"true":1,"16":2}`,
		"a: !!str 1\nb: ! 2\nc: !!binary aGk=":  `{"a":"1","b":"2","c":"hi"}`,
		"a: &x {k: 1}\nb:\n  k: 2\n  <<: *x":    `{"a":{"k":1},"b":{"k":1}}`,
		"a: &x {k: 1}\nb:\n  <<: *x\n  k: 2":    `{"a":{"k":1},"b":{"k":2}}`,
		"<<: [{k: 1}, {k: 2}]":                  `{"k":1}`,
		"a: |\n  x":                             `{"a":"x\n"}`,
		`{"a": "\/\ud83d\ude00"} # and comment`: `{"a":"/😀"}`,
	} {
		if got := string(mustParse(t, text).Root.AppendJSON(nil)); got != want {
			t.Errorf("%q is read as %s, want %s", text, got, want)
		}
		if problem := disagreement([]byte(text)); problem != "" {
			t.Errorf("%q is %s", text, problem)
		}
	}
}

func TestOddities(t *testing.T) {
	for text, want := range map[string]OddityKind{
		"a: 1\na: 2":       DuplicateKey,
		`{"a": 1, "a": 2}`: DuplicateKey,
		"a: 1\n<<: {a: 2}": MergeOverride,
		"on: 1":            RetypedKey,
	} {
		if got := mustParse(t, text).Oddities; len(got) != 1 || got[0].Kind != want {
			t.Errorf("%q has the oddities %v, want one of kind %d", text, got, want)
		}
	}
}

func TestSyntaxErrorsNameTheirLine(t *testing.T) {
	const head = "first: document\n---\nspec:\n  a: 1\n"
	for _, c := range []struct {
		text    string
		line    int
		message string
	}{
		{head + "  b:\n    c: 1\n   d: 2\n", 7, "does not fit the block"},
		{head + "  b: c: d\n", 5, `unexpected ": "`},
		{head + "\tb: 1\n", 5, "a tab"},
		{head + "  b:\u00a01\n  c: 1\n", 5, "no-break space"},
		{head + "---\n\xff\xfea\x00:\x00\n\x00", 6, "UTF-16"},
		{head + "```\n", 5, "code fence"},
		{head + "---\n// exported\n{\n  \"a\": 1\n}\n", 8, "// comment"},
		{head + "  # one\n\t# two\n  b: 1\n", 6, "a tab"},
		{head + "  b: \"open\n  c: 1\n", 5, "never closed"},
		{head + "  b\n  c: 1\n", 5, "has no"},
		{head + "  b: [1, 2\n  c: 1\n", 5, "never closed"},
		{head + "  b: @x\n", 5, "reserves"},
		{head + "  b: *secret\n", 5, "names no anchor"},
		{head + "  b: {{ x }}\n", 5, "a key must be a single value"},
		{head + "  b: .inf\n", 5, "infinity"},
		{head + "  b: \xff\n", 5, "not valid UTF-8"},
		{head + "  b: &x [*x]\n", 5, "inside its own anchor"},
		{head + "  <<: 1\n", 5, "takes a map"},
		{head + "...\nb: 1\n", 6, `after "..."`},
		{head + "--- b\n", 5, "only a comment"},
		{"a: \"x\u2028y\"\r\nb: c: d\r\n", 2, `unexpected ": "`},
		{"{}\n{}\n{\n  \"a\": 1,\n}\n", 5, "invalid character"},
	} {
		_, err := readAll([]byte(c.text))
		if got := syntaxErrorOf(t, err); got.Line != c.line || !strings.Contains(got.Message, c.message) || got.Limit {
			t.Errorf("%q: got %v, want %q on line %d", c.text, got, c.message, c.line)
		}
	}
}

func TestLimits(t *testing.T) {
	bomb := "a0: &a0 [x, x, x, x, x, x, x, x, x]\n"
	for i := range 12 {
		bomb += fmt.Sprintf("a%d: &a%[1]d [%s]\n", i+1, strings.Repeat(fmt.Sprintf("*a%d, ", i), 9))
	}
	nest := func(depth int) string { return strings.Repeat("[", depth) + "1" + strings.Repeat("]", depth) }
	for name, text := range map[string]string{
		"aliases":           bomb,
		"aliased text":      "a: &a " + strings.Repeat("x", 1<<20) + "\nb: [" + strings.Repeat("*a, ", 100) + "]",
		"many values":       "a: [" + strings.Repeat("1,", MaxMarks) + "1]",
		"deep YAML":         "a: " + nest(MaxDepth),
		"deep JSON":         `{"a": ` + nest(MaxDepth) + "}",
		"far too deep YAML": "a: " + nest(20_000),
	} {
		if _, err := ParseText([]byte(text)); !syntaxErrorOf(t, err).Limit {
			t.Errorf("%s: got %v, want a limit", name, err)
		}
	}
	mustParse(t, "a: "+nest(MaxDepth-1))
}

func TestPositions(t *testing.T) {
	const yamlText = "z: 1\n---\né: {名: \"a\\\"b\", k: &x 12}\r\nu: \"a\u2028b\"\nl:\n  - name: *x\n    empty:\n"
	const jsonText = "{\"z\": 1} {\"é\": [true,\n  \"x\"]}"
	for _, c := range []struct {
		text, path string
		onKey      bool
		want       string
	}{
		{yamlText, "é.名", false, "3:8-14"},
		{yamlText, "é.k", true, "3:16-17"},
		{yamlText, "é", false, "3:1-2"},
		{yamlText, "l.0", false, "6:5-9"},
		{yamlText, "l.0.name", false, "6:11-13"},
		{yamlText, "l.0.empty", false, "7:5-10"},
		{jsonText, "é", true, "1:11-14"},
		{jsonText, "é.1", false, "2:3-6"},
	} {
		doc, err := Parse(Split([]byte(c.text))[1])
		if err != nil {
			t.Fatal(err)
		}
		r := doc.ValueRange(at(doc.Root, c.path))
		if c.onKey {
			r = doc.KeyRange(at(doc.Root, c.path))
		}
		if got := fmt.Sprintf("%d:%d-%d", r.Start.Line, r.Start.Column, r.End.Column); got != c.want {
			t.Errorf("%s is at %s, want %s", c.path, got, c.want)
		}
	}
}
