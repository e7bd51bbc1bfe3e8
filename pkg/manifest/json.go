package manifest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strconv"

	yaml "go.yaml.in/yaml/v3"
)

// A jsonParser reads JSON into the same syntax nodes as YAML, whose parser does not know all of
// JSON's escapes. Such a node has no Line, and its Column is its byte offset.
type jsonParser struct {
	doc     *Document
	decoder *json.Decoder
}

func (d *Document) parseJSON() (*yaml.Node, error) {
	p := jsonParser{doc: d, decoder: json.NewDecoder(bytes.NewReader(d.Text))}
	p.decoder.UseNumber()
	root, err := p.value(0)
	if rest := bytes.TrimLeft(d.Text[p.decoder.InputOffset():], " \t\r\n"); err == nil && len(rest) > 0 {
		return nil, d.syntaxError(len(d.Text)-len(rest), "kubectl reads this stream as JSON objects, and this is none")
	}
	return root, err
}

func (p *jsonParser) value(depth int) (*yaml.Node, error) {
	text := p.doc.Text
	offset := len(text) - len(bytes.TrimLeft(text[p.decoder.InputOffset():], " \t\r\n,:"))
	if depth > MaxDepth {
		return nil, p.doc.depthError(offset)
	}
	token, err := p.decoder.Token()
	if err != nil {
		return nil, p.doc.syntaxError(offset, err.Error())
	}
	node := &yaml.Node{Kind: yaml.ScalarNode, Column: offset}
	switch token := token.(type) {
	case string:
		node.Value, node.Style = token, yaml.DoubleQuotedStyle
	case json.Number:
		node.Value = token.String()
	case bool:
		node.Value = strconv.FormatBool(token)
	case nil:
		node.Value = "null"
	case json.Delim:
		node.Kind, node.Style = yaml.SequenceNode, yaml.FlowStyle
		if token == '{' {
			node.Kind = yaml.MappingNode
		}
		for p.decoder.More() {
			child, err := p.value(depth + 1)
			if err != nil {
				return nil, err
			}
			node.Content = append(node.Content, child)
		}
		if _, err := p.decoder.Token(); err != nil {
			return nil, p.doc.syntaxError(offset, err.Error())
		}
	}
	return node, nil
}

// AppendJSON appends the tree as compact JSON, with keys in their order.
func (n *Node) AppendJSON(out []byte) []byte {
	switch n.Kind {
	case Null:
		return append(out, "null"...)
	case String:
		return appendJSONString(out, n.Text)
	case Map, List:
		brackets := "[]"
		if n.Kind == Map {
			brackets = "{}"
		}
		out = append(out, brackets[0])
		for i, child := range n.Children {
			if i > 0 {
				out = append(out, ',')
			}
			if n.Kind == Map {
				out = append(appendJSONString(out, child.Key), ':')
			}
			out = child.AppendJSON(out)
		}
		return append(out, brackets[1])
	}
	return append(out, n.Text...)
}

func appendJSONString(out []byte, text string) []byte {
	for i := range len(text) {
		if c := text[i]; c < ' ' || c > '~' || c == '"' || c == '\\' {
			buffer := bytes.NewBuffer(out)
			encoder := json.NewEncoder(buffer)
			encoder.SetEscapeHTML(false)
			_ = encoder.Encode(text) // a string always encodes
			return bytes.TrimSuffix(buffer.Bytes(), []byte("\n"))
		}
	}
	return append(append(append(out, '"'), text...), '"')
}

// FromJSON returns the tree of one JSON value. Its nodes have no Source.
func FromJSON(data []byte) (*Node, error) {
	if !json.Valid(data) {
		return nil, fmt.Errorf("%d bytes are not one JSON value", len(data))
	}
	doc, err := Parse(Chunk{Text: data, Line: 1, JSON: true})
	if err != nil {
		return nil, err
	}
	if doc.Root == nil {
		return NewNull(), nil
	}
	return doc.Root.Fresh(), nil
}

// Unstructured returns the tree in the form that Kubernetes libraries take:
// maps, slices, strings, int64, float64, bool and nil.
func (n *Node) Unstructured() any {
	switch n.Kind {
	case Bool:
		return n.Bool()
	case Int, Float:
		if i, err := strconv.ParseInt(n.Text, 10, 64); err == nil {
			return i
		}
		f, _ := strconv.ParseFloat(n.Text, 64) // out of range gives infinity
		return f
	case String:
		return n.Text
	case Map:
		entries := make(map[string]any, len(n.Children))
		for _, child := range n.Children {
			entries[child.Key] = child.Unstructured()
		}
		return entries
	case List:
		items := make([]any, len(n.Children))
		for i, child := range n.Children {
			items[i] = child.Unstructured()
		}
		return items
	}
	return nil
}
