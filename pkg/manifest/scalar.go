package manifest

import (
	"encoding/json"
	"errors"
	"math"
	"strconv"
	"strings"

	yaml "go.yaml.in/yaml/v3"
	kubeyaml "sigs.k8s.io/yaml"
)

// This file owns the meaning of scalars. The parser follows YAML 1.2, but kubectl reads YAML 1.1 and
// then passes through JSON: off is false, 0440 is 288, 1e3 is the integer 1000, and a date stays a string.

// NeedsQuotes reports whether kubectl would read a string, written plain, as another type.
func NeedsQuotes(text string) bool {
	kind, _ := resolvePlain(text)
	return kind != String
}

// resolveScalar returns the type and JSON text of a scalar.
func resolveScalar(y *yaml.Node) (Kind, string, error) {
	switch {
	case y.Style&yaml.TaggedStyle != 0:
		return resolveTagged(y)
	case y.Style != 0:
		return String, y.Value, nil
	}
	kind, text := resolvePlain(y.Value)
	if kind == Float && text == "" {
		return Null, "", errors.New("infinity and NaN cannot be sent as JSON; quote the value if it is text")
	}
	return kind, text, nil
}

// resolvePlain returns a Float with no text for the numbers that JSON lacks.
func resolvePlain(text string) (Kind, string) {
	switch text {
	case "", "~", "null", "Null", "NULL":
		return Null, ""
	case "y", "Y", "yes", "Yes", "YES", "on", "On", "ON", "true", "True", "TRUE":
		return Bool, "true"
	case "n", "N", "no", "No", "NO", "off", "Off", "OFF", "false", "False", "FALSE":
		return Bool, "false"
	case ".nan", ".NaN", ".NAN", ".inf", ".Inf", ".INF", "+.inf", "+.Inf", "+.INF", "-.inf", "-.Inf", "-.INF":
		return Float, ""
	}
	if first := text[0]; first == '.' {
		if f, err := strconv.ParseFloat(text, 64); err == nil {
			return jsonNumber(f)
		}
	} else if first == '+' || first == '-' || (first >= '0' && first <= '9') {
		return resolveNumber(text)
	}
	return String, text
}

func resolveNumber(text string) (Kind, string) {
	if isCanonicalInt(text) {
		return Int, text
	}
	if strings.Trim(text, "0123456789abcdefABCDEFxXoO+-._") != "" {
		return String, text
	}
	digits := strings.ReplaceAll(text, "_", "")
	if i, err := strconv.ParseInt(digits, 0, 64); err == nil {
		return Int, strconv.FormatInt(i, 10)
	}
	if u, err := strconv.ParseUint(digits, 0, 64); err == nil {
		return Int, strconv.FormatUint(u, 10)
	}
	if strings.Trim(digits, "0123456789eE+-.") == "" {
		if f, err := strconv.ParseFloat(digits, 64); err == nil {
			return jsonNumber(f)
		}
	}
	if bits, ok := strings.CutPrefix(digits, "0b"); ok {
		if i, err := strconv.ParseInt(bits, 2, 64); err == nil { // admits a sign after the prefix
			return Int, strconv.FormatInt(i, 10)
		}
	}
	return String, text
}

func isCanonicalInt(text string) bool {
	const alwaysFits = 18
	for i := range len(text) {
		if text[i] < '0' || text[i] > '9' {
			return false
		}
	}
	return len(text) <= alwaysFits && (text[0] != '0' || len(text) == 1)
}

// jsonNumber spells a number as JSON does, where a whole one is an integer.
func jsonNumber(f float64) (Kind, string) {
	if f == 0 {
		return Int, "0"
	}
	text, _ := json.Marshal(f) // fails only for infinity and NaN, which have no text
	if f == math.Trunc(f) && !strings.Contains(string(text), "e") && text != nil {
		return Int, string(text)
	}
	return Float, string(text)
}

// resolveJSONNumber returns the type and text of a number that is already JSON.
func resolveJSONNumber(text string) (Kind, string) {
	if kind, resolved := resolveNumber(text); kind != String {
		return kind, resolved
	}
	return Float, text
}

// resolveTagged leaves the rare scalars with an explicit tag to kubectl's own library.
func resolveTagged(y *yaml.Node) (Kind, string, error) {
	value, _ := json.Marshal(y.Value) // a string always marshals
	tag := y.Tag
	if !strings.HasPrefix(tag, "!!") {
		return String, y.Value, nil
	}
	data, err := kubeyaml.YAMLToJSON([]byte(tag + " " + string(value)))
	switch {
	case err != nil:
		return Null, "", errors.New("the value does not fit its tag " + tag)
	case data[0] == '"':
		var text string
		err = json.Unmarshal(data, &text)
		return String, text, err
	}
	kind, text := resolvePlain(string(data))
	return kind, text, nil
}

// resolveKey returns the string that a scalar becomes as a JSON key, and whether it was of another type.
func resolveKey(y *yaml.Node) (key string, retyped bool, err error) {
	kind, text, err := resolveScalar(y)
	switch {
	case kind == String:
		return text, false, err
	case kind == Bool, kind == Int && text == y.Value && isCanonicalInt(text):
		return text, true, nil
	}
	// What is left is rare and odd: a float key is rounded to 32 bits, and null is refused.
	written := y.Value
	if y.Style != 0 {
		written = y.Tag + " " + strconv.Quote(y.Value)
	}
	var entry map[string]int
	if data, err := kubeyaml.YAMLToJSON([]byte("? " + written + "\n: 0")); err == nil && json.Unmarshal(data, &entry) == nil {
		for key := range entry {
			return key, true, nil
		}
	}
	return "", false, errors.New("this key cannot be sent as JSON; put it in quotes")
}
