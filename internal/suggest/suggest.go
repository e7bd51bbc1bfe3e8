// Package suggest finds the word that a person probably meant.
package suggest

import "strings"

// maxLength bounds the work: nothing longer is a mistyped name.
const maxLength = 100

// Closest returns the candidate that is nearest to a word, or "" if none is near enough to be a slip.
// Case, dashes and underscores do not count. Of equally near candidates the first wins.
func Closest(word string, candidates []string) string {
	if len(word) > maxLength {
		return ""
	}
	folded := Fold(word)
	best, limit := "", tolerance(len(folded))
	for _, candidate := range candidates {
		other := Fold(candidate)
		if candidate == word || len(other) > len(folded)+limit || len(folded) > len(other)+limit {
			continue
		}
		if d := distance(folded, other); d <= limit {
			best, limit = candidate, d-1
		}
	}
	return best
}

// Fold returns a name in lower case, without dashes and underscores.
func Fold(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '-' || r == '_' {
			return -1
		}
		return r
	}, strings.ToLower(name))
}

// tolerance returns how many slips a word of some length may have.
func tolerance(length int) int {
	switch {
	case length < 2:
		return 0
	case length < 6:
		return 1
	case length < 14:
		return 2
	}
	return 3
}

// distance counts the bytes that must be added, removed, changed or swapped with a neighbour to turn a into b.
func distance(a, b string) int {
	width := len(b) + 1
	rows := make([]int, 3*width)
	older, previous, current := rows[:width], rows[width:2*width], rows[2*width:]
	for j := range previous {
		previous[j] = j
	}
	for i := range len(a) {
		current[0] = i + 1
		for j := range len(b) {
			changed := previous[j]
			if a[i] != b[j] {
				changed++
			}
			current[j+1] = min(changed, previous[j+1]+1, current[j]+1)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				current[j+1] = min(current[j+1], older[j-1]+1)
			}
		}
		older, previous, current = previous, current, older
	}
	return previous[len(b)]
}
