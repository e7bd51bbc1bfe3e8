# Small valid objects to grow from: one for each kind, and more where fields are valid only together.
# A seed serves every version of its kind, less the fields that a version or release lacks.
apiVersion: v1
kind: Pod
metadata: {name: a}
spec: {containers: [{name: main, image: a}]}
---
apiVersion: v1
kind: Pod
metadata: {name: a}
spec:
  containers: [{name: main, image: a, volumeMounts: [{name: data, mountPath: /data}]}]
  volumes: [{name: data, emptyDir: {}}]
---
apiVersion: v1
kind: Pod
metadata: {name: a}
spec:
  securityContext: {runAsUser: 1, runAsGroup: 1, supplementalGroups: [1], seLinuxOptions: {level: s0}, seLinuxChangePolicy: Recursive}
  tolerations: [{key: a, value: a}]
  containers: [{name: main, image: a, env: [{name: A, value: a}], securityContext: {runAsUser: 1}}]
---
apiVersion: v1
kind: Pod
metadata: {name: a}
spec:
  containers:
    - name: main
      image: a
      securityContext: {privileged: true}
      volumeDevices: [{name: block, devicePath: /dev/a}]
      volumeMounts: [{name: data, mountPath: /data, mountPropagation: Bidirectional}, {name: data, mountPath: /b, readOnly: true, recursiveReadOnly: Enabled}]
  volumes: [{name: block, persistentVolumeClaim: {claimName: a}}, {name: data, hostPath: {path: /a}}]
---
apiVersion: v1
kind: Pod
metadata: {name: a}
spec:
  initContainers: [{name: first, image: a, resources: {requests: {cpu: 100m}}}]
  containers:
    - name: main
      image: a
      ports: [{name: http, containerPort: 80, hostPort: 80}]
      resources: {requests: {cpu: 100m, memory: 64Mi}, limits: {cpu: "1", memory: 64Mi, hugepages-2Mi: 4Mi, example.com/gpu: "1"}}
---
apiVersion: v1
kind: Pod
metadata: {name: a}
spec:
  initContainers: [{name: sidecar, image: a, restartPolicy: Always, readinessProbe: {tcpSocket: {port: 80}}}]
  containers: [{name: main, image: a, resources: {requests: {cpu: 100m}, limits: {memory: 64Mi}}}]
  resources: {requests: {cpu: 200m}, limits: {cpu: "1", memory: 1Gi}}
---
apiVersion: v1
kind: Pod
metadata: {name: a}
spec:
  containers: [{name: main, image: a, resources: {claims: [{name: device}]}}]
  resourceClaims: [{name: device, resourceClaimTemplateName: a}]
---
apiVersion: v1
kind: Pod
metadata: {name: a}
spec:
  hostNetwork: true
  dnsPolicy: None
  dnsConfig: {nameservers: [192.0.2.1]}
  containers: [{name: main, image: a, ports: [{containerPort: 80}], livenessProbe: {httpGet: {port: 80}}}]
---
apiVersion: v1
kind: Pod
metadata: {name: a}
spec:
  os: {name: windows}
  hostNetwork: true
  securityContext: {windowsOptions: {hostProcess: true}}
  containers: [{name: main, image: a, securityContext: {windowsOptions: {runAsUserName: a}}}]
---
apiVersion: v1
kind: Pod
metadata: {name: a}
spec:
  os: {name: linux}
  hostUsers: false
  securityContext: {seccompProfile: {type: Localhost, localhostProfile: a}}
  containers: [{name: main, image: a, securityContext: {procMount: Unmasked, allowPrivilegeEscalation: false, appArmorProfile: {type: Localhost, localhostProfile: a}}}]
---
apiVersion: v1
kind: Pod
metadata: {name: a, labels: {app: a, revision: a}}
spec:
  containers: [{name: main, image: a, env: [{name: A, valueFrom: {resourceFieldRef: {resource: limits.memory}}}]}]
  volumes:
    - name: data
      projected:
        sources:
          - {configMap: {name: a, items: [{key: a, path: c}]}}
          - {downwardAPI: {items: [{path: d, resourceFieldRef: {containerName: main, resource: limits.cpu}}]}}
---
apiVersion: v1
kind: Pod
metadata: {name: a}
spec:
  serviceAccountName: a
  containers: [{name: main, image: a}]
  volumes: [{name: data, projected: {sources: [{serviceAccountToken: {path: token}}]}}]
