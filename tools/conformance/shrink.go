package main

import (
	"context"

	"github.com/kconv/kconv/pkg/apis"
	"github.com/kconv/kconv/pkg/manifest"
	"github.com/kconv/kconv/tools/conformance/cases"
)

// An asker gives the server's answer for an object.
type asker func(context.Context, apis.GVK, *manifest.Node) (cases.Answer, error)

type shrinker struct {
	ask     asker
	linter  *cases.Linter
	grouper *cases.Grouper
}

// mostShrinkSteps bounds the time that one large object can take.
const mostShrinkSteps = 200

// shrink removes whatever it can from an object, outermost first, while the disagreement stays the same.
func (s shrinker) shrink(ctx context.Context, r *cases.Result) (*cases.Result, error) {
	object, err := manifest.FromJSON(r.Object)
	if err != nil {
		return nil, err
	}
	object = object.Fresh()
	queue := append([]*manifest.Node(nil), object.Children...)
	for step := 0; step < len(queue) && step < mostShrinkSteps; step++ {
		n := queue[step]
		parent, index := n.Parent, n.Index()
		if parent == object && (n.Key == "apiVersion" || n.Key == "kind") {
			continue
		}
		n.Detach()
		smaller, err := s.judge(ctx, r.Case, object)
		if err != nil {
			return nil, err
		}
		if smaller.Outcome == r.Outcome && len(smaller.Causes) <= len(r.Causes) && s.grouper.Topic(smaller) == s.grouper.Topic(r) {
			r = smaller
		} else {
			parent.Insert(index, n.Key, n)
			queue = append(queue, n.Children...)
		}
	}
	return r, nil
}

func (s shrinker) judge(ctx context.Context, from *cases.Case, object *manifest.Node) (*cases.Result, error) {
	answer, err := s.ask(ctx, from.GVK(), object)
	if err != nil {
		return nil, err
	}
	c := &cases.Case{APIVersion: from.APIVersion, Kind: from.Kind, Answer: answer, Object: object.AppendJSON(nil)}
	results, err := s.linter.Compare(ctx, []*cases.Case{c})
	if err != nil {
		return nil, err
	}
	return results[0], nil
}
