- name: merge keeps the default scheduler
  mutate: [{workloads: &packer {placement: {scheduler: packer}}}]
- name: merge keeps a chosen scheduler
  mutate: [{action: merge, workloads: *packer}]
  pod: {schedulerName: own}
- name: replace sets the scheduler and nothing else
  mutate: [{action: replace, workloads: *packer}]
  pod: &full
    schedulerName: own
    hostUsers: true
    nodeSelector: {pool: own, disk: fast}
    tolerations: [&own {key: pool, operator: Equal, value: own, effect: NoSchedule}]
    topologySpreadConstraints:
      - {topologyKey: rack, whenUnsatisfiable: ScheduleAnyway, maxSkew: 3, matchLabelKeys: [rev], labelSelector: {matchLabels: {old: "1"}}}
      - &zones {topologyKey: zone, whenUnsatisfiable: DoNotSchedule, maxSkew: 2}
    affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: zone}]}}
  gives: {schedulerName: packer}
- name: a conditional replace takes an omitted scheduler
  mutate:
    - &unless-chosen
      action: replace
      conditions: [{name: unchosen, expression: "object.spec.schedulerName == 'default-scheduler'"}]
      workloads: *packer
  gives: {schedulerName: packer}
- {name: and an empty one, mutate: [*unless-chosen], pod: {schedulerName: ""}, gives: {schedulerName: packer}}
- {name: and the default by name, mutate: [*unless-chosen], pod: {schedulerName: default-scheduler}, gives: {schedulerName: packer}}
- {name: but no chosen one, mutate: [*unless-chosen], pod: {schedulerName: own}}
- name: nor one that an earlier entry set
  mutate: [{action: replace, workloads: {placement: {scheduler: earlier}}}, *unless-chosen]
  gives: {schedulerName: earlier}

- name: null keeps every field under replace
  mutate:
    - action: replace
      workloads:
        placement: {scheduler: null, nodeSelector: null, tolerations: null, topologySpreadConstraints: null, affinity: null}
        security: {hostUsers: true}
  pod: *full
- name: empty clears under replace
  mutate: [{action: replace, workloads: &empty {placement: {nodeSelector: {}, tolerations: [], topologySpreadConstraints: [], affinity: {}}}}]
  pod: *full
  gives: {nodeSelector: null, tolerations: null, topologySpreadConstraints: null, affinity: null}
- {name: empty keeps under merge, mutate: [{workloads: *empty}], pod: *full}
- {name: empty adds nothing, mutate: [{workloads: *empty}, {action: replace, workloads: *empty}]}

- name: merge overwrites the supplied node labels
  mutate: [{workloads: &pool {placement: {nodeSelector: {pool: common}}}}]
  pod: *full
  gives: {nodeSelector: {pool: common, disk: fast}}
- {name: replace sets the whole node selector, mutate: [{action: replace, workloads: *pool}], pod: *full, gives: {nodeSelector: {pool: common}}}
- name: a later entry overwrites a node label
  mutate: [{workloads: *pool}, {workloads: {placement: {nodeSelector: {pool: later}}}}]
  gives: {nodeSelector: {pool: later}}

- name: a toleration that differs in key, operator, value or effect is another one
  mutate:
    - workloads: &others
        placement:
          tolerations:
            - &a {key: tier, value: own, effect: NoSchedule}
            - &b {key: pool, operator: Exists, effect: NoSchedule}
            - &c {key: pool, value: common, effect: NoSchedule}
            - &d {key: pool, value: own, effect: NoExecute}
  pod: *full
  gives: {tolerations: [*own, *a, *b, *c, *d]}
- {name: replace sets all tolerations, mutate: [{action: replace, workloads: *others}], pod: *full, gives: {tolerations: [*a, *b, *c, *d]}}
- name: a matching toleration takes the duration, and no operator is Equal
  mutate: [{workloads: {placement: {tolerations: [{key: pool, value: own, effect: NoExecute, tolerationSeconds: 90}]}}}]
  pod: &timed {tolerations: [{key: pool, operator: Equal, value: own, effect: NoExecute, tolerationSeconds: 20, novel: kept}]}
  gives: {tolerations.0.tolerationSeconds: 90}
- name: no duration lifts the limit
  mutate: [{workloads: {placement: {tolerations: [*d]}}}]
  pod: *timed
  gives: {tolerations.0.tolerationSeconds: null}
- name: a repeat of a matching toleration goes
  mutate: [{workloads: {placement: {tolerations: [*d]}}}]
  pod: {tolerations: [*d, *a, {key: pool, value: own, effect: NoExecute, tolerationSeconds: 1}]}
  gives: {tolerations: [*d, *a]}
- name: the API server's tolerations stay last
  mutate: [{workloads: {placement: {tolerations: [*a]}}}]
  pod: &injected
    tolerations:
      - *own
      - &unready {key: node.kubernetes.io/not-ready, operator: Exists, effect: NoExecute, tolerationSeconds: 300}
      - &unreachable {key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute, tolerationSeconds: 300}
  gives: {tolerations: [*own, *a, *unready, *unreachable]}
- name: and outlast a replace, unless it speaks of their taint
  mutate: [{action: replace, workloads: {placement: {tolerations: [&soon {key: node.kubernetes.io/not-ready, operator: Exists}]}}}]
  pod: *injected
  gives: {tolerations: [*soon, *unreachable]}

- name: merge replaces the whole constraint of the same identity
  mutate: [{workloads: &racks {placement: {topologySpreadConstraints: [&rack {topologyKey: rack, whenUnsatisfiable: ScheduleAnyway, maxSkew: 1, labelSelector: {matchLabels: {new: "1"}}}]}}}]
  pod: *full
  gives: {topologySpreadConstraints: [*rack, *zones]}
- {name: replace sets all constraints, mutate: [{action: replace, workloads: *racks}], pod: *full, gives: {topologySpreadConstraints: [*rack]}}
- name: another whenUnsatisfiable is another constraint
  mutate: [{workloads: *racks}]
  pod: {topologySpreadConstraints: [&strict {topologyKey: rack, whenUnsatisfiable: DoNotSchedule, maxSkew: 2}]}
  gives: {topologySpreadConstraints: [*strict, *rack]}
