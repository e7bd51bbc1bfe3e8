package convert

import (
	"cmp"

	"github.com/kconv/kconv/pkg/apis/view/apps"
	"github.com/kconv/kconv/pkg/manifest"
)

const rollbackAnnotation = "deprecated.deployment.rollback.to"

func (r registry) apps() {
	r.add("extensions", "v1beta1", "Deployment DaemonSet ReplicaSet")
	r.add(apps.Group, "v1beta1", "Deployment StatefulSet ControllerRevision")
	r.add(apps.Group, "v1beta2", "Deployment DaemonSet ReplicaSet StatefulSet ControllerRevision")
	r.add("batch", "v1beta1 v2alpha1", "CronJob")
}

func finishWorkload(c *conversion) {
	c.dropObsolete("the server keeps this count by itself", "spec", "templateGeneration")
	if rollback := c.root.Dig("spec", "rollbackTo"); rollback.IsSet() && !c.targetHas("spec", "rollbackTo") && !rollback.Is(manifest.Stray) {
		annotateRollback(c, rollback)
	}
	if !c.pass.Fragment && c.toStable() {
		checkDerivedSelector(c)
	}
}

func annotateRollback(c *conversion, rollback *manifest.Node) {
	if rollback.Holds(unreliable) {
		refuseUnreliable(c.pass, shallowest(rollback, unreliable), "the rollback")
		return
	}
	revision := "0" // the one before the current revision
	if written := rollback.Get("revision"); written.IsSet() {
		revision = written.Text
	}
	warnf(c.pass, rollback, "rollbackTo became the annotation %s, so applying the object still asks for a rollback", rollbackAnnotation).Key().
		Helpf("remove the annotation unless you want that")
	rollback.Detach()
	c.annotate(rollbackAnnotation, revision)
}

// checkDerivedSelector looks at the pod labels of a workload that was written without a selector.
func checkDerivedSelector(c *conversion) {
	spec := c.root.Get("spec")
	if selector := spec.Get("selector"); selector.IsSet() && !selector.Is(manifest.Defaulted) {
		return
	}
	labels, _ := path{"template", "metadata", "labels"}.nearestIn(cmp.Or(spec, c.root))
	if labels.Is(unreliable) || (labels.Is(manifest.Incomplete) && labels.Key == "labels") {
		refuseUnreliable(c.pass, labels, "the selector")
		return
	}
	for _, entry := range spec.Dig("selector", "matchLabels").Entries() {
		switch entry.Key {
		case "version", "chart", "revision", "commit", "build", "app.kubernetes.io/version", "helm.sh/chart":
			warnf(c.pass, cmp.Or(labels.Get(entry.Key), labels), "the selector now holds the label %q, and %s lets no selector change", entry.Key, c.target.APIVersion()).Key().
				Helpf("if the label changes with each release, take it out of the selector and recreate the %s", c.target.Kind)
		}
	}
}
