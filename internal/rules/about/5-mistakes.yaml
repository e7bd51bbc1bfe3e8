topic: Mistakes that the server accepts
rules:
  - name: wrong-unit
    severity: warning
    summary: An amount of CPU or memory is far from anything that could be meant.
    reason: >-
      `cpu: 100Mi` asks for a hundred million cores, so the pod is never scheduled. `memory: 512` is 512 bytes, so the
      container never starts. A fraction of a byte, such as `memory: 100m`, is a `server-warning`.
    target: container
    bad: |
      resources: {requests: {cpu: 100Mi}}
    good: |
      resources: {requests: {cpu: 100m}}

  - name: undefined-port
    severity: warning
    summary: A probe or a hook names a port that its container does not have.
    reason: The kubelet looks the name up only among that container's ports, so it can never run the probe.
    target: container
    bad: |
      ports: [{name: web, containerPort: 8080}]
      readinessProbe: {httpGet: {port: http}}
    good: |
      ports: [{name: http, containerPort: 8080}]
      readinessProbe: {httpGet: {port: http}}

  - name: blocking-budget
    severity: warning
    summary: A PodDisruptionBudget can never allow an eviction.
    reason: >-
      A node that runs one of its pods cannot be drained, which holds up upgrades. The budget says so itself, or it needs
      as many pods as the workloads that it selects are written to have, with no autoscaler in view.
    bad: |
      apiVersion: policy/v1
      kind: PodDisruptionBudget
      metadata: {name: web}
      spec:
        selector: {matchLabels: {app: web}}
        maxUnavailable: 0
    good: |
      apiVersion: policy/v1
      kind: PodDisruptionBudget
      metadata: {name: web}
      spec:
        selector: {matchLabels: {app: web}}
        maxUnavailable: 1

  - name: duplicate-object
    severity: warning
    summary: One file or stream defines the same object twice.
    reason: The later definition replaces the earlier one. Helm and Argo CD hooks are exempt, and so are definitions in different files.
    bad: |
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: web}
      ---
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: web}
    good: |
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: web}
      ---
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: worker}

  - name: missing-target-port
    severity: warning
    summary: A Service names a target port that none of its pods has.
    reason: The Service gets no endpoints for that port, and connections to it fail.
    bad: |
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec:
        selector: {app: web}
        ports: [{port: 80, targetPort: http}]
      ---
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec:
        selector: {matchLabels: {app: web}}
        template:
          metadata: {labels: {app: web}}
          spec:
            containers: [{name: web, image: "web:1.0", ports: [{containerPort: 8080}]}]
    good: |
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec:
        selector: {app: web}
        ports: [{port: 80, targetPort: http}]
      ---
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec:
        selector: {matchLabels: {app: web}}
        template:
          metadata: {labels: {app: web}}
          spec:
            containers: [{name: web, image: "web:1.0", ports: [{name: http, containerPort: 8080}]}]

  - name: missing-service-port
    severity: warning
    summary: An Ingress uses a port that its Service does not have.
    reason: A backend names the Service's `port`, not its `targetPort`. Controllers need not route to any other.
    bad: |
      apiVersion: networking.k8s.io/v1
      kind: Ingress
      metadata: {name: web}
      spec:
        defaultBackend: {service: {name: web, port: {number: 8080}}}
      ---
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec:
        ports: [{port: 80, targetPort: 8080}]
    good: |
      apiVersion: networking.k8s.io/v1
      kind: Ingress
      metadata: {name: web}
      spec:
        defaultBackend: {service: {name: web, port: {number: 80}}}
      ---
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec:
        ports: [{port: 80, targetPort: 8080}]

  - name: missing-key
    severity: warning
    summary: A pod needs a key that its ConfigMap or Secret does not have.
    reason: The container never starts. An optional reference is not reported, nor one to an object with no keys at all, which something else is taken to fill in.
    bad: |
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: settings}
      data: {log-level: info}
      ---
      apiVersion: v1
      kind: Pod
      metadata: {name: web}
      spec:
        containers:
          - name: web
            image: web:1.0
            env: [{name: LEVEL, valueFrom: {configMapKeyRef: {name: settings, key: log_level}}}]
    good: |
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: settings}
      data: {log-level: info}
      ---
      apiVersion: v1
      kind: Pod
      metadata: {name: web}
      spec:
        containers:
          - name: web
            image: web:1.0
            env: [{name: LEVEL, valueFrom: {configMapKeyRef: {name: settings, key: log-level}}}]
