topic: Deprecated inside served versions
rules:
  - name: deprecated-field
    severity: warning
    fix: mixed
    summary: A field or a value is deprecated in the target release.
    reason: >-
      It still works. `serviceAccount` and, from 1.35, `trafficDistribution: PreferClose` are old spellings, with a safe fix.
      A Service's `externalIPs` (from 1.36) and the reclaim policy `Recycle` have no direct replacement.
    target: pod
    bad: |
      serviceAccount: web
    good: |
      serviceAccountName: web

  - name: deprecated-label
    severity: warning
    fix: mixed
    summary: Nodes are selected by a deprecated label.
    reason: >-
      Newer nodes may not carry it. Every node has `kubernetes.io/os` and `kubernetes.io/arch`, so that fix is safe. Only
      you know whether yours have the new labels for zone, region and instance type, so that fix is unsafe. A
      PersistentVolume gets no fix, since a server may refuse to change an existing one.
    target: pod
    bad: |
      nodeSelector: {beta.kubernetes.io/os: linux}
    good: |
      nodeSelector: {kubernetes.io/os: linux}

  - name: master-role
    severity: warning
    fix: unsafe
    summary: A pod knows control plane nodes only by their old name, master.
    reason: >-
      kubeadm dropped the label `node-role.kubernetes.io/master` in 1.24, and the taint in 1.25. The fix adds a toleration
      for `node-role.kubernetes.io/control-plane`, which lets the pod onto those nodes again. A selector gets no fix,
      since the label's value depends on the distribution.
    target: pod
    bad: |
      tolerations:
        - {key: node-role.kubernetes.io/master, effect: NoSchedule}
    good: |
      tolerations:
        - {key: node-role.kubernetes.io/master, effect: NoSchedule}
        - {key: node-role.kubernetes.io/control-plane, effect: NoSchedule}

  - name: deprecated-annotation
    severity: warning
    fix: mixed
    summary: An annotation still works, but has a replacement.
    reason: >-
      This covers the annotations for AppArmor (from 1.30), seccomp (until 1.26), a claim's or volume's storage class, mount
      options, the default StorageClass, topology hints, unready endpoints (until 1.23) and mountable Secrets. The fixes
      are safe, except in a StatefulSet's claim templates, which a live StatefulSet does not let you change.
    bad: |
      apiVersion: v1
      kind: Pod
      metadata:
        name: web
        annotations:
          container.apparmor.security.beta.kubernetes.io/web: runtime/default
      spec:
        containers:
          - name: web
            image: web:1.0
    good: |
      apiVersion: v1
      kind: Pod
      metadata: {name: web}
      spec:
        containers:
          - name: web
            image: web:1.0
            securityContext:
              appArmorProfile: {type: RuntimeDefault}

  - name: ignored-annotation
    severity: warning
    fix: unsafe
    summary: An annotation does nothing in the target release.
    reason: >-
      The setting that it seems to make is not in force. This covers the annotations for seccomp (from 1.27), unready
      endpoints (from 1.24), critical pods, sysctls, init containers, tolerations and affinity. The first two have a
      fix, which is unsafe because it brings the setting back.
    bad: |
      apiVersion: v1
      kind: Pod
      metadata:
        name: web
        annotations:
          seccomp.security.alpha.kubernetes.io/pod: runtime/default
      spec:
        containers: [{name: web, image: "web:1.0"}]
    good: |
      apiVersion: v1
      kind: Pod
      metadata: {name: web}
      spec:
        securityContext:
          seccompProfile: {type: RuntimeDefault}
        containers: [{name: web, image: "web:1.0"}]

  - name: ingress-class-annotation
    severity: warning
    fix: unsafe
    summary: An Ingress chooses its controller with the annotation kubernetes.io/ingress.class.
    reason: >-
      Controllers are free to ignore the annotation. The fix is unsafe because `ingressClassName` needs an IngressClass of
      that name. Classes that start with `gce` are not reported, since GKE's controller reads only the annotation.
    bad: |
      apiVersion: networking.k8s.io/v1
      kind: Ingress
      metadata:
        name: web
        annotations: {kubernetes.io/ingress.class: nginx}
      spec:
        defaultBackend: {service: {name: web, port: {number: 80}}}
    good: |
      apiVersion: networking.k8s.io/v1
      kind: Ingress
      metadata: {name: web}
      spec:
        ingressClassName: nginx
        defaultBackend: {service: {name: web, port: {number: 80}}}

  - name: deprecated-volume
    severity: warning
    summary: A type of volume is deprecated, or no longer works.
    reason: >-
      The server still accepts it, but once its driver has left Kubernetes the pod never starts: `photonPersistentDisk` in
      1.16, `scaleIO` in 1.22, `flocker`, `quobyte` and `storageos` in 1.25, `glusterfs` in 1.26, `cephfs` and `rbd` in 1.31,
      and `gitRepo` in 1.33. `flexVolume` is only deprecated. Types that Kubernetes hands to a CSI driver are not reported.
    target: pod
    bad: |
      volumes:
        - {name: data, glusterfs: {endpoints: gluster, path: data}}
    good: |
      volumes:
        - {name: data, persistentVolumeClaim: {claimName: data}}

  - name: frozen-registry
    severity: warning
    fix: unsafe
    summary: An image comes from k8s.gcr.io.
    reason: That registry was frozen in April 2023, and gets no new images. The fix is unsafe because a firewall, a mirror or an admission policy may not know the new name.
    target: container
    bad: |
      image: k8s.gcr.io/pause:3.9
    good: |
      image: registry.k8s.io/pause:3.9
