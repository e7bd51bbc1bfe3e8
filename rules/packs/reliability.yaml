version: 1
checks:
  - name: latest-tag
    summary: An image has no tag, or the tag latest.
    target: container
    when: has(self.image)
    cel: self.image.contains('@') || (self.image.lastIndexOf(':') > self.image.lastIndexOf('/') && !self.image.endsWith(':latest'))
    path: image
    message: the image {self.image} names no fixed version
    help: give it a version tag or a digest
    reason: Pods that start at different times run different code, and a rollback does not bring the old code back.
    examples:
      bad: |
        image: web:latest
      good: |
        image: web:1.0

  - name: no-cpu-request
    summary: A container does not say how much CPU it needs.
    target: container
    cel: "[self, pod].exists(x, x.?resources.?requests.?cpu.hasValue() || x.?resources.?limits.?cpu.hasValue())"
    path: resources.requests.cpu
    message: container {self.name} requests no CPU
    help: set resources.requests.cpu
    reason: The scheduler counts the container as free, and on a busy node it gets the smallest share.
    examples:
      bad: |
        resources: {limits: {memory: 256Mi}}
      good: |
        resources: {requests: {cpu: 100m}, limits: {memory: 256Mi}}

  - name: no-cpu-limit
    summary: A container has no CPU limit.
    target: container
    cel: self.?resources.?limits.?cpu.hasValue() || pod.?resources.?limits.?cpu.hasValue()
    path: resources.limits.cpu
    message: container {self.name} has no CPU limit
    help: set resources.limits.cpu
    reason: Its speed depends on what else runs on the node, so a load test says little. A limit also throttles, and many teams choose to switch this rule off.
    examples:
      bad: |
        resources: {requests: {cpu: 100m}}
      good: |
        resources: {requests: {cpu: 100m}, limits: {cpu: 1}}

  - name: no-memory-limit
    summary: A container has no memory limit.
    target: container
    cel: self.?resources.?limits.?memory.hasValue() || pod.?resources.?limits.?memory.hasValue()
    path: resources.limits.memory
    message: container {self.name} has no memory limit
    help: set resources.limits.memory
    reason: A leak takes memory from the whole node, and other pods are evicted or killed. The limit is also the request, unless one is given.
    examples:
      bad: |
        resources: {requests: {memory: 256Mi}}
      good: |
        resources: {limits: {memory: 256Mi}}

  - name: no-storage-limit
    summary: A container has no limit on ephemeral storage.
    target: container
    cel: self.?resources.?limits[?'ephemeral-storage'].hasValue()
    path: resources.limits.ephemeral-storage
    message: container {self.name} has no limit on ephemeral storage
    help: set resources.limits.ephemeral-storage
    reason: Logs and temporary files can fill the node's disk, and the kubelet then evicts pods.
    examples:
      bad: |
        resources: {limits: {memory: 256Mi}}
      good: |
        resources: {limits: {memory: 256Mi, ephemeral-storage: 1Gi}}

  - name: no-readiness-probe
    summary: A pod that serves a port has no readiness probe.
    target: pod
    when: self.?restartPolicy.orValue('Always') == 'Always' && self.?containers.orValue([]).exists(c, size(c.?ports.orValue([])) > 0)
    cel: self.containers.exists(c, has(c.readinessProbe))
    path: containers
    message: the pod serves a port, but no container has a readiness probe
    help: add a readinessProbe to the container that serves
    reason: The pod gets traffic from the moment that it starts, and a rollout replaces working pods with ones that never answer.
    examples:
      bad: |
        containers:
          - ports: [{containerPort: 8080}]
      good: |
        containers:
          - ports: [{containerPort: 8080}]
            readinessProbe: {httpGet: {path: /ready, port: 8080}}

  - name: identical-probes
    summary: A container's liveness probe is the same as its readiness probe.
    target: container
    when: has(self.livenessProbe) && has(self.readinessProbe)
    cel: "!['httpGet', 'tcpSocket', 'grpc', 'exec'].exists(k, k in self.livenessProbe && k in self.readinessProbe && self.livenessProbe[k] == self.readinessProbe[k])"
    path: livenessProbe
    message: container {self.name} has the same probe for liveness and readiness
    help: let the liveness probe fail only where a restart helps, or remove it
    reason: A container that is busy, or waits for a database, is restarted when it should only get no traffic. Under load, that spreads from pod to pod.
    examples:
      bad: |
        readinessProbe: {httpGet: {path: /ready, port: 8080}}
        livenessProbe: {httpGet: {path: /ready, port: 8080}}
      good: |
        readinessProbe: {httpGet: {path: /ready, port: 8080}}
        livenessProbe: {httpGet: {path: /alive, port: 8080}}

  - name: unlisted-probe-port
    summary: A probe uses a port number that its container does not list.
    target: container
    when: has(self.ports) && (has(self.livenessProbe) || has(self.readinessProbe) || has(self.startupProbe))
    cel: >-
      ['livenessProbe', 'readinessProbe', 'startupProbe'].all(probe, !(probe in self) || ['httpGet', 'tcpSocket', 'grpc'].all(action,
      type(self[probe][?action].?port.orValue('')) != int || self.ports.exists(p, p.?containerPort.orValue(0) == self[probe][action].port)))
    path: ports
    message: container {self.name} is probed on a port that it does not list
    help: correct the probe, or list the port
    reason: That works if the program listens there, but it is often what is left when a port was changed in one place only.
    examples:
      bad: |
        ports: [{containerPort: 8080}]
        readinessProbe: {tcpSocket: {port: 80}}
      good: |
        ports: [{containerPort: 8080}]
        readinessProbe: {tcpSocket: {port: 8080}}

  - name: no-spread
    summary: Nothing keeps a workload's replicas off one node.
    target: [Deployment.apps, StatefulSet.apps]
    when: self.?spec.?replicas.orValue(1) > 1
    cel: size(pod.?topologySpreadConstraints.orValue([])) > 0 || size(pod.?affinity.?podAntiAffinity.orValue({})) > 0
    path: spec.replicas
    message: all {self.spec.replicas} replicas may land on one node
    help: add topologySpreadConstraints or a podAntiAffinity
    reason: The scheduler's own spreading is only a weak preference, so one failed node can take every replica.
    examples:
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
              topologySpreadConstraints:
                - maxSkew: 1
                  topologyKey: kubernetes.io/hostname
                  whenUnsatisfiable: DoNotSchedule
                  labelSelector: {matchLabels: {app: web}}
              containers: [{name: web, image: "web:1.0"}]

  - name: single-minimum
    summary: An autoscaler may scale down to one pod.
    target: HorizontalPodAutoscaler.autoscaling
    cel: self.?spec.?minReplicas.orValue(1) >= 2
    path: spec.minReplicas
    message: the autoscaler may leave fewer than two pods
    help: set minReplicas to 2 or more
    reason: In quiet hours, one eviction or crash is an outage.
    examples:
      bad: |
        apiVersion: autoscaling/v2
        kind: HorizontalPodAutoscaler
        metadata: {name: web}
        spec:
          scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
          maxReplicas: 5
      good: |
        apiVersion: autoscaling/v2
        kind: HorizontalPodAutoscaler
        metadata: {name: web}
        spec:
          scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
          minReplicas: 2
          maxReplicas: 5

  - name: empty-budget
    summary: A PodDisruptionBudget sets no budget.
    target: PodDisruptionBudget.policy
    cel: self.?spec.?minAvailable.hasValue() || self.?spec.?maxUnavailable.hasValue()
    path: spec
    message: the budget has neither minAvailable nor maxUnavailable
    help: set one of them
    reason: The server accepts it, but it does not say how many pods must stay.
    examples:
      bad: |
        apiVersion: policy/v1
        kind: PodDisruptionBudget
        metadata: {name: web}
        spec:
          selector: {matchLabels: {app: web}}
      good: |
        apiVersion: policy/v1
        kind: PodDisruptionBudget
        metadata: {name: web}
        spec:
          selector: {matchLabels: {app: web}}
          maxUnavailable: 1

  - name: unhealthy-eviction
    summary: A PodDisruptionBudget does not say whether unhealthy pods may be evicted.
    target: PodDisruptionBudget.policy
    when: release >= 27
    cel: self.?spec.?unhealthyPodEvictionPolicy.hasValue()
    path: spec.unhealthyPodEvictionPolicy
    message: pods that never become ready can block a node's drain
    help: set unhealthyPodEvictionPolicy to AlwaysAllow, or to IfHealthyBudget if that is meant
    reason: By default a pod that is not ready can be evicted only while the budget is met, which it never is if all pods are crashing.
    examples:
      bad: |
        apiVersion: policy/v1
        kind: PodDisruptionBudget
        metadata: {name: web}
        spec: {maxUnavailable: 1}
      good: |
        apiVersion: policy/v1
        kind: PodDisruptionBudget
        metadata: {name: web}
        spec: {maxUnavailable: 1, unhealthyPodEvictionPolicy: AlwaysAllow}

  - name: no-start-deadline
    summary: A CronJob does not say how late a run may start.
    target: CronJob.batch
    cel: self.?spec.?startingDeadlineSeconds.hasValue()
    path: spec.startingDeadlineSeconds
    message: the CronJob has no deadline for starting a run
    help: set startingDeadlineSeconds
    reason: After an outage or a suspension, a missed run starts at once, however unsuitable the hour.
    examples:
      bad: |
        apiVersion: batch/v1
        kind: CronJob
        metadata: {name: backup}
        spec:
          schedule: 0 3 * * *
          jobTemplate:
            spec:
              template:
                spec: {restartPolicy: Never, containers: [{name: backup, image: "backup:1.0"}]}
      good: |
        apiVersion: batch/v1
        kind: CronJob
        metadata: {name: backup}
        spec:
          schedule: 0 3 * * *
          startingDeadlineSeconds: 3600
          jobTemplate:
            spec:
              template:
                spec: {restartPolicy: Never, containers: [{name: backup, image: "backup:1.0"}]}

  - name: no-job-ttl
    summary: A Job is kept for ever after it finishes.
    target: Job.batch
    when: release >= 21
    cel: self.?spec.?ttlSecondsAfterFinished.hasValue()
    path: spec.ttlSecondsAfterFinished
    message: the Job and its pods are never cleaned up
    help: set ttlSecondsAfterFinished
    reason: Finished Jobs pile up in the API server, and one that is still there cannot be applied again with another template.
    examples:
      bad: |
        apiVersion: batch/v1
        kind: Job
        metadata: {name: migrate}
        spec:
          template:
            spec: {restartPolicy: Never, containers: [{name: migrate, image: "migrate:1.0"}]}
      good: |
        apiVersion: batch/v1
        kind: Job
        metadata: {name: migrate}
        spec:
          ttlSecondsAfterFinished: 86400
          template:
            spec: {restartPolicy: Never, containers: [{name: migrate, image: "migrate:1.0"}]}
