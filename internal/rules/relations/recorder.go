package relations

import (
	"slices"
	"strconv"
	"strings"

	"github.com/kconv/kconv/internal/rules/podsecurity"
	"github.com/kconv/kconv/internal/rules/workload"
	"github.com/kconv/kconv/pkg/apis"
	"github.com/kconv/kconv/pkg/apis/view"
	"github.com/kconv/kconv/pkg/apis/view/apps"
	"github.com/kconv/kconv/pkg/apis/view/autoscaling"
	"github.com/kconv/kconv/pkg/apis/view/core"
	"github.com/kconv/kconv/pkg/apis/view/meta"
	"github.com/kconv/kconv/pkg/apis/view/networking"
	"github.com/kconv/kconv/pkg/apis/view/policy"
	"github.com/kconv/kconv/pkg/apis/view/rbac"
	"github.com/kconv/kconv/pkg/diag"
	"github.com/kconv/kconv/pkg/manifest"
)

// An Input is an object with what is known of its surroundings.
type Input struct {
	workload.Object
	// File is the file's name in reports, and Template the chart template that the object was rendered from, if any.
	File     *string
	Template string
	// Version is the one that the object is written in.
	Version *apis.Version
	// Builtin is not set for a custom resource. Patch is set for a kustomize patch.
	Builtin, Patch bool
	Release        apis.Release
	// Locate finds a place of the object in its file.
	Locate func(view.Place) Site
}

// A recorder fills in one record. It keeps only what the enabled rules need.
type recorder struct {
	Input
	*object
	enabled Enabled
}

// NewRecord returns what the checks need to know of an object.
func NewRecord(in Input, enabled Enabled) *Record {
	metadata := in.Metadata()
	name, namespace := metadata.Name(), metadata.Namespace()
	record := &Record{file: in.File, version: in.Version}
	r := recorder{in, &object{Record: record, name: name.Get(), site: in.Locate(name.Place), template: in.Template}, enabled}
	if in.Version.Namespaced {
		r.namespace = namespace.Get()
	}
	annotations := metadata.Annotations()
	r.repeatable = in.Patch || r.name == "" || in.Version.Family != apis.FamilyObject ||
		annotations.Has("helm.sh/hook") || annotations.Has("argocd.argoproj.io/hook")
	switch {
	case in.Patch:
		r.kind = patchKind
	case !in.Builtin:
		r.customResource()
	default:
		r.builtin()
	}
	r.refers = len(r.needs) > 0 || r.selection != nil
	r.pack()
	return record
}

func kindOf(gk apis.GroupKind) kind {
	switch gk {
	case apis.GroupKind{Kind: "Namespace"}:
		return namespaceKind
	case apis.GroupKind{Kind: "Service"}:
		return serviceKind
	case apis.GroupKind{Kind: "ConfigMap"}:
		return configMapKind
	case apis.GroupKind{Kind: "Secret"}:
		return secretKind
	case apis.GroupKind{Kind: "ServiceAccount"}:
		return accountKind
	case apis.GroupKind{Kind: "PersistentVolumeClaim"}:
		return claimKind
	case apis.GroupKind{Kind: "ReplicationController"}:
		return controllerKind
	case apis.GroupKind{Group: rbac.Group, Kind: "Role"}:
		return roleKind
	case apis.GroupKind{Group: rbac.Group, Kind: "ClusterRole"}:
		return clusterRoleKind
	case apis.GroupKind{Group: apps.Group, Kind: "Deployment"}:
		return deploymentKind
	case apis.GroupKind{Group: apps.Group, Kind: "StatefulSet"}:
		return statefulSetKind
	case apis.GroupKind{Group: apps.Group, Kind: "ReplicaSet"}:
		return replicaSetKind
	case apis.GroupKind{Group: policy.Group, Kind: "PodDisruptionBudget"}:
		return budgetKind
	case apis.GroupKind{Group: networking.Group, Kind: "NetworkPolicy"}:
		return networkPolicyKind
	case apis.GroupKind{Group: autoscaling.Group, Kind: "HorizontalPodAutoscaler"}:
		return autoscalerKind
	}
	return otherKind
}

