# Gives device requests that name no class a whole card in training namespaces, and a slice elsewhere.
apiVersion: capsule.clastix.io/v1beta2
kind: Tenant
metadata:
  name: vision
spec:
  owners:
    - kind: User
      name: vision-owner
  rules:
    # The first default wins, so the narrower rule comes first.
    - namespaceSelector:
        matchLabels:
          work: training
      mutate:
        - devices:
            class: gpu-whole
    - mutate:
        - devices:
            class: gpu-slice
        - conditions:
            - name: claims-a-device
              expression: has(object.spec.resourceClaims)
          workloads:
            placement:
              tolerations:
                - {key: nodes.example/gpu, operator: Exists, effect: NoSchedule}
      enforce:
        action: allow
        devices:
          classes:
            - exact: [gpu-whole, gpu-slice]
