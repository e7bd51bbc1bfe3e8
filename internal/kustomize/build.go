package kustomize

import (
	"iter"
	"slices"
	"strings"

	"github.com/kconv/kconv/pkg/apis"
	"github.com/kconv/kconv/pkg/manifest"
)

// A build is the layers that an object passes through, ending in the kustomization that is built.
type build []*kustomization

func (b build) top() *kustomization { return b[len(b)-1] }

// maxBuilds bounds the ways in which one file is followed, since diamonds of bases multiply them.
const maxBuilds = 10_000

// buildsOf returns every build that holds a file's objects.
func (x *Index) buildsOf(path string) []build {
	x.mutex.Lock()
	defer x.mutex.Unlock()
	builds, known := x.builds[path]
	if known {
		return builds
	}
	var climb func(below build, from, k *kustomization)
	climb = func(below build, from, k *kustomization) {
		if slices.Contains(below, k) || len(builds) > maxBuilds {
			return
		}
		// A component works on whatever was gathered before it.
		layers := withComponents(slices.Clone(below), k.components[slices.Index(k.components, from)+1:], 0)
		layers = append(layers, k)
		if !k.isComponent || len(k.parents) == 0 {
			builds = append(builds, layers)
		}
		for _, parent := range k.parents {
			climb(layers, k, parent)
		}
	}
	for _, k := range x.users[path] {
		climb(nil, nil, k)
	}
	x.builds[path] = builds
	return builds
}

func withComponents(layers build, components []*kustomization, depth int) build {
	const deepest = 8 // ends a cycle
	for _, component := range components {
		if depth < deepest {
			layers = append(withComponents(layers, component.components, depth+1), component)
		}
	}
	return layers
}

// A builder takes one object through one build.
type builder struct {
	subject
	scheme *apis.Scheme
	// adapted holds the steps that stand in for those that are written.
	adapted map[*step]*step
	// selected lists the written steps that took the object.
	selected []*step
	// lenient marks as unknown what a replacement or a var fills in, rather than changing it.
	lenient bool
	vars    map[string]bool
	// replacesLists merges no list, as kustomize does for a version that it has no schema for.
	replacesLists bool
	deleted       bool
}

func (b *builder) run(layers build, object *manifest.Node) {
	metadata := object.Get("metadata")
	b.subject = subject{
		root: object.Clone(), gvk: apis.GVKOf(object),
		names: []string{metadata.Get("name").Str()}, namespaces: []string{metadata.Get("namespace").Str(), "default"},
	}
	for _, k := range layers {
		b.runSteps(&k.before)
		b.rename(k.Root)
		b.label(k.Root)
		b.runSteps(&k.after)
	}
	if b.lenient {
		b.markFilledIn(layers)
	}
}

func (b *builder) runSteps(steps *stepIndex) {
	for written := range steps.candidates(&b.subject) {
		s := written
		if adapted := b.adapted[written]; adapted != nil {
			s = adapted
		}
		if b.deleted || !s.selects(&b.subject) {
			continue
		}
		b.selected = append(b.selected, written)
		switch s.action {
		case mergePatch:
			b.merge(s.body)
		case jsonPatch:
			applyOperations(b.root, s.body)
		case overwrite:
			b.overwrite(s.body)
		case readField, fieldSpec:
		}
		if name := b.root.Dig("metadata", "name").Str(); !slices.Contains(b.names, name) {
			b.names = append(b.names, name)
		}
	}
}

func (b *builder) merge(patch *manifest.Node) {
	if b.deleted = directive(patch) == "delete"; b.deleted {
		return
	}
	// A patch's header selects; it changes nothing.
	patch = patch.Fresh()
	for _, header := range []*manifest.Node{patch.Get("apiVersion"), patch.Get("kind"), patch.Dig("metadata", "name"), patch.Dig("metadata", "namespace")} {
		header.Detach()
	}
	var schema *apis.Type
	if version := b.scheme.Version(b.gvk); version != nil && !b.replacesLists {
		schema = version.Schema()
	}
	mergeMap(b.root, patch, schema)
}

// overwrite stands in for a replacement, whose value comes from another object.
func (b *builder) overwrite(paths *manifest.Node) {
	for _, path := range paths.Items() {
		for _, n := range dottedPath(path.Str()).reach(b.root, b.lenient) {
			if b.lenient {
				n.Flags |= manifest.Unknown
			} else if n.Kind == manifest.String {
				n.Text += "-replaced"
			}
		}
	}
}