func (r recorder) builtin() {
	r.kind = kindOf(r.Kind)
	if r.Pod.IsSet() && r.Kind.Kind != "PodTemplate" {
		r.workload()
	}
	switch r.Kind.Kind {
	case "Namespace":
		r.enforces = podsecurity.Enforced(r.Metadata().Labels(), r.Release)
	case "ConfigMap", "Secret":
		r.keys()
	case "Service":
		r.service(workload.As[core.Service](r.Object).Spec())
	case "Ingress":
		r.ingress(workload.As[networking.Ingress](r.Object))
	case "PodDisruptionBudget":
		r.budget(workload.As[policy.PodDisruptionBudget](r.Object).Spec())
	case "NetworkPolicy":
		r.selects(workload.As[networking.NetworkPolicy](r.Object).Spec().PodSelector())
	case "HorizontalPodAutoscaler":
		r.autoscaler(workload.As[autoscaling.HorizontalPodAutoscaler](r.Object).Spec().ScaleTargetRef())
	case "RoleBinding", "ClusterRoleBinding":
		r.binding(workload.As[rbac.RoleBinding](r.Object))
	}
	slices.Sort(r.members)
}

// siteFor locates a place only if a rule that reports there is on.
func (r recorder) siteFor(at view.Place, rules ...diag.Rule) *Site {
	if !slices.ContainsFunc(rules, func(rule diag.Rule) bool { return r.enabled[rule] }) {
		return nil
	}
	site := r.Locate(at)
	return &site
}

// needObject records a reference that a pack checks.
func (r recorder) needObject(rule diag.Rule, k kind, name view.String) {
	if r.enabled[rule] && name.Get() != "" && name.IsKnown() {
		r.needs = append(r.needs, need{rule: rule, kind: k, namespace: r.namespace, name: name.Get(), site: r.Locate(name.Place)})
	}
}

func (r recorder) needMember(rule diag.Rule, k kind, name view.String, member view.Place) {
	if name.Get() != "" && member.IsSet() && member.Raw().Text != "" && member.IsKnown() && name.IsKnown() {
		r.needs = append(r.needs, need{rule, k, r.namespace, name.Get(), member.Raw().Text, r.Locate(member)})
	}
}

func (r recorder) keys() {
	for _, key := range [...]string{"data", "stringData", "binaryData"} {
		section := r.Root.Get(key)
		r.open = r.open || section.Is(manifest.Unknown|manifest.Faulty|manifest.Incomplete)
		for _, entry := range section.Entries() {
			r.members = append(r.members, entry.Key)
			r.open = r.open || entry.Is(manifest.UnknownKey)
		}
	}
	// A controller fills in a token, and whatever is left empty.
	r.open = r.open || len(r.members) == 0 || r.Root.Is(manifest.Incomplete) || r.Root.Get("type").Str() == "kubernetes.io/service-account-token"
}

func (r recorder) service(spec core.ServiceSpec) {
	isAlias := spec.Type().Get() == "ExternalName"
	r.open = isAlias || !spec.Ports().IsKnown()
	r.headless = spec.ClusterIP().Get() == "None" || !spec.ClusterIP().IsKnown()
	if selector := spec.Selector(); selector.Len() > 0 && selector.IsKnown() && !isAlias {
		r.selection = &selection{site: r.siteFor(selector.Place, DanglingService)}
		r.selection.selector = newSelector(labelsOf(selector), nil)
	}
	for port := range spec.Ports().Values() {
		if number := port.Port(); number.IsSet() {
			r.members = append(r.members, number.Raw().Text)
		}
		if name := port.Name().Get(); name != "" {
			r.members = append(r.members, name)
		}
		// A number in quotes is not a name, and the server says so.
		target := port.TargetPort()
		if r.selection != nil && strings.Trim(target.Str(), "0123456789") != "" && target.IsKnown() {
			r.selection.ports = append(r.selection.ports, need{member: target.Str(), site: r.Locate(target.Place)})
		}
	}
}

func (r recorder) ingress(ingress networking.Ingress) {
	backend := func(b networking.IngressBackend) {
		service := b.Service()
		// The AWS controller takes this name to mean an action in an annotation.
		if port := service.Port(); service.IsSet() && port.Name().Get() != "use-annotation" {
			r.needObject(DanglingIngress, serviceKind, service.Name())
			if port.Number().IsZero() {
				r.needMember(MissingServicePort, serviceKind, service.Name(), port.Name().Place)
			} else {
				r.needMember(MissingServicePort, serviceKind, service.Name(), port.Number().Place)
			}
		}
	}
	spec := ingress.Spec()
	backend(spec.DefaultBackend())
	for rule := range spec.Rules().Values() {
		for path := range rule.HTTP().Paths().Values() {
			backend(path.Backend())
		}
	}
	for key := range ingress.Metadata().Annotations().All() {
		if strings.HasPrefix(key, "cert-manager.io/") || key == "kubernetes.io/tls-acme" {
			return // the certificates are made for it
		}
	}
	for tls := range spec.TLS().Values() {
		r.needObject(MissingSecret, secretKind, tls.SecretName())
	}
}

