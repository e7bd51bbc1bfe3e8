package generate

import (
	"slices"
	"strings"

	"github.com/kconv/kconv/pkg/apis"
	"github.com/kconv/kconv/pkg/apis/view"
	"github.com/kconv/kconv/pkg/apis/view/apiextensions"
	"github.com/kconv/kconv/pkg/manifest"
	"github.com/kconv/kconv/tools/conformance/apiserver"
)

// Resources returns the versions that a CRD serves.
func Resources(crd apiextensions.CustomResourceDefinition) []apiserver.Resource {
	var resources []apiserver.Resource
	for version := range crd.Spec().Versions().Values() {
		if version.Served().Get() {
			resources = append(resources, resourceOf(crd.Spec(), version))
		}
	}
	return resources
}

func resourceOf(spec apiextensions.CustomResourceDefinitionSpec, version apiextensions.CustomResourceDefinitionVersion) apiserver.Resource {
	return apiserver.Resource{
		GVK:        apis.GVK{Group: spec.Group().Get(), Version: version.Name().Get(), Kind: spec.Names().Kind().Get()},
		Plural:     spec.Names().Plural().Get(),
		Namespaced: spec.Scope().Get() == "Namespaced",
	}
}

// AddCustom adds the served versions of an installed CRD. Its seeds are those of the examples that are of its kind.
func (g *Generator) AddCustom(crd apiextensions.CustomResourceDefinition, examples []*manifest.Node) {
	metadata := g.catalogue.schema(g.scheme.Version(apis.GVK{Version: "v1", Kind: "Pod"}).Schema()).field("metadata").schema
	for version := range crd.Spec().Versions().Values() {
		if !version.Served().Get() {
			continue
		}
		resource := resourceOf(crd.Spec(), version)
		root := structSchema(resource.Kind, version.Schema().OpenAPIV3Schema())
		root.fields = slices.DeleteFunc(root.fields, func(f *field) bool { return isTypeField(f.name) || f.name == "metadata" })
		root.fields = append(root.fields, &field{owner: root, name: "metadata", schema: metadata, required: true})
		var seeds []*manifest.Node
		for _, example := range examples {
			if GVKOf(example).GroupKind() == resource.GroupKind() {
				seeds = append(seeds, example)
			}
		}
		// The required fields alone often make a valid resource, if not at the first try.
		for range 4 {
			seed := g.fill(root, 0)
			seed.Set("metadata", manifest.NewMap()).Set("name", manifest.NewString("a"))
			seeds = append(seeds, seed)
		}
		g.add(resource, root, seeds)
	}
}

func structSchema(name string, props apiextensions.JSONSchemaProps) *schema {
	s := &schema{name: name, shape: apis.Struct}
	required := view.Strings(props.Required())
	for key, property := range props.Properties().All() {
		s.fields = append(s.fields, &field{owner: s, name: key, schema: customSchema(name+"."+key, property), required: slices.Contains(required, key)})
	}
	return s
}

func customSchema(name string, props apiextensions.JSONSchemaProps) *schema {
	s := &schema{name: name}
	switch kind := props.Type().Get(); {
	case props.XIntOrString().Get():
		s.shape = apis.IntOrString
	case kind == "object" && props.AdditionalProperties().Type().IsSet():
		s.shape, s.elem = apis.Map, customSchema(name, props.AdditionalProperties())
	case kind == "object" && props.Properties().Len() > 0:
		s = structSchema(name, props)
	case kind == "array":
		s.shape, s.elem = apis.List, customSchema(name, props.Items())
		s.sizes = around(props.MinItems(), props.MaxItems())
	case kind == "string" && props.Format().Get() == "date-time":
		s.shape = apis.Time
	case kind == "string":
		s.shape = apis.String
		for _, length := range around(props.MinLength(), props.MaxLength()) {
			s.edges = append(s.edges, manifest.NewString(strings.Repeat("a", length)))
		}
	case kind == "integer":
		s.shape = apis.Int64
		for _, value := range around(view.Int(props.Minimum()), view.Int(props.Maximum())) {
			s.edges = append(s.edges, manifest.NewInt(int64(value)))
		}
		if props.Minimum().IsSet() {
			s.good = append(s.good, props.Minimum().Raw())
		}
	case kind == "number":
		s.shape = apis.Float
	case kind == "boolean":
		s.shape = apis.Bool
	}
	s.good = append(s.good, props.Enum().Raw().Items()...)
	if props.Default().IsSet() {
		s.good = append(s.good, props.Default().Raw())
	}
	return s
}

// around returns the numbers at and next to each limit that is set and small enough to try.
func around(limits ...view.Int) []int {
	var values []int
	for _, limit := range limits {
		if value := int(limit.Get()); limit.IsSet() && value >= 0 && value <= 1<<16 {
			values = append(values, max(value-1, 0), value, value+1)
		}
	}
	return values
}
