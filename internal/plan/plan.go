// Package plan works out what an upgrade of Kubernetes breaks in a set of manifests, release by release.
// It lints them for each release in turn, so whatever lint knows of a release is in the plan.
package plan

import (
	"slices"

	"github.com/kconv/kconv/pkg/diag"
)

// A Plan is what must be done on the way to a release. A release that does not apply is empty.
type Plan struct {
	From   string `json:"from"`
	Target string `json:"kubernetesVersion"`
	// RunsUpTo is the last release before the first that refuses something, or empty if no known release does.
	RunsUpTo string `json:"runsUpTo"`
	// NeedsAtLeast is set if some versions or fields are too new for the release that the plan starts from.
	NeedsAtLeast string `json:"needsAtLeast"`
	// Steps holds each release that changes something, oldest first.
	Steps []Step `json:"steps"`
	// Later holds the versions that the target deprecates but still serves.
	Later   []Change `json:"later"`
	Summary Summary  `json:"summary"`
	// Unreadable holds the faults that kept files or documents out of the plan.
	Unreadable []diag.Diagnostic `json:"unreadable"`
}

// A Summary counts what the plan covers.
type Summary struct {
	Files   int `json:"files"`
	Objects int `json:"objects"`
	// Automatic and Manual count the objects that stop working, by whether kconv mends all that is wrong with them.
	Automatic int `json:"automatic"`
	Manual    int `json:"manual"`
	// OtherErrors counts the errors on the target that the upgrade does not cause.
	OtherErrors int `json:"otherErrors"`
	// Omitted counts the findings that are missing because their file has too many.
	Omitted       int                 `json:"omitted"`
	PartlyChecked map[diag.Reason]int `json:"partlyChecked"`
}

// A Step is what one release changes.
type Step struct {
	Release string `json:"release"`
	// Passed is set if the plan starts at this release or after it.
	Passed  bool     `json:"passed"`
	Changes []Change `json:"changes"`
}

// A Change is one thing that stops working, or starts to deserve a look, with the objects that it hits.
type Change struct {
	Rule diag.Rule `json:"rule"`
	// Breaks is set if the server refuses the objects.
	Breaks  bool   `json:"breaks"`
	Message string `json:"message"`
	Help    string `json:"help"`
	// Stages are the conversions that replace a removed version, in order.
	Stages  []Stage  `json:"stages"`
	Objects []Object `json:"objects"`
}

// A Stage is a conversion, and the releases that the cluster may be on when it is applied.
type Stage struct {
	APIVersion string `json:"apiVersion"`
	Earliest   string `json:"earliest"`
	Latest     string `json:"latest"`
	// Waits is set if the release that the upgrade starts from does not serve the version.
	Waits bool `json:"waits"`
}

// A Remedy says who mends an object.
type Remedy string

// The remedies.
const (
	Convert Remedy = "convert"
	Fix     Remedy = "fix"
	Manual  Remedy = "manual"
)

// An Object is a place that a change hits.
type Object struct {
	File string `json:"file"`
	Line int    `json:"line"`
	diag.Subject
	Remedy Remedy `json:"remedy"`
	// Obstacles say why kconv does not convert the object by itself.
	Obstacles []Obstacle `json:"obstacles"`
}

// An Obstacle is something that a person must decide.
type Obstacle struct {
	Line    int    `json:"line"`
	Message string `json:"message"`
	Help    string `json:"help"`
}

// HasWork reports whether anything stops working on the way, or could not be read.
func (p *Plan) HasWork() bool { return p.Summary.Automatic+p.Summary.Manual+len(p.Unreadable) > 0 }

// Incomplete reports whether kconv could not do all of its work.
func (p *Plan) Incomplete() bool {
	return slices.ContainsFunc(p.Unreadable, func(d diag.Diagnostic) bool { return d.Rule.StopsRun() })
}
