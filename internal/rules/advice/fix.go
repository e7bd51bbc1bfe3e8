package advice

import (
	"github.com/kconv/kconv/pkg/apis/view"
	"github.com/kconv/kconv/pkg/manifest"
)

// An edit is the Apply of a fix.
type edit = func(draft *manifest.Node)

// change edits the draft's node for a written place, unless an earlier fix has removed it.
func change(at view.Place, apply func(draft, n *manifest.Node)) edit {
	return func(draft *manifest.Node) {
		if n := view.In(draft, view.Any{Place: at}).Raw(); n != nil {
			apply(draft, n)
		}
	}
}

func setText(at view.String, text string) edit {
	return change(at.Place, func(_, n *manifest.Node) { n.Replace(manifest.NewString(text)) })
}

// rename gives an entry another key, in the place of any entry that has it.
func rename(at view.Place, key string) edit {
	return change(at, func(_, n *manifest.Node) {
		n.Parent.Get(key).Detach()
		n.Key = key
	})
}

// remove also removes the maps that the entry leaves empty.
func remove(at view.Place) edit {
	return change(at, func(_, n *manifest.Node) { prune(n) })
}

func prune(n *manifest.Node) {
	parent := n.Parent
	if n.Detach(); len(parent.Children) == 0 && (parent.Key == "annotations" || parent.Key == "metadata") {
		prune(parent)
	}
}

// moveTo replaces an annotation with a field, which inherits its comments.
func moveTo(annotation view.String, field view.Place, value *manifest.Node) edit {
	return change(annotation.Place, func(draft, n *manifest.Node) {
		moved := value.Clone()
		if !field.IsSet() {
			moved.Source = n.Source
		}
		if view.In(draft, view.Any{Place: field}).Put(moved).Raw() == moved {
			prune(n)
		}
	})
}

// renameOrMerge returns the edit that moves a map's entry to a new key, or nil if that key has another value.
func renameOrMerge(old view.String, key string) edit {
	switch current := old.Raw().Parent.Get(key); {
	case current == nil:
		return rename(old.Place, key)
	case current.Equal(old.Raw()):
		return remove(old.Place)
	}
	return nil
}
