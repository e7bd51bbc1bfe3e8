package custom

import (
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"
)

// A pattern is a schema's regular expression, taken apart to explain it to someone who would rather not read it.
type pattern struct{ tree *syntax.Regexp }

func parsePattern(expression string) (pattern, bool) {
	tree, err := syntax.Parse(expression, syntax.Perl)
	return pattern{tree}, err == nil
}

// foreignRune returns the first character of a text that the pattern allows nowhere.
func (p pattern) foreignRune(text string) (rune, bool) {
	if !isAnchored(p.tree) {
		return 0, false
	}
	for _, r := range text {
		if !mentionsRune(p.tree, r) {
			return r, true
		}
	}
	return 0, false
}

// isAnchored reports whether an expression must match all of a text.
func isAnchored(e *syntax.Regexp) bool {
	switch e.Op {
	case syntax.OpConcat:
		return e.Sub[0].Op == syntax.OpBeginText && e.Sub[len(e.Sub)-1].Op == syntax.OpEndText
	case syntax.OpCapture, syntax.OpAlternate:
		return !slices.ContainsFunc(e.Sub, func(sub *syntax.Regexp) bool { return !isAnchored(sub) })
	default:
		return false
	}
}

func mentionsRune(e *syntax.Regexp, r rune) bool {
	switch e.Op {
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return true
	case syntax.OpLiteral:
		return slices.Contains(e.Rune, r) || e.Flags&syntax.FoldCase != 0 && slices.Contains(e.Rune, unicode.ToUpper(r))
	case syntax.OpCharClass:
		return inClass(e.Rune, r)
	default:
		return slices.ContainsFunc(e.Sub, func(sub *syntax.Regexp) bool { return mentionsRune(sub, r) })
	}
}

// inClass takes pairs of a first and a last character.
func inClass(ranges []rune, r rune) bool {
	for pair := range slices.Chunk(ranges, 2) {
		if pair[0] <= r && r <= pair[1] {
			return true
		}
	}
	return false
}

// example returns a short text that matches, or "".
func (p pattern) example() string {
	text := sample(p.tree)
	if matches, _ := regexp.MatchString(p.tree.String(), text); !matches {
		return ""
	}
	return text
}

// sample takes each part once, and leaves out optional groups.
func sample(e *syntax.Regexp) string {
	switch e.Op {
	case syntax.OpLiteral:
		return string(e.Rune)
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return "a"
	case syntax.OpCharClass:
		for _, r := range "a1A" {
			if inClass(e.Rune, r) {
				return string(r)
			}
		}
		return string(e.Rune[:min(1, len(e.Rune))])
	case syntax.OpConcat:
		var text strings.Builder
		for _, sub := range e.Sub {
			text.WriteString(sample(sub))
		}
		return text.String()
	case syntax.OpAlternate:
		// The longest alternative shows the most.
		var best string
		for _, sub := range e.Sub {
			if text := sample(sub); len(text) > len(best) {
				best = text
			}
		}
		return best
	case syntax.OpCapture, syntax.OpPlus:
		return sample(e.Sub[0])
	case syntax.OpRepeat:
		return strings.Repeat(sample(e.Sub[0]), e.Min)
	default:
		return ""
	}
}
