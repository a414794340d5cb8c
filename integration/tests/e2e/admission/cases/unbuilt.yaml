cases:
  - name: a field that only Capsule's source has refuses the Tenant, with its path
    tenant: {}
    steps:
      - as: admin
        object: {apiVersion: capsule.clastix.io/v1beta2, kind: Tenant, metadata: {name: $TENANT-other}, spec: {rules: [{enforce: {workloads: {classes: {priority: [{exact: [high]}]}}}}]}}
        refused: ['spec.rules[0].enforce.workloads.classes: is not a field that this version enforces']
      - as: admin
        object: {apiVersion: capsule.clastix.io/v1beta2, kind: Tenant, metadata: {name: $TENANT-other}, spec: {rules: [{enforce: {workloads: {classes: {runtime: [{exp: ^kata}]}}}}]}}
        refused: ['spec.rules[0].enforce.workloads.classes: is not a field that this version enforces']
      - as: admin
        object: {apiVersion: capsule.clastix.io/v1beta2, kind: Tenant, metadata: {name: $TENANT-other}, spec: {rules: [{mutate: [{workloads: {classes: {priority: low}}}]}]}}
        refused: ['spec.rules[0].mutate[0].workloads.classes: is not a field that this version enforces']
      - as: admin
        object: {apiVersion: capsule.clastix.io/v1beta2, kind: Tenant, metadata: {name: $TENANT-other}, spec: {rules: [{mutate: [{workloads: {classes: {runtime: kata}}}]}]}}
        refused: ['spec.rules[0].mutate[0].workloads.classes: is not a field that this version enforces']
      - as: admin
        object: {apiVersion: capsule.clastix.io/v1beta2, kind: Tenant, metadata: {name: $TENANT-other}, spec: {rules: [{enforce: {storage: {volumes: [{selector: {}}], classes: [{exact: [nightly]}]}}}]}}
        refused: ['spec.rules[0].enforce.storage.classes: is not a field that this version enforces']
      - as: admin
        object: {apiVersion: capsule.clastix.io/v1beta2, kind: Tenant, metadata: {name: $TENANT-other}, spec: {rules: [{enforce: {storage: {targets: [volumesnapshot]}}}]}}
        refused: ['spec.rules[0].enforce.storage.targets: is not a field that this version enforces']
      - as: admin
        object: {apiVersion: capsule.clastix.io/v1beta2, kind: Tenant, metadata: {name: $TENANT-other}, spec: {rules: [{enforce: {storage: {attributeClasses: [{matchLabels: {tier: '{{ .tenant.metadata.name }}'}}]}}}]}}
        refused: ['spec.rules[0].enforce.storage.attributeClasses: is not a field that this version enforces']
      - as: admin
        object: {apiVersion: capsule.clastix.io/v1beta2, kind: Tenant, metadata: {name: $TENANT-other}, spec: {rules: [{mutate: [{storage: {attributeClass: gold}}]}]}}
        refused: ['spec.rules[0].mutate[0].storage: is not a field that this version enforces']
      - as: admin
        object: {apiVersion: capsule.clastix.io/v1beta2, kind: Tenant, metadata: {name: $TENANT-other}, spec: {rules: [{enforce: {ingress: {classes: [{exact: [edge]}]}}}]}}
        refused: ['spec.rules[0].enforce.ingress.classes: is not a field that this version enforces']
      - as: admin
        object: {apiVersion: capsule.clastix.io/v1beta2, kind: Tenant, metadata: {name: $TENANT-other}, spec: {rules: [{mutate: [{ingress: {class: edge}}]}]}}
        refused: ['spec.rules[0].mutate[0].ingress.class: is not a field that this version enforces']
      - as: admin
        object: {apiVersion: capsule.clastix.io/v1beta2, kind: Tenant, metadata: {name: $TENANT-other}, spec: {rules: [{mutate: [{ingress: {class: edge, types: [Ingress, Gateway]}}]}]}}
        refused: ['spec.rules[0].mutate[0].ingress.types: is not a field that this version enforces']
      - as: admin
        object: {apiVersion: capsule.clastix.io/v1beta2, kind: Tenant, metadata: {name: $TENANT-other}, spec: {rules: [{enforce: {fields: [{apiGroups: [v1], kinds: [Pod], path: .spec.hostname, match: [{exp: ^a}]}]}}]}}
        refused: ['spec.rules[0].enforce.fields: is not a field that this version enforces']
      - as: admin
        verb: mergePatch
        object: {apiVersion: capsule.clastix.io/v1beta2, kind: Tenant, metadata: {name: $TENANT}}
        patch: {spec: {rules: [{enforce: {storage: {classes: []}}}]}}
        refused: ['spec.rules[0].enforce.storage.classes:']
