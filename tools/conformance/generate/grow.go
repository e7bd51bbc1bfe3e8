package generate

import (
	"context"
	"slices"

	"github.com/kconv/kconv/pkg/apis"
	"github.com/kconv/kconv/pkg/manifest"
	"github.com/kconv/kconv/tools/conformance/cases"
)

const (
	triesPerField = 9
	// largestGrown is the number of fields past which an object is no longer grown further.
	largestGrown = 70
)

// Grow tries to get every field of every kind into an object that the server accepts.
func (g *Generator) Grow(ctx context.Context) error {
	for _, k := range g.kinds {
		for _, seed := range k.seeds {
			kept, _, err := g.try(ctx, k, seed)
			if err != nil {
				return err
			}
			if kept != nil {
				kept.isSeed = true
			}
		}
		for _, f := range k.fields {
			for try := 0; try < triesPerField && !k.reached[f] && !f.foreign; try++ {
				if err := g.reach(ctx, k, f, try); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// try records the server's answer for an object, and keeps the object if it is accepted.
func (g *Generator) try(ctx context.Context, k *kind, object *manifest.Node, changed ...string) (*specimen, *cases.Case, error) {
	c, err := g.ask(ctx, k, object, changed...)
	if err != nil {
		return nil, nil, err
	}
	g.Cases = append(g.Cases, c)
	if c.Verdict != cases.Accepted {
		return nil, c, nil
	}
	return g.keep(k, object, len(c.Warnings) > 0), c, nil
}

// reach makes one attempt at a field. The first borrows from another kind, if one has the field.
func (g *Generator) reach(ctx context.Context, k *kind, f *field, try int) error {
	if donor, ok := g.donors[f]; ok && try == 0 {
		if graft := g.graft(k, donor); graft != nil {
			_, _, err := g.try(ctx, k, graft.Root(), graft.PathFrom(nil))
			return err
		}
	}
	sites := sitesOf(k.pool, f.owner, anywhere)
	if len(sites) == 0 {
		return nil
	}
	at := pick(g.random, sites)
	if other := pick(g.random, sites); other.size < at.size {
		at = other
	}
	owner := at.draft()
	before := len(owner.Children)
	g.makeRoom(owner, f, try)
	onlyGrows := len(owner.Children) == before
	value := owner.Set(f.name, g.plausible(f, f.schema, 0))
	kept, c, err := g.try(ctx, k, owner.Root(), value.PathFrom(nil))
	switch {
	case err != nil:
		return err
	case kept == nil:
		k.refusals[f] = c.Causes[0]
	case onlyGrows && !at.isSeed && kept.warned == at.warned && kept.size <= largestGrown:
		k.pool = slices.DeleteFunc(k.pool, func(s *specimen) bool { return s == at.specimen })
	}
	return nil
}

// makeRoom removes, on most tries after the first, some of the fields that a new one may be an alternative to.
func (g *Generator) makeRoom(owner *manifest.Node, f *field, try int) {
	owner.Children = slices.DeleteFunc(owner.Children, func(entry *manifest.Node) bool {
		switch rival := f.owner.field(entry.Key); {
		case rival == nil || rival.required || owner.Parent == nil || try%3 == 0:
			return false
		case try < 3:
			return f.schema.shape == apis.Struct && rival.schema.shape == apis.Struct && rival.name != "metadata"
		default:
			return rival.name != "name" && g.chance(60)
		}
	})
}

// graft lays the largest struct around a donor that a kind also has over that kind's own, and returns it in its draft.
func (g *Generator) graft(k *kind, donor site) *manifest.Node {
	var from *manifest.Node
	var sites []site
	seeds := slices.DeleteFunc(slices.Clone(k.pool), func(s *specimen) bool { return !s.isSeed })
	for n := donor.node; n.Parent != nil; n = n.Parent {
		if found := sitesOf(seeds, donor.schemas[n], anywhere); len(found) > 0 {
			from, sites = n, found
		}
	}
	if from == nil {
		return nil
	}
	onto := pick(g.random, sites).draft()
	for _, entry := range from.Children {
		// These two follow each kind's own rules.
		if (entry.Key != "name" && entry.Key != "restartPolicy") || onto.Get(entry.Key) == nil {
			onto.Set(entry.Key, entry.Fresh())
		}
	}
	return onto
}

// Coverage says how many of a kind's fields were in an object that the server accepted.
// A field of a struct counts once per kind, wherever the struct occurs.
type Coverage struct {
	Version        apis.GVK
	Fields, Hidden int
	// Refused are the fields that the server never accepted. Hidden counts those that lie below them.
	Refused []Refusal
}

// A Refusal is a field and the server's last reason not to accept it.
type Refusal struct {
	Field string
	Cause cases.Cause
}

// Reached counts the fields that were accepted.
func (c Coverage) Reached() int { return c.Fields - c.Hidden - len(c.Refused) }

// Coverage returns that of each kind.
func (g *Generator) Coverage() []Coverage {
	var all []Coverage
	for _, k := range g.kinds {
		c := Coverage{Version: k.resource.GVK}
		for _, f := range k.fields {
			if f.foreign {
				continue
			}
			c.Fields++
			switch cause, tried := k.refusals[f]; {
			case k.reached[f]:
			case tried:
				c.Refused = append(c.Refused, Refusal{f.String(), cause})
			default:
				c.Hidden++
			}
		}
		all = append(all, c)
	}
	return all
}
