# What the administrators of a Capsule wrote, with the finalizers that it adds.
apiVersion: v1
kind: Namespace
metadata: {name: capsule-system}
---
apiVersion: capsule.clastix.io/v1beta2
kind: CapsuleConfiguration
metadata: {name: default}
spec:
  users: [{kind: Group, name: projectcapsule.dev}]
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: batch}
value: 1
---
apiVersion: capsule.clastix.io/v1beta2
kind: Tenant
metadata:
  name: oak
  labels: {kubernetes.io/metadata.name: oak}
  finalizers: [controller.projectcapsule.dev/finalize]
spec:
  owners:
  - kind: User
    name: oak-owner
    proxySettings: [{kind: PriorityClasses, operations: [List, Update]}]
  nodeSelector: {pool: oak, disk: ssd}
  namespaceOptions: {additionalMetadata: {labels: {team: oak}}}
  containerRegistries: {allowed: [registry.example]}
  priorityClasses: {allowed: [batch]}
  storageClasses: {allowed: [fast]}
  resourceQuotas: {scope: Tenant, items: [{hard: {pods: "5"}}]}
  limitRanges: {items: [{limits: [{type: Pod, max: {cpu: "1"}}]}]}
  networkPolicies: {items: [{podSelector: {}, policyTypes: [Ingress]}]}
---
apiVersion: capsule.clastix.io/v1beta2
kind: GlobalTenantResource
metadata:
  name: shared
  finalizers: [controller.projectcapsule.dev/finalize]
spec:
  resyncPeriod: 60s
  resources:
  - rawItems:
    - {apiVersion: v1, kind: ConfigMap, metadata: {name: shared}, data: {kept: "1", dropped: "1"}}
