package manifest

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"

	yamlv2 "go.yaml.in/yaml/v2"
	kubeyaml "sigs.k8s.io/yaml"
)

// verify checks that kubectl reads text as the target. It shares no code with the reader or the editor
// but for line ends and numbers, so that a fault in either is caught.
func verify(text []byte, isJSON bool, target *Node) error {
	var decoded any
	if !isJSON {
		if bytes.Contains(text, []byte("\n"+separator)) {
			return errors.New("the edited text would be split into two documents")
		}
		text = asKubectlLines(text)
		// kubectl decodes with this library and then turns the result into JSON.
		// That second step changes only odd keys and numbers, so it is spared if there are none.
		if yamlv2.Unmarshal(text, &decoded) == nil && difference(decoded, target) == nil {
			return nil
		}
		if hasRivalKeys(decoded) {
			return errors.New(`a map would have one key both with and without quotes, such as 80 and "80"`)
		}
		var err error
		if text, err = kubeyaml.YAMLToJSON(text); err != nil {
			return errors.New("the edited text would not be valid YAML") // the library's message may quote a value
		}
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	decoded = nil
	if err := decoder.Decode(&decoded); err != nil || len(bytes.TrimSpace(text[decoder.InputOffset():])) > 0 {
		return errors.New("the edited text would not be valid JSON")
	}
	if wrong := difference(decoded, target); wrong != nil {
		return fmt.Errorf("the edited text would not have the intended value at %s", cmp.Or(wrong.PathFrom(target), "its top level"))
	}
	return nil
}

// difference returns the first node of a tree that a decoded value does not equal, or nil.
func difference(decoded any, n *Node) *Node {
	var kind Kind
	var text string
	switch value := decoded.(type) {
	case map[any]any:
		return mapDifference(n, len(value), func(key string) (any, bool) { v, ok := value[key]; return v, ok })
	case map[string]any:
		return mapDifference(n, len(value), func(key string) (any, bool) { v, ok := value[key]; return v, ok })
	case []any:
		if n.Kind != List || len(value) != len(n.Children) {
			return n
		}
		for i, item := range value {
			if wrong := difference(item, n.Children[i]); wrong != nil {
				return wrong
			}
		}
		return nil
	case nil:
	case string:
		kind, text = String, value
	case bool:
		kind, text = Bool, strconv.FormatBool(value)
	case int:
		kind, text = Int, strconv.Itoa(value)
	case float64:
		kind, text = jsonNumber(value)
	case json.Number:
		if kind, text = resolveJSONNumber(value.String()); n.Kind == Int || n.Kind == Float {
			if wantKind, want := resolveJSONNumber(n.Text); wantKind == kind && want == text {
				return nil
			}
		}
	default:
		return n
	}
	if n.Kind != kind || n.Text != text {
		return n
	}
	return nil
}

func mapDifference(n *Node, size int, get func(key string) (any, bool)) *Node {
	if n.Kind != Map || size != len(n.Children) {
		return n
	}
	for _, child := range n.Children {
		value, found := get(child.Key)
		if !found {
			return child
		}
		if wrong := difference(value, child); wrong != nil {
			return wrong
		}
	}
	return nil
}

// hasRivalKeys looks for keys of different types that are one key in JSON. kubectl picks among them at random.
func hasRivalKeys(decoded any) bool {
	switch value := decoded.(type) {
	case []any:
		return slices.ContainsFunc(value, hasRivalKeys)
	case map[any]any:
		for key, child := range value {
			if _, isString := key.(string); !isString {
				if _, found := value[fmt.Sprint(key)]; found {
					return true
				}
			}
			if hasRivalKeys(child) {
				return true
			}
		}
	}
	return false
}