func (b *builder) rename(k *manifest.Node) {
	if namespace := folded(k, "namespace").Str(); namespace != "" {
		b.namespaces = append(b.namespaces, namespace)
		if b.lenient {
			b.fillReferences(namespace)
		}
		// The last of these exists only in apiextensions.k8s.io/v1, so conversion brings it within reach.
		for _, path := range []string{"metadata/namespace", "spec/conversion/webhook/clientConfig/service/namespace"} {
			for _, n := range slashPath(path).reach(b.root, false) {
				n.Kind, n.Text = manifest.String, namespace
			}
		}
	}
	prefix, suffix := folded(k, "namePrefix").Str(), folded(k, "nameSuffix").Str()
	if name := b.root.Dig("metadata", "name"); prefix+suffix != "" && name.Str() != "" &&
		!slices.Contains([]string{"CustomResourceDefinition", "APIService", "Namespace"}, b.gvk.Kind) {
		name.Text = prefix + name.Text + suffix
		b.names = append(b.names, name.Text)
	}
}

// markFilledIn flags the values that hold a var, and the images that are renamed.
func (b *builder) markFilledIn(layers build) {
	var images []*manifest.Node
	for _, k := range layers {
		images = append(images, folded(k.Root, "images").Items()...)
	}
	b.root.Walk(func(n *manifest.Node) bool {
		renamed := func(image *manifest.Node) bool { return image.Get("name").Str() == n.Text }
		if b.usesVar(n.Text) || (n.Key == "image" && slices.ContainsFunc(images, renamed)) {
			n.Flags |= manifest.Unknown
		}
		return true
	})
}

func (b *builder) usesVar(text string) bool {
	for {
		_, rest, found := strings.Cut(text, "$(")
		if name, _, _ := strings.Cut(rest, ")"); !found || b.vars[name] {
			return found
		}
		text = rest
	}
}

// fillReferences gives a namespace to the references that name none. kustomize does so for those
// whose target is in the build, which is not followed here.
func (b *builder) fillReferences(namespace string) {
	var references []*manifest.Node
	switch b.gvk.Kind {
	case "ClusterRoleBinding":
		references = slices.DeleteFunc(slices.Clone(b.root.Get("subjects").Items()), func(n *manifest.Node) bool { return n.Get("kind").Str() != "ServiceAccount" })
	case "MutatingWebhookConfiguration", "ValidatingWebhookConfiguration":
		references = slashPath("webhooks/clientConfig/service").reach(b.root, false)
	case "APIService":
		references = slashPath("spec/service").reach(b.root, false)
	}
	for _, reference := range references {
		if reference.Kind == manifest.Map && reference.Get("namespace").Str() == "" {
			reference.Set("namespace", manifest.NewString(namespace))
		}
	}
}

// Finished yields a resource as each build that nothing else builds on would leave it. What comes from
// the file keeps its Source; what a replacement or a var fills in is flagged Unknown.
func (x *Index) Finished(scheme *apis.Scheme, path string, object *manifest.Node) iter.Seq[*manifest.Node] {
	return func(yield func(*manifest.Node) bool) {
		for _, layers := range x.buildsOf(path) {
			if len(layers.top().parents) > 0 {
				continue
			}
			b := builder{scheme: scheme, lenient: true, vars: x.vars}
			if b.run(layers, object); !b.deleted && !yield(b.root) {
				return
			}
		}
	}
}

// Mentions reports whether a patch or a field path that reaches a resource names a key, at any depth.
func (x *Index) Mentions(scheme *apis.Scheme, path string, object *manifest.Node, key string) bool {
	pointer := strings.ReplaceAll(key, "/", "~1")
	found := false
	for _, layers := range x.buildsOf(path) {
		b := builder{scheme: scheme}
		b.run(layers, object)
		for _, s := range b.selected {
			s.body.Walk(func(n *manifest.Node) bool {
				found = found || n.Key == key || strings.HasSuffix(n.Text, key) || strings.HasSuffix(n.Text, pointer) || strings.HasSuffix(n.Text, key+"]")
				return !found
			})
		}
	}
	return found
}
