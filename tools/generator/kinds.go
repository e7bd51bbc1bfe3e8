package main

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// A catalogue is every version of every kind, merged over all releases.
type catalogue struct {
	kinds map[typeName]*kind
	types map[string]*apiType
	// groups maps a folder to its API group.
	groups map[string]string
	newest release
}

// A kind is one version of a kind.
type kind struct {
	name typeName
	typ  *apiType
	// family is the name of a constant of apis.Family.
	family string
	// item is the kind that a typed list holds.
	item       *kind
	namespaced bool
	tags       tags
	seen       span

	introduced, deprecated, removed release
	offByDefault                    bool
	instead                         string
}

func merge(snapshots []*snapshot) (*catalogue, error) {
	api := &catalogue{kinds: map[typeName]*kind{}, types: map[string]*apiType{}, groups: map[string]string{}, newest: snapshots[0].release}
	for _, s := range snapshots {
		maps.Copy(api.groups, s.groups)
		merger := &typeMerger{snapshot: s, types: api.types, merged: map[mergedPair]bool{}}
		for _, name := range slices.SortedFunc(maps.Keys(s.decls), compareNames) {
			if familyOf(s.decls[name]) != "" {
				api.mergeKind(merger, name)
			}
		}
		if err := errors.Join(merger.problems...); err != nil {
			return nil, err
		}
	}
	for _, t := range api.types {
		for _, f := range t.fields {
			f.since, f.until = t.bounds(f.seen)
		}
	}
	for _, k := range api.kinds {
		k.readLifecycle(api.newest)
	}
	return api, nil
}

// familyOf returns the family of a kind that can be sent to a server, and "" for any other type.
func familyOf(d *decl) string {
	switch d.name.folder + "." + d.name.name {
	case "meta.List":
		return "FamilyList"
	case "meta.Status", "core.Binding", "policy.Eviction", "authentication.TokenRequest",
		"autoscaling.Scale", "apps.Scale", "extensions.Scale", "apps.DeploymentRollback", "extensions.DeploymentRollback":
		return "FamilySimple"
	}
	switch {
	case !d.tags.has("genclient") || d.name.folder == "imagepolicy" || d.name.folder == "admission":
		return ""
	case strings.HasSuffix(d.name.name, "Review"):
		return "FamilySimple"
	}
	return "FamilyObject"
}

func (c *catalogue) mergeKind(m *typeMerger, name typeName) {
	see := func(d *decl, family string) *kind {
		key := d.name
		if key.folder == "meta" {
			key.folder = "core" // List and Status are written with apiVersion v1
		}
		if c.kinds[key] == nil {
			namespaced := d.name.folder != "meta" && !d.tags.has("genclient:nonNamespaced")
			c.kinds[key] = &kind{name: key, family: family, tags: d.tags, namespaced: namespaced}
		}
		k := c.kinds[key]
		k.typ = m.named(d.name, nil)
		k.seen.see(m.release)
		return k
	}
	item := see(m.decls[name], familyOf(m.decls[name]))
	if list := m.decls[name.sibling(name.name+"List")]; list != nil && item.family == "FamilyObject" {
		see(list, "FamilyList").item = item
	}
}

// readLifecycle takes the dates from the kind's tags, within the releases whose source has the kind.
func (k *kind) readLifecycle(newest release) {
	// Unless its tags say otherwise, a prerelease is deprecated after three releases and removed after three more.
	const grace = 3
	// Older releases are not all read, so a kind first seen by this one may be older.
	const firstContiguous = 20
	// From this release on, a new beta is served only on request.
	const betasOff = 24

	k.introduced = k.tags.lifecycle("introduced")
	k.deprecated, k.removed = k.tags.lifecycle("deprecated"), k.tags.lifecycle("removed")
	stability, _, _ := rank(k.name.version)
	if stability != stable && k.introduced != 0 {
		k.deprecated = cmp.Or(k.deprecated, k.introduced+grace)
		k.removed = cmp.Or(k.removed, k.deprecated+grace)
	}
	if k.seen.first > firstContiguous && k.name.folder != "apiextensions" {
		k.introduced = max(k.introduced, k.seen.first)
	}
	if k.seen.last < newest && (k.removed == 0 || k.removed > k.seen.last) {
		k.removed = k.seen.last + 1
	}
	k.offByDefault = stability == alpha || (stability == beta && k.introduced >= betasOff)
}

// The stabilities of a version, least first.
const (
	alpha = iota
	beta
	stable
)

// rank takes a version such as v2beta1 apart.
func rank(version string) (stability, major, minor int) {
	stability = stable
	majorText, minorText := version[1:], ""
	for level, word := range []string{alpha: "alpha", beta: "beta"} {
		if before, after, ok := strings.Cut(version[1:], word); ok {
			stability, majorText, minorText = level, before, after
		}
	}
	major, _ = strconv.Atoi(majorText) // what is no number ranks last
	minor, _ = strconv.Atoi(minorText)
	return stability, major, minor
}

// compareVersions puts the most stable version first and, among equals, the newest.
func compareVersions(a, b string) int {
	aStability, aMajor, aMinor := rank(a)
	bStability, bMajor, bMinor := rank(b)
	return cmp.Or(bStability-aStability, bMajor-aMajor, bMinor-aMinor)
}

func compareNames(a, b typeName) int {
	return cmp.Or(cmp.Compare(a.folder, b.folder), cmp.Compare(a.name, b.name), compareVersions(a.version, b.version))
}

func (c *catalogue) sortedKinds() []*kind {
	return slices.SortedFunc(maps.Values(c.kinds), func(a, b *kind) int { return compareNames(a.name, b.name) })
}

// hub returns the most stable version of the kind, in the group where it ended up.
func (c *catalogue) hub(k *kind) *kind {
	var best *kind
	folder := hubFolder(k.name)
	for name, candidate := range c.kinds {
		if name.folder == folder && name.name == k.name.name && (best == nil || compareVersions(name.version, best.name.version) < 0) {
			best = candidate
		}
	}
	return best
}

func hubFolder(name typeName) string {
	switch kind := strings.TrimSuffix(name.name, "List"); {
	case kind == "Scale":
		return "autoscaling"
	case name.folder != "extensions":
		return name.folder
	case kind == "Ingress" || kind == "NetworkPolicy":
		return "networking"
	case kind == "PodSecurityPolicy":
		return "policy"
	}
	return "apps"
}

// resource returns the kind's name in URLs and RBAC rules, or "" if it has none of its own.
func (k *kind) resource() string {
	name := strings.ToLower(k.name.name)
	switch {
	case name == "binding":
		return "bindings"
	case k.family == "FamilyList" || (k.family == "FamilySimple" && !strings.HasSuffix(name, "review")):
		return ""
	case strings.HasSuffix(name, "ss") || strings.HasSuffix(name, "us"):
		return name + "es"
	case strings.HasSuffix(name, "s"):
		return name
	case strings.HasSuffix(name, "y"):
		return strings.TrimSuffix(name, "y") + "ies"
	}
	return name + "s"
}
