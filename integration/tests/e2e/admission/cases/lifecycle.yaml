cases:
  - name: an owner cordons one namespace and uncordons it
    tenant: {namespaceOptions: {managedMetadataOnly: true}}
    steps:
      - object: &old {apiVersion: v1, kind: ConfigMap, metadata: {name: old}}
      - object: &deployment {apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {replicas: 0, selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: {containers: [{name: web, image: web}]}}}}
      - verb: mergePatch
        object: &own {apiVersion: v1, kind: Namespace, metadata: {name: $NAMESPACE}}
        patch: {metadata: {labels: {projectcapsule.dev/cordoned: "true"}}}
      - object: &new {apiVersion: v1, kind: ConfigMap, metadata: {name: new}}
        refused: &by-label ['Tenant "$TENANT"', 'namespace "$NAMESPACE" is cordoned by its label']
      - {verb: mergePatch, object: *old, patch: {data: {a: b}}, refused: *by-label}
      - {verb: apply, object: *new, refused: *by-label}
      - {verb: delete, object: *old, refused: *by-label}
      - {verb: delete, object: *own, refused: [it may not be deleted]}
      - {verb: mergePatch, object: *deployment, subresource: scale, patch: {spec: {replicas: 0}}}
      - object: {apiVersion: v1, kind: Event, metadata: {name: seen}, involvedObject: {kind: ConfigMap, name: old, namespace: $NAMESPACE}}
      - {as: admin, verb: mergePatch, object: *old, patch: {data: {a: b}}}
      - verb: mergePatch
        object: *own
        patch: &uncordon {metadata: {labels: {projectcapsule.dev/cordoned: "false"}}}
      - object: *new

  - name: a cordoned Tenant freezes its namespaces and what is in them
    tenant: {}
    steps:
      - object: *old
      - tenant: {cordoned: true}
        verb: mergePatch
        object: *own
        patch: *uncordon
        refused: [it may not be changed, spec.cordoned]
      - {verb: delete, object: *own, refused: [it may not be deleted, spec.cordoned]}
      - object: {apiVersion: v1, kind: Namespace, metadata: {name: $TENANT-more}}
        refused: [is cordoned]
      - {object: *new, refused: &by-tenant [cordoned with its Tenant, spec.cordoned]}
      - {verb: delete, object: *old, refused: *by-tenant}
      - {tenant: {cordoned: false}, object: *new}
      - {verb: delete, object: *old}

  - name: preventDeletion stops even a cluster administrator
    tenant: {preventDeletion: true}
    steps:
      - as: admin
        verb: delete
        object: &tenant {apiVersion: capsule.clastix.io/v1beta2, kind: Tenant, metadata: {name: $TENANT}}
        refused: [spec.preventDeletion]
      - tenant: {preventDeletion: false}
        as: admin
        verb: delete
        object: *tenant
        warnings: ["deletes 1 namespace with all contents: $NAMESPACE"]
