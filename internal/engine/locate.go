package engine

import (
	"strings"
	"unicode/utf8"

	"github.com/kconv/kconv/pkg/apis"
	"github.com/kconv/kconv/pkg/apis/view"
	"github.com/kconv/kconv/pkg/diag"
	"github.com/kconv/kconv/pkg/manifest"
)

// A result is a finding with the object that it is about.
type result struct {
	*apis.Finding
	object *object
}

func (o *object) results(findings []*apis.Finding) []result {
	results := make([]result, len(findings))
	for i, f := range findings {
		results[i] = result{f, o}
	}
	return results
}

// report adds findings to the outcome.
func (d *document) report(results []result) {
	for _, r := range results {
		diagnostic := r.object.diagnose(r.Finding)
		if d.run.FixEdits && diagnostic.Fix != nil {
			diagnostic.Fix.Edits = d.fixEdits(r.Fix)
		}
		d.batch.diagnostics = appendDoubling(d.batch.diagnostics, diagnostic)
	}
}

// diagnose places a finding in the file.
func (o *object) diagnose(f *apis.Finding) diag.Diagnostic {
	d := diag.Diagnostic{Subject: o.subject(), Rule: f.Rule, Severity: f.Severity, Message: f.Message, Help: f.Help, Template: o.template}
	d.Location, d.Path = o.locate(f.At, f.OnKey)
	for _, related := range f.Related {
		location, path := o.locate(related.At, false)
		d.Related = append(d.Related, diag.Related{Location: location, Path: path, Message: related.Message})
	}
	if f.Fix != nil && !o.run.converting && o.run.worksOnTarget(f.Fix) && !o.isEncrypted() {
		d.Fix, d.Fixable = &diag.Fix{Title: f.Fix.Title, Unsafe: f.Fix.Unsafe}, !f.Fix.Unsafe
	}
	if !o.secret {
		d.Excerpt, d.ExcerptIndent = excerpt(o.Document, manifest.Position{Line: d.Line, Column: d.Column})
	}
	// A slip such as {password:hunter2} makes a key, with no value, of what was meant as one.
	if key := f.At.Raw(); key.Within(manifest.Sensitive) && !key.IsSet() && f.OnKey && key.Source != nil {
		d.Message = strings.ReplaceAll(d.Message, manifest.QuoteText(key.Key), "(not shown)")
		d.Path = key.Source.Parent.PathFrom(o.written)
	}
	return d
}

// locate returns where a place was written, and its path there. What was not written is shown at its parent.
func (o *object) locate(at view.Place, onKey bool) (diag.Location, string) {
	node, below := apis.Written(at)
	if node == nil || node.Root() != o.Root {
		node = o.written
	}
	path := node.PathFrom(o.written)
	if path != "" && below != "" && !strings.HasPrefix(below, "[") {
		path += "."
	}
	span := o.ValueRange(node)
	if onKey || below != "" {
		span = o.KeyRange(node)
	}
	return o.location(span), path + below
}

func (d *document) location(span manifest.Range) diag.Location {
	return diag.Location{
		File: d.batch.file.Name,
		Line: span.Start.Line, Column: span.Start.Column, EndLine: span.End.Line, EndColumn: span.End.Column,
	}
}

// excerpt returns the line at a position, or the part of a long one around it, and the number of characters before that.
func excerpt(doc *manifest.Document, at manifest.Position) (text string, indent int) {
	const width, lead, longestLine = 160, 40, 64 << 10
	line := doc.LineText(at.Line)
	if len(line) > longestLine {
		return "", 0
	}
	if at.Line == doc.Line {
		indent = doc.Indent
	}
	for at.Column-indent > width && len(line) > 0 {
		for ; at.Column-indent > lead && len(line) > 0; indent++ {
			_, size := utf8.DecodeRune(line)
			line = line[size:]
		}
	}
	end := 0
	for count := 0; end < len(line) && count < width+lead; count++ {
		_, size := utf8.DecodeRune(line[end:])
		end += size
	}
	return string(line[:end]), indent
}