---
apiVersion: v1
kind: PodTemplate
metadata: {name: a}
template: {metadata: {labels: {app: a}}, spec: {containers: [{name: main, image: a}]}}
---
apiVersion: v1
kind: ReplicationController
metadata: {name: a}
spec:
  selector: {app: a}
  template: {metadata: {labels: {app: a}}, spec: {restartPolicy: Always, containers: [{name: main, image: a}]}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: a}
spec:
  selector: {matchLabels: {app: a}}
  template: {metadata: {labels: {app: a}}, spec: {restartPolicy: Always, containers: [{name: main, image: a}]}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: a}
spec:
  strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}
  selector: {matchExpressions: [{key: app, operator: In, values: [a]}]}
  template: {metadata: {labels: {app: a}}, spec: {restartPolicy: Always, containers: [{name: main, image: a}]}}
---
apiVersion: apps/v1
kind: ReplicaSet
metadata: {name: a}
spec:
  selector: {matchLabels: {app: a}}
  template: {metadata: {labels: {app: a}}, spec: {restartPolicy: Always, containers: [{name: main, image: a}]}}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: a}
spec:
  selector: {matchLabels: {app: a}}
  template: {metadata: {labels: {app: a}}, spec: {restartPolicy: Always, containers: [{name: main, image: a}]}}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: a}
spec:
  updateStrategy: {rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}
  selector: {matchLabels: {app: a}}
  template: {metadata: {labels: {app: a}}, spec: {restartPolicy: Always, containers: [{name: main, image: a}]}}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: a}
spec:
  selector: {matchLabels: {app: a}}
  template: {metadata: {labels: {app: a}}, spec: {restartPolicy: Always, containers: [{name: main, image: a}]}}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: a}
spec:
  updateStrategy: {type: RollingUpdate, rollingUpdate: {partition: 1}}
  selector: {matchLabels: {app: a}}
  template: {metadata: {labels: {app: a}}, spec: {restartPolicy: Always, containers: [{name: main, image: a, volumeMounts: [{name: data, mountPath: /data}]}]}}
  volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}]
---
apiVersion: apps/v1
kind: ControllerRevision
metadata: {name: a}
revision: 1
data: {a: b}
---
apiVersion: batch/v1
kind: Job
metadata: {name: a}
spec:
  template: {spec: {restartPolicy: Never, containers: [{name: main, image: a}]}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: a}
spec:
  manualSelector: true
  selector: {matchLabels: {app: a}}
  template: {metadata: {labels: {app: a}}, spec: {restartPolicy: OnFailure, containers: [{name: main, image: a}]}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: a}
spec:
  completionMode: Indexed
  completions: 3
  parallelism: 2
  backoffLimitPerIndex: 1
  maxFailedIndexes: 1
  successPolicy: {rules: [{succeededIndexes: 0-1, succeededCount: 1}]}
  podFailurePolicy:
    rules:
      - {action: FailJob, onExitCodes: {containerName: main, operator: In, values: [1, 2]}}
      - {action: Ignore, onPodConditions: [{type: DisruptionTarget, status: "True"}]}
  template: {spec: {restartPolicy: Never, containers: [{name: main, image: a}]}}
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: a}
spec:
  schedule: 0 * * * *
  jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: a}]}}}}
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: a}
spec:
  schedule: "@daily"
  jobTemplate:
    spec:
      completionMode: Indexed
      completions: 3
      backoffLimitPerIndex: 1
      successPolicy: {rules: [{succeededCount: 1}]}
      podFailurePolicy: {rules: [{action: FailIndex, onExitCodes: {operator: NotIn, values: [0]}}]}
      template: {spec: {restartPolicy: Never, containers: [{name: main, image: a}]}}
---
apiVersion: v1
kind: Service
metadata: {name: a}
spec: {ports: [{port: 80}]}
---
apiVersion: v1
kind: Service
metadata: {name: a}
spec: {clusterIP: None, clusterIPs: [None], ipFamilies: [IPv4], selector: {app: a}}
---
apiVersion: v1
kind: Service
metadata: {name: a}
spec:
  type: NodePort
  sessionAffinity: ClientIP
  sessionAffinityConfig: {clientIP: {timeoutSeconds: 60}}
  ports: [{name: a, port: 80, nodePort: 31001}, {name: b, port: 81, targetPort: http}]
