package custom

import (
	"slices"
	"strings"

	"github.com/kconv/kconv/pkg/diag"
	"github.com/kconv/kconv/pkg/manifest"
)

// checkChoices judges a value by the allOf, anyOf, oneOf and not of its schema.
func (w *walk) checkChoices(s *shape, at site, value unstructured) (fits bool) {
	for _, choice := range s.validatorsFor(w.pass.Release).choices {
		if choice.validator.Validate(value).IsValid() {
			continue
		}
		names, optional := exclusiveFields(choice.keyword)
		set := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !at.Field(name).IsSet() })
		switch {
		case len(set) > 1:
			w.pass.Errorf(diag.ConflictingFields, at.Field(set[1]), "%s may not be set together with %s", plainOrQuoted(set[1]), plainOrQuoted(set[0])).
				Key().See(at.Field(set[0]), "it is set here").Helpf("keep one of %s", joinWords(names, "and"))
		case len(names) > 0 && len(set) == 0 && !optional:
			w.pass.Errorf(diag.RequiredField, at.Place, "%s needs one of %s", label(at.Place), joinWords(names, "or"))
		default:
			w.pass.Errorf(diag.InvalidValue, at.Place, "%s does not have a form that its schema allows", describe(at.Place)).
				Helpf("it must be %s", oneLine(keywordWords(choice.keyword)))
		}
		return false
	}
	return true
}

// exclusiveFields returns the fields of a choice that is simply between them, as most are, and whether it also
// allows none of them.
func exclusiveFields(keyword *manifest.Node) (names []string, optional bool) {
	if keyword.Key == "allOf" {
		return nil, false
	}
	for _, alternative := range keyword.Items() {
		switch required := alternative.Get("required").Items(); {
		case len(alternative.Children) != 1:
			return nil, false
		case len(required) == 1:
			names = append(names, required[0].Str())
		case alternative.Get("not") != nil:
			optional = true
		default:
			return nil, false
		}
	}
	return names, optional
}

// schemaWords describes the values that fit a schema.
func schemaWords(schema *manifest.Node) string {
	var parts []string
	for _, keyword := range schema.Entries() {
		if words := keywordWords(keyword); words != "" && !slices.Contains(parts, words) {
			parts = append(parts, words)
		}
	}
	if len(parts) == 0 {
		return "anything"
	}
	return strings.Join(parts, " and ")
}

func keywordWords(n *manifest.Node) string {
	each := func(words func(*manifest.Node) string) []string {
		all := make([]string, len(n.Children))
		for i, child := range n.Children {
			all[i] = words(child)
		}
		return all
	}
	nested := func(schema *manifest.Node) string { return "(" + schemaWords(schema) + ")" }
	switch n.Key {
	case "allOf":
		return joinWords(each(schemaWords), "and")
	case "anyOf":
		return joinWords(each(schemaWords), "or")
	case "oneOf":
		return "exactly one of " + joinWords(each(nested), "or")
	case "not":
		return "not " + nested(n)
	case "required":
		return "a map with " + joinWords(texts(n), "and")
	case "properties":
		return "a map where " + joinWords(each(func(p *manifest.Node) string { return p.Key + " is " + schemaWords(p) }), "and")
	case "items":
		return "a list whose items are " + nested(n)
	case "enum":
		return joinWords(each((*manifest.Node).Quote), "or")
	case "format":
		return formatWords(n.Str())
	case "minimum", "maximum":
		return rangeWords(n.Parent)
	case "pattern":
		return "text that matches " + n.Str()
	case "type":
		return "of type " + n.Str()
	case "minLength", "maxLength", "minItems", "maxItems", "minProperties", "maxProperties", "multipleOf":
		return "within " + n.Key + " " + n.Text
	}
	return ""
}
