# Values that are likely to be valid. A key lists, with spaces between them: Struct.field, a type's name, a
# field's name, or a shape in brackets. The most specific one wins. For a list, give its items.
good:
  (string): [a, b, data]
  (bool): [true, true, false]
  (int): [1, 2, 10]
  (float): [1, 2.5]
  (bytes): [YQ==]
  (quantity): ["1", 500m, 1Gi]
  (intOrString): [1, 80]
  (time): ["2024-01-02T03:04:05Z"]
  (microTime): ["2024-01-02T03:04:05.000000Z"]
  (duration): [1m]
  (any): [{a: b}]

  labels matchLabels nodeSelector selector: [{app: a}]
  annotations: [{example.com/a: b}]
  finalizers: [example.com/a]
  generateName: [a-, a]
  namespace namespaces: [default]
  apiVersion apiVersions: [v1]
  apiGroup apiGroups group: [example.com]
  uid: [3f2b8c1e-0000-4000-8000-000000000001]
  fieldsType: [FieldsV1]
  fieldsV1: [{}]
  ip hostIP loadBalancerIP externalIPs nameservers addresses: [192.0.2.1]
  cidr cidrs except loadBalancerSourceRanges podCIDR podCIDRs: [192.0.2.0/25]
  host hosts hostnames hostname searches externalName server: [a.example.com, a]
  url: ["https://example.com/a"]
  port containerPort hostPort number targetPort: [80, 8080]
  nodePort healthCheckNodePort: [31000]
  mountPath devicePath workingDir: [/a, /b]
  path: [/a, a]
  image reference: ["example.com/a:1"]
  topologyKey topologyKeys: [example.com/zone]
  driver driverName provisioner attacher: [a.example.com]
  loadBalancerClass signerName controller controllerName managedBy conditionType extendedResourceName: [example.com/a]
  expression rule: ["true"]
  messageExpression valueExpression: ["'a'"]
  expirationSeconds nodeAllocatableUpdatePeriodSeconds: [3600]
  timeZone: [Europe/Paris]
  interval timeout scrapeTimeout duration for request backendRequest: [30s]
  divisor: ["1"]
  verbs: [get]
  resources: [pods]
  protocol: [TCP]
  status: ["True"]
  reason: [Because]
  fsType: [ext4]
  gmsaCredentialSpec: ["{}"]
  initiatorName: ["iqn.2001-04.com.example:b"]
  jsonPath specReplicasPath: [.spec.a]
  statusReplicasPath labelSelectorPath: [.status.a]
  trafficDistribution: [PreferClose]
  format: [date-time]
  matchLabelKeys: [revision]
  mismatchLabelKeys: [tenant]

  OwnerReference: [{apiVersion: v1, kind: Pod, name: a, uid: a}]
  ManagedFieldsEntry: [{manager: a, operation: Update, apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {}}]
  LabelSelector: [{matchLabels: {app: a}}, {matchExpressions: [{key: app, operator: In, values: [a]}]}]
  LabelSelectorRequirement: [{key: app, operator: In, values: [a]}, {key: app, operator: Exists}]
  FieldSelectorRequirement: [{key: a, operator: In, values: [a]}]
  NodeSelectorRequirement: [{key: a, operator: In, values: [a]}, {key: a, operator: Gt, values: ["1"]}, {key: a, operator: Exists}]
  NodeSelectorTerm.matchFields: [{key: metadata.name, operator: In, values: [a]}]
  NodeSelectorTerm: [{matchExpressions: [{key: a, operator: In, values: [a]}]}]
  LocalObjectReference ConfigMapEnvSource SecretEnvSource ConfigMapProjection SecretProjection ConfigMapVolumeSource: [{name: a}]
  ConfigMapKeySelector SecretKeySelector: [{name: a, key: a}]
  SecretReference: [{name: a, namespace: default}]
  Container: [{name: other, image: a}]
  EnvVar: [{name: A, value: a}, {name: B, valueFrom: {fieldRef: {fieldPath: metadata.name}}}]
  EnvFromSource: [{configMapRef: {name: a}}, {secretRef: {name: a}}]
  ObjectFieldSelector: [{fieldPath: metadata.name}]
  ResourceFieldSelector: [{containerName: main, resource: limits.cpu}]
  KeyToPath: [{key: a, path: a}]
  DownwardAPIVolumeFile: [{path: a, fieldRef: {fieldPath: metadata.labels}}]
  Probe: [{httpGet: {port: 80}}, {exec: {command: [a]}}, {tcpSocket: {port: 80}}]
  LifecycleHandler: [{httpGet: {port: 80}}, {exec: {command: [a]}}]
  ExecAction: [{command: [a]}]
  Capability: [NET_ADMIN, ALL, CAP_SYS_ADMIN]
  SeccompProfile AppArmorProfile: [{type: RuntimeDefault}, {type: Localhost, localhostProfile: a}]
  Sysctl: [{name: kernel.shm_rmid_forced, value: "1"}, {name: net.core.somaxconn, value: "1"}]
  Toleration DeviceToleration: [{key: a, operator: Exists}, {key: a, value: a, effect: NoExecute, tolerationSeconds: 1}]
  TopologySpreadConstraint: [{maxSkew: 1, topologyKey: a, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: a}}}]
  PodAffinityTerm: [{topologyKey: a, labelSelector: {matchLabels: {app: a}}}]
  HostAlias: [{ip: 192.0.2.1, hostnames: [a]}]
  PodDNSConfigOption: [{name: ndots, value: "2"}]
  PodSpec.hostname PodSpec.subdomain EndpointAddress.hostname Endpoint.hostname: [a]
  PodResourceClaim: [{name: device, resourceClaimName: a}]
  ContainerResizePolicy: [{resourceName: cpu, restartPolicy: NotRequired}]
  VolumeMount: [{name: data, mountPath: /other}]
  SecretVolumeSource: [{secretName: a}]
  HostPathVolumeSource LocalVolumeSource: [{path: /a}]
  NFSVolumeSource: [{server: a, path: /a}]
  ISCSIVolumeSource ISCSIPersistentVolumeSource: [{targetPortal: "a:3260", iqn: "iqn.2001-04.com.example:a", lun: 0, secretRef: {name: a}}]
  FCVolumeSource: [{targetWWNs: [a], lun: 1}, {wwids: [a]}]
  FlockerVolumeSource: [{datasetName: a}, {datasetUUID: a}]
  QuobyteVolumeSource: [{registry: "a:7861", volume: a}]
  AzureDiskVolumeSource: [{diskName: a, diskURI: "https://example.com/a.vhd"}, {diskName: a, kind: Managed, diskURI: /subscriptions/a}]
  ScaleIOVolumeSource ScaleIOPersistentVolumeSource: [{gateway: a, system: a, volumeName: a, secretRef: {name: a}}]
  StorageOSVolumeSource StorageOSPersistentVolumeSource: [{volumeName: a}]
  StorageOSPersistentVolumeSource.secretRef: [{name: a, namespace: a}]
  ImageVolumeSource: [{reference: a}]
  EphemeralVolumeSource: [{volumeClaimTemplate: {spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}}]
  VolumeProjection: [{secret: {name: a, items: [{key: a, path: a}]}}, {serviceAccountToken: {path: token}}]
  ServiceAccountTokenProjection: [{path: token}]
  VolumeResourceRequirements.limits: [{storage: 2Gi}]
  TypedLocalObjectReference TypedObjectReference: [{kind: PersistentVolumeClaim, name: a}, {apiGroup: example.com, kind: A, name: a}]
  VolumeNodeAffinity: [{required: {nodeSelectorTerms: [{matchExpressions: [{key: a, operator: Exists}]}]}}]
  NodeConfigSource: [{configMap: {name: a, namespace: a, kubeletConfigKey: a}}]
  NodeSpec.externalID: [a]
  MatchCondition Variable: [{name: other, expression: "true"}]
  ParamKind: [{apiVersion: v1, kind: ConfigMap}]
  NamedRuleWithOperations RuleWithOperations: [{operations: [CREATE], apiGroups: [""], apiVersions: [v1], resources: [pods]}]
  Validation.reason: [Forbidden, Invalid]
  DeviceSelector: [{cel: {expression: "device.driver == 'a.example.com'"}}]
  OpaqueDeviceConfiguration: [{driver: a.example.com, parameters: {a: b}}]
  JSONSchemaProps:
    - {type: string}
    - {type: integer}
    - {type: array, items: {type: string}}
    - {type: object, properties: {a: {type: string}}}
    - {x-kubernetes-int-or-string: true}
    - {x-kubernetes-preserve-unknown-fields: true}
  JSONSchemaProps.allOf JSONSchemaProps.anyOf JSONSchemaProps.oneOf JSONSchemaProps.not: [{required: [a]}, {minLength: 1}, {properties: {a: {minLength: 1}}}]
  JSONSchemaProps.type CustomResourceColumnDefinition.type: [string, integer, number, boolean, object, array]
  JSONSchemaProps.default JSONSchemaProps.enum JSONSchemaProps.example: [a, 1, {}, [], {a: a}]
  JSONSchemaProps.x-kubernetes-list-type: [atomic, set, map]
  JSONSchemaProps.x-kubernetes-map-type: [atomic, granular]
  ValidationRule.fieldPath: [.a]

