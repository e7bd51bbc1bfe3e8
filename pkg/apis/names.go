package apis

import (
	"fmt"
	"strconv"
	"strings"
)

// A Release is a minor release of Kubernetes: 34 is 1.34. Zero means none.
type Release uint8

// The releases that can be named as a target.
const (
	OldestRelease Release = 20
	NewestRelease Release = 38
)

// ParseRelease reads a target release: 1.34, v1.34.3 or v1.34.3-eks-1.
func ParseRelease(text string) (Release, error) {
	release, ok := ParseAnyRelease(text)
	if !ok || release < OldestRelease || release > NewestRelease {
		return 0, fmt.Errorf("%q is not a Kubernetes release from %s to %s", text, OldestRelease, NewestRelease)
	}
	return release, nil
}

// ParseAnyRelease reads a release that need not be a possible target.
func ParseAnyRelease(text string) (Release, bool) {
	minor, ok := strings.CutPrefix(strings.TrimPrefix(text, "v"), "1.")
	if end := strings.IndexAny(minor, ".-+"); end >= 0 {
		minor = minor[:end]
	}
	number, err := strconv.ParseUint(minor, 10, 8)
	return Release(number), ok && err == nil && number > 0
}

func (r Release) String() string { return "1." + strconv.Itoa(int(r)) }

// A GVK names a type by group, version and kind. The core group is "".
type GVK struct{ Group, Version, Kind string }

// ParseGVK makes a GVK from an object's apiVersion and kind.
func ParseGVK(apiVersion, kind string) GVK {
	if group, version, ok := strings.Cut(apiVersion, "/"); ok {
		return GVK{group, version, kind}
	}
	return GVK{"", apiVersion, kind}
}

// APIVersion returns the group and version as a manifest spells them.
func (g GVK) APIVersion() string {
	if g.Group == "" {
		return g.Version
	}
	return g.Group + "/" + g.Version
}

// GroupKind drops the version.
func (g GVK) GroupKind() GroupKind { return GroupKind{g.Group, g.Kind} }

func (g GVK) String() string { return g.APIVersion() + " " + g.Kind }

// A GroupKind names a kind in all its versions.
type GroupKind struct{ Group, Kind string }

func (g GroupKind) String() string {
	if g.Group == "" {
		return g.Kind
	}
	return g.Kind + "." + g.Group
}
