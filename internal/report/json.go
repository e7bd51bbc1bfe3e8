package report

import (
	"bufio"
	"encoding/json"
	"io"

	"github.com/kconv/kconv/pkg/diag"
)

// WriteJSON writes a value in the layout that all of kconv's JSON has.
func WriteJSON[T any](w io.Writer, value T) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

func writeJSON(w *bufio.Writer, report *diag.Report, _ Options) error { return WriteJSON(w, report) }
