package custom

import (
	"math"
	"strconv"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"

	"github.com/kconv/kconv/pkg/apis"
	"github.com/kconv/kconv/pkg/manifest"
)

// unstructured is a JSON value as upstream's validators take it: nil, bool, int64, float64, string, a slice or a map.
type unstructured = any

// unusable are the flags of a value that the server would not receive as it stands.
const unusable = manifest.Unknown | manifest.Faulty | manifest.Stray

func toUnstructured(n *manifest.Node) unstructured {
	switch n.Kind {
	case manifest.Bool:
		return n.Bool()
	case manifest.String:
		return n.Text
	case manifest.Int, manifest.Float:
		if whole, err := strconv.ParseInt(n.Text, 10, 64); err == nil {
			return whole
		}
		number, _ := strconv.ParseFloat(n.Text, 64) // the text is a JSON number
		return number
	case manifest.List:
		items := make([]unstructured, len(n.Children))
		for i, item := range n.Children {
			items[i] = toUnstructured(item)
		}
		return items
	case manifest.Map:
		entries := make(map[string]unstructured, len(n.Children))
		for _, entry := range n.Children {
			entries[entry.Key] = toUnstructured(entry)
		}
		return entries
	default:
		return nil
	}
}

// The releases from which a default server acts on these parts of a CRD.
const (
	rulesSince           apis.Release = 25
	ruleReasonSince      apis.Release = 28
	optionalOldSelfSince apis.Release = 30
	selectableSince      apis.Release = 31
	numberFormatsSince   apis.Release = 36
)

// A schemaDecoder makes upstream's schema type straight from a tree. Upstream's own decoder reads the text of a
// schema again for each list that it is nested in.
type schemaDecoder struct {
	// release is the target release. With none, CEL rules are left out.
	release apis.Release
}

func (d schemaDecoder) schema(n *manifest.Node) *apiextensions.JSONSchemaProps {
	if n == nil || n.Kind != manifest.Map {
		return nil
	}
	s := &apiextensions.JSONSchemaProps{}
	d.fill(s, n)
	return s
}

func (d schemaDecoder) fill(s *apiextensions.JSONSchemaProps, n *manifest.Node) {
	for _, keyword := range n.Entries() {
		if keyword.IsSet() && !keyword.Is(unusable) && !decodeLimit(s, keyword) && !d.decodeNested(s, keyword) {
			d.decodeOther(s, keyword)
		}
	}
	relaxNumbers(s, d.release)
}

// relaxNumbers makes upstream's validator judge numbers as older releases do: they ignore a format such as int32,
// and the fraction in an integer's bound.
func relaxNumbers(s *apiextensions.JSONSchemaProps, release apis.Release) {
	if release >= numberFormatsSince || s.Type != "integer" && s.Type != "number" {
		return
	}
	s.Format = ""
	for _, bound := range []**float64{&s.Minimum, &s.Maximum, &s.MultipleOf} {
		if *bound != nil && s.Type == "integer" {
			*bound = new(math.Trunc(**bound))
		}
	}
}

// decodeLimit takes the keywords that judge a value without looking inside it.
func decodeLimit(s *apiextensions.JSONSchemaProps, n *manifest.Node) bool {
	switch n.Key {
	case "type":
		s.Type = n.Str()
	case "format":
		s.Format = n.Str()
	case "nullable":
		s.Nullable = n.Bool()
	case "x-kubernetes-int-or-string":
		s.XIntOrString = n.Bool()
	case "enum":
		for _, item := range n.Items() {
			s.Enum = append(s.Enum, toUnstructured(item))
		}
	case "pattern":
		s.Pattern = n.Str()
	case "minimum":
		s.Minimum = number(n)
	case "maximum":
		s.Maximum = number(n)
	case "exclusiveMinimum":
		s.ExclusiveMinimum = n.Bool()
	case "exclusiveMaximum":
		s.ExclusiveMaximum = n.Bool()
	case "multipleOf":
		s.MultipleOf = number(n)
	case "minLength":
		s.MinLength = count(n)
	case "maxLength":
		s.MaxLength = count(n)
	case "minItems":
		s.MinItems = count(n)
	case "maxItems":
		s.MaxItems = count(n)
	case "minProperties":
		s.MinProperties = count(n)
	case "maxProperties":
		s.MaxProperties = count(n)
	default:
		return false
	}
	return true
}

