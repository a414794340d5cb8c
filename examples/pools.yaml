# Lets tenant owners, and anyone else with the admin role, write claims.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: resource-pool-claimant
  labels:
    rbac.authorization.k8s.io/aggregate-to-admin: "true"
rules:
  - apiGroups: [capsule.clastix.io]
    resources: [resourcepoolclaims]
    verbs: [get, list, watch, create, update, patch, delete]
---
# The namespaces of the Tenant renders share four cores and 8 GiB, and get none without a claim.
apiVersion: capsule.clastix.io/v1beta2
kind: ResourcePool
metadata:
  name: renders
spec:
  selectors:
    - matchLabels:
        capsule.clastix.io/tenant: renders
  quota:
    hard:
      requests.cpu: 4
      requests.memory: 8Gi
  config:
    defaultsZero: true
