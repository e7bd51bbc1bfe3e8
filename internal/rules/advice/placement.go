package advice

import (
	"github.com/kconv/kconv/pkg/apis"
	"github.com/kconv/kconv/pkg/apis/view"
	"github.com/kconv/kconv/pkg/apis/view/core"
	"github.com/kconv/kconv/pkg/manifest"
)

const (
	masterRole       = "node-role.kubernetes.io/master"
	controlPlaneRole = "node-role.kubernetes.io/control-plane"
	// In roleRenamed, kubeadm dropped the old label and added the new taint.
	roleRenamed apis.Release = 24
)

// A nodeLabel is what replaces a deprecated label of nodes.
type nodeLabel struct {
	successor  string
	deprecated apis.Release
	// everywhere is set if the kubelet itself gives every node both labels.
	everywhere bool
}

func deprecatedNodeLabel(key string) (label nodeLabel, found bool) {
	switch key {
	case "beta.kubernetes.io/os":
		label = nodeLabel{"kubernetes.io/os", 14, true}
	case "beta.kubernetes.io/arch":
		label = nodeLabel{"kubernetes.io/arch", 14, true}
	case "failure-domain.beta.kubernetes.io/zone":
		label = nodeLabel{"topology.kubernetes.io/zone", 17, false}
	case "failure-domain.beta.kubernetes.io/region":
		label = nodeLabel{"topology.kubernetes.io/region", 17, false}
	case "beta.kubernetes.io/instance-type":
		label = nodeLabel{"node.kubernetes.io/instance-type", 17, false}
	}
	return label, label.successor != ""
}

func (a adviser) placement(spec core.PodSpec) {
	a.nodeSelector(spec.NodeSelector())
	a.tolerations(spec.Tolerations())
	for _, rules := range [...]view.Place{spec.Affinity().Place, spec.TopologySpreadConstraints().Place} {
		a.labelKeys(rules, true)
	}
}

// labelKeys checks every node label that is named below a place: in requirements, and as a topology key.
func (a adviser) labelKeys(rules view.Place, fixable bool) {
	var masters []*manifest.Node
	knowsControlPlane := false
	rules.Raw().Walk(func(n *manifest.Node) bool {
		switch {
		case n.Key == "labelSelector" || n.Key == "namespaceSelector":
			return false // these select pods and namespaces
		case n.Key != "key" && n.Key != "topologyKey":
		case n.Text == masterRole:
			masters = append(masters, n)
		case n.Text == controlPlaneRole:
			knowsControlPlane = true
		default:
			if label, found := deprecatedNodeLabel(n.Text); found {
				key := view.As[view.String](view.Of(n))
				if f := a.warnOfLabel(key, n.Text, label); fixable {
					f.WithFix(label.fix(setText(key, label.successor)))
				}
			}
		}
		return true
	})
	if !knowsControlPlane {
		for _, n := range masters {
			a.masterLabel(view.Of(n), false)
		}
	}
}

func (a adviser) nodeSelector(selector view.Map[view.String]) {
	for key, value := range selector.All() {
		if label, found := deprecatedNodeLabel(key); found {
			f := a.warnOfLabel(value, key, label).Key()
			if apply := renameOrMerge(value, label.successor); apply != nil {
				f.WithFix(label.fix(apply))
			}
		} else if key == masterRole {
			a.masterLabel(value.Place, true)
		}
	}
}

func (a adviser) warnOfLabel(at view.String, key string, label nodeLabel) *apis.Finding {
	return a.Warnf(DeprecatedLabel, at, "the node label %s is deprecated since Kubernetes %s", key, label.deprecated).Helpf("use %s", label.successor)
}

func (l nodeLabel) fix(apply edit) apis.Fix {
	return apis.Fix{Title: "use " + l.successor, Unsafe: !l.everywhere, Apply: apply}
}

func (a adviser) masterLabel(at view.Place, onKey bool) {
	if a.Release >= roleRenamed {
		a.Warnf(MasterRole, at, "kubeadm has not given nodes the label %s since Kubernetes %s", masterRole, roleRenamed).
			Helpf("use %s, if your distribution sets it", controlPlaneRole).OnKey = onKey
	}
}

func (a adviser) tolerations(tolerations view.List[core.Toleration]) {
	var master core.Toleration
	for toleration := range tolerations.Values() {
		switch toleration.Key().Get() {
		case masterRole:
			master = toleration
		case controlPlaneRole:
			return
		case "":
			if effect := toleration.Effect().Get(); effect == "" || effect == "NoSchedule" {
				return // it tolerates every such taint
			}
		}
	}
	if !master.IsSet() || a.Release < roleRenamed {
		return
	}
	a.Warnf(MasterRole, master.Key(), "since Kubernetes %s, kubeadm taints control plane nodes with %s, which is not tolerated", roleRenamed, controlPlaneRole).
		Given(tolerations).Helpf("add a toleration for it beside this one").
		WithFix(apis.Fix{Title: "also tolerate " + controlPlaneRole, Unsafe: true, Apply: change(master.Place, func(_, n *manifest.Node) {
			twin := n.Fresh()
			twin.Set("key", manifest.NewString(controlPlaneRole))
			n.Parent.Insert(n.Index()+1, "", twin)
		})})
}
