package manifest

import (
	"slices"
	"strconv"

	yaml "go.yaml.in/yaml/v3"
)

// Kind is the JSON type of a value.
type Kind uint8

// The kinds of value.
const (
	Null Kind = iota
	Bool
	Int
	Float
	String
	Map
	List
)

// String names the kind as a message would: "a string", "a list".
func (k Kind) String() string {
	return [...]string{"null", "a boolean", "an integer", "a number", "a string", "a map", "a list"}[k]
}

// Flags record where a value came from and what is known about it.
type Flags uint16

// The flags of a value.
const (
	// Defaulted marks a value that a default supplied.
	Defaulted Flags = 1 << iota
	// Merged marks a map entry that came from a "<<" key.
	Merged
	// Unknown marks a value that is filled in later: a placeholder, a template action or ciphertext.
	Unknown
	// Faulty marks a value that has been reported already, so that no further finding follows from it.
	Faulty
	// Stray marks a map entry that the object's type does not have.
	Stray
	// Sensitive marks a value that must never be quoted. It covers everything below it.
	Sensitive
	// UnknownKey marks a map entry whose key holds a placeholder.
	UnknownKey
	// Incomplete marks a map whose missing entries prove nothing: one of its keys is misspelt, or a
	// template adds to it.
	Incomplete
)

// A Node is one value of a document, as kubectl would send it: aliases are expanded, merges are
// applied and scalars have their YAML 1.1 type.
//
// The tree that a Document holds is the written tree; only its Flags may change. To default, convert
// or fix it, Clone it and change the clone, whose nodes remember their Source.
type Node struct {
	Kind  Kind
	Flags Flags
	// Key is the node's key if its parent is a map.
	Key string
	// Text is a string's content, or the JSON spelling of a number or boolean.
	Text string
	// Children are a map's entries or a list's items, in order.
	Children []*Node
	Parent   *Node
	// Source is the written node that this one stands for: itself in the written tree, and nil for a
	// value that a program made.
	Source *Node

	// key and value are the syntax of a written node. value may be an alias.
	key, value *yaml.Node
}

// NewNull returns a null.
func NewNull() *Node { return &Node{} }

// NewString returns a string.
func NewString(s string) *Node { return &Node{Kind: String, Text: s} }

// NewInt returns an integer.
func NewInt(i int64) *Node { return &Node{Kind: Int, Text: strconv.FormatInt(i, 10)} }

// NewBool returns a boolean.
func NewBool(b bool) *Node { return &Node{Kind: Bool, Text: strconv.FormatBool(b)} }

// NewMap returns an empty map.
func NewMap() *Node { return &Node{Kind: Map} }

// NewList returns a list of the items.
func NewList(items ...*Node) *Node {
	list := &Node{Kind: List}
	for _, item := range items {
		list.Append(item)
	}
	return list
}

// Is reports whether the node has any of the flags.
func (n *Node) Is(flags Flags) bool { return n != nil && n.Flags&flags != 0 }

// Within reports whether the node or one above it has any of the flags.
func (n *Node) Within(flags Flags) bool {
	for ; n != nil; n = n.Parent {
		if n.Flags&flags != 0 {
			return true
		}
	}
	return false
}

// Holds reports whether the node or one below it has any of the flags.
func (n *Node) Holds(flags Flags) bool {
	return n != nil && (n.Flags&flags != 0 || slices.ContainsFunc(n.Children, func(c *Node) bool { return c.Holds(flags) }))
}

// IsSet reports whether there is a value other than null. Like all readers, it accepts a nil node.
func (n *Node) IsSet() bool { return n != nil && n.Kind != Null }

// Get returns a map's entry, or nil.
func (n *Node) Get(key string) *Node {
	if n == nil || n.Kind != Map {
		return nil
	}
	for _, child := range n.Children {
		if child.Key == key {
			return child
		}
	}
	return nil
}

// Dig follows keys through nested maps, and returns nil if one is missing.
func (n *Node) Dig(keys ...string) *Node {
	for _, key := range keys {
		n = n.Get(key)
	}
	return n
}

// Items returns a list's items, and nil for anything else.
func (n *Node) Items() []*Node {
	if n == nil || n.Kind != List {
		return nil
	}
	return n.Children
}

// Entries returns a map's entries, and nil for anything else.
func (n *Node) Entries() []*Node {
	if n == nil || n.Kind != Map {
		return nil
	}
	return n.Children
}

// Str returns a string's content, and "" for anything else.
func (n *Node) Str() string {
	if n == nil || n.Kind != String {
		return ""
	}
	return n.Text
}

// Int returns an integer's value, and 0 for anything else.
func (n *Node) Int() int64 {
	if n == nil || n.Kind != Int {
		return 0
	}
	i, _ := strconv.ParseInt(n.Text, 10, 64) // out of range gives the nearest value
	return i
}

// Bool reports whether the node is the boolean true.
func (n *Node) Bool() bool { return n != nil && n.Kind == Bool && n.Text == "true" }

// Index returns the node's position among its parent's children, or -1.
func (n *Node) Index() int {
	if n == nil || n.Parent == nil {
		return -1
	}
	return slices.Index(n.Parent.Children, n)
}

// Root returns the top of the node's tree.
func (n *Node) Root() *Node {
	for n.Parent != nil {
		n = n.Parent
	}
	return n
}

// Walk calls visit on the node and on everything below it, except below a node for which visit returns false.
func (n *Node) Walk(visit func(*Node) bool) {
	if n != nil && visit(n) {
		for _, child := range n.Children {
			child.Walk(visit)
		}
	}
}

// Equal reports whether two trees are the same JSON value. The order of keys does not count.
func (n *Node) Equal(other *Node) bool {
	if n == nil || other == nil {
		return n == other
	}
	if n.Kind != other.Kind || n.Text != other.Text || len(n.Children) != len(other.Children) {
		return false
	}
	var byKey map[string]*Node
	for i, child := range n.Children {
		peer := other.Children[i]
		if n.Kind == Map && peer.Key != child.Key {
			if byKey == nil {
				byKey = make(map[string]*Node, len(other.Children))
				for _, entry := range other.Children {
					byKey[entry.Key] = entry
				}
			}
			peer = byKey[child.Key]
		}
		if !child.Equal(peer) {
			return false
		}
	}
	return true
}
