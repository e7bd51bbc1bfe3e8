package report

import (
	"bufio"
	"encoding/json"

	"github.com/kconv/kconv/pkg/diag"
)

func writeJSON(w *bufio.Writer, report *diag.Report, _ Options) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(report)
}
