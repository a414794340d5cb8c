cases:
  - name: schedulers, node selectors and tolerations, those that Kubernetes adds included
    tenant:
      rules:
        - enforce:
            action: allow
            workloads:
              schedulers: [{exact: [default-scheduler]}]
              placement:
                schedulers: [{exact: [gang]}]
                nodeSelector: [{key: {exact: [pool]}, values: {exact: ["{{ .tenant.metadata.name }}", spot]}}]
                tolerations:
                  - {key: {exp: ^node\.kubernetes\.io/}, tolerationSeconds: {max: 300, allowUnlimited: false}}
                  - {key: {exact: [pool]}, operators: [Equal], effects: [NoSchedule]}
        - enforce: {action: audit, workloads: {placement: {nodeSelector: [{values: {exact: [spot]}}]}}}
    steps:
      - object: &a {apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: &c [{name: c, image: web}]}}
      - object: {apiVersion: v1, kind: Pod, metadata: {name: b}, spec: {containers: *c, schedulerName: gang, nodeSelector: {pool: $TENANT}, tolerations: [{key: pool, value: any, effect: NoSchedule}]}}
      - object: {apiVersion: v1, kind: Pod, metadata: {name: c}, spec: {containers: *c, nodeSelector: {pool: spot}}}
        warnings: ['audit: spec.nodeSelector "pool=spot" matches']
      - object: {apiVersion: v1, kind: Pod, metadata: {name: x}, spec: {containers: *c, schedulerName: other, nodeSelector: {pool: spot, disk: ssd}, tolerations: [{operator: Exists}]}}
        refused: ['spec.schedulerName "other"', 'spec.nodeSelector "disk=ssd"', 'spec.tolerations[0] "any key Exists"']
      - verb: jsonPatch
        object: *a
        patch: [{op: add, path: /spec/tolerations/-, value: {key: pool, operator: Exists}}]
        refused: ['spec.tolerations[2] "pool Exists" is not allowed']
      - tenant: {rules: [{enforce: {workloads: {placement: {tolerations: [{key: {exp: unreachable}}]}}}}]}
        object: {apiVersion: v1, kind: Pod, metadata: {name: x}, spec: {containers: *c}}
        refused: ['spec.tolerations[1] "node.kubernetes.io/unreachable Exists:NoExecute for 300s" is denied']
      - verb: mergePatch
        object: *a
        patch: {metadata: {labels: {stage: test}}}
        warnings: [already in violation]
      - as: admin
        verb: strategicPatch
        subresource: ephemeralcontainers
        object: *a
        patch: {spec: {ephemeralContainers: [{name: debug, image: shell}]}}
      - object: {apiVersion: apps/v1, kind: Deployment, metadata: {name: a}, spec: {paused: true, replicas: 0, selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: {containers: *c, nodeSelector: {}}}}}
        warnings: ['would refuse the Pods of this Deployment: spec.tolerations[1] "node.kubernetes.io/unreachable Exists:NoExecute for 300s"']

  - name: spread constraints and affinity, with the label keys that the API server merges
    tenant:
      rules:
        - enforce:
            action: allow
            workloads:
              targets: [pod, deployment, cronjob]
              placement:
                topologySpreadConstraints:
                  - maxSkew: {max: 2}
                    labelSelector: &web {required: true, requirements: [{key: {exact: [app]}, operators: [In], values: {exact: [web]}}]}
                affinity:
                  - {types: [nodeAffinity], requirements: [{key: {exact: [zone]}}]}
                  - {modes: [preferred], weight: {max: 50}, namespaceScope: SameNamespace, labelSelector: *web}
    steps:
      - object: &spread {apiVersion: v1, kind: Pod, metadata: {name: a, labels: {app: web}}, spec: {containers: *c, topologySpreadConstraints: [{topologyKey: zone, whenUnsatisfiable: DoNotSchedule, maxSkew: 2, labelSelector: {}, matchLabelKeys: [app, absent]}]}}
      - {verb: mergePatch, object: *spread, patch: {metadata: {labels: {stage: test}}}}
      - {verb: mergePatch, object: *spread, patch: {metadata: {labels: {app: db}}}, refused: ["Pods [app In (db), app In (web)]"]}
      - object: {apiVersion: v1, kind: Pod, metadata: {name: x, labels: {app: web}}, spec: {containers: *c, topologySpreadConstraints: [{topologyKey: zone, whenUnsatisfiable: DoNotSchedule, maxSkew: 3, labelSelector: {}, matchLabelKeys: [app]}]}}
        refused: ['spec.topologySpreadConstraints[0] "zone, DoNotSchedule, maxSkew 3', 'Pods [app In (web)]"']
      - object: {apiVersion: v1, kind: Pod, metadata: {name: x}, spec: {containers: *c, topologySpreadConstraints: [{topologyKey: zone, whenUnsatisfiable: DoNotSchedule, maxSkew: 1, labelSelector: {}}]}}
        refused: ['Pods []" is not allowed']
      - object: {apiVersion: v1, kind: Pod, metadata: {name: b}, spec: {containers: *c, affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [&zone {matchExpressions: [{key: zone, operator: In, values: [north]}]}]}}}}}
      - object: {apiVersion: v1, kind: Pod, metadata: {name: x}, spec: {containers: *c, affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [*zone, {matchFields: [{key: metadata.name, operator: In, values: [big]}]}]}}}}}
        refused: ['nodeSelectorTerms[1] "nodes [], fields [metadata.name In (big)]"']
      - object: {apiVersion: v1, kind: Pod, metadata: {name: c, labels: {app: web}}, spec: {containers: *c, affinity: {podAntiAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 50, podAffinityTerm: {topologyKey: zone, namespaces: [$NAMESPACE], labelSelector: {}, matchLabelKeys: [app]}}]}}}}
      - object: {apiVersion: v1, kind: Pod, metadata: {name: x}, spec: {containers: *c, affinity: {podAntiAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 51, podAffinityTerm: {topologyKey: zone, labelSelector: &app {matchLabels: {app: web}}}}]}}}}
        refused: ["Pods [app In (web)] by zone, weight 51"]
      - object: {apiVersion: v1, kind: Pod, metadata: {name: x}, spec: {containers: *c, affinity: {podAntiAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 1, podAffinityTerm: {topologyKey: zone, labelSelector: *app, namespaceSelector: {}}}]}}}}
        refused: ["in namespaces []"]
      - object: {apiVersion: v1, kind: Pod, metadata: {name: x, labels: {app: web}}, spec: {containers: *c, affinity: {podAntiAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 1, podAffinityTerm: {topologyKey: zone, labelSelector: {}, mismatchLabelKeys: [app]}}]}}}}
        refused: ['"Pods [app NotIn (web)] by zone, weight 1"']
      - object: &deployment {apiVersion: apps/v1, kind: Deployment, metadata: {name: a}, spec: {paused: true, replicas: 0, selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: {containers: *c, topologySpreadConstraints: [{topologyKey: zone, whenUnsatisfiable: DoNotSchedule, maxSkew: 1, labelSelector: {}, matchLabelKeys: [app]}]}}}}
      - verb: jsonPatch
        object: *deployment
        patch: [{op: replace, path: /spec/template/spec/topologySpreadConstraints/0/maxSkew, value: 9}]
        refused: ["spec.template.spec.topologySpreadConstraints[0]"]
      - object: {apiVersion: batch/v1, kind: CronJob, metadata: {name: x}, spec: {schedule: '@yearly', suspend: true, jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: *c, affinity: {podAntiAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 1, podAffinityTerm: {topologyKey: zone, labelSelector: *app, namespaces: [default]}}]}}}}}}}}
        refused: [spec.jobTemplate.spec.template.spec.affinity.podAntiAffinity, in default]

  - name: a Tenant is refused for a bad or misspelt matcher, and warned of the older scheduler list
    tenant: {}
    steps:
      - as: admin
        object:
          apiVersion: capsule.clastix.io/v1beta2
          kind: Tenant
          metadata: {name: $TENANT-other}
          spec:
            rules:
              - enforce:
                  devices: {classes: [{selector: {matchLabel: {a: b}}}, {exp: a, matchLabels: {}}]}
                  workloads:
                    security: {seccompProfiles: [{type: Localhost}]}
                    placement:
                      tolerations: [{effect: NoSchedule, key: {exp: a, negated: true}}]
                      affinity: [{weight: {max: 5}}]
        refused:
          - "devices.classes[0].selector.matchLabel:"
          - "devices.classes[1].matchLabels:"
          - "security.seccompProfiles[0].type:"
          - "security.seccompProfiles[0].types:"
          - "placement.tolerations[0].effect:"
          - "placement.tolerations[0].key.negated:"
          - "spec.rules[0].enforce.workloads.placement.affinity[0].weight:"
      - as: admin
        object: {apiVersion: capsule.clastix.io/v1beta2, kind: Tenant, metadata: {name: $TENANT-other}, spec: {rules: [{enforce: {workloads: {schedulers: [{exact: [gang]}]}}}]}}
        warnings: ["spec.rules[0].enforce.workloads.schedulers is deprecated"]
