package kustomize

import (
	"iter"
	"regexp"
	"slices"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/kconv/kconv/pkg/apis"
	"github.com/kconv/kconv/pkg/manifest"
)

// A subject is an object on its way through a build.
type subject struct {
	root *manifest.Node
	gvk  apis.GVK
	// names and namespaces are all that the object has had so far; a step may use any of them.
	names, namespaces []string
}

// A stepIndex finds the steps that may select an object, so that an overlay with a patch for each of many
// objects does not try them all on each.
type stepIndex struct {
	steps []*step
	// byName holds the positions of the steps for one name and, under "", of those that could take any.
	byName map[string][]int
}

func (x *stepIndex) add(steps ...*step) {
	if x.byName == nil {
		x.byName = map[string][]int{}
	}
	for _, s := range steps {
		name := s.selector.Get("name").Str()
		if s.selector == nil {
			name = s.body.Dig("metadata", "name").Str()
		} else if regexp.QuoteMeta(name) != name {
			name = ""
		}
		x.byName[name] = append(x.byName[name], len(x.steps))
		x.steps = append(x.steps, s)
	}
}

// candidates yields steps in their order, and follows an object that they rename.
func (x *stepIndex) candidates(o *subject) iter.Seq[*step] {
	return func(yield func(*step) bool) {
		for from := 0; ; from++ {
			next := x.first("", from)
			for _, name := range o.names {
				next = min(next, x.first(name, from))
			}
			if from = next; from == len(x.steps) || !yield(x.steps[from]) {
				return
			}
		}
	}
}

// first returns the position of a name's first step from some position on, or else the number of steps.
func (x *stepIndex) first(name string, from int) int {
	positions := x.byName[name]
	if i, _ := slices.BinarySearch(positions, from); i < len(positions) {
		return positions[i]
	}
	return len(x.steps)
}

func (s *step) selects(o *subject) bool {
	if s.selector == nil {
		metadata := s.body.Get("metadata")
		namespace := metadata.Get("namespace").Str()
		return apis.GVKOf(s.body) == o.gvk && slices.Contains(o.names, metadata.Get("name").Str()) &&
			(namespace == "" || namespace == "default" || slices.Contains(o.namespaces, namespace))
	}
	return o.matches(s.selector) && !slices.ContainsFunc(s.rejects, o.matches)
}

func (o *subject) matches(selector *manifest.Node) bool {
	if apiVersion := selector.Get("apiVersion").Str(); apiVersion != "" && apiVersion != o.gvk.APIVersion() {
		return false
	}
	metadata := o.root.Get("metadata")
	return matchesAny(selector.Get("kind"), o.gvk.Kind) && matchesAny(selector.Get("name"), o.names...) &&
		matchesAny(selector.Get("group"), o.gvk.Group) && matchesAny(selector.Get("version"), o.gvk.Version) &&
		matchesAny(selector.Get("namespace"), o.namespaces...) &&
		matchesLabels(selector.Get("labelSelector"), metadata.Get("labels")) &&
		matchesLabels(selector.Get("annotationSelector"), metadata.Get("annotations"))
}

// matchesAny reads a pattern as a regular expression for the whole value. An empty one matches all.
func matchesAny(pattern *manifest.Node, values ...string) bool {
	text := pattern.Str()
	if text == "" || slices.Contains(values, text) {
		return true
	}
	if regexp.QuoteMeta(text) == text {
		return false
	}
	expression, err := regexp.Compile("^(?:" + text + ")$")
	return err == nil && slices.ContainsFunc(values, expression.MatchString)
}

func matchesLabels(selector, pairs *manifest.Node) bool {
	if selector.Str() == "" {
		return true
	}
	set := labels.Set{}
	for _, entry := range pairs.Entries() {
		set[entry.Key] = entry.Text
	}
	parsed, err := labels.Parse(selector.Text)
	return err == nil && parsed.Matches(set)
}
