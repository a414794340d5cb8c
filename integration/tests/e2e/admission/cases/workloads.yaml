cases:
  - name: the last matching registry rule decides, and an allow rule makes an allow-list
    tenant:
      rules:
        - enforce: {action: allow, workloads: {registries: [{exp: ^depot/}, {exact: [images.example]}]}}
        - enforce: {workloads: {registries: [{exp: ^depot/lab/}]}}
        - enforce:
            action: allow
            workloads: {registries: [{exp: ^depot/lab/stable/, policy: [Always, Never]}]}
        - enforce: {action: audit, workloads: {registries: [{exp: legacy}]}}
        - namespaceSelector: {matchLabels: {stage: elsewhere}}
          enforce: {action: allow, workloads: {registries: [{exp: ^depot/lab/}]}}
    steps:
      - object: {apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{name: c, image: "depot/web:1"}]}}
      - object: {apiVersion: v1, kind: Pod, metadata: {name: b}, spec: {containers: [{name: c, image: images.example/any/web}]}}
      - object: {apiVersion: v1, kind: Pod, metadata: {name: x}, spec: {containers: [{name: c, image: images.example.test/web}]}}
        refused:
          - 'Tenant "$TENANT" refuses Pod "x"'
          - 'spec.containers[0].image "images.example.test/web" is not allowed'
          - "allowed: /^depot//, images.example, /^depot/lab/stable//"
      - object: {apiVersion: v1, kind: Pod, metadata: {name: x}, spec: {containers: [{name: c, image: depot/lab/web}]}}
        refused: ["is denied, as it matches /^depot/lab// (spec.rules[1])"]
      # With no tag the policy defaults to Always, and with one to IfNotPresent.
      - object: {apiVersion: v1, kind: Pod, metadata: {name: c}, spec: {containers: [{name: c, image: depot/lab/stable/web}]}}
      - object: {apiVersion: v1, kind: Pod, metadata: {name: x}, spec: {containers: [{name: c, image: "depot/lab/stable/web:1"}]}}
        refused: ['has the pull policy "IfNotPresent"; allowed: Always, Never (spec.rules[2])']
      - object: {apiVersion: v1, kind: Pod, metadata: {name: d}, spec: {containers: [{name: c, image: depot/legacy}]}}
        warnings: ['audit: spec.containers[0].image "depot/legacy" matches /legacy/']
      - object: {apiVersion: v1, kind: Pod, metadata: {name: x}, spec: {containers: [{name: c, image: legacy}]}}
        refused: [is not allowed]
      - as: admin
        object:
          apiVersion: v1
          kind: Pod
          metadata: {name: x}
          spec: {initContainers: [{name: i, image: one}], containers: [{name: c, image: two}]}
        refused: ['spec.initContainers[0].image "one"', 'spec.containers[0].image "two"']

  - name: negation, whole references and an exception for selected namespaces
    namespace: {labels: {stage: live}}
    tenant:
      rules:
        - enforce:
            workloads:
              targets: [pod/containers]
              registries: [{exact: ["base/os:12"], exp: ^vetted/, negate: true}]
    steps:
      - object: {apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{name: c, image: "base/os:12"}, {name: d, image: vetted/web}]}}
      - object: {apiVersion: v1, kind: Pod, metadata: {name: x}, spec: {containers: [{name: c, image: "base/os:13"}]}}
        refused: ["anything but (base/os:12, /^vetted//)"]
      - object: {apiVersion: v1, kind: Pod, metadata: {name: b}, spec: {initContainers: [{name: i, image: any}], containers: [{name: c, image: vetted/web}]}}
      - tenant:
          rules:
            - enforce: {workloads: {registries: [{exp: ^vetted/, negate: true}]}}
            - namespaceSelector: {matchLabels: {stage: live}}
              enforce: {action: allow, workloads: {registries: [{exact: ["vendor/agent:2"]}]}}
        object: {apiVersion: v1, kind: Pod, metadata: {name: c}, spec: {containers: [{name: c, image: "vendor/agent:2"}]}}
      - object: {apiVersion: v1, kind: Pod, metadata: {name: x}, spec: {containers: [{name: c, image: vetted/web}]}}
        refused: ["is not allowed; allowed: vendor/agent:2"]

  - name: an image is judged however it is changed, and an old violation only warns
    tenant:
      rules: [{enforce: {workloads: {registries: [{exp: ^banned/}]}}}]
    steps:
      - verb: apply
        object: &web {apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {containers: [{name: c, image: "fine/web:1"}]}}
      - verb: jsonPatch
        object: *web
        patch: [{op: replace, path: /spec/containers/0/image, value: "banned/web:1"}]
        refused: &banned ['spec.containers[0].image "banned/web:1" is denied']
      - verb: strategicPatch
        object: *web
        patch: {spec: {containers: [{name: c, image: "banned/web:1"}]}}
        refused: *banned
      - verb: apply
        object: {apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {containers: [{name: c, image: "banned/web:1"}]}}
        refused: *banned
      # These two replace the whole list, so the Pod has no token mount for them to drop.
      - object: &bare
          apiVersion: v1
          kind: Pod
          metadata: {name: bare}
          spec: {automountServiceAccountToken: false, containers: [{name: c, image: "fine/web:1"}]}
      - verb: mergePatch
        object: *bare
        patch: {spec: {containers: [{name: c, image: "banned/web:1"}]}}
        refused: *banned
      - verb: replace
        object: {apiVersion: v1, kind: Pod, metadata: {name: bare}, spec: {containers: [{name: c, image: "banned/web:1"}]}}
        refused: *banned
      - verb: strategicPatch
        object: *web
        patch: {spec: {containers: [{name: c, image: "fine/web:2"}]}}
        stored: {spec: {containers: [{image: "fine/web:2"}]}}
      - as: admin
        verb: strategicPatch
        subresource: ephemeralcontainers
        object: *web
        patch: {spec: {ephemeralContainers: [{name: debug, image: banned/shell}]}}
        refused: ['spec.ephemeralContainers[0].image "banned/shell"']
      - tenant:
          rules: [{enforce: {workloads: {targets: [pod/containers], registries: [{exp: ^(banned|fine)/}]}}}]
        verb: mergePatch
        object: *web
        patch: {metadata: {labels: {stage: test}}}
        warnings: [already in violation]
      - as: admin
        verb: strategicPatch
        subresource: ephemeralcontainers
        object: *web
        patch: {spec: {ephemeralContainers: [{name: debug, image: banned/shell}]}}
        warnings: ['already in violation: spec.containers[0].image']

  - name: QoS classes are computed, on create and on resize
    namespace: {labels: {stage: test}}
    tenant:
      rules:
        - enforce: {workloads: {qosClasses: [BestEffort]}}
        - enforce: {action: audit, workloads: {qosClasses: [Burstable]}}
    steps:
      - object: &idle
          apiVersion: v1
          kind: Pod
          metadata: {name: idle}
          spec: {containers: [{name: c, image: web}]}
          status: {qosClass: Guaranteed}
        refused: ['the QoS class "BestEffort" is denied']
      - object: &some
          apiVersion: v1
          kind: Pod
          metadata: {name: some}
          spec: {containers: [{name: c, image: web, resources: {requests: {cpu: 100m}}}]}
        warnings: &burstable ['audit: the QoS class "Burstable"']
      - as: admin
        verb: strategicPatch
        subresource: resize
        object: *some
        patch: {spec: {containers: [{name: c, resources: {requests: {cpu: 200m}}}]}}
        warnings: *burstable
      - object:
          apiVersion: v1
          kind: Pod
          metadata: {name: whole}
          spec: {resources: {limits: {cpu: 1, memory: 1Gi}}, containers: [{name: c, image: web}]}
      - tenant:
          rules:
            - enforce: {workloads: {qosClasses: [BestEffort]}}
            - namespaceSelector: {matchLabels: {stage: test}}
              enforce: {action: allow, workloads: {qosClasses: [BestEffort]}}
        object: *idle
      - object: {apiVersion: v1, kind: Pod, metadata: {name: x}, spec: {containers: [{name: c, image: web, resources: {requests: {cpu: 1}}}]}}
        refused: ['"Burstable" is not allowed; allowed: BestEffort']

  - name: schedulers are matched by name, with the API server's default filled in
    tenant:
      rules:
        - enforce: {action: allow, workloads: {schedulers: [{exact: [packer], exp: ^queue-}]}}
        - enforce: {workloads: {schedulers: [{exact: [queue-old]}]}}
        - enforce: {action: audit, workloads: {schedulers: [{exact: [queue-new, trial]}]}}
    steps:
      - object: {apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {schedulerName: packer, containers: &one [{name: c, image: web}]}}
      - object: {apiVersion: v1, kind: Pod, metadata: {name: b}, spec: {schedulerName: queue-new, containers: *one}}
        warnings: ['audit: spec.schedulerName "queue-new"']
      - object: {apiVersion: v1, kind: Pod, metadata: {name: x}, spec: {schedulerName: queue-old, containers: *one}}
        refused: [is denied]
      - object: &trial {apiVersion: v1, kind: Pod, metadata: {name: x}, spec: {schedulerName: trial, containers: *one}}
        refused: ['spec.schedulerName "trial" is not allowed; allowed: packer, /^queue-/']
      - object: &plain {apiVersion: v1, kind: Pod, metadata: {name: c}, spec: {containers: *one}}
        refused: ['"default-scheduler" is not allowed']
      - tenant:
          rules: [{enforce: {workloads: {schedulers: [{exact: [default-scheduler], negate: true}]}}}]
        object: *plain
      - object: *trial
        refused: [anything but (default-scheduler)]

  - name: a Pod must pass the image options and the rules
    tenant:
      containerRegistries: {allowed: [images.example], allowedRegex: '^mirror-\d\.example$'}
      imagePullPolicies: [Always]
      rules:
        - enforce: {action: allow, workloads: {registries: [{exp: web}]}}
    steps:
      - object: {apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{name: c, image: images.example/web}, {name: d, image: mirror-2.example/web}]}}
      - object: {apiVersion: v1, kind: Pod, metadata: {name: x}, spec: {containers: [{name: c, image: other.example/images.example/web}]}}
        refused: [is on a registry that is not allowed, (spec.containerRegistries)]
      - object: {apiVersion: v1, kind: Pod, metadata: {name: x}, spec: {containers: [{name: c, image: shop/web}]}}
        refused: [does not start with a registry's host]
      - object: {apiVersion: v1, kind: Pod, metadata: {name: x}, spec: {containers: [{name: c, image: images.example/web, imagePullPolicy: Never}]}}
        refused: ['has the pull policy "Never"; allowed: Always (spec.imagePullPolicies)']
      - object: {apiVersion: v1, kind: Pod, metadata: {name: x}, spec: {containers: [{name: c, image: images.example/db}]}}
        refused: ["(spec.rules[0])"]
      - tenant: {containerRegistries: {allowedRegex: .*}}
        object: {apiVersion: v1, kind: Pod, metadata: {name: b}, spec: {containers: [{name: c, image: other.example/web}]}}

  - name: controllers are judged where targets name them
    tenant:
      rules:
        - enforce: {workloads: {targets: [deployment, cronjob/containers], registries: [{exp: ^banned/}]}}
        - enforce: {workloads: {targets: [daemonset]}}
    steps:
      - object:
          apiVersion: apps/v1
          kind: Deployment
          metadata: {name: web}
          spec: &replicated
            selector: {matchLabels: {app: web}}
            template: {metadata: {labels: {app: web}}, spec: {containers: &bad [{name: c, image: banned/web}]}}
        refused: ['spec.template.spec.containers[0].image "banned/web"']
      - object:
          apiVersion: batch/v1
          kind: CronJob
          metadata: {name: nightly}
          spec: {schedule: "@yearly", jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: *bad}}}}}
        refused: ["spec.jobTemplate.spec.template.spec.containers[0].image"]
      - object: {apiVersion: apps/v1, kind: DaemonSet, metadata: {name: web}, spec: *replicated}
        refused: ['kind "DaemonSet" is denied']
      - object: {apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: *bad}}
      - tenant:
          rules: [{enforce: {action: allow, workloads: {targets: [deployment, pod]}}}]
        object: {apiVersion: apps/v1, kind: StatefulSet, metadata: {name: web}, spec: *replicated}
        refused: ['kind "StatefulSet" is not allowed; allowed: Pod, Deployment']
      - object: {apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: *replicated}
        warnings: ['would refuse the ReplicaSets of this Deployment: kind "ReplicaSet" is not allowed']

  - name: a controller whose Pods would be refused is admitted with a warning
    tenant:
      containerRegistries: {allowed: [images.example]}
    steps:
      - verb: apply
        object: &deployment
          apiVersion: apps/v1
          kind: Deployment
          metadata: {name: web}
          spec: &unqualified
            selector: {matchLabels: {app: web}}
            template: {metadata: {labels: {app: web}}, spec: {containers: *one}}
        warnings: ['Tenant "$TENANT" would refuse the Pods of this Deployment: spec.containers[0].image "web"']
      - object: {apiVersion: apps/v1, kind: StatefulSet, metadata: {name: web}, spec: *unqualified}
        warnings: [Pods of this StatefulSet]
      - object: {apiVersion: apps/v1, kind: DaemonSet, metadata: {name: web}, spec: *unqualified}
        warnings: [Pods of this DaemonSet]
      - object:
          apiVersion: batch/v1
          kind: Job
          metadata: {name: once}
          spec: &job {template: {spec: {restartPolicy: Never, containers: *one}}}
        warnings: [Pods of this Job]
      - object: {apiVersion: batch/v1, kind: CronJob, metadata: {name: nightly}, spec: {schedule: "@yearly", jobTemplate: {spec: *job}}}
        warnings: [Pods of this CronJob]
      - verb: mergePatch
        subresource: scale
        object: *deployment
        patch: {spec: {replicas: 0}}
      - verb: strategicPatch
        object: *deployment
        patch: {spec: {template: {spec: {containers: [{name: c, image: other.example/web}]}}}}
        warnings: ['"other.example/web" is on a registry that is not allowed']
      - verb: strategicPatch
        object: *deployment
        patch: {spec: {template: {spec: {containers: [{name: c, image: images.example/web}]}}}}
      - tenant:
          rules: [{enforce: {workloads: {qosClasses: [BestEffort]}}}]
        verb: mergePatch
        object: *deployment
        patch: {spec: {minReadySeconds: 1}}
        warnings: ['the QoS class "BestEffort"']
      - as: admin
        object: {apiVersion: v1, kind: LimitRange, metadata: {name: floor}, spec: {limits: [{type: Container, defaultRequest: {cpu: 10m}}]}}
      - verb: mergePatch
        object: *deployment
        patch: {spec: {minReadySeconds: 2}}
