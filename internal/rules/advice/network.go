package advice

import (
	"strconv"
	"strings"

	"github.com/kconv/kconv/pkg/apis"
	"github.com/kconv/kconv/pkg/apis/view/core"
	"github.com/kconv/kconv/pkg/apis/view/networking"
	"github.com/kconv/kconv/pkg/manifest"
)

const (
	unreadyAnnotationIgnored apis.Release = 24
	topologyHintsRenamed     apis.Release = 27
	mountableSecretsOutdated apis.Release = 32
	preferCloseRenamed       apis.Release = 35
	externalIPsDeprecated    apis.Release = 36
)

func (a adviser) service(service core.Service) {
	spec := service.Spec()
	if annotations := service.Metadata().Annotations(); annotations.IsSet() {
		a.unreadyEndpoints(service)
		if old := annotations.At("service.kubernetes.io/topology-aware-hints"); old.IsSet() && a.Release >= topologyHintsRenamed {
			a.renameAnnotation(old, "service.kubernetes.io/topology-mode", topologyHintsRenamed)
		}
	}
	if distribution := spec.TrafficDistribution(); distribution.Get() == "PreferClose" && a.Release >= preferCloseRenamed {
		a.Warnf(DeprecatedField, distribution, "PreferClose is a deprecated alias since Kubernetes %s", preferCloseRenamed).Helpf("write PreferSameZone").
			WithFix(apis.Fix{Title: "write PreferSameZone", Since: preferCloseRenamed, Apply: setText(distribution, "PreferSameZone")})
	}
	if addresses := spec.ExternalIPs(); addresses.Len() > 0 && a.Release >= externalIPsDeprecated {
		a.Warnf(DeprecatedField, addresses, "externalIPs is deprecated since Kubernetes %s", externalIPsDeprecated).Key().Helpf("use a load balancer or a Gateway")
	}
}

func (a adviser) unreadyEndpoints(service core.Service) {
	annotation := service.Metadata().Annotations().At("service.alpha.kubernetes.io/tolerate-unready-endpoints")
	// The controller read the value as Go does. With the field set too, nothing is lost.
	tolerates, _ := strconv.ParseBool(annotation.Get())
	field := service.Spec().PublishNotReadyAddresses()
	if !tolerates || field.Get() {
		return
	}
	fix := apis.Fix{Title: "move to spec.publishNotReadyAddresses", Apply: moveTo(annotation, field.Place, manifest.NewBool(true))}
	if a.Release < unreadyAnnotationIgnored {
		fix.Until = unreadyAnnotationIgnored
		a.warnOfAnnotation(annotation, "spec.publishNotReadyAddresses").WithFix(fix)
		return
	}
	fix.Unsafe = true
	a.Warnf(IgnoredAnnotation, annotation, "Kubernetes %s ignores the annotation %s, so pods that are not ready get no endpoints", a.Release, annotation.KeyName()).
		Key().Helpf("use spec.publishNotReadyAddresses").WithFix(fix)
}

func (a adviser) ingress(ingress networking.Ingress) {
	annotation, field := ingress.Metadata().Annotations().At("kubernetes.io/ingress.class"), ingress.Spec().IngressClassName()
	// GKE's controller reads only the annotation.
	if class := annotation.Get(); class != "" && !field.IsSet() && class != "gce" && !strings.HasPrefix(class, "gce-") {
		a.Warnf(IngressClassAnnotation, annotation, "the annotation kubernetes.io/ingress.class is deprecated").Key().Given(annotation).
			Helpf("use spec.ingressClassName, if the cluster has an IngressClass named %s", annotation.Quote()).
			WithFix(apis.Fix{Title: "move to spec.ingressClassName", Unsafe: true, Apply: moveTo(annotation, field.Place, manifest.NewString(class))})
	}
}

func (a adviser) serviceAccount(account core.ServiceAccount) {
	if annotation := account.Metadata().Annotations().At("kubernetes.io/enforce-mountable-secrets"); annotation.IsSet() && a.Release >= mountableSecretsOutdated {
		a.warnOfAnnotation(annotation, "separate namespaces to keep Secrets from pods")
	}
}