func (r recorder) selects(s meta.LabelSelector) {
	r.selection = &selection{}
	// One that is not known is taken to select every pod.
	if r.open = !s.IsKnown(); !r.open {
		r.selection.selector, r.selection.site = selectorOf(s), r.siteFor(s.Place, r.kind.dangling())
	}
}

func (r recorder) budget(spec policy.PodDisruptionBudgetSpec) {
	// An empty selector meant no pod before policy/v1.
	if s := spec.Selector(); !s.IsSet() || (r.version.Version != "v1" && selectorOf(s).isEmpty()) {
		return
	}
	r.selects(spec.Selector())
	minimum := spec.MinAvailable()
	// 100% is wrong whatever it selects, and is reported with the budget alone.
	if !minimum.IsSet() || r.selection.selector.widened || !minimum.IsKnown() || minimum.Str() == "100%" || spec.MaxUnavailable().IsSet() {
		return
	}
	digits, isPercent := strings.CutSuffix(minimum.Raw().Text, "%")
	if number, err := strconv.ParseInt(digits, 10, 32); err == nil && number > 0 {
		site := r.Locate(minimum.Place)
		r.selection.minimum, r.selection.isPercent, r.selection.minimumSite = int32(number), isPercent, &site
	}
}

// autoscaler always records its target, since that makes the target's replicas uncertain.
func (r recorder) autoscaler(target autoscaling.CrossVersionObjectReference) {
	r.kind = autoscalerKind
	gk := apis.ParseGVK(target.APIVersion().Get(), target.Kind().Get()).GroupKind()
	switch {
	case gk.Kind == "":
		gk = apis.GroupKind{Group: apps.Group, Kind: "Deployment"} // as KEDA has it
	case gk.Kind != "ReplicationController" && (gk.Group == "" || gk.Group == "extensions"):
		gk.Group = apps.Group
	}
	if k := kindOf(gk); k != otherKind && target.Name().Get() != "" && target.IsKnown() {
		r.needs = []need{{rule: DanglingAutoscaler, kind: k, namespace: r.namespace, name: target.Name().Get(), site: r.Locate(target.Name().Place)}}
	}
}

func (r recorder) binding(binding rbac.RoleBinding) {
	if len(r.enabled) == 0 {
		return
	}
	switch role := binding.RoleRef(); {
	case isStockRole(role.Name().Get()):
	case role.Kind().Get() == "Role":
		r.needObject(MissingRole, roleKind, role.Name())
	case role.Kind().Get() == "ClusterRole":
		r.needObject(MissingRole, clusterRoleKind, role.Name())
	}
	for subject := range binding.Subjects().Values() {
		count, namespace := len(r.needs), subject.Namespace().Get()
		if subject.Kind().Get() == "ServiceAccount" && subject.Name().Get() != "default" && namespace != "kube-system" && subject.IsKnown() {
			r.needObject(MissingServiceAccount, accountKind, subject.Name())
		}
		if len(r.needs) > count && namespace != "" {
			r.needs[count].namespace = namespace
		}
	}
}

func isStockRole(name string) bool {
	switch name {
	case "cluster-admin", "admin", "edit", "view", "extension-apiserver-authentication-reader":
		return true
	}
	return strings.HasPrefix(name, "system:")
}

// customResource knows the few shapes that stand in for a built-in object.
func (r recorder) customResource() {
	spec := r.Root.Get("spec")
	secretName := func(explicit *manifest.Node) {
		r.kind, r.open, r.makes = secretMakerKind, true, r.name
		if explicit.Str() != "" {
			r.makes = explicit.Text
		}
	}
	switch template := spec.Get("template"); {
	case r.Kind.Kind == "SealedSecret":
		secretName(template.Dig("metadata", "name"))
	case r.Kind.Kind == "ExternalSecret":
		secretName(spec.Dig("target", "name"))
	case r.Kind.Kind == "Certificate":
		secretName(spec.Get("secretName"))
	case r.Kind.Kind == "ScaledObject":
		r.autoscaler(view.As[autoscaling.CrossVersionObjectReference](view.Of(spec.Get("scaleTargetRef"))))
	case template.Dig("spec", "containers") != nil:
		r.open = true
		r.podLabels(view.As[core.PodTemplateSpec](view.Of(template)))
	}
}
