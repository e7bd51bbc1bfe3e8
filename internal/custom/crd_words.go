package custom

import (
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kconv/kconv/pkg/apis"
	"github.com/kconv/kconv/pkg/apis/view"
	"github.com/kconv/kconv/pkg/diag"
	"github.com/kconv/kconv/pkg/manifest"
)

// A wording explains the faults in whose field and detail upstream uses a phrase. In the message, FIELD stands for
// the field's name and VALUE for its name and value.
type wording struct {
	phrase        string
	rule          diag.Rule
	message, help string
}

// wordings are tried in order.
func wordings() []wording {
	const (
		schema     = diag.InvalidSchema
		expression = diag.InvalidExpression
		value      = diag.InvalidValue
		keepAll    = "x-kubernetes-preserve-unknown-fields: true"
		bound      = "bound the lists, maps and strings that it reads and sits in with maxItems, maxProperties and maxLength"
	)
	return []wording{
		{approvalAnnotation, value, "a CRD in a group of the Kubernetes project needs the annotation " + approvalAnnotation, `set it to the URL of the API's review, or to a text that starts with "unapproved"`},
		{"evaluate to a bool", expression, "the rule does not give true or false", ""},
		{"evaluate to a string", expression, "the expression does not give a string", ""},
		{"cost total", expression, "the rules of this schema could together cost more than the server allows", "bound its lists, maps and strings with maxItems, maxProperties and maxLength"},
		{"exceeds budget", expression, "the expression could cost more than the server allows", bound},
		{"uncorrelatable", expression, "oldSelf has no meaning here, since the server cannot pair old and new items", "give each list above it x-kubernetes-list-type: map"},
		{"oldSelf is not used", expression, "optionalOldSelf is for a rule that uses oldSelf", "remove it"},
		{"type information", expression, "rules need a value whose type the schema states", "add a type, or move the rules"},
		{"declType", expression, "rules need a value whose type the schema states", "add a type, or move the rules"},
		{"if rule contains line breaks", diag.RequiredField, "a rule of several lines needs a message", ""},
		{"contain line breaks", value, "FIELD must be one line", ""},
		{"non-empty if specified", value, "FIELD must not be blank", "fill it in, or remove it"},
		{"must be a valid path", value, "VALUE does not lead to a field of this schema", "write it like .spec.replicas, starting where the rule is"},

		{"DNS-1035", diag.InvalidName, "VALUE is not a valid name", "use up to 63 letters, digits and dashes, start with a letter and end with a letter or digit; only a kind may have capitals"},
		{"RFC 1123 subdomain", diag.InvalidName, "VALUE is not a valid name", "use lower-case letters, digits, dashes and dots"},
		{"no more than", diag.InvalidName, "VALUE is too long", ""},
		{"at least one dot", diag.InvalidName, "VALUE is not a domain", "use one with a dot, such as example.com"},
		{"may not be the same", diag.ConflictingFields, "listKind must differ from kind", ""},
		{"unique version names", diag.DuplicateValue, "two versions have the same name", ""},
		{"marked as storage", value, "exactly one version must have storage: true", ""},
		{"match the first version", diag.ConflictingFields, "VALUE is not the first of versions", "remove it"},
		{"are mutually exclusive", diag.ConflictingFields, "FIELD is set both here and in a version", "keep one of them"},
		{"identical values", diag.ConflictingFields, "every version repeats the same schema, subresources or columns", "v1beta1 wants them written once, in spec"},
		{"only be set for deprecated", diag.ForbiddenField, "FIELD needs deprecated: true", ""},
		{"deprecationWarning", value, "FIELD must be 1 to 256 printable characters", ""},
		{"cannot set to true", diag.ForbiddenField, "FIELD may not be true in v1", "put " + keepAll + " in the schema"},
		{"in order to use defaults", diag.ConflictingFields, "a schema with defaults needs preserveUnknownFields: false", ""},
		{"must be None if", diag.ConflictingFields, "a conversion webhook needs preserveUnknownFields: false", ""},
		{"required when strategy", diag.RequiredField, "FIELD is required when the strategy is Webhook", ""},
		{"should not be set when strategy", diag.ForbiddenField, "FIELD may be set only when the strategy is Webhook", ""},
		{"one of url or service", diag.RequiredField, "FIELD needs either url or service", ""},
		{"onfig.url", value, "FIELD is not a URL that the server will call", "write https://HOST/PATH, with no user, query or fragment"},
		{"service.path", value, "VALUE is not a valid path", "start it with a slash, and make each part a lower-case name"},
		{"service.port", diag.OutOfRange, "VALUE is out of range", "use a number from 1 to 65535"},
		{"duplicate version", diag.DuplicateValue, "VALUE is listed twice", ""},
		{"must include at least one of", value, "FIELD names no version that the server speaks", "add v1"},
		{"json path starting with", value, "VALUE must start with a dot", ""},
		{"under either", value, "VALUE must start with .spec. or .status.", ""},
		{"under .spec", value, "VALUE must start with .spec.", ""},
		{"under .status", value, "VALUE must start with .status.", ""},
		{"is an invalid path", value, "VALUE does not lead to a field of the schema", "write it like .spec.color, through no list"},
		{"fields in metadata", value, "a field of metadata cannot be made selectable", ""},
		{"must point to a field of type", value, "only a string, a boolean or an integer can be made selectable", ""},
		{"may only be set when", diag.ForbiddenField, "FIELD needs a schema", ""},

		{"if the status subresource", schema, "with a status subresource, the schema must be a plain object at its root", "move this keyword, or any of additionalProperties, allOf, anyOf, oneOf, not, enum and default, down into spec"},
		{"true at the root", schema, "the root of a schema may not be nullable", ""},
		{"used at the root", schema, "FIELD may not be set at the root of a schema", "use " + keepAll},
		{"must not be empty at the root", schema, "the root of a schema needs type: object", ""},
		{"object at the root", schema, "the root of a schema needs type: object", ""},
		{"must not be empty for specified", schema, "this schema has no type", "add one, or " + keepAll + " to allow any value"},
		{"items: must be specified", schema, "a schema of type array needs items", ""},
		{"to be structural", schema, "FIELD may not be set inside allOf, anyOf, oneOf or not", "state it outside, and keep only conditions on values here"},
		{"nested context", schema, "metadata may not be mentioned inside allOf, anyOf, oneOf or not", ""},
		{"because it is defined in", schema, "FIELD is mentioned inside allOf, anyOf, oneOf or not, so it must also be declared here", ""},
		{"other than name and generateName", schema, "the schema of metadata may describe only name and generateName", "remove everything else but type: object"},
		{"must be object if x-kubernetes-embedded", schema, "an embedded resource needs type: object", ""},
		{"if x-kubernetes-embedded-resource is set", schema, "an embedded resource may not have additionalProperties", "use " + keepAll},
		{"must not be empty if x-kubernetes-embedded", schema, "an embedded resource needs properties, or " + keepAll, ""},
		{"inside of resource meta", schema, "an embedded resource may not be inside metadata", ""},
		{"if x-kubernetes-int-or-string", schema, "FIELD may not be set together with x-kubernetes-int-or-string", ""},
		{"regular expression", schema, "FIELD is not a regular expression that the server can read", "it uses Go's syntax, which has no look-ahead and no back-references"},
		{"uniqueItems cannot", schema, "uniqueItems is not supported", "use x-kubernetes-list-type: set"},
		{"and properties are mutual", schema, "additionalProperties may not be set together with properties", "keep one of them"},
		{"true or undefined", schema, "FIELD may only be true", "remove it"},
		{"if x-kubernetes-map-type", schema, "x-kubernetes-map-type needs type: object", ""},
		{"array if x-kubernetes-list-type", schema, "x-kubernetes-list-type needs type: array", ""},
		{"must be atomic as item", schema, "the items of a set need FIELD: atomic", ""},
		{"map-keys is non-empty", schema, "x-kubernetes-list-map-keys needs x-kubernetes-list-type: map", ""},
		{"must not be empty if x-kubernetes-list-type", schema, "a list of type map needs x-kubernetes-list-map-keys", ""},
		{"scalar type if parent", schema, "the key of a list must be a string, a number or a boolean", ""},
		{"list-type is map", schema, "the items of a list of type map must be objects that are not nullable", ""},
		{"names of item properties", schema, "a key of the list is not a property of its items", ""},
		{"duplicate entries", diag.DuplicateValue, "a key of the list is named twice", ""},
		{"have a default or be a required", schema, "a key of a list must be required, or have a default", ""},
		{"cannot be nullable", schema, "the items of a set, and the keys of a list, may not be nullable", ""},
		{"use nullable as an alternative", schema, "null is not a type here", "use nullable: true"},
		{"and not an array", schema, "items must be one schema, not a list of them", ""},
		{"'schema' is not supported", schema, "$schema is not supported in a CRD", "remove it"},
		{"is not supported", schema, "FIELD is not supported in a CRD", "remove it, and write out in its place anything that it refers to"},
		{"default: must not be set", schema, "apiVersion, kind and metadata may not have a default here", ""},
		{"have unknown fields", schema, "the default has a field that its schema lacks", ""},
		{"valid metadata", schema, "the default is not valid metadata", ""},
		{"type: must be string", schema, "the schemas of apiVersion and kind need type: string", ""},
		{"type: must be object", schema, "the schema of metadata needs type: object", ""},
	}
}

