package engine

import (
	"bytes"
	"sync"

	"github.com/kconv/kconv/internal/custom"
	"github.com/kconv/kconv/internal/migrate"
	"github.com/kconv/kconv/pkg/apis"
	"github.com/kconv/kconv/pkg/apis/view"
	"github.com/kconv/kconv/pkg/diag"
	"github.com/kconv/kconv/pkg/manifest"
)

// customResources is what a run knows of CRDs.
type customResources struct {
	// catalog holds the supplied CRDs and those of a pipe. complete adds the rest to it, on first use.
	catalog  *custom.Catalog
	complete func() *custom.Catalog
	// migrations holds the user's rules, and from its first use the built-in ones.
	migrations func() *migrate.Rules
}

func (r *run) setUpCustomResources() error {
	schemas, err := custom.NewSchemaFiles(r.disk, r.SchemaLocations, r.target)
	if err != nil {
		return err
	}
	r.custom.catalog = custom.NewCatalog(schemas)
	r.custom.complete = sync.OnceValue(func() *custom.Catalog {
		r.gatherDefinitions()
		return r.custom.catalog
	})
	if err := r.setUpMigrations(); err != nil {
		return err
	}
	if err := r.supplyDefinitions(); err != nil {
		return err
	}
	return r.readPipesAhead()
}

func (o *object) lintCustom(pass *apis.Pass) {
	if o.run.custom.complete().Check(pass, o.batch.file.Path, o.written) {
		return
	}
	o.partly = diag.NoSchema
	if o.run.RequireSchemas {
		pass.Errorf(diag.MissingSchema, view.Of(o.written).Field("kind"), "there is no schema for %s", manifest.QuoteText(o.gvk.String())).
			Helpf("add its CRD to the input, or name it with --crds or --schema-location")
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
