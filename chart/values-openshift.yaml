# For OpenShift's restricted-v2 constraint, which assigns each Pod its user and group.
podSecurityContext:
  runAsUser: null
  runAsGroup: null

manager:
  image:
    pullPolicy: Always

# An Ingress with this annotation and no path becomes a Route that passes TLS through, and with it
# client certificates. Add `enabled: true` and `hosts: [{host: NAME, paths: [""]}]`.
proxy:
  ingress:
    annotations:
      route.openshift.io/termination: passthrough

extraManifests:
  # OpenShift asks for this right of whoever sets an owner reference that blocks deletion.
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: ClusterRole
    metadata:
      name: '{{ include "tenantgate.fullname" . }}:finalizers'
      labels:
        rbac.authorization.k8s.io/aggregate-to-admin: "true"
    rules:
      - apiGroups: [capsule.clastix.io]
        resources: ["*/finalizers"]
        verbs: [update]
