package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// A kindFix states what servers do where the source is silent, or states a plan that changed.
// A zero leaves the source's value.
type kindFix struct {
	folder, version string
	// kinds are separated by spaces. With none, the fix is for every kind of the version.
	kinds                           string
	introduced, deprecated, removed release
	onByDefault                     bool
	instead                         string
}

// never, as a fix's date, clears the source's.
const never release = -1

func kindFixes() []kindFix {
	const rewriteForDeviceClass = "rewrite it for DeviceClass and the claims of resource.k8s.io/v1"
	return []kindFix{
		{folder: "admissionregistration", version: "v1alpha1", kinds: "ExternalAdmissionHookConfiguration", introduced: 7, removed: 9, instead: "use a ValidatingWebhookConfiguration"},
		{folder: "admissionregistration", version: "v1alpha1", kinds: "InitializerConfiguration", introduced: 7, removed: 14, instead: "use a MutatingWebhookConfiguration"},
		{folder: "admissionregistration", version: "v1alpha1", kinds: "ValidatingAdmissionPolicy ValidatingAdmissionPolicyBinding", removed: 32},
		{folder: "apiserverinternal", version: "v1alpha1", introduced: 20},
		{folder: "apps", version: "v1beta1", kinds: "DeploymentRollback", instead: "use kubectl rollout undo"},
		{folder: "auditregistration", version: "v1alpha1", introduced: 13, removed: 19, instead: "set the API server's audit flags"},
		{folder: "authorization", version: "v1", introduced: 6},
		{folder: "batch", version: "v2alpha1", introduced: 5, removed: 21},
		{folder: "coordination", version: "v1alpha1", removed: 32},
		{folder: "core", version: "v1", kinds: "ComponentStatus", deprecated: 19, instead: "ask each component's own health endpoint"},
		{folder: "core", version: "v1", kinds: "Endpoints", deprecated: 33, instead: "use discovery.k8s.io/v1 EndpointSlice objects, one for each address family"},
		{folder: "discovery", version: "v1alpha1", introduced: 16, removed: 17},
		{folder: "extensions", version: "v1beta1", kinds: "DeploymentRollback", instead: "use kubectl rollout undo"},
		{folder: "flowcontrol", version: "v1alpha1", removed: 21},
		{folder: "flowcontrol", version: "v1beta3", onByDefault: true},
		{folder: "networking", version: "v1alpha1", kinds: "ClusterCIDR", removed: 29, instead: "delete it: nothing took its place"},
		{folder: "networking", version: "v1alpha1", kinds: "IPAddress ServiceCIDR", removed: 31},
		{folder: "node", version: "v1alpha1", introduced: 14, removed: 24},
		// A subresource's body outlives its group version.
		{folder: "policy", version: "v1beta1", kinds: "Eviction", removed: never},
		{folder: "policy", version: "v1beta1", kinds: "PodSecurityPolicy", instead: "label namespaces for Pod Security Admission, which checks pods but cannot change them"},
		{folder: "rbac", version: "v1alpha1", introduced: 3, removed: 23},
		{folder: "resource", version: "v1alpha1", removed: 27, instead: rewriteForDeviceClass},
		{folder: "resource", version: "v1alpha2", removed: 31, instead: rewriteForDeviceClass},
		{folder: "resource", version: "v1alpha3", kinds: "DeviceClass ResourceClaim ResourceClaimTemplate ResourceSlice", removed: 34},
		{folder: "resource", version: "v1alpha3", kinds: "PodSchedulingContext", removed: 32, instead: "delete it: the scheduler no longer needs one"},
		{folder: "scheduling", version: "v1alpha1", kinds: "PriorityClass", introduced: 8, removed: 23},
		{folder: "settings", version: "v1alpha1", introduced: 6, removed: 20, instead: "write its settings into the pods, or add them with a mutating admission policy or webhook"},
		{folder: "storage", version: "v1alpha1", kinds: "VolumeAttachment", removed: 23},
	}
}

