package engine

import (
	"slices"

	"github.com/kconv/kconv/internal/rules/relations"
	"github.com/kconv/kconv/pkg/apis"
	"github.com/kconv/kconv/pkg/diag"
)

// An outcome is what a worker made of a batch. It holds no tree.
type outcome struct {
	diagnostics []diag.Diagnostic
	// replaced holds the new text of each changed chunk, by its index.
	replaced map[int][]byte
	// printed holds each chunk in the syntax asked for, by its index, where that is not its own.
	printed map[int][]byte
	ignores []*ignore
	records []*relations.Record
	skips   []diag.Skip
	// partly has an entry for each object that was only partly checked, and noSchema one for each that had no schema.
	partly   []diag.Reason
	noSchema []string
	// fitted lists the output versions that some object's kind has.
	fitted []string

	objects, converted, manual, fixed int
	// oldest is the oldest release that serves every object of the output.
	oldest apis.Release
}

func (b *batch) skip(line int, reason diag.Reason) {
	b.skips = append(b.skips, diag.Skip{File: b.file.Name, Line: line, Reason: reason})
}

func (b *batch) replace(index int, text []byte) {
	if b.replaced == nil {
		b.replaced = map[int][]byte{}
	}
	b.replaced[index] = text
}

// reportAt adds a diagnostic that belongs to a place in the text rather than to a value.
func (b *batch) reportAt(line, column int, severity diag.Severity, rule diag.Rule, message string) *diag.Diagnostic {
	b.diagnostics = append(b.diagnostics, diag.Diagnostic{
		Location: diag.Location{File: b.file.Name, Line: line, Column: column, EndLine: line, EndColumn: column},
		Rule:     rule, Severity: severity, Message: message,
	})
	return &b.diagnostics[len(b.diagnostics)-1]
}

// appendDoubling is append for a list that may grow long, which append would copy five times over.
func appendDoubling(diagnostics []diag.Diagnostic, d diag.Diagnostic) []diag.Diagnostic {
	if len(diagnostics) == cap(diagnostics) {
		diagnostics = slices.Grow(diagnostics, len(diagnostics))
	}
	return append(diagnostics, d)
}
