# An operator that asks for Secrets across the cluster, and is given one tenant's.
apiVersion: v1
kind: Namespace
metadata:
  name: archive-operator
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: operator
  namespace: archive-operator
---
# Makes the account a tenant user and an owner. It needs no ClusterRoleBinding.
apiVersion: capsule.clastix.io/v1beta2
kind: TenantOwner
metadata:
  name: archive-operator
  labels:
    projectcapsule.dev/tenant: archive
spec:
  kind: ServiceAccount
  name: system:serviceaccount:archive-operator:operator
---
apiVersion: capsule.clastix.io/v1beta2
kind: Tenant
metadata:
  name: archive
spec:
  forceTenantPrefix: true
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: operator
  namespace: archive-operator
spec:
  selector:
    matchLabels: {app: operator}
  template:
    metadata:
      labels: {app: operator}
    spec:
      serviceAccountName: operator
      automountServiceAccountToken: false
      containers:
        - name: operator
          image: registry.example/operator:1
          env:
            - {name: KUBERNETES_SERVICE_HOST, value: tenantgate.capsule-system.svc}
            - {name: KUBERNETES_SERVICE_PORT, value: "9001"}
          volumeMounts:
            - {name: access, mountPath: /var/run/secrets/kubernetes.io/serviceaccount, readOnly: true}
      volumes:
        # The usual three files, with the proxy's CA in place of the cluster's.
        - name: access
          projected:
            sources:
              - serviceAccountToken: {path: token}
              - configMap: {name: tenantgate-ca}
              - downwardAPI:
                  items:
                    - {path: namespace, fieldRef: {fieldPath: metadata.namespace}}
