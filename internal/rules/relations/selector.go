package relations

import (
	"slices"
	"strings"

	"github.com/kconv/kconv/pkg/apis/view"
	"github.com/kconv/kconv/pkg/apis/view/meta"
)

// A selector is matched here, since apimachinery's validates every label again with regular expressions.
type selector struct {
	labels      []label
	expressions []expression
	// widened is set if a label that only a controller adds was left out, so that too many pods may match.
	widened bool
}

type expression struct {
	key, operator string
	values        []string
}

// labelsOf returns a map's entries, sorted by key.
func labelsOf(m view.Map[view.String]) []label {
	labels := make([]label, 0, m.Len())
	for key, value := range m.All() {
		labels = append(labels, label{key, value.Get()})
	}
	slices.SortFunc(labels, func(a, b label) int { return strings.Compare(a.key, b.key) })
	return labels
}

func newSelector(labels []label, expressions []expression) selector {
	count := len(labels) + len(expressions)
	labels = slices.DeleteFunc(labels, func(l label) bool { return isAddedByController(l.key) })
	expressions = slices.DeleteFunc(expressions, func(e expression) bool { return isAddedByController(e.key) })
	return selector{labels, expressions, len(labels)+len(expressions) < count}
}

// isAddedByController reports whether pods get a label that their template does not show.
func isAddedByController(key string) bool {
	switch key {
	case "statefulset.kubernetes.io/pod-name", "apps.kubernetes.io/pod-index", "controller-revision-hash", "pod-template-hash",
		"rollouts-pod-template-hash", "job-name", "controller-uid":
		return true
	}
	return strings.HasPrefix(key, "batch.kubernetes.io/")
}

func selectorOf(s meta.LabelSelector) selector {
	result := selector{labels: labelsOf(s.MatchLabels())}
	for e := range s.MatchExpressions().Values() {
		key, operator, values := e.Key().Get(), e.Operator().Get(), view.Strings(e.Values())
		if operator == "In" && len(values) == 1 {
			result.labels = append(result.labels, label{key, values[0]}) // which can be looked up
		} else {
			result.expressions = append(result.expressions, expression{key, operator, values})
		}
	}
	return newSelector(result.labels, result.expressions)
}

func (s selector) isEmpty() bool { return len(s.labels)+len(s.expressions) == 0 }

func (s selector) matches(p *pods) bool {
	for _, wanted := range s.labels {
		if value, has := p.label(wanted.key); !has || value != wanted.value {
			return false
		}
	}
	for _, e := range s.expressions {
		value, holds := p.label(e.key)
		if e.operator == "In" || e.operator == "NotIn" {
			holds = holds && slices.Contains(e.values, value)
		}
		if holds != (e.operator == "In" || e.operator == "Exists") {
			return false
		}
	}
	return true
}

func (p *pods) label(key string) (value string, has bool) {
	i, has := slices.BinarySearchFunc(p.labels, key, func(l label, key string) int { return strings.Compare(l.key, key) })
	if !has {
		return "", false
	}
	return p.labels[i].value, true
}
