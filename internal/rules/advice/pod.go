package advice

import (
	"strings"

	"github.com/kconv/kconv/internal/rules/workload"
	"github.com/kconv/kconv/pkg/apis"
	"github.com/kconv/kconv/pkg/apis/view"
	"github.com/kconv/kconv/pkg/apis/view/core"
	"github.com/kconv/kconv/pkg/apis/view/policy"
	"github.com/kconv/kconv/pkg/manifest"
)

func (a adviser) pod(pod core.PodTemplateSpec) {
	spec := pod.Spec()
	a.podAnnotations(pod)
	a.serviceAccountAlias(spec)
	a.placement(spec)
	for container := range workload.Containers(spec) {
		a.image(container.Image())
		a.resources(container.Resources())
		a.portNames(container)
	}
	a.resources(spec.Resources())
	for volume := range spec.Volumes().Values() {
		a.volumeType(volume.Place)
		if source := volume.Ephemeral(); source.IsSet() {
			claim := source.VolumeClaimTemplate()
			a.storageClassAnnotation(claim.Metadata(), claim.Spec().StorageClassName(), false)
		}
	}
}

func (a adviser) serviceAccountAlias(spec core.PodSpec) {
	if !spec.IsSet() {
		return
	}
	// The hub may have copied each of the two fields to the other.
	written := view.As[core.PodSpec](view.Of(spec.Raw().Source))
	alias := written.DeprecatedServiceAccount()
	if alias.IsEmpty() {
		return
	}
	f := a.Warnf(DeprecatedField, alias, "serviceAccount is a deprecated alias of serviceAccountName").Key()
	if written.ServiceAccountName().IsEmpty() {
		f.Helpf("write serviceAccountName").WithFix(apis.Fix{Title: "rename to serviceAccountName", Apply: rename(alias.Place, "serviceAccountName")})
	} else {
		f.Helpf("remove it; serviceAccountName is the one that counts").WithFix(apis.Fix{Title: "remove serviceAccount", Apply: remove(alias.Place)})
	}
}

func (a adviser) image(image view.String) {
	if path, ok := strings.CutPrefix(image.Get(), "k8s.gcr.io/"); ok {
		moved := "registry.k8s.io/" + path
		a.Warnf(FrozenRegistry, image, "the registry k8s.gcr.io is frozen").Helpf("use %s", manifest.QuoteText(moved)).
			WithFix(apis.Fix{Title: "pull from registry.k8s.io", Unsafe: true, Apply: setText(image, moved)})
	}
}

func (a adviser) resources(resources core.ResourceRequirements) {
	for _, amounts := range resources.Raw().Entries() {
		for name, amount := range view.As[view.Map[view.Quantity]](view.Of(amounts)).All() {
			switch {
			case !amount.IsWritten() || amount.Raw().Text == "":
			case name == "cpu":
				a.cpu(amount)
			case name == "memory":
				a.memory(amount)
			}
		}
	}
}

func (a adviser) cpu(amount view.Quantity) {
	// Only a few machines have this many cores, while 500m is a common request.
	const implausibleCores = 500
	text := amount.Raw().Text
	if len(text) < len("1M") || strings.HasSuffix(text, "m") {
		return
	}
	if cores := amount.Get(); cores.CmpInt64(implausibleCores) >= 0 {
		a.Warnf(WrongUnit, amount, "cpu %s is %d whole cores", amount.Quote(), cores.Value()).
			Helpf("CPU is counted in cores, as in 2, or in thousandths of one, as in 500m")
	}
}

func (a adviser) memory(amount view.Quantity) {
	const implausibleBytes = 64 << 10
	if last := amount.Raw().Text[len(amount.Raw().Text)-1]; last != 'm' && last > '9' {
		return
	}
	// The server warns of a fraction of a byte itself, and 0 and 1 are ways to ask for next to nothing.
	quantity := amount.Get()
	if bytes := quantity.Value(); bytes > 1 && bytes <= implausibleBytes && quantity.CmpInt64(bytes) == 0 {
		a.Warnf(WrongUnit, amount, "memory %s is only %d bytes", amount.Quote(), bytes).Helpf("give a unit such as Mi or Gi")
	}
}

func (a adviser) portNames(container core.Container) {
	for _, entry := range container.Raw().Entries() {
		switch entry.Key {
		case "livenessProbe", "readinessProbe", "startupProbe":
			a.portName(container, entry)
		case "lifecycle":
			for _, hook := range entry.Entries() {
				a.portName(container, hook)
			}
		}
	}
}

// portName checks a probe or a hook.
func (a adviser) portName(container core.Container, handler *manifest.Node) {
	port := handler.Dig("httpGet", "port")
	if port == nil {
		port = handler.Dig("tcpSocket", "port")
	}
	// A patch's container has the ports of its base too.
	if port.Str() == "" || a.Fragment {
		return
	}
	var names []string
	for candidate := range container.Ports().Values() {
		if name := candidate.Name(); name.Get() == port.Text {
			return
		} else if !name.IsEmpty() {
			names = append(names, name.Quote())
		}
	}
	f := a.Warnf(UndefinedPort, view.Of(port), "container %s has no port named %s", container.Name().Quote(), port.Quote()).Given(container.Ports())
	if f.Help = "give that name to one of its ports, or use a number"; len(names) > 0 {
		f.Helpf("use a number, or one of its names: %s", strings.Join(names[:min(len(names), 10)], ", "))
	}
}

func (a adviser) budget(spec policy.PodDisruptionBudgetSpec) {
	const help = "no node that runs one of its pods can be drained; allow at least one to be unavailable"
	// A budget with no selector guards no pod, and one with both fields is refused.
	unavailable, available := spec.MaxUnavailable(), spec.MinAvailable()
	switch {
	case !spec.Selector().IsSet() || unavailable.IsSet() == available.IsSet():
	case unavailable.IsSet() && (unavailable.Raw().Text == "0" || unavailable.Str() == "0%"):
		a.Warnf(BlockingBudget, unavailable, "with maxUnavailable %s, no pod can ever be evicted", unavailable.Quote()).Helpf(help)
	case available.Str() == "100%":
		a.Warnf(BlockingBudget, available, "with minAvailable %s, no pod can ever be evicted", available.Quote()).Helpf(help)
	}
}
