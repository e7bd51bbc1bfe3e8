//go:build unix

package main

import (
	"fmt"
	"strconv"
	"strings"
)

// numbered fills in each @ of a text.
func numbered(text string, number int) string {
	return strings.ReplaceAll(text, "@", strconv.Itoa(number))
}

func repeated(text string, count int) string {
	var all strings.Builder
	for i := range count {
		all.WriteString(numbered(text, i))
	}
	return all.String()
}

// spread, stream and list lay out copies of some objects: a file each, in one file, and in one List.
func spread(objects string) func(int) files {
	return func(count int) files {
		all := files{}
		for i := range count {
			all[fmt.Sprintf("%d/%d.yaml", i/100, i)] = numbered(objects, i)
		}
		return all
	}
}

func stream(objects string) func(int) files {
	return func(count int) files {
		return files{"all.yaml": repeated("---\n"+objects, count/(1+strings.Count(objects, "---\n")))}
	}
}

func list(objects string) func(int) files {
	var items string
	for object := range strings.SplitSeq(objects, "---\n") {
		items += "- " + strings.ReplaceAll(strings.TrimSpace(object), "\n", "\n  ") + "\n"
	}
	return func(count int) files {
		return files{"all.yaml": "apiVersion: v1\nkind: List\nitems:\n" + repeated(items, count/(1+strings.Count(objects, "---\n")))}
	}
}

const oldWorkload = `apiVersion: extensions/v1beta1
kind: Deployment
metadata:
  name: app-@
spec:
  template:
    metadata:
      labels:
        app: app-@ # the selector comes from here
    spec:
      containers:
      - name: main
        image: app:1
`

const fixable = `apiVersion: v1
kind: Pod
metadata:
  name: app-@
spec:
  serviceAccount: app
  containers:
  - name: main
    image: app:1
`

const application = `apiVersion: apps/v1
kind: Deployment
metadata: {name: app-@, namespace: shop}
spec:
  replicas: 2
  selector: {matchLabels: {app: app-@}}
  template:
    metadata: {labels: {app: app-@, tier: web}}
    spec:
      containers:
      - name: main
        image: app:1
        ports: [{name: http, containerPort: 8080}]
        env: [{name: MODE, valueFrom: {configMapKeyRef: {name: app-@, key: mode}}}]
---
apiVersion: v1
kind: Service
metadata: {name: app-@, namespace: shop}
spec:
  selector: {app: app-@, tier: web}
  ports: [{port: 80, targetPort: http}]
---
apiVersion: v1
kind: ConfigMap
metadata: {name: app-@, namespace: shop}
data: {mode: live}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: app-@, namespace: shop}
spec:
  defaultBackend: {service: {name: app-@, port: {number: 80}}}
`

func faultyObject(count int) files {
	return files{"pod.yaml": "apiVersion: v1\nkind: Pod\nmetadata: {name: app}\nspec:\n  containers:\n  - name: main\n    image: app:1\n    env:\n" +
		repeated("    - name: N@\n      value: @\n", count)}
}

const definitionHeader = `kind: CustomResourceDefinition
metadata:
  name: pools.example.com
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Pool, plural: pools}
`

func oldDefinition(fields int) files {
	return files{"crd.yaml": "apiVersion: apiextensions.k8s.io/v1beta1\n" + definitionHeader + "  version: v1\n  validation:\n    openAPIV3Schema:\n      properties:\n" +
		repeated("        field@:\n          properties:\n            low:\n              type: integer\n", fields)}
}

func definitionWithRules(fields int) files {
	const field = `          field@:
            type: object
            properties: {low: {type: integer}, high: {type: integer, default: 10}}
            x-kubernetes-validations: [{rule: self.low <= self.high + @}]
`
	return files{
		"crd.yaml": "apiVersion: apiextensions.k8s.io/v1\n" + definitionHeader +
			"  versions:\n  - name: v1\n    served: true\n    storage: true\n    schema:\n      openAPIV3Schema:\n        type: object\n        properties:\n" + repeated(field, fields),
		"pool.yaml": "apiVersion: example.com/v1\nkind: Pool\nmetadata: {name: a}\n" + repeated("field@: {low: 1}\n", fields),
	}
}

func customResources(count int) files {
	const fields = 5
	all := spread("apiVersion: example.com/v1\nkind: Pool\nmetadata: {name: pool-@}\n" + repeated("field@: {low: 1}\n", fields))(count)
	all["crd.yaml"] = definitionWithRules(fields)["crd.yaml"]
	return all
}

func charts(count int) files {
	all := files{}
	template := strings.NewReplacer("app-@", "{{ .Release.Name }}", "app:1", "{{ .Values.image }}").Replace(oldWorkload) +
		"        {{- if .Values.debug }}\n        args: [--debug]\n        {{- end }}\n"
	for i := range count {
		dir := numbered("chart-@/", i)
		all[dir+"Chart.yaml"] = numbered("apiVersion: v1\nname: chart-@\nversion: 1.0.0\n", i)
		all[dir+"values.yaml"] = "image: app:1\ndebug: false\n"
		all[dir+"templates/deployment.yaml"] = template
	}
	return all
}

// overlays lays out bases and their patches for three environments, with kustomizations for each base or for all together.
func overlays(apart bool) func(int) files {
	const patch = "apiVersion: extensions/v1beta1\nkind: Deployment\nmetadata:\n  name: app-@\nspec:\n  replicas: 3\n"
	return func(count int) files {
		all := files{}
		for i := range count {
			all[numbered("base/@/app.yaml", i)] = numbered(oldWorkload, i)
			all[numbered("base/@/kustomization.yaml", i)] = "resources:\n- app.yaml\n"
		}
		for _, dir := range []string{"dev/", "staging/", "prod/"} {
			for i := range count {
				all[numbered(dir+"@/patch.yaml", i)] = numbered(patch, i)
				if apart {
					all[numbered(dir+"@/kustomization.yaml", i)] = numbered("resources:\n- ../../base/@\npatches:\n- path: patch.yaml\n", i)
				}
			}
			if !apart {
				all[dir+"kustomization.yaml"] = "resources:\n" + repeated("- ../base/@\n", count) + "patches:\n" + repeated("- path: @/patch.yaml\n", count)
			}
		}
		return all
	}
}
