package checkfile

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/xeipuuv/gojsonschema"

	"github.com/kconv/kconv/pkg/apis/view"
	"github.com/kconv/kconv/pkg/manifest"
)

var errOutsideReference = errors.New("a $ref must point into the schema itself, as #/definitions/NAME does")

// A closedLoader loads a schema, and nothing that it refers to.
type closedLoader struct{ gojsonschema.JSONLoader }

func (closedLoader) LoaderFactory() gojsonschema.JSONLoaderFactory { return refusingFactory{} }

type refusingFactory struct{}

func (refusingFactory) New(source string) gojsonschema.JSONLoader {
	return refusingLoader{gojsonschema.NewStringLoader(source)}
}

type refusingLoader struct{ gojsonschema.JSONLoader }

func (refusingLoader) LoadJSON() (any, error) { return nil, errOutsideReference }

func (c *Check) compileSchema() (*gojsonschema.Schema, error) {
	if c.schema == nil {
		return nil, nil
	}
	if c.schema.Kind != manifest.Map {
		return nil, c.file.Errorf(c.schema, "schema must be a map, not %s", c.schema.Kind)
	}
	if loop := endlessReference(c.schema); loop != nil {
		return nil, c.file.Errorf(loop, "this $ref leads back to itself without entering a property or an item")
	}
	loader := gojsonschema.NewSchemaLoader()
	// With detection on, the library would fetch the address in $schema.
	loader.AutoDetect, loader.Draft = false, gojsonschema.Draft7
	schema, err := loader.Compile(closedLoader{gojsonschema.NewBytesLoader(c.schema.AppendJSON(nil))})
	if err != nil {
		return nil, c.file.Errorf(c.schema, "schema: %v", err)
	}
	return schema, nil
}

// endlessReference returns a $ref on which validation would never end, or nil.
func endlessReference(root *manifest.Node) (loop *manifest.Node) {
	open, done := map[*manifest.Node]bool{}, map[*manifest.Node]bool{}
	var visit func(schema, through *manifest.Node)
	visit = func(schema, through *manifest.Node) {
		if open[schema] {
			loop = cmp.Or(loop, through)
		}
		if schema == nil || done[schema] {
			return
		}
		open[schema], done[schema] = true, true
		for _, entry := range schema.Entries() {
			switch entry.Key {
			case "$ref":
				visit(pointedAt(root, entry.Str()), entry)
			case "not", "if", "then", "else":
				visit(entry, through)
			case "allOf", "anyOf", "oneOf", "dependencies":
				for _, branch := range entry.Children {
					visit(branch, through)
				}
			}
		}
		open[schema] = false
	}
	root.Walk(func(n *manifest.Node) bool {
		visit(n, nil)
		return loop == nil
	})
	return loop
}

func pointedAt(root *manifest.Node, reference string) *manifest.Node {
	_, pointer, _ := strings.Cut(reference, "#")
	steps := strings.Split(pointer, "/")[1:]
	for i := range steps {
		steps[i] = strings.ReplaceAll(strings.ReplaceAll(steps[i], "~1", "/"), "~0", "~")
	}
	return follow(view.Of(root), steps).Raw()
}

func follow(place view.Place, steps []string) view.Place {
	for _, step := range steps {
		items := place.Raw().Items()
		if index, err := strconv.Atoi(step); err == nil && index >= 0 && index < len(items) {
			place = view.Of(items[index])
		} else {
			place = place.Field(step)
		}
	}
	return place
}

// A breach is a place where a value does not fit a schema.
type breach struct {
	at     view.Place
	detail string
}

// breaches returns the first fault at each place.
func breaches(schema *gojsonschema.Schema, value *manifest.Node) ([]breach, error) {
	value = value.Clone()
	value.Walk(func(n *manifest.Node) bool {
		if n.Kind == manifest.Map {
			n.Children = slices.DeleteFunc(n.Children, func(entry *manifest.Node) bool { return !entry.IsSet() })
		}
		return true
	})
	result, err := schema.Validate(gojsonschema.NewBytesLoader(value.AppendJSON(nil)))
	if err != nil {
		return nil, err
	}
	faults := result.Errors()
	slices.SortFunc(faults, func(a, b gojsonschema.ResultError) int { return strings.Compare(a.Description(), b.Description()) })
	var found []breach
	seen := map[view.Place]bool{}
	for _, fault := range faults {
		switch fault.Type() {
		case "number_all_of", "condition_then", "condition_else":
			continue // the branch's own fault is listed too
		}
		const separator = "\x00"
		steps := strings.Split(fault.Context().String(separator), separator)[1:]
		if property, ok := fault.Details()["property"].(string); ok {
			steps = append(steps, property)
		}
		if at := follow(view.Of(value), steps); !seen[at] {
			seen[at] = true
			found = append(found, breach{at, fault.Description()})
		}
	}
	return found, nil
}
