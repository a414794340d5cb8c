cases:
  - name: merge combines placement with the Pod's own, and replace takes its place
    tenant:
      rules:
        - mutate:
            - workloads: &placed
                placement:
                  scheduler: packer
                  nodeSelector: {pool: $TENANT}
                  tolerations: [&lasting {key: pool, value: a, effect: NoExecute}, &spot {key: spot, operator: Exists}]
                  topologySpreadConstraints: [&racks {topologyKey: rack, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {a: b}}, maxSkew: 1}]
                  affinity:
                    nodeAffinity: &east {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [&e {key: east, operator: Exists}]}]}}
                    podAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 70, podAffinityTerm: {topologyKey: rack, labelSelector: {matchLabels: {a: b}}, namespaces: [a, b]}}]}
    steps:
      - object: {apiVersion: v1, kind: Pod, metadata: {name: bare}, spec: {containers: &one [{name: app, image: "web:1"}]}}
        stored:
          spec:
            schedulerName: default-scheduler
            tolerations: [*lasting, *spot, &unready {key: node.kubernetes.io/not-ready}, &unreachable {key: node.kubernetes.io/unreachable}]
            affinity: {nodeAffinity: *east}
      - &merged
        verb: apply
        object:
          apiVersion: v1
          kind: Pod
          metadata: {name: merged}
          spec: &own
            containers: *one
            nodeSelector: {pool: own, disk: fast}
            tolerations: [{key: own}, {key: pool, operator: Equal, value: a, effect: NoExecute, tolerationSeconds: 5}]
            topologySpreadConstraints:
              - {topologyKey: rack, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {a: b}}, maxSkew: 4, minDomains: 2}
              - &zones {topologyKey: zone, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {a: b}}, maxSkew: 2}
            affinity:
              nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [&f {key: fast, operator: Exists}]}, {matchExpressions: [&g {key: big, operator: Exists}]}]}}
              podAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 10, podAffinityTerm: {topologyKey: rack, labelSelector: {matchLabels: {a: b}}, namespaces: [b, a]}}]}
              podAntiAffinity: &apart {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: rack, labelSelector: {matchLabels: {a: b}}}]}
        stored:
          spec:
            nodeSelector: {pool: $TENANT, disk: fast}
            tolerations: [{key: own}, {key: pool, tolerationSeconds: null}, *spot, *unready, *unreachable]
            topologySpreadConstraints: [{topologyKey: rack, maxSkew: 1, minDomains: null}, *zones]
            affinity:
              nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [*f, *e]}, {matchExpressions: [*g, *e]}]}}
              podAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 70}]}
              podAntiAffinity: *apart
      - *merged
      - tenant: {rules: [{mutate: [{action: replace, workloads: *placed}]}]}
        verb: mergePatch
        object: {apiVersion: v1, kind: Pod, metadata: {name: bare}}
        patch: {spec: {activeDeadlineSeconds: 60}}
        stored: {spec: {schedulerName: default-scheduler}}
      - &replaced
        verb: apply
        object: {apiVersion: v1, kind: Pod, metadata: {name: replaced}, spec: *own}
        stored:
          spec:
            schedulerName: packer
            nodeSelector: {pool: $TENANT, disk: null}
            tolerations: [*lasting, *spot, *unready, *unreachable]
            topologySpreadConstraints: [*racks]
            affinity: {nodeAffinity: *east, podAntiAffinity: null}
      - *replaced
      - tenant: {rules: [{mutate: [{action: replace, workloads: {placement: {nodeSelector: {}, tolerations: [], topologySpreadConstraints: [], affinity: {}}}}]}]}
        object: {apiVersion: v1, kind: Pod, metadata: {name: cleared}, spec: *own}
        stored: &cleared {spec: {nodeSelector: null, tolerations: [*unready, *unreachable], topologySpreadConstraints: null, affinity: null}}
      - &cleared-by-apply {verb: apply, object: {apiVersion: v1, kind: Pod, metadata: {name: applied}, spec: *own}, stored: *cleared}
      - *cleared-by-apply
      - tenant: {rules: [{mutate: [{workloads: {placement: {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [&t {matchExpressions: [*e]}, *t, *t, *t, *t, *t, *t, *t, *t, *t, *t, *t, *t, *t, *t, *t]}}}}}}]}]}
        object:
          apiVersion: v1
          kind: Pod
          metadata: {name: wide}
          spec: {containers: *one, affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [&u {matchExpressions: [*f]}, *u, *u, *u, *u, *u, *u, *u, *u, *u, *u, *u, *u, *u, *u, *u, *u]}}}}
        refused: [spec.affinity would have more than 256 required node selector terms, "(spec.rules[0].mutate[0])"]

  - name: security and registry settings reach the Pod and its containers, but no template
    tenant:
      rules:
        - mutate:
            - workloads: &confined
                security: {readOnlyRootFilesystem: true, seccompProfile: &runtime {type: RuntimeDefault}, appArmorProfile: *runtime}
                registries: {imagePullPolicy: Always, imagePullSecrets: [{name: ruled}]}
    steps:
      - &kept
        verb: apply
        object:
          apiVersion: v1
          kind: Pod
          metadata: {name: kept}
          spec: &local
            securityContext: {runAsUser: 7, seccompProfile: &file {type: Localhost, localhostProfile: own.json}}
            imagePullSecrets: [{name: own}]
            initContainers: *one
            containers: [{name: main, image: web, imagePullPolicy: Never, securityContext: {readOnlyRootFilesystem: false, seccompProfile: &open {type: Unconfined}}}]
        stored:
          spec:
            securityContext: {runAsUser: 7, seccompProfile: *file, appArmorProfile: *runtime}
            imagePullSecrets: [{name: own}, {name: ruled}]
            initContainers: [&locked {imagePullPolicy: Always, securityContext: {readOnlyRootFilesystem: true}}]
            containers: [{imagePullPolicy: Always, securityContext: {readOnlyRootFilesystem: true, seccompProfile: *open}}]
      - *kept
      - object: {apiVersion: v1, kind: Pod, metadata: {name: windows}, spec: {os: {name: windows}, containers: *one, imagePullSecrets: [{name: b}, {name: b}]}}
        stored: {spec: {securityContext: {seccompProfile: null}, imagePullSecrets: [{name: b}, {name: ruled}], containers: [{imagePullPolicy: Always, securityContext: null}]}}
      - object: {apiVersion: v1, kind: ServiceAccount, metadata: {name: robot}, imagePullSecrets: [{name: robot}]}
      - &inherits
        verb: apply
        object: {apiVersion: v1, kind: Pod, metadata: {name: robot}, spec: {serviceAccountName: robot, containers: *one}}
        stored: {spec: {imagePullSecrets: [{name: robot}, {name: ruled}]}}
      - *inherits
      - object: {apiVersion: apps/v1, kind: Deployment, metadata: {name: idle}, spec: {replicas: 0, selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: *one}}}}
        stored: {spec: {template: {spec: {imagePullSecrets: null, containers: [&untouched {imagePullPolicy: IfNotPresent, securityContext: null}]}}}}
      - tenant: {rules: [{mutate: [{action: replace, workloads: *confined}, {workloads: {security: {hostUsers: false}}}]}]}
        verb: apply
        object: &overridden {apiVersion: v1, kind: Pod, metadata: {name: overridden}, spec: *local}
        stored: &replaced-profile {spec: {hostUsers: false, imagePullSecrets: [{name: ruled}], securityContext: {seccompProfile: {type: RuntimeDefault, localhostProfile: null}}}}
      - {verb: apply, object: *overridden, stored: *replaced-profile}
      - tenant: {rules: [{mutate: [{workloads: {targets: [pod/initcontainers], security: {readOnlyRootFilesystem: true}, registries: {imagePullPolicy: Always}}}]}]}
        object: {apiVersion: v1, kind: Pod, metadata: {name: init}, spec: {containers: *one, initContainers: [{name: side, image: "web:1", restartPolicy: Always}]}}
        stored: {spec: {containers: [*untouched], initContainers: [*locked]}}

  - name: only new ephemeral containers change, in every kind of write
    tenant: {}
    steps:
      - object: {apiVersion: v1, kind: Pod, metadata: {name: p, labels: {debug: locked}}, spec: {containers: *one}}
      - as: admin
        verb: strategicPatch
        subresource: ephemeralcontainers
        object: &p {apiVersion: v1, kind: Pod, metadata: {name: p}}
        patch: {spec: {ephemeralContainers: [&old {name: old, image: "web:1"}]}}
      - tenant: {rules: [{mutate: [{conditions: [{expression: "object.metadata.labels.debug == 'locked'"}], workloads: *confined}]}]}
        as: admin
        verb: mergePatch
        subresource: ephemeralcontainers
        object: *p
        patch: {spec: {ephemeralContainers: [*old, &e1 {name: merge, image: "web:1"}]}}
        stored: {spec: {imagePullSecrets: null, containers: [*untouched], ephemeralContainers: [*untouched, *locked]}}
      - as: admin
        verb: jsonPatch
        subresource: ephemeralcontainers
        object: *p
        patch: [{op: add, path: /spec/ephemeralContainers/-, value: &e2 {name: json, image: "web:1"}}]
        stored: {spec: {ephemeralContainers: [*untouched, *locked, *locked]}}
      - as: admin
        verb: replace
        subresource: ephemeralcontainers
        object: {apiVersion: v1, kind: Pod, metadata: {name: p, labels: {debug: ignored}}, spec: {ephemeralContainers: [*old, *e1, *e2, {name: put, image: "web:1"}]}}
        stored: {spec: {ephemeralContainers: [*untouched, *locked, *locked, *locked]}}
      - &debug
        as: admin
        verb: apply
        subresource: ephemeralcontainers
        object: {apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {ephemeralContainers: [{name: apply, image: "web:1"}]}}
        stored: {spec: {ephemeralContainers: [*untouched, *locked, *locked, *locked, *locked]}}
      - *debug
      - as: admin
        verb: strategicPatch
        subresource: ephemeralcontainers
        object: *p
        patch: {spec: {ephemeralContainers: [{name: strategic, image: "web:1"}]}}
        stored: {spec: {ephemeralContainers: [*locked, *untouched, *locked, *locked, *locked, *locked]}}

  - name: entries run in order after metadata, by selector, audience and condition
    namespace: {labels: {tier: a}}
    tenant:
      rules:
        - mutate:
            - {conditions: [{expression: "has(object.spec.hostUsers)"}], workloads: {placement: {nodeSelector: {early: "1"}}}}
            - conditions: [{expression: "object.metadata.labels.team == 'set' && object.spec.serviceAccountName == 'default' && size(object.spec.tolerations) == 2"}]
              workloads: {security: {hostUsers: false}, placement: {tolerations: []}}
              action: replace
            - {conditions: [{expression: "has(object.spec.hostUsers)"}], workloads: {placement: {nodeSelector: {late: "{{ .namespace.metadata.labels.tier }}"}}}}
        - {enforce: {action: allow, metadata: [{kinds: [Pod], labels: {team: {default: set}}}]}}
        - {namespaceSelector: {matchLabels: {tier: b}}, mutate: [{workloads: {placement: {nodeSelector: {other: "1"}}}}]}
        - {audience: [{kind: User, name: $OWNER}], mutate: [{workloads: {placement: {nodeSelector: {owner: "1"}}}}]}
    steps:
      - object: {apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: *one}}
        stored: {spec: {nodeSelector: {early: null, late: a, other: null, owner: "1"}}}
      - as: admin
        object: {apiVersion: v1, kind: Pod, metadata: {name: b}, spec: {containers: *one}}
        stored: {spec: {nodeSelector: {late: a, owner: null}}}
      - tenant: {rules: [{mutate: [{conditions: [{name: reads-absent, expression: "object.spec.absent"}], workloads: *confined}]}]}
        object: &c {apiVersion: v1, kind: Pod, metadata: {name: c}, spec: {containers: *one}}
        refused: ['condition "reads-absent" could not be evaluated', "(spec.rules[0].mutate[0])"]
      - tenant: {rules: [{mutate: [{action: replace, workloads: *placed}], enforce: {action: deny, workloads: {schedulers: [{exact: [packer]}]}}}]}
        object: *c
        refused: ['spec.schedulerName "packer"']
      - as: admin
        object:
          apiVersion: capsule.clastix.io/v1beta2
          kind: Tenant
          metadata: {name: $TENANT-bad}
          spec: {rules: [{mutate: [{action: replace, devices: {class: a}}, {workloads: {placement: {tolerations: [{key: a, efect: b}]}}}, {}]}]}
        refused: ["mutate[0].action: must be merge", "mutate[1].workloads.placement.tolerations[0].efect: is not a field", "mutate[2].workloads: sets no property"]

  - name: a device request without a class gets the first default
    tenant: {rules: [{mutate: [{devices: {class: "{{ .tenant.metadata.name }}"}}, {devices: {class: second}}]}]}
    steps:
      - &claim
        verb: apply
        object:
          apiVersion: resource.k8s.io/v1
          kind: ResourceClaim
          metadata: {name: a}
          spec: &asks {devices: {requests: [{name: a, exactly: {}}, {name: b, firstAvailable: [{name: x, deviceClassName: own}, {name: z, deviceClassName: ""}]}]}}
        stored:
          spec: &filled {devices: {requests: [{exactly: &ours {deviceClassName: $TENANT}}, {firstAvailable: [{deviceClassName: own}, *ours]}]}}
      - *claim
      - object: &template {apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: a}, spec: {spec: *asks}}
        stored: {spec: {spec: *filled}}
      - tenant: {deviceClasses: {allowed: [own]}, rules: [{mutate: [{devices: {class: second}}]}]}
        object: {apiVersion: resource.k8s.io/v1, kind: ResourceClaim, metadata: {name: b}, spec: *asks}
        refused: ['spec.devices.requests[0].exactly.deviceClassName "second" is not an allowed DeviceClass']
      - {tenant: {deviceClasses: null}, verb: replace, object: *template, stored: {spec: {spec: *filled}}}
