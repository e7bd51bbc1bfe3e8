// Package workload finds the pod in an object, so that a check on pods is written once for every kind.
package workload

import (
	"iter"

	"github.com/kconv/kconv/pkg/apis"
	"github.com/kconv/kconv/pkg/apis/view"
	"github.com/kconv/kconv/pkg/apis/view/apps"
	"github.com/kconv/kconv/pkg/apis/view/batch"
	"github.com/kconv/kconv/pkg/apis/view/core"
	"github.com/kconv/kconv/pkg/apis/view/meta"
	"github.com/kconv/kconv/pkg/manifest"
)

// An Object is what rules look at.
type Object struct {
	// Kind is a built-in kind's hub, or a custom resource's group and kind.
	Kind apis.GroupKind
	// Root is the defaulted hub of a built-in kind, or a custom resource as it was written.
	Root *manifest.Node
	// Pod is the pod that a built-in kind is or makes. It is not set for any other object.
	Pod core.PodTemplateSpec
}

// NewObject looks for the pod in a tree.
func NewObject(kind apis.GroupKind, root *manifest.Node) Object {
	var pod *manifest.Node
	switch kind.Group {
	case "":
		switch kind.Kind {
		case "Pod":
			pod = root
		case "PodTemplate":
			pod = root.Get("template")
		case "ReplicationController":
			pod = root.Dig("spec", "template")
		}
	case apps.Group, batch.Group:
		if pod = root.Dig("spec", "template"); kind.Kind == "CronJob" {
			pod = root.Dig("spec", "jobTemplate", "spec", "template")
		}
	}
	return Object{Kind: kind, Root: root, Pod: view.As[core.PodTemplateSpec](view.Of(pod))}
}

// As views the object as its kind.
func As[T view.Typed](o Object) T { return view.As[T](view.Of(o.Root)) }

// Metadata returns the object's own metadata.
func (o Object) Metadata() meta.ObjectMeta {
	return view.As[meta.ObjectMeta](view.Of(o.Root).Field("metadata"))
}

// Containers yields a pod's init containers and then its others. A manifest cannot create ephemeral ones.
func Containers(pod core.PodSpec) iter.Seq[core.Container] {
	return func(yield func(core.Container) bool) {
		for _, key := range [...]string{"initContainers", "containers"} {
			for _, item := range pod.Raw().Get(key).Items() {
				if !yield(view.As[core.Container](view.Of(item))) {
					return
				}
			}
		}
	}
}
