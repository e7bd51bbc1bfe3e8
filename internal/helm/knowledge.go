package helm

import (
	"cmp"
	"slices"
	"strings"
	"text/template/parse"

	"github.com/kconv/kconv/pkg/manifest"
)

// This file holds what can be told of an action's output without running it.

// knownText returns the string that a pipeline prints with the chart's own values, or "".
func (c *compiler) knownText(commands []*parse.CommandNode, s scope) string {
	text := ""
	for i, command := range commands {
		switch name, args := functionOf(command), command.Args; {
		case name == "default" && len(args) > 1:
			if len(args) > 2 {
				text = c.knownString(args[2], s)
			}
			text = cmp.Or(text, c.knownString(args[1], s))
		case i == 0 && (len(args) == 1 || (len(args) == 2 && (name == "print" || name == "printf"))):
			if text = c.knownString(args[len(args)-1], s); text == "" && s.resolve(command) == nil {
				return ""
			}
		default:
			return ""
		}
	}
	return text
}

func (c *compiler) knownString(node parse.Node, s scope) string {
	if literal, isLiteral := node.(*parse.StringNode); isLiteral {
		return literal.Text
	}
	return c.chart.defaultOf(s.resolve(node)).Str()
}

// isPortNumber reports whether an action's output can only be a number.
func (c *compiler) isPortNumber(pipe *parse.PipeNode, s scope) bool {
	if slices.Contains([]string{"int", "int64", "atoi"}, functionOf(pipe.Cmds[len(pipe.Cmds)-1])) {
		return true
	}
	path := s.resolve(pipe)
	value := c.chart.defaultOf(path)
	return value != nil && value.Kind == manifest.Int && c.chart.numericPorts()[strings.Join(path, ".")]
}

func (c *compiler) mayBeEmpty(pipe *parse.PipeNode, s scope) bool {
	if slices.ContainsFunc(pipe.Cmds, func(command *parse.CommandNode) bool {
		name := functionOf(command)
		return name == "required" || (name == "default" && len(command.Args) > 1 && isFilledLiteral(command.Args[1]))
	}) {
		return false
	}
	for _, command := range pipe.Cmds[1:] {
		if !slices.Contains([]string{"quote", "int", "toYaml", "toString"}, functionOf(command)) {
			return true
		}
	}
	value := c.chart.defaultOf(s.resolve(pipe.Cmds[0]))
	return value == nil || value.Text == ""
}

// The words that mentions looks for.
const (
	capabilities    = ".Capabilities"
	randomFunctions = "rand now uuid shuffle genCA genSelfSigned genSigned genPrivate htpasswd bcrypt encryptAES tpl"
)

func (c *compiler) usesCapabilities(pipe *parse.PipeNode, s scope) bool {
	text := pipe.String()
	for _, word := range words(text) {
		if name, _, _ := strings.Cut(word, "."); s.variables[name].capabilities || c.guarded[name] {
			return true
		}
	}
	return c.mentions(text, capabilities+" .capabilities.") // as library charts name their helpers
}

// mentions reports whether a word of an action, or of a template that it names, starts with one of some prefixes.
func (c *compiler) mentions(text, prefixes string) bool {
	for _, word := range words(text) {
		for prefix := range strings.FieldsSeq(prefixes) {
			if strings.HasPrefix(word, prefix) || (prefix[0] == '.' && strings.Contains(word, prefix)) {
				return true
			}
		}
		if name, isString := strings.CutPrefix(word, `"`); isString && c.definitionMentions(strings.TrimSuffix(name, `"`), prefixes) {
			return true
		}
	}
	return false
}

func (c *compiler) definitionMentions(name, prefixes string) bool {
	key := [2]string{name, prefixes}
	answer, asked := c.mentioned[key]
	if defined, found := c.definition(name); found && !asked {
		c.mentioned[key] = false // a template may include itself
		answer = c.mentions(defined.body.String(), prefixes)
		c.mentioned[key] = answer
	}
	return answer
}
