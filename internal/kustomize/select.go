package kustomize

import (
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
