package engine

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/kconv/kconv/pkg/apis"
	"github.com/kconv/kconv/pkg/diag"
	"github.com/kconv/kconv/pkg/manifest"
)

// A document is one parsed chunk on its way through a worker.
type document struct {
	*manifest.Document
	run   *run
	batch *batch
	// index is the chunk's place in the batch.
	index   int
	ignores []*ignore
	// secret is set if the text may hold a Secret's values, so that no line of it is shown.
	secret bool
	// template is the chart template that a "# Source:" comment names.
	template string
	// variant is set if the document stands for an unrendered template, and unchecked if its conversion is only a trial.
	variant, unchecked bool
	// isPatch is set for a kustomize patch, and hasTarget if its kustomization says what it applies to.
	isPatch, hasTarget bool
}

// process fills in a batch's outcome.
func (r *run) process(ctx context.Context, b *batch, parser *manifest.Parser) {
	if b.file.Skip != "" {
		b.skip(0, b.file.Skip)
		return
	}
	if isToolFile(path.Base(b.file.Name)) {
		b.guard(1, func() {
			for i := range b.chunks {
				r.takePlannedText(b, i)
			}
		})
		if len(b.replaced) == 0 && b.first {
			b.skip(1, diag.ToolConfig)
		}
		return
	}
	if r.isTemplate(b) {
		b.guard(1, func() { r.processTemplate(b) })
		return
	}
	for i, chunk := range b.chunks {
		if ctx.Err() == nil && !chunk.Continued {
			b.guard(chunk.Line, func() { r.processChunk(b, i, parser) })
		}
	}
}

// guard keeps a fault of kconv's own from costing more than one document.
func (b *batch) guard(line int, work func()) {
	defer func() {
		if fault := recover(); fault != nil {
			message := fmt.Sprintf("kconv failed on this document and left it as it was: %v", fault)
			b.reportAt(line, 1, diag.Error, diag.InternalError, message).Help = "this is a fault in kconv; please report it"
		}
	}()
	work()
}

func (r *run) processChunk(b *batch, index int, parser *manifest.Parser) {
	chunk := b.chunks[index]
	ignores := b.findIgnores(index)
	doc, err := parser.Parse(chunk)
	if syntaxErr, ok := errors.AsType[*manifest.SyntaxError](err); ok {
		b.ignores = append(b.ignores, ignores...)
		b.reportSyntax(chunk, syntaxErr)
		return
	}
	if doc.Root == nil {
		return
	}
	d := r.newDocument(b, index, doc)
	d.ignores = realComments(ignores, doc.Root)
	b.ignores = append(b.ignores, d.ignores...)
	switch reason := skipReason(doc.Root); {
	case r.takePlannedText(b, index):
		d.print(d.countPlanned())
	case reason != "":
		b.skip(chunk.Line, reason)
		d.print(d.Root)
	case r.converting:
		d.print(d.convert())
	default:
		d.lint()
		d.print(d.Root)
	}
}

func (r *run) newDocument(b *batch, index int, doc *manifest.Document) *document {
	return &document{Document: doc, run: r, batch: b, index: index, template: sourceComment(doc.Text)}
}

func (d *document) newPass(version apis.GVK) *apis.Pass {
	pass := d.run.newPass(version)
	pass.Arena = d.Arena
	return pass
}

// sourceComment returns the template that "helm template" names at the top of a document.
func sourceComment(text []byte) string {
	for line := range bytes.Lines(text) {
		if name, ok := bytes.CutPrefix(line, []byte("# Source: ")); ok {
			return string(bytes.TrimSpace(name))
		}
		if line[0] != '#' && line[0] != '-' && line[0] > ' ' {
			break
		}
	}
	return ""
}

// reportSyntax reports a document that cannot be read. A folder also holds YAML and JSON dialects that
// are no business of kconv's, so there it is an error only if the file looks like a manifest.
func (b *batch) reportSyntax(chunk manifest.Chunk, err *manifest.SyntaxError) {
	severity, rule := diag.Error, diag.Syntax
	if err.Limit {
		rule = diag.Limit
	}
	if !slices.ContainsFunc(b.chunks, looksLikeManifest) {
		if strings.HasSuffix(b.file.Name, ".json") && !err.Limit {
			b.skip(chunk.Line, diag.NotAManifest)
			return
		}
		if !b.file.Named {
			severity = diag.Warning
		}
	}
	b.skip(chunk.Line, diag.Unreadable)
	d := b.reportAt(err.Line, err.Column, severity, rule, err.Message)
	d.Template = sourceComment(chunk.Text)
	// With no tree to tell what the document is, a line is shown only if it names a kind and that is no Secret.
	if !err.Limit && bytes.Contains(chunk.Text, []byte("kind")) && !mentionsSecretData(chunk.Text) {
		doc := manifest.Document{Chunk: chunk}
		d.Excerpt, d.ExcerptIndent = excerpt(&doc, err.Position)
	}
}

func looksLikeManifest(chunk manifest.Chunk) bool {
	const sample = 1 << 20
	text := chunk.Text[:min(len(chunk.Text), sample)]
	text = bytes.ReplaceAll(text, []byte{0}, nil) // UTF-16 with no byte order mark
	return bytes.Contains(text, []byte("apiVersion")) || (bytes.Contains(text, []byte("kind")) && bytes.Contains(text, []byte("metadata")))
}

func mentionsSecretData(text []byte) bool {
	return bytes.Contains(text, []byte("stringData")) || bytes.Contains(bytes.ToLower(text), []byte("secret"))
}
