package advice

import (
	"strings"

	"github.com/kconv/kconv/internal/rules/workload"
	"github.com/kconv/kconv/pkg/apis"
	"github.com/kconv/kconv/pkg/apis/view"
	"github.com/kconv/kconv/pkg/apis/view/core"
	"github.com/kconv/kconv/pkg/manifest"
)

const (
	seccompIgnored   apis.Release = 27
	appArmorHasField apis.Release = 30
)

func (a adviser) podAnnotations(pod core.PodTemplateSpec) {
	var containers map[string]core.Container
	containerNamed := func(name string) core.Container {
		if containers == nil {
			containers = map[string]core.Container{}
			for container := range workload.Containers(pod.Spec()) {
				containers[container.Name().Get()] = container
			}
		}
		return containers[name]
	}
	for key, annotation := range pod.Metadata().Annotations().All() {
		switch prefix, name, _ := strings.Cut(key, "/"); prefix {
		case "seccomp.security.alpha.kubernetes.io":
			if name == "pod" {
				a.seccomp(annotation, pod.Spec().SecurityContext().SeccompProfile())
			}
		case "container.seccomp.security.alpha.kubernetes.io":
			a.seccomp(annotation, containerNamed(name).SecurityContext().SeccompProfile())
		case "container.apparmor.security.beta.kubernetes.io":
			a.appArmor(annotation, containerNamed(name).SecurityContext().AppArmorProfile(), pod.Spec())
		default:
			if instead := replacementOfIgnored(key); instead != "" {
				f := a.Warnf(IgnoredAnnotation, annotation, "Kubernetes %s ignores the annotation %s", a.Release, key).Key()
				if f.Helpf("use the pod's %s", instead); pod.Spec().Raw().Dig(strings.Split(instead, ".")...).IsSet() {
					f.Helpf("remove it, if the pod's %s says all that is needed", instead)
				}
			}
		}
	}
}

// replacementOfIgnored returns the field that took over from an annotation which no possible target obeys.
func replacementOfIgnored(key string) string {
	switch key {
	case "scheduler.alpha.kubernetes.io/critical-pod":
		return "priorityClassName"
	case "scheduler.alpha.kubernetes.io/tolerations":
		return "tolerations"
	case "scheduler.alpha.kubernetes.io/affinity":
		return "affinity"
	case "security.alpha.kubernetes.io/sysctls", "security.alpha.kubernetes.io/unsafe-sysctls":
		return "securityContext.sysctls"
	case "pod.beta.kubernetes.io/init-containers", "pod.alpha.kubernetes.io/init-containers":
		return "initContainers"
	}
	return ""
}

func (a adviser) seccomp(annotation view.String, field core.SeccompProfile) {
	// Where the field is set too, the annotation is for older clusters, and the server sees to it that they agree.
	if field.IsSet() {
		return
	}
	var f *apis.Finding
	fix := apis.Fix{Title: "move to securityContext.seccompProfile"}
	if a.Release < seccompIgnored {
		f, fix.Until = a.Warnf(DeprecatedAnnotation, annotation, "the seccomp annotation is deprecated, and is ignored from Kubernetes %s", seccompIgnored), seccompIgnored
	} else {
		f, fix.Unsafe = a.Warnf(IgnoredAnnotation, annotation, "Kubernetes %s ignores the seccomp annotation, so this profile is not in force", a.Release), true
	}
	f.Key().Helpf("use securityContext.seccompProfile")
	value := annotation.Get()
	if value == "docker/default" {
		value = "runtime/default"
	}
	offerProfile(f, fix, annotation, field.Place, value)
}

func (a adviser) appArmor(annotation view.String, field core.AppArmorProfile, pod core.PodSpec) {
	if a.Release < appArmorHasField || field.IsSet() {
		return
	}
	if inherited := pod.SecurityContext().AppArmorProfile(); inherited.IsSet() && inherited.Raw().Equal(profileOf(annotation.Get())) {
		return
	}
	f := a.Warnf(DeprecatedAnnotation, annotation, "the AppArmor annotation is deprecated since Kubernetes %s", appArmorHasField).
		Key().Helpf("use the container's securityContext.appArmorProfile")
	offerProfile(f, apis.Fix{Title: "move to securityContext.appArmorProfile", Since: appArmorHasField}, annotation, field.Place, annotation.Get())
}

// offerProfile adds the fix, if the value is a profile and the container that it is for is there.
func offerProfile(f *apis.Finding, fix apis.Fix, annotation view.String, field view.Place, value string) {
	if owner, _ := field.Anchor(); owner != nil && annotation.IsKnown() && field.IsKnown() {
		if profile := profileOf(value); profile != nil {
			fix.Apply = moveTo(annotation, field, profile)
			f.WithFix(fix)
		}
	}
}

// profileOf returns the seccomp or AppArmor field that an annotation's value stands for, or nil.
func profileOf(value string) *manifest.Node {
	node := manifest.NewMap()
	profile := view.As[core.SeccompProfile](view.Of(node))
	switch path, isLocal := strings.CutPrefix(value, "localhost/"); {
	case value == "runtime/default":
		profile.Type().Set("RuntimeDefault")
	case value == "unconfined":
		profile.Type().Set("Unconfined")
	case isLocal && path != "":
		profile.Type().Set("Localhost")
		profile.LocalhostProfile().Set(path)
	default:
		return nil
	}
	return node
}
