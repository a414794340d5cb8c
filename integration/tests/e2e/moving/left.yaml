# What Capsule 0.13.10 makes of `declared.yaml`. The test fills in TENANT_UID.
apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Namespace
  metadata:
    name: oak-web
    labels: {capsule.clastix.io/tenant: oak, team: oak}
    annotations:
      scheduler.alpha.kubernetes.io/node-selector: disk=ssd,pool=oak
      capsule.clastix.io/storage-classes: fast
    ownerReferences: [{apiVersion: capsule.clastix.io/v1beta2, kind: Tenant, name: oak, uid: TENANT_UID}]
- apiVersion: capsule.clastix.io/v1beta2
  kind: RuleStatus
  metadata:
    name: capsule-managed-rules
    namespace: oak-web
    labels: &kept {projectcapsule.dev/tenant: oak, projectcapsule.dev/managed-by: controller}
    ownerReferences: &tenant
    - {apiVersion: capsule.clastix.io/v1beta2, kind: Tenant, name: oak, uid: TENANT_UID, controller: true, blockOwnerDeletion: true}
- apiVersion: rbac.authorization.k8s.io/v1
  kind: RoleBinding
  metadata:
    name: capsule:managed:319dbe448d42d114
    namespace: oak-web
    labels: {<<: *kept, capsule.clastix.io/role-binding: "319dbe448d42d114"}
    ownerReferences: *tenant
  roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: admin}
  subjects: [{apiGroup: rbac.authorization.k8s.io, kind: User, name: oak-owner}]
- apiVersion: rbac.authorization.k8s.io/v1
  kind: RoleBinding
  metadata:
    name: capsule:managed:cb9b23ba1b83ffdc
    namespace: oak-web
    labels: {<<: *kept, capsule.clastix.io/role-binding: "cb9b23ba1b83ffdc"}
    ownerReferences: *tenant
  roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: capsule-namespace-deleter}
  subjects: [{apiGroup: rbac.authorization.k8s.io, kind: User, name: oak-owner}]
# Of an owner who was removed after Capsule had stopped.
- apiVersion: rbac.authorization.k8s.io/v1
  kind: RoleBinding
  metadata:
    name: capsule:managed:93cabaef28df622b
    namespace: oak-web
    labels: {<<: *kept, capsule.clastix.io/role-binding: "93cabaef28df622b"}
    ownerReferences: *tenant
  roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: admin}
  subjects: [{apiGroup: rbac.authorization.k8s.io, kind: User, name: former-owner}]
- apiVersion: v1
  kind: ResourceQuota
  metadata:
    name: capsule-oak-0
    namespace: oak-web
    labels: {<<: *kept, capsule.clastix.io/resource-quota: "0"}
    annotations: {quota.capsule.clastix.io/hard-pods: "5", quota.capsule.clastix.io/used-pods: "0"}
    ownerReferences: *tenant
  spec: {hard: {pods: "5"}}
- apiVersion: v1
  kind: LimitRange
  metadata:
    name: capsule-oak-0
    namespace: oak-web
    labels: {<<: *kept, capsule.clastix.io/limit-range: "0"}
    ownerReferences: *tenant
  spec: {limits: [{type: Pod, max: {cpu: "1"}}]}
- apiVersion: networking.k8s.io/v1
  kind: NetworkPolicy
  metadata:
    name: capsule-oak-0
    namespace: oak-web
    labels: {<<: *kept, capsule.clastix.io/network-policy: "0"}
    ownerReferences: *tenant
  spec: {podSelector: {}, policyTypes: [Ingress]}
- apiVersion: rbac.authorization.k8s.io/v1
  kind: ClusterRole
  metadata: {name: capsule-namespace-deleter, labels: &rbac {projectcapsule.dev/created-by: rbac-controller}}
  rules: [{apiGroups: [""], resources: [namespaces], verbs: [delete]}]
- apiVersion: rbac.authorization.k8s.io/v1
  kind: ClusterRole
  metadata: {name: capsule-namespace-provisioner, labels: *rbac}
  rules: [{apiGroups: [""], resources: [namespaces], verbs: [create, patch]}]
- apiVersion: rbac.authorization.k8s.io/v1
  kind: ClusterRoleBinding
  metadata: {name: capsule-namespace-provisioner, labels: *rbac}
  roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: capsule-namespace-provisioner}
  subjects: [{kind: Group, name: projectcapsule.dev}]
- apiVersion: rbac.authorization.k8s.io/v1
  kind: ClusterRole
  metadata:
    name: capsule:capsule:tenantresources
    labels: {rbac.authorization.k8s.io/aggregate-to-admin: "true"}
  rules: [{apiGroups: [capsule.clastix.io], resources: [tenantresources], verbs: ["*"]}]
# With no webhooks, since nothing would answer them.
- apiVersion: admissionregistration.k8s.io/v1
  kind: ValidatingWebhookConfiguration
  metadata: {name: capsule-dynamic-webhook, labels: {projectcapsule.dev/created-by: controller}}
- apiVersion: coordination.k8s.io/v1
  kind: Lease
  metadata: {name: 42c733ea.clastix.capsule.io, namespace: capsule-system}
  spec: {holderIdentity: capsule-controller-manager, leaseDurationSeconds: 3600}
