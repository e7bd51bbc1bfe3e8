package custom

import (
	"context"
	"slices"
	"strings"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apiextensionsv1beta1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1beta1"
	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/validation"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kconv/kconv/pkg/apis"
	"github.com/kconv/kconv/pkg/apis/view"
	crdview "github.com/kconv/kconv/pkg/apis/view/apiextensions"
	"github.com/kconv/kconv/pkg/diag"
	"github.com/kconv/kconv/pkg/manifest"
)

// Register adds the check of CustomResourceDefinitions.
func Register(scheme *apis.Scheme) {
	environments := &ruleEnvironments{}
	apis.AddCheck(scheme, definitionGroup, DefinitionKind, func(pass *apis.Pass, hub crdview.CustomResourceDefinition) {
		c := crdCheck{pass: pass, root: hub.Raw(), environments: environments}
		// Upstream's validator has a model of its own, to which it converts v1beta1 as written.
		if c.beta = pass.Version.APIVersion() == definitionBeta; c.beta {
			c.root = c.root.Source
		}
		if !pass.Fragment && c.root != nil && (!c.beta || c.root.Get("apiVersion").Str() != definitionGroup+"/v1") {
			c.run()
		}
	})
}

// A crdCheck puts one CRD to upstream's validator.
type crdCheck struct {
	pass         *apis.Pass
	root         *manifest.Node
	beta         bool
	environments *ruleEnvironments
	// crd is upstream's model, in which what all versions share has moved up into the spec.
	crd apiextensions.CustomResourceDefinition
}

const approvalAnnotation = apiextensionsv1.KubeAPIApprovedAnnotation

func (c *crdCheck) run() {
	if c.decode() != nil {
		return // a value of the wrong type, which is reported already
	}
	c.crd.Name = c.root.Dig("metadata", "name").Str()
	if approval := c.root.Dig("metadata", "annotations", approvalAnnotation); approval != nil {
		c.crd.Annotations = map[string]string{approvalAnnotation: approval.Str()}
	}
	var faults field.ErrorList
	if c.beta {
		// v1beta1 was excused from the same rules that a stored CRD is excused from when it breaks them already.
		faults = validation.ValidateCustomResourceDefinitionUpdate(context.Background(), &c.crd, &c.crd)
		c.checkName()
	} else {
		faults = c.validate()
	}
	for _, fault := range faults {
		c.report(fault)
	}
	for _, schema := range c.schemas() {
		c.checkForRelease(schema, len(faults) == 0)
	}
}

func (c *crdCheck) validate() field.ErrorList {
	faults := validation.ValidateCustomResourceDefinition(context.Background(), &c.crd)
	if !slices.ContainsFunc(faults, func(f *field.Error) bool { return strings.Contains(f.Detail, "schemas may not all be") }) {
		return faults
	}
	// The schemas differ only in ways that the server overlooks, so it keeps the first for all versions.
	spec := &c.crd.Spec
	spec.Validation = spec.Versions[0].Schema
	for i := range spec.Versions {
		spec.Versions[i].Schema = nil
	}
	return validation.ValidateCustomResourceDefinition(context.Background(), &c.crd)
}

func (c *crdCheck) checkName() {
	if spec := c.crd.Spec; c.crd.Name != spec.Names.Plural+"."+spec.Group {
		c.reportName()
	}
}