# Values that are likely to be at or past a limit, by shape.
odd:
  any: [a, "1", 1, 1.5, true, "true", [], [a], [1], [{}], {}, {a: b}]
  string:
    [" ", A, Aa, a_b, a b, -a, a-, a.b, a..b, .a, a., a/b, a/b/c, /a, ../a, a/../b, "..", ".", a%b, "1", 1a, "*", "*.example.com", é, "a:b", a=b, "a,b",
     example.com/a, kubernetes.io/a, Example.com/A, "system:a", system-a, 192.0.2.1, "a\nb", $(A), data, main, default, None]
  affix: [" ", ".", /, "-", _, "*", ":", "..", "\n", é, A, "1", "%"]
  key:
    [example.com/a, kubernetes.io/a, k8s.io/a, a/b/c, /a, a/, Example.com/a, example.com/A_b, "..a", ".", a.b, beta.kubernetes.io/os, beta.kubernetes.io/arch,
     failure-domain.beta.kubernetes.io/zone, node-role.kubernetes.io/master, kubernetes.io/metadata.name, job-name, controller-uid, batch.kubernetes.io/job-name]
  resourceName:
    [cpu, memory, storage, ephemeral-storage, hugepages-2Mi, hugepages-1Gi, hugepages-a, example.com/gpu, requests.example.com/gpu, kubernetes.io/a, gpu, CPU, pods,
     services, requests.cpu, limits.memory, requests.storage, requests.hugepages-2Mi, count/pods, services.nodeports, attachable-volumes-a, a b, ""]
  int: [-2147483649, -1, -1, 0, 0, 1, 2, 31, 64, 101, 256, 512, 599, 1801, 3601, 10001, 65535, 65536, 86401, 100001, 1000000001, 2147483647, 2147483648, 4294967297]
  float: [-1, 0, 0.5, 1.0e+20]
  bytes: ["", YQ, "not base64", YQ==, "YQ==\n", e30=, _-8=]
  quantity: ["0", "-1", 1m, 1500m, 100n, "0.0001", "0.5", "1.5", 2, 0.1, 1Ki, 2Mi, 3Mi, 1.1Gi, 100G, 1e3, 1E, 9Ei, 1K, 1gi, 1MB, "", " 1", 1 Gi]
  intOrString: [-1, 0, 1, 101, 65535, 65536, "", "0", "80", 0%, 1%, 100%, 101%, -1%, 1.5%, "%", http, HTTP, a-b, a--b, a_b, abcdefghijklmnop]
  time: ["", "2024-01-02", "2024-01-02T03:04:05", "2024-13-02T03:04:05Z", "2024-01-02T03:04:05.5+01:00", "0001-01-01T00:00:00Z"]
  microTime: ["", "2024-01-02T03:04:05Z", "2024-01-02T03:04:05.000Z", "2024-01-02T03:04:05.000000+01:00", "0001-01-01T00:00:00.000000Z"]
  duration: ["", "1", -1s, 1d]
  annotations:
    - {kubernetes.io/config.mirror: a}
    - {controller.kubernetes.io/pod-deletion-cost: "1"}
    - {controller.kubernetes.io/pod-deletion-cost: "+1"}
    - {scheduler.alpha.kubernetes.io/tolerations: a}
    - {scheduler.alpha.kubernetes.io/tolerations: '[{"key":"a b"}]'}
    - {scheduler.alpha.kubernetes.io/taints: '[{"key":"a"}]'}
    - {scheduler.alpha.kubernetes.io/preferAvoidPods: a}
    - {scheduler.alpha.kubernetes.io/critical-pod: ""}
    - {seccomp.security.alpha.kubernetes.io/pod: runtime/default}
    - {seccomp.security.alpha.kubernetes.io/pod: localhost/../a}
    - {container.seccomp.security.alpha.kubernetes.io/main: a}
    - {container.apparmor.security.beta.kubernetes.io/main: unconfined}
    - {container.apparmor.security.beta.kubernetes.io/main: a}
    - {container.apparmor.security.beta.kubernetes.io/nonesuch: runtime/default}
    - {kubernetes.io/ingress.class: b}
    - {service.beta.kubernetes.io/load-balancer-source-ranges: 192.0.2.0/24}
    - {service.beta.kubernetes.io/load-balancer-source-ranges: a}
    - {service.kubernetes.io/topology-aware-hints: auto, service.kubernetes.io/topology-mode: Disabled}
    - {volume.beta.kubernetes.io/storage-class: A b}
    - {volume.beta.kubernetes.io/mount-options: a}
    - {kubernetes.io/enforce-mountable-secrets: "true"}
    - {api-approved.kubernetes.io: a}
    - {deprecated.daemonset.template.generation: a}
    - {deprecated.deployment.rollback.to: a}
    - {autoscaling.alpha.kubernetes.io/metrics: '[{"type":"Pods"}]'}