// decodeNested takes the keywords that hold schemas.
func (d schemaDecoder) decodeNested(s *apiextensions.JSONSchemaProps, n *manifest.Node) bool {
	switch n.Key {
	case "properties":
		s.Properties = d.byName(n)
	case "items":
		s.Items = &apiextensions.JSONSchemaPropsOrArray{Schema: d.schema(n), JSONSchemas: d.list(n)}
	case "additionalProperties":
		s.AdditionalProperties = d.orBool(n)
	case "allOf":
		s.AllOf = d.list(n)
	case "anyOf":
		s.AnyOf = d.list(n)
	case "oneOf":
		s.OneOf = d.list(n)
	case "not":
		s.Not = d.schema(n)
	case "patternProperties":
		s.PatternProperties = d.byName(n)
	case "definitions":
		s.Definitions = d.byName(n)
	case "additionalItems":
		s.AdditionalItems = d.orBool(n)
	default:
		return false
	}
	return true
}

func (d schemaDecoder) decodeOther(s *apiextensions.JSONSchemaProps, n *manifest.Node) {
	switch n.Key {
	case "description":
		s.Description = n.Str()
	case "title":
		s.Title = n.Str()
	case "required":
		s.Required = texts(n)
	case "default":
		s.Default = new(apiextensions.JSON(toUnstructured(n)))
	case "example":
		s.Example = new(apiextensions.JSON(toUnstructured(n)))
	case "externalDocs":
		s.ExternalDocs = &apiextensions.ExternalDocumentation{Description: n.Get("description").Str(), URL: n.Get("url").Str()}
	case "uniqueItems":
		s.UniqueItems = n.Bool()
	case "id":
		s.ID = n.Str()
	case "$schema":
		s.Schema = apiextensions.JSONSchemaURL(n.Str())
	case "$ref":
		s.Ref = new(n.Str())
	case "dependencies":
		s.Dependencies = apiextensions.JSONSchemaDependencies{} // refused, whatever it holds
		for _, entry := range n.Entries() {
			s.Dependencies[entry.Key] = apiextensions.JSONSchemaPropsOrStringArray{Schema: d.schema(entry), Property: texts(entry)}
		}
	case "x-kubernetes-preserve-unknown-fields":
		s.XPreserveUnknownFields = new(n.Bool())
	case "x-kubernetes-embedded-resource":
		s.XEmbeddedResource = n.Bool()
	case "x-kubernetes-list-type":
		s.XListType = new(n.Str())
	case "x-kubernetes-list-map-keys":
		s.XListMapKeys = texts(n)
	case "x-kubernetes-map-type":
		s.XMapType = new(n.Str())
	case rulesKeyword:
		s.XValidations = d.rules(n)
	}
}

const rulesKeyword = "x-kubernetes-validations"

func (d schemaDecoder) rules(n *manifest.Node) apiextensions.ValidationRules {
	if d.release < rulesSince {
		return nil
	}
	var rules apiextensions.ValidationRules
	for _, item := range n.Items() {
		rule := apiextensions.ValidationRule{
			Rule:              item.Get("rule").Str(),
			Message:           item.Get("message").Str(),
			MessageExpression: item.Get("messageExpression").Str(),
			FieldPath:         item.Get("fieldPath").Str(),
		}
		if reason := item.Get("reason"); reason.IsSet() && d.release >= ruleReasonSince {
			rule.Reason = new(apiextensions.FieldValueErrorReason(reason.Str()))
		}
		if optional := item.Get("optionalOldSelf"); optional.IsSet() && d.release >= optionalOldSelfSince {
			rule.OptionalOldSelf = new(optional.Bool())
		}
		rules = append(rules, rule)
	}
	return rules
}

func (d schemaDecoder) byName(n *manifest.Node) map[string]apiextensions.JSONSchemaProps {
	schemas := make(map[string]apiextensions.JSONSchemaProps, len(n.Entries()))
	for _, entry := range n.Entries() {
		var s apiextensions.JSONSchemaProps
		d.fill(&s, entry)
		schemas[entry.Key] = s
	}
	return schemas
}

func (d schemaDecoder) list(n *manifest.Node) []apiextensions.JSONSchemaProps {
	if len(n.Items()) == 0 {
		return nil
	}
	schemas := make([]apiextensions.JSONSchemaProps, len(n.Items()))
	for i, item := range n.Items() {
		d.fill(&schemas[i], item)
	}
	return schemas
}

func (d schemaDecoder) orBool(n *manifest.Node) *apiextensions.JSONSchemaPropsOrBool {
	return &apiextensions.JSONSchemaPropsOrBool{Allows: n.Kind == manifest.Map || n.Bool(), Schema: d.schema(n)}
}

func number(n *manifest.Node) *float64 {
	value, err := strconv.ParseFloat(n.Text, 64)
	if err != nil {
		return nil
	}
	return &value
}

func count(n *manifest.Node) *int64 {
	if n.Kind != manifest.Int {
		return nil
	}
	return new(n.Int())
}

func texts(list *manifest.Node) []string {
	var values []string
	for _, item := range list.Items() {
		values = append(values, item.Str())
	}
	return values
}
