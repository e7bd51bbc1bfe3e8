topic: The API server's validation
rules:
  - name: required-field
    severity: error
    summary: A field that the server needs is missing or empty.
    reason: The server refuses the object. The finding is shown at the field's parent.
    target: container
    bad: |
      ports: [{name: http}]
    good: |
      ports: [{name: http, containerPort: 8080}]

  - name: invalid-value
    severity: error
    summary: A value does not have the form that its field needs.
    reason: The server refuses the object.
    target: pod
    bad: |
      hostAliases: [{ip: 10.0.0, hostnames: [db]}]
    good: |
      hostAliases: [{ip: 10.0.0.1, hostnames: [db]}]

  - name: invalid-name
    severity: error
    summary: A name is too long, or has characters that it may not.
    reason: The server refuses the object. Most names are DNS names, and each kind has its own rule.
    bad: |
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: Web_Config}
    good: |
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: web-config}

  - name: invalid-label
    severity: error
    summary: A label, or an annotation's key, is malformed.
    reason: The server refuses the object. A label's value is at most 63 letters, digits, dashes, underscores and dots.
    bad: |
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: web, labels: {branch: feature/login}}
    good: |
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: web, labels: {branch: feature-login}}

  - name: unsupported-value
    severity: error
    summary: A value is not one of those that its field allows.
    reason: The server refuses the object. The values are case-sensitive.
    target: container
    bad: |
      imagePullPolicy: always
    good: |
      imagePullPolicy: Always

  - name: out-of-range
    severity: error
    summary: A number, a length or a count is outside its bounds.
    reason: The server refuses the object.
    target: container
    bad: |
      ports: [{containerPort: 80800}]
    good: |
      ports: [{containerPort: 8080}]

  - name: duplicate-value
    severity: error
    summary: Two items of a list share a value that must be unique.
    reason: The server refuses the object.
    target: pod
    bad: |
      volumes: [{name: data, emptyDir: {}}, {name: data, emptyDir: {}}]
    good: |
      volumes: [{name: data, emptyDir: {}}, {name: cache, emptyDir: {}}]

  - name: forbidden-field
    severity: error
    summary: A field may not be set in this place.
    reason: The server refuses the object.
    target: pod
    bad: |
      initContainers:
        - {name: setup, image: "setup:1.0", readinessProbe: {exec: {command: [ready]}}}
    good: |
      initContainers:
        - {name: setup, image: "setup:1.0"}

  - name: conflicting-fields
    severity: error
    summary: Two fields exclude or contradict each other.
    reason: The server refuses the object.
    bad: |
      apiVersion: policy/v1
      kind: PodDisruptionBudget
      metadata: {name: web}
      spec: {minAvailable: 1, maxUnavailable: 1}
    good: |
      apiVersion: policy/v1
      kind: PodDisruptionBudget
      metadata: {name: web}
      spec: {maxUnavailable: 1}

  - name: selector-mismatch
    severity: error
    summary: A workload's selector does not match its own pod template.
    reason: The server refuses the object, since its controller would never see the pods that it makes.
    bad: |
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec:
        selector: {matchLabels: {app: shop}}
        template:
          metadata: {labels: {app: web}}
          spec:
            containers: [{name: web, image: "web:1.0"}]
    good: |
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec:
        selector: {matchLabels: {app: web}}
        template:
          metadata: {labels: {app: web}}
          spec:
            containers: [{name: web, image: "web:1.0"}]

  - name: undefined-name
    severity: error
    summary: A field names something that the object does not define.
    reason: The server refuses the object.
    target: pod
    bad: |
      containers:
        - volumeMounts: [{name: data, mountPath: /data}]
    good: |
      containers:
        - volumeMounts: [{name: data, mountPath: /data}]
      volumes: [{name: data, emptyDir: {}}]

  - name: invalid-expression
    severity: error
    summary: A CEL expression does not compile, or may cost too much.
    reason: The server refuses the policy, webhook or CRD that holds it.
    bad: |
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicy
      metadata: {name: small}
      spec:
        matchConstraints:
          resourceRules: [{apiGroups: [apps], apiVersions: [v1], resources: [deployments], operations: [CREATE]}]
        validations: [{expression: object.spec.replicas =< 5}]
    good: |
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicy
      metadata: {name: small}
      spec:
        matchConstraints:
          resourceRules: [{apiGroups: [apps], apiVersions: [v1], resources: [deployments], operations: [CREATE]}]
        validations: [{expression: object.spec.replicas <= 5}]

  - name: invalid-schema
    severity: error
    summary: A CRD's schema is not one that the server can use.
    reason: The server refuses the CRD. Its schema must be structural, so every value needs a type.
    bad: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: widgets.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {kind: Widget, plural: widgets}
        versions:
          - name: v1
            served: true
            storage: true
            schema:
              openAPIV3Schema:
                type: object
                properties:
                  size: {minimum: 1}
    good: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: widgets.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {kind: Widget, plural: widgets}
        versions:
          - name: v1
            served: true
            storage: true
            schema:
              openAPIV3Schema:
                type: object
                properties:
                  size: {type: integer, minimum: 1}

  - name: failed-rule
    severity: error
    summary: A custom resource fails one of its CRD's validation rules.
    reason: The server refuses the object, with the message that the CRD gives.
    bad: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: widgets.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {kind: Widget, plural: widgets}
        versions:
          - name: v1
            served: true
            storage: true
            schema:
              openAPIV3Schema:
                type: object
                properties:
                  size: {type: integer, x-kubernetes-validations: [{rule: self % 2 == 0}]}
      ---
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: web}
      size: 3
    good: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: widgets.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {kind: Widget, plural: widgets}
        versions:
          - name: v1
            served: true
            storage: true
            schema:
              openAPIV3Schema:
                type: object
                properties:
                  size: {type: integer, x-kubernetes-validations: [{rule: self % 2 == 0}]}
      ---
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: web}
      size: 4

  - name: server-warning
    severity: warning
    summary: The server accepts the object, but warns of it.
    reason: These are the server's own warnings, such as a variable that is set twice or a fraction of a byte. `100m` of memory is a tenth of one byte.
    target: container
    bad: |
      resources: {limits: {memory: 100m}}
    good: |
      resources: {limits: {memory: 100Mi}}
