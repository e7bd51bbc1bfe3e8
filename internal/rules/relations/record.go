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

// Origin says where an object is.
type Origin struct {
	// File is the file's name in reports.
	File string
	// Template is the chart template that the object was rendered from, if any.
	Template string
	// Version is the one that the object is written in.
	Version *apis.Version
}

// A Record is what is kept of an object.
type Record struct {
	origin          Origin
	kind            kind
	namespace, name string
	site            Site
	// open is set if the object may have more than the record shows: it holds a placeholder or a fault,
	// or something else makes it.
	open bool
	// repeatable is set if the object may be defined again in its file.
	repeatable bool
	// members are a ConfigMap's or a Secret's keys, a Service's ports by name and by number, or the names of pods' ports.
	members []string
	needs   []need
	// details is nil for the many objects that are only named.
	*details
	// place is set once the run's files are known.
	place *place
}

// details are the parts of a record that only some kinds have.
type details struct {
	pods      *pods
	selection *selection
	// enforces is a Namespace's standard.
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
	// patchKind is a kustomize patch, which may change any object of its name.
	patchKind
)

func (k kind) String() string {
	return [...]string{
		otherKind: "object", namespaceKind: "Namespace", serviceKind: "Service", configMapKind: "ConfigMap", secretKind: "Secret",
		accountKind: "ServiceAccount", claimKind: "PersistentVolumeClaim", roleKind: "Role", clusterRoleKind: "ClusterRole",
		deploymentKind: "Deployment", statefulSetKind: "StatefulSet", replicaSetKind: "ReplicaSet", controllerKind: "ReplicationController",
		budgetKind: "PodDisruptionBudget", networkPolicyKind: "NetworkPolicy", autoscalerKind: "autoscaler", patchKind: "patch",
	}[k]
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
	// dangling is the rule that is broken if it matches no pod. The site is nil if that rule is off.
	dangling diag.Rule
	site     *Site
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
