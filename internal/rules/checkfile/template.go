package checkfile

import (
	"slices"
	"strings"

	"github.com/kconv/kconv/pkg/manifest"
)

// A template is a message in which {self.name} stands for a value.
type template []piece

// A piece is literal text, and then the path of a value if that is not empty.
type piece struct {
	text  string
	value []string
}

func (p *parser) template(parent *manifest.Node, key string) template {
	var t template
	for rest := strings.TrimSpace(p.text(parent, key).Str()); rest != ""; {
		before, after, _ := strings.Cut(rest, "{")
		inside, next, closed := strings.Cut(after, "}")
		if !closed {
			return append(t, piece{text: rest})
		}
		// Braces around anything but a variable are the author's own text.
		if path, _ := splitPath(inside); len(path) > 0 && slices.Contains(treeVariables(), path[0]) {
			t, rest = append(t, piece{before, path}), next
		} else {
			t, rest = append(t, piece{text: before + "{"}), after
		}
	}
	return t
}

// render quotes each value as any message does, so that a Secret's is never shown.
func (t template) render(s *scope) string {
	if len(t) == 1 && t[0].value == nil {
		return t[0].text
	}
	var text strings.Builder
	for _, p := range t {
		text.WriteString(p.text)
		if p.value != nil {
			text.WriteString(s.tree(p.value[0]).Dig(p.value[1:]...).Quote())
		}
	}
	return text.String()
}
