cases:
  - name: our own resources are validated, for an administrator too
    tenant:
      {}
    steps:
      - as: admin
        object: {apiVersion: capsule.clastix.io/v1beta2, kind: Tenant, metadata: {name: $TENANT.eu}}
        refused: ['metadata.name:']
      - as: admin
        object: {apiVersion: capsule.clastix.io/v1beta2, kind: Tenant, metadata: {name: $TENANT-other}, spec: {owners: [{kind: ServiceAccount, name: push, labels: {team: 'night shift'}}]}}
        refused: ['spec.owners[0].name: "push"', 'spec.owners[0].labels["team"]']
      - as: admin
        object: {apiVersion: capsule.clastix.io/v1beta2, kind: Tenant, metadata: {name: $TENANT-other}, spec: {additionalRoleBindings: [{clusterRoleName: view, subjects: [{kind: Team, name: ops}]}]}}
        refused: ['spec.additionalRoleBindings[0].subjects[0].kind']
      - as: admin
        object: {apiVersion: capsule.clastix.io/v1beta2, kind: Tenant, metadata: {name: $TENANT-other}, spec: {ingressOptions: {allowedHostnames: {allowedRegex: '*.test'}}}}
        refused: ['spec.ingressOptions.allowedHostnames.allowedRegex']
      - as: admin
        object: {apiVersion: capsule.clastix.io/v1beta2, kind: Tenant, metadata: {name: $TENANT-other}, spec: {rules: [{enforce: {services: {loadBalancers: {cidrs: [192.0.2.0/40]}, nodePorts: {ports: [{from: 2, to: 1}]}}}}]}}
        refused: ['services.loadBalancers.cidrs[0]', 'services.nodePorts.ports[0]']
      - as: admin
        object: {apiVersion: capsule.clastix.io/v1beta2, kind: Tenant, metadata: {name: $TENANT-other}, spec: {rules: [{audience: [{kind: Custom, name: Everyone}, {kind: User, name: '{{ if }}'}]}]}}
        refused: ['spec.rules[0].audience[0].name', 'audience[1].name: line 1, column']
      - as: admin
        object: {apiVersion: capsule.clastix.io/v1beta2, kind: Tenant, metadata: {name: $TENANT-other}, spec: {rules: [{enforce: {teleports: {}}}]}}
        refused: ['spec.rules[0].enforce.teleports']
      - as: admin
        object: {apiVersion: capsule.clastix.io/v1beta2, kind: Tenant, metadata: {name: $TENANT-other}, spec: {ingressOptions: {allowedHostnames: {allowedRegex: '^[\w-.]+\Q.test\E$'}}}}
      - verb: mergePatch
        as: admin
        object: {apiVersion: capsule.clastix.io/v1beta2, kind: Tenant, metadata: {name: $TENANT-other}}
        patch: {spec: {permissions: {matchOwners: [{matchExpressions: [{key: a, operator: In}]}]}}}
        refused: ['spec.permissions.matchOwners[0]']
      - verb: delete
        as: admin
        object: {apiVersion: capsule.clastix.io/v1beta2, kind: Tenant, metadata: {name: $TENANT-other}}
      - as: admin
        object: {apiVersion: capsule.clastix.io/v1beta2, kind: TenantOwner, metadata: {name: $TENANT-other}, spec: {kind: ServiceAccount, name: push}}
        refused: ['spec.name: "push"']
      - as: admin
        object: {apiVersion: capsule.clastix.io/v1beta2, kind: TenantOwner, metadata: {name: $TENANT-other}, spec: {kind: User, name: $TENANT-guest}}
      - as: admin
        object: {apiVersion: capsule.clastix.io/v1beta2, kind: CapsuleConfiguration, metadata: {name: $TENANT-other}, spec: {protectedNamespaceRegex: '(open', administrators: [{kind: ServiceAccount, name: push}]}}
        refused: ['spec.protectedNamespaceRegex', 'spec.administrators[0].name']
      - as: admin
        object: {apiVersion: capsule.clastix.io/v1beta2, kind: CapsuleConfiguration, metadata: {name: $TENANT-other}, spec: {admission: {validating: {client: {}, webhooks: [{name: a.b.test, path: /pod/validating, sideEffects: None, admissionReviewVersions: [v1]}]}}}}
        refused: ['spec.admission.validating.webhooks[0].path']
      - as: admin
        object: {apiVersion: capsule.clastix.io/v1beta2, kind: CapsuleConfiguration, metadata: {name: $TENANT-other}, spec: {protectedNamespaceRegex: '^kube-'}}
