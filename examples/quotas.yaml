# Two teams under limits of their own, and one ceiling over the staging namespaces of both.
apiVersion: capsule.clastix.io/v1beta2
kind: Tenant
metadata:
  name: orchard
  annotations:
    quota.resources.capsule.clastix.io/cronjobs.batch_v1: "1"
spec:
  owners:
    - kind: User
      name: olive
  resourceQuotas:
    scope: Tenant
    items:
      - hard:
          requests.cpu: 2
          count/deployments.apps: 10
  rules:
    - namespaceSelector:
        matchLabels:
          example.com/stage: staging
      quota:
        - name: staging
          hard:
            pods: 3
---
apiVersion: capsule.clastix.io/v1beta2
kind: Tenant
metadata:
  name: vineyard
spec:
  owners:
    - kind: User
      name: vera
  resourceQuotas:
    scope: Namespace
    items:
      - hard:
          persistentvolumeclaims: 2
---
apiVersion: capsule.clastix.io/v1beta2
kind: GlobalResourceQuota
metadata:
  name: staging-balancers
spec:
  namespaceSelectors:
    - matchLabels:
        example.com/stage: staging
  quota:
    hard:
      services.loadbalancers: 1
