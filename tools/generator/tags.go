package main

import (
	"fmt"
	"go/ast"
	"go/token"
	"slices"
	"strings"
)

// tags are the comment lines that start with a plus, without it: "listType=map".
type tags []string

func tagsBetween(file *ast.File, start, end token.Pos) tags {
	var found tags
	for _, group := range file.Comments {
		if group.Pos() > start && group.End() < end {
			found = append(found, tagsOf(group)...)
		}
	}
	return found
}

func tagsOf(group *ast.CommentGroup) tags {
	var found tags
	for line := range strings.Lines(group.Text()) {
		tag, ok := strings.CutPrefix(strings.TrimSpace(line), "+")
		if !ok {
			continue
		}
		// How mature a declared rule is says nothing of whether the server holds objects to it.
		if strings.HasPrefix(tag, "k8s:alpha(") || strings.HasPrefix(tag, "k8s:beta(") {
			_, tag, _ = strings.Cut(tag, "=+")
		}
		// Prose may follow a tag.
		tag, _, _ = strings.Cut(tag, " //")
		tag, _, _ = strings.Cut(tag, " #")
		found = append(found, strings.TrimSpace(tag))
	}
	return found
}

func (t tags) has(name string) bool { return slices.Contains(t, name) }

func (t tags) values(name string) []string {
	var values []string
	for _, tag := range t {
		if value, ok := strings.CutPrefix(tag, name+"="); ok {
			values = append(values, value)
		}
	}
	return values
}

func (t tags) value(name string) string {
	if values := t.values(name); len(values) > 0 {
		return values[0]
	}
	return ""
}

// lifecycle returns the release in which a kind is introduced, deprecated or removed, or 0.
func (t tags) lifecycle(event string) release {
	var r release
	if _, err := fmt.Sscanf(t.value("k8s:prerelease-lifecycle-gen:"+event), "1.%d", &r); err != nil {
		return 0
	}
	return r
}

// validation returns the +k8s: tags that constrain a new object, without their prefix.
func (t tags) validation() []string {
	others := []string{
		"-gen", "Subresource", "k8s:optional", "k8s:opaqueType", "k8s:immutable", "k8s:update", "k8s:monotonic",
		"k8s:deprecated", "k8s:custom",
	}
	var rules []string
	for _, tag := range t {
		rule, ok := strings.CutPrefix(tag, "k8s:")
		if ok && !slices.ContainsFunc(others, func(other string) bool { return strings.Contains(tag, other) }) {
			rules = append(rules, rule)
		}
	}
	return rules
}
