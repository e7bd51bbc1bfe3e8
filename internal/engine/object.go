package engine

import (
	"bytes"
	"strings"

	"github.com/kconv/kconv/internal/rules/relations"
	"github.com/kconv/kconv/internal/rules/workload"
	"github.com/kconv/kconv/pkg/apis"
	"github.com/kconv/kconv/pkg/apis/view"
	"github.com/kconv/kconv/pkg/diag"
	"github.com/kconv/kconv/pkg/manifest"
)

// An object is a document's root, or an item of a list in it.
type object struct {
	*document
	written *manifest.Node
	gvk     apis.GVK
	// version is nil for a custom resource, or a misspelt built-in one.
	version *apis.Version
	// implied is set for an item that takes its apiVersion and kind from its list.
	implied bool
	// partly says why the object can only be partly checked, if that is so.
	partly diag.Reason
	// checked is what the rules saw, until record has been made of it.
	checked workload.Object
	record  *relations.Record
}

// newObject identifies a written node, which is an item of list if that is not nil.
func (d *document) newObject(written *manifest.Node, list *object) *object {
	apiVersion, kind := written.Get("apiVersion"), written.Get("kind")
	o := &object{document: d, written: written, gvk: apis.ParseGVK(apiVersion.Str(), kind.Str())}
	if list != nil && !apiVersion.IsSet() && !kind.IsSet() && list.gvk.Kind != "List" {
		o.gvk, o.implied = list.gvk, true
		o.gvk.Kind = strings.TrimSuffix(list.gvk.Kind, "List")
	}
	o.version = d.run.Scheme.Version(o.gvk)
	if !o.isList() {
		o.markSecrets()
		o.markUnknowns()
	}
	return o
}

// isList follows kubectl, which sends a list's items one by one and ignores the rest of it.
func (o *object) isList() bool {
	return strings.HasSuffix(o.gvk.Kind, "List") &&
		(o.written.Get("items") != nil || (o.version != nil && o.version.Family == apis.FamilyList) || o.gvk.Kind == "List")
}

func (o *object) subject() diag.Subject {
	metadata := o.written.Get("metadata")
	return diag.Subject{
		APIVersion: o.gvk.APIVersion(), Kind: o.gvk.Kind,
		Namespace: metadata.Get("namespace").Str(), Name: metadata.Get("name").Str(),
	}
}

// markSecrets keeps a Secret's values out of every message. Anything but its header may be one:
// a misindented key holds a value too, and so does the copy that kubectl apply leaves in an annotation.
func (o *object) markSecrets() {
	if !strings.HasSuffix(strings.ToLower(o.gvk.Kind), "secret") && o.written.Get("stringData") == nil &&
		(o.gvk.Kind != "" || o.written.Get("data") == nil) {
		return
	}
	o.secret = true
	for _, entry := range o.written.Entries() {
		switch entry.Key {
		case "apiVersion", "kind", "type":
		case "metadata":
			for _, field := range entry.Entries() {
				if field.Key != "name" && field.Key != "namespace" && field.Key != "labels" {
					field.Flags |= manifest.Sensitive
				}
			}
		default:
			entry.Flags |= manifest.Sensitive
		}
	}
}

// markUnknowns flags the values that are filled in on the way to the cluster.
func (o *object) markUnknowns() {
	if o.run.Strict {
		return
	}
	encrypted := o.isEncrypted()
	// Searching the text is quicker than the walk, but not if it is done again for each item of a list.
	if !encrypted && o.written == o.Root && !bytes.Contains(o.Text, []byte("${")) {
		return
	}
	o.written.Walk(func(n *manifest.Node) bool {
		if hasPlaceholder(n.Key) {
			n.Flags |= manifest.UnknownKey
			o.partly = diag.Placeholder
		}
		if hasPlaceholder(n.Text) {
			n.Flags |= manifest.Unknown
			if !isScript(n) {
				o.partly = diag.Placeholder
			}
		}
		if encrypted && strings.HasPrefix(n.Text, "ENC[") {
			n.Flags |= manifest.Unknown
		}
		return true
	})
	if encrypted {
		o.partly = diag.Encrypted
		if sops := o.written.Get("sops"); sops != nil {
			sops.Flags |= manifest.Unknown | manifest.UnknownKey
		}
	}
}

func (d *document) isEncrypted() bool { return d.Root.Dig("sops", "mac").IsSet() }

// hasPlaceholder looks for ${NAME}, with or without a default. $${NAME} is an escape.
func hasPlaceholder(text string) bool {
	for {
		before, after, found := strings.Cut(text, "${")
		if !found || !strings.Contains(after, "}") {
			return false
		}
		if first := after[0] | ' '; !strings.HasSuffix(before, "$") && (after[0] == '_' || (first >= 'a' && first <= 'z')) {
			return true
		}
		text = after
	}
}

// isScript reports whether a value is free text in which ${NAME} is most likely the shell's.
// Nothing there is checked in any case.
func isScript(n *manifest.Node) bool {
	return strings.Contains(n.Text, "\n") || n.Key == "description" ||
		(n.Parent != nil && (n.Parent.Key == "command" || n.Parent.Key == "args"))
}

// checkHeader reports a missing apiVersion or kind, and returns whether the object can be identified.
func (o *object) checkHeader(pass *apis.Pass) bool {
	if o.implied {
		return true
	}
	if o.written.Kind != manifest.Map {
		pass.Errorf(diag.WrongType, view.Of(o.written), "an item of a list must be an object, not %s", o.written.Kind)
		return false
	}
	identified := true
	for _, key := range []string{"apiVersion", "kind"} {
		field := view.Of(o.written).Field(key)
		if field.Raw().Str() != "" {
			identified = identified && field.IsKnown()
			continue
		}
		identified = false
		finding := pass.Errorf(diag.MissingType, field, "this looks like a manifest, but it has no %s", key).Certain()
		for _, entry := range o.written.Children {
			if entry.Key == key && entry.IsSet() && entry.Kind != manifest.String {
				finding.Message = key + " must be a string, not " + entry.Kind.String()
			} else if entry.Key != key && strings.EqualFold(entry.Key, key) {
				finding.At = view.Of(entry)
				finding.Key().Helpf("write %s; keys are case-sensitive", key)
			}
		}
	}
	return identified
}
