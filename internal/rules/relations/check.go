package relations

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/kconv/kconv/internal/rules/podsecurity"
	"github.com/kconv/kconv/internal/suggest"
	"github.com/kconv/kconv/pkg/diag"
	"github.com/kconv/kconv/pkg/manifest"
)

type checker struct {
	index
	enabled Enabled
	judges  map[podsecurity.Standard]*podsecurity.Judge
	emit    func(diag.Diagnostic)
}

// Check reports the faults between objects. The records are in the order of their files' names.
func Check(records []*Record, enabled Enabled, emit func(diag.Diagnostic)) {
	assignPlaces(records)
	c := checker{index{records, map[setKey]*set{}}, enabled, map[podsecurity.Standard]*podsecurity.Judge{}, emit}
	c.duplicates()
	enforces := slices.ContainsFunc(records, func(r *Record) bool { return r.kind == namespaceKind && r.unpack().enforces.Level != "" })
	for _, record := range records {
		if !record.refers && (!record.hasPods || (!enforces && len(enabled) == 0)) {
			continue
		}
		r := record.unpack()
		for i := range r.needs {
			if n := &r.needs[i]; n.member != "" {
				c.member(r, n)
			} else if enabled[n.rule] {
				c.existence(r, n)
			}
		}
		if r.selection != nil && !r.selection.selector.isEmpty() {
			c.selection(r)
		}
		if r.pods != nil && r.pods.digest != "" && enforces {
			c.podSecurity(r)
		}
		if r.pods != nil && len(enabled) > 0 && !r.pods.unsure {
			c.coverage(r)
		}
	}
}

// A finding is a diagnostic that is being put together.
type finding struct{ diag.Diagnostic }

func (r *object) location(site *Site) diag.Location {
	line := int(site.Line)
	return diag.Location{File: *r.file, Line: line, Column: int(site.Column), EndLine: line, EndColumn: int(site.EndColumn)}
}

func (r *object) warnf(rule diag.Rule, site *Site, format string, args ...any) *finding {
	version := r.version
	return &finding{diag.Diagnostic{
		Location: r.location(site), Path: site.Path, Excerpt: site.Excerpt, ExcerptIndent: int(site.ExcerptIndent),
		Subject: diag.Subject{APIVersion: version.APIVersion(), Kind: version.Kind, Namespace: r.namespace, Name: r.name},
		Rule:    rule, Severity: diag.Warning, Message: fmt.Sprintf(format, args...), Template: r.template,
	}}
}

func (f *finding) help(text string) *finding {
	f.Help = text
	return f
}

func (f *finding) see(other *object, message string) *finding {
	f.Related = append(f.Related, diag.Related{Location: other.location(&other.site), Path: other.site.Path, Message: message})
	return f
}

func (c *checker) report(f *finding) { c.emit(f.Diagnostic) }

// title names the object for a message.
func (r *object) title() string { return r.version.Kind + " " + manifest.QuoteText(r.name) }

func (r *object) has(member string) bool {
	_, found := slices.BinarySearch(r.members, member)
	return found || r.open
}

// offer says what could have been meant in the place of a missing member.
func (r *object) offer(wanted string) string {
	members := r.members
	const mostListed, mostCompared = 8, 200
	if closest := suggest.Closest(wanted, members[:min(len(members), mostCompared)]); closest != "" && strings.Trim(wanted, "0123456789") != "" {
		return "did you mean " + manifest.QuoteText(closest) + "?"
	}
	// A slip of indentation can turn a Secret's value into a key.
	if len(members) == 0 || len(members) > mostListed || r.kind == secretKind {
		return ""
	}
	var quoted []string
	for _, member := range members {
		quoted = append(quoted, quoteMember(member))
	}
	return "it has " + strings.Join(slices.Compact(quoted), ", ")
}

func quoteMember(member string) string {
	if len(member) <= len("65535") && strings.Trim(member, "0123456789") == "" {
		return member
	}
	return manifest.QuoteText(member)
}

func (c *checker) duplicates() {
	var inFile []*Record
	for rest := c.records; len(rest) > 0; {
		inFile = inFile[:0]
		for file := rest[0].place; len(rest) > 0 && rest[0].place == file; rest = rest[1:] {
			if !rest[0].repeatable {
				inFile = append(inFile, rest[0])
			}
		}
		inFile = sharingNames(inFile)
		slices.SortFunc(inFile, func(a, b *Record) int {
			if order := compareIdentity(a, b); order != 0 {
				return order
			}
			first, second := a.unpack().site, b.unpack().site
			return int(cmp.Or(first.Line-second.Line, first.Column-second.Column))
		})
		for i := 1; i < len(inFile); i++ {
			if compareIdentity(inFile[i-1], inFile[i]) == 0 {
				earlier, r := inFile[i-1].unpack(), inFile[i].unpack()
				c.report(r.warnf(DuplicateObject, &r.site, "%s is already defined on line %d, and this replaces it", r.title(), earlier.site.Line).
					see(earlier, "defined here before"))
			}
		}
	}
}

