cases:
  - name: the five policies set and check the resources of containers
    namespace: {labels: {ratio: "1.5"}}
    tenant:
      rules:
        - enforce:
            workloads:
              targets: [pod/containers]
              resources:
                requests: {cpu: {policy: Default, value: 101m}, ephemeral-storage: {policy: Remove}}
                limits:
                  cpu: {policy: Ratio, value: "{{ .namespace.metadata.labels.ratio }}"}
                  memory: {policy: MatchRequest}
        - enforce:
            action: audit
            workloads:
              targets: [pod/initcontainers]
              resources: {limits: {cpu: {policy: Remove}, memory: {policy: Default, value: 64Mi}}}
    steps:
      - object: &a
          apiVersion: v1
          kind: Pod
          metadata: {name: a}
          spec:
            initContainers: [{name: i, image: web, resources: {limits: {cpu: 2}}}]
            containers:
              - {name: c, image: web}
              - {name: d, image: web, resources: {requests: {memory: 1Gi, ephemeral-storage: 1Gi}, limits: {memory: 2Gi, cpu: 1}}}
        stored: &sized
          spec:
            resources: null
            # The request was copied from the limit before that was removed.
            initContainers: [{resources: {requests: {cpu: "2", memory: 64Mi}, limits: {cpu: null, memory: 64Mi}}}]
            containers:
              - resources: {requests: {cpu: 101m, memory: null}, limits: {cpu: 151m, memory: null}}
              - resources: {requests: {cpu: "1", memory: 1Gi, ephemeral-storage: null}, limits: {cpu: "1", memory: 1Gi}}
      # The manifest can be applied again and again.
      - {verb: apply, object: *a, stored: *sized}
      - verb: apply
        object: &applied {apiVersion: v1, kind: Pod, metadata: {name: b}, spec: {initContainers: [{name: i, image: web, resources: {limits: {cpu: 2}}}], containers: [{name: c, image: web}]}}
      - {verb: apply, object: *applied, stored: {spec: {initContainers: [{resources: {requests: {cpu: "2"}, limits: {cpu: null}}}]}}}
      - object: {apiVersion: v1, kind: Pod, metadata: {name: x}, spec: {containers: [{name: c, image: web, resources: {requests: {cpu: 101m}, limits: {cpu: 152m}}}]}}
        refused: ['spec.containers[0].resources.limits["cpu"] "152m" must be set to at most 151m, 1.5 times the request of 101m (spec.rules[0])']
      - object: {apiVersion: v1, kind: Pod, metadata: {name: x}, spec: {containers: [{name: c, image: web, resources: {requests: {cpu: 0}}}]}}
        refused: [needs a request above 0]
      - object: {apiVersion: v1, kind: Pod, metadata: {name: x}, spec: {containers: [{name: c, image: web, resources: {requests: {cpu: 1}, limits: {cpu: "1e60"}}}]}}
        refused: [must be set to at most 1500m]
      - object: {apiVersion: v1, kind: Pod, metadata: {name: x}, spec: {containers: [{name: c, image: web, resources: {limits: {ephemeral-storage: 1Gi}}}]}}
        refused: ['requests["ephemeral-storage"] "1Gi" must not be set, and a Pod that has the limit is given a request']
      # A resize is checked and not mutated.
      - as: admin
        verb: strategicPatch
        subresource: resize
        object: *a
        patch: {spec: {containers: [{name: d, resources: {limits: {cpu: 2, memory: 2Gi}}}]}}
        refused: [must be set to at most 1500m, must equal the request of 1Gi]
      - as: admin
        verb: strategicPatch
        subresource: resize
        object: *a
        patch: {spec: {containers: [{name: d, resources: {limits: {cpu: 1500m}}}]}}

      # Deny and audit match a breach, allow matches compliance, and the last policy mutates.
      - tenant:
          rules:
            - enforce: {workloads: {targets: [pod/containers], resources: {limits: {memory: {policy: Ratio, value: 1.5}}}}}
            - enforce: {action: allow, workloads: {targets: [pod/containers], resources: {limits: {memory: {policy: Ratio, value: 3}}}}}
            - enforce: {action: audit, workloads: {targets: [pod/containers], resources: {limits: {memory: {policy: Ratio, value: 2500m}}}}}
            - enforce:
                conditions: [{expression: "object.metadata.name == 'spared'"}]
                workloads: {targets: [pod/containers], resources: {limits: {memory: {policy: Preserve}}}}
            - enforce:
                conditions: [{expression: "object.metadata.name == 'given'"}]
                workloads: {targets: [pod/containers], resources: {limits: {memory: {policy: Default, value: 9Gi}}}}
        object: {apiVersion: v1, kind: Pod, metadata: {name: c}, spec: {containers: [{name: c, image: web, resources: {requests: {memory: 1001}}}]}}
        stored: {spec: {containers: [{resources: {limits: {memory: "2502"}}}]}}
      - object: {apiVersion: v1, kind: Pod, metadata: {name: d}, spec: {containers: [{name: c, image: web, resources: {requests: {memory: 1Gi}, limits: {memory: 3Gi}}}]}}
        warnings: ['audit: spec.containers[0].resources.limits["memory"] "3Gi" must be set to at most 2560Mi']
      - object: {apiVersion: v1, kind: Pod, metadata: {name: x}, spec: {containers: [{name: c, image: web, resources: {requests: {memory: 1Gi}, limits: {memory: 4Gi}}}]}}
        refused: ["at most 1536Mi, 1.5 times the request of 1Gi (spec.rules[0])"]
      - object: {apiVersion: v1, kind: Pod, metadata: {name: spared}, spec: {containers: &modest [{name: c, image: web, resources: {requests: {memory: 1Gi}}}]}}
        stored: {spec: {containers: [{resources: {limits: null}}]}}
      - object: {apiVersion: v1, kind: Pod, metadata: {name: given}, spec: {containers: *modest}}
        stored: {spec: {containers: [{resources: {limits: {memory: 9Gi}}}]}}
      # An update of a Pod is checked and not mutated.
      - verb: mergePatch
        object: *applied
        patch: {metadata: {labels: {edited: "yes"}}}
        warnings: [audit, 'already in violation: spec.containers[0].resources.limits["memory"] needs a request']

      # Conditions see the Pod from before the metadata defaults, and mutate entries see the amounts.
      - tenant:
          rules:
            - enforce:
                conditions: [{expression: "!has(object.metadata.labels) || !('sized' in object.metadata.labels)"}]
                metadata: [{kinds: [Pod], labels: {sized: {default: "yes"}}}]
                workloads:
                  targets: [pod/containers]
                  resources: {limits: {cpu: {policy: Default, value: 1}, memory: {policy: Default, value: 1Gi}}}
              mutate:
                - conditions: [{expression: "has(object.spec.containers[0].resources.limits)"}]
                  workloads: {placement: {nodeSelector: {pool: sized}}}
            - enforce: {action: allow, workloads: {qosClasses: [Guaranteed]}}
        object: {apiVersion: v1, kind: Pod, metadata: {name: e}, spec: {containers: [{name: c, image: web}]}}
        stored: {metadata: {labels: {sized: "yes"}}, spec: {nodeSelector: {pool: sized}}, status: {qosClass: Guaranteed}}

  - name: the Pod level, and the templates of controllers
    tenant:
      rules:
        - enforce:
            workloads:
              resources:
                requests: {cpu: {policy: Default, value: 300m}, ephemeral-storage: {policy: Default, value: 1Gi}}
    steps:
      # With no targets a default creates the Pod level, which takes only some resources and is completed.
      - object: {apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {initContainers: [{name: i, image: web}], containers: [{name: c, image: web, resources: {requests: {memory: 1Gi}}}]}}
        stored:
          spec:
            resources: {requests: {cpu: 300m, memory: 1Gi, ephemeral-storage: null}}
            initContainers: [{resources: {requests: {cpu: 300m, ephemeral-storage: 1Gi}}}]
            containers: [{resources: {requests: {cpu: 300m, ephemeral-storage: 1Gi}}}]
      - object: {apiVersion: v1, kind: Pod, metadata: {name: b}, spec: {containers: [{name: c, image: web}, {name: d, image: web}]}}
        stored: {spec: {resources: null}}
      - object: {apiVersion: v1, kind: Pod, metadata: {name: c}, spec: {resources: {limits: {cpu: 1}}, containers: [{name: c, image: web}]}}
        stored: {spec: {resources: {requests: {cpu: "1"}}}}
      - object: {apiVersion: v1, kind: Pod, metadata: {name: d}, spec: {os: {name: windows}, containers: [{name: c, image: web}]}}
        stored: {spec: {resources: null}}
      - tenant: {rules: [{enforce: {action: allow, workloads: {resources: {limits: {cpu: {policy: Ratio, value: 2}}}}}}]}
        object: {apiVersion: v1, kind: Pod, metadata: {name: x}, spec: {containers: &small [{name: c, image: web, resources: {requests: {cpu: 100m}}}]}}
        refused: ['spec.resources.limits["cpu"] needs a request at Pod level']
      - tenant:
          rules:
            - enforce:
                workloads:
                  targets: [pod]
                  resources: {limits: {cpu: {policy: Ratio, value: 2}, hugepages-2Mi: {policy: MatchRequest}}}
            - enforce:
                workloads:
                  targets: [deployment, job/containers, cronjob/initcontainers]
                  resources: {limits: {memory: {policy: MatchRequest}}}
        object: {apiVersion: v1, kind: Pod, metadata: {name: e}, spec: {resources: {requests: {cpu: 1, hugepages-2Mi: 2Mi}}, containers: *small}}
        stored: {spec: {resources: {limits: {cpu: "2", hugepages-2Mi: 2Mi}}, containers: [{resources: {limits: null}}]}}
      - object: &deployment
          apiVersion: apps/v1
          kind: Deployment
          metadata: {name: web}
          spec:
            replicas: 0
            selector: {matchLabels: {app: web}}
            template:
              metadata: {labels: {app: web}}
              spec:
                resources: {requests: {cpu: 1, memory: 4Gi}}
                initContainers: &asking [{name: i, image: web, resources: {requests: {memory: 1Gi}}}]
                containers: &loose [{name: c, image: web, resources: {requests: {memory: 1Gi}, limits: {memory: 2Gi}}}]
        stored:
          spec:
            template:
              spec:
                resources: {limits: {memory: 4Gi, cpu: null}}
                initContainers: &tight [{resources: {limits: {memory: 1Gi}}}]
                containers: *tight
      - verb: strategicPatch
        object: *deployment
        patch: {spec: {template: {spec: {containers: [{name: c, resources: {requests: {memory: 512Mi}}}]}}}}
        stored: {spec: {template: {spec: {containers: [{resources: {limits: {memory: 512Mi}}}]}}}}
      - verb: strategicPatch
        object: *deployment
        patch: {spec: {template: {spec: {containers: [{name: c, resources: {requests: null}}]}}}}
        refused: ['spec.template.spec.containers[0].resources.limits["memory"] "512Mi" must not be set without a request']
      - verb: apply
        object: &job
          apiVersion: batch/v1
          kind: Job
          metadata: {name: once}
          spec: &run
            suspend: true
            template: {spec: {restartPolicy: Never, resources: {requests: {cpu: 1}}, initContainers: *asking, containers: *loose}}
        stored: {spec: {template: {spec: {initContainers: [{resources: {limits: null}}], containers: *tight}}}}
      - {verb: apply, object: *job, stored: {spec: {template: {spec: {containers: *tight}}}}}
      - object: {apiVersion: batch/v1, kind: CronJob, metadata: {name: daily}, spec: {schedule: "@daily", suspend: true, jobTemplate: {spec: *run}}}
        stored: {spec: {jobTemplate: {spec: {template: {spec: {initContainers: *tight, containers: [{resources: {limits: {memory: 2Gi}}}]}}}}}}
      # A controller that is not targeted is left alone, with a forecast for its Pods.
      - object:
          apiVersion: apps/v1
          kind: StatefulSet
          metadata: {name: db}
          spec: {replicas: 0, selector: {matchLabels: {app: db}}, template: {metadata: {labels: {app: db}}, spec: {containers: *loose}}}
        stored: {spec: {template: {spec: {containers: [{resources: {limits: {memory: 2Gi}}}]}}}}
        warnings: ['would refuse the Pods of this StatefulSet: spec.resources.limits["cpu"] needs a request']
      # Once it is targeted, an edit of its labels still changes nothing else.
      - tenant:
          rules:
            - enforce: {workloads: {targets: [statefulset/containers, pod/containers], resources: {limits: {memory: {policy: Ratio, value: 1.5}, ephemeral-storage: {policy: Ratio, value: 2}}}}}
        verb: mergePatch
        object: {apiVersion: apps/v1, kind: StatefulSet, metadata: {name: db}}
        patch: {metadata: {labels: {a: b}}}
        stored: {spec: {template: {spec: {containers: [{resources: {limits: {memory: 2Gi}}}]}}}}
        warnings: [already in violation, already in violation, would refuse the Pods, would refuse the Pods]
      - object: {apiVersion: v1, kind: Pod, metadata: {name: scratch}, spec: {containers: [{name: c, image: web, resources: {requests: {memory: 1Gi, ephemeral-storage: 1Gi}}}]}}
        stored: {spec: {containers: [{resources: {limits: {memory: 1536Mi, ephemeral-storage: 2Gi}}}]}}
      - as: admin
        object:
          apiVersion: capsule.clastix.io/v1beta2
          kind: Tenant
          metadata: {name: $TENANT-other}
          spec:
            rules:
              - enforce: {workloads: {resources: {}}}
              - enforce: {workloads: {targets: [pod/ephemeralcontainers, job/volumes], resources: {requests: {}, limts: {}}}}
              - enforce:
                  workloads:
                    targets: [pod]
                    resources:
                      requests: {cpu: {policy: Remove}, memory: {policy: Ratio, value: 2}, hugepages-1Gi: {policy: Default, value: -1}}
                      limits:
                        cpu: {policy: MatchRequest}
                        memory: {policy: Ratio, value: 0.5}
                        ephemeral-storage: {policy: Remove, value: 1}
                        hugepages-1Gi: {policy: Default, valve: 1}
                        hugepages-2Mi: {policy: Ratio, value: 2}
        refused:
          - "rules[0].enforce.workloads.resources: needs requests or limits"
          - 'targets[0]: "pod/ephemeralcontainers" has no requests or limits'
          - 'targets[1]: "job/volumes"'
          - "resources.requests: must not be empty"
          - "resources.limts: is not a field"
          - 'requests["memory"].policy: "Ratio" is not one of Preserve, Default, Remove'
          - 'requests["hugepages-1Gi"].value: must be at least 0'
          - 'limits["cpu"].policy: needs the request'
          - 'limits["memory"].value: must be at least 1'
          - 'limits["ephemeral-storage"]: cannot have the target pod'
          - 'limits["ephemeral-storage"].value: must not be set for Remove'
          - 'limits["hugepages-1Gi"].valve: is not a field'
          - 'limits["hugepages-1Gi"].value: is required for Default'
          - 'limits["hugepages-2Mi"].policy: Ratio is only for'

  - name: a refusal is an Event, and a Pod is checked on update but not through its status
    tenant: {}
    steps:
      - object: &early {apiVersion: v1, kind: Pod, metadata: {name: early}, spec: {containers: [{name: c, image: web, resources: {requests: {cpu: 200m}}}]}}
      - tenant:
          rules:
            - enforce:
                conditions: [{expression: "has(object.metadata.labels) && 'capped' in object.metadata.labels"}]
                workloads: &doubled {targets: [pod/containers], resources: {limits: {cpu: {policy: Ratio, value: 2}}}}
        verb: mergePatch
        object: *early
        patch: &cap {metadata: {labels: {capped: "yes"}}}
        refused: ['spec.containers[0].resources.limits["cpu"] must be set to at most 400m']
        events: [Warning ForbiddenPodResources]
      - tenant: {rules: [{enforce: {workloads: *doubled}}]}
        object: {apiVersion: v1, kind: Pod, metadata: {name: greedy}, spec: {containers: [{name: c, image: web, resources: {requests: {cpu: 200m}, limits: {cpu: 401m}}}]}}
        refused: ['"401m" must be set to at most 400m']
        events: [Warning ForbiddenPodResources]
      # Were these two checked, they would get the warning of the write after them.
      - as: admin
        verb: mergePatch
        subresource: status
        object: *early
        patch: {metadata: {labels: {seen: "yes"}}, status: {message: waiting}}
        stored: {metadata: {labels: {seen: "yes"}}, spec: &uncapped {containers: [{resources: {limits: null}}]}, status: {message: waiting}}
      - as: admin
        verb: strategicPatch
        subresource: ephemeralcontainers
        object: *early
        patch: {spec: {ephemeralContainers: [{name: debug, image: shell}]}}
        stored: {spec: *uncapped}
      - verb: mergePatch
        object: *early
        patch: *cap
        warnings: ['already in violation: spec.containers[0].resources.limits["cpu"] must be set to at most 400m']
        stored: {spec: *uncapped}

      # An allow mutates too, and these are the least values that the two policies take.
      - tenant:
          rules:
            - enforce:
                action: allow
                workloads:
                  targets: [pod/containers]
                  resources: {requests: {memory: {policy: Default, value: 0}}, limits: {cpu: {policy: Ratio, value: 1}}}
        object: {apiVersion: v1, kind: Pod, metadata: {name: least}, spec: {containers: [{name: c, image: web, resources: {requests: {cpu: 250m}}}]}}
        stored: {spec: {containers: [{resources: {requests: {memory: "0"}, limits: {cpu: 250m}}}]}}
      - object: {apiVersion: v1, kind: Pod, metadata: {name: x}, spec: {containers: [{name: c, image: web, resources: {requests: {cpu: 250m}, limits: {cpu: 251m}}}]}}
        refused: ['"251m" must be set to at most 250m']

      # Preserve cancels the checks before it, and only those of its own resource and list.
      - tenant:
          rules:
            - enforce: {workloads: {targets: [pod/containers], resources: {limits: {cpu: {policy: Ratio, value: 2}, memory: {policy: Remove}}}}}
            - enforce: {workloads: {targets: [pod/containers], resources: {requests: {cpu: {policy: Preserve}}, limits: {memory: {policy: Preserve}}}}}
            - enforce: {workloads: {targets: [pod/containers], resources: {limits: {memory: {policy: Ratio, value: 2}}}}}
        object: {apiVersion: v1, kind: Pod, metadata: {name: preserved}, spec: {containers: [{name: c, image: web, resources: {requests: {cpu: 100m, memory: 100Mi}, limits: {memory: 150Mi}}}]}}
        stored: {spec: {containers: [{resources: {limits: {cpu: 200m, memory: 150Mi}}}]}}
      - object: {apiVersion: v1, kind: Pod, metadata: {name: x}, spec: {containers: [{name: c, image: web, resources: {requests: {cpu: 100m, memory: 100Mi}, limits: {cpu: 300m, memory: 300Mi}}}]}}
        refused: ['the request of 100m (spec.rules[0])', 'the request of 100Mi (spec.rules[2])']

      - tenant:
          rules:
            - enforce:
                workloads:
                  targets: [deployment/containers, daemonset/containers, replicaset/containers, replicationcontroller/containers]
                  resources: {requests: {cpu: {policy: Default, value: 200m}}}
        object:
          apiVersion: apps/v1
          kind: DaemonSet
          metadata: {name: agent}
          # The account does not exist, so no Pods are made.
          spec: {selector: &idle {matchLabels: {app: idle}}, template: &unsized {metadata: &idleLabels {labels: {app: idle}}, spec: {serviceAccountName: none, containers: [{name: c, image: web}]}}}
        stored: &defaulted {spec: {template: {spec: {containers: [{resources: {requests: {cpu: 200m}}}]}}}}
      - {object: {apiVersion: apps/v1, kind: ReplicaSet, metadata: {name: set}, spec: {replicas: 0, selector: {matchLabels: {app: set}}, template: {<<: *unsized, metadata: {labels: {app: set}}}}}, stored: *defaulted}
      - {object: {apiVersion: v1, kind: ReplicationController, metadata: {name: rc}, spec: {replicas: 0, template: *unsized}}, stored: *defaulted}
      # A change to the containers alone completes the Pod level. With no change, it stays as it is.
      - object: &summed
          apiVersion: apps/v1
          kind: Deployment
          metadata: {name: summed}
          spec: {paused: true, selector: *idle, template: {metadata: *idleLabels, spec: {resources: {limits: {cpu: 2}}, containers: [{name: c, image: web}, {name: d, image: web}]}}}
        stored: {spec: {template: {spec: {resources: {requests: {cpu: 400m}, limits: {cpu: "2"}}}}}}
      - object:
          apiVersion: apps/v1
          kind: Deployment
          metadata: {name: untouched}
          spec: {paused: true, selector: *idle, template: {metadata: *idleLabels, spec: {resources: {limits: {cpu: 2}}, containers: *small}}}
        stored: {spec: {template: {spec: {resources: {requests: null, limits: {cpu: "2"}}}}}}
      - tenant: {rules: [{enforce: {workloads: {targets: [deployment/containers], resources: {requests: {cpu: {policy: Remove}}}}}}]}
        verb: mergePatch
        subresource: scale
        object: *summed
        patch: {spec: {replicas: 2}}

      - as: admin
        object:
          apiVersion: capsule.clastix.io/v1beta2
          kind: Tenant
          metadata: {name: $TENANT-other}
          spec:
            rules:
              - enforce:
                  workloads:
                    resources:
                      requests: {cpu: {policy: MatchRequest}, memory: {policy: Preserve, value: 1}, ephemeral-storage: {policy: Default, value: plenty}}
                      limits: {cpu: {policy: Ratio}, memory: {policy: MatchRequest, value: 1}}
              - enforce: {workloads: {resources: {requests: {memory: {policy: Remove}}, limits: {memory: {policy: Ratio, value: 2}}}}}
              - enforce: {workloads: {resources: {limits: {}}}}
        refused:
          - 'requests["cpu"].policy: "MatchRequest" is not one of'
          - 'requests["memory"].value: must not be set for Preserve'
          - 'requests["ephemeral-storage"].value: "plenty" is not valid'
          - 'limits["cpu"].value: is required for Ratio'
          - 'limits["memory"].value: must not be set for MatchRequest'
          - 'rules[1].enforce.workloads.resources.limits["memory"].policy: needs the request'
          - "rules[2].enforce.workloads.resources.limits: must not be empty"
