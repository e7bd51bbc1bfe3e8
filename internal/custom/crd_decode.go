package custom

import (
	"slices"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apiextensionsv1beta1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1beta1"
	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/kconv/kconv/pkg/manifest"
)

// decode fills in upstream's model, with upstream's defaults.
func (c *crdCheck) decode() error {
	spec, _ := c.outline(c.root.Get("spec")).(map[string]unstructured)
	if c.beta {
		var external apiextensionsv1beta1.CustomResourceDefinitionSpec
		if err := runtime.DefaultUnstructuredConverter.FromUnstructured(spec, &external); err != nil {
			return err
		}
		whole := apiextensionsv1beta1.CustomResourceDefinition{Spec: external}
		apiextensionsv1beta1.SetObjectDefaults_CustomResourceDefinition(&whole)
		if err := apiextensionsv1beta1.Convert_v1beta1_CustomResourceDefinition_To_apiextensions_CustomResourceDefinition(&whole, &c.crd, nil); err != nil {
			return err
		}
	} else {
		var whole apiextensionsv1.CustomResourceDefinition
		if err := runtime.DefaultUnstructuredConverter.FromUnstructured(spec, &whole.Spec); err != nil {
			return err
		}
		apiextensionsv1.SetObjectDefaults_CustomResourceDefinition(&whole)
		if err := apiextensionsv1.Convert_v1_CustomResourceDefinition_To_apiextensions_CustomResourceDefinition(&whole, &c.crd, nil); err != nil {
			return err
		}
	}
	c.addSchemas()
	c.dropUnreadableSelections()
	return nil
}

// dropUnreadableSelections keeps upstream's validator from a panic: it follows selectable fields into a schema
// that it has failed to read. That failure is reported in any case.
func (c *crdCheck) dropUnreadableSelections() {
	drop := func(fields *[]apiextensions.SelectableField, own *apiextensions.CustomResourceValidation) {
		if len(*fields) == 0 || own == nil {
			return
		}
		if _, err := structural.NewStructural(own.OpenAPIV3Schema); err != nil {
			*fields = nil
		}
	}
	spec := &c.crd.Spec
	drop(&spec.SelectableFields, spec.Validation)
	for i := range spec.Versions {
		drop(&spec.Versions[i].SelectableFields, spec.Versions[i].Schema)
	}
}

// outline returns the spec without its schemas, and without what the server would not receive.
func (c *crdCheck) outline(n *manifest.Node) unstructured {
	switch {
	case n == nil || n.Is(unusable):
		return nil
	case n.Kind == manifest.List:
		items := make([]unstructured, len(n.Children))
		for i, item := range n.Children {
			items[i] = c.outline(item)
		}
		return items
	case n.Kind == manifest.Map:
		entries := map[string]unstructured{}
		for _, entry := range n.Children {
			skipped := entry.Key == "schema" || entry.Key == "validation" || entry.Key == "caBundle" ||
				entry.Key == "selectableFields" && c.pass.Release < selectableSince
			if !skipped && entry.IsSet() && !entry.Is(unusable) {
				entries[entry.Key] = c.outline(entry)
			}
		}
		return entries
	}
	return toUnstructured(n)
}

func (c *crdCheck) addSchemas() {
	decode := func(n *manifest.Node) *apiextensions.CustomResourceValidation {
		if n == nil || n.Kind != manifest.Map {
			return nil
		}
		return &apiextensions.CustomResourceValidation{OpenAPIV3Schema: schemaDecoder{c.pass.Release}.schema(n)}
	}
	schemas := c.schemas()
	shared, own := schemas[0], schemas[1:]
	if !c.beta {
		shared = nil
		if len(own) > 0 && !slices.ContainsFunc(own[1:], func(n *manifest.Node) bool { return !n.Equal(own[0]) }) {
			shared, own = own[0], nil
		}
	}
	c.crd.Spec.Validation = decode(shared)
	for i, schema := range own[:min(len(own), len(c.crd.Spec.Versions))] {
		c.crd.Spec.Versions[i].Schema = decode(schema)
	}
}
