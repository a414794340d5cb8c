cases:
  - name: overlap and the policy for unhealthy Pods are judged from both sides
    tenant:
      rules:
        - &single {enforce: {workloads: {disruptionBudgets: {allowOverlap: false}}}}
    steps:
      # No budget need exist, and two may overlap until they select something.
      - object: &pod {apiVersion: v1, kind: Pod, metadata: {name: web, labels: {app: web, tier: ''}}, spec: &spec {containers: &c [{name: c, image: web}]}}
      - object: &a {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: a}, spec: {selector: &web {matchLabels: {app: web}}}}
      - object: {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: null-selector}, spec: {}}
      - object: &b {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: b}, spec: {selector: &db {matchLabels: {app: db}}}}
      - object: &third {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: c}, spec: {selector: *db}}
      - object: {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: x}, spec: {selector: {}}}
        refused: ['the number of PodDisruptionBudgets over Pod "web": "2 (a, x)" is denied, as it matches more than 1 (spec.rules[0])']
      # The API server narrows the list of Pods, so it must read each operator as we do.
      - object:
          apiVersion: policy/v1
          kind: PodDisruptionBudget
          metadata: {generateName: x-}
          spec:
            selector:
              matchLabels: {tier: ''}
              matchExpressions:
                - {key: tier, operator: In, values: ['', gold]}
                - {key: tier, operator: In, values: ['']}
                - {key: app, operator: NotIn, values: ['', db]}
                - {key: app, operator: Exists}
                - {key: in, operator: DoesNotExist}
        refused: ['"2 (a, x-*)"']
      - {verb: mergePatch, object: *b, patch: {spec: {selector: *web}}, refused: ['"2 (a, b)"']}
      - {verb: mergePatch, object: *a, patch: {spec: {selector: {matchLabels: {tier: ''}}}}}
      - object: &dbPod {apiVersion: v1, kind: Pod, metadata: {name: db, labels: {app: db}}, spec: *spec}
        refused: ['over Pod "db": "2 (b, c)"']
      - {verb: mergePatch, object: *pod, patch: &relabel {metadata: {labels: {app: db}}}, refused: ['"2 (b, c)"']}
      - {as: admin, verb: mergePatch, subresource: status, object: *pod, patch: *relabel, refused: ['"2 (b, c)"']}
      - object: {apiVersion: apps/v1, kind: Deployment, metadata: {name: db}, spec: {replicas: 0, selector: *db, template: {metadata: {labels: {app: db}}, spec: *spec}}}
        warnings: ['would refuse the Pods of this Deployment: the number of PodDisruptionBudgets']
      - tenant: {rules: [*single, {enforce: {action: allow, workloads: {disruptionBudgets: {allowOverlap: true}}}}]}
        object: *dbPod
      # What is there already blocks no edit and no delete, but may not grow.
      - tenant: {rules: [{enforce: {action: allow, workloads: {targets: [pod], disruptionBudgets: {allowOverlap: false}}}}]}
        verb: mergePatch
        object: *dbPod
        patch: {metadata: {annotations: {note: edited}}}
      - {verb: mergePatch, object: *dbPod, patch: {metadata: {labels: {note: edited}}}, warnings: [already in violation]}
      - {verb: mergePatch, object: *b, patch: {spec: {minAvailable: 1}}}
      - object: {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: x}, spec: {selector: *db}}
        refused: ['"3 (b, c, x)" is not allowed; allowed: at most 1']
      - {verb: delete, object: *third}
      - tenant:
          rules:
            - enforce: {action: allow, workloads: {targets: [pod, cronjob], disruptionBudgets: {unhealthyPodEvictionPolicies: [AlwaysAllow]}}}
            - enforce: {action: audit, workloads: {disruptionBudgets: {allowOverlap: false}}}
        object: *third
        refused: ['the unhealthyPodEvictionPolicy of PodDisruptionBudget "c" over Pod "db": "IfHealthyBudget" is not allowed; allowed: AlwaysAllow']
      - object: {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: c}, spec: {selector: *db, unhealthyPodEvictionPolicy: AlwaysAllow}}
        warnings: ['audit: the number of PodDisruptionBudgets over Pod "db": "2 (b, c)" matches more than 1']
      - {verb: mergePatch, object: *third, patch: {spec: {unhealthyPodEvictionPolicy: null}}, refused: ['"IfHealthyBudget"']}
      - object: &nightly {apiVersion: batch/v1, kind: CronJob, metadata: {name: nightly}, spec: {schedule: '@yearly', suspend: true, jobTemplate: {spec: {template: {metadata: {labels: {app: nightly}}, spec: {restartPolicy: Never, containers: *c}}}}}}
      - {verb: mergePatch, object: *nightly, patch: {spec: {jobTemplate: {spec: {template: *relabel}}}}, refused: ['PodDisruptionBudget "b" over CronJob "nightly"']}
      - object: {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: x}, spec: {selector: {matchLabels: {app: nightly}}}}
        refused: ['PodDisruptionBudget "x" over CronJob "nightly"']
      - tenant: {rules: [{enforce: {action: deny, workloads: &unhealthy {disruptionBudgets: {unhealthyPodEvictionPolicies: [IfHealthyBudget]}}}}]}
        object: &fourth {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: d}, spec: {selector: *db}}
        refused: ['PodDisruptionBudget "d" over Pod "db": "IfHealthyBudget" is denied']
      - tenant: {rules: [{enforce: {action: audit, workloads: *unhealthy}}]}
        object: *fourth
        warnings: ['audit: the unhealthyPodEvictionPolicy of PodDisruptionBudget "d" over Pod "db"']
      # A part of a Pod has no budget.
      - tenant: {rules: [{enforce: {workloads: {targets: [pod/containers], disruptionBudgets: {allowOverlap: false}}}}]}
        object: {apiVersion: v1, kind: Pod, metadata: {name: unjudged, labels: {app: db}}, spec: *spec}
      - tenant: {rules: [{enforce: {workloads: {targets: [job], disruptionBudgets: {allowOverlap: false}}}}]}
        object: {apiVersion: batch/v1, kind: Job, metadata: {name: db}, spec: {suspend: true, template: {metadata: {labels: {app: db}}, spec: &once {restartPolicy: Never, containers: *c}}}}
        refused: ['over Job "db": "3 (b, c, d)"']
      # A budget may have the name by which messages call a generated one.
      - object: {apiVersion: batch/v1, kind: Job, metadata: {name: batch}, spec: {suspend: true, template: {metadata: {labels: {app: batch}}, spec: *once}}}
      - object: {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: 'x-*'}, spec: &batch {selector: {matchLabels: {app: batch}}}}
      - object: {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {generateName: x-}, spec: *batch}
        refused: ['over Job "batch": "2 (x-*, x-*)"']

  - name: evictable replicas are counted for each budget and controller, through scale too
    tenant:
      rules:
        - enforce: &counting
            workloads:
              targets: [deployment, statefulset, replicaset, replicationcontroller, daemonset]
              disruptionBudgets: {evictableReplicas: {min: 1, max: 2}}
    steps:
      - object: &two {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: two}, spec: {selector: *web, minAvailable: 2}}
      # The account does not exist, so no Pods are made.
      - object: {apiVersion: apps/v1, kind: StatefulSet, metadata: {name: x}, spec: {selector: *web, template: &template {metadata: {labels: {app: web}}, spec: {serviceAccountName: none, containers: *c}}}}
        refused: ['the evictable replicas of StatefulSet "x" under PodDisruptionBudget "two": "0 of 1" is denied, as it matches fewer than 1 or more than 2']
      - object: &set {apiVersion: apps/v1, kind: StatefulSet, metadata: {name: set}, spec: {replicas: 0, selector: *web, template: *template}}
      - object: &rs {apiVersion: apps/v1, kind: ReplicaSet, metadata: {name: rs}, spec: {replicas: 0, selector: {matchLabels: {app: web, of: rs}}, template: {metadata: {labels: {app: web, of: rs}}, spec: *spec}}}
      - object: &rc {apiVersion: v1, kind: ReplicationController, metadata: {name: rc}, spec: {replicas: 0, template: *template}}
        stored: {metadata: {labels: {app: web}}}
      - object: {apiVersion: apps/v1, kind: DaemonSet, metadata: {name: uncounted}, spec: {selector: *web, template: *template}}
      - object: &web3 {apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {paused: true, replicas: 3, selector: *web, template: *template}}
      - {verb: mergePatch, subresource: scale, object: *set, patch: &to2 {spec: {replicas: 2}}, refused: ['StatefulSet "set"', '"0 of 2"']}
      - {verb: mergePatch, subresource: scale, object: *rs, patch: *to2, refused: ['ReplicaSet "rs"', '"0 of 2"']}
      - {verb: mergePatch, subresource: scale, object: *rc, patch: *to2, refused: ['ReplicationController "rc"', '"0 of 2"']}
      - {verb: mergePatch, subresource: scale, object: *web3, patch: *to2, refused: ['Deployment "web"', '"0 of 2"']}
      - {verb: mergePatch, object: *web3, patch: {spec: {replicas: 5}}, refused: ['"3 of 5"']}
      - {verb: mergePatch, subresource: scale, object: *web3, patch: {spec: {replicas: 4}}, stored: {spec: {replicas: 4}}}
      - {verb: mergePatch, object: *two, patch: {spec: {minAvailable: 76%}}, refused: ['Deployment "web"', '"0 of 4"']}
      - {verb: mergePatch, object: *two, patch: {spec: {minAvailable: null, maxUnavailable: 51%}}, refused: ['"3 of 4"']}
      - {verb: mergePatch, object: *two, patch: {spec: {minAvailable: null, maxUnavailable: 9}}, refused: ['"4 of 4"']}
      - {verb: mergePatch, object: *two, patch: {spec: {minAvailable: null}}, refused: ['"0 of 4"']}
      - tenant: {rules: [{enforce: {action: allow, workloads: {targets: [deployment], disruptionBudgets: {evictableReplicas: {min: 4}}}}}]}
        verb: mergePatch
        subresource: scale
        object: *web3
        patch: {spec: {replicas: 3}}
        refused: ['"1 of 3" is not allowed; allowed: at least 4']
      - {verb: mergePatch, subresource: scale, object: *web3, patch: {spec: {replicas: 5}}, warnings: ['already in violation: the evictable replicas']}
      - {verb: mergePatch, subresource: scale, object: *web3, patch: {spec: {replicas: 0}}}
      # Conditions see the Scale or the budget that is written.
      - tenant:
          rules:
            - enforce:
                <<: *counting
                conditions: [{expression: "object.kind == request.kind.kind && object.kind in ['Scale', 'PodDisruptionBudget']"}]
        verb: mergePatch
        subresource: scale
        object: *web3
        patch: *to2
        refused: ['"0 of 2"']
      - {verb: mergePatch, object: *web3, patch: *to2}
      - {verb: mergePatch, subresource: scale, object: *web3, patch: {spec: {replicas: 1}}, warnings: [already in violation]}
      - object: {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: x}, spec: {selector: *web, maxUnavailable: 0}}
        refused: ['under PodDisruptionBudget "x": "0 of 1"']
      - tenant: {rules: [{enforce: {<<: *counting, action: audit}}]}
        verb: mergePatch
        subresource: scale
        object: *web3
        patch: *to2
        warnings: ['audit: the evictable replicas of Deployment "web" under PodDisruptionBudget "two": "0 of 2"']
      - as: admin
        verb: mergePatch
        object: {apiVersion: capsule.clastix.io/v1beta2, kind: Tenant, metadata: {name: $TENANT}}
        patch: {spec: {rules: [{enforce: {workloads: {targets: [job], disruptionBudgets: {evictableReplicas: {min: -1}, overlap: false}}}}]}}
        refused: [needs the target deployment, disruptionBudgets.evictableReplicas.min, disruptionBudgets.overlap]

  - name: each field and each budget has a verdict of its own
    tenant:
      rules:
        - &strict {enforce: {workloads: {targets: &both [pod, deployment], disruptionBudgets: {allowOverlap: false, evictableReplicas: {min: 1}}}}}
        - enforce: {action: allow, workloads: {targets: *both, disruptionBudgets: {unhealthyPodEvictionPolicies: [IfHealthyBudget, AlwaysAllow]}}}
    steps:
      - object: {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: loose}, spec: {selector: *web, maxUnavailable: 1}}
      - object: &pair {apiVersion: apps/v1, kind: Deployment, metadata: {name: pair}, spec: {paused: true, replicas: 2, selector: *web, template: *template}}
      # The later allow matches, and lifts neither of the other two fields.
      - object: &tight {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: tight}, spec: {selector: *web, minAvailable: 2}}
        refused: ['"2 (loose, tight)" is denied', &stuck 'under PodDisruptionBudget "tight": "0 of 2" is denied']
        events: [Warning ForbiddenDisruptionBudget]
      - tenant: {rules: [*strict, {enforce: {action: allow, workloads: {targets: *both, disruptionBudgets: {allowOverlap: true}}}}]}
        object: *tight
        refused: [*stuck]
      - object: {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: half}, spec: {selector: *web, minAvailable: 50%}}
      - {verb: mergePatch, subresource: scale, object: *pair, patch: {spec: {replicas: 1}}, refused: ['under PodDisruptionBudget "half": "0 of 1"']}
      # A Pod is targeted too, but has no replicas to count.
      - object: *pod
      - tenant: {rules: [{enforce: {workloads: *unhealthy}}]}
        object: {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: x}, spec: {selector: *web, unhealthyPodEvictionPolicy: IfHealthyBudget}}
        refused: ['"IfHealthyBudget" is denied']

      # Only an allow lifts a ban on overlap.
      - tenant:
          rules:
            - enforce: {workloads: {targets: [deployment], disruptionBudgets: {allowOverlap: false}}}
            - enforce: {workloads: {targets: [deployment], disruptionBudgets: {allowOverlap: true}}}
        object: *tight
        refused: ['"3 (half, loose, tight)" is denied, as it matches more than 1 (spec.rules[0])']
      # With no evictableReplicas, a change of the template's labels is judged and one of replicas is not.
      - {verb: mergePatch, object: *pair, patch: {spec: {replicas: 1}}}
      - {verb: mergePatch, subresource: scale, object: *pair, patch: *to2}
      - verb: mergePatch
        object: *pair
        patch: {spec: {template: {metadata: {labels: {track: next}}}}}
        warnings: ['already in violation: the number of PodDisruptionBudgets over Deployment "pair"']
      - {verb: delete, object: *pair}

      - as: admin
        object:
          apiVersion: capsule.clastix.io/v1beta2
          kind: Tenant
          metadata: {name: $TENANT-other}
          spec:
            rules:
              - enforce: {workloads: {disruptionBudgets: {evictableReplicas: {min: 1}}}}
              - enforce: {workloads: {targets: [deployment/containers], disruptionBudgets: {evictableReplicas: {min: 3, max: 2}}}}
              - enforce: {workloads: {disruptionBudgets: {unhealthyPodEvictionPolicies: [AlwaysAllow, AlwaysAllow, Sometimes]}}}
        refused:
          - 'rules[0].enforce.workloads.disruptionBudgets.evictableReplicas: needs the target'
          - 'rules[1].enforce.workloads.disruptionBudgets.evictableReplicas: needs the target'
          - min 3 is more than max 2
          - 'unhealthyPodEvictionPolicies[1]: "AlwaysAllow" is listed twice'
          - 'unhealthyPodEvictionPolicies[2]: "Sometimes" is not one of'