// sharingNames keeps the records whose name another has too, which spares sorting the rest.
func sharingNames(records []*Record) []*Record {
	if len(records) < 2 {
		return records
	}
	counts := make(map[string]int32, len(records))
	for _, r := range records {
		counts[r.ownName()]++
	}
	if len(counts) == len(records) {
		return records[:0]
	}
	return slices.DeleteFunc(records, func(r *Record) bool { return counts[r.ownName()] == 1 })
}

func compareIdentity(a, b *Record) int {
	aNamespace, aName := a.names()
	bNamespace, bName := b.names()
	return cmp.Or(strings.Compare(aName, bName), strings.Compare(aNamespace, bNamespace),
		strings.Compare(a.version.Kind, b.version.Kind), strings.Compare(a.version.Hub.Group, b.version.Hub.Group))
}

// member checks a key or a port against the nearest objects that have the name.
func (c *checker) member(r *object, n *need) {
	for _, reach := range [...]reach{inFile, inFolder, inNamespace} {
		var lacking *object
		satisfied, sure := c.named(r, n.kind, n.namespace, n.name, reach).first(func(other *object) bool {
			if other.nameAs(n.kind) != n.name {
				return false
			}
			lacking = cmp.Or(lacking, other)
			return other.has(n.member)
		})
		if satisfied != nil || !sure {
			return
		}
		if lacking == nil {
			continue
		}
		noun := "key"
		if n.kind == serviceKind {
			noun = "port"
		}
		if !c.mayBePatched(lacking) && !c.mayBePatched(r) {
			c.report(r.warnf(n.rule, &n.site, "%s has no %s %s", lacking.title(), noun, quoteMember(n.member)).
				help(lacking.offer(n.member)).see(lacking, "the "+n.kind.String()+" is defined here"))
		}
		return
	}
}

// existence checks that an object which is named is defined.
func (c *checker) existence(r *object, n *need) {
	namespace, where := n.namespace, ""
	if n.kind == clusterRoleKind {
		namespace = ""
	}
	var found *object
	if !c.named(r, n.kind, namespace, n.name, anywhere).none(func(other *object) bool {
		if name := other.nameAs(n.kind); name != n.name && !isPlaceholder(name) {
			return false
		}
		found = other
		return n.rule != MissingHeadlessService || other.headless
	}) {
		return
	}
	if found != nil {
		c.report(r.warnf(n.rule, &n.site, "%s is not headless, so the pods get no DNS names of their own", found.title()).
			help("give it clusterIP: None, or add a second Service that has").see(found, "the Service is defined here"))
		return
	}
	if namespace != "" {
		where = " in the namespace " + manifest.QuoteText(namespace)
	}
	c.report(r.warnf(n.rule, &n.site, "no %s named %s is defined%s", n.kind, manifest.QuoteText(n.name), where))
}

func (c *checker) podSecurity(r *object) {
	var namespace *object
	for _, reach := range [...]reach{inFile, inFolder, anywhere} {
		// Where the nearest definitions differ, nothing is certain.
		differing, sure := c.named(r, namespaceKind, "", r.namespace, reach).first(func(other *object) bool {
			if other.name != r.namespace {
				return false
			}
			namespace = cmp.Or(namespace, other)
			return other.enforces.Level == "" || other.enforces != namespace.enforces
		})
		if differing != nil || !sure {
			return
		}
		if namespace != nil {
			break
		}
	}
	if namespace == nil || c.mayBePatched(r) || c.mayBePatched(namespace) {
		return
	}
	if c.judges[namespace.enforces] == nil {
		c.judges[namespace.enforces] = podsecurity.NewJudge(namespace.enforces)
	}
	for _, v := range c.judges[namespace.enforces].Violations(r.pods.digest) {
		if c.enabled[v.Rule] {
			continue // the pack has reported it
		}
		site := r.pods.sites[v.Container-podsecurity.WholePod]
		for _, key := range v.Field {
			site.Path = manifest.JoinPath(site.Path, key)
		}
		level := strings.TrimPrefix(string(namespace.enforces.Level), "pod-security-")
		c.report(r.warnf(v.Rule, &site, "%s", v.Message).
			help(fmt.Sprintf("%s enforces the %s level, so the pod would be refused", namespace.title(), level)).see(namespace, "the Namespace is defined here"))
	}
}
