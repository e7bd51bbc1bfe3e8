// Package advice holds the warnings about one object that are on by default: what the target release
// deprecates or ignores, and mistakes that the server accepts. They see every object, so they look only
// at the few places that could be wrong.
package advice

import (
	"github.com/kconv/kconv/internal/rules/workload"
	"github.com/kconv/kconv/pkg/apis"
	"github.com/kconv/kconv/pkg/apis/view/apps"
	"github.com/kconv/kconv/pkg/apis/view/core"
	"github.com/kconv/kconv/pkg/apis/view/networking"
	"github.com/kconv/kconv/pkg/apis/view/node"
	"github.com/kconv/kconv/pkg/apis/view/policy"
	"github.com/kconv/kconv/pkg/apis/view/storage"
	"github.com/kconv/kconv/pkg/diag"
)

// The rules.
const (
	DeprecatedField        diag.Rule = "deprecated-field"
	DeprecatedLabel        diag.Rule = "deprecated-label"
	DeprecatedAnnotation   diag.Rule = "deprecated-annotation"
	DeprecatedVolume       diag.Rule = "deprecated-volume"
	IgnoredAnnotation      diag.Rule = "ignored-annotation"
	IngressClassAnnotation diag.Rule = "ingress-class-annotation"
	MasterRole             diag.Rule = "master-role"
	FrozenRegistry         diag.Rule = "frozen-registry"
	WrongUnit              diag.Rule = "wrong-unit"
	UndefinedPort          diag.Rule = "undefined-port"
	BlockingBudget         diag.Rule = "blocking-budget"
)

type adviser struct{ *apis.Pass }

// Check warns about the defaulted hub of a built-in kind, or about a patch to one.
func Check(pass *apis.Pass, o workload.Object) {
	a := adviser{pass}
	if o.Pod.IsSet() {
		a.pod(o.Pod)
	}
	switch o.Kind {
	case apis.GroupKind{Kind: "Service"}:
		a.service(workload.As[core.Service](o))
	case apis.GroupKind{Kind: "ServiceAccount"}:
		a.serviceAccount(workload.As[core.ServiceAccount](o))
	case apis.GroupKind{Kind: "PersistentVolume"}:
		a.persistentVolume(workload.As[core.PersistentVolume](o))
	case apis.GroupKind{Kind: "PersistentVolumeClaim"}:
		claim := workload.As[core.PersistentVolumeClaim](o)
		a.storageClassAnnotation(claim.Metadata(), claim.Spec().StorageClassName(), false)
	case apis.GroupKind{Group: apps.Group, Kind: "StatefulSet"}:
		for claim := range workload.As[apps.StatefulSet](o).Spec().VolumeClaimTemplates().Values() {
			a.storageClassAnnotation(claim.Metadata(), claim.Spec().StorageClassName(), true)
		}
	case apis.GroupKind{Group: storage.Group, Kind: "StorageClass"}:
		a.storageClass(workload.As[storage.StorageClass](o))
	case apis.GroupKind{Group: networking.Group, Kind: "Ingress"}:
		a.ingress(workload.As[networking.Ingress](o))
	case apis.GroupKind{Group: policy.Group, Kind: "PodDisruptionBudget"}:
		a.budget(workload.As[policy.PodDisruptionBudget](o).Spec())
	case apis.GroupKind{Group: node.Group, Kind: "RuntimeClass"}:
		scheduling := workload.As[node.RuntimeClass](o).Scheduling()
		a.nodeSelector(scheduling.NodeSelector())
		a.tolerations(scheduling.Tolerations())
	}
}
