package engine

import (
	"bytes"

	"github.com/kconv/kconv/internal/discover"
	"github.com/kconv/kconv/pkg/apis"
	"github.com/kconv/kconv/pkg/convert"
	"github.com/kconv/kconv/pkg/diag"
	"github.com/kconv/kconv/pkg/manifest"
	"github.com/kconv/kconv/pkg/validate"
)

// customResources is what a run knows of CRDs.
type customResources struct{}

func (r *run) setUpCustomResources() error { return nil }

// offerDefinition is given every chunk of a pipe, before any document that may need it is processed.
func (r *run) offerDefinition(*discover.File, manifest.Chunk) {}

func (o *object) lintCustom(pass *apis.Pass) {
	validate.Metadata(pass, o.written, true)
	o.partly = diag.NoSchema
}

func (c *conversion) convertCustom(pass *apis.Pass) {
	if options := c.run.convertOptions(); convert.Wanted(pass, c.written, options) {
		c.Result = convert.Object(pass, c.written, options)
	}
}

// mayBeCustom tells, without parsing, whether a chunk may hold a custom resource.
func (r *run) mayBeCustom(chunk manifest.Chunk) bool {
	const key = "apiVersion: "
	for line := range bytes.Lines(chunk.Text) {
		if value, ok := bytes.CutPrefix(line, []byte(key)); ok {
			gvk := apis.ParseGVK(string(bytes.Trim(value, "\"' \r\n")), "")
			return !r.Scheme.IsBuiltinGroup(gvk.Group) || bytes.Contains(chunk.Text, []byte("\nitems:")) || bytes.HasPrefix(chunk.Text, []byte("items:"))
		}
	}
	return bytes.Contains(chunk.Text, []byte("apiVersion")) && (!chunk.JSON || bytes.Contains(chunk.Text, []byte(".")))
}
