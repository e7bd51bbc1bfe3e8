// Package podsecurity judges pods by the Pod Security Standards, with the API server's own checks.
//
// A pod is first reduced to a Digest, which is small enough to keep until the end of a run: only then
// is it known which level the pod's Namespace enforces.
package podsecurity

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/pod-security-admission/api"
	"k8s.io/pod-security-admission/policy"

	"github.com/kconv/kconv/pkg/apis"
	"github.com/kconv/kconv/pkg/apis/view"
	"github.com/kconv/kconv/pkg/diag"
)

// The rules, each of which is also a level.
const (
	Baseline   diag.Rule = "pod-security-baseline"
	Restricted diag.Rule = "pod-security-restricted"
)

// A Standard is a level as one release defines it.
type Standard struct {
	Level   diag.Rule
	Release apis.Release
}

// Enforced returns the standard that a Namespace's labels enforce, or the zero value.
func Enforced(labels view.Map[view.String], target apis.Release) Standard {
	s := Standard{Release: target}
	switch api.Level(labels.At(api.EnforceLevelLabel).Get()) {
	case api.LevelBaseline:
		s.Level = Baseline
	case api.LevelRestricted:
		s.Level = Restricted
	default:
		return Standard{}
	}
	if version, err := api.ParseVersion(labels.At(api.EnforceVersionLabel).Get()); err == nil && !version.Latest() {
		s.Release = apis.Release(min(version.Minor(), int(target)))
	}
	return s
}

// A Judge holds the checks of one standard.
type Judge struct{ checks []check }

type check struct {
	id   policy.CheckID
	rule diag.Rule
	run  policy.CheckPodFn
	// replaces is the baseline check that this one is a stricter form of, if any.
	replaces policy.CheckPodFn
}

// NewJudge picks each check's form for the standard's release. Upstream's evaluator does the same, but does
// not say which check a result is from.
func NewJudge(s Standard) *Judge {
	j := &Judge{}
	all := policy.DefaultChecks()
	for _, level := range []api.Level{api.LevelBaseline, api.LevelRestricted} {
		for _, upstream := range all {
			if form, exists := formIn(upstream, s.Release); exists && upstream.Level == level {
				j.add(upstream, form)
			}
		}
		if s.Level == Baseline {
			break
		}
	}
	return j
}

func formIn(upstream policy.Check, release apis.Release) (form policy.VersionedCheck, exists bool) {
	for _, candidate := range upstream.Versions {
		if candidate.MinimumVersion.Minor() <= int(release) {
			form, exists = candidate, true
		}
	}
	return form, exists
}

func (j *Judge) add(upstream policy.Check, form policy.VersionedCheck) {
	c := check{id: upstream.ID, rule: Baseline, run: form.CheckPod}
	if upstream.Level == api.LevelRestricted {
		c.rule = Restricted
	}
	j.checks = slices.DeleteFunc(j.checks, func(weaker check) bool {
		replaced := slices.Contains(form.OverrideCheckIDs, weaker.id)
		if replaced {
			c.replaces = weaker.run
		}
		return replaced
	})
	j.checks = append(j.checks, c)
}

// WholePod is the Container of a violation that is not one container's.
const WholePod = -1

// A Violation is one check that a pod fails in one place.
type Violation struct {
	// Rule is the lowest level that forbids it.
	Rule diag.Rule
	// Container counts the init containers first.
	Container int
	// Field leads from the container, or from the pod's spec, to what is wrong or missing.
	Field   []string
	Message string
}

// Violations returns what a server that enforces the standard would refuse the pod for.
func (j *Judge) Violations(digest Digest) []Violation {
	pod, ok := digest.pod()
	if !ok {
		return nil
	}
	var found []Violation
	for _, c := range j.checks {
		if whole, failed := c.violation(&pod.ObjectMeta, &pod.Spec, WholePod); failed {
			if parts := c.blame(pod); len(parts) > 0 {
				found = append(found, parts...)
			} else {
				found = append(found, whole)
			}
		}
	}
	return found
}

// blame runs a failed check on the pod without containers, and then on each container alone.
func (c check) blame(pod *corev1.Pod) []Violation {
	var found []Violation
	spec := pod.Spec
	spec.InitContainers, spec.Containers = nil, nil
	own, failed := c.violation(&pod.ObjectMeta, &spec, WholePod)
	if failed {
		found = append(found, own)
	}
	if _, inContainer := fieldsOf(c.id, &spec); inContainer == nil {
		return found
	}
	count := len(pod.Spec.InitContainers)
	for i := range count + len(pod.Spec.Containers) {
		if i < count {
			spec.Containers = pod.Spec.InitContainers[i : i+1]
		} else {
			spec.Containers = pod.Spec.Containers[i-count : i-count+1]
		}
		if v, failed := c.violation(&metav1.ObjectMeta{}, &spec, i); failed && v.Message != own.Message {
			found = append(found, v)
		}
	}
	return found
}

func (c check) violation(metadata *metav1.ObjectMeta, spec *corev1.PodSpec, container int) (v Violation, failed bool) {
	result := c.run(metadata, spec)
	if result.Allowed {
		return v, false
	}
	v = Violation{Rule: c.rule, Container: container, Message: result.ForbiddenReason + ": " + result.ForbiddenDetail}
	if c.replaces != nil && !c.replaces(metadata, spec).Allowed {
		v.Rule = Baseline
	}
	inPod, inContainer := fieldsOf(c.id, spec)
	if v.Field = inPod; container != WholePod {
		v.Field = inContainer
	}
	return v, true
}

// fieldsOf says where in a pod's spec, and where in a container, a check looks.
func fieldsOf(id policy.CheckID, spec *corev1.PodSpec) (inPod, inContainer []string) {
	setting := string(id)
	switch id {
	case "hostNamespaces":
		switch {
		case spec.HostNetwork:
			return []string{"hostNetwork"}, nil
		case spec.HostPID:
			return []string{"hostPID"}, nil
		}
		return []string{"hostIPC"}, nil
	case "hostPathVolumes", "restrictedVolumes":
		return []string{"volumes"}, nil
	case "sysctls":
		return []string{"securityContext", "sysctls"}, nil
	case "hostPorts":
		return nil, []string{"ports"}
	case "hostProbesAndHostLifecycle":
		return nil, []string{}
	case "windowsHostProcess":
		setting = "windowsOptions"
	case "capabilities_baseline", "capabilities_restricted":
		setting = "capabilities"
	case "seccompProfile_baseline", "seccompProfile_restricted":
		setting = "seccompProfile"
	case "procMount_restricted":
		setting = "procMount"
	}
	field := []string{"securityContext", setting}
	return field, field
}
