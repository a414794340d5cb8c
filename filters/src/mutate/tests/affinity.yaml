- name: a Pod with no affinity gets the supplied one
  mutate:
    - &east
      workloads:
        placement:
          affinity: &in-east
            nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [&e {key: zone, operator: In, values: [east]}]}]}}
  gives: {affinity: *in-east}
- name: each alternative of the Pod gains the supplied requirement
  mutate: [*east]
  pod:
    affinity:
      nodeAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
          nodeSelectorTerms:
            - {matchExpressions: [&f {key: fast, operator: Exists}], novel: kept}
            - matchFields: [&node {key: metadata.name, operator: In, values: [n1]}]
  gives:
    affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms:
      - {matchExpressions: [*f, *e], novel: kept}
      - {matchFields: [*node], matchExpressions: [*e]}
- name: requirements accumulate over entries
  mutate:
    - *east
    - workloads: {placement: {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [*f]}, {matchFields: [*node]}]}}}}}
  gives:
    affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms:
      - matchExpressions: [*e, *f]
      - {matchExpressions: [*e], matchFields: [*node]}
- name: an empty term of the Pod still matches no node
  mutate: [*east]
  pod: {affinity: &nowhere {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{}]}}}}
- name: an empty supplied term matches no node
  mutate: [{workloads: {placement: {affinity: *nowhere}}}]
  pod: {affinity: *in-east}
  gives: {affinity: *nowhere}
- name: an empty term beside another adds no alternative
  mutate: [*east]
  pod: {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: []}, {matchExpressions: [*f]}]}}}}
  gives: {affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms: [{matchExpressions: [*f, *e]}]}

- name: required Pod terms are added, and each is kept once
  mutate:
    - workloads:
        placement:
          affinity:
            podAffinity: &terms {requiredDuringSchedulingIgnoredDuringExecution: [&none {topologyKey: rack}, &all {topologyKey: rack, labelSelector: {}}]}
            podAntiAffinity: *terms
  pod:
    affinity: &pods
      podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [*all, *all]}
      podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [&zone {topologyKey: zone}]}
  gives:
    affinity.podAffinity.requiredDuringSchedulingIgnoredDuringExecution: [*all, *none]
    affinity.podAntiAffinity.requiredDuringSchedulingIgnoredDuringExecution: [*zone, *none, *all]
- name: a preferred term of any type takes the weight, in whatever order it is written
  mutate:
    - workloads:
        placement:
          affinity:
            nodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 70, preference: &ordered {matchExpressions: [*f, {key: k, operator: In, values: [a, b]}]}}]}
            podAffinity: &heavy {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 70, podAffinityTerm: {topologyKey: rack, labelSelector: *ordered}}]}
            podAntiAffinity: *heavy
  pod:
    affinity:
      nodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 10, preference: &shuffled {matchExpressions: [{key: k, operator: In, values: [b, a]}, *f]}}]}
      podAffinity: &light {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 10, podAffinityTerm: {topologyKey: rack, labelSelector: *shuffled}}]}
      podAntiAffinity: *light
  gives:
    affinity.nodeAffinity.preferredDuringSchedulingIgnoredDuringExecution.0.weight: 70
    affinity.podAffinity.preferredDuringSchedulingIgnoredDuringExecution.0.weight: 70
    affinity.podAntiAffinity.preferredDuringSchedulingIgnoredDuringExecution.0.weight: 70
- name: another selector is another preferred term
  mutate: [{workloads: {placement: {affinity: {podAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [&blank {weight: 5, podAffinityTerm: {topologyKey: rack, labelSelector: {matchLabels: {k: ""}}}}]}}}}}]
  pod: {affinity: {podAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [&any {weight: 9, podAffinityTerm: *all}]}}}
  gives: {affinity.podAffinity.preferredDuringSchedulingIgnoredDuringExecution: [*any, *blank]}
- name: replace also removes the branches that it omits
  mutate: [{action: replace, workloads: {placement: {affinity: *in-east}}}]
  pod: {affinity: *pods}
  gives: {affinity: *in-east}
