package plan

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/kconv/kconv/internal/lookup"
	"github.com/kconv/kconv/pkg/apis"
	"github.com/kconv/kconv/pkg/diag"
	"github.com/kconv/kconv/pkg/kconv"
)

// Make plans the upgrade from a release to options.Release. If from is 0, it starts at the oldest one.
// Each path is read once per release, so only "-" may be a stream. No file is changed, and options.Progress counts releases.
func Make(ctx context.Context, paths []string, from apis.Release, options kconv.Options) (*Plan, error) {
	p := &planner{
		paths: paths, options: options, from: max(from, apis.OldestRelease), target: cmp.Or(options.Release, apis.NewestRelease),
		plan: &Plan{Steps: []Step{}}, arrivals: map[apis.Release][]diag.Diagnostic{},
	}
	if p.from > p.target {
		return nil, fmt.Errorf("the upgrade starts from %s, which is after its target, %s", p.from, p.target)
	}
	if from != 0 {
		p.plan.From = from.String()
	}
	if p.options.Scheme == nil {
		p.options.Scheme = kconv.NewScheme()
	}
	if options.Stdin != nil && slices.Contains(paths, "-") {
		var err error
		if p.stdin, err = io.ReadAll(options.Stdin); err != nil {
			return nil, err
		}
	}
	if err := p.survey(ctx); err != nil {
		return nil, err
	}
	converted, err := p.run(ctx, kconv.Convert, p.target)
	if err != nil {
		return nil, err
	}
	p.showProgress(p.target + 1)
	p.assemble(converted)
	return p.plan, nil
}

type planner struct {
	paths        []string
	options      kconv.Options
	stdin        []byte
	from, target apis.Release
	plan         *Plan

	// arrivals holds the findings that each release is the first to give.
	arrivals map[apis.Release][]diag.Diagnostic
	// onTarget is lint's report for the target.
	onTarget *diag.Report
	// firstBreak is the first release that refuses something, or 0.
	firstBreak apis.Release
}

type operation func(context.Context, []string, kconv.Options) (*diag.Report, error)

func (p *planner) run(ctx context.Context, operate operation, release apis.Release) (*diag.Report, error) {
	options := p.options
	options.Release, options.Mode, options.Stdin = release, kconv.Check, bytes.NewReader(p.stdin)
	options.Progress = nil
	return operate(ctx, p.paths, options)
}

// showProgress tells that the releases before next are done.
func (p *planner) showProgress(next apis.Release) {
	if p.options.Progress != nil {
		p.options.Progress(int(next-p.from), int(p.target-p.from)+1)
	}
}

// A findingKey identifies a finding across releases, in which its message may differ.
type findingKey struct {
	diag.Location
	diag.Subject
	path     string
	rule     diag.Rule
	severity diag.Severity
}

func keyOf(d *diag.Diagnostic) findingKey {
	return findingKey{d.Location, d.Subject, d.Path, d.Rule, d.Severity}
}

func keysOf(diagnostics []diag.Diagnostic) map[findingKey]bool {
	keys := make(map[findingKey]bool, len(diagnostics))
	for i := range diagnostics {
		keys[keyOf(&diagnostics[i])] = true
	}
	return keys
}

// An objectKey identifies an object across runs.
type objectKey struct {
	file string
	diag.Subject
}

// removal returns the release that removed the built-in version or field that a finding is about, or 0.
func (p *planner) removal(d *diag.Diagnostic) apis.Release {
	v := p.versionOf(d)
	switch {
	case v != nil && d.Rule == diag.RemovedAPI:
		return v.Removed
	case v != nil && d.Rule == diag.RemovedField:
		if field := lookup.FieldAt(v, d.Path); field != nil {
			return field.Until
		}
	}
	return 0
}

// breaks reports whether the server refuses an object, whatever severity the configuration gives to a removal.
func (p *planner) breaks(d *diag.Diagnostic) bool {
	return d.Severity == diag.Error || p.removal(d) != 0
}

// survey lints for each release up to the target, and on from there until one refuses something.
func (p *planner) survey(ctx context.Context) error {
	var known map[findingKey]bool
	var tooNew map[objectKey]bool
	for release := p.from; release <= p.target || p.firstBreak == 0 && release <= apis.NewestRelease; release++ {
		p.showProgress(min(release, p.target))
		report, err := p.run(ctx, kconv.Lint, release)
		if err != nil {
			return err
		}
		stillTooNew := map[objectKey]bool{}
		for i := range report.Diagnostics {
			d := &report.Diagnostics[i]
			object := objectKey{d.File, d.Subject}
			switch {
			case d.Rule == diag.UnavailableAPI || d.Rule == diag.FieldTooNew:
				stillTooNew[object], p.plan.NeedsAtLeast = true, (release + 1).String()
			case known[keyOf(d)], d.Severity == diag.Info, d.Rule == diag.DeprecatedAPI, d.Rule == diag.DisabledAPI:
			case p.removal(d) != 0:
				p.arrive(p.removal(d), d)
			case release > p.from && !tooNew[object]: // what did not work before cannot stop working
				p.arrive(release, d)
			}
		}
		known, tooNew = keysOf(report.Diagnostics), stillTooNew
		if release == p.target {
			p.onTarget = report
		}
	}
	return nil
}

func (p *planner) arrive(release apis.Release, d *diag.Diagnostic) {
	if p.breaks(d) {
		p.firstBreak = min(cmp.Or(p.firstBreak, release), release)
	}
	if release <= p.target {
		p.arrivals[release] = append(p.arrivals[release], *d)
	}
}

