# Applied through the proxy by the owner of the tenant in sharing.yaml.
apiVersion: v1
kind: Namespace
metadata:
  name: ledger-prod
  labels:
    audited: "true"
---
# The group "support" sees the Tenant, its namespaces, and its nodes, classes and volumes.
apiVersion: capsule.clastix.io/v1beta1
kind: ProxySetting
metadata:
  name: support
  namespace: ledger-prod
spec:
  subjects:
    - kind: Group
      name: support
