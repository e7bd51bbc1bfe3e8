package engine

import (
	"slices"

	"github.com/kconv/kconv/internal/rules"
	"github.com/kconv/kconv/internal/rules/relations"
	"github.com/kconv/kconv/internal/rules/workload"
	"github.com/kconv/kconv/pkg/apis"
	"github.com/kconv/kconv/pkg/apis/view"
	"github.com/kconv/kconv/pkg/diag"
	"github.com/kconv/kconv/pkg/manifest"
)

func (r *run) setUpRules() error {
	own, err := rules.Load(r.disk, r.Rules)
	if err != nil || r.converting {
		return err
	}
	enabled, err := own.Select(r.Enable)
	if err != nil {
		return err
	}
	// Giving a pack's rule a severity switches it on, in the files that the severity is for.
	elsewhere := map[diag.Rule]diag.Severity{}
	for _, scope := range r.severities {
		for name, severity := range scope.rules {
			if rule, _ := rules.Lookup(string(name)); rule.Pack != "" && severity != Off && !enabled[name] && !rules.FollowsNamespace(name) {
				enabled[name], elsewhere[name] = true, Off
			}
		}
	}
	r.severities = slices.Insert(r.severities, 0, severityScope{rules: elsewhere})
	r.rules, err = rules.NewSet(r.Scheme, r.target, enabled, own)
	return err
}

// checkRules runs the rules that go beyond the server's verdict, on a hub or a custom resource.
func (o *object) checkRules(pass *apis.Pass, root *manifest.Node) {
	if o.run.rules != nil {
		o.checked = workload.NewObject(o.versionOrOwn().Hub, root)
		o.run.rules.Check(pass, o.checked, o.version != nil)
	}
}

// versionOrOwn gives a custom resource a version that has only its names.
func (o *object) versionOrOwn() *apis.Version {
	if o.version != nil {
		return o.version
	}
	gvk := o.gvk
	return o.run.ownVersions.Get(gvk, func() *apis.Version { return &apis.Version{GVK: gvk, Hub: gvk.GroupKind(), Namespaced: true} })
}

// newRecord returns what the checks between objects need, or nil, and lets go of the hub.
func (o *object) newRecord() *relations.Record {
	checked := o.checked
	if o.checked = (workload.Object{}); o.isPatch {
		checked = workload.Object{Root: o.written}
	}
	if checked.Root == nil || o.run.rules == nil || o.partly == diag.Template {
		return nil
	}
	return relations.NewRecord(relations.Input{
		Object: checked,
		File:   &o.batch.file.Name, Template: o.template, Version: o.versionOrOwn(),
		Builtin: o.version != nil, Patch: o.isPatch, Release: o.run.target, Locate: o.site,
	}, o.run.rules.Enabled)
}

func (o *object) site(at view.Place) relations.Site {
	location, path := o.locate(at, false)
	site := relations.Site{Line: int32(location.Line), Column: int32(location.Column), EndColumn: int32(location.EndColumn), Path: path}
	if !o.secret {
		text, indent := excerpt(o.Document, manifest.Position{Line: location.Line, Column: location.Column})
		site.Excerpt, site.ExcerptIndent = text, int32(indent)
	}
	return site
}

// checkRelations reports the faults between the objects of the whole run.
func (c *collector) checkRelations() {
	if len(c.records) == 0 {
		return
	}
	byFile := map[string][]diag.Diagnostic{}
	relations.Check(c.records, c.rules.Enabled, func(d diag.Diagnostic) { byFile[d.File] = append(byFile[d.File], d) })
	c.records = nil
	for _, file := range c.files {
		if found := byFile[file.Name]; found != nil {
			c.admitLate(c.state(file), found)
			delete(byFile, file.Name)
		}
	}
}

// admitLate walks a file's findings and comments together, so that a long stream with many of both stays linear.
func (c *collector) admitLate(state *fileState, found []diag.Diagnostic) {
	diag.Sort(found)
	waiting := slices.SortedStableFunc(slices.Values(state.ignores), func(a, b *ignore) int { return a.first - b.first })
	var active []*ignore
	for _, d := range found {
		for ; len(waiting) > 0 && waiting[0].first <= d.Line; waiting = waiting[1:] {
			active = append(active, waiting[0])
		}
		active = slices.DeleteFunc(active, func(i *ignore) bool { return i.last < d.Line })
		c.admit(state, active, d)
	}
}
