package validate_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/kconv/kconv/pkg/apis"
	"github.com/kconv/kconv/pkg/convert"
	"github.com/kconv/kconv/pkg/defaults"
	"github.com/kconv/kconv/pkg/manifest"
	"github.com/kconv/kconv/pkg/validate"
)

// A kindCase is a line of a table in testdata/kinds. A table starts with an apiVersion and a kind. Each indented
// line is an optional release (1.34 otherwise), an object's fields and, after "=>", its findings as sorted
// "rule path" pairs.
type kindCase struct {
	name, text, want string
	release          apis.Release
}

func readKindCases(t testing.TB) []kindCase {
	t.Helper()
	files, err := filepath.Glob("testdata/kinds/*.txt")
	if err != nil || len(files) == 0 {
		t.Fatalf("no tables: %v", err)
	}
	var cases []kindCase
	for _, file := range files {
		content, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		var apiVersion, kind string
		for i, line := range strings.Split(string(content), "\n") {
			if !strings.HasPrefix(line, " ") {
				apiVersion, kind, _ = strings.Cut(strings.TrimSpace(line), " ")
				continue
			}
			c := kindCase{name: fmt.Sprintf("%s:%d", filepath.Base(file), i+1), release: 34}
			var fields string
			fields, c.want, _ = strings.Cut(strings.TrimSpace(line), " => ")
			first, rest, _ := strings.Cut(fields, " ")
			if release, ok := apis.ParseAnyRelease(first); ok {
				c.release, fields = release, rest
			}
			if !strings.HasPrefix(fields, "metadata:") {
				fields = "metadata: {name: a}, " + fields
			}
			c.text = fmt.Sprintf("---\n{apiVersion: %s, kind: %s, %s}", apiVersion, kind, fields)
			cases = append(cases, c)
		}
	}
	return cases
}

func newKindScheme() *apis.Scheme {
	scheme := apis.NewScheme()
	convert.Register(scheme)
	defaults.Register(scheme)
	validate.Register(scheme)
	return scheme
}

// prepare takes the object to its defaulted hub. The function that it returns runs the checks.
func (c kindCase) prepare(t testing.TB, scheme *apis.Scheme, edit func(written *manifest.Node)) (*apis.Pass, func()) {
	t.Helper()
	doc, err := manifest.ParseText([]byte(c.text))
	if err != nil {
		t.Fatal(err)
	}
	pass := &apis.Pass{Scheme: scheme, Release: c.release, Version: apis.ParseGVK(doc.Root.Get("apiVersion").Str(), doc.Root.Get("kind").Str())}
	version := scheme.Version(pass.Version)
	kind := scheme.Kind(version.Hub)
	if edit != nil {
		edit(doc.Root)
	}
	validate.Structure(pass, doc.Root, version.Schema())
	hub := scheme.ToHub(pass.Fork(), doc.Root)
	validate.DropDisabled(pass, hub, kind)
	kind.Default(apis.Target{Version: pass.Version, Release: c.release}, hub)
	return pass, func() { kind.Check(pass, hub) }
}

func rulesAndPaths(pass *apis.Pass) string {
	var found []string
	for _, f := range pass.Findings() {
		node, below := apis.Written(f.At)
		path := node.PathFrom(nil)
		if path != "" && below != "" && below[0] != '[' {
			path += "."
		}
		found = append(found, fmt.Sprintf("%s %s%s", f.Rule, path, below))
	}
	slices.Sort(found)
	return strings.Join(found, ", ")
}

func TestKinds(t *testing.T) {
	scheme := newKindScheme()
	for _, c := range readKindCases(t) {
		t.Run(c.name, func(t *testing.T) {
			pass, check := c.prepare(t, scheme, nil)
			check()
			if got := rulesAndPaths(pass); got != c.want {
				t.Errorf("\n got: %s\nwant: %s", got, c.want)
			}
		})
	}
}
