# Two tenants, applied by a cluster administrator.
# Their owners must authenticate as members of the group projectcapsule.dev.
apiVersion: capsule.clastix.io/v1beta2
kind: Tenant
metadata:
  name: payments
spec:
  owners:
    - kind: User
      name: payments-owner
  # The names of its namespaces must begin with "payments-".
  forceTenantPrefix: true
  namespaceOptions:
    quota: 3
---
apiVersion: capsule.clastix.io/v1beta2
kind: Tenant
metadata:
  name: search
spec:
  owners:
    - kind: User
      name: search-owner
  namespaceOptions:
    quota: 5
