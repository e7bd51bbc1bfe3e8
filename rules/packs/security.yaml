version: 1
checks:
  - name: privileged
    summary: A container is privileged.
    target: container
    cel: '!self.?securityContext.?privileged.orValue(false)'
    path: securityContext.privileged
    message: container {self.name} is privileged
    help: add only the capabilities that it needs
    reason: A privileged container has every capability and every device of its node, so whoever breaks into it owns the node.
    examples:
      bad: |
        securityContext: {privileged: true}
      good: |
        securityContext:
          capabilities: {add: [NET_ADMIN]}

  - name: privilege-escalation
    summary: A container's processes can gain privileges.
    target: container
    when: pod.?os.?name.orValue('') != 'windows' && !self.?securityContext.?privileged.orValue(false)
    cel: '!self.?securityContext.?allowPrivilegeEscalation.orValue(true)'
    path: securityContext.allowPrivilegeEscalation
    message: container {self.name} allows privilege escalation
    help: set securityContext.allowPrivilegeEscalation to false
    reason: Unless it is switched off, any setuid program in the image can make its caller root.
    examples:
      bad: |
        securityContext: {runAsNonRoot: true}
      good: |
        securityContext: {runAsNonRoot: true, allowPrivilegeEscalation: false}

  - name: run-as-root
    summary: A container runs as root, or nothing stops it from doing so.
    target: container
    when: pod.?os.?name.orValue('') != 'windows'
    # -1 stands for the image's own user.
    cel: >-
      [self.?securityContext.?runAsUser.orValue(pod.?securityContext.?runAsUser.orValue(-1))].all(user, user > 0 ||
      (user < 0 && self.?securityContext.?runAsNonRoot.orValue(pod.?securityContext.?runAsNonRoot.orValue(false))))
    path: securityContext.runAsUser
    message: container {self.name} may run as root
    help: set securityContext.runAsNonRoot to true, or runAsUser to a user other than 0
    reason: Root in a container is root on the node for whatever gets out of the container.
    examples:
      bad: |
        securityContext: {runAsUser: 0}
      good: |
        securityContext: {runAsNonRoot: true}

  - name: low-user-id
    summary: A container runs with a user or group ID that its node may also use.
    target: container
    when: pod.?hostUsers.orValue(true)
    # User 0 is for run-as-root to report.
    cel: >-
      [self.?securityContext.?runAsUser.orValue(pod.?securityContext.?runAsUser.orValue(10000))].all(user, user == 0 || (user >= 10000 &&
      self.?securityContext.?runAsGroup.orValue(pod.?securityContext.?runAsGroup.orValue(10000)) >= 10000))
    path: securityContext
    message: container {self.name} runs with a user or group ID below 10000
    help: choose higher IDs, or set hostUsers to false
    reason: A process that gets out of its container can use the files of the node's account with the same ID.
    examples:
      bad: |
        securityContext: {runAsUser: 1000}
      good: |
        securityContext: {runAsUser: 65532, runAsGroup: 65532}

  - name: writable-root
    summary: A container can write to its image's files.
    target: container
    when: pod.?os.?name.orValue('') != 'windows'
    cel: self.?securityContext.?readOnlyRootFilesystem.orValue(false)
    path: securityContext.readOnlyRootFilesystem
    message: container {self.name} has a writable root file system
    help: set securityContext.readOnlyRootFilesystem to true, and mount an emptyDir where it must write
    reason: An intruder who can write there can install tools and replace programs.
    examples:
      bad: |
        securityContext: {runAsNonRoot: true}
      good: |
        securityContext: {runAsNonRoot: true, readOnlyRootFilesystem: true}

  - name: net-raw
    summary: A container keeps the NET_RAW capability.
    target: container
    when: pod.?os.?name.orValue('') != 'windows'
    cel: >-
      self.?securityContext.?capabilities.?drop.orValue([]).exists(c, c in ['ALL', 'all', 'NET_RAW']) &&
      !self.securityContext.capabilities.?add.orValue([]).exists(c, c in ['ALL', 'all', 'NET_RAW'])
    path: securityContext.capabilities
    message: container {self.name} keeps the capability NET_RAW
    help: list ALL under securityContext.capabilities.drop, and add back only what it needs
    reason: Most runtimes grant NET_RAW by default. It lets a process forge packets, and so pose as other pods on its node.
    examples:
      bad: |
        securityContext:
          capabilities: {drop: [MKNOD]}
      good: |
        securityContext:
          capabilities: {drop: [ALL]}

  - name: host-network
    summary: A pod shares its node's network.
    target: pod
    cel: '!self.?hostNetwork.orValue(false)'
    path: hostNetwork
    message: the pod shares the node's network
    help: expose it with a Service
    reason: The pod can reach whatever listens on the node's loopback address, and most network policies do not apply to it.
    examples:
      bad: |
        hostNetwork: true
      good: |
        hostNetwork: false

  - name: host-pid
    summary: A pod shares its node's processes.
    target: pod
    cel: '!self.?hostPID.orValue(false)'
    path: hostPID
    message: the pod shares the node's processes
    help: to share processes only between its own containers, use shareProcessNamespace
    reason: The pod sees every process of the node with its arguments, and may be able to signal or trace it.
    examples:
      bad: |
        hostPID: true
      good: |
        shareProcessNamespace: true

  - name: host-ipc
    summary: A pod shares its node's shared memory and message queues.
    target: pod
    cel: '!self.?hostIPC.orValue(false)'
    path: hostIPC
    message: the pod shares the node's IPC namespace
    reason: The pod can read and write the shared memory of programs on the node.
    examples:
      bad: |
        hostIPC: true
      good: |
        hostIPC: false

  - name: runtime-socket
    summary: A pod mounts the container runtime's socket.
    target: pod
    each: volumes
    cel: "!self.?hostPath.?path.orValue('').matches('/(docker|dockershim|cri-dockerd|containerd|crio|podman)[.]sock$')"
    path: hostPath.path
    message: volume {self.name} is the container runtime's socket
    reason: Whoever can talk to the runtime can start a privileged container, even through a read-only mount.
    examples:
      bad: |
        volumes:
          - {name: docker, hostPath: {path: /var/run/docker.sock}}
      good: |
        volumes:
          - {name: cache, emptyDir: {}}

  - name: sensitive-host-path
    summary: A pod mounts a system folder of its node.
    target: pod
    each: volumes
    when: has(self.hostPath)
    cel: "!self.hostPath.?path.orValue('').matches('^/+(boot|dev|etc|lib|proc|root|run|sys|usr|var|var/lib|var/run|var/lib/kubelet|etc/kubernetes)?/*$')"
    path: hostPath.path
    message: volume {self.name} is the node's {self.hostPath.path}
    help: mount only the file or subfolder that the pod needs
    reason: These folders hold the node's credentials, devices or programs.
    examples:
      bad: |
        volumes:
          - {name: certs, hostPath: {path: /etc}}
      good: |
        volumes:
          - {name: certs, hostPath: {path: /etc/ssl/certs}}

  - name: unsafe-sysctl
    summary: A pod sets a sysctl that can starve its node.
    target: pod
    each: securityContext.sysctls
    cel: "!self.?name.orValue('').matches('^(kernel[./](msg|sem|shm(all|max|mni)$)|fs[./]mqueue[./]|net[./]core[./])')"
    path: name
    message: the sysctl {self.name} is not safely isolated
    reason: These settings let one pod take memory or queues from the whole node, and a kubelet refuses the pod unless it was told to allow them. The pack `pod-security-baseline` is stricter, and allows only a fixed list.
    examples:
      bad: |
        securityContext:
          sysctls: [{name: kernel.msgmax, value: "65536"}]
      good: |
        securityContext:
          sysctls: [{name: net.ipv4.tcp_syncookies, value: "1"}]

  - name: secret-in-env
    summary: An environment variable that is named like a credential has its value in the manifest.
    target: container
    each: env
    when: self.?value.orValue('') != '' && self.?name.orValue('').matches('(?i)(secret|password|passwd|token|(api|access|private|secret)_?key)$')
    # A switch, a path and a reference to another variable are not credentials.
    cel: self.value.matches('^(?i:true|false|yes|no|0|1|/[a-z]+/.*|[$][(].*[)])$')
    path: name
    message: the variable {self.name} has its value in the manifest
    help: keep it in a Secret, and use valueFrom.secretKeyRef
    reason: Everyone who can read the repository or the workload can read the value.
    examples:
      bad: |
        env:
          - name: DB_PASSWORD
            value: swordfish
      good: |
        env:
          - name: DB_PASSWORD
            valueFrom:
              secretKeyRef: {name: db, key: password}

  - name: ssh-port
    summary: A container listens on the SSH port.
    target: container
    each: ports
    cel: self.?containerPort.orValue(0) != 22 || self.?protocol.orValue('TCP') != 'TCP'
    path: containerPort
    message: container {container.name} listens on port 22
    help: use kubectl exec or kubectl debug to get a shell
    reason: An SSH server is a way in that the cluster neither authorizes nor audits.
    examples:
      bad: |
        ports: [{containerPort: 22}]
      good: |
        ports: [{containerPort: 8080}]

  - name: cached-image
    summary: A container may start from an image that its node already has.
    target: container
    cel: self.?imagePullPolicy.orValue('') == 'Always' || self.?image.orValue('').contains('@')
    path: imagePullPolicy
    message: container {self.name} may start from a cached image
    help: set imagePullPolicy to Always, or pin the image by digest
    reason: The registry is not asked, so the node runs whatever the tag meant when it was first pulled, even if that image has since been replaced or withdrawn.
    examples:
      bad: |
        image: web:1.0
      good: |
        image: web:1.0
        imagePullPolicy: Always

  - name: node-port
    summary: A Service opens a port on every node.
    target: Service
    when: object.apiVersion == 'v1'
    cel: self.?spec.?type.orValue('') != 'NodePort'
    path: spec.type
    message: the Service opens a port on every node
    help: use an Ingress, a Gateway or a load balancer
    reason: Anyone who can reach a node can reach the Service, past whatever guards the cluster's front door.
    examples:
      bad: |
        apiVersion: v1
        kind: Service
        metadata: {name: web}
        spec: {type: NodePort, ports: [{port: 80}]}
      good: |
        apiVersion: v1
        kind: Service
        metadata: {name: web}
        spec: {ports: [{port: 80}]}

  - name: wildcard-role
    summary: A role grants every verb, or every resource.
    target: [Role.rbac.authorization.k8s.io, ClusterRole.rbac.authorization.k8s.io]
    each: rules
    cel: "!('*' in self.?verbs.orValue([]) || '*' in self.?resources.orValue([]))"
    message: the rule grants access with a wildcard
    help: list the verbs and resources that are needed
    reason: A wildcard includes verbs such as `escalate` and `impersonate`, and resources that are added later.
    examples:
      bad: |
        apiVersion: rbac.authorization.k8s.io/v1
        kind: Role
        metadata: {name: reader}
        rules: [{apiGroups: [""], resources: [pods], verbs: ["*"]}]
      good: |
        apiVersion: rbac.authorization.k8s.io/v1
        kind: Role
        metadata: {name: reader}
        rules: [{apiGroups: [""], resources: [pods], verbs: [get, list]}]

  - name: cluster-admin
    summary: A binding grants cluster-admin across the cluster.
    target: ClusterRoleBinding.rbac.authorization.k8s.io
    cel: self.?roleRef.?name.orValue('') != 'cluster-admin'
    path: roleRef.name
    message: the binding grants cluster-admin
    help: bind a role that has only what its subjects need
    reason: One leaked token of any subject gives away the whole cluster.
    examples:
      bad: |
        apiVersion: rbac.authorization.k8s.io/v1
        kind: ClusterRoleBinding
        metadata: {name: ci}
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cluster-admin}
      good: |
        apiVersion: rbac.authorization.k8s.io/v1
        kind: ClusterRoleBinding
        metadata: {name: ci}
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}
