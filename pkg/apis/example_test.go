package apis_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"strings"

	networkingv1 "k8s.io/api/networking/v1"

	"github.com/kconv/kconv/pkg/apis"
	"github.com/kconv/kconv/pkg/apis/view"
	"github.com/kconv/kconv/pkg/convert"
	"github.com/kconv/kconv/pkg/diag"
	"github.com/kconv/kconv/pkg/kconv"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

const oldIngress = `apiVersion: extensions/v1beta1
kind: Ingress
metadata:
  name: web
spec:
  backend:
    serviceName: web # the shop
    servicePort: 80
`

func ExampleDecode() {
	original := must(apis.Decode([]byte("apiVersion: v1\nkind: Namespace\nmetadata:\n  name: shop # since 2019\n")))
	copied := original.DeepCopy()
	copied.Metadata().Name().Set("staging")
	copied.Metadata().Labels().At("tier").Set("2")

	fmt.Println(original.GVK(), original.Metadata().Name().Get())
	fmt.Printf("%s", must(copied.Encode()))
	// Output:
	// v1 Namespace shop
	// apiVersion: v1
	// kind: Namespace
	// metadata:
	//   name: staging # since 2019
	//   labels:
	//     tier: "2"
}

func ExampleScheme_Convert() {
	old := must(apis.Decode([]byte(oldIngress)))
	converted := must(kconv.NewScheme().Convert(old, "networking.k8s.io/v1", 34))
	fmt.Printf("%s", must(converted.Encode()))
	// Output:
	// apiVersion: networking.k8s.io/v1
	// kind: Ingress
	// metadata:
	//   name: web
	// spec:
	//   defaultBackend:
	//     service:
	//       name: web # the shop
	//       port:
	//         number: 80
}

func ExampleScheme_Default() {
	service := must(apis.Decode([]byte(`{"apiVersion": "v1", "kind": "Service", "spec": {"ports": [{"port": 80}]}}`)))
	if err := kconv.NewScheme().Default(service, 34); err != nil {
		log.Fatal(err)
	}
	fmt.Println(service.Root.Dig("spec", "type").Str(), service.Root.Dig("spec", "ports").Items()[0].Get("targetPort").Int())
	// Output: ClusterIP 80
}

func ExampleToStruct() {
	converted := must(kconv.NewScheme().Convert(must(apis.Decode([]byte(oldIngress))), "networking.k8s.io/v1", 34))
	ingress := must(apis.ToStruct[networkingv1.Ingress](converted))
	ingress.Spec.DefaultBackend.Service.Port.Number = 8080

	back := must(apis.FromStruct(ingress))
	fmt.Println(back.Root.Dig("spec", "defaultBackend", "service", "port", "number").Int())
	// Output: 8080
}

// A queue views the hub of a kind of our own.
type queue struct{ view.Place }

func (q queue) size() view.Int { return view.As[view.Int](q.Field("spec").Field("size")) }

func ExampleScheme_AddVersion() {
	hub := apis.GroupKind{Group: "example.com", Kind: "Queue"}
	v1, v1beta1 := apis.ParseGVK("example.com/v1", "Queue"), apis.ParseGVK("example.com/v1beta1", "Queue")

	scheme := kconv.NewScheme()
	scheme.AddVersion(&apis.Version{GVK: v1, Hub: hub, HubVersion: "v1", Namespaced: true})
	scheme.AddVersion(&apis.Version{GVK: v1beta1, Hub: hub, HubVersion: "v1", Namespaced: true})
	scheme.AddSpoke(v1beta1, convert.Spoke(convert.Move("spec.length", "spec.size")))
	apis.AddDefaults(scheme, hub.Group, hub.Kind, func(target apis.Target, q queue) {
		if target.Version == v1beta1 {
			q.size().Default(10)
		}
		q.size().Default(100)
	})
	apis.AddCheck(scheme, hub.Group, hub.Kind, func(pass *apis.Pass, q queue) {
		if q.size().Get() < 1 {
			pass.Errorf(diag.OutOfRange, q.size(), "a queue cannot hold %s items", q.size().Quote())
		}
	})

	const header = "apiVersion: example.com/v1beta1\nkind: Queue\nmetadata: {name: jobs}\n"
	ctx, options := context.Background(), kconv.Options{Scheme: scheme, OutputVersions: []string{"example.com/v1"}}
	report := must(kconv.LintReader(ctx, strings.NewReader(header+"spec: {length: 0}\n"), options))
	fmt.Println(report.Diagnostics[0].Path+":", report.Diagnostics[0].Message)
	must(kconv.ConvertReader(ctx, os.Stdout, strings.NewReader(header+"spec: {}\n"), options))
	// Output:
	// spec.length: a queue cannot hold 0 items
	// apiVersion: example.com/v1
	// kind: Queue
	// metadata: {name: jobs}
	// spec:
	//   size: 10
}