// wordFault reports one of upstream's faults in a CRD.
func wordFault(pass *apis.Pass, fault *field.Error, at view.Place) *apis.Finding {
	if _, compiler, ok := strings.Cut(fault.Detail, "compilation failed: "); ok {
		return pass.Errorf(diag.InvalidExpression, at, "the expression does not compile: %s", firstCompilerError(compiler))
	}
	if allowed := allowedValues(fault); allowed != nil {
		f := pass.Errorf(diag.UnsupportedValue, at, "%s is not supported", describe(at)).Helpf("use %s", joinWords(allowed, "or"))
		if fault.Type == field.ErrorTypeRequired {
			f.Rule, f.Message = diag.RequiredField, label(at)+" is required"
		}
		return f
	}
	if !at.IsSet() && strings.Contains(fault.Detail, "DNS-1035") {
		return pass.Errorf(diag.RequiredField, at, "%s is required", label(at))
	}
	enclosing := enclosingDefault(at, fault.Field)
	if text := fault.Field + ": " + fault.Detail; fault.Detail != "" && (enclosing == nil || enclosing == at.Raw()) {
		for _, w := range wordings() {
			if strings.Contains(text, w.phrase) {
				message := strings.NewReplacer("FIELD", label(at), "VALUE", describe(at)).Replace(w.message)
				return pass.Errorf(w.rule, at, "%s", message).Helpf("%s", w.help)
			}
		}
	}
	switch {
	case enclosing != nil:
		return pass.Errorf(diag.InvalidSchema, view.Of(enclosing), "%s does not fit its own schema", describe(view.Of(enclosing)))
	case fault.Type == field.ErrorTypeRequired:
		return pass.Errorf(diag.RequiredField, at, "%s is required", label(at))
	case fault.Type == field.ErrorTypeForbidden:
		return pass.Errorf(diag.ForbiddenField, at, "%s may not be set here", label(at)).Key()
	case fault.Type == field.ErrorTypeDuplicate:
		return pass.Errorf(diag.DuplicateValue, at, "%s is listed twice", describe(at))
	case fault.Type == field.ErrorTypeTooMany:
		return pass.Errorf(diag.OutOfRange, at, "%s has more entries than the server allows", label(at))
	}
	return pass.Errorf(diag.InvalidValue, at, "%s is not valid in a CRD", describe(at))
}

