- name: an omitted, null or empty class is filled, and a named one is kept
  mutate: [&card {devices: {class: "{{ .tenant.metadata.name }}-card"}}]
  requests: [{exactly: {count: 2}}, {exactly: {deviceClassName: null}}, {exactly: {deviceClassName: ""}}, {exactly: {deviceClassName: own}}]
  gives: {0.exactly.deviceClassName: oak-card, 1.exactly.deviceClassName: oak-card, 2.exactly.deviceClassName: oak-card}
- name: alternatives are filled one by one, in place
  mutate: [*card]
  requests: [{firstAvailable: [{name: a}, {name: b, deviceClassName: own}, {name: c, deviceClassName: ""}]}]
  gives: {0.firstAvailable.0.deviceClassName: oak-card, 0.firstAvailable.2.deviceClassName: oak-card}
- {name: no request is made, mutate: [*card], requests: []}
- {name: no kind of request is chosen, mutate: [*card], requests: [{name: a}, {name: b, exactly: null}]}
- name: a null class or an empty block supplies nothing
  mutate: [{devices: {class: null}, workloads: &pods {security: {hostUsers: false}}}, {devices: {}, workloads: *pods}]
  requests: &one [{exactly: {}}]
- name: the first default that applies wins
  rules:
    - {audience: [{kind: User, name: other}], mutate: [{devices: {class: theirs}}]}
    - {namespaceSelector: {matchLabels: {tier: b}}, mutate: [{devices: {class: elsewhere}}]}
    - mutate: [{conditions: [{expression: "false"}], devices: {class: skipped}}, {action: merge, devices: {class: first}}, *card]
  requests: *one
  gives: {0.exactly.deviceClassName: first}
- name: a rendered class must be a valid name
  mutate: [{devices: {class: "{{ .tenant.metadata.name }}_card"}}]
  requests: *one
  refused: '"oak_card" is not a DNS subdomain'
- name: a condition sees an earlier default, or it would fail
  mutate:
    - devices: {class: first}
    - conditions:
        - expression: >-
            has(object.spec.spec)
            ? object.spec.spec.devices.requests[0].exactly.deviceClassName == 'first'
            : object.spec.devices.requests[0].exactly.deviceClassName == 'first'
      devices: {class: second}
  requests: *one
  gives: {0.exactly.deviceClassName: first}
- name: a condition that fails refuses the claim
  mutate: [{conditions: [{name: reads-absent, expression: "object.spec.absent == 1"}], devices: {class: first}}]
  requests: *one
  refused: 'condition "reads-absent" could not be evaluated'
- name: a default outside the allow-list is refused
  rules: [{mutate: [*card], enforce: {action: allow, devices: {classes: [{exact: [own]}]}}}]
  requests: *one
  refused: '"oak-card" is not allowed'
