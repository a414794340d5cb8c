- name: rules apply in order, where their selector and audience hold
  rules:
    - mutate: [{workloads: {placement: {nodeSelector: {first: "1", last: "1"}}}}]
    - {namespaceSelector: {matchLabels: {tier: a}}, mutate: [{workloads: {placement: {nodeSelector: {last: "2"}}}}]}
    - {namespaceSelector: {matchLabels: {tier: b}}, mutate: [{workloads: &never {placement: {nodeSelector: {last: never}}}}]}
    - {audience: [{kind: User, name: other}], mutate: [{workloads: *never}]}
    - {audience: [{kind: User, name: owner}], mutate: [{workloads: {placement: {nodeSelector: {mine: "1"}}}}]}
  gives: {nodeSelector: {first: "1", last: "2", mine: "1"}}
- name: a condition sees earlier entries, not later ones, and gates its whole entry
  mutate:
    - &if-marked
      conditions: [{expression: "has(object.spec.nodeSelector)"}]
      workloads: {placement: {nodeSelector: {seen: "1"}}, security: {hostUsers: false}}
    - {conditions: [{expression: "!has(object.spec.hostUsers)"}], workloads: {placement: {nodeSelector: {mark: "1"}}}}
    - *if-marked
  gives: {nodeSelector: {mark: "1", seen: "1"}, hostUsers: false}
- name: a condition sees the request, and what the API server gives every Pod
  mutate:
    - conditions:
        - expression: request.userInfo.username == 'owner' && request.operation == 'CREATE'
        - expression: object.spec.serviceAccountName == 'default' && size(object.spec.tolerations) == 2
      workloads: &own-users {security: {hostUsers: false}}
  gives: {hostUsers: false}
- name: a condition that fails refuses the Pod
  mutate: [{conditions: [&fails {name: reads-absent, expression: "object.spec.absent == 1"}], workloads: *own-users}]
  refused: 'condition "reads-absent" could not be evaluated'
- name: unless another is false
  mutate: [{conditions: [*fails, {expression: "false"}], workloads: *own-users}]
- name: or the entry has nothing for this write
  mutate:
    - {conditions: [*fails], devices: {class: a}}
    - {conditions: [*fails], workloads: {targets: [pod/ephemeralcontainers], registries: {imagePullPolicy: Never}}}
- name: the action and conditions of enforce do not select mutations
  rules: [{mutate: [{workloads: *own-users}], enforce: {action: deny, conditions: [{expression: "false"}]}}]
  gives: {hostUsers: false}
- name: enforcement judges the result
  rules:
    - mutate: [{action: replace, workloads: {placement: {scheduler: packer}}}]
      enforce: {action: allow, workloads: {schedulers: [{exact: [default-scheduler]}]}}
  refused: 'spec.schedulerName "packer"'
- name: strings, keys and conditions are templates
  mutate:
    - action: replace
      conditions: [{expression: "request.namespace == '{{ .namespace.metadata.name }}'"}]
      workloads:
        placement:
          scheduler: "{{ .tenant.metadata.name }}-packer"
          nodeSelector: {"pools.example/{{ .tenant.metadata.name }}": "{{ .namespace.metadata.labels.tier }}"}
          tolerations: [{key: "{{ .tenant.metadata.name }}", effect: '{{ "NoSchedule" }}'}]
        registries: {imagePullPolicy: '{{ "Never" }}', imagePullSecrets: [{name: "{{ .tenant.metadata.name }}"}]}
  gives:
    schedulerName: oak-packer
    nodeSelector: {pools.example/oak: a}
    tolerations: [{key: oak, effect: NoSchedule}]
    containers.0.imagePullPolicy: Never
    imagePullSecrets: [{name: oak}]
- name: a template that renders to an invalid value refuses the Pod
  mutate: [{workloads: {registries: {imagePullPolicy: "{{ .tenant.metadata.name }}"}}}]
  refused: spec.rules[0].mutate[0].workloads.registries.imagePullPolicy
