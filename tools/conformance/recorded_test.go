package main

import (
	"path/filepath"
	"testing"

	"github.com/kconv/kconv/pkg/apis"
	"github.com/kconv/kconv/pkg/kconv"
	"github.com/kconv/kconv/tools/conformance/cases"
)

func eachRecordedSet(t *testing.T, test func(*testing.T, *cases.Set)) {
	t.Helper()
	names, err := filepath.Glob("testdata/*.jsonl")
	if err != nil || len(names) == 0 {
		t.Fatalf("no recorded cases: %v", err)
	}
	for _, name := range names {
		set, err := cases.Load(name)
		if err != nil {
			t.Fatal(err)
		}
		t.Run(filepath.Base(name), func(t *testing.T) { test(t, set) })
	}
}

func TestLintGivesTheRecordedVerdicts(t *testing.T) {
	eachRecordedSet(t, func(t *testing.T, set *cases.Set) {
		results, err := cases.NewLinter(set).Compare(t.Context(), set.Cases)
		if err != nil || len(results) == 0 {
			t.Fatalf("%d results: %v", len(results), err)
		}
		for _, r := range results {
			if r.Outcome != cases.Agreed {
				t.Errorf("%s: %s\nserver: %v %v\nkconv: %v %v", r.Outcome, r.Object, r.Causes, r.Warnings, r.Errors, r.Cautions)
			}
		}
	})
}

func TestAllDefaultsGivesTheRecordedObjects(t *testing.T) {
	scheme, compared := kconv.NewScheme(), 0
	eachRecordedSet(t, func(t *testing.T, set *cases.Set) {
		c := defaultsComparison{scheme: scheme, release: set.Release, allowed: tally{}, unexplained: tally{}}
		for _, recorded := range set.Cases {
			if version := scheme.Version(recorded.GVK()); version != nil && version.Family == apis.FamilyObject {
				if err := c.compare(t.Context(), recorded); err != nil {
					t.Fatal(err)
				}
			}
		}
		for _, seen := range c.unexplained {
			t.Error(seen.example)
		}
		compared += c.objects
	})
	if compared == 0 {
		t.Error("no recorded case has a stored object")
	}
}
