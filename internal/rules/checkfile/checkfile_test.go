package checkfile

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/kconv/kconv/internal/rules/workload"
	"github.com/kconv/kconv/pkg/apis"
	"github.com/kconv/kconv/pkg/manifest"
)

// header starts a file whose one check goes on at line 6.
const header = "version: 1\nchecks:\n- name: own\n  target: any\n  message: wrong\n"

func load(text string) (*Program, error) {
	checks, err := Parse("own.yaml", []byte(text))
	if err != nil {
		return nil, err
	}
	program, err := NewProgram(checks)
	if err != nil {
		return nil, err
	}
	return program, program.RunExamples(apis.NewScheme())
}

func TestFaultyFilesAreRefusedByLine(t *testing.T) {
	for text, want := range map[string]string{
		"":                                     "own.yaml:1: the rule file is empty",
		"checks: []":                           "own.yaml:1: a rule file starts with version: 1",
		"\nversion: 2\nchecks: []":             "own.yaml:2: this kconv reads rule files of version 1, not 2",
		"version: 1\ncheks: []":                `own.yaml:2: a rule file has no key "cheks"; did you mean checks?`,
		"version: 1\nchecks: {}":               "own.yaml:2: checks must be a list",
		"version: 1\nchecks: [a]":              "own.yaml:2: a check must be a map",
		"version: 1\nchecks:\n- name: a":       "own.yaml:3: a check needs a target",
		header:                                 "own.yaml:3: a check needs either cel or schema",
		header + "  cel: a: b":                 "own.yaml:6: ",
		header + "  message: again":            `own.yaml:6: the key "message" is given twice`,
		header + "  cel: true":                 "own.yaml:6: cel must be a string, not a boolean",
		header + "  cel: slef.a":               "own.yaml:6: cel: undeclared reference to 'slef', at 1:1",
		header + "  cel: 1 + 1":                "own.yaml:6: cel must give true or false, not int",
		header + "  cel: \"'a'.matches('(')\"": "own.yaml:6: cel: ",
		header + "  path: a[0].b":              `own.yaml:6: "a[0].b" is not a path of keys`,
		header + "  severity: fatal":           `own.yaml:6: "fatal" is not a severity`,
		header + "  schema: {type: text}":      "own.yaml:6: schema: ",
		header + "  schema: {$ref: '#'}":       "own.yaml:6: this $ref leads back to itself",
		header + "  schema:\n    allOf:\n    - $ref: '#/allOf/0'":                        "own.yaml:8: this $ref leads back to itself",
		header + "  cel: 'true'\n  examples:\n    bad: {apiVersion: v1, kind: Secret}":   "own.yaml:8: the bad example passes the check own",
		header + "  cel: 'false'\n  examples:\n    good: {apiVersion: v1, kind: Secret}": "own.yaml:8: the good example fails the check own",
		header + "  cel: 'false'\n  examples:\n    bad: {a: b}":                          "own.yaml:8: the bad example of own: it needs an apiVersion",
		strings.Replace(header, "any", "pods", 1):                                        `own.yaml:4: "pods" is not a target`,
		strings.Replace(header, "own", "My Rule", 1):                                     `own.yaml:3: "My Rule" is not a rule name`,
	} {
		if _, err := load(text); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q:\n got %v\nwant %s", text, err, want)
		}
	}
}

func TestMigrationsAreLeftToTheirOwnReader(t *testing.T) {
	if checks, err := Parse("own.yaml", []byte("\ufeffversion: 1\r\nmigrations: [anything]\r\n")); err != nil || len(checks) > 0 {
		t.Errorf("got %d checks and the error %v", len(checks), err)
	}
}

