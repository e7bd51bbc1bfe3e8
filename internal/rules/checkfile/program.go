package checkfile

import (
	"fmt"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/types"
	"github.com/xeipuuv/gojsonschema"

	"github.com/kconv/kconv/internal/rules/workload"
	"github.com/kconv/kconv/pkg/apis"
	"github.com/kconv/kconv/pkg/apis/view"
	"github.com/kconv/kconv/pkg/manifest"
)

// A Program is checks that are ready to run, from many goroutines at once.
type Program struct{ checks []compiled }

type compiled struct {
	*Check
	condition, requirement cel.Program
	shape                  *gojsonschema.Schema
}

// NewProgram compiles checks.
func NewProgram(checks []*Check) (*Program, error) {
	env, err := newEnvironment()
	if err != nil {
		return nil, err
	}
	p := &Program{checks: make([]compiled, len(checks))}
	for i, check := range checks {
		c := &p.checks[i]
		c.Check = check
		if c.condition, err = check.compile(env, check.when); err != nil {
			return nil, err
		}
		if c.requirement, err = check.compile(env, check.cel); err != nil {
			return nil, err
		}
		if c.shape, err = check.compileSchema(); err != nil {
			return nil, err
		}
	}
	return p, nil
}

// Run reports each check that an object fails.
func (p *Program) Run(pass *apis.Pass, o workload.Object) {
	s := newScope(pass, o)
	for i := range p.checks {
		p.checks[i].run(pass, o, s)
	}
}

func newScope(pass *apis.Pass, o workload.Object) *scope {
	pod := o.Pod.Raw()
	return &scope{object: o.Root, pod: pod.Get("spec"), podMetadata: pod.Get("metadata"), release: pass.Release}
}

func (c *compiled) run(pass *apis.Pass, o workload.Object, s *scope) {
	switch c.Targets[0] {
	case TargetPod:
		c.runOn(pass, s, s.pod)
	case TargetContainer:
		if s.pod != nil {
			for container := range workload.Containers(o.Pod.Spec()) {
				s.container = container.Raw()
				c.runOn(pass, s, s.container)
			}
			s.container = nil
		}
	default:
		if c.fits(o.Kind) {
			c.runOn(pass, s, o.Root)
		}
	}
}

func (c *compiled) runOn(pass *apis.Pass, s *scope, target *manifest.Node) {
	if target = target.Dig(c.each...); !target.IsSet() {
		return
	}
	if c.each == nil {
		c.judge(pass, s, target)
		return
	}
	for _, item := range target.Children {
		c.judge(pass, s, item)
	}
}

func (c *compiled) judge(pass *apis.Pass, s *scope, self *manifest.Node) {
	s.self = self
	if c.condition != nil && c.evaluate(pass, s, c.condition) != yes {
		return
	}
	if c.requirement != nil {
		if c.evaluate(pass, s, c.requirement) == no {
			c.report(pass, s, follow(view.Of(self), c.path))
		}
		return
	}
	if self.Within(manifest.Unknown | manifest.Faulty | manifest.Stray) {
		return
	}
	found, err := breaches(c.shape, self)
	if err != nil {
		c.reportFailure(pass, s, err)
	}
	for _, b := range found {
		// The breach is in a copy of self; the finding belongs in the object.
		f := c.report(pass, s, sameIn(self, b.at)).Given(b.at)
		if f.Help == "" {
			f.Help = b.detail
		}
	}
}

// sameIn returns the place in a tree that has the same path as a place in a copy of it.
func sameIn(original *manifest.Node, inCopy view.Place) view.Place {
	node, missing := inCopy.Anchor()
	place := view.Of(original)
	switch {
	case node.Parent == nil:
	case node.Parent.Kind == manifest.List:
		place = view.Of(sameIn(original, view.Of(node.Parent)).Raw().Children[node.Index()])
	default:
		place = sameIn(original, view.Of(node.Parent)).Field(node.Key)
	}
	return follow(place, missing)
}

type verdict uint8

const (
	undecided verdict = iota
	yes
	no
)

// evaluate reports an expression that fails to run, since a policy must not pass by accident.
func (c *compiled) evaluate(pass *apis.Pass, s *scope, program cel.Program) verdict {
	result, _, err := program.Eval(s)
	switch {
	case err != nil:
		c.reportFailure(pass, s, err)
	case result == types.True:
		return yes
	case result == types.False:
		return no
	case !types.IsUnknown(result):
		c.reportFailure(pass, s, fmt.Errorf("it gave a %s, not true or false", result.Type().TypeName()))
	}
	return undecided
}

func (c *compiled) reportFailure(pass *apis.Pass, s *scope, err error) {
	f := c.report(pass, s, follow(view.Of(s.self), c.path))
	if f.Help = "the check could not be evaluated"; !s.object.Holds(manifest.Sensitive) {
		f.Help += ": " + err.Error() // it may quote a value
	}
}

func (c *compiled) report(pass *apis.Pass, s *scope, at view.Place) *apis.Finding {
	f := &apis.Finding{Rule: c.Name, Severity: c.Severity, At: at, Message: c.message.render(s), Help: c.help.render(s)}
	pass.Adopt(f)
	return f
}
