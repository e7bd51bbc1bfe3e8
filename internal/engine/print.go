package engine

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"slices"

	"github.com/kconv/kconv/pkg/diag"
	"github.com/kconv/kconv/pkg/manifest"
)

// A printer writes the manifests of all files as one stream.
type printer struct {
	*run
	buffer *bufio.Writer
	// writer is nil until something is printed.
	writer io.WriteCloser
	// verbatim is set for a single file in its own syntax, which is printed as it would be saved.
	verbatim bool
	// wanted is set while the current file is being printed.
	wanted bool
	// midLine is set if the last text did not end its line, and lastJSON if it was JSON.
	midLine, lastJSON bool
}

func newPrinter(r *run) *printer {
	const bufferSize = 64 << 10
	return &printer{run: r, buffer: bufio.NewWriterSize(r.Output, bufferSize), verbatim: len(r.files) == 1 && r.Syntax == ""}
}

func (p *printer) take(b *batch) error {
	if b.first {
		// From a folder, only manifests are printed: the result is meant for kubectl.
		broken := slices.ContainsFunc(b.diagnostics, func(d diag.Diagnostic) bool { return d.Severity == diag.Error })
		p.wanted = (b.file.Named && len(p.files) == 1) || !b.last || b.objects > 0 || len(b.replaced) > 0 || broken
	}
	for i, chunk := range b.chunks {
		text, isJSON := chunk.Text, chunk.JSON
		if printed, ok := b.printed[i]; ok {
			text, isJSON = printed, p.Syntax == JSON
		} else if replaced, ok := b.replaced[i]; ok {
			text = replaced
		}
		if !p.wanted || (p.Syntax == JSON && !isJSON) {
			continue
		}
		if err := p.write(b.encoding, text, isJSON, b.first && i == 0); err != nil {
			return err
		}
	}
	return nil
}

func (p *printer) write(encoding manifest.Encoding, text []byte, isJSON, opensFile bool) error {
	var lead string
	switch {
	case p.writer == nil && p.verbatim:
		p.writer = encoding.NewWriter(p.buffer)
	case p.writer == nil:
		p.writer = manifest.UTF8.NewWriter(p.buffer)
	case p.verbatim || p.Syntax == JSON:
	case opensFile || isJSON || p.lastJSON || p.Syntax == YAML:
		if p.midLine && (opensFile || isJSON || p.lastJSON) {
			lead = "\n"
		}
		if !bytes.HasPrefix(text, []byte("---")) && (!p.midLine || lead != "") {
			lead += "---\n"
		}
	}
	p.midLine, p.lastJSON = !bytes.HasSuffix(text, []byte("\n")), isJSON
	if _, err := io.WriteString(p.writer, lead); err != nil {
		return err
	}
	_, err := p.writer.Write(text)
	return err
}

func (p *printer) close() ([]writeFailure, error) {
	if p.writer == nil {
		return nil, nil
	}
	return nil, errors.Join(p.writer.Close(), p.buffer.Flush())
}

// print renders a tree in the syntax asked for, unless the document's text has that syntax already.
func (d *document) print(root *manifest.Node) {
	var text []byte
	switch {
	case d.run.Mode != Print:
		return
	case d.run.Syntax == JSON:
		var indented bytes.Buffer
		if err := json.Indent(&indented, root.AppendJSON(nil), "", "  "); err != nil {
			panic(err) // a tree is always valid JSON
		}
		text = append(indented.Bytes(), '\n')
	case d.run.Syntax == YAML && d.JSON:
		text = root.AppendYAML(nil)
	default:
		return
	}
	if d.batch.printed == nil {
		d.batch.printed = map[int][]byte{}
	}
	d.batch.printed[d.index] = text
}
