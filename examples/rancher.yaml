# A Tenant whose namespaces join a Rancher project. Put in your cluster's and project's IDs.
apiVersion: capsule.clastix.io/v1beta2
kind: TenantOwner
metadata:
  name: studio-leads
  labels:
    projectcapsule.dev/tenant: studio
spec:
  # A group that Rancher passes on for its users.
  kind: Group
  name: keycloakoidc_group://studio-leads
---
apiVersion: capsule.clastix.io/v1beta2
kind: Tenant
metadata:
  name: studio
spec:
  namespaceOptions:
    additionalMetadataList:
      - labels:
          field.cattle.io/projectId: p-7xk2d
        annotations:
          field.cattle.io/projectId: c-m-4tq9w:p-7xk2d
