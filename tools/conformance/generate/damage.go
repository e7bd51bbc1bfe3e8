package generate

import (
	"context"
	"errors"
	"math"
	"slices"
	"sync"

	"github.com/kconv/kconv/pkg/manifest"
	"github.com/kconv/kconv/tools/conformance/cases"
)

// batchSize objects are sent at once. It is fixed, since what is made next depends on the answers.
const batchSize = 8

type aim struct {
	kind  *kind
	field *field
}

// aims are the fields to damage, with the running total of their weights.
type aims struct {
	list   []aim
	totals []float64
}

// listAims weighs the fields so that a struct that many kinds share does not crowd out the others.
func (g *Generator) listAims() aims {
	sharers := map[*field]float64{}
	for _, k := range g.kinds {
		for _, f := range k.fields {
			sharers[f]++
		}
	}
	var a aims
	total := 0.0
	for _, k := range g.kinds {
		for _, f := range k.fields {
			if len(sitesOf(k.pool, f.owner, anywhere)) == 0 {
				continue
			}
			weight := math.Pow(sharers[f], -0.75)
			switch {
			case f.foreign || k.inStatus[f]:
				weight /= 6
			case f.String() == "ObjectMeta.name" || f.String() == "ObjectMeta.generateName":
				weight = 1
			}
			total += weight
			a.list, a.totals = append(a.list, aim{k, f}), append(a.totals, total)
		}
	}
	return a
}

// A trial is a damaged object on its way to the server.
type trial struct {
	kind    *kind
	object  *manifest.Node
	changed []string
	result  *cases.Case
	err     error
}

// Damage adds count cases. Some that the server accepts are damaged again later.
func (g *Generator) Damage(ctx context.Context, count int) error {
	all := g.listAims()
	if len(all.list) == 0 {
		return errors.New("the server accepts no seed of the chosen kinds")
	}
	for ; count > 0; count -= batchSize {
		trials := make([]trial, min(count, batchSize))
		var asking sync.WaitGroup
		for i := range trials {
			at, _ := slices.BinarySearch(all.totals, g.random.Float64()*all.totals[len(all.totals)-1])
			t := &trials[i]
			*t = g.damaged(all.list[at])
			asking.Go(func() { t.result, t.err = g.ask(ctx, t.kind, t.object, t.changed...) })
		}
		asking.Wait()
		for _, t := range trials {
			if t.err != nil {
				return t.err
			}
			g.Cases = append(g.Cases, t.result)
			if t.result.Verdict == cases.Accepted && len(t.result.Warnings) == 0 && len(t.result.Object) < 4<<10 && g.chance(8) {
				g.keep(t.kind, t.object, false)
			}
		}
	}
	return nil
}

func (g *Generator) damaged(a aim) trial {
	sites := sitesOf(a.kind.pool, a.field.owner, func(n *manifest.Node) bool { return n.Get(a.field.name).IsSet() })
	if len(sites) == 0 || g.chance(25) {
		sites = sitesOf(a.kind.pool, a.field.owner, anywhere)
	}
	owner := pick(g.random, sites).draft()
	t := trial{kind: a.kind, object: owner.Root(), changed: []string{g.change(owner, a.field)}}
	if g.chance(20) {
		// A second change nearby finds the rules that tie two fields together.
		schemas := newSpecimen(t.object, a.kind.root).schemas
		for owner.Parent != nil && (schemas[owner] == nil || g.chance(30)) {
			owner = owner.Parent
		}
		if f := pick(g.random, schemas[owner].fields); owner.Parent != nil || !isTypeField(f.name) {
			t.changed = append(t.changed, g.change(owner, f))
		}
	}
	return t
}

// change alters one field of a struct, and returns its path.
func (g *Generator) change(owner *manifest.Node, f *field) string {
	path := manifest.JoinPath(owner.PathFrom(nil), f.name)
	value := owner.Get(f.name)
	if !value.IsSet() {
		if value = owner.Set(f.name, g.plausible(f, f.schema, 0)); g.chance(60) {
			return path
		}
	}
	if g.chance(12) {
		value.Detach()
	} else {
		g.spoil(value, f, f.schema)
	}
	return path
}
