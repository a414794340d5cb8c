# A tenant whose owner may share its view, and a view for auditors. Applied by a cluster administrator.
apiVersion: capsule.clastix.io/v1beta2
kind: Tenant
metadata:
  name: ledger
spec:
  owners:
    - kind: User
      name: ledger-owner
  nodeSelector:
    pool: ledger
  # Lets the owner write ProxySettings, which the role "admin" does not.
  additionalRoleBindings:
    - clusterRoleName: proxy-setting-editor
      subjects:
        - kind: User
          name: ledger-owner
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: proxy-setting-editor
rules:
  - apiGroups: [capsule.clastix.io]
    resources: [proxysettings]
    verbs: [get, list, watch, create, update, patch, delete]
---
# The group "auditors" sees the namespaces and ClusterRoles that have this label, in any tenant.
apiVersion: capsule.clastix.io/v1beta1
kind: GlobalProxySettings
metadata:
  name: auditors
spec:
  rules:
    - subjects:
        - kind: Group
          name: auditors
      clusterResources:
        - apiGroups: ["", rbac.authorization.k8s.io]
          resources: [namespaces, clusterroles]
          selector:
            matchLabels:
              audited: "true"
