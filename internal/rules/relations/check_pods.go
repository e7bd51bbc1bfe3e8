package relations

import (
	"cmp"

	"github.com/kconv/kconv/internal/rules/advice"
	"github.com/kconv/kconv/pkg/manifest"
)

// selection checks a Service, a budget or a network policy against the pods that it selects.
func (c *checker) selection(r *object) {
	s := r.selection
	if s.site != nil && c.selectedBy(r, anywhere).none(r.maySelect) {
		c.report(r.warnf(r.kind.dangling(), s.site, "the selector of %s matches no pod", r.title()).help("compare it with the labels of the pod template, and the namespaces"))
	}
	for i := range s.ports {
		c.targetPort(r, &s.ports[i])
	}
	if s.minimumSite != nil {
		c.minimum(r)
	}
}

func (r *object) selects(other *object) bool { return r.selection.selector.matches(other.pods) }

func (r *object) maySelect(other *object) bool { return other.pods.unsure || r.selects(other) }

// passesOver reports whether a workload is another file's version of the one that stands beside a record.
func (r *object) passesOver(other, nearest *object) bool {
	return nearest.place == r.place && other.place != r.place && compareIdentity(other.Record, nearest.Record) == 0
}

// nearestSelected returns a workload that is certainly selected, from as near as possible, or nil.
func (c *checker) nearestSelected(r *object) *object {
	for _, reach := range [...]reach{inFile, inFolder, inNamespace} {
		if found, _ := c.selectedBy(r, reach).first(r.selects); found != nil {
			return found
		}
	}
	return nil
}

// targetPort is content with one pod that has the port, since a Service may front several workloads.
func (c *checker) targetPort(r *object, port *need) {
	nearest := c.nearestSelected(r)
	if nearest == nil {
		return
	}
	serving := c.selectedBy(r, anywhere).among(term{byMember, port.member, ""}, term{field: byMember})
	if serving.none(func(other *object) bool {
		return r.maySelect(other) && other.has(port.member) && !r.passesOver(other, nearest)
	}) &&
		!c.mayBePatched(nearest) && !c.mayBePatched(r) {
		c.report(r.warnf(MissingTargetPort, &port.site, "the pods of %s have no port named %s", nearest.title(), manifest.QuoteText(port.member)).
			help(cmp.Or(nearest.offer(port.member), "give that name to a container's port, or use a number")).
			see(nearest, "the Service selects these pods"))
	}
}

// minimum reports a budget that needs every pod which it selects.
func (c *checker) minimum(r *object) {
	nearest := c.nearestSelected(r)
	if nearest == nil || c.mayBePatched(r) {
		return
	}
	s := r.selection
	total, needed := int64(0), int64(s.minimum)
	blocks := func() bool {
		if s.isPercent {
			needed = (total*int64(s.minimum) + 99) / 100
		}
		return needed >= total
	}
	// The search ends at the first workload whose size is uncertain, or that leaves room for an eviction.
	if !c.selectedBy(r, anywhere).none(func(other *object) bool {
		if !r.maySelect(other) || r.passesOver(other, nearest) {
			return false
		}
		total += int64(other.pods.replicas)
		if other.pods.unsure || other.pods.replicas == unknownReplicas || !blocks() || c.mayBePatched(other) {
			return true
		}
		autoscaler, sure := c.scaling(other)
		return autoscaler != nil || !sure
	}) || total == 0 {
		return
	}
	c.report(r.warnf(advice.BlockingBudget, s.minimumSite, "the budget needs %d available and selects %d in all, so no pod can ever be evicted", needed, total).
		help("no node that runs one of its pods can be drained; add replicas, or use maxUnavailable: 1").see(nearest, "the budget selects these pods"))
}

// coverage checks a workload for the objects that should, or should not, be pointed at it.
func (c *checker) coverage(r *object) {
	p := r.pods
	unselected := func(k kind) bool {
		found, sure := c.selecting(k, r)
		return found == nil && sure
	}
	if c.enabled[NoNetworkPolicy] && unselected(networkPolicyKind) {
		c.report(r.warnf(NoNetworkPolicy, &r.site, "no NetworkPolicy selects the pods of %s", r.title()))
	}
	if p.recreates != nil {
		if service, _ := c.selecting(serviceKind, r); service != nil {
			c.report(r.warnf(RecreateStrategy, p.recreates, "%s has no pods while this Deployment is updated", service.title()).
				help("use RollingUpdate, unless two versions must never run at once").see(service, "the Service is defined here"))
		}
	}
	if p.replicasSite == nil {
		return
	}
	autoscaler, sure := c.scaling(r)
	if c.enabled[AutoscaledReplicas] && autoscaler != nil && p.replicas != unknownReplicas {
		c.report(r.warnf(AutoscaledReplicas, p.replicasSite, "each apply resets the replicas that %s has chosen", autoscaler.title()).
			help("remove replicas").see(autoscaler, "the autoscaler is defined here"))
	}
	if c.enabled[NoBudget] && (p.replicas > 1 || autoscaler != nil) && unselected(budgetKind) {
		c.report(r.warnf(NoBudget, &r.site, "no PodDisruptionBudget selects the pods of %s", r.title()))
	}
	if c.enabled[SingleReplica] && r.kind == deploymentKind && autoscaler == nil && sure && (p.replicas == 1 || p.replicas == unknownReplicas) {
		if service, _ := c.selecting(serviceKind, r); service != nil {
			c.report(r.warnf(SingleReplica, p.replicasSite, "%s depends on a Deployment with one pod", service.title()).
				help("set replicas to 2 or more").see(service, "the Service is defined here"))
		}
	}
}
