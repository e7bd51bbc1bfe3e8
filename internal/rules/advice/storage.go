package advice

import (
	"strings"

	"github.com/kconv/kconv/pkg/apis"
	"github.com/kconv/kconv/pkg/apis/view"
	"github.com/kconv/kconv/pkg/apis/view/core"
	"github.com/kconv/kconv/pkg/apis/view/meta"
	"github.com/kconv/kconv/pkg/apis/view/storage"
	"github.com/kconv/kconv/pkg/manifest"
)

// A driver is a type of volume that is on its way out of Kubernetes, with no CSI driver standing in for it.
type driver struct {
	field, provisioner  string
	deprecated, removed apis.Release
}

func retiredDrivers() [10]driver {
	return [...]driver{
		{"photonPersistentDisk", "kubernetes.io/photon-pd", 11, 16},
		{"scaleIO", "kubernetes.io/scaleio", 16, 22},
		{"flocker", "kubernetes.io/flocker", 22, 25},
		{"quobyte", "kubernetes.io/quobyte", 22, 25},
		{"storageos", "kubernetes.io/storageos", 22, 25},
		{"glusterfs", "kubernetes.io/glusterfs", 25, 26},
		{"cephfs", "kubernetes.io/cephfs", 28, 31},
		{"rbd", "kubernetes.io/rbd", 28, 31},
		{"gitRepo", "", 11, 33},
		{"flexVolume", "", 23, 0},
	}
}

// volumeType checks a pod's volume, or a PersistentVolume's spec.
func (a adviser) volumeType(volume view.Place) {
	for _, entry := range volume.Raw().Entries() {
		if entry.Kind != manifest.Map {
			continue
		}
		for _, d := range retiredDrivers() {
			if d.field == entry.Key && a.Release >= d.deprecated {
				a.warnOfDriver(view.Of(entry), d).Key()
			}
		}
	}
}

func (a adviser) warnOfDriver(at view.Place, d driver) *apis.Finding {
	var f *apis.Finding
	switch {
	case d.removed == 0:
		f = a.Warnf(DeprecatedVolume, at, "%s volumes are deprecated since Kubernetes %s", d.field, d.deprecated)
	case a.Release < d.removed:
		f = a.Warnf(DeprecatedVolume, at, "%s volumes are deprecated, and stop working in Kubernetes %s", d.field, d.removed)
	default:
		f = a.Warnf(DeprecatedVolume, at, "%s volumes have not worked since Kubernetes %s", d.field, d.removed)
	}
	if d.field == "gitRepo" {
		return f.Helpf("clone the repository into an emptyDir with an init container")
	}
	return f.Helpf("use a CSI driver")
}

func (a adviser) persistentVolume(volume core.PersistentVolume) {
	const mountOptionsDeprecated apis.Release = 31
	spec := volume.Spec()
	a.volumeType(spec.Place)
	a.labelKeys(spec.NodeAffinity().Place, false)
	a.reclaimPolicy(spec.PersistentVolumeReclaimPolicy())
	a.storageClassAnnotation(volume.Metadata(), spec.StorageClassName(), false)
	annotation := volume.Metadata().Annotations().At("volume.beta.kubernetes.io/mount-options")
	if !annotation.IsSet() || a.Release < mountOptionsDeprecated {
		return
	}
	f := a.warnOfAnnotation(annotation, "spec.mountOptions")
	if annotation.Get() != "" && annotation.IsKnown() && !spec.MountOptions().IsSet() {
		options := manifest.NewList()
		for option := range strings.SplitSeq(annotation.Get(), ",") {
			options.Append(manifest.NewString(option))
		}
		f.WithFix(apis.Fix{Title: "move to spec.mountOptions", Apply: moveTo(annotation, spec.MountOptions().Place, options)})
	}
}

func (a adviser) reclaimPolicy(policy view.String) {
	if policy.Get() == "Recycle" {
		a.Warnf(DeprecatedField, policy, "the reclaim policy Recycle is deprecated").Helpf("use dynamic provisioning, with the policy Delete")
	}
}

func (a adviser) warnOfAnnotation(annotation view.String, instead string) *apis.Finding {
	return a.Warnf(DeprecatedAnnotation, annotation, "the annotation %s is deprecated", annotation.KeyName()).Key().Helpf("use %s", instead)
}

// storageClassAnnotation checks a claim or a volume. One that is frozen cannot be changed once it exists.
func (a adviser) storageClassAnnotation(metadata meta.ObjectMeta, field view.String, frozen bool) {
	annotation := metadata.Annotations().At("volume.beta.kubernetes.io/storage-class")
	if !annotation.IsSet() {
		return
	}
	f := a.warnOfAnnotation(annotation, "spec.storageClassName")
	fix := apis.Fix{Title: "move to spec.storageClassName", Unsafe: frozen}
	switch {
	case annotation.Raw().Kind != manifest.String:
	case !field.IsSet():
		fix.Apply = moveTo(annotation, field.Place, manifest.NewString(annotation.Get()))
	case field.Get() == annotation.Get():
		fix.Apply = remove(annotation.Place)
	default:
		f.Helpf("it overrides spec.storageClassName, which says %s; keep only that field, with the class that you mean", field.Quote())
	}
	if fix.Apply != nil {
		f.WithFix(fix)
	}
}

func (a adviser) storageClass(class storage.StorageClass) {
	const isDefault = "storageclass.kubernetes.io/is-default-class"
	if old := class.Metadata().Annotations().At("storageclass.beta.kubernetes.io/is-default-class"); old.IsSet() {
		a.renameAnnotation(old, isDefault, 0)
	}
	a.labelKeys(class.AllowedTopologies().Place, false)
	for _, d := range retiredDrivers() {
		if d.provisioner != "" && d.provisioner == class.Provisioner().Get() && a.Release >= d.deprecated {
			a.warnOfDriver(class.Provisioner().Place, d)
		}
	}
}

func (a adviser) renameAnnotation(old view.String, key string, since apis.Release) {
	f := a.warnOfAnnotation(old, key)
	if apply := renameOrMerge(old, key); apply != nil {
		f.WithFix(apis.Fix{Title: "use " + key, Since: since, Apply: apply})
	}
}
