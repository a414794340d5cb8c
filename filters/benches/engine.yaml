# A Tenant that uses every workload mutation, and enforces placement, profiles and the pull policy.
apiVersion: capsule.clastix.io/v1beta2
kind: Tenant
metadata: {name: orders, uid: orders-uid}
spec:
  owners: [{kind: User, name: orders-owner}]
  rules:
    - namespaceSelector: {matchLabels: {shop.example/stage: live}}
      mutate:
        - action: replace
          conditions:
            - name: no-scheduler-chosen
              expression: "!has(object.spec.schedulerName) || object.spec.schedulerName in ['default-scheduler', '']"
          workloads: {placement: {scheduler: packer}}
        - action: merge
          workloads:
            targets: [pod]
            registries: {imagePullPolicy: Always, imagePullSecrets: [{name: orders-pull}]}
            security:
              hostUsers: false
              readOnlyRootFilesystem: true
              appArmorProfile: {type: RuntimeDefault}
              seccompProfile: {type: RuntimeDefault}
            placement:
              nodeSelector: {kubernetes.io/os: linux, nodes.shop.example/group: general}
              tolerations: [{key: nodes.shop.example/reserved, operator: Equal, value: general, effect: NoSchedule}]
              topologySpreadConstraints:
                - maxSkew: 2
                  topologyKey: topology.kubernetes.io/zone
                  whenUnsatisfiable: DoNotSchedule
                  labelSelector: {matchLabels: {shop.example/system: orders}}
              affinity:
                nodeAffinity:
                  requiredDuringSchedulingIgnoredDuringExecution:
                    nodeSelectorTerms:
                      - matchExpressions: [{key: topology.kubernetes.io/zone, operator: In, values: [north, south]}]
                podAffinity:
                  preferredDuringSchedulingIgnoredDuringExecution:
                    - weight: 30
                      podAffinityTerm:
                        topologyKey: topology.kubernetes.io/zone
                        labelSelector: {matchLabels: {shop.example/system: orders, shop.example/tier: queue}}
                podAntiAffinity:
                  preferredDuringSchedulingIgnoredDuringExecution:
                    - weight: 80
                      podAffinityTerm:
                        topologyKey: kubernetes.io/hostname
                        labelSelector: {matchLabels: {shop.example/system: orders}}
      enforce:
        action: allow
        workloads:
          targets: [pod, pod/containers, pod/initcontainers, pod/ephemeralcontainers]
          registries: [{exp: ".*", policy: [Always]}]
          security:
            appArmorProfiles: [{types: [RuntimeDefault]}]
            seccompProfiles: [{types: [RuntimeDefault]}]
          placement:
            nodeSelector:
              - {key: {exact: [kubernetes.io/os]}, values: {exact: [linux]}}
              - {key: {exact: [nodes.shop.example/group]}, values: {exact: [general]}}
              - {key: {exp: '^hints\.shop\.example/[a-z0-9-]+$'}, values: {exp: "^[a-z0-9-]+$"}}
            tolerations:
              - key: {exact: [nodes.shop.example/reserved]}
                operators: [Equal]
                values: {exact: [general]}
                effects: [NoSchedule]
              - key: {exact: [node.kubernetes.io/unreachable, node.kubernetes.io/not-ready]}
                operators: [Exists]
                effects: [NoExecute]
                tolerationSeconds: {max: 900, allowUnlimited: false}
              - {key: {exact: [node.kubernetes.io/memory-pressure]}, operators: [Exists], effects: [NoSchedule]}
            topologySpreadConstraints:
              - topologyKey: {exact: [kubernetes.io/hostname, topology.kubernetes.io/zone]}
                whenUnsatisfiable: [ScheduleAnyway, DoNotSchedule]
                maxSkew: {min: 1, max: 4}
                labelSelector:
                  required: true
                  requirements: [{key: {exact: [shop.example/system]}, operators: [In], values: {exact: [orders]}}]
            affinity:
              - types: [nodeAffinity]
                modes: [required]
                requirements:
                  - {key: {exact: [topology.kubernetes.io/zone]}, operators: [In], values: {exact: [north, south]}}
              - types: [nodeAffinity]
                modes: [preferred]
                weight: {min: 1, max: 90}
                requirements: [{key: {exact: [kubernetes.io/arch]}, operators: [In], values: {exact: [arm64, amd64]}}]
              - types: [podAffinity, podAntiAffinity]
                modes: [preferred]
                weight: {min: 1, max: 90}
                namespaceScope: SameNamespace
                topologyKey: {exact: [kubernetes.io/hostname, topology.kubernetes.io/zone]}
                labelSelector:
                  required: true
                  requirements:
                    - {key: {exact: [shop.example/system]}, operators: [In], values: {exact: [orders]}}
                    - {key: {exact: [shop.example/tier]}, operators: [In, NotIn], values: {exact: [web, batch, queue]}}
---
apiVersion: v1
kind: Namespace
metadata:
  name: orders-live
  labels: {capsule.clastix.io/tenant: orders, shop.example/stage: live}
  ownerReferences: [{apiVersion: capsule.clastix.io/v1beta2, kind: Tenant, name: orders, uid: orders-uid}]
---
apiVersion: v1
kind: Pod
metadata:
  name: web
  namespace: orders-live
  labels: {shop.example/system: orders, shop.example/tier: web}
spec:
  initContainers:
    - {name: migrate, image: "images.example/orders/migrate:2.1"}
  containers:
    - name: web
      image: images.example/orders/web:2.1
      ports: [{containerPort: 8080}]
      env: [{name: STAGE, value: live}]
      resources: {requests: {cpu: 100m, memory: 64Mi}, limits: {memory: 128Mi}}