// enclosingDefault returns the default that a place is in, if any.
func enclosingDefault(at view.Place, path string) *manifest.Node {
	var outermost *manifest.Node
	if strings.Contains(path, ".default") {
		for n, _ := at.Anchor(); n != nil; n = n.Parent {
			if n.Key == "default" && n.Parent.Key != "properties" {
				outermost = n
			}
		}
	}
	return outermost
}

func allowedValues(fault *field.Error) []string {
	for _, prefix := range []string{"supported values: ", "must be one of "} {
		if list, ok := strings.CutPrefix(fault.Detail, prefix); ok {
			return strings.FieldsFunc(list, func(r rune) bool { return r == ',' || r == '"' || r == ' ' })
		}
	}
	return nil
}

// firstCompilerError takes the text out of "ERROR: <input>:1:5: text", and leaves the excerpt that follows.
func firstCompilerError(report string) string {
	line, _, _ := strings.Cut(report, "\n")
	if parts := strings.SplitN(line, ": ", 3); len(parts) == 3 {
		line = parts[2]
	}
	// The type of self gets a new name at each compilation.
	for strings.Contains(line, "selfType") {
		before, after, _ := strings.Cut(line, "selfType")
		line = before + "self" + strings.TrimLeft(after, "0123456789")
	}
	return oneLine(strings.TrimSuffix(line, " (in container '')"))
}