func (p *planner) versionOf(d *diag.Diagnostic) *apis.Version {
	return p.options.Scheme.Version(apis.ParseGVK(d.APIVersion, d.Kind))
}

func (p *planner) assemble(converted *diag.Report) {
	plan, summary := p.plan, p.onTarget.Summary
	plan.Target = p.target.String()
	if p.firstBreak != 0 {
		plan.RunsUpTo = (p.firstBreak - 1).String()
	}
	plan.Summary = Summary{
		Files: summary.Files, Objects: summary.Objects, PartlyChecked: maps.Clone(summary.PartlyChecked),
		Omitted: summary.Omitted.Errors + summary.Omitted.Warnings,
	}
	maps.DeleteFunc(plan.Summary.PartlyChecked, func(_ diag.Reason, n int) bool { return n == 0 })
	obstacles := p.obstacles(converted)
	planned := map[findingKey]bool{}
	for _, release := range slices.Sorted(maps.Keys(p.arrivals)) {
		changes := p.changes(p.arrivals[release], obstacles)
		plan.Steps = append(plan.Steps, Step{Release: release.String(), Passed: release <= p.from, Changes: changes})
		maps.Copy(planned, keysOf(p.arrivals[release]))
	}
	var deprecated []diag.Diagnostic
	plan.Unreadable = []diag.Diagnostic{}
	for _, d := range p.onTarget.Diagnostics {
		switch {
		case d.Rule == diag.DeprecatedAPI:
			deprecated = append(deprecated, d)
		case d.Severity != diag.Error || planned[keyOf(&d)]:
		case d.Rule == diag.Syntax || d.Rule == diag.Limit || d.Rule.StopsRun():
			plan.Unreadable = append(plan.Unreadable, d)
		default:
			plan.Summary.OtherErrors++
		}
	}
	plan.Later = p.changes(deprecated, obstacles)
	plan.countObjects()
}

// obstacles returns what stops each object's conversion. An error that lint gives too was there before, and stops nothing.
func (p *planner) obstacles(converted *diag.Report) map[objectKey][]Obstacle {
	linted, found := keysOf(p.onTarget.Diagnostics), map[objectKey][]Obstacle{}
	for _, d := range converted.Diagnostics {
		leftRemoved := d.Rule == diag.RemovedAPI
		if !leftRemoved && (d.Severity != diag.Error || linted[keyOf(&d)]) {
			continue
		}
		// In a template, lint knows an object by its type alone.
		named, nameless := objectKey{d.File, d.Subject}, objectKey{d.File, diag.Subject{APIVersion: d.APIVersion, Kind: d.Kind}}
		obstacle := Obstacle{Line: d.Line, Message: d.Message, Help: d.Help}
		for _, object := range slices.Compact([]objectKey{named, nameless}) {
			if last := len(found[object]) - 1; last < 0 || found[object][last] != obstacle {
				found[object] = append(found[object], obstacle)
			}
		}
	}
	return found
}

// changes groups findings by what they say, with those that break something first.
func (p *planner) changes(diagnostics []diag.Diagnostic, obstacles map[objectKey][]Obstacle) []Change {
	changes, indexes := []Change{}, map[string]int{}
	for i := range diagnostics {
		d := &diagnostics[i]
		if _, ok := indexes[d.Message]; !ok {
			indexes[d.Message] = len(changes)
			changes = append(changes, p.newChange(d))
		}
		object := Object{File: d.File, Line: d.Line, Subject: d.Subject, Remedy: Manual, Obstacles: []Obstacle{}}
		switch v, stops := p.versionOf(d), obstacles[objectKey{d.File, d.Subject}]; {
		case d.Fixable:
			object.Remedy = Fix
		case d.Rule != diag.RemovedAPI && d.Rule != diag.DeprecatedAPI:
		case len(stops) > 0:
			object.Obstacles = stops
		case v != nil && p.successor(v) != nil:
			object.Remedy = Convert
		}
		change := &changes[indexes[d.Message]]
		change.Objects = append(change.Objects, object)
	}
	rank := map[bool]int{true: 0, false: 1}
	slices.SortFunc(changes, func(a, b Change) int { return cmp.Or(rank[a.Breaks]-rank[b.Breaks], cmp.Compare(a.Message, b.Message)) })
	return changes
}

func (p *planner) newChange(d *diag.Diagnostic) Change {
	change := Change{Rule: d.Rule, Breaks: p.breaks(d), Message: d.Message, Help: d.Help, Stages: []Stage{}}
	if v := p.versionOf(d); v != nil && d.Rule == diag.RemovedAPI {
		// Lint's own advice is for the release that it ran for, not for the target.
		if p.successor(v) != nil {
			change.Stages, change.Help = stages(p.options.Scheme, v, p.from, p.target), ""
		} else {
			change.Help = cmp.Or(v.Instead, p.options.Scheme.Kind(v.Hub).Versions[0].Instead, d.Help)
		}
	}
	return change
}

// successor returns the version that conversion for the target gives, or nil.
func (p *planner) successor(v *apis.Version) *apis.Version {
	if preferred := p.options.Scheme.Kind(v.Hub).Preferred(p.target); preferred != v && v.Instead == "" {
		return preferred
	}
	return nil
}

func (p *Plan) countObjects() {
	needsPerson := map[objectKey]bool{}
	for _, step := range p.Steps {
		for _, change := range step.Changes {
			for _, object := range change.Objects {
				if key := (objectKey{object.File, object.Subject}); change.Breaks {
					needsPerson[key] = needsPerson[key] || object.Remedy == Manual
				}
			}
		}
	}
	for _, manual := range needsPerson {
		if manual {
			p.Summary.Manual++
		} else {
			p.Summary.Automatic++
		}
	}
}
