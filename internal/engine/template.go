package engine

import (
	"bytes"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kconv/kconv/pkg/diag"
	"github.com/kconv/kconv/pkg/manifest"
)

// isTemplate reports whether a whole file is a template that has not been rendered.
func (r *run) isTemplate(b *batch) bool {
	hasAction := func(chunk manifest.Chunk) bool { return bytes.Contains(chunk.Text, []byte("{{")) }
	if !slices.ContainsFunc(b.chunks, hasAction) {
		return false
	}
	if r.inChart(b.file.Path) {
		return true
	}
	// Elsewhere {{ }} is mostly part of a string, as in an alert. It is an action only where it breaks the YAML.
	return !r.Strict && slices.ContainsFunc(b.chunks, func(chunk manifest.Chunk) bool {
		if !hasAction(chunk) || sourceComment(chunk.Text) != "" {
			return false
		}
		_, err := manifest.Parse(chunk)
		syntaxErr, failed := errors.AsType[*manifest.SyntaxError](err)
		if !failed {
			return false
		}
		doc := manifest.Document{Chunk: chunk}
		return bytes.Contains(doc.LineText(syntaxErr.Line), []byte("{{")) || hasActionLine(chunk.Text)
	})
}

// hasActionLine looks for a line that starts with an action, outside the deeper indentation of embedded files.
func hasActionLine(text []byte) bool {
	return bytes.HasPrefix(text, []byte("{{")) || bytes.Contains(text, []byte("\n{{")) || bytes.Contains(text, []byte("\n  {{"))
}

// inChart reports whether a file lies under the templates folder of a Helm chart.
func (r *run) inChart(path string) bool {
	const folder = string(filepath.Separator) + "templates" + string(filepath.Separator)
	path = string(filepath.Separator) + path
	for end := strings.LastIndex(path, folder); end >= 0; end = strings.LastIndex(path[:end], folder) {
		if _, err := r.disk.Stat(filepath.Join(path[min(1, end):end], "Chart.yaml")); err == nil {
			return true
		}
	}
	return false
}

func (r *run) processTemplate(b *batch) {
	b.partly = append(b.partly, diag.Template)
	b.reportAt(1, 1, diag.Info, diag.Unchecked, "this file was not checked, because it is a template").
		Help = "render it first, as with helm template CHART | kconv lint -"
}
