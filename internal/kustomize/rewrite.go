package kustomize

import (
	"errors"
	"slices"

	"github.com/kconv/kconv/pkg/manifest"
)

// A change puts a value in the place of a written node.
type change struct{ written, value *manifest.Node }

func changesOf(s, adapted *step) []change {
	var changes []change
	// Only a selector's own values change; other steps may lie below it.
	for _, entry := range s.selector.Entries() {
		if value := adapted.selector.Get(entry.Key); !entry.Equal(value) {
			changes = append(changes, change{entry, value})
		}
	}
	if !s.body.Equal(adapted.body) {
		changes = append(changes, change{s.body, adapted.body})
	}
	return changes
}

// A draft is a document with the changes made so far, and the steps that they are for.
type draft struct {
	root  *manifest.Node
	steps []*step
}

// rewrite returns the new text of every document that holds an adapted step. If one cannot be rewritten,
// it refuses the resources that need it.
func (p *planner) rewrite() map[place][]byte {
	drafts := map[*source]*draft{}
	var order []*source
	values := map[*manifest.Node]*manifest.Node{}
	put := func(c change, steps ...*step) {
		home := p.homes[c.written.Root()]
		if drafts[home] == nil {
			drafts[home], order = &draft{root: home.Root.Clone()}, append(order, home)
		}
		d := drafts[home]
		d.steps = append(d.steps, steps...)
		if values[c.written] = c.value; c.written == home.Root {
			d.root = c.value
		} else {
			d.root.Find(c.written).Replace(c.value.Clone())
		}
	}
	p.eachStep(func(s *step) {
		if adapted := p.adapted[s]; adapted != nil {
			for _, c := range changesOf(s, adapted) {
				put(c, s)
			}
		}
	})
	p.verifySharedFiles(values)

	texts := map[place][]byte{}
	inlined := map[*manifest.Node][]manifest.Chunk{}
	// Inline patches come first, since each changes a string in the document around it.
	for _, inline := range []bool{true, false} {
		for _, home := range slices.Clone(order) {
			if d := drafts[home]; inline == (home.host != nil) {
				text, err := home.rewrite(d.root)
				if err != nil {
					p.refuseAll(d.steps, "%s must change with it, but cannot be edited: %v", p.line(home.Root), err)
				} else if inline {
					inlined[home.host] = home.spliced(inlined[home.host], text)
					put(change{home.host, manifest.NewString(string(manifest.Join(inlined[home.host])))}, d.steps...)
				} else {
					texts[place{home.path, home.Line, home.Indent}] = text
				}
			}
		}
	}
	return texts
}

// verifySharedFiles refuses a change to a patch file that another kustomization uses as it is.
func (p *planner) verifySharedFiles(values map[*manifest.Node]*manifest.Node) {
	users := map[*manifest.Node][]*step{}
	p.eachStep(func(s *step) { users[s.body] = append(users[s.body], s) })
	p.eachStep(func(s *step) {
		value := values[s.body]
		if adapted := p.adapted[s]; value != nil && (adapted == nil || !adapted.body.Equal(value)) {
			p.refuseAll(users[s.body], "%s is also used for an object that is not converted with it", p.line(s.body))
		}
	})
}

func (p *planner) eachStep(visit func(*step)) {
	for _, k := range p.all {
		for _, s := range slices.Concat(k.before.steps, k.after.steps) {
			visit(s)
		}
	}
}

func (p *planner) refuseAll(steps []*step, format string, args ...any) {
	for _, s := range steps {
		for _, r := range p.movers[s] {
			p.refuse(r, format, args...)
		}
	}
}

func (s *source) rewrite(target *manifest.Node) ([]byte, error) {
	if s.Root.Dig("sops", "mac").IsSet() {
		return nil, errors.New("it is encrypted with SOPS")
	}
	if slices.ContainsFunc(s.Oddities, func(o manifest.Oddity) bool { return o.Kind == manifest.DuplicateKey }) {
		return nil, errors.New("it has a duplicate key")
	}
	return s.Rewrite(target)
}

// spliced returns the chunks of an inline string, with this document's text replaced.
func (s *source) spliced(chunks []manifest.Chunk, text []byte) []manifest.Chunk {
	if chunks == nil {
		chunks = manifest.Split([]byte(s.host.Text))
	}
	for i, chunk := range chunks {
		if chunk.Line == s.Line && chunk.Indent == s.Indent {
			chunks[i].Text = text
		}
	}
	return chunks
}
