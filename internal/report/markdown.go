package report

import (
	"bufio"
	"strings"

	"github.com/kconv/kconv/pkg/diag"
)

// writeMarkdown writes the summary, and then a table for each file.
func writeMarkdown(w *bufio.Writer, report *diag.Report, options Options) error {
	printf(w, "## kconv\n\n")
	for _, line := range SummaryLines(&report.Summary, options) {
		printf(w, "- %s\n", EscapeMarkdown(line))
	}
	for diagnostics := range byFile(report) {
		printf(w, "\n### %s\n\n| Line | Severity | Rule | Finding |\n|--:|---|---|---|\n", EscapeMarkdown(diagnostics[0].File))
		for i := range diagnostics {
			d := &diagnostics[i]
			text := EscapeMarkdown(d.Message)
			for _, n := range notes(d) {
				text += "<br>" + n.label + ": " + EscapeMarkdown(n.text)
			}
			printf(w, "| %d | %s | %s | %s |\n", d.Line, d.Severity, EscapeMarkdown(string(d.Rule)), text)
		}
	}
	return nil
}

// EscapeMarkdown returns text as one line that Markdown shows as it is: no markup, HTML, table cell or mention.
func EscapeMarkdown(text string) string {
	var out strings.Builder
	for _, r := range Printable(text) {
		if strings.ContainsRune("\\`*_[]<>|~&#$!", r) {
			out.WriteByte('\\')
		}
		out.WriteRune(r)
		if r == '@' {
			out.WriteString("<!---->") // a backslash does not stop a mention
		}
	}
	return out.String()
}
