package generate

import (
	"context"
	"reflect"
	"slices"
	"testing"

	"github.com/kconv/kconv/pkg/apis"
	"github.com/kconv/kconv/pkg/manifest"
	"github.com/kconv/kconv/tools/conformance/apiserver"
	"github.com/kconv/kconv/tools/conformance/cases"
)

// A pickyJudge accepts whatever has no spec.defaultBackend.
type pickyJudge struct{}

func (pickyJudge) Ask(_ context.Context, _ apiserver.Resource, object *manifest.Node) (cases.Answer, error) {
	if object.Dig("spec", "defaultBackend") != nil {
		return cases.Answer{Verdict: cases.Rejected, Causes: []cases.Cause{{Field: "spec.defaultBackend"}}}, nil
	}
	return cases.Answer{Verdict: cases.Accepted}, nil
}

func generated(t *testing.T, seed uint64) *Generator {
	t.Helper()
	g, err := New(pickyJudge{}, 34, seed)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := g.AddBuiltins(func(gvk apis.GVK) bool { return gvk.Kind == "Ingress" || gvk.Kind == "LimitRange" }, nil); err != nil {
		t.Fatal(err)
	}
	if err := g.Grow(t.Context()); err != nil {
		t.Fatal(err)
	}
	if err := g.Damage(t.Context(), 500); err != nil {
		t.Fatal(err)
	}
	return g
}

func TestTheSeedDecidesTheCases(t *testing.T) {
	first := generated(t, 1).Cases
	if !reflect.DeepEqual(first, generated(t, 1).Cases) {
		t.Error("the same seed gives other cases")
	}
	if reflect.DeepEqual(first, generated(t, 2).Cases) {
		t.Error("another seed gives the same cases")
	}
}

func TestGrowingReachesEveryFieldThatTheServerTakes(t *testing.T) {
	var refused []string
	for _, c := range generated(t, 1).Coverage() {
		if c.Hidden > 0 || c.Reached() < 30 {
			t.Errorf("%s: %d fields reached, %d hidden", c.Version, c.Reached(), c.Hidden)
		}
		for _, refusal := range c.Refused {
			refused = append(refused, refusal.Field)
		}
	}
	if !slices.Equal(refused, []string{"IngressSpec.defaultBackend"}) {
		t.Errorf("refused: %v", refused)
	}
}

// Releases after 1.34 have kinds whose seeds need keys and certificates, and no server to try them on.
func TestEveryKindHasASeed(t *testing.T) {
	for release := apis.OldestRelease; release <= 34; release++ {
		g, err := New(pickyJudge{}, release, 1)
		if err != nil {
			t.Fatal(err)
		}
		if unseeded, err := g.AddBuiltins(func(apis.GVK) bool { return true }, nil); err != nil || len(unseeded) > 0 {
			t.Errorf("%s: no seed for %v: %v", release, unseeded, err)
		}
	}
}
