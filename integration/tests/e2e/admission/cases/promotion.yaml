# The shared configuration leaves promotion off. `permissions/` has the tests that turn it on.
cases:
  - name: no promotion label is set while promotion is off
    tenant: {}
    steps:
      - object: {apiVersion: v1, kind: ServiceAccount, metadata: {name: robot, labels: {owner.projectcapsule.dev/promote: "true"}}}
        refused: ['owner.projectcapsule.dev/promote', 'allowServiceAccountPromotion is off']
      - object: {apiVersion: v1, kind: ServiceAccount, metadata: {name: robot, labels: {projectcapsule.dev/promote: "false"}}}
      - verb: mergePatch
        object: {apiVersion: v1, kind: ServiceAccount, metadata: {name: robot}}
        patch: {metadata: {labels: {projectcapsule.dev/promote: "true"}}}
        refused: ['allowServiceAccountPromotion is off']
      - as: admin
        verb: mergePatch
        object: {apiVersion: v1, kind: ServiceAccount, metadata: {name: robot}}
        patch: {metadata: {labels: {projectcapsule.dev/promote: "true"}}}
        warnings: ['promotes nobody']
      - verb: mergePatch
        object: {apiVersion: v1, kind: ServiceAccount, metadata: {name: robot}}
        patch: {metadata: {labels: {projectcapsule.dev/promote: null}}}
  - name: a binding's template must parse
    tenant: {}
    steps:
      - as: admin
        object: {apiVersion: capsule.clastix.io/v1beta2, kind: Tenant, metadata: {name: $TENANT-other}, spec: {rules: [{permissions: {bindings: [{clusterRoleName: view, subjects: [{kind: Group, name: "{{ .tenant"}]}]}}]}}
        refused: ['spec.rules[0].permissions.bindings[0].subjects[0].name']