// untypedKinds were removed before the oldest source that is read.
func untypedKinds() []typeName {
	return []typeName{
		{"admissionregistration", "v1alpha1", "ExternalAdmissionHookConfiguration"},
		{"admissionregistration", "v1alpha1", "InitializerConfiguration"},
	}
}

// firstReleases dates the fields, as Struct.field, that came in a release whose source is not read.
func firstReleases() map[release][]string {
	return map[release][]string{
		18: {
			"CertificateSigningRequestSpec.signerName", "ConfigMap.immutable", "EndpointPort.appProtocol",
			"HTTPIngressPath.pathType", "HorizontalPodAutoscalerSpec.behavior", "IngressBackend.resource",
			"IngressSpec.ingressClassName", "PodSecurityContext.fsGroupChangePolicy", "Secret.immutable", "ServicePort.appProtocol",
		},
		19: {
			"CSIDriverSpec.fsGroupPolicy", "CSIDriverSpec.storageCapacity", "CertificateSigningRequestCondition.lastTransitionTime",
			"CertificateSigningRequestCondition.status", "CustomResourceDefinitionVersion.deprecated",
			"CustomResourceDefinitionVersion.deprecationWarning", "PodSecurityContext.seccompProfile", "PodSpec.setHostnameAsFQDN",
			"SecurityContext.seccompProfile", "Volume.ephemeral",
		},
		20: {"CSIDriverSpec.requiresRepublish", "CSIDriverSpec.tokenRequests"},
		23: {"JSONSchemaProps.x-kubernetes-validations"},
	}
}

func (c *catalogue) correct() error {
	for _, name := range untypedKinds() {
		c.kinds[name] = &kind{name: name, family: "FamilyObject", offByDefault: true}
	}
	for _, fix := range kindFixes() {
		if !fix.apply(c) {
			return fmt.Errorf("the fix for %s/%s %s fits no kind", fix.folder, fix.version, fix.kinds)
		}
	}
	for _, k := range c.kinds {
		if k.removed != 0 && k.deprecated >= k.removed {
			k.deprecated = 0
		}
		if k.deprecated != 0 {
			k.deprecated = max(k.deprecated, k.introduced)
		}
	}
	for _, k := range c.kinds {
		if item := k.item; item != nil {
			k.introduced, k.deprecated, k.removed = item.introduced, item.deprecated, item.removed
			k.offByDefault, k.instead, k.namespaced = item.offByDefault, item.instead, item.namespaced
		}
	}
	for since, names := range firstReleases() {
		for _, name := range names {
			if err := c.changeField(name, func(f *field) { f.since = since }); err != nil {
				return err
			}
		}
	}
	return c.applyGates()
}

// changeField changes a field, named as Struct.field, in every version that has it.
func (c *catalogue) changeField(name string, change func(*field)) error {
	structName, fieldName, _ := strings.Cut(name, ".")
	err := fmt.Errorf("there is no field %s", name)
	for _, t := range c.types {
		if f := t.field(fieldName); f != nil && t.name.name == structName {
			change(f)
			err = nil
		}
	}
	return err
}

func (fix kindFix) apply(c *catalogue) (applied bool) {
	date := func(fixed, read release) release { return max(cmp.Or(fixed, read), 0) }
	for name, k := range c.kinds {
		if name.folder != fix.folder || name.version != fix.version || (fix.kinds != "" && !slices.Contains(strings.Fields(fix.kinds), name.name)) {
			continue
		}
		k.introduced, k.deprecated, k.removed = date(fix.introduced, k.introduced), date(fix.deprecated, k.deprecated), date(fix.removed, k.removed)
		k.offByDefault = k.offByDefault && !fix.onByDefault
		k.instead = cmp.Or(fix.instead, k.instead)
		applied = true
	}
	return applied
}