# Likewise for the fields whose name has one of the words in the key.
oddByName:
  ip address nameserver:
    [192.0.2.256, 192.0.2, 192.0.02.1, 0.0.0.0, 127.0.0.1, 169.254.1.1, 224.0.0.1, 192.0.2.0/24, "2001:db8::1", "2001:DB8::1", "2001:db8:0::1", "::", "::1",
     "::ffff:192.0.2.1", "fe80::1", "fe80::1%a", None, a.example.com]
  cidr range except:
    [192.0.2.0, 192.0.2.0/33, 192.0.2.1/24, 192.0.2.0/24, 192.0.2.0/26, 192.0.02.0/24, 192.0.2.0/024, " 192.0.2.0/24", 198.51.100.0/24, 0.0.0.0/0, "2001:db8::/64",
     "2001:DB8::/64", "2001:db8::1/64", "::ffff:192.0.2.0/120"]
  host search external domain: ["*.example.com", "a.*.com", "*", "*a.example.com", example.com., Example.com, _a.example.com, "example.com:80", 192.0.2.1, "."]
  path directory dir: [/, a, /a, /a/, //a, /a/./b, /a/../b, /a/.., ../a, ..a, a/.., ./a, /a%2fb, /a b, /*, "*", /a/*, /a*b, "c:\\a", /data, "/a:b", .spec, .status.a, "spec.a", ".spec.a[0]", .metadata.name, .spec.nonesuch]
  fieldPath:
    [metadata.namespace, metadata.uid, metadata.labels, metadata.annotations, "metadata.labels['a']", "metadata.labels['a b']", "metadata.annotations['A.com/a']", "metadata.name['a']",
     spec.nodeName, spec.host, spec.serviceAccountName, spec.restartPolicy, spec.schedulerName, status.phase, status.hostIP, status.hostIPs, status.podIP, status.podIPs]
  resource: [limits.memory, requests.cpu, requests.ephemeral-storage, limits.hugepages-2Mi, limits.example.com/gpu, memory, "*", "*/*", pods/*, "*/status", pods/log]
  url uri: ["http://example.com", "https://", "https://a@example.com", "https://example.com?a", "https://example.com#a", example.com, "https://example.com:a", /a, /a/*, "*", /a*b]
  port: [0, -1, 65535, 65536, 80, 10250, 30000]
  schedule:
    ["* * * *", "* * * * * *", "60 * * * *", "*/0 * * * *", "5-1 * * * *", "0 0 31 2 *", "0 0 * * 7", "0 0 ? JAN MON", "@daily", "@every 1h", "@every a", "@reboot",
     "TZ=UTC 0 0 * * *", "CRON_TZ=UTC 0 0 * * *"]
  zone: [UTC, Local, utc, Etc/GMT+1, Europe/Nowhere, europe/paris, "+01:00", ../UTC]
  expression rule:
    ["false", "1", "'a'", "null", "1 +", " ", nonesuch, "1 + 'a'", object.metadata.name, "object.spec.a == 1", "params.a == 1", "variables.a", "variables.nonesuch",
     "request.operation == 'CREATE'", "namespaceObject.metadata.name == 'a'", "authorizer.path('/').check('get').allowed()", "self.a == 'a'", "self.nonesuch == 1", "self == oldSelf",
     "self.size() > 0", "self.all(x, self.all(y, x == y))", "'a'.matches('(')", "isIP('a')", "isQuantity('1')", "isSemver('1.0.0')", "[1, 'a'].size() == 2", "device.attributes['a'].b", device.nonesuch]
  pattern: ["(", "^a$", "(?=a)", "\\d+", "a{2,1}"]
  format: [int32, byte, date, password, uuid, nonesuch]
  version: [v1, v2, v1beta1, V1, apps/v1, a/b/c, /v1, apps/, "*", 1.0.0, "1.0", v1.0.0]
  group: ["", "*", apps, rbac.authorization.k8s.io, example.k8s.io, example, Example.com]
  kind: [User, Group, ServiceAccount, Role, ClusterRole, Event, Node, ReplicationController, PersistentVolumeClaim, pod]
  signer: [kubernetes.io/legacy-unknown, kubernetes.io/kubelet-serving, example/a, example.com/, example.com/a/b, example.com/a.B]
  index: ["0", 0-1, "0,2", 1-0, "1,1", 0-9, 0-1-2, a, ","]
  user: [a\b, a\b\c, a.b\c, 'a\', a@b, ". ."]
  iqn initiator: [iqn.a, eui.0123456789abcdef, eui.a, naa.0123456789abcdef0123456789abcdef, naa.a]
  profile: [/a, ../a, " a"]
  mode: [0, 511, 512]
  divisor: [1m, 1k, 1Mi, 2, 1Ei]
  message: ["a\nb", " "]
