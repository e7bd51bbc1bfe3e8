package apis

import (
	"slices"
	"strings"
	"testing"
)

func TestCatalogueVersionsAreConsistent(t *testing.T) {
	scheme, seen := NewScheme(), map[GVK]bool{}
	for _, v := range BuiltinVersions() {
		if seen[v.GVK] {
			t.Errorf("%s is listed twice", v.GVK)
		}
		seen[v.GVK] = true
		if first := scheme.Kind(v.Hub).Versions[0]; first.GVK != (GVK{v.Hub.Group, v.HubVersion, v.Hub.Kind}) {
			t.Errorf("%s: the views are of %s, but the Scheme puts %s first", v.GVK, v.HubVersion, first.GVK)
		}
		if v.Introduced > NewestRelease || v.Removed != 0 && (v.Removed <= v.Introduced || v.Removed <= v.Deprecated) {
			t.Errorf("%s: introduced %s, deprecated %s, removed %s", v.GVK, v.Introduced, v.Deprecated, v.Removed)
		}
		if stable := !strings.Contains(v.Version, "alpha") && !strings.Contains(v.Version, "beta"); stable && !v.ServedByDefaultIn(NewestRelease) {
			t.Errorf("%s is stable but not served: have its types moved to another module?", v.GVK)
		}
		if v.Schema() == nil && !v.RemovedIn(16) || v.Schema() != nil && v.Schema().Field("kind") == nil {
			t.Errorf("%s has no type of an object", v.GVK)
		}
		goesOn := slices.ContainsFunc(scheme.Kind(v.Hub).Versions, func(other *Version) bool { return other.ServedIn(NewestRelease) })
		if !goesOn && scheme.Kind(v.Hub).Versions[0].Instead == "" {
			t.Errorf("%s has no successor, and does not say what to do instead", v.GVK)
		}
	}
}

func TestCatalogueTypesAreConsistent(t *testing.T) {
	for id := range TypeID(len(builtinTypes) - 1) {
		typ := (id + 1).Type()
		if hasElem := typ.Shape == List || typ.Shape == Map || typ.Shape >= StructOrList; hasElem != (typ.Elem() != nil) {
			t.Errorf("type %d is %s with the element %v", id+1, typ.Shape, typ.Elem())
		}
		for i, field := range typ.Fields() {
			if typ.Field(field.Name) != &typ.Fields()[i] || field.Type() == nil {
				t.Errorf("%s.%s is repeated or has no type", typ.Name, field.Name)
			}
			if field.Since > NewestRelease || field.Until != 0 && field.Until <= field.Since || field.GateOpens != 0 && field.Gate == "" {
				t.Errorf("%s.%s: since %s, until %s, gate %q", typ.Name, field.Name, field.Since, field.Until, field.Gate)
			}
		}
	}
}

func TestCatalogueFollowsFieldsThroughRenamedTypes(t *testing.T) {
	scheme := NewScheme()
	container := scheme.Version(GVK{"", "v1", "Pod"}).Schema().Field("spec").Type().Field("containers").Type().Elem()
	// LifecycleHandler was called Handler until 1.23.
	if exec := container.Field("lifecycle").Type().Field("preStop").Type().Field("exec"); !exec.ExistsIn(OldestRelease) {
		t.Errorf("preStop.exec is as old as pods, not new in %s", exec.Since)
	}
	// A claim shared its type with containers until 1.29, and so had their claims for a while.
	claims := scheme.Version(GVK{"", "v1", "PersistentVolumeClaim"}).Schema().Field("spec").Type().Field("resources").Type().Field("claims")
	if claims.Since != 26 || claims.Until != 29 {
		t.Errorf("resources.claims: since %s, until %s", claims.Since, claims.Until)
	}
}
