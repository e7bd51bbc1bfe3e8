package kustomize

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/kconv/kconv/pkg/apis"
	"github.com/kconv/kconv/pkg/manifest"
)

// A Converter converts trees as the run would. Each method leaves its argument's values alone, and
// returns nil if there is no result.
type Converter interface {
	// Convert returns a resource of a file at its new version; nil if it stays, or is left to a person.
	Convert(path string, doc *manifest.Document, object *manifest.Node) *manifest.Node
	// ConvertBuilt converts an object that a build made from a resource of that file.
	ConvertBuilt(path string, object *manifest.Node) *manifest.Node
	// ConvertFragment changes a patch's header and moves its fields, and adds no default.
	ConvertFragment(path string, fragment *manifest.Node, to apis.GVK) *manifest.Node
	// Meaning returns an object with its defaults, in a form in which equal means the same.
	Meaning(object *manifest.Node) *manifest.Node
	// IsValid reports whether a server that serves an object's version would take it.
	IsValid(object *manifest.Node) bool
	// MayWrite reports whether a file is among those that the user named.
	MayWrite(path string) bool
}

// A Plan says how to convert a repository's resources, patches and kustomizations together.
type Plan struct {
	verdicts map[place]Verdict
	texts    map[place][]byte
}

// A place is where an object or a document starts.
type place struct {
	path         string
	line, column int
}

// A Verdict is what a plan has to say about a resource that would be converted on its own.
type Verdict struct {
	// Refusal, if set, says why the resource must stay, and names the lines.
	Refusal string
	// Omit lists the defaults that must not be written out, by their keys, because every build supplies its own value.
	Omit [][]string
}

// Verdict returns the verdict on the resource whose first key is at a position.
func (p *Plan) Verdict(path string, at manifest.Position) Verdict {
	return p.verdicts[place{path, at.Line, at.Column}]
}

// Text returns the new text of a patch or kustomization, or nil if it stays.
func (p *Plan) Text(path string, chunk manifest.Chunk) []byte {
	return p.texts[place{path, chunk.Line, chunk.Indent}]
}

// A resource is an object in a kustomization's resources.
type resource struct {
	*source
	written *manifest.Node
	// converted is nil for a resource that stays.
	converted *manifest.Node
	// built holds the object as each of its builds makes it today.
	built   []*builder
	verdict Verdict
}

func (r *resource) moves() bool { return r.converted != nil && r.verdict.Refusal == "" }

type planner struct {
	*Index
	scheme    *apis.Scheme
	converter Converter
	resources []*resource
	// adapted holds each step that must change, and movers the resources that it changes for.
	adapted map[*step]*step
	movers  map[*step][]*resource
	refused bool
}

// Plan works out a conversion that leaves the meaning of every build as it is. Resources that depend on one
// patch or selector move together or not at all. Only one call may run at a time.
func (x *Index) Plan(scheme *apis.Scheme, converter Converter) *Plan {
	p := &planner{Index: x, scheme: scheme, converter: converter}
	plan := &Plan{verdicts: map[place]Verdict{}}
	if !p.readResources() {
		return plan
	}
	for p.refused = true; p.refused; {
		p.refused = false
		p.adaptSteps()
		for _, r := range p.resources {
			p.verify(r)
		}
		if !p.refused {
			plan.texts = p.rewrite()
		}
	}
	for _, r := range p.resources {
		if r.converted != nil {
			at := r.KeyRange(r.written).Start
			plan.verdicts[place{r.path, at.Line, at.Column}] = r.verdict
		}
	}
	return plan
}

// resourcesOf returns the objects of a file, converted if it may be written.
func (p *planner) resourcesOf(path string) []*resource {
	var resources []*resource
	for _, doc := range p.read(path) {
		objects := []*manifest.Node{doc.Root}
		if strings.HasSuffix(apis.GVKOf(doc.Root).Kind, "List") && doc.Root.Get("items") != nil {
			objects = doc.Root.Get("items").Items()
		}
		for _, object := range objects {
			r := &resource{source: doc, written: object}
			if object.Get("kind") != nil && p.converter.MayWrite(path) {
				r.converted = p.converter.Convert(path, doc.Document, object)
			}
			resources = append(resources, r)
		}
	}
	return resources
}

