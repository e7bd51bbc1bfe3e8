package kustomize

import (
	"strings"

	"github.com/kconv/kconv/pkg/manifest"
)

// A step is one thing that a kustomization does to, or with, the objects that it selects.
type step struct {
	action action
	// selector is a map of group, version, kind, name and the like. A merge with none selects by its own header.
	selector *manifest.Node
	// rejects are selectors for the objects that a replacement leaves out.
	rejects []*manifest.Node
	// body is the patch, the list of operations, or one or several field paths. It may be nil.
	body *manifest.Node
}

type action uint8

const (
	// mergePatch is a strategic merge patch.
	mergePatch action = iota
	// jsonPatch is a list of RFC 6902 operations.
	jsonPatch
	// overwrite is the target of a replacement, with dotted paths.
	overwrite
	// readField is a var or the source of a replacement, with a dotted path.
	readField
	// fieldSpec tells a built-in transformer of a field, with a path of slashes.
	fieldSpec
)

// written returns the node at which a person finds the step.
func (s *step) written() *manifest.Node {
	if s.selector != nil {
		return s.selector
	}
	return s.body
}

// readSteps lists a kustomization's steps in the order in which kustomize runs them.
func (x *Index) readSteps(k *kustomization) {
	for _, field := range []string{"patchesStrategicMerge", "patches"} {
		for _, entry := range folded(k.Root, field).Items() {
			k.before.add(x.patchSteps(k.dir, entry)...)
		}
	}
	for _, entry := range folded(k.Root, "patchesJson6902").Items() {
		k.after.add(x.patchSteps(k.dir, entry)...)
	}
	k.after.add(x.replacementSteps(k.dir, folded(k.Root, "replacements"))...)
	for _, entry := range folded(k.Root, "transformers").Items() {
		for _, transformer := range x.fileOrInline(k.dir, entry) {
			k.after.add(x.transformerSteps(k.dir, transformer.Root)...)
		}
	}
	for _, entry := range folded(k.Root, "vars").Items() {
		x.vars[entry.Get("name").Str()] = true
		if target := folded(entry, "objref"); target != nil {
			k.after.add(&step{action: readField, selector: target, body: folded(folded(entry, "fieldref"), "fieldpath")})
		}
	}
	for _, entry := range folded(k.Root, "configurations").Items() {
		for _, configuration := range x.read(x.resolve(k.dir, entry)) {
			k.after.add(fieldSpecSteps(configuration.Root)...)
		}
	}
	k.after.add(fieldSpecSteps(folded(k.Root, "labels"))...)
}

// folded returns a map's entry whatever the case of its key, as kustomize reads its own fields.
func folded(n *manifest.Node, key string) *manifest.Node {
	for _, entry := range n.Entries() {
		if strings.EqualFold(entry.Key, key) {
			return entry
		}
	}
	return nil
}

func (x *Index) fileOrInline(dir string, entry *manifest.Node) []*source {
	if strings.Contains(entry.Str(), "\n") || strings.HasPrefix(entry.Str(), "{") {
		return x.inline(entry)
	}
	return x.read(x.resolve(dir, entry))
}

func (x *Index) inline(host *manifest.Node) []*source {
	if host.Str() == "" {
		return nil
	}
	return x.parse([]byte(host.Text), x.homes[host.Root()].path, host)
}

// patchSteps reads an entry that is a path, a patch, or a map with either and perhaps a target.
func (x *Index) patchSteps(dir string, entry *manifest.Node) []*step {
	docs := x.fileOrInline(dir, entry)
	docs = append(docs, x.read(x.resolve(dir, entry.Get("path")))...)
	docs = append(docs, x.inline(entry.Get("patch"))...)
	docs = append(docs, x.inline(entry.Get("jsonOp"))...)
	target := entry.Get("target")
	if len(target.Entries()) == 0 {
		target = nil
	}
	var steps []*step
	for _, doc := range docs {
		s := &step{action: mergePatch, selector: target, body: doc.Root}
		if doc.Root.Kind == manifest.List {
			s.action = jsonPatch
		}
		if doc.host == nil {
			targeted, seen := x.patches[doc.path]
			x.patches[doc.path] = target != nil && (targeted || !seen)
		}
		steps = append(steps, s)
	}
	return steps
}

func (x *Index) replacementSteps(dir string, list *manifest.Node) []*step {
	var replacements []*manifest.Node
	for _, entry := range list.Items() {
		replacements = append(replacements, entry)
		for _, doc := range x.read(x.resolve(dir, entry.Get("path"))) {
			replacements = append(append(replacements, doc.Root), doc.Root.Items()...)
		}
	}
	var steps []*step
	for _, replacement := range replacements {
		if from := replacement.Get("source"); from.IsSet() {
			steps = append(steps, &step{action: readField, selector: from, body: from.Get("fieldPath")})
		}
		for _, to := range replacement.Get("targets").Items() {
			if to.Get("select").IsSet() {
				steps = append(steps, &step{action: overwrite, selector: to.Get("select"), rejects: to.Get("reject").Items(), body: to.Get("fieldPaths")})
			}
			for _, reject := range to.Get("reject").Items() {
				steps = append(steps, &step{action: readField, selector: reject})
			}
		}
	}
	return steps
}

// transformerSteps reads the configuration of one of kustomize's built-in plugins.
func (x *Index) transformerSteps(dir string, root *manifest.Node) []*step {
	var steps []*step
	switch root.Get("kind").Str() {
	case "PatchTransformer", "PatchJson6902Transformer":
		return x.patchSteps(dir, root)
	case "ReplacementTransformer":
		return x.replacementSteps(dir, root.Get("replacements"))
	case "PatchStrategicMergeTransformer":
		for _, entry := range root.Get("paths").Items() {
			steps = append(steps, x.patchSteps(dir, entry)...)
		}
		if inline := root.Get("patches"); inline != nil {
			steps = append(steps, x.patchSteps(dir, inline)...)
		}
		return steps
	}
	return fieldSpecSteps(root.Get("fieldSpecs"))
}

// fieldSpecSteps finds the list items that name a kind or a path. One with no path names what a name refers to.
func fieldSpecSteps(root *manifest.Node) []*step {
	var steps []*step
	root.Walk(func(n *manifest.Node) bool {
		if n.Parent != nil && n.Parent.Kind == manifest.List && (n.Get("path").IsSet() || n.Get("kind").IsSet()) {
			steps = append(steps, &step{action: fieldSpec, selector: n, body: n.Get("path")})
		}
		return n.Key != "pairs"
	})
	return steps
}
