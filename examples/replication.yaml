# Lets tenant owners, and anyone else with the admin role, write TenantResources.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: tenant-resource-editor
  labels:
    rbac.authorization.k8s.io/aggregate-to-admin: "true"
rules:
  - apiGroups: [capsule.clastix.io]
    resources: [tenantresources]
    verbs: [get, list, watch, create, update, patch, delete]
---
# Tells the workloads of the Tenants labelled contact=wanted whom they belong to.
apiVersion: capsule.clastix.io/v1beta2
kind: GlobalTenantResource
metadata:
  name: contact
spec:
  tenantSelector:
    matchLabels:
      contact: wanted
  resources:
    - generators:
        - template: |
            apiVersion: v1
            kind: ConfigMap
            metadata:
              name: contact
            data:
              tenant: {{ $.tenant.metadata.name | quote }}
              owners: |
                {{- range $.tenant.spec.owners }}
                {{ .kind }} {{ .name }}
                {{- end }}
