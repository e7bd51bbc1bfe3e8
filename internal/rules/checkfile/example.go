package checkfile

import (
	"errors"
	"fmt"

	"github.com/kconv/kconv/internal/rules/workload"
	"github.com/kconv/kconv/pkg/apis"
	"github.com/kconv/kconv/pkg/manifest"
)

// Expand returns the manifest that an example stands for. For the targets pod and container, an example
// with no kind is just a pod's spec or a container, and what it leaves out is filled in.
func Expand(target string, example *manifest.Node) *manifest.Node {
	if example.Get("kind") != nil || (target != TargetPod && target != TargetContainer) {
		return example
	}
	spec := example.Clone()
	if target == TargetContainer {
		spec = manifest.NewMap()
		spec.Set("containers", manifest.NewList(example.Clone()))
	} else if spec.Get("containers") == nil {
		spec.Set("containers", manifest.NewList(manifest.NewMap()))
	}
	for _, container := range spec.Get("containers").Items() {
		for _, field := range [][2]string{{"name", "web"}, {"image", "web:1.0"}} {
			if container.Kind == manifest.Map && container.Get(field[0]) == nil {
				container.Set(field[0], manifest.NewString(field[1]))
			}
		}
	}
	pod := manifest.NewMap()
	pod.Set("apiVersion", manifest.NewString("v1"))
	pod.Set("kind", manifest.NewString("Pod"))
	pod.EnsureMap("metadata").Set("name", manifest.NewString("web"))
	pod.Set("spec", spec)
	return pod
}

// RunExamples returns an error if the bad example of a user's check passes it, or its good one does not.
func (p *Program) RunExamples(scheme *apis.Scheme) error {
	for i := range p.checks {
		c := &p.checks[i]
		for _, example := range []*manifest.Node{c.Bad, c.Good} {
			if example == nil || c.Trusted {
				continue
			}
			switch findings, err := c.tryOn(scheme, example); {
			case err != nil:
				return c.file.Errorf(example, "the %s example of %s: %v", example.Key, c.Name, err)
			case example == c.Bad && len(findings) == 0:
				return c.file.Errorf(example, "the bad example passes the check %s", c.Name)
			case example == c.Good && len(findings) > 0:
				return c.file.Errorf(example, "the good example fails the check %s%s", c.Name, inBrackets(findings[0].Help))
			}
		}
	}
	return nil
}

func inBrackets(text string) string {
	if text == "" {
		return ""
	}
	return " (" + text + ")"
}

func (c *compiled) tryOn(scheme *apis.Scheme, example *manifest.Node) ([]*apis.Finding, error) {
	root := example.Clone()
	if example.Kind == manifest.String {
		doc, err := manifest.ParseText([]byte(example.Text))
		if err != nil {
			return nil, err
		}
		root = doc.Root
	}
	if root == nil || root.Kind != manifest.Map {
		return nil, errors.New("it must be a map, or the YAML text of one")
	}
	root = Expand(c.Targets[0], root)
	gvk := apis.ParseGVK(root.Get("apiVersion").Str(), root.Get("kind").Str())
	if gvk.Version == "" || gvk.Kind == "" {
		return nil, fmt.Errorf("it needs an apiVersion and a kind, since the target is %s", c.Targets[0])
	}
	// The examples hold whatever release is being linted for.
	pass := &apis.Pass{Scheme: scheme, Release: apis.NewestRelease, Version: gvk}
	kind := gvk.GroupKind()
	if version := scheme.Version(gvk); version != nil {
		kind, root = version.Hub, scheme.ToHub(pass.Fork(), root)
		scheme.Kind(kind).Default(apis.Target{Version: gvk, Release: pass.Release}, root)
	}
	o := workload.NewObject(kind, root)
	c.run(pass, o, newScope(pass, o))
	return pass.Findings(), nil
}