---
apiVersion: v1
kind: Service
metadata: {name: a}
spec: {type: LoadBalancer, externalTrafficPolicy: Local, allocateLoadBalancerNodePorts: true, clusterIP: 10.96.0.20, ports: [{name: a, port: 80}, {name: b, port: 81}]}
---
apiVersion: v1
kind: Service
metadata: {name: a}
spec: {type: ExternalName, externalName: a.example.com}
---
apiVersion: v1
kind: Endpoints
metadata: {name: a}
subsets: [{addresses: [{ip: 192.0.2.1}], ports: [{name: a, port: 80}]}]
---
apiVersion: v1
kind: ConfigMap
metadata: {name: a}
data: {a: a}
binaryData: {b: YQ==}
---
apiVersion: v1
kind: Secret
metadata: {name: a}
data: {a: YQ==}
---
apiVersion: v1
kind: Secret
metadata: {name: a}
type: kubernetes.io/dockerconfigjson
stringData: {.dockerconfigjson: "{}"}
---
apiVersion: v1
kind: Secret
metadata: {name: a}
type: kubernetes.io/dockercfg
data: {.dockercfg: e30=}
---
apiVersion: v1
kind: Secret
metadata: {name: a}
type: kubernetes.io/basic-auth
stringData: {username: a}
---
apiVersion: v1
kind: Secret
metadata: {name: a}
type: kubernetes.io/ssh-auth
data: {ssh-privatekey: YQ==}
---
apiVersion: v1
kind: Secret
metadata: {name: a}
type: kubernetes.io/tls
data: {tls.crt: YQ==, tls.key: YQ==}
---
apiVersion: v1
kind: Secret
metadata: {name: a, annotations: {kubernetes.io/service-account.name: a}}
type: kubernetes.io/service-account-token
---
{apiVersion: v1, kind: ServiceAccount, metadata: {name: a}}
---
{apiVersion: v1, kind: Namespace, metadata: {name: a}}
---
{apiVersion: v1, kind: Node, metadata: {name: a}}
---
{apiVersion: v1, kind: Binding, metadata: {name: a}, target: {kind: Node, name: a}}
---
apiVersion: v1
kind: LimitRange
metadata: {name: a}
spec:
  limits:
    - {type: Container, min: {cpu: 100m}, max: {cpu: "2"}, default: {cpu: "1"}, defaultRequest: {cpu: 500m}, maxLimitRequestRatio: {cpu: "4"}}
---
apiVersion: v1
kind: LimitRange
metadata: {name: a}
spec: {limits: [{type: Pod, max: {memory: 1Gi}}, {type: PersistentVolumeClaim, min: {storage: 1Gi}}]}
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: a}
spec: {hard: {pods: "1"}, scopes: [Terminating], scopeSelector: {matchExpressions: [{scopeName: PriorityClass, operator: In, values: [a]}]}}
---
{apiVersion: v1, kind: ResourceQuota, metadata: {name: a}, spec: {hard: {requests.cpu: "1", limits.cpu: "2"}}}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: a}
spec: {capacity: {storage: 1Gi}, accessModes: [ReadWriteOnce], hostPath: {path: /a}}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: a}
spec: {capacity: {storage: 1Gi}, accessModes: [ReadWriteOnce], csi: {driver: a.example.com, volumeHandle: a}}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: a}
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteOnce]
  local: {path: /a}
  nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: a, operator: Exists}]}]}}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: a}
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
---
apiVersion: v1
kind: Event
metadata: {name: a, namespace: default}
involvedObject: {kind: Pod, name: a, namespace: default}
---
apiVersion: v1
kind: Event
metadata: {name: a, namespace: default}
involvedObject: {kind: Node, name: a}
eventTime: "2024-01-02T03:04:05.000000Z"
reportingComponent: a
reportingInstance: a
action: a
reason: a
---
apiVersion: events.k8s.io/v1
kind: Event
metadata: {name: a, namespace: default}
regarding: {kind: Pod, name: a, namespace: default}
eventTime: "2024-01-02T03:04:05.000000Z"
series: {count: 2, lastObservedTime: "2024-01-02T03:04:06.000000Z"}
reportingController: a
reportingInstance: a
action: a
reason: a
type: Normal
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: a}
spec: {maxReplicas: 3, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: a}}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: a}
spec:
  maxReplicas: 3
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: a}
  metrics:
    - {type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 50}}}
    - {type: Pods, pods: {metric: {name: a}, target: {type: AverageValue, averageValue: "1"}}}
    - {type: Object, object: {metric: {name: a}, describedObject: {apiVersion: v1, kind: Service, name: a}, target: {type: Value, value: "1"}}}
    - {type: External, external: {metric: {name: a}, target: {type: Value, value: "1"}}}
  behavior: {scaleUp: {policies: [{type: Pods, value: 1, periodSeconds: 60}]}}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: a}
