package custom

import (
	"context"
	"slices"
	"strings"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/validation"
	servervalidation "k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/kube-openapi/pkg/validation/spec"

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
	if spec := c.root.Get("spec"); spec != nil && isUnsettled(spec) || c.decode() != nil {
		return // reported, or counted, already
	}
	c.crd.Name = c.root.Dig("metadata", "name").Str()
	if approval := c.root.Dig("metadata", "annotations", approvalAnnotation); approval != nil {
		c.crd.Annotations = map[string]string{approvalAnnotation: approval.Str()}
	}
	var faults field.ErrorList
	if c.beta {
		// v1beta1 was excused from the same rules that a stored CRD is excused from when it breaks them already.
		faults = validation.ValidateCustomResourceDefinitionUpdate(context.Background(), &c.crd, &c.crd)
	} else {
		faults = c.validate()
	}
	c.checkName()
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

// schemas returns the schema of the spec, which only v1beta1 has, and then that of each version. Any may be nil.
func (c *crdCheck) schemas() []*manifest.Node {
	schemas := []*manifest.Node{c.root.Dig("spec", "validation", "openAPIV3Schema")}
	for _, version := range c.root.Dig("spec", "versions").Items() {
		schemas = append(schemas, version.Dig("schema", "openAPIV3Schema"))
	}
	return schemas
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
	if c.isArtefact(fault) {
		return
	}
	f := wordFault(c.pass, fault, c.place(fault.Field))
	if strings.HasPrefix(fault.Field, "spec.conversion") {
		f.Given(c.place("spec.conversion"))
	}
}

// isUnsettled reports whether a part of a spec holds a placeholder or a fault on which a verdict on other parts
// could rest. Upstream's validator would see the CRD without it.
func isUnsettled(n *manifest.Node) bool {
	switch n.Key {
	case "description", "title", "example", "pattern", "conversion":
		if n.Parent.Key != "properties" {
			return false
		}
	}
	return !n.Is(manifest.Stray) && (n.Is(unusable|manifest.UnknownKey|manifest.Incomplete) || slices.ContainsFunc(n.Children, isUnsettled))
}

// checkName also looks at generateName, which the server holds to the same rule even beside a name.
func (c *crdCheck) checkName() {
	plural, group := c.crd.Spec.Names.Plural, c.crd.Spec.Group
	for _, key := range []string{"name", "generateName"} {
		name := c.root.Dig("metadata", key)
		if wanted := plural + "." + group; plural != "" && group != "" && name.Str() != "" && (name.Text != wanted || key != "name" && c.crd.Name == "") {
			f := c.pass.Errorf(diag.InvalidName, view.Of(name), "a CRD is named after its plural and its group, and %s is not", name.Quote())
			if f.Helpf("write %s", plainOrQuoted(wanted)); key != "name" {
				f.Message, f.Help = "a CRD's name cannot be generated", "remove it, and write name: "+plainOrQuoted(wanted)
			}
		}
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
		case "format":
			c.checkFormat(keyword)
		case "items", "additionalProperties":
			c.checkForRelease(keyword, rulesCompile)
		case "properties":
			for _, property := range keyword.Entries() {
				c.checkForRelease(property, rulesCompile)
			}
		}
	}
}

// formatWarningSince is the first release that warns of a string's format that it does not know.
const formatWarningSince apis.Release = 34

func (c *crdCheck) checkFormat(format *manifest.Node) {
	if c.pass.Release < formatWarningSince || format.Str() == "" || format.Parent.Get("type").Str() != "string" {
		return
	}
	schema := &spec.Schema{SchemaProps: spec.SchemaProps{Type: []string{"string"}, Format: format.Text}}
	if len(servervalidation.GetUnrecognizedFormats(schema, compatibilityVersion(c.pass.Release))) > 0 {
		c.pass.Warnf(diag.ServerWarning, view.Of(format), "the server knows no format %s for a string, so it checks nothing", format.Quote()).
			Helpf("correct it, or remove it")
	}
}
