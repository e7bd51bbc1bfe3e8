// Package relations holds the checks between objects. Each object leaves a Record, which holds no tree
// and no source text but single lines, and the checks run on the records at the end of the run.
package relations

import (
	"github.com/kconv/kconv/internal/rules/podsecurity"
	"github.com/kconv/kconv/pkg/apis"
	"github.com/kconv/kconv/pkg/diag"
)

// A Site is a piece of one line of a record's file.
type Site struct {
	Line, Column, EndColumn int32
	// ExcerptIndent, Excerpt and Path are as in a diag.Diagnostic.
	ExcerptIndent int32
	Excerpt, Path string
}

// A Record is what is kept of an object: enough to find it by, and the rest packed into one string.
// A long stream has tens of thousands, and packed they take a third of the memory.
type Record struct {
	// file is the name in reports, which all of a file's records share.
	file *string
	// place is set once the run's files are known.
	place *place
	// version is the one that the object is written in.
	version *apis.Version
	// packed starts with the namespace and the name.
	packed string
	kind   kind
	// repeatable is set if the object may be defined again in its file.
	repeatable bool
	// hasPods, and refers for needs or a selection, spare unpacking a record to find out.
	hasPods, refers bool
}

// An object is a record that is being made, or has been unpacked.
type object struct {
	*Record
	namespace, name string
	// site is where the name is, and template the chart template that the object was rendered from.
	site     Site
	template string
	// open is set if the object may have more than the record shows: it holds a placeholder or a fault,
	// or something else makes it.
	open bool
	// members are a ConfigMap's or a Secret's keys, a Service's ports by name and by number, or the names of pods' ports.
	members   []string
	needs     []need
	pods      *pods
	selection *selection
	// enforces is a Namespace's standard, if it has one.
	enforces podsecurity.Standard
	// makes is the name of the Secret that a custom resource makes.
	makes    string
	headless bool
}

// A kind is the part that an object plays in references.
type kind uint8

const (
	otherKind kind = iota
	namespaceKind
	serviceKind
	configMapKind
	secretKind
	accountKind
	claimKind
	roleKind
	clusterRoleKind
	deploymentKind
	statefulSetKind
	replicaSetKind
	controllerKind
	budgetKind
	networkPolicyKind
	autoscalerKind
	// secretMakerKind is a custom resource from which a controller makes a Secret.
	secretMakerKind
	// patchKind is a kustomize patch, which may change any object of its name.
	patchKind
)

func (k kind) String() string {
	return [...]string{
		otherKind: "object", namespaceKind: "Namespace", serviceKind: "Service", configMapKind: "ConfigMap", secretKind: "Secret",
		accountKind: "ServiceAccount", claimKind: "PersistentVolumeClaim", roleKind: "Role", clusterRoleKind: "ClusterRole",
		deploymentKind: "Deployment", statefulSetKind: "StatefulSet", replicaSetKind: "ReplicaSet", controllerKind: "ReplicationController",
		budgetKind: "PodDisruptionBudget", networkPolicyKind: "NetworkPolicy", autoscalerKind: "autoscaler",
		secretMakerKind: "source of a Secret", patchKind: "patch",
	}[k]
}

// dangling returns the rule that an object of the kind breaks by selecting no pod.
func (k kind) dangling() diag.Rule {
	switch k {
	case budgetKind:
		return DanglingBudget
	case networkPolicyKind:
		return DanglingNetworkPolicy
	default:
		return DanglingService
	}
}

// A need is a reference by name to another object, or to one of its members.
type need struct {
	// rule is the one that is broken if the object or member is missing.
	rule            diag.Rule
	kind            kind
	namespace, name string
	member          string
	site            Site
}

// pods describes the pods that an object is or makes.
type pods struct {
	labels []label
	// unsure is set if the labels are not all known.
	unsure bool
	// replicas is unknownReplicas unless a number is written.
	replicas     int32
	replicasSite *Site
	// recreates is set for a Deployment that stops all its pods to update.
	recreates *Site
	// digest, with the sites of the pod's spec and then of each container, waits for the pod's Namespace.
	digest podsecurity.Digest
	sites  []Site
}

const unknownReplicas = -1

type label struct{ key, value string }

// A selection is a selector of pods, with what the selecting object needs of them.
type selection struct {
	selector selector
	// site is nil unless the rule about selecting no pod is on.
	site *Site
	// ports are a Service's target ports that are given by name.
	ports []need
	// minimum is a budget's minAvailable, as a count or a percentage.
	minimum     int32
	isPercent   bool
	minimumSite *Site
}

// The rules that are on by default.
const (
	DuplicateObject    diag.Rule = "duplicate-object"
	MissingTargetPort  diag.Rule = "missing-target-port"
	MissingServicePort diag.Rule = "missing-service-port"
	MissingKey         diag.Rule = "missing-key"
)

// The rules of packs.
const (
	DanglingService        diag.Rule = "dangling-service"
	DanglingIngress        diag.Rule = "dangling-ingress"
	DanglingAutoscaler     diag.Rule = "dangling-autoscaler"
	DanglingBudget         diag.Rule = "dangling-budget"
	DanglingNetworkPolicy  diag.Rule = "dangling-network-policy"
	MissingServiceAccount  diag.Rule = "missing-service-account"
	MissingConfigMap       diag.Rule = "missing-config-map"
	MissingSecret          diag.Rule = "missing-secret"
	MissingClaim           diag.Rule = "missing-claim"
	MissingRole            diag.Rule = "missing-role"
	MissingHeadlessService diag.Rule = "missing-headless-service"
	NoNetworkPolicy        diag.Rule = "no-network-policy"
	NoBudget               diag.Rule = "no-budget"
	SingleReplica          diag.Rule = "single-replica"
	RecreateStrategy       diag.Rule = "recreate-strategy"
	AutoscaledReplicas     diag.Rule = "autoscaled-replicas"
)

// Enabled holds the rules of packs that are switched on.
type Enabled map[diag.Rule]bool
