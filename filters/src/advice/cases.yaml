# A Tenant's spec, and the start of each doubt that it earns.
- - owners: [{kind: User, name: ann}, {kind: Group, name: ops, clusterRoles: [view, veiw]}]
  - ['spec.owners[1].clusterRoles[1]: ClusterRole "veiw" does not exist; did you mean "view"?']
- - owners:
      - {kind: ServiceAccount, name: "system:serviceaccount:ci:deployer"}
      - {kind: ServiceAccount, name: "system:serviceaccount:ci:deploy"}
      - {kind: User, name: "system:serviceaccount:cj:deployer"}
  - - 'spec.owners[1].name: ServiceAccount "deploy" in "ci" does not exist; did you mean "deployer"?'
    - 'spec.owners[2].name: ServiceAccount "deployer" in "cj" does not exist, nor does that namespace; did you mean "ci"?'
- - additionalRoleBindings: &bindings
      - clusterRoleName: absent
        subjects:
          - {kind: ServiceAccount, namespace: ci, name: deployer}
          - {kind: ServiceAccount, namespace: ci, name: absent}
          - {kind: User, name: "system:serviceaccount:ci:absent"}
          - {kind: ServiceAccount, name: in-each-namespace}
          - {kind: Group, name: absent}
  - - "spec.additionalRoleBindings[0].clusterRoleName: ClusterRole"
    - "spec.additionalRoleBindings[0].subjects[1]: ServiceAccount"
    - "spec.additionalRoleBindings[0].subjects[2]: ServiceAccount"
- - rules:
      - audience: [{kind: ServiceAccount, name: "system:serviceaccount:ci:absent"}]
        permissions: {bindings: *bindings, promotions: [{clusterRoles: [view, absent]}]}
  - - "spec.rules[0].audience[0].name: ServiceAccount"
    - "spec.rules[0].permissions.bindings[0].clusterRoleName: ClusterRole"
    - "spec.rules[0].permissions.bindings[0].subjects[1]: ServiceAccount"
    - "spec.rules[0].permissions.bindings[0].subjects[2]: ServiceAccount"
    - "spec.rules[0].permissions.promotions[0].clusterRoles[1]: ClusterRole"
- - priorityClasses: {default: absent}
    runtimeClasses: {allowed: [absent], allowedRegex: absent}
    storageClasses: {default: fast, allowed: ["", fast-ssd]}
    ingressOptions: {allowedClasses: {default: absent}}
    gatewayOptions: {allowedClasses: {allowed: [absent]}}
    deviceClasses: {allowed: [gpu, gpus]}
  - - "spec.priorityClasses.default: PriorityClass"
    - "spec.runtimeClasses.allowed[0]: RuntimeClass"
    - 'spec.storageClasses.default: StorageClass "fast" does not exist; did you mean "fast-ssd"?'
    - "spec.ingressOptions.allowedClasses.default: IngressClass"
    - "spec.gatewayOptions.allowedClasses.allowed[0]: GatewayClass"
    - "spec.deviceClasses.allowed[1]: DeviceClass"
- - rules:
      - mutate: [{devices: {class: absent}}, {workloads: {placement: {nodeSelector: {pool: gpu}}}}]
        enforce: {devices: {classes: [{exact: [gpu, absent], exp: absent}]}}
  - - "spec.rules[0].mutate[0].devices.class: DeviceClass"
    - "spec.rules[0].mutate[1].workloads.placement.nodeSelector: no node matches pool=gpu"
    - "spec.rules[0].enforce.devices.classes[0].exact[1]: DeviceClass"
- [{nodeSelector: {pool: general, zone: a}}, []]
- - nodeSelector: {pool: general, zone: b}
  - ["spec.nodeSelector: no node matches pool=general,zone=b, so Pods would stay Pending"]
- - nodeSelector: {pool: genral}
  - ["spec.nodeSelector: no node matches pool=genral, so Pods would stay Pending; did you mean pool=general?"]
- - nodeSelector: {pools: batch}
  - ["spec.nodeSelector: no node matches pools=batch, so Pods would stay Pending; did you mean pool=batch?"]
- - containerRegistries: {allowedRegex: a.io}
    rules:
      - enforce: {action: allow, workloads: &both {registries: [{exp: a.io/}, {exp: a.io/, negate: true}]}}
      - enforce: {action: deny, workloads: *both}
      - enforce: {action: audit, workloads: *both}
  - - "spec.containerRegistries.allowedRegex: 'a.io' is not anchored"
    - "spec.rules[0].enforce.workloads.registries[0].exp: 'a.io/' is not anchored"
    - "spec.rules[1].enforce.workloads.registries[1].exp: 'a.io/' is not anchored"
# Templates, and what would not stay text in a request.
- - nodeSelector: {pool: "a,b"}
    additionalRoleBindings:
      - clusterRoleName: "{{ .tenant.metadata.name }}"
        subjects:
          - {kind: ServiceAccount, namespace: "{{ .namespace.metadata.name }}", name: absent}
          - {kind: ServiceAccount, namespace: ci, name: "{{ .tenant.metadata.name }}"}
          - {kind: User, name: "system:serviceaccount:../..:absent"}
    rules:
      - mutate:
          - devices: {class: "{{ .tenant.metadata.name }}"}
          - workloads: {placement: {nodeSelector: {pool: "{{ .tenant.metadata.name }}"}}}
        enforce: {action: allow, workloads: {registries: [{exp: "{{ .tenant.spec.data.host }}/"}]}}
  - []
