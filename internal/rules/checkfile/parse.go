package checkfile

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/kconv/kconv/internal/suggest"
	"github.com/kconv/kconv/pkg/diag"
	"github.com/kconv/kconv/pkg/manifest"
)

const formatVersion = 1

// A parser keeps the first fault of a file, so that reading a field needs no error handling of its own.
type parser struct {
	*file
	err error
}

// Parse reads the checks of a rule file. One that holds only migrations has none.
func Parse(name string, text []byte) ([]*Check, error) {
	text, _, err := manifest.DecodeBytes(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	doc, err := manifest.ParseText(text)
	if syntax, ok := errors.AsType[*manifest.SyntaxError](err); ok {
		return nil, fmt.Errorf("%s:%d: %s", name, syntax.Line, syntax.Message)
	}
	if doc.Root == nil {
		return nil, fmt.Errorf("%s:1: the rule file is empty", name)
	}
	p := parser{file: &file{name: name, doc: doc}}
	p.header(doc.Root)
	var checks []*Check
	for _, entry := range doc.Root.Get("checks").Items() {
		checks = append(checks, p.check(entry))
	}
	if p.err != nil {
		return nil, p.err
	}
	return checks, nil
}

func (p *parser) failf(at *manifest.Node, format string, args ...any) {
	if p.err == nil {
		p.err = p.errorf(at, format, args...)
	}
}

func (p *parser) header(root *manifest.Node) {
	for _, oddity := range p.doc.Oddities {
		if oddity.Kind == manifest.DuplicateKey {
			p.failf(oddity.Entry, "the key %s is given twice", manifest.QuoteText(oddity.Entry.Key))
		}
	}
	switch version := root.Get("version"); {
	case version == nil:
		p.failf(root, "a rule file starts with version: %d", formatVersion)
	case version.Int() != formatVersion:
		p.failf(version, "this kconv reads rule files of version %d, not %s", formatVersion, version.Quote())
	}
	// The other keys of a file of migrations are for its own reader to judge.
	if root.Get("migrations") == nil {
		p.keys(root, "a rule file", "version", "checks", "migrations")
		if root.Get("checks") == nil {
			p.failf(root, "a rule file needs checks or migrations")
		}
	}
	if checks := root.Get("checks"); checks.IsSet() && checks.Kind != manifest.List {
		p.failf(checks, "checks must be a list, not %s", checks.Kind)
	}
}

func (p *parser) keys(n *manifest.Node, what string, known ...string) {
	if n.Kind != manifest.Map {
		p.failf(n, "%s must be a map, not %s", what, n.Kind)
	}
	for _, entry := range n.Entries() {
		if slices.Contains(known, entry.Key) {
			continue
		}
		advice := "it has " + strings.Join(known, ", ")
		if closest := suggest.Closest(entry.Key, known); closest != "" {
			advice = "did you mean " + closest + "?"
		}
		p.failf(entry, "%s has no key %s; %s", what, manifest.QuoteText(entry.Key), advice)
	}
}

// text returns the string under a key, or nil if there is none.
func (p *parser) text(parent *manifest.Node, key string) *manifest.Node {
	n := parent.Get(key)
	if n != nil && n.Kind != manifest.String {
		p.failf(n, "%s must be a string, not %s", key, n.Kind)
	}
	return n
}

func (p *parser) check(entry *manifest.Node) *Check {
	p.keys(entry, "a check", "name", "severity", "summary", "target", "each", "when", "cel", "schema", "path", "message", "help", "reason", "examples")
	for _, key := range []string{"name", "target", "message"} {
		if n := entry.Get(key); !n.IsSet() || (n.Kind == manifest.String && n.Text == "") {
			p.failf(entry, "a check needs a %s", key)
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
		entry: entry, file: p.file,
	}
	if p.err == nil && validation.IsDNS1123Label(string(c.Name)) != nil {
		p.failf(entry.Get("name"), "%s is not a rule name; use lower-case words joined by dashes", entry.Get("name").Quote())
	}
	var err error
	if c.Severity, err = diag.ParseSeverity(cmp.Or(p.text(entry, "severity").Str(), string(diag.Warning))); err != nil {
		p.failf(entry.Get("severity"), "%v", err)
	}
	if (c.cel == nil) == (c.schema == nil) {
		p.failf(entry, "a check needs either cel or schema, and not both")
	}
	if examples := entry.Get("examples"); examples != nil {
		p.keys(examples, "examples", "bad", "good")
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
				p.failf(item, "the target %s cannot be listed with others", target)
			}
		case target == "" || target[0] < 'A' || target[0] > 'Z' || strings.ContainsAny(target, "/ ,"):
			p.failf(item, "%s is not a target; use pod, container, any, or a kind such as Service or Certificate.cert-manager.io", item.Quote())
		}
		targets = append(targets, item.Str())
	}
	return targets
}

func (p *parser) path(parent *manifest.Node, key string) []string {
	n := p.text(parent, key)
	keys, ok := splitPath(n.Str())
	if !ok {
		p.failf(n, "%s is not a path of keys, such as spec.ports or metadata.labels[example.com/team]", n.Quote())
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