func TestNoReferenceLeavesTheSchema(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the schema was fetched") }))
	defer server.Close()
	file := filepath.Join(t.TempDir(), "other.json")
	if err := os.WriteFile(file, []byte("{}"), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, schema := range []string{
		`{properties: {a: {$ref: "` + server.URL + `/a.json"}}}`,
		`{$id: "` + server.URL + `/a.json", properties: {a: {$ref: b.json}}}`,
		`{properties: {a: {$ref: "file://` + filepath.ToSlash(file) + `"}}}`,
	} {
		if _, err := load(header + "  schema: " + schema); err == nil {
			t.Errorf("%s was accepted", schema)
		}
	}
	if _, err := load(header + `  schema: {$schema: "` + server.URL + `/meta.json"}`); err != nil {
		t.Error(err)
	}
}

func TestVerdicts(t *testing.T) {
	const object = `{kind: Widget, metadata: {labels: {a.b/c: x, gone: null}}, spec: {size: 3, ratio: 0.5, memory: 1Gi, later: LATER, hidden: HIDDEN, parts: [{id: 1}, {id: 2}]}}`
	for check, want := range map[string]string{
		`cel: self.spec.size > 2.5 && self.spec.ratio < 1 && release == 34`:                          "",
		`cel: "self.metadata.labels == {'a.b/c': 'x'} && !has(self.metadata.labels.gone)"`:           "",
		`cel: "{'id': 2} in self.spec.parts && self.spec.parts.map(p, p.id) == [1, 2]"`:              "",
		`cel: self.metadata.labels.all(k, v, k.contains('/') && v == 'x')`:                           "",
		`cel: quantity(self.spec.memory).isLessThan(quantity('2Gi'))`:                                "",
		`cel: self.spec.later == 'other'`:                                                            "",
		`cel: self.?spec.?later.orValue('') == 'other'`:                                              "",
		`cel: self.spec.later == 'other' && self.spec.size == 4`:                                     "[] wrong",
		"cel: self.id < 2\n  each: spec.parts\n  path: id\n  help: '{self.id} in {object.kind} {x}'": `[spec.parts[1].id] wrong: 2 in "Widget" {x}`,
		"cel: 'false'\n  when: has(self.status)":                                                     "",
		"cel: 'false'\n  help: it is {self.spec.hidden}":                                             "[] wrong: it is the value",
		"cel: self.metadata.labels[self.spec.hidden] == ''":                                          "[] wrong: the check could not be evaluated",
		"schema: {properties: {spec: {required: [colour]}}}":                                         "[spec.colour] wrong: colour is required",
		"schema: {properties: {spec: {properties: {later: {enum: [a]}}}}}":                           "",
		"schema: {properties: {spec: {properties: {parts: {items: {$ref: '#/definitions/one'}}}}}, definitions: {one: {properties: {id: {maximum: 1}}}}}": "[spec.parts[1].id] wrong: Must be less than or equal to 1",
	} {
		program, err := load(header + "  " + check)
		if err != nil {
			t.Errorf("%s: %v", check, err)
			continue
		}
		doc, err := manifest.ParseText([]byte("# an object\n" + object))
		if err != nil {
			t.Fatal(err)
		}
		doc.Root.Dig("spec", "later").Flags |= manifest.Unknown
		doc.Root.Dig("spec", "hidden").Flags |= manifest.Sensitive
		pass := &apis.Pass{Release: 34}
		program.Run(pass, workload.NewObject(apis.GroupKind{Group: "example.com", Kind: "Widget"}, doc.Root))
		var got string
		for _, f := range pass.Findings() {
			node, below := apis.Written(f.At)
			got += strings.TrimSuffix(fmt.Sprintf("[%s] %s: %s", strings.Trim(node.PathFrom(nil)+"."+below, "."), f.Message, f.Help), ": ")
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", check, diff)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(header + "  cel: self.a == 1\n  each: spec[a.b].c\n  help: '{self.a} {'")
	f.Add(header + "  schema: {allOf: [{$ref: '#/definitions/a'}], definitions: {a: {type: object}}}")
	f.Fuzz(func(t *testing.T, text string) {
		checks, err := Parse("own.yaml", []byte(text))
		for _, check := range checks {
			if _, schemaErr := check.compileSchema(); schemaErr != nil {
				err = schemaErr
			}
		}
		if err != nil && !strings.HasPrefix(err.Error(), "own.yaml:") {
			t.Errorf("the error does not name the file: %v", err)
		}
	})
}