// schemas returns the schema of the spec, which only v1beta1 has, and then that of each version. Any may be nil.
func (c *crdCheck) schemas() []*manifest.Node {
	schemas := []*manifest.Node{c.root.Dig("spec", "validation", "openAPIV3Schema")}
	for _, version := range c.root.Dig("spec", "versions").Items() {
		schemas = append(schemas, version.Dig("schema", "openAPIV3Schema"))
	}
	return schemas
}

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
	return nil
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
		if !n.IsSet() {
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

// place returns where a path of upstream's model is written.
func (c *crdCheck) place(path string) view.Place {
	if !c.beta {
		for _, move := range [][2]string{
			{"spec.validation", "spec.versions[0].schema"},
			{"spec.subresources", "spec.versions[0].subresources"},
			{"spec.additionalPrinterColumns", "spec.versions[0].additionalPrinterColumns"},
			{"spec.selectableFields", "spec.versions[0].selectableFields"},
			{"spec.conversion.webhookClientConfig", "spec.conversion.webhook.clientConfig"},
			{"spec.conversion.conversionReviewVersions", "spec.conversion.webhook.conversionReviewVersions"},
		} {
			if rest, ok := strings.CutPrefix(path, move[0]); ok {
				path = move[1] + rest
			}
		}
		if column, ok := strings.CutSuffix(path, ".JSONPath"); ok {
			path = column + ".jsonPath"
		}
	}
	return locate(view.Of(c.root), path)
}

// isArtefact reports whether a fault is in upstream's model alone, or is reported by another check.
func (c *crdCheck) isArtefact(fault *field.Error) bool {
	hasVersions := len(c.root.Dig("spec", "versions").Items()) > 0
	switch path := fault.Field; {
	case strings.HasPrefix(path, "status"), strings.HasPrefix(path, "spec.schema"):
		return true
	case strings.HasPrefix(path, "metadata"):
		return !strings.Contains(path, approvalAnnotation)
	case strings.HasPrefix(fault.Detail, "contributed to"):
		return true // which rules are named here varies from run to run; the total is reported
	case path == "spec.version":
		return !c.beta
	case path == "spec.versions[0].name":
		return !hasVersions
	case path == "spec.names.singular" || path == "spec.names.listKind":
		return !c.place(path).IsWritten() // made from the kind, whose own fault is reported
	}
	return false
}

func (c *crdCheck) report(fault *field.Error) {
	if fault.Field == "metadata.name" && strings.Contains(fault.Detail, "spec.names.plural") {
		c.reportName()
	}
	if c.isArtefact(fault) {
		return
	}
	at := c.place(fault.Field)
	f := wordFault(c.pass, fault, at)
	// Upstream saw the CRD without its unusable values, so a fault beside one may only follow from that.
	around, _ := at.Anchor()
	for around != c.root && (around.Kind != manifest.Map || around == at.Raw()) && !isCollective(around) {
		around = around.Parent
	}
	if rules := enclosingRules(around); rules != nil {
		around = rules.Parent
	}
	around.Walk(func(n *manifest.Node) bool {
		if n.Is(unusable) && n.Key != "description" && !n.Is(manifest.Stray) || n.Is(manifest.Incomplete) && n != around {
			f.Given(view.Of(n))
		}
		// A schema has no bearing on the fields around it.
		return n.Key != "openAPIV3Schema" || n == around
	})
}

// isCollective reports whether a list's faults are about its own items alone.
func isCollective(n *manifest.Node) bool { return n.Key == "versions" && n.Kind == manifest.List }

func enclosingRules(n *manifest.Node) *manifest.Node {
	if n.Parent != nil && n.Parent.Key == rulesKeyword {
		return n.Parent
	}
	return nil
}

func (c *crdCheck) reportName() {
	root, spec := view.Of(c.root), c.crd.Spec
	name := root.Field("metadata").Field("name")
	if spec.Names.Plural != "" && spec.Group != "" && name.Raw().Str() != "" {
		c.pass.Errorf(diag.InvalidName, name, "a CRD is named after its plural and its group, and %s is not", name.Quote()).
			Helpf("write %s", plainOrQuoted(spec.Names.Plural+"."+spec.Group))
	}
}

// checkForRelease makes the checks in which the target differs from the release that upstream's validator is of.
func (c *crdCheck) checkForRelease(schema *manifest.Node, rulesCompile bool) {
	for _, keyword := range schema.Entries() {
		switch keyword.Key {
		case "default":
			if c.beta && keyword.IsSet() {
				c.pass.Errorf(diag.ForbiddenField, view.Of(keyword), "a v1beta1 CRD may not have defaults").Key().Helpf("convert it to %s/v1", definitionGroup)
			}
		case rulesKeyword:
			if rulesCompile && c.pass.Release >= rulesSince {
				c.environments.check(c.pass, keyword)
			}
		case "items", "additionalProperties":
			c.checkForRelease(keyword, rulesCompile)
		case "properties":
			for _, property := range keyword.Entries() {
				c.checkForRelease(property, rulesCompile)
			}
		}
	}
}
