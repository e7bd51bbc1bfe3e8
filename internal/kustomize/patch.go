package kustomize

import (
	"slices"
	"strconv"
	"strings"

	"github.com/kconv/kconv/pkg/apis"
	"github.com/kconv/kconv/pkg/manifest"
)

func directive(n *manifest.Node) string { return n.Get("$patch").Str() }

// mergeMap applies a strategic merge patch, which it uses up. With no type, every list is replaced.
func mergeMap(target, patch *manifest.Node, t *apis.Type) {
	for _, entry := range slices.Clone(patch.Children) {
		field, old := t.Field(entry.Key), target.Get(entry.Key)
		switch {
		case strings.HasPrefix(entry.Key, "$"):
		case entry.Kind == manifest.Null || directive(entry) == "delete":
			old.Detach()
		case entry.Kind == manifest.Map:
			if old == nil || old.Kind != manifest.Map || directive(entry) == "replace" {
				old.Detach()
				old = target.Set(entry.Key, manifest.NewMap())
			}
			mergeMap(old, entry, field.Type())
		case entry.Kind == manifest.List && field != nil && field.MergeKey != "" && old.Items() != nil:
			mergeList(old, entry, field)
		default:
			old.Detach()
			entry.Children = slices.DeleteFunc(entry.Children, func(item *manifest.Node) bool { return directive(item) != "" })
			target.Set(entry.Key, entry)
		}
	}
}

func mergeList(target, patch *manifest.Node, field *apis.Field) {
	if slices.ContainsFunc(patch.Children, func(item *manifest.Node) bool { return directive(item) == "replace" && len(item.Children) == 1 }) {
		target.Children = nil
	}
	for _, item := range patch.Children {
		key := item.Get(field.MergeKey)
		if key == nil {
			continue
		}
		var old *manifest.Node
		if i := slices.IndexFunc(target.Children, func(old *manifest.Node) bool { return key.Equal(old.Get(field.MergeKey)) }); i >= 0 {
			old = target.Children[i]
		}
		if directive(item) == "delete" || directive(item) == "replace" {
			old.Detach()
			old = nil
		}
		if directive(item) == "delete" {
			continue
		}
		if old == nil {
			old = target.Append(manifest.NewMap())
		}
		mergeMap(old, item, field.Type().Elem())
	}
}

// applyOperations applies a JSON patch. An operation that kustomize would fail on leaves a mark in the
// object, so that a build that starts to fail differs from one that worked.
func applyOperations(root, operations *manifest.Node) {
	for i, operation := range operations.Items() {
		if !applyOperation(root, operation) {
			root.Set("(patch operation "+strconv.Itoa(i+1)+")", manifest.NewString("fails")).Flags |= manifest.UnknownKey
		}
	}
}

func applyOperation(root, operation *manifest.Node) bool {
	at := func(path fieldPath) *manifest.Node {
		if found := path.reach(root, false); len(found) == 1 {
			return found[0]
		}
		return nil
	}
	path, value := pointerPath(operation.Get("path").Str()), operation.Get("value").Fresh()
	if len(path.steps) == 0 {
		return false
	}
	op := operation.Get("op").Str()
	switch op {
	case "test":
		return at(path).Equal(value)
	case "remove":
		return at(path).Detach() != nil
	case "copy", "move":
		from := at(pointerPath(operation.Get("from").Str()))
		if value = from.Clone(); op == "move" {
			from.Detach()
		}
	case "replace":
		at(path).Detach()
	}
	last := len(path.steps) - 1
	parent, key := at(fieldPath{steps: path.steps[:last]}), path.steps[last].key
	switch index, err := strconv.Atoi(key); {
	case parent == nil || value == nil:
		return false
	case parent.Kind == manifest.Map:
		parent.Get(key).Detach()
		parent.Set(key, value)
	case parent.Kind == manifest.List && key == "-":
		parent.Append(value)
	case parent.Kind == manifest.List && err == nil && index >= 0 && index <= len(parent.Children):
		parent.Insert(index, "", value)
	default:
		return false
	}
	return true
}
