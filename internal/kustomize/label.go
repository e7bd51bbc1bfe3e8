package kustomize

import "github.com/kconv/kconv/pkg/manifest"

// A labelField is a place to which kustomize copies labels.
type labelField struct {
	path string
	// create is set if the place is made when it is missing.
	create, isSelector bool
}

// label applies a kustomization's labels and commonLabels.
func (b *builder) label(k *manifest.Node) {
	for _, entry := range folded(k, "labels").Items() {
		selectors := entry.Get("includeSelectors").Bool()
		b.addLabels(entry.Get("pairs"), selectors || entry.Get("includeTemplates").Bool(), selectors)
	}
	b.addLabels(folded(k, "commonLabels"), true, true)
}

func (b *builder) addLabels(pairs *manifest.Node, templates, selectors bool) {
	if len(pairs.Entries()) == 0 {
		return
	}
	fields := []labelField{{path: "metadata/labels", create: true}}
	for _, field := range b.labelFields() {
		if (field.isSelector && selectors) || (!field.isSelector && templates) {
			fields = append(fields, field)
		}
	}
	for _, field := range fields {
		for _, place := range slashPath(field.path).reach(b.root, field.create) {
			if place.Kind == manifest.Null && field.create {
				place.Kind = manifest.Map
			}
			for _, pair := range pairs.Children {
				if place.Kind == manifest.Map {
					place.Set(pair.Key, manifest.NewString(pair.Text))
				}
			}
		}
	}
}

// labelFields lists the places beyond metadata. Those that kustomize treats alike in every version of a
// kind, and that no default or check reads, are left out.
func (b *builder) labelFields() []labelField {
	template := labelField{path: "spec/template/metadata/labels", create: true}
	selector := func(path string, create bool) labelField { return labelField{path, create, true} }
	switch b.gvk.Kind {
	case "Deployment", "ReplicaSet", "DaemonSet", "StatefulSet":
		return []labelField{template, selector("spec/selector/matchLabels", true)}
	case "ReplicationController":
		return []labelField{template, selector("spec/selector", true)}
	case "Service":
		return []labelField{selector("spec/selector", true)}
	case "Job":
		return []labelField{template, selector("spec/selector/matchLabels", false)}
	case "PodDisruptionBudget":
		return []labelField{selector("spec/selector/matchLabels", false)}
	case "NetworkPolicy":
		if b.gvk.Group == "networking.k8s.io" {
			return []labelField{
				selector("spec/podSelector/matchLabels", false),
				selector("spec/ingress/from/podSelector/matchLabels", false),
				selector("spec/egress/to/podSelector/matchLabels", false),
			}
		}
	}
	return nil
}
