package report

import "strings"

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
