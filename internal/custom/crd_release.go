package custom

import (
	"slices"
	"strings"

	"github.com/google/cel-go/cel"
	"k8s.io/apimachinery/pkg/util/version"
	"k8s.io/apiserver/pkg/cel/environment"

	"github.com/kconv/kconv/internal/memo"
	"github.com/kconv/kconv/pkg/apis"
	"github.com/kconv/kconv/pkg/apis/view"
	"github.com/kconv/kconv/pkg/diag"
	"github.com/kconv/kconv/pkg/manifest"
)

// ruleEnvironments finds the CEL rules that are too new for a release. Upstream's validator compiles them with
// the functions of its own release only.
type ruleEnvironments struct {
	byRelease memo.Map[apis.Release, *ruleEnvironment]
}

type ruleEnvironment struct {
	env *cel.Env
	// suspects are pieces of text, one of which a rule must hold to use anything that the release lacks.
	suspects []string
	lacking  memo.Map[string, string]
}

func newRuleEnvironment(release apis.Release) *ruleEnvironment {
	newest, target := environment.DefaultCompatibilityVersion(), compatibilityVersion(release)
	if target.AtLeast(version.MajorMinor(newest.Major(), newest.Minor())) {
		return nil
	}
	env, err := environment.MustBaseEnvSet(target).NewExpressionsEnv().Extend(cel.Variable("self", cel.DynType), cel.Variable("oldSelf", cel.DynType))
	if err != nil {
		return nil
	}
	e := &ruleEnvironment{env: env}
	all := environment.MustBaseEnvSet(newest).NewExpressionsEnv()
	for name := range all.Functions() {
		if !env.HasFunction(name) {
			e.suspects = append(e.suspects, strings.Trim(name, "_"))
		}
	}
	for _, macro := range all.Macros() {
		if !slices.ContainsFunc(env.Macros(), func(own cel.Macro) bool { return own.MacroKey() == macro.MacroKey() }) {
			e.suspects = append(e.suspects, macro.Function())
		}
	}
	return e
}

func (r *ruleEnvironments) check(pass *apis.Pass, rules *manifest.Node) {
	e := r.byRelease.Get(pass.Release, func() *ruleEnvironment { return newRuleEnvironment(pass.Release) })
	if e == nil {
		return
	}
	for _, rule := range rules.Items() {
		for _, expression := range []*manifest.Node{rule.Get("rule"), rule.Get("messageExpression")} {
			text := expression.Str()
			if !slices.ContainsFunc(e.suspects, func(suspect string) bool { return strings.Contains(text, suspect) }) {
				continue
			}
			if lacking := e.lacking.Get(text, func() string { return e.findLacking(text) }); lacking != "" {
				pass.Errorf(diag.InvalidExpression, view.Of(expression), "the expression uses %s, which Kubernetes %s does not offer to a new CRD", lacking, pass.Release).
					Helpf("rewrite it, or name a later release with --kubernetes-version")
			}
		}
	}
}

// findLacking names what an expression uses and the release lacks. With self untyped, other faults prove nothing.
func (e *ruleEnvironment) findLacking(expression string) string {
	_, issues := e.env.Compile(expression)
	for _, issue := range issues.Errors() {
		for _, prefix := range []string{"undeclared reference to '", "unsupported syntax '"} {
			if rest, ok := strings.CutPrefix(issue.Message, prefix); ok {
				name, _, _ := strings.Cut(rest, "'")
				return manifest.QuoteText(name)
			}
		}
	}
	return ""
}
