# The packs' rules that are written in Go. The others are in rules/packs.
rules:
  - name: dangling-service
    pack: references
    severity: warning
    summary: A Service selects no pod.
    reason: >-
      It has no endpoints, so every connection to it fails. Pods that an operator makes are not in view; ignore the rule on their Services.
    bad: |
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec:
        selector: {app: web}
        ports: [{port: 80}]
    good: |
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec:
        selector: {app: web}
        ports: [{port: 80}]
      ---
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec:
        selector: {matchLabels: {app: web}}
        template:
          metadata: {labels: {app: web}}
          spec:
            containers: [{name: web, image: "web:1.0"}]

  - name: dangling-ingress
    pack: references
    severity: warning
    summary: An Ingress routes to a Service that is not defined.
    reason: >-
      Requests for that path get an error from the controller.
    bad: |
      apiVersion: networking.k8s.io/v1
      kind: Ingress
      metadata: {name: web}
      spec:
        defaultBackend: {service: {name: web, port: {number: 80}}}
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
        selector: {app: web}
        ports: [{port: 80}]

  - name: dangling-autoscaler
    pack: references
    severity: warning
    summary: An autoscaler's target is not defined.
    reason: >-
      The autoscaler does nothing, and the workload that was meant keeps its size under load.
    bad: |
      apiVersion: autoscaling/v2
      kind: HorizontalPodAutoscaler
      metadata: {name: web}
      spec:
        scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
        minReplicas: 2
        maxReplicas: 5
    good: |
      apiVersion: autoscaling/v2
      kind: HorizontalPodAutoscaler
      metadata: {name: web}
      spec:
        scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
        minReplicas: 2
        maxReplicas: 5
      ---
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec:
        selector: {matchLabels: {app: web}}
        template:
          metadata: {labels: {app: web}}
          spec:
            containers: [{name: web, image: "web:1.0"}]

  - name: dangling-budget
    pack: references
    severity: warning
    summary: A PodDisruptionBudget selects no pod.
    reason: >-
      The pods that it was meant for can all be evicted at once.
    bad: |
      apiVersion: policy/v1
      kind: PodDisruptionBudget
      metadata: {name: web}
      spec:
        selector: {matchLabels: {app: web}}
        maxUnavailable: 1
    good: |
      apiVersion: policy/v1
      kind: PodDisruptionBudget
      metadata: {name: web}
      spec:
        selector: {matchLabels: {app: web}}
        maxUnavailable: 1
      ---
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec:
        selector: {matchLabels: {app: web}}
        template:
          metadata: {labels: {app: web}}
          spec:
            containers: [{name: web, image: "web:1.0"}]

  - name: dangling-network-policy
    pack: references
    severity: warning
    summary: A NetworkPolicy selects no pod.
    reason: >-
      The pods that it was meant for are not isolated, or do not get the traffic that it allows. A policy for a whole namespace is not reported.
    bad: |
      apiVersion: networking.k8s.io/v1
      kind: NetworkPolicy
      metadata: {name: web}
      spec:
        podSelector: {matchLabels: {app: web}}
    good: |
      apiVersion: networking.k8s.io/v1
      kind: NetworkPolicy
      metadata: {name: web}
      spec:
        podSelector: {matchLabels: {app: web}}
      ---
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec:
        selector: {matchLabels: {app: web}}
        template:
          metadata: {labels: {app: web}}
          spec:
            containers: [{name: web, image: "web:1.0"}]

  - name: missing-service-account
    pack: references
    severity: warning
    summary: A pod or a role binding names a ServiceAccount that is not defined.
    reason: >-
      The server refuses to create the pod, and the binding grants nothing. The account `default` always exists, and those in `kube-system` that a binding names are taken to.
    bad: |
      apiVersion: v1
      kind: Pod
      metadata: {name: web}
      spec:
        containers: [{name: web, image: "web:1.0"}]
        serviceAccountName: web
    good: |
      apiVersion: v1
      kind: Pod
      metadata: {name: web}
      spec:
        containers: [{name: web, image: "web:1.0"}]
        serviceAccountName: web
      ---
      apiVersion: v1
      kind: ServiceAccount
      metadata: {name: web}

  - name: missing-config-map
    pack: references
    severity: warning
    summary: A pod needs a ConfigMap that is not defined.
    reason: >-
      The container never starts. An optional reference is not reported.
    bad: |
      apiVersion: v1
      kind: Pod
      metadata: {name: web}
      spec:
        containers: [{name: web, image: "web:1.0"}]
        volumes: [{name: settings, configMap: {name: settings}}]
    good: |
      apiVersion: v1
      kind: Pod
      metadata: {name: web}
      spec:
        containers: [{name: web, image: "web:1.0"}]
        volumes: [{name: settings, configMap: {name: settings}}]
      ---
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: settings}

  - name: missing-secret
    pack: references
    severity: warning
    summary: A pod or an Ingress needs a Secret that is not defined.
    reason: >-
      The container never starts, or the Ingress serves the wrong certificate. A SealedSecret, an ExternalSecret or a cert-manager Certificate counts as the Secret that it makes. Optional references and image pull secrets are not reported.
    bad: |
      apiVersion: v1
      kind: Pod
      metadata: {name: web}
      spec:
        containers: [{name: web, image: "web:1.0"}]
        volumes: [{name: db, secret: {secretName: db}}]
    good: |
      apiVersion: v1
      kind: Pod
      metadata: {name: web}
      spec:
        containers: [{name: web, image: "web:1.0"}]
        volumes: [{name: db, secret: {secretName: db}}]
      ---
      apiVersion: v1
      kind: Secret
      metadata: {name: db}

  - name: missing-claim
    pack: references
    severity: warning
    summary: A pod needs a PersistentVolumeClaim that is not defined.
    reason: >-
      The pod is never scheduled.
    bad: |
      apiVersion: v1
      kind: Pod
      metadata: {name: web}
      spec:
        containers: [{name: web, image: "web:1.0"}]
        volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
    good: |
      apiVersion: v1
      kind: Pod
      metadata: {name: web}
      spec:
        containers: [{name: web, image: "web:1.0"}]
        volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
      ---
      apiVersion: v1
      kind: PersistentVolumeClaim
      metadata: {name: data}
      spec:
        accessModes: [ReadWriteOnce]
        resources: {requests: {storage: 1Gi}}

  - name: missing-role
    pack: references
    severity: warning
    summary: A binding names a Role or ClusterRole that is not defined.
    reason: >-
      It grants nothing now, and whatever a role of that name is given later. The roles that every cluster has are not reported.
    bad: |
      apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata: {name: web}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: reader}
      subjects: [{kind: Group, name: developers}]
    good: |
      apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata: {name: web}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: reader}
      subjects: [{kind: Group, name: developers}]
      ---
      apiVersion: rbac.authorization.k8s.io/v1
      kind: Role
      metadata: {name: reader}

  - name: missing-headless-service
    pack: references
    severity: warning
    summary: A StatefulSet's serviceName is not a headless Service.
    reason: >-
      Its pods get their stable DNS names only from a Service of that name with `clusterIP: None`.
    bad: |
      apiVersion: apps/v1
      kind: StatefulSet
      metadata: {name: web}
      spec:
        serviceName: web
        selector: {matchLabels: {app: web}}
        template:
          metadata: {labels: {app: web}}
          spec:
            containers: [{name: web, image: "web:1.0"}]
    good: |
      apiVersion: apps/v1
      kind: StatefulSet
      metadata: {name: web}
      spec:
        serviceName: web
        selector: {matchLabels: {app: web}}
        template:
          metadata: {labels: {app: web}}
          spec:
            containers: [{name: web, image: "web:1.0"}]
      ---
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec:
        clusterIP: None
        selector: {app: web}

  - name: no-network-policy
    pack: security
    severity: warning
    summary: No NetworkPolicy selects a pod.
    reason: >-
      The pod accepts connections from every other pod of the cluster, and can open any.
    bad: |
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec:
        selector: {matchLabels: {app: web}}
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
      ---
      apiVersion: networking.k8s.io/v1
      kind: NetworkPolicy
      metadata: {name: web}
      spec:
        podSelector: {matchLabels: {app: web}}

  - name: no-budget
    pack: reliability
    severity: warning
    summary: A workload with several replicas has no PodDisruptionBudget.
    reason: >-
      Draining nodes can evict all of its pods at once.
    bad: |
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec:
        replicas: 3
        selector: {matchLabels: {app: web}}
        template:
          metadata: {labels: {app: web}}
          spec:
            containers: [{name: web, image: "web:1.0"}]
    good: |
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec:
        replicas: 3
        selector: {matchLabels: {app: web}}
        template:
          metadata: {labels: {app: web}}
          spec:
            containers: [{name: web, image: "web:1.0"}]
      ---
      apiVersion: policy/v1
      kind: PodDisruptionBudget
      metadata: {name: web}
      spec:
        selector: {matchLabels: {app: web}}
        maxUnavailable: 1

  - name: single-replica
    pack: reliability
    severity: warning
    summary: A Service depends on a Deployment with one replica.
    reason: >-
      Any eviction or crash of that pod is an outage. A Deployment that an autoscaler targets is not reported.
    bad: |
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec:
        selector: {matchLabels: {app: web}}
        template:
          metadata: {labels: {app: web}}
          spec:
            containers: [{name: web, image: "web:1.0"}]
      ---
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec:
        selector: {app: web}
        ports: [{port: 80}]
    good: |
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec:
        replicas: 2
        selector: {matchLabels: {app: web}}
        template:
          metadata: {labels: {app: web}}
          spec:
            containers: [{name: web, image: "web:1.0"}]
      ---
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec:
        selector: {app: web}
        ports: [{port: 80}]

  - name: recreate-strategy
    pack: reliability
    severity: warning
    summary: A Service depends on a Deployment that stops all its pods to update.
    reason: >-
      Every rollout is an outage.
    bad: |
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec:
        strategy: {type: Recreate}
        selector: {matchLabels: {app: web}}
        template:
          metadata: {labels: {app: web}}
          spec:
            containers: [{name: web, image: "web:1.0"}]
      ---
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec:
        selector: {app: web}
        ports: [{port: 80}]
    good: |
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec:
        strategy: {type: RollingUpdate}
        selector: {matchLabels: {app: web}}
        template:
          metadata: {labels: {app: web}}
          spec:
            containers: [{name: web, image: "web:1.0"}]
      ---
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec:
        selector: {app: web}
        ports: [{port: 80}]

  - name: autoscaled-replicas
    pack: reliability
    severity: warning
    summary: A workload sets replicas although an autoscaler targets it.
    reason: >-
      Every apply resets the number of pods, whatever the load, until the autoscaler raises it again.
    bad: |
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec:
        replicas: 2
        selector: {matchLabels: {app: web}}
        template:
          metadata: {labels: {app: web}}
          spec:
            containers: [{name: web, image: "web:1.0"}]
      ---
      apiVersion: autoscaling/v2
      kind: HorizontalPodAutoscaler
      metadata: {name: web}
      spec:
        scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
        minReplicas: 2
        maxReplicas: 5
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
      ---
      apiVersion: autoscaling/v2
      kind: HorizontalPodAutoscaler
      metadata: {name: web}
      spec:
        scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
        minReplicas: 2
        maxReplicas: 5

  - name: pod-security-baseline
    pack: pod-security-baseline
    severity: warning
    summary: A pod breaks the baseline Pod Security Standard.
    reason: >-
      The baseline level forbids the known ways out of a container, such as privileges, host namespaces and host paths. A
      namespace that enforces it refuses the pod; it accepts a workload, whose pods are then never created. The checks are
      those of `k8s.io/pod-security-admission` for the target release. Without the pack, they apply to the pods of a
      Namespace in the input that has the label `pod-security.kubernetes.io/enforce`.
    target: pod
    bad: |
      volumes: [{name: cache, hostPath: {path: /var/cache}}]
    good: |
      volumes: [{name: cache, emptyDir: {}}]

  - name: pod-security-restricted
    pack: pod-security-restricted
    severity: warning
    summary: A pod breaks the restricted Pod Security Standard.
    reason: >-
      The restricted level adds to the baseline: a user other than root, no capabilities, no privilege escalation, a seccomp
      profile and only the core volume types. This pack includes `pod-security-baseline`, and a Namespace's label switches
      it on in the same way.
    target: container
    bad: |
      securityContext:
        runAsNonRoot: true
    good: |
      securityContext:
        runAsNonRoot: true
        allowPrivilegeEscalation: false
        capabilities: {drop: [ALL]}
        seccompProfile: {type: RuntimeDefault}
