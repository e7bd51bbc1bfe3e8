package manifest

import (
	"strconv"
	"strings"
	"unicode/utf8"

	yaml "go.yaml.in/yaml/v3"
)

// maxSimpleKey is below the length from which YAML wants "? " before a key.
const maxSimpleKey = 1000

// keepsSpelling reports whether a written scalar means the same if its text is copied to a new place.
func (e *editor) keepsSpelling(shape *entry, style flowStyle) bool {
	y := shape.syntax
	if y.Kind != yaml.ScalarNode || shape.tagged || shape.literal != nil || shape.body == shape.end {
		return false
	}
	if end, _ := lineEnd(e.text[:shape.end], shape.body); end < shape.end {
		return !shape.inFlow && !style.inFlow && shape.parent != nil
	}
	return y.Style != 0 || (shape.inFlow && style.inFlow) || NeedsQuotes(y.Value) || fitsPlain(y.Value, style.inFlow)
}

func (e *editor) writeScalar(p *part, style flowStyle) {
	switch p.Kind {
	case Null:
		e.put("null")
	case String:
		var quotes yaml.Style
		if p.shape != nil {
			quotes = p.shape.syntax.Style
		} else if e.habits.quotesEverything() {
			quotes = e.habits.quoteStyle()
		}
		e.put(e.spell(p.Text, quotes, style))
	default:
		e.put(p.Text)
	}
}

// writeKey writes a key and its colon, in the quotes of the key that it had.
func (e *editor) writeKey(p *part, style flowStyle) {
	var written yaml.Node
	if p.from != nil && p.from.key != nil {
		written = *resolveAlias(p.from.key)
	}
	key := e.spell(p.Key, written.Style, style)
	if written.Style == 0 && written.Value != "" && p.Key == p.written.Key && NeedsQuotes(written.Value) && !style.quoted {
		key = written.Value // for a merge, 80 and "80" are different keys
	}
	if len(key) <= maxSimpleKey {
		e.put(key + ":")
		return
	}
	e.put("? " + key)
	e.newline()
	e.pad(style.margin)
	e.put(":")
}

// spell writes a string on one line: in the quotes given if it allows them, and in some if it needs them.
func (e *editor) spell(text string, quotes yaml.Style, style flowStyle) string {
	if e.isJSON {
		return string(appendJSONString(nil, text))
	}
	if quotes &= yaml.SingleQuotedStyle | yaml.DoubleQuotedStyle; quotes == 0 && !style.quoted {
		if fitsPlain(text, style.inFlow) && !NeedsQuotes(text) && !looksLikeTime(text) {
			return text
		}
		quotes = e.habits.quoteStyle()
	}
	if quotes == yaml.SingleQuotedStyle && isPrintable(text, "") {
		return "'" + strings.ReplaceAll(text, "'", "''") + "'"
	}
	return strconv.Quote(text) // Go's escapes are among YAML's
}

// fitsPlain reports whether YAML's syntax lets the text stand without quotes.
func fitsPlain(text string, inFlow bool) bool {
	switch {
	case text == "", text == "-", text == "<<", text == "=", !isPrintable(text, ""),
		strings.ContainsAny(text[:1], " ?:,[]{}#&*!|>'\"%@`"),
		strings.ContainsAny(text[len(text)-1:], " :"),
		strings.HasPrefix(text, "- "), strings.HasPrefix(text, separator), strings.HasPrefix(text, "..."),
		strings.Contains(text, ": "), strings.Contains(text, " #"):
		return false
	}
	return !inFlow || !strings.ContainsAny(text, ",[]{}?:")
}

// looksLikeTime reports whether YAML 1.1 readers other than kubectl's may take text for a date or for base 60.
func looksLikeTime(text string) bool {
	const date = "2006-1-2"
	afterDigits := strings.TrimLeft(text, "0123456789")
	if len(text) >= len(date) && len(text)-len(afterDigits) == len("2006") && strings.HasPrefix(afterDigits, "-") {
		return strings.Trim(afterDigits, "0123456789-+:.TtZ ") == ""
	}
	return afterDigits != text && strings.HasPrefix(afterDigits, ":") && strings.Trim(afterDigits, "0123456789:._") == ""
}

// fitsLiteral reports whether text has several lines and can be a block scalar with no indicator but "-".
func fitsLiteral(text string) bool {
	return strings.Contains(text, "\n") && !strings.ContainsAny(text[:1], " \t\n") &&
		!strings.HasSuffix(text, "\n\n") && isPrintable(text, "\n\t")
}

func isPrintable(text, also string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool {
		return r == utf8.RuneError || (!strconv.IsPrint(r) && !strings.ContainsRune(also, r))
	})
}
