package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/kconv/kconv/pkg/diag"
)

// SummaryLines says in sentences what a run checked, changed and left out. They may hold the user's text.
func SummaryLines(s *diag.Summary, options Options) []string {
	findings := count(s.Errors, "error") + ", " + count(s.Warnings, "warning")
	scope := fmt.Sprintf("%s in %s for Kubernetes %s", count(s.Objects, "object"), count(s.Files, "file"), s.Release)
	lines := []string{fmt.Sprintf("Checked %s: %s.", scope, findings)}
	add := func(when bool, format string, args ...any) {
		if when {
			lines = append(lines, fmt.Sprintf(format, args...))
		}
	}
	converted, fixed := "Would convert", "Would fix"
	if options.Applied {
		converted, fixed = "Converted", "Fixed"
	}
	if options.Converting {
		lines[0] = fmt.Sprintf("%s %d of %s: %s.", converted, s.Converted, scope, findings)
	}
	add(options.Converting && s.ChangedFiles > 0 && s.Converted == 0, "Other changes, such as to references, touch %s.", count(s.ChangedFiles, "file"))
	add(s.Manual > 0, "Left to a person: %s.", count(s.Manual, "object"))
	add(s.OldestRelease != "" && s.Converted > 0, "The output needs Kubernetes %s or later.", s.OldestRelease)
	add(s.Fixed > 0, "%s %s in %s.", fixed, count(s.Fixed, "finding"), count(s.ChangedFiles, "file"))
	add(s.Fixable > 0 && s.Fixed == 0, "Fixable with --fix: %d.", s.Fixable)
	add(s.Suppressed > 0, "Hidden by comments or the baseline: %d.", s.Suppressed)
	add(s.Omitted != diag.Omitted{}, "Counted but not listed, because a file has too many: %d.", s.Omitted.Errors+s.Omitted.Warnings)
	partly, skipped := reasons(s.PartlyChecked), reasons(s.Skipped)
	add(partly != "", "Only partly checked: %s.", partly)
	add(len(s.NoSchemaKinds) > 0, "No schema for: %s.", commonest(s.NoSchemaKinds))
	add(skipped != "", "Skipped: %s.", skipped)
	return lines
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

func reasons(counts map[diag.Reason]int) string {
	var parts []string
	for _, reason := range slices.Sorted(maps.Keys(counts)) {
		if counts[reason] > 0 {
			parts = append(parts, fmt.Sprintf("%d (%s)", counts[reason], reasonText(reason)))
		}
	}
	return strings.Join(parts, ", ")
}

func reasonText(reason diag.Reason) string {
	switch reason {
	case diag.NotAManifest:
		return "not a manifest"
	case diag.ToolConfig:
		return "a tool's own configuration"
	case diag.Excluded:
		return "excluded or ignored"
	case diag.NoSchema:
		return "no schema"
	case diag.Template:
		return "unrendered template"
	case diag.Patch:
		return "kustomize patch"
	case diag.Placeholder:
		return "placeholder values"
	case diag.Encrypted:
		return "encrypted values"
	case diag.Unreadable:
	}
	return string(reason)
}

func commonest(counts map[string]int) string {
	const shown = 8
	kinds := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], strings.Compare(a, b)) })
	var parts []string
	for _, kind := range kinds[:min(shown, len(kinds))] {
		parts = append(parts, fmt.Sprintf("%s (%d)", kind, counts[kind]))
	}
	if len(kinds) > shown {
		parts = append(parts, "and "+count(len(kinds)-shown, "more kind"))
	}
	return strings.Join(parts, ", ")
}
