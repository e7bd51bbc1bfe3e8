// Package generate makes valid and damaged objects of every kind.
//
// It starts from small seeds, and grows them field by field, keeping each step that the server accepts.
// Then it damages the grown objects, a field or two at a time. The same seed gives the same cases.
package generate

import (
	"context"
	_ "embed"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/kconv/kconv/pkg/apis"
	"github.com/kconv/kconv/pkg/manifest"
	"github.com/kconv/kconv/tools/conformance/apiserver"
	"github.com/kconv/kconv/tools/conformance/cases"
)

//go:embed seeds.yaml
var seedsText []byte

// A Judge says what a server makes of an object. It is called from several goroutines.
type Judge interface {
	Ask(ctx context.Context, resource apiserver.Resource, object *manifest.Node) (cases.Answer, error)
}

// A Generator makes the cases for one server.
type Generator struct {
	// Cases are all the objects that the server was asked about.
	Cases []*cases.Case

	judge      Judge
	random     *rand.Rand
	scheme     *apis.Scheme
	catalogue  catalogue
	vocabulary vocabulary
	kinds      []*kind
	// donors holds, for each field, the first accepted struct that had it.
	donors map[*field]site
}

// A kind is one version of a kind, and the accepted objects made for it so far.
type kind struct {
	resource apiserver.Resource
	root     *schema
	seeds    []*manifest.Node
	// fields are all those of the kind's structs, outermost first. Those that are only found in a status are marked.
	fields   []*field
	inStatus map[*field]bool
	pool     []*specimen
	reached  map[*field]bool
	// refusals holds the last reason that the server gave for not accepting a field.
	refusals map[*field]cases.Cause
}

// New returns a generator with no kinds.
func New(judge Judge, release apis.Release, seed uint64) (*Generator, error) {
	words, err := readVocabulary()
	return &Generator{
		judge: judge, random: rand.New(rand.NewPCG(seed, uint64(release))), //nolint:gosec // cases must repeat
		scheme: apis.NewScheme(), catalogue: catalogue{release, map[*apis.Type]*schema{}},
		vocabulary: words, donors: map[*field]site{},
	}, err
}

// Documents parses a stream of manifests.
func Documents(text []byte) ([]*manifest.Node, error) {
	var roots []*manifest.Node
	for _, chunk := range manifest.Split(text) {
		doc, err := manifest.Parse(chunk)
		if err != nil {
			return nil, err
		}
		if doc.Root != nil {
			roots = append(roots, doc.Root)
		}
	}
	return roots, nil
}

// GVKOf returns the type that an object names.
func GVKOf(object *manifest.Node) apis.GVK {
	return apis.ParseGVK(object.Get("apiVersion").Str(), object.Get("kind").Str())
}

func isTypeField(name string) bool { return name == "apiVersion" || name == "kind" }

// AddBuiltins adds each wanted version that the release serves by default and that can be created.
// It returns those for which there is no seed, among the built-in ones and the extra ones.
func (g *Generator) AddBuiltins(wanted func(apis.GVK) bool, extraSeeds []*manifest.Node) (unseeded []apis.GVK, err error) {
	all, err := Documents(seedsText)
	if err != nil {
		return nil, fmt.Errorf("seeds.yaml: %w", err)
	}
	all = append(all, extraSeeds...)
	for _, version := range apis.BuiltinVersions() {
		if !version.ServedByDefaultIn(g.catalogue.release) || version.Resource == "" || version.Kind == "ComponentStatus" || !wanted(version.GVK) {
			continue
		}
		seeds := slices.DeleteFunc(slices.Clone(all), func(seed *manifest.Node) bool {
			written := g.scheme.Version(GVKOf(seed))
			return written == nil || written.Hub != version.Hub
		})
		if len(seeds) == 0 {
			unseeded = append(unseeded, version.GVK)
			continue
		}
		g.add(apiserver.Resource{GVK: version.GVK, Plural: version.Resource, Namespaced: version.Namespaced}, g.catalogue.schema(version.Schema()), seeds)
	}
	// Pods are grown first, so that the workloads can borrow their specs.
	if i := slices.IndexFunc(g.kinds, func(k *kind) bool { return k.resource.Kind == "Pod" }); i >= 0 {
		g.kinds[0], g.kinds[i] = g.kinds[i], g.kinds[0]
	}
	return unseeded, nil
}

func (g *Generator) add(resource apiserver.Resource, root *schema, seeds []*manifest.Node) {
	k := &kind{resource: resource, root: root, inStatus: map[*field]bool{}, reached: map[*field]bool{}, refusals: map[*field]cases.Cause{}}
	for _, seed := range seeds {
		seed = pruned(seed, root)
		seed.Set("apiVersion", manifest.NewString(resource.APIVersion()))
		seed.Set("kind", manifest.NewString(resource.Kind))
		k.seeds = append(k.seeds, seed)
	}
	seen := map[*schema]bool{}
	statuses := k.listFields([]*schema{root}, seen, false)
	k.listFields(statuses, seen, true)
	g.kinds = append(g.kinds, k)
}

// listFields adds the fields below some structs, breadth first, and returns the statuses that it left out.
func (k *kind) listFields(queue []*schema, seen map[*schema]bool, inStatus bool) (statuses []*schema) {
	for ; len(queue) > 0; queue = queue[1:] {
		s := queue[0]
		if seen[s] {
			continue
		}
		seen[s] = true
		for _, f := range s.fields {
			if s == k.root && isTypeField(f.name) {
				continue
			}
			k.fields, k.inStatus[f] = append(k.fields, f), inStatus
			switch {
			case f.foreign:
			case f.name == "status" && !inStatus:
				statuses = append(statuses, f.schema.innermost())
			default:
				queue = append(queue, f.schema.innermost())
			}
		}
	}
	return statuses
}

// Resource returns where a version that was added is created.
func (g *Generator) Resource(gvk apis.GVK) apiserver.Resource {
	return g.kinds[slices.IndexFunc(g.kinds, func(k *kind) bool { return k.resource.GVK == gvk })].resource
}

// ask judges an object. It is safe for concurrent use, and does not record the case.
func (g *Generator) ask(ctx context.Context, k *kind, object *manifest.Node, changed ...string) (*cases.Case, error) {
	answer, err := g.judge.Ask(ctx, k.resource, object)
	return &cases.Case{APIVersion: k.resource.APIVersion(), Kind: k.resource.Kind, Changed: changed, Answer: answer, Object: object.AppendJSON(nil)}, err
}

func pick[T any](random *rand.Rand, from []T) T { return from[random.IntN(len(from))] }

func (g *Generator) chance(percent int) bool { return g.random.IntN(100) < percent }
