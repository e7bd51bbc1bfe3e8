// Package report writes the outcome of a run, a file per format.
package report

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"github.com/kconv/kconv/pkg/diag"
)

// Options say how a report is shown.
type Options struct {
	// Color allows terminal colours.
	Color bool
	// Converting is set for the report of a conversion, and Applied if changes were made rather than only found.
	Converting, Applied bool
	// Version is kconv's own.
	Version string
}

// A Format is one way to write a report.
type Format struct {
	Name string
	// WantsEdits is set if the format shows the edits of each fix, which cost extra to work out.
	WantsEdits bool
	// write may leave write errors to the buffer, which keeps the first.
	write func(*bufio.Writer, *diag.Report, Options) error
}

// Formats returns every format.
func Formats() []Format {
	return []Format{
		{Name: "text", write: writeText},
		{Name: "json", write: writeJSON},
	}
}

// Names returns the name of every format.
func Names() []string {
	var names []string
	for _, format := range Formats() {
		names = append(names, format.Name)
	}
	return names
}

// Lookup returns the format with a name.
func Lookup(name string) (Format, error) {
	for _, format := range Formats() {
		if format.Name == name {
			return format, nil
		}
	}
	return Format{}, fmt.Errorf("%q is not a format; use %s", name, strings.Join(Names(), ", "))
}

// Write writes a report in the format.
func (f Format) Write(w io.Writer, report *diag.Report, options Options) error {
	buffer := bufio.NewWriter(w)
	if err := f.write(buffer, report, options); err != nil {
		return err
	}
	return buffer.Flush()
}
