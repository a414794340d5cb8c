# A dashboard that sends each visitor's token to a proxy in its own Pod.
apiVersion: v1
kind: Namespace
metadata:
  name: portal
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: sidecar
  namespace: portal
---
# Tokens are passed on as they are, so it needs no right to impersonate. It reads what views show.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: portal-sidecar
rules:
  - {apiGroups: ["*"], resources: ["*"], verbs: [get, list, watch]}
  - {apiGroups: [authentication.k8s.io], resources: [tokenreviews], verbs: [create]}
  - {apiGroups: [authorization.k8s.io], resources: [subjectaccessreviews], verbs: [create]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: portal-sidecar
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: portal-sidecar}
subjects:
  - {kind: ServiceAccount, name: sidecar, namespace: portal}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: portal
  namespace: portal
spec:
  selector:
    matchLabels: {app: portal}
  template:
    metadata:
      labels: {app: portal}
    spec:
      serviceAccountName: sidecar
      # Only the proxy's container gets the token.
      automountServiceAccountToken: false
      containers:
        - name: tenantgate
          image: tenantgate:0.1.0
          args:
            - --proxy-only
            - --enable-ssl=false
            - --bind-address=127.0.0.1
            - --auth-preferred-types=BearerToken
            - --metrics-addr=0
          readinessProbe:
            httpGet: {path: /readyz, port: 8081}
          volumeMounts:
            - {name: access, mountPath: /var/run/secrets/kubernetes.io/serviceaccount, readOnly: true}
        - name: dashboard
          image: registry.example/dashboard:1
          env:
            - {name: API_SERVER_URL, value: "http://127.0.0.1:9001"}
      volumes:
        - name: access
          projected:
            sources:
              - serviceAccountToken: {path: token}
              - configMap: {name: kube-root-ca.crt}
              - downwardAPI:
                  items:
                    - {path: namespace, fieldRef: {fieldPath: metadata.namespace}}
