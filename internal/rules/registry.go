// Package rules describes every rule that kconv has, and runs those that go beyond the API server's verdict.
//
// All and Lookup are the registry behind "kconv explain", docs/rules.md, SARIF and the configuration's
// checks. A Set is the rules of one run.
package rules

import (
	"embed"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"sync"

	yaml "go.yaml.in/yaml/v3"

	"github.com/kconv/kconv/internal/rules/checkfile"
	"github.com/kconv/kconv/pkg/diag"
	"github.com/kconv/kconv/pkg/manifest"
	embedded "github.com/kconv/kconv/rules"
)

// A Rule describes a kind of finding.
type Rule struct {
	Name diag.Rule `json:"name" yaml:"name"`
	// Severity is the usual one, unless the configuration says otherwise.
	Severity diag.Severity `json:"severity" yaml:"severity"`
	// Pack is the name that switches the rule on. It is empty for a rule that is on by default.
	Pack string `json:"pack,omitempty" yaml:"pack"`
	// Summary says in one sentence what the rule finds. Reason says why that matters, in Markdown.
	Summary string `json:"summary" yaml:"summary"`
	Reason  string `json:"reason,omitempty" yaml:"reason"`
	Fix     Safety `json:"fix,omitempty" yaml:"fix"`
	// Bad is YAML that the rule reports, and Good is YAML that it does not. A rule that is not about
	// what a manifest says has neither.
	Bad  string `json:"bad,omitempty" yaml:"bad"`
	Good string `json:"good,omitempty" yaml:"good"`
	// Target is "pod" or "container" if an example with no kind is only that part of a manifest.
	Target string `json:"target,omitempty" yaml:"target"`
	// Command holds the arguments under which the examples hold, if "lint" and the pack are not enough.
	Command string `json:"command,omitempty" yaml:"command"`
	// Topic is the heading under which the rule is listed.
	Topic string `json:"topic,omitempty" yaml:"-"`
}

// Safety says whether "lint --fix" mends a rule's findings.
type Safety string

// The degrees of safety.
const (
	NoFix     Safety = ""
	SafeFix   Safety = "safe"
	UnsafeFix Safety = "unsafe"
	// MixedFix is safe for some findings, and for others unsafe or missing.
	MixedFix Safety = "mixed"
)

// The packs.
const (
	References  = "references"
	Security    = "security"
	Reliability = "reliability"
	Baseline    = "pod-security-baseline"
	Restricted  = "pod-security-restricted"
)

// Packs returns the names of the packs.
func Packs() []string { return []string{References, Security, Reliability, Baseline, Restricted} }

// about describes the rules that are written in Go, a file per topic.
//
//go:embed about/*.yaml
var about embed.FS

// registry is read on first use, which a run with no configuration and no pack never comes to.
var registry = sync.OnceValue(func() []Rule {
	var all []Rule
	for _, name := range must(fs.Glob(about, "about/*.yaml")) {
		var file struct {
			Topic string `yaml:"topic"`
			Rules []Rule `yaml:"rules"`
		}
		if err := yaml.Unmarshal(must(about.ReadFile(name)), &file); err != nil {
			panic(fmt.Errorf("%s: %w", name, err))
		}
		for _, rule := range file.Rules {
			rule.Topic = file.Topic
			all = append(all, rule)
		}
	}
	for _, pack := range Packs() {
		for _, check := range packChecks(pack) {
			all = append(all, describe(check, pack))
		}
	}
	// Rules that are on by default keep the order of their topics, and the others follow by pack.
	slices.SortStableFunc(all, func(a, b Rule) int { return slices.Index(Packs(), a.Pack) - slices.Index(Packs(), b.Pack) })
	return all
})

// All returns every built-in rule: those that are on by default by topic, then each pack's.
func All() []Rule { return slices.Clone(registry()) }

// Lookup returns the built-in rule with a name.
func Lookup(name string) (Rule, bool) {
	all := registry()
	if i := slices.IndexFunc(all, func(r Rule) bool { return string(r.Name) == name }); i >= 0 {
		return all[i], true
	}
	return Rule{}, false
}

// Names returns the names of the built-in rules, sorted.
func Names() []string {
	var names []string
	for _, rule := range registry() {
		names = append(names, string(rule.Name))
	}
	slices.Sort(names)
	return names
}

// Optional returns what can be switched on: the packs, and then their rules.
func Optional() []string {
	names := Packs()
	for _, rule := range registry() {
		if rule.Pack != "" && rule.Pack != string(rule.Name) {
			names = append(names, string(rule.Name))
		}
	}
	return names
}

// packChecks returns the checks of a pack that are written as data.
func packChecks(pack string) []*checkfile.Check {
	name := "packs/" + pack + ".yaml"
	text, err := embedded.Packs.ReadFile(name)
	if err != nil {
		return nil // the pack is all Go
	}
	checks := must(checkfile.Parse(name, text))
	for _, check := range checks {
		check.Trusted = true
	}
	return checks
}

func describe(check *checkfile.Check, pack string) Rule {
	rule := Rule{
		Name: check.Name, Severity: check.Severity, Pack: pack, Summary: strings.TrimSpace(check.Summary),
		Reason: check.Reason, Bad: exampleText(check.Bad), Good: exampleText(check.Good),
	}
	if target := check.Targets[0]; target == checkfile.TargetPod || target == checkfile.TargetContainer {
		rule.Target = target
	}
	return rule
}

func exampleText(example *manifest.Node) string {
	if example == nil || example.Kind == manifest.String {
		return example.Str()
	}
	return string(example.AppendYAML(nil))
}

// must is for the embedded files, which the tests read.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
