package report

import (
	"bufio"

	"github.com/kconv/kconv/pkg/diag"
)

// A gitLabIssue is an entry of a GitLab Code Quality report.
type gitLabIssue struct {
	Description string `json:"description"`
	CheckName   string `json:"check_name"`
	Fingerprint string `json:"fingerprint"`
	Severity    string `json:"severity"`
	Location    struct {
		Path  string `json:"path"`
		Lines struct {
			Begin int `json:"begin"`
		} `json:"lines"`
	} `json:"location"`
}

func writeGitLab(w *bufio.Writer, report *diag.Report, _ Options) error {
	issues, seen := make([]gitLabIssue, len(report.Diagnostics)), fingerprints{}
	for i := range issues {
		d, issue := &report.Diagnostics[i], &issues[i]
		issue.Description, issue.CheckName, issue.Fingerprint = fullMessage(d), string(d.Rule), seen.next(d)
		issue.Severity = level(d.Severity, "major", "minor", "info")
		issue.Location.Path, issue.Location.Lines.Begin = d.File, d.Line
	}
	return WriteJSON(w, issues)
}
