package custom

import (
	"cmp"
	"maps"
	"slices"

	"github.com/kconv/kconv/internal/suggest"
	"github.com/kconv/kconv/pkg/apis"
	"github.com/kconv/kconv/pkg/apis/view"
	"github.com/kconv/kconv/pkg/diag"
	"github.com/kconv/kconv/pkg/manifest"
)

func (w *walk) missingField(parent *manifest.Node, at site, key string) {
	if at.Raw() != parent {
		return // the fault is in the CRD's default
	}
	f := w.pass.Errorf(diag.RequiredField, at.Field(key), "%s is required", plainOrQuoted(key))
	if w.isDiscarded(parent, key) {
		f.Help = "the server discards the status of a new resource, so this CRD refuses them all"
	}
}

func strayEntry(pass *apis.Pass, entry *manifest.Node) *apis.Finding {
	entry.Flags |= manifest.Stray
	owner := label(view.Of(entry.Parent))
	if entry.Parent.Get("apiVersion").Str() == pass.Version.APIVersion() && entry.Parent.Get("kind").Str() == pass.Version.Kind {
		owner = pass.Version.Kind
	}
	return pass.Errorf(diag.UnknownField, view.Of(entry), "%s has no field %s", owner, manifest.QuoteText(entry.Key)).Key().Certain()
}

func (w *walk) unknownField(entry *manifest.Node, s *shape) {
	f := strayEntry(w.pass, entry)
	names := slices.Sorted(maps.Keys(s.properties))
	meant := suggest.Closest(entry.Key, names)
	const few = 10
	switch {
	case suggest.Fold(meant) != suggest.Fold(entry.Key) && w.adviseMove(f, entry, s, names):
	case meant != "":
		f.Helpf("did you mean %s?", manifest.QuoteText(meant))
		if entry.Parent.Get(meant) == nil {
			entry.Parent.Flags |= manifest.Incomplete
			// A guess, after which a setting that was ignored starts to count.
			f.WithFix(apis.Fix{Title: "rename the field to " + meant, Unsafe: true, Apply: func(draft *manifest.Node) {
				if n := draft.Find(entry); n != nil && n.Parent.Get(meant) == nil {
					n.Key = meant
				}
			}})
		}
	case len(names) > 0 && len(names) <= few:
		f.Helpf("the fields here are %s", joinWords(names, "and"))
	}
}

// adviseMove looks for a field's home one level up and one level down.
func (w *walk) adviseMove(f *apis.Finding, entry *manifest.Node, s *shape, names []string) bool {
	above := entry.Parent
	for above != w.root && (above == entry.Parent || above.Kind != manifest.Map) {
		above = above.Parent
	}
	if outer := w.shapeOf(above); above != entry.Parent && outer != nil && outer.properties[entry.Key] != nil && above.Get(entry.Key) == nil {
		above.Flags |= manifest.Incomplete
		f.Helpf("it belongs one level up, in %s", label(view.Of(above)))
		return true
	}
	for _, name := range names {
		inner := s.properties[name].ready()
		if inner = cmp.Or(inner.items.ready(), inner); name != "status" && inner.properties[entry.Key] != nil {
			cmp.Or(entry.Parent.Get(name), entry.Parent).Flags |= manifest.Incomplete
			f.Helpf("it belongs one level down, under %s", plainOrQuoted(name))
			return true
		}
	}
	return false
}

func (w *walk) shapeOf(n *manifest.Node) *shape {
	if n == w.root {
		return w.version.schema
	}
	switch parent := w.shapeOf(n.Parent); {
	case parent == nil:
		return nil
	case n.Parent.Kind == manifest.List:
		return parent.items
	default:
		return cmp.Or(parent.properties[n.Key], parent.others)
	}
}
