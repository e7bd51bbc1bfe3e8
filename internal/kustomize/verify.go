package kustomize

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/kconv/kconv/pkg/apis"
	"github.com/kconv/kconv/pkg/manifest"
)

// verify builds a resource as the plan would leave it, and refuses whatever makes it come out differently.
func (p *planner) verify(r *resource) {
	if !r.moves() {
		p.verifyStaying(r)
		return
	}
	builds := p.buildsOf(r.path)
	after := p.buildAll(r, r.converted, p.adapted)
	wanted := make([]*manifest.Node, len(builds))
	for i, before := range r.built {
		if s := firstOddStep(before.selected, after[i].selected); s != nil {
			p.refuse(r, "%s would no longer select the same objects", p.lines(s))
			return
		}
		if before.deleted {
			continue
		}
		if p.reliesOnReplacedLists(r, builds[i], before) {
			p.refuse(r, "a patch's lists replace its own at this version but would be merged with them at the new one, as %s; add the item {$patch: replace} to each such list, or repeat in it what should stay",
				p.describe(builds[i], before))
			return
		}
		converted := p.converter.ConvertBuilt(r.path, before.root)
		if converted == nil {
			p.refuse(r, "it cannot be converted as %s", p.describe(builds[i], before))
			return
		}
		wanted[i] = p.converter.Meaning(converted)
	}

	// A default that is right for the file alone may be wrong for every build of it: commonLabels
	// make their own selector. Leave out each one that does more harm than good.
	r.verdict.Omit = nil
	differing := p.compare(wanted, after)
	for _, keys := range p.writtenDefaults(r, len(differing) > 0) {
		omit := append(slices.Clone(r.verdict.Omit), keys)
		if fewer := p.compare(wanted, p.buildAll(r, Without(r.converted.Clone(), omit), p.adapted)); len(fewer) < len(differing) {
			r.verdict.Omit, differing = omit, fewer
		}
	}
	if len(differing) > 0 {
		d := differing[0]
		p.refuse(r, "%s would change as %s; set it explicitly there, and run kconv again", d.path, p.describe(builds[d.build], r.built[d.build]))
	}
}

// reliesOnReplacedLists reports whether a build would change because kustomize starts to merge lists. It has
// only the schemas of Kubernetes 1.21, and replaces the lists of any other version. Early releases merged those
// too, so a patch that makes sense only if merged is taken to be meant that way.
func (p *planner) reliesOnReplacedLists(r *resource, layers build, merged *builder) bool {
	const kustomizeSchemas = 21
	if version := p.scheme.Version(merged.gvk); version == nil || !version.RemovedIn(kustomizeSchemas) || len(merged.selected) == 0 {
		return false
	}
	replaced := builder{scheme: p.scheme, replacesLists: true}
	replaced.run(layers, r.written)
	return !replaced.root.Equal(merged.root) && p.converter.IsValid(replaced.root)
}

// verifyStaying makes sure that a resource that does not move loses and gains no step through those that do.
func (p *planner) verifyStaying(r *resource) {
	if len(p.adapted) == 0 {
		return
	}
	for i, after := range p.buildAll(r, r.written, p.adapted) {
		broken := []*step{firstOddStep(r.built[i].selected, after.selected)}
		for _, s := range after.selected {
			if adapted := p.adapted[s]; adapted != nil && !adapted.body.Equal(s.body) {
				broken = append(broken, s)
			}
		}
		for _, s := range broken {
			for _, mover := range p.movers[s] {
				p.refuse(mover, "it shares %s with the %s at %s, which is not converted", p.lines(s), apis.GVKOf(r.written).Kind, p.line(r.written))
			}
		}
	}
}

// firstOddStep returns a step that is in only one of the lists, or nil.
func firstOddStep(a, b []*step) *step {
	if slices.Equal(a, b) {
		return nil
	}
	for _, s := range slices.Concat(a, b) {
		if slices.Contains(a, s) != slices.Contains(b, s) {
			return s
		}
	}
	return nil
}

// A difference is a field that one build would make differently.
type difference struct {
	build int
	path  string
}

func (p *planner) compare(wanted []*manifest.Node, built []*builder) []difference {
	var differences []difference
	for i, b := range built {
		if wanted[i] != nil {
			eachDifference(wanted[i], p.converter.Meaning(b.root), func(n *manifest.Node) {
				differences = append(differences, difference{i, n.PathFrom(nil)})
			})
		}
	}
	return differences
}

// eachDifference visits the topmost nodes that only one tree has, or that the two have with different values.
func eachDifference(a, b *manifest.Node, visit func(*manifest.Node)) {
	switch {
	case a.Equal(b):
	case a == nil || b == nil || a.Kind != b.Kind || (a.Kind != manifest.Map && (a.Kind != manifest.List || len(a.Children) != len(b.Children))):
		visit(cmp.Or(a, b))
	case a.Kind == manifest.List:
		for i := range a.Children {
			eachDifference(a.Children[i], b.Children[i], visit)
		}
	default:
		for _, entry := range a.Children {
			eachDifference(entry, b.Get(entry.Key), visit)
		}
		for _, entry := range b.Children {
			if a.Get(entry.Key) == nil {
				visit(entry)
			}
		}
	}
}

// writtenDefaults returns the keys of what the whole conversion of a resource has beyond that of a fragment.
func (p *planner) writtenDefaults(r *resource, wanted bool) [][]string {
	if !wanted {
		return nil
	}
	bare := p.converter.ConvertFragment(r.path, r.written, apis.GVKOf(r.converted))
	var found [][]string
	var search func(full, bare *manifest.Node, above []string)
	search = func(full, bare *manifest.Node, above []string) {
		for _, entry := range full.Entries() {
			if keys := append(slices.Clip(above), entry.Key); bare.Get(entry.Key) == nil {
				found = append(found, keys)
			} else {
				search(entry, bare.Get(entry.Key), keys)
			}
		}
	}
	if bare != nil {
		search(r.converted, bare, nil)
	}
	return found
}

// Without takes the fields with the given keys out of a tree, and returns it.
func Without(root *manifest.Node, fields [][]string) *manifest.Node {
	for _, keys := range fields {
		root.Dig(keys...).Detach()
	}
	return root
}

// describe names a build, and the lines that change the object in it.
func (p *planner) describe(layers build, b *builder) string {
	var lines []string
	for _, k := range layers {
		for _, key := range []string{"commonLabels", "labels"} {
			if entry := folded(k.Root, key); entry.IsSet() {
				lines = append(lines, p.line(entry))
			}
		}
	}
	for _, s := range b.selected {
		if s.action <= overwrite {
			lines = append(lines, p.lines(s))
		}
	}
	text := "kustomize builds it in " + path.Dir(p.name(layers.top().path))
	if len(lines) > 0 {
		text += ", through " + strings.Join(lines, ", ")
	}
	return text
}
