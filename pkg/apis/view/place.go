// Package view lays types over a manifest tree, so that defaults, conversions and checks are
// compiler-checked Go. The subpackages, one per API group, are generated:
//
//	deployment := view.As[apps.Deployment](view.Of(root))
//	for container := range deployment.Spec().Template().Spec().Containers().Values() {
//		fmt.Println(container.Image().Get())
//	}
//
// A view of a missing or null field is safe to use. It reads as the zero value, as it does on the
// server, and still knows its path, so it can be reported on or set.
package view

import (
	"strings"

	"github.com/kconv/kconv/pkg/manifest"
)

// A Place is a position in a tree, whether or not a value is there. Every view embeds one.
type Place struct {
	// node is the value itself or, if that is missing, the nearest node above it.
	node *manifest.Node
	// missing holds the keys from node down to the place, each after a keyMark. The first may go without,
	// so that looking for an absent field allocates nothing.
	missing string
}

const keyMark = "\x00"

// A Placer is any view.
type Placer interface{ Where() Place }

// Typed is satisfied by every view.
type Typed interface{ ~struct{ Place } }

// Of returns the place of a node.
func Of(node *manifest.Node) Place { return Place{node: node} }

// As views a place as a type.
func As[T Typed](p Place) T { return T{p} }

// Where returns the place itself.
func (p Place) Where() Place { return p }

// Raw returns the node at the place, or nil.
func (p Place) Raw() *manifest.Node {
	if p.missing != "" {
		return nil
	}
	return p.node
}

// Anchor returns the nearest node at or above the place, and the keys that lead from it to the place.
func (p Place) Anchor() (*manifest.Node, []string) {
	if p.missing == "" {
		return p.node, nil
	}
	return p.node, strings.Split(p.keys(), keyMark)
}

// Field returns the place under a key.
func (p Place) Field(key string) Place {
	if child := p.Raw().Get(key); child != nil {
		return Place{node: child}
	}
	if p.missing == "" && key != "" {
		return Place{node: p.node, missing: key}
	}
	return Place{node: p.node, missing: p.missing + keyMark + key}
}

// keys returns the missing keys with a keyMark between them.
func (p Place) keys() string { return strings.TrimPrefix(p.missing, keyMark) }

// IsSet reports whether a value other than null is there: for the server, a pointer that is not nil.
func (p Place) IsSet() bool { return p.Raw().IsSet() }

// IsWritten reports whether a person set the value, rather than a default.
func (p Place) IsWritten() bool { return p.IsSet() && !p.node.Is(manifest.Defaulted) }

// IsKnown reports whether everything at the place can be relied on: no placeholder, and no value of the wrong type.
func (p Place) IsKnown() bool {
	const unreliable = manifest.Unknown | manifest.Faulty
	if p.IsOpen() {
		return false
	}
	return !p.node.Within(unreliable) && !p.Raw().Holds(unreliable|manifest.UnknownKey|manifest.Incomplete)
}

// IsOpen reports whether the place is missing or defaulted only as far as can be seen: the map that lacks it
// has a misspelt key, or a template adds to it.
func (p Place) IsOpen() bool {
	above := p.node
	for above.Is(manifest.Defaulted) {
		above = above.Parent
	}
	return (p.missing != "" || above != p.node) && above.Is(manifest.Incomplete)
}

// KeyName returns the key that the place is under, or "" for a list item.
func (p Place) KeyName() string {
	if p.missing != "" {
		return p.missing[strings.LastIndex(p.missing, keyMark)+len(keyMark):]
	}
	if p.node == nil {
		return ""
	}
	return p.node.Key
}

// Quote returns the value as a message should show it.
func (p Place) Quote() string { return p.Raw().Quote() }

// Put stores a detached value at the place, making the maps that lead to it, and returns its place.
// If a value of another type is in the way, nothing changes.
func (p Place) Put(value *manifest.Node) Place { return p.put(value, 0) }

// PutDefault stores a value as a default, unless the place is set, and returns the value's place.
// A view taken before a call that made its value does not see it: use the place that is returned.
func (p Place) PutDefault(value *manifest.Node) Place {
	if p = p.current(); p.IsSet() {
		return p
	}
	return p.ForceDefault(value)
}

// ForceDefault stores a value as a default whatever is there, as the server does for "" or 0 in a plain field.
func (p Place) ForceDefault(value *manifest.Node) Place {
	value.Walk(func(n *manifest.Node) bool {
		n.Flags |= manifest.Defaulted
		return true
	})
	return p.put(value, manifest.Defaulted)
}

// Remove deletes the value at the place, if there is one.
func (p Place) Remove() { p.Raw().Detach() }

// current follows the keys that have been made since the place was taken.
func (p Place) current() Place {
	if p.missing == "" {
		return p
	}
	current := Place{node: p.node}
	for key := range strings.SplitSeq(p.keys(), keyMark) {
		current = current.Field(key)
	}
	return current
}

func (p Place) put(value *manifest.Node, flags manifest.Flags) Place {
	if p.missing == "" {
		if p.node == nil || p.node.Parent == nil {
			return p
		}
		return Place{node: p.node.Replace(value)}
	}
	parent, keys := p.node, p.keys()
	for parent != nil {
		if parent.Kind == manifest.Null {
			parent.Kind, parent.Flags = manifest.Map, parent.Flags|flags
		}
		if parent.Kind != manifest.Map {
			break
		}
		key, rest, deeper := strings.Cut(keys, keyMark)
		if !deeper {
			return Place{node: parent.Set(key, value)}
		}
		next := parent.Get(key)
		if next == nil {
			next = parent.Set(key, manifest.NewNull())
		}
		parent, keys = next, rest
	}
	return p
}

// Ensure returns a struct or map view, after defaulting it to empty if it was not set.
func Ensure[T Typed](v T) T {
	p := struct{ Place }(v).Place
	if p.IsSet() {
		return v
	}
	return T{p.PutDefault(manifest.NewMap())}
}

// In returns the same view in another tree that was cloned from the same document, such as the draft of a fix.
// If that tree no longer has the place, the view is empty and cannot be set.
func In[T Typed](root *manifest.Node, v T) T {
	p := struct{ Place }(v).Place
	for p.node != nil && p.node.Source == nil {
		missing := keyMark + p.node.Key
		if p.missing != "" {
			missing += keyMark + p.keys()
		}
		p = Place{node: p.node.Parent, missing: missing}
	}
	if p.node != nil {
		p.node = root.Find(p.node.Source)
	}
	return T{p.current()}
}
