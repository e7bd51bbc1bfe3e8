package checkfile

import (
	"strings"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/ext"
	"k8s.io/apiserver/pkg/cel/library"

	"github.com/kconv/kconv/pkg/apis"
	"github.com/kconv/kconv/pkg/manifest"
)

// costLimit is what an API server allows one expression of an admission policy.
const costLimit = 1_000_000

// treeVariables names the variables that are parts of the object.
func treeVariables() []string { return []string{"self", "object", "pod", "podMetadata", "container"} }

// A scope holds an expression's variables.
type scope struct {
	self, object, pod, podMetadata, container *manifest.Node
	release                                   apis.Release
}

func (s *scope) tree(name string) *manifest.Node {
	switch name {
	case "self":
		return s.self
	case "object":
		return s.object
	case "pod":
		return s.pod
	case "podMetadata":
		return s.podMetadata
	case "container":
		return s.container
	}
	return nil
}

// ResolveName gives CEL a variable. One that the target does not have is an empty map.
func (s *scope) ResolveName(name string) (any, bool) {
	if name == "release" {
		return types.Int(s.release), true
	}
	if n := s.tree(name); n.IsSet() {
		return valueOf(n), true
	}
	return mapValue{}, true
}

// Parent is part of cel.Activation.
func (*scope) Parent() cel.Activation { return nil }

// newEnvironment has the language and libraries of Kubernetes' admission policies, less those that need a server.
func newEnvironment() (*cel.Env, error) {
	options := []cel.EnvOption{
		cel.Variable("release", cel.IntType), cel.OptionalTypes(), cel.CrossTypeNumericComparisons(true),
		ext.Strings(), ext.Sets(), ext.TwoVarComprehensions(),
		library.Quantity(), library.Regex(), library.Lists(), library.URLs(), library.IP(), library.CIDR(),
	}
	for _, name := range treeVariables() {
		options = append(options, cel.Variable(name, cel.DynType))
	}
	return cel.NewEnv(options...)
}

// compile returns nil for an expression that is not there.
func (c *Check) compile(env *cel.Env, expression *manifest.Node) (cel.Program, error) {
	if expression == nil {
		return nil, nil
	}
	ast, issues := env.Compile(expression.Text)
	if issues.Err() != nil {
		first := issues.Errors()[0]
		return nil, c.file.Errorf(expression, "%s: %s, at %d:%d of the expression", expression.Key,
			strings.TrimSuffix(first.Message, " (in container '')"), max(first.Location.Line(), 1), max(first.Location.Column(), 0)+1)
	}
	if result := ast.OutputType(); result.Kind() != types.BoolKind && result.Kind() != types.DynKind {
		return nil, c.file.Errorf(expression, "%s must give true or false, not %s", expression.Key, result)
	}
	options := []cel.ProgramOption{cel.EvalOptions(cel.OptOptimize)}
	if !c.Trusted {
		options = append(options, cel.CostLimit(costLimit))
	}
	program, err := env.Program(ast, options...)
	if err != nil {
		return nil, c.file.Errorf(expression, "%s: %v", expression.Key, err)
	}
	return program, nil
}
