package manifest

import (
	"slices"
	"sort"

	yaml "go.yaml.in/yaml/v3"
)

// habits records how a document is written, so that new text looks like the text near it.
type habits struct {
	// mapSteps and listSteps are how far a block map or list is indented under its key.
	mapSteps, listSteps samples
	// dashWidths are the distances from a dash to the map that follows it.
	dashWidths samples
	// inlineLists is 1 where a list of scalars is in brackets on one line, and 0 where it is not.
	inlineLists samples
	// singleQuoted and doubleQuoted count string values, and hasPlain is set if one has no quotes.
	singleQuoted, doubleQuoted int
	hasPlain                   bool
}

// A sample is a measure taken at an offset.
type sample struct{ at, value int }

type samples []sample

func (s *samples) add(at, value int) { *s = append(*s, sample{at, value}) }

// near returns the last measure at or before an offset, or else the first, or else the fallback.
func (s samples) near(at, fallback int) int {
	if len(s) == 0 {
		return fallback
	}
	after := sort.Search(len(s), func(i int) bool { return s[i].at > at })
	return s[max(after-1, 0)].value
}

func (h *habits) observe(e *entry) {
	switch y := e.syntax; {
	case y.Style == yaml.SingleQuotedStyle:
		h.singleQuoted++
	case y.Style == yaml.DoubleQuotedStyle:
		h.doubleQuoted++
	case y.Kind == yaml.ScalarNode:
		h.hasPlain = h.hasPlain || (y.Style == 0 && !NeedsQuotes(y.Value))
	case len(e.children) > 0 && e.parent != nil:
		h.observeCollection(e)
	}
}

func (h *habits) observeCollection(e *entry) {
	first, isList := e.first(), e.syntax.Kind == yaml.SequenceNode
	if isList && !first.isCollection() && !e.isMerge() {
		inline := 0
		if first.inFlow && !first.ownLine {
			inline = 1
		}
		h.inlineLists.add(e.start, inline)
	}
	switch step := first.indent - e.indent; {
	case first.inFlow:
	case !first.ownLine:
		h.dashWidths.add(e.start, step)
	case e.key == nil:
	case isList:
		h.listSteps.add(e.start, step)
	default:
		h.mapSteps.add(e.start, step)
	}
}

// settle puts the samples in order. Collections are observed as they end, so inner ones come first.
func (h *habits) settle() {
	for _, s := range []samples{h.mapSteps, h.listSteps, h.dashWidths, h.inlineLists} {
		slices.SortFunc(s, func(a, b sample) int { return a.at - b.at })
	}
}

// quoteStyle returns the document's usual quotes.
func (h *habits) quoteStyle() yaml.Style {
	if h.singleQuoted > h.doubleQuoted {
		return yaml.SingleQuotedStyle
	}
	return yaml.DoubleQuotedStyle
}

// quotesEverything reports whether every string value of the document is in quotes.
func (h *habits) quotesEverything() bool { return !h.hasPlain && h.singleQuoted+h.doubleQuoted > 1 }
