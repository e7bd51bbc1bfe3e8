package checkfile

import (
	"cmp"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/kconv/kconv/internal/rulefile"
	"github.com/kconv/kconv/pkg/diag"
	"github.com/kconv/kconv/pkg/manifest"
)

type parser struct{ *rulefile.File }

// Parse reads the checks of a rule file. One that holds only migrations has none.
func Parse(name string, text []byte) ([]*Check, error) {
	file, err := rulefile.Open(name, text)
	if err != nil {
		return nil, err
	}
	var checks []*Check
	for _, entry := range file.Section("checks") {
		checks = append(checks, (&parser{file}).check(entry))
	}
	if err := file.Err(); err != nil {
		return nil, err
	}
	return checks, nil
}

// text returns the string under a key, or nil if there is none.
func (p *parser) text(parent *manifest.Node, key string) *manifest.Node {
	n := parent.Get(key)
	if n != nil && n.Kind != manifest.String {
		p.Failf(n, "%s must be a string, not %s", key, n.Kind)
	}
	return n
}

func (p *parser) check(entry *manifest.Node) *Check {
	p.Keys(entry, "a check", nil, "name", "severity", "summary", "target", "each", "when", "cel", "schema", "path", "message", "help", "reason", "examples")
	for _, key := range []string{"name", "target", "message"} {
		if n := entry.Get(key); !n.IsSet() || (n.Kind == manifest.String && n.Text == "") {
			p.Failf(entry, "a check needs a %s", key)
		}
	}
	c := &Check{
		Name:    diag.Rule(p.text(entry, "name").Str()),
		Summary: cmp.Or(p.text(entry, "summary").Str(), entry.Get("message").Str()),
		Reason:  strings.TrimSpace(p.text(entry, "reason").Str()),
		Targets: p.targets(entry.Get("target")),
		each:    p.path(entry, "each"), path: p.path(entry, "path"),
		when: p.text(entry, "when"), cel: p.text(entry, "cel"), schema: entry.Get("schema"),
		message: p.template(entry, "message"), help: p.template(entry, "help"),
		entry: entry, file: p.File,
	}
	if p.Err() == nil && validation.IsDNS1123Label(string(c.Name)) != nil {
		p.Failf(entry.Get("name"), "%s is not a rule name; use lower-case words joined by dashes", entry.Get("name").Quote())
	}
	var err error
	if c.Severity, err = diag.ParseSeverity(cmp.Or(p.text(entry, "severity").Str(), string(diag.Warning))); err != nil {
		p.Failf(entry.Get("severity"), "%v", err)
	}
	if (c.cel == nil) == (c.schema == nil) {
		p.Failf(entry, "a check needs either cel or schema, and not both")
	}
	if examples := entry.Get("examples"); examples != nil {
		p.Keys(examples, "examples", nil, "bad", "good")
		c.Bad, c.Good = examples.Get("bad"), examples.Get("good")
	}
	return c
}

func (p *parser) targets(n *manifest.Node) []string {
	if n == nil {
		return nil
	}
	items := n.Items()
	if len(items) == 0 {
		items = []*manifest.Node{n}
	}
	var targets []string
	for _, item := range items {
		switch target := item.Str(); {
		case target == TargetAny || target == TargetPod || target == TargetContainer:
			if len(items) > 1 {
				p.Failf(item, "the target %s cannot be listed with others", target)
			}
		case target == "" || target[0] < 'A' || target[0] > 'Z' || strings.ContainsAny(target, "/ ,"):
			p.Failf(item, "%s is not a target; use pod, container, any, or a kind such as Service or Certificate.cert-manager.io", item.Quote())
		}
		targets = append(targets, item.Str())
	}
	return targets
}

func (p *parser) path(parent *manifest.Node, key string) []string {
	n := p.text(parent, key)
	keys, ok := splitPath(n.Str())
	if !ok {
		p.Failf(n, "%s is not a path of keys, such as spec.ports or metadata.labels[example.com/team]", n.Quote())
	}
	return keys
}

// splitPath reads a path as findings show it, without list indexes.
func splitPath(path string) (keys []string, ok bool) {
	for path != "" {
		var key string
		if rest, bracketed := strings.CutPrefix(path, "["); bracketed {
			if key, path, ok = strings.Cut(rest, "]"); !ok {
				return nil, false
			}
		} else if end := strings.IndexAny(path, ".["); end >= 0 {
			key, path = path[:end], path[end:]
		} else {
			key, path = path, ""
		}
		if strings.Trim(key, "*0123456789") == "" {
			return nil, false
		}
		keys, path = append(keys, key), strings.TrimPrefix(path, ".")
	}
	return keys, true
}