spec:
  maxReplicas: 3
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: a}
  metrics: [{type: ContainerResource, containerResource: {name: cpu, container: a, target: {type: Utilization, averageUtilization: 50}}}]
---
apiVersion: autoscaling/v2beta1
kind: HorizontalPodAutoscaler
metadata: {name: a}
spec:
  maxReplicas: 3
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: a}
  metrics:
    - {type: Resource, resource: {name: cpu, targetAverageUtilization: 50}}
    - {type: Pods, pods: {metricName: a, targetAverageValue: "1"}}
    - {type: Object, object: {metricName: a, target: {kind: Service, name: a}, targetValue: "1"}}
    - {type: External, external: {metricName: a, targetValue: "1"}}
---
{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: a}, spec: {minAvailable: 1}}
---
{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: a}, spec: {maxUnavailable: 10%}}
---
apiVersion: policy/v1beta1
kind: PodSecurityPolicy
metadata: {name: a}
spec: {seLinux: {rule: RunAsAny}, runAsUser: {rule: RunAsAny}, supplementalGroups: {rule: RunAsAny}, fsGroup: {rule: RunAsAny}}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: a}
spec:
  tls: [{hosts: [a.example.com], secretName: a}]
  rules: [{host: a.example.com, http: {paths: [{path: /a, pathType: Prefix, backend: {service: {name: a, port: {number: 80}}}}]}}]
---
{apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: a}, spec: {defaultBackend: {service: {name: a, port: {name: http}}}}}
---
apiVersion: networking.k8s.io/v1beta1
kind: Ingress
metadata: {name: a}
spec: {rules: [{host: a.example.com, http: {paths: [{path: /a, backend: {serviceName: a, servicePort: 80}}]}}]}
---
apiVersion: networking.k8s.io/v1
kind: IngressClass
metadata: {name: a}
spec: {controller: example.com/a, parameters: {kind: A, name: a, scope: Namespace, namespace: a}}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: a}
spec:
  podSelector: {}
  ingress: [{from: [{podSelector: {}}], ports: [{port: 80, endPort: 90}]}]
  egress: [{to: [{ipBlock: {cidr: 192.0.2.0/24, except: [192.0.2.0/25]}}]}]
---
{apiVersion: networking.k8s.io/v1, kind: IPAddress, metadata: {name: 192.0.2.1}, spec: {parentRef: {resource: services, name: a}}}
---
{apiVersion: networking.k8s.io/v1, kind: ServiceCIDR, metadata: {name: a}, spec: {cidrs: [192.0.2.0/24, "2001:db8::/112"]}}
---
apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
metadata: {name: a}
addressType: IPv4
endpoints: [{addresses: [192.0.2.1]}]
ports: [{name: a, port: 80}]
---
{apiVersion: discovery.k8s.io/v1, kind: EndpointSlice, metadata: {name: a}, addressType: IPv6, endpoints: [{addresses: ["2001:db8::1"]}]}
---
{apiVersion: discovery.k8s.io/v1, kind: EndpointSlice, metadata: {name: a}, addressType: FQDN, endpoints: [{addresses: [a.example.com]}]}
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: a}, rules: [{verbs: [get], apiGroups: [""], resources: [pods]}]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: a}
rules: [{verbs: [get], apiGroups: [""], resources: [pods]}, {verbs: [get], nonResourceURLs: [/a]}]
aggregationRule: {clusterRoleSelectors: [{matchLabels: {app: a}}]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: a}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: a}
subjects: [{kind: ServiceAccount, name: a}, {kind: User, name: a, apiGroup: rbac.authorization.k8s.io}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: a}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: a}
subjects: [{kind: ServiceAccount, name: a, namespace: a}, {kind: Group, name: a, apiGroup: rbac.authorization.k8s.io}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: a}
webhooks:
  - {name: a.example.com, sideEffects: None, admissionReviewVersions: [v1], clientConfig: {service: {name: a, namespace: a}}}
  - {name: b.example.com, sideEffects: None, admissionReviewVersions: [v1], clientConfig: {url: "https://example.com"}}
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata: {name: a}
webhooks:
  - {name: a.example.com, sideEffects: None, admissionReviewVersions: [v1], clientConfig: {service: {name: a, namespace: a}}}
  - {name: b.example.com, sideEffects: None, admissionReviewVersions: [v1], clientConfig: {url: "https://example.com"}}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: a}
