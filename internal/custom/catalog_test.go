package custom

import (
	"regexp"
	"strings"
	"testing"

	"github.com/kconv/kconv/pkg/apis"
	"github.com/kconv/kconv/pkg/manifest"
)

func TestNearestDefinitionWins(t *testing.T) {
	kind := apis.GroupKind{Group: "example.com", Kind: "Pool"}
	type source struct {
		file   string
		origin Origin
	}
	for _, c := range []struct {
		name    string
		sources []source
	}{
		// The last source is the one that counts for /r/prod/apps/pool.yaml.
		{"own file", []source{{"/r/prod/apps/a.yaml", Input}, {"/r/prod/apps/pool.yaml", Input}}},
		{"own folder", []source{{"/r/prod/apps/a/crd.yaml", Input}, {"/r/prod/apps/z.yaml", Input}}},
		{"own branch", []source{{"/r/crd.yaml", Input}, {"/r/dev/crd.yaml", Input}, {"/r/prod/x/y/crd.yaml", Repository}}},
		{"first by name", []source{{"/r/b.yaml", Input}, {"/r/a.yaml", Input}}},
		{"supplied over found", []source{{"/r/prod/apps/crd.yaml", Repository}, {"/crds.yaml", Supplied}}},
		{"input over supplied", []source{{"/r/prod/apps/crd.yaml", Supplied}, {"/r/crd.yaml", Input}}},
	} {
		catalog := NewCatalog(nil)
		for i, s := range c.sources {
			text := poolCRD("{type: object}", "")
			if i == len(c.sources)-1 {
				text = strings.Replace(text, "name: v1", "name: wanted", 1)
			}
			catalog.Add(s.file, manifest.Split([]byte(text))[0], s.origin)
		}
		if !catalog.Definition(kind, "/r/prod/apps/pool.yaml").Serves("wanted") {
			t.Errorf("%s: another CRD counts", c.name)
		}
	}
}

func TestDefinitionIsFoundHoweverItIsWritten(t *testing.T) {
	const head = "apiVersion: apiextensions.k8s.io/v1beta1\nkind: CustomResourceDefinition\nspec:\n  version: v1\n"
	for _, text := range []string{
		head + "  group: 'example.com' # ours\n  names:\n    kind: \"Pool\"",
		strings.ReplaceAll(head+"  group: example.com\n  names:\n    kind:\n      Pool\n", "\n", "\r\n"),
		head + "  group: !!str example.com\n  names: {singular: &k Pool, kind: *k}",
		`{"apiVersion":"apiextensions.k8s.io/v1","kind":"CustomResourceDefinitionList","items":[{"spec":{"group":"example.com","names":{"kind":"Pool"},"versions":[{"name":"v1"}]}}]}`,
	} {
		if catalogOf(text).Definition(apis.GroupKind{Group: "example.com", Kind: "Pool"}, "pool.yaml") == nil {
			t.Errorf("not found in %q", text)
		}
	}
}

func FuzzPatternExplanationsAreTrue(f *testing.F) {
	f.Add(`^[a-z]([-a-z0-9]*[a-z])?$`, "a_b")
	f.Add(`(?i)^(abort|warn)?$`, "Warn")
	f.Add(`^$|^a{2,3}.$`, "aa!")
	f.Fuzz(func(t *testing.T, expression, text string) {
		compiled, err := regexp.Compile(expression)
		p, valid := parsePattern(expression)
		if err != nil || !valid {
			return
		}
		if r, found := p.foreignRune(text); found && compiled.MatchString(text) {
			t.Errorf("%q is said to be foreign, but %q matches", r, text)
		}
		if example := p.example(); example != "" && !compiled.MatchString(example) {
			t.Errorf("the example %q does not match", example)
		}
	})
}
