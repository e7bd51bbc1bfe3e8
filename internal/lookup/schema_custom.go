package lookup

import (
	"encoding/json"

	"github.com/kconv/kconv/pkg/apis"
	"github.com/kconv/kconv/pkg/apis/view"
	"github.com/kconv/kconv/pkg/apis/view/apiextensions"
	"github.com/kconv/kconv/pkg/manifest"
)

// AddDefinitions adds the served versions of a CustomResourceDefinition, or of those in a list, and
// returns how many definitions it found.
func (b *SchemaBuilder) AddDefinitions(object *manifest.Node) (found int) {
	gvk := apis.ParseGVK(object.Get("apiVersion").Str(), object.Get("kind").Str())
	v := b.scheme.Version(gvk)
	switch {
	case v == nil:
	case v.Family == apis.FamilyList:
		for _, item := range object.Get("items").Items() {
			found += b.AddDefinitions(item)
		}
	case v.Hub == apis.GroupKind{Group: apiextensions.Group, Kind: "CustomResourceDefinition"}:
		hub := b.scheme.ToHub(&apis.Pass{Scheme: b.scheme, Release: b.release, Version: gvk}, object)
		b.scheme.Kind(v.Hub).Default(apis.Target{Version: gvk, Release: b.release}, hub)
		b.addCustom(view.As[apiextensions.CustomResourceDefinition](view.Of(hub)).Spec())
		found++
	}
	return found
}

func (b *SchemaBuilder) addCustom(spec apiextensions.CustomResourceDefinitionSpec) {
	for version := range spec.Versions().Values() {
		if version.Served().Get() {
			gvk := apis.GVK{Group: spec.Group().Get(), Version: version.Name().Get(), Kind: spec.Names().Kind().Get()}
			schema := b.customSchema(version.Schema().OpenAPIV3Schema(), spec.PreserveUnknownFields().Get())
			b.addObjectFields(schema)
			schema.Title, b.objects[gvk] = gvk.Kind, schema
		}
	}
}

// addObjectFields adds what every object has, whether or not its schema says so.
func (b *SchemaBuilder) addObjectFields(schema *Schema) {
	if schema.Properties == nil {
		schema.Properties = map[string]*Schema{}
	}
	anyObject := b.scheme.Version(apis.GVK{Version: "v1", Kind: "ConfigMap"}).Schema()
	for _, name := range []string{"apiVersion", "kind", "metadata"} {
		schema.Properties[name] = b.typeSchema(anyObject.Field(name).Type())
	}
}

// customSchema keeps what helps an editor. Patterns, which are in Go's dialect, and rules across fields are left to lint.
func (b *SchemaBuilder) customSchema(props apiextensions.JSONSchemaProps, keepsUnknown bool) *Schema {
	schema := &Schema{}
	if props.XIntOrString().Get() {
		schema = orNull("string", "integer")
	} else if typ := props.Type().Get(); typ != "" {
		schema = orNull(typ)
	}
	schema.Description = props.Description().Get()
	if props.Default().IsSet() {
		schema.Default = props.Default().Raw().AppendJSON(nil)
	}
	for value := range props.Enum().Values() {
		if value.IsSet() {
			schema.Enum = append(schema.Enum, value.Raw().AppendJSON(nil))
		}
	}
	if schema.Enum != nil {
		schema.Enum = append(distinct(schema.Enum), json.RawMessage("null"))
	}
	copyBounds(schema, props)
	if props.Items().IsSet() {
		schema.Items = b.customSchema(props.Items(), keepsUnknown)
	}
	if props.Properties().Len() > 0 {
		schema.Properties = map[string]*Schema{}
		for name, property := range props.Properties().All() {
			inner := b.customSchema(property, keepsUnknown)
			if schema.Properties[name] = inner; inner.Properties != nil {
				inner.Title = name // editors offer an object's required fields under its title
			}
		}
	}
	for name := range props.Required().Values() {
		if property := schema.Properties[name.Get()]; property != nil && property.Default == nil {
			schema.Required = append(schema.Required, name.Get())
		}
	}
	schema.Required = distinct(schema.Required)
	switch additional := props.AdditionalProperties(); {
	case additional.Raw().Entries() != nil:
		schema.AdditionalProperties = b.customSchema(additional, keepsUnknown)
	case schema.Properties != nil && !additional.IsSet() && !keepsUnknown && !props.XPreserveUnknownFields().Get():
		schema.AdditionalProperties = &Schema{nothing: true}
	}
	if props.XEmbeddedResource().Get() {
		b.addObjectFields(schema)
	}
	return schema
}

func copyBounds(schema *Schema, props apiextensions.JSONSchemaProps) {
	number := func(place view.Place) json.Number {
		if n := place.Raw(); n != nil && (n.Kind == manifest.Int || n.Kind == manifest.Float) {
			return json.Number(n.Text)
		}
		return ""
	}
	schema.Minimum, schema.Maximum = number(props.Minimum().Place), number(props.Maximum().Place)
	// OpenAPI marks a bound as exclusive, where JSON Schema has a keyword of its own.
	if props.ExclusiveMinimum().Get() {
		schema.Minimum, schema.ExclusiveMinimum = "", schema.Minimum
	}
	if props.ExclusiveMaximum().Get() {
		schema.Maximum, schema.ExclusiveMaximum = "", schema.Maximum
	}
	schema.MinLength, schema.MaxLength = number(props.MinLength().Place), number(props.MaxLength().Place)
	schema.MinItems, schema.MaxItems = number(props.MinItems().Place), number(props.MaxItems().Place)
}

// distinct drops repeats, which a CRD may have and a JSON Schema may not.
func distinct[T string | json.RawMessage](values []T) []T {
	var kept []T
	seen := map[string]bool{}
	for _, value := range values {
		if !seen[string(value)] {
			seen[string(value)], kept = true, append(kept, value)
		}
	}
	return kept
}