spec:
  matchConstraints: {resourceRules: [{operations: [CREATE], apiGroups: [""], apiVersions: [v1], resources: [pods]}]}
  variables: [{name: a, expression: "true"}]
  validations: [{expression: variables.a}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: a}
spec: {policyName: a, validationActions: [Deny], paramRef: {name: a, parameterNotFoundAction: Deny}}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: a}
spec: {policyName: a, validationActions: [Warn, Audit], paramRef: {selector: {}, parameterNotFoundAction: Allow}}
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicy
metadata: {name: a}
spec:
  matchConstraints: {resourceRules: [{operations: [CREATE], apiGroups: [""], apiVersions: [v1], resources: [pods]}]}
  reinvocationPolicy: Never
  mutations:
    - {patchType: ApplyConfiguration, applyConfiguration: {expression: "Object{}"}}
    - {patchType: JSONPatch, jsonPatch: {expression: "[JSONPatch{op: 'remove', path: '/a'}]"}}
---
{apiVersion: admissionregistration.k8s.io/v1, kind: MutatingAdmissionPolicyBinding, metadata: {name: a}, spec: {policyName: a}}
---
apiVersion: apiregistration.k8s.io/v1
kind: APIService
metadata: {name: v1.example.com}
spec: {group: example.com, version: v1, groupPriorityMinimum: 1, versionPriority: 1, caBundle: YQ==, service: {name: a, namespace: a}}
---
apiVersion: apiregistration.k8s.io/v1
kind: APIService
metadata: {name: v1.example.com}
spec: {group: example.com, version: v1, groupPriorityMinimum: 1, versionPriority: 1}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: shelves.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {plural: shelves, kind: Shelf}
  versions:
    - name: v1
      served: true
      storage: true
      additionalPrinterColumns: [{name: a, type: string, jsonPath: .spec.a}]
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              x-kubernetes-validations: [{rule: "self.a != 'b'"}, {rule: "oldSelf == oldSelf", optionalOldSelf: true}]
              properties:
                a: {type: string, default: a}
                b:
                  type: array
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [a]
                  items: {type: object, required: [a], properties: {a: {type: integer}}}
                c: {type: object, additionalProperties: {type: string}}
                d: {type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: shelves.example.com}
spec:
  group: example.com
  scope: Cluster
  names: {plural: shelves, kind: Shelf}
  conversion: {strategy: Webhook, webhook: {conversionReviewVersions: [v1], clientConfig: {service: {name: a, namespace: a}}}}
  versions:
    - name: v1
      served: true
      storage: true
      selectableFields: [{jsonPath: .a}]
      schema: {openAPIV3Schema: {type: object, properties: {a: {type: string}}}}
    - {name: v2, served: true, storage: false, deprecated: true, schema: {openAPIV3Schema: {type: object}}}
---
{apiVersion: authentication.k8s.io/v1, kind: TokenReview, spec: {token: a}}
---
{apiVersion: authentication.k8s.io/v1, kind: SelfSubjectReview}
---
{apiVersion: authorization.k8s.io/v1, kind: SubjectAccessReview, spec: {user: a, resourceAttributes: {verb: get}}}
---
{apiVersion: authorization.k8s.io/v1, kind: SelfSubjectAccessReview, spec: {nonResourceAttributes: {verb: get}}}
---
{apiVersion: authorization.k8s.io/v1, kind: SelfSubjectRulesReview, spec: {namespace: default}}
---
{apiVersion: authorization.k8s.io/v1, kind: LocalSubjectAccessReview, metadata: {namespace: default}, spec: {user: a, resourceAttributes: {namespace: default}}}
---
apiVersion: certificates.k8s.io/v1
kind: CertificateSigningRequest
metadata: {name: a}
spec:
  signerName: example.com/a
  usages: [client auth]
  request: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0KTUlHUk1FVUNBUUF3RWpFUU1BNEdBMVVFQXd3SFpYaGhiWEJzWlRBcU1BVUdBeXRsY0FNaEFHa0FhTTk2WGhiRApZM2o5S3Q4T084UXRrb0JVdUhtUGkwdDRoRkhhajU1dG9BQXdCUVlESzJWd0EwRUE1VGVSNVJheEpnK3Z5OFhZCmQ4NzhoUG5tN1RXWGV1TERSN25XMkc1WHkzZktvdVZKcjVleFMvK0VQWExSa29PS0R5NVJOK3dueklVZU5BclgKVmRIMERBPT0KLS0tLS1FTkQgQ0VSVElGSUNBVEUgUkVRVUVTVC0tLS0tCg==
