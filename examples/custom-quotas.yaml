# All namespaces of the Tenant "render" may ask for 100Gi of volumes together.
apiVersion: capsule.clastix.io/v1beta2
kind: GlobalCustomQuota
metadata:
  name: render-storage
spec:
  limit: 100Gi
  namespaceSelectors:
    - matchLabels: {capsule.clastix.io/tenant: render}
  sources:
    - apiVersion: v1
      kind: PersistentVolumeClaim
      path: .spec.resources.requests.storage
    # Few Pods have such a volume, and one that lacks the path would be refused.
    - apiVersion: v1
      kind: Pod
      path: .spec.volumes[*].emptyDir.sizeLimit
      selectors:
        - fieldSelectors: [".spec.volumes[*].emptyDir"]
