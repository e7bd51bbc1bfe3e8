package manifest

import (
	"strconv"
	"strings"
)

// PathFrom returns the field path from an ancestor down to the node, such as spec.containers[0].image.
// With a nil ancestor it starts at the root.
func (n *Node) PathFrom(ancestor *Node) string {
	if n == ancestor || n.Parent == nil {
		return ""
	}
	above := n.Parent.PathFrom(ancestor)
	if n.Parent.Kind == List {
		return above + "[" + strconv.Itoa(n.Index()) + "]"
	}
	return JoinPath(above, n.Key)
}

// JoinPath adds a key to a field path, in brackets if it would not read as one step: labels[example.com/team].
func JoinPath(path, key string) string {
	switch {
	case key == "" || strings.ContainsAny(key, "./[] "):
		return path + "[" + key + "]"
	case path == "":
		return key
	}
	return path + "." + key
}

const maxQuotedRunes = 80

// Quote returns the value for use in a message: a quoted and shortened string, a number, or the
// name of its kind. A sensitive value is never shown.
func (n *Node) Quote() string {
	switch {
	case n == nil || n.Kind == Null:
		return `""`
	case n.Within(Sensitive):
		return "the value"
	case n.Kind == String:
		return QuoteText(n.Text)
	case n.Kind == Map || n.Kind == List:
		return n.Kind.String()
	}
	return n.Text
}

// QuoteText quotes a piece of the user's text for a message, and shortens it if it is long.
func QuoteText(text string) string {
	runes := 0
	for i := range text {
		if runes++; runes > maxQuotedRunes {
			return strconv.Quote(text[:i] + "…")
		}
	}
	return strconv.Quote(text)
}