---
{apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: a}}
---
apiVersion: flowcontrol.apiserver.k8s.io/v1
kind: FlowSchema
metadata: {name: a}
spec:
  priorityLevelConfiguration: {name: a}
  rules:
    - subjects: [{kind: User, user: {name: a}}, {kind: Group, group: {name: a}}, {kind: ServiceAccount, serviceAccount: {name: a, namespace: a}}]
      resourceRules: [{verbs: [get], apiGroups: [""], resources: [pods], namespaces: [a]}]
      nonResourceRules: [{verbs: [get], nonResourceURLs: [/a]}]
---
apiVersion: flowcontrol.apiserver.k8s.io/v1
kind: PriorityLevelConfiguration
metadata: {name: a}
spec: {type: Limited, limited: {limitResponse: {type: Queue, queuing: {queues: 16, handSize: 4}}}}
---
{apiVersion: flowcontrol.apiserver.k8s.io/v1, kind: PriorityLevelConfiguration, metadata: {name: exempt}, spec: {type: Exempt}}
---
{apiVersion: node.k8s.io/v1, kind: RuntimeClass, metadata: {name: a}, handler: a}
---
{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: a}, value: 1}
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: a}
provisioner: example.com/a
allowedTopologies: [{matchLabelExpressions: [{key: a, values: [a]}]}]
---
{apiVersion: storage.k8s.io/v1, kind: CSIDriver, metadata: {name: a.example.com}, spec: {}}
---
{apiVersion: storage.k8s.io/v1, kind: CSINode, metadata: {name: a}, spec: {drivers: [{name: a.example.com, nodeID: a}]}}
---
{apiVersion: storage.k8s.io/v1, kind: CSIStorageCapacity, metadata: {name: a}, storageClassName: a}
---
{apiVersion: storage.k8s.io/v1, kind: VolumeAttributesClass, metadata: {name: a}, driverName: a.example.com, parameters: {a: a}}
---
{apiVersion: storage.k8s.io/v1, kind: VolumeAttachment, metadata: {name: a}, spec: {attacher: a, nodeName: a, source: {persistentVolumeName: a}}}
---
apiVersion: storage.k8s.io/v1
kind: VolumeAttachment
metadata: {name: a}
spec: {attacher: a, nodeName: a, source: {inlineVolumeSpec: {accessModes: [ReadWriteOnce], csi: {driver: a.example.com, volumeHandle: a}}}}
---
{apiVersion: resource.k8s.io/v1, kind: DeviceClass, metadata: {name: a}, spec: {config: [{opaque: {driver: a.example.com, parameters: {a: b}}}]}}
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaim
metadata: {name: a}
spec:
  devices:
    requests: [{name: a, exactly: {deviceClassName: a}}, {name: b, firstAvailable: [{name: a, deviceClassName: a}]}]
    constraints: [{requests: [a, b/a], matchAttribute: example.com/a}]
    config: [{requests: [a], opaque: {driver: a.example.com, parameters: {a: b}}}]
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata: {name: a}
spec: {spec: {devices: {requests: [{name: a, exactly: {deviceClassName: a}}]}}}
---
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata: {name: a}
spec:
  driver: a.example.com
  nodeName: a
  pool: {name: a, generation: 1, resourceSliceCount: 1}
  devices: [{name: a, attributes: {a: {int: 1}, b: {bool: true}, c: {string: a}, d: {version: 1.0.0}}, capacity: {e: {value: 1Gi}}}]
---
{apiVersion: resource.k8s.io/v1, kind: ResourceSlice, metadata: {name: a}, spec: {driver: a.example.com, allNodes: true, pool: {name: a, resourceSliceCount: 1}}}
---
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata: {name: a}
spec:
  driver: a.example.com
  pool: {name: a, resourceSliceCount: 1}
  nodeSelector: {nodeSelectorTerms: [{matchExpressions: [{key: a, operator: Exists}]}]}
---
{apiVersion: resource.k8s.io/v1, kind: DeviceTaintRule, metadata: {name: a}, spec: {taint: {key: a, effect: NoSchedule}}}
---
{apiVersion: storagemigration.k8s.io/v1, kind: StorageVersionMigration, metadata: {name: a}, spec: {resource: {group: example.com, resource: shelves}}}
