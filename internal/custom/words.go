package custom

import (
	"fmt"
	"strings"

	"github.com/kconv/kconv/pkg/apis/view"
	"github.com/kconv/kconv/pkg/manifest"
)

// label names a place in a message: port, or hosts[2].
func label(at view.Place) string {
	node := at.Raw()
	switch {
	case node != nil && node.Parent == nil:
		return "the object"
	case node != nil && node.Parent.Kind == manifest.List:
		return fmt.Sprintf("%s[%d]", label(view.Of(node.Parent)), node.Index())
	}
	return plainOrQuoted(at.KeyName())
}

// plainOrQuoted quotes a name only if it would not read as one word.
func plainOrQuoted(name string) string {
	if quoted := manifest.QuoteText(name); name == "" || strings.Contains(name, " ") || quoted != `"`+name+`"` {
		return quoted
	}
	return name
}

// describe names a place and, if it may be shown, its value: port 80800.
func describe(at view.Place) string {
	n := at.Raw()
	if !n.IsSet() || n.Kind == manifest.Map || n.Kind == manifest.List || n.Within(manifest.Sensitive) {
		return label(at)
	}
	return label(at) + " " + n.Quote()
}

// joinWords lists words as "a, b or c", and cuts a long list short.
func joinWords(words []string, conjunction string) string {
	const most = 20
	switch last := len(words) - 1; {
	case last <= 0:
		return strings.Join(words, "")
	case last >= most:
		return fmt.Sprintf("%s %s %d more", strings.Join(words[:most-1], ", "), conjunction, len(words)-most+1)
	default:
		return strings.Join(words[:last], ", ") + " " + conjunction + " " + words[last]
	}
}

// oneLine collapses white space, and shortens a long text.
func oneLine(text string) string {
	const longest = 300
	text = strings.Join(strings.Fields(text), " ")
	if len(text) > longest {
		return strings.ToValidUTF8(text[:longest], "") + "…"
	}
	return text
}
