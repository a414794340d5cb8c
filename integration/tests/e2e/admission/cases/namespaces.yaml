cases:
  - name: a namespace joins its Tenant, under its prefix and within its quota
    tenant: {forceTenantPrefix: true, namespaceOptions: {quota: 2}}
    steps:
      - object: {apiVersion: v1, kind: Namespace, metadata: {name: unprefixed}}
        refused: [forceTenantPrefix, '"$TENANT-"']
      - object: {apiVersion: v1, kind: Namespace, metadata: {name: $TENANT-second}}
        stored:
          metadata:
            labels: {capsule.clastix.io/tenant: $TENANT}
            ownerReferences: [{kind: Tenant, name: $TENANT}]
      - object: {apiVersion: v1, kind: Namespace, metadata: {name: $TENANT-third}}
        refused: ['Tenant "$TENANT"', spec.namespaceOptions.quota, the limit is 2]

  - name: an owner labels a namespace, and neither detaches nor relabels it
    tenant: {}
    steps:
      - verb: mergePatch
        object: &own {apiVersion: v1, kind: Namespace, metadata: {name: $NAMESPACE}}
        patch: {metadata: {labels: {stage: test}}}
        stored: {metadata: {labels: {stage: test}}}
      - verb: jsonPatch
        object: *own
        patch: [{op: remove, path: /metadata/ownerReferences}]
        refused: [metadata.ownerReferences]
      - verb: strategicPatch
        object: *own
        patch: {metadata: {labels: {capsule.clastix.io/tenant: elsewhere}}}
        refused: [capsule.clastix.io/tenant]
      - verb: replace
        object: {apiVersion: v1, kind: Namespace, metadata: {name: $NAMESPACE, ownerReferences: null}}
        refused: [metadata.ownerReferences]