// readResources reports whether any resource would move. If none would, as on most runs of a hook, it reads only the named files.
func (p *planner) readResources() bool {
	var others []string
	for _, path := range slices.Sorted(maps.Keys(p.users)) {
		if p.converter.MayWrite(path) {
			p.resources = append(p.resources, p.resourcesOf(path)...)
		} else {
			others = append(others, path)
		}
	}
	kinds := map[string]bool{}
	for _, r := range p.resources {
		if r.converted != nil {
			kinds[apis.GVKOf(r.written).Kind] = true
		}
	}
	if len(kinds) == 0 {
		return false
	}
	for _, path := range others {
		p.resources = append(p.resources, p.resourcesOf(path)...)
	}
	// Another kind is touched only by a selector that names no kind, and those are rare.
	p.resources = slices.DeleteFunc(p.resources, func(r *resource) bool {
		return r.written.Kind != manifest.Map || (!kinds[apis.GVKOf(r.written).Kind] && !p.hasOpenSelector(r))
	})
	for _, r := range p.resources {
		r.built = p.buildAll(r, r.written, nil)
	}
	return true
}

func (p *planner) hasOpenSelector(r *resource) bool {
	open := func(s *step) bool {
		return s.selector != nil && matchesAny(s.selector.Get("kind"), apis.GVKOf(r.written).Kind)
	}
	return slices.ContainsFunc(p.buildsOf(r.path), func(layers build) bool {
		return slices.ContainsFunc(layers, func(k *kustomization) bool {
			return slices.ContainsFunc(k.before.steps, open) || slices.ContainsFunc(k.after.steps, open)
		})
	})
}

func (p *planner) buildAll(r *resource, object *manifest.Node, adapted map[*step]*step) []*builder {
	var built []*builder
	for _, layers := range p.buildsOf(r.path) {
		b := &builder{scheme: p.scheme, adapted: adapted}
		b.run(layers, object)
		built = append(built, b)
	}
	return built
}

func (p *planner) refuse(r *resource, format string, args ...any) {
	if r.moves() {
		r.verdict, p.refused = Verdict{Refusal: fmt.Sprintf(format, args...)}, true
	}
}

// adaptSteps works out what must change for the resources that move.
func (p *planner) adaptSteps() {
	p.adapted, p.movers = map[*step]*step{}, map[*step][]*resource{}
	for _, r := range p.resources {
		if !r.moves() {
			continue
		}
		if len(r.built) > maxBuilds {
			p.refuse(r, "it is part of more than %d kustomize builds", maxBuilds)
		}
		a := adapter{converter: p.converter, path: r.path, object: r.written, from: apis.GVKOf(r.written), to: apis.GVKOf(r.converted)}
		seen := map[*step]bool{}
		for _, b := range r.built {
			for _, s := range b.selected {
				if !seen[s] {
					seen[s] = true
					p.adaptStep(r, s, a.adapt(s))
				}
			}
		}
	}
}

func (p *planner) adaptStep(r *resource, s, adapted *step) {
	if adapted == nil {
		p.refuse(r, "%s cannot be rewritten for %s", p.lines(s), apis.GVKOf(r.converted).APIVersion())
		return
	}
	changes := changesOf(s, adapted)
	if len(changes) == 0 {
		return
	}
	for _, c := range changes {
		if path := p.homes[c.written.Root()].path; !p.converter.MayWrite(path) {
			p.refuse(r, "%s must change with it; name %s too", p.line(c.written), p.name(path))
		}
	}
	if other := p.adapted[s]; other != nil && (!other.selector.Equal(adapted.selector) || !other.body.Equal(adapted.body)) {
		p.refuse(r, "%s also applies to an object that needs it rewritten differently", p.lines(s))
		return
	}
	p.adapted[s], p.movers[s] = adapted, append(p.movers[s], r)
}

// line returns the file and line of a written node, for a message.
func (p *planner) line(n *manifest.Node) string {
	home := p.homes[n.Root()]
	if home.host != nil {
		return p.line(home.host)
	}
	return fmt.Sprintf("%s:%d", p.name(home.path), home.KeyRange(n).Start.Line)
}

func (p *planner) lines(s *step) string {
	if s.selector != nil && s.body != nil && s.body.Root() != s.selector.Root() && p.homes[s.body.Root()].host == nil {
		return p.line(s.selector) + " (" + p.line(s.body) + ")"
	}
	return p.line(s.written())
}
