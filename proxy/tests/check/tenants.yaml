apiVersion: capsule.clastix.io/v1beta2
kind: Tenant
metadata:
  name: shop
spec:
  owners:
    - kind: User
      name: shop-owner
  namespaceOptions:
    quota: 2
  storageClasses:
    matchLabels:
      tier: standard
  rules:
    - enforce:
        action: allow
        workloads:
          registries:
            - exp: ^registry\.example/{{ .tenant.metadata.name }}/
    - enforce:
        metadata:
          - kinds: [ConfigMap]
            labels:
              team:
                default: sales
    - namespaceSelector:
        matchLabels:
          stage: live
      audience:
        - kind: Custom
          name: CapsuleUser
      enforce:
        action: deny
        services:
          types: [NodePort]
---
apiVersion: capsule.clastix.io/v1beta2
kind: Tenant
metadata:
  name: lab
