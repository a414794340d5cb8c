cases:
  - name: a tenant user cannot change, delete or imitate a copy
    tenant: {}
    steps:
      - as: admin
        object: &copy {apiVersion: v1, kind: ConfigMap, metadata: {name: copy, labels: &marks {projectcapsule.dev/managed-by: resources, projectcapsule.dev/created-by: resources}}}
      - {verb: mergePatch, object: *copy, patch: &edit {data: {a: b}}, refused: &kept ['ConfigMap "copy"', marks a copy]}
      - {verb: strategicPatch, object: *copy, patch: {metadata: {labels: null}}, refused: *kept}
      - {verb: jsonPatch, object: *copy, patch: [{op: add, path: /metadata/finalizers, value: [example.org/hold]}], refused: *kept}
      - {verb: replace, object: &edited {apiVersion: v1, kind: ConfigMap, metadata: {name: copy}, data: {a: b}}, refused: *kept}
      - {verb: apply, object: *edited, refused: *kept}
      - {verb: delete, object: *copy, refused: *kept}
      - {verb: deleteCollection, object: *copy, refused: *kept}
      - object: &imitation {apiVersion: v1, kind: ConfigMap, metadata: {name: own, labels: *marks}}
        refused: &reserved [leave it out]
      - {verb: apply, object: *imitation, refused: *reserved}
      - object: &own {apiVersion: v1, kind: ConfigMap, metadata: {name: own}}
      - {verb: mergePatch, object: *own, patch: {metadata: {labels: *marks}}, refused: *reserved}
      - {as: admin, verb: mergePatch, object: *copy, patch: {metadata: {finalizers: [example.org/hold]}}}
      - {as: admin, verb: delete, object: *copy}
      - {verb: mergePatch, object: *copy, patch: {metadata: {finalizers: null}}}

  - name: a tenant's operator writes a copy's status, and hands its labels down
    tenant: {additionalRoleBindings: [{clusterRoleName: cluster-admin, subjects: [{kind: User, name: $OWNER}]}]}
    steps:
      - as: admin
        object: &service {apiVersion: v1, kind: Service, metadata: {name: db, labels: *marks}, spec: {type: ExternalName, externalName: db.example}}
      - verb: mergePatch
        object: *service
        subresource: status
        patch: {status: {conditions: [{type: Up, status: "True", reason: Up, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}]}}
      - {verb: mergePatch, object: *service, subresource: status, patch: {metadata: {labels: null}}, refused: [marks a copy]}
      - object: &heir {apiVersion: v1, kind: ConfigMap, metadata: {name: heir, labels: *marks, ownerReferences: [{apiVersion: db.example/v1, kind: Database, name: db, uid: "1", controller: true}]}}
      - {verb: mergePatch, object: *heir, patch: *edit}
      - {verb: delete, object: *heir}

  - name: both kinds are validated
    tenant: {additionalRoleBindings: [{clusterRoleName: cluster-admin, subjects: [{kind: User, name: $OWNER}]}]}
    steps:
      - as: admin
        object: {apiVersion: capsule.clastix.io/v1beta2, kind: GlobalTenantResource, metadata: {name: $TENANT}, spec: {tenantSelector: {matchExpressions: [{key: a, operator: In}]}, resources: [{generators: [{template: "a: b\n{{ end }}"}]}]}}
        refused: ['spec.tenantSelector:', 'spec.resources[0].generators[0].template: line 2, column']
      - object: {apiVersion: capsule.clastix.io/v1beta2, kind: TenantResource, metadata: {name: seed}, spec: {resyncPeriod: daily, dependsOn: [{name: seed}], resources: [{rawItems: [{apiVersion: v1, kind: ConfigMap}]}]}}
        refused: ['spec.resyncPeriod:', 'spec.dependsOn[0].name:', 'spec.resources[0].rawItems[0].metadata.name:']
