cases:
  - name: rules decide on free volumes, and never on a Tenant's or a reserved one
    tenant:
      rules:
        - enforce: {action: allow, storage: {volumes: [{name: pool, selector: {matchLabels: {pool: '{{ .tenant.metadata.name }}'}}}]}}
    steps:
      - as: admin
        object:
          apiVersion: v1
          kind: PersistentVolume
          metadata: {name: $TENANT-own, labels: {pool: $TENANT, capsule.clastix.io/tenant: $TENANT}}
          # Of a class that no claim has, so that the binder leaves every step as it is.
          spec: &disk {storageClassName: $TENANT, capacity: &size {storage: 1Gi}, accessModes: &once [ReadWriteOnce], csi: &csi {driver: disks.example, volumeHandle: none}}
      - {as: admin, object: {apiVersion: v1, kind: PersistentVolume, metadata: {name: $TENANT-pooled, labels: {pool: $TENANT}}, spec: *disk}}
      - {as: admin, object: {apiVersion: v1, kind: PersistentVolume, metadata: {name: $TENANT-plain}, spec: *disk}}
      - {as: admin, object: {apiVersion: v1, kind: PersistentVolume, metadata: {name: $TENANT-foreign, labels: {pool: $TENANT, capsule.clastix.io/tenant: neighbour}}, spec: *disk}}
      - {as: admin, object: {apiVersion: v1, kind: PersistentVolume, metadata: {name: $TENANT-blank, labels: {pool: $TENANT, capsule.clastix.io/tenant: ''}}, spec: *disk}}
      - as: admin
        object: {apiVersion: v1, kind: PersistentVolume, metadata: {name: $TENANT-kept, labels: {pool: $TENANT}}, spec: {claimRef: {namespace: $NAMESPACE, name: kept}, capacity: *size, accessModes: *once, csi: *csi}}
      - {as: admin, object: &leaving {apiVersion: v1, kind: PersistentVolume, metadata: {name: $TENANT-leaving, labels: {pool: $TENANT}, finalizers: [disks.example/hold]}, spec: *disk}}
      - {as: admin, verb: delete, object: *leaving}

      - object: &waiting {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: waiting}, spec: &pooled {volumeName: $TENANT-pooled, storageClassName: unserved, accessModes: *once, resources: &small {requests: *size}}}
      - object: {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: x, annotations: {pv.kubernetes.io/bind-completed: 'yes'}}, spec: *pooled}
        refused: ["is the binder's to set"]
      - object: &plain {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: plain}, spec: {volumeName: $TENANT-plain, storageClassName: unserved, accessModes: *once, resources: *small}}
        refused: ['spec.volumeName "$TENANT-plain" is not allowed; allowed: volumes labelled pool=$TENANT (pool) (spec.rules[0])']
      - object: {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: x}, spec: {volumeName: $TENANT-absent, accessModes: *once, resources: *small}}
        refused: &closed ['" is not a volume of this Tenant; allowed: those labelled capsule.clastix.io/tenant=$TENANT, and unlabelled ones whose claimRef is this claim, or that are free and that a rule allows']
      - {refused: *closed, object: {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: x}, spec: {volumeName: $TENANT-foreign, accessModes: *once, resources: *small}}}
      - {refused: *closed, object: {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: x}, spec: {volumeName: $TENANT-blank, accessModes: *once, resources: *small}}}
      - {refused: *closed, object: {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: x}, spec: {volumeName: $TENANT-kept, accessModes: *once, resources: *small}}}
      - {refused: *closed, object: {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: x}, spec: {volumeName: $TENANT-leaving, accessModes: *once, resources: *small}}}

      # A selector is confined to the Tenant under any rule, and an update adds no second requirement.
      - object: &selecting {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: selecting}, spec: {storageClassName: unserved, selector: {matchLabels: {pool: $TENANT}}, accessModes: *once, resources: *small}}
        stored: &confined {spec: {selector: {matchExpressions: [{key: capsule.clastix.io/tenant, operator: In, values: [$TENANT]}]}}}
      - {verb: mergePatch, object: *selecting, patch: {spec: {volumeName: $TENANT-plain}}, refused: [is not allowed]}
      - {verb: mergePatch, object: *selecting, patch: {spec: {volumeName: $TENANT-pooled}}, stored: *confined}

      # The last match decides, conditions read the volume, and an unbound claim is judged again.
      - tenant:
          rules:
            - enforce: {action: allow, storage: {volumes: [{selector: {}}]}}
            - enforce:
                conditions: [{expression: 'volume != null && volume.metadata.name.endsWith("pooled")'}, {expression: has(object.metadata.labels)}]
                storage: {volumes: [{selector: {}}]}
                services: {types: [ClusterIP]}
            - enforce: {action: audit, storage: {volumes: [{selector: {matchExpressions: [{key: pool, operator: DoesNotExist}]}}]}}
        object: *plain
        warnings: ['audit: spec.volumeName "$TENANT-plain" matches volumes labelled !pool (spec.rules[2])']
      - object: {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: x, labels: {a: b}}, spec: *pooled}
        refused: ['"$TENANT-pooled" is denied, as it matches any volume (spec.rules[1])']
      - object: &service {apiVersion: v1, kind: Service, metadata: {name: web, labels: {a: b}}, spec: {ports: [{port: 80}]}}
      - tenant:
          rules:
            - enforce: {action: allow, conditions: [{expression: '!has(object.metadata.annotations) || !has(object.metadata.annotations.scratch)'}], storage: {volumes: [{selector: {}}]}}
        verb: mergePatch
        object: *waiting
        patch: {metadata: {annotations: {scratch: 'yes'}}}
        refused: *closed

      # Neither a deny nor a failing condition touches the Tenant's own volume, or a reserved one.
      - tenant:
          rules:
            - enforce: {storage: {volumes: [{selector: {}}]}}
        verb: mergePatch
        object: *waiting
        patch: {metadata: {annotations: {note: kept}}}
        warnings: ['already in violation: spec.volumeName "$TENANT-pooled" is denied']
      - verb: mergePatch
        object: *waiting
        patch: {metadata: {annotations: {pv.kubernetes.io/bind-completed: 'yes'}}}
        refused: [is denied]
      - object: {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: own}, spec: &own {volumeName: $TENANT-own, storageClassName: unserved, accessModes: *once, resources: *small}}
      - tenant:
          rules:
            - enforce: {conditions: [{name: tier, expression: volume.spec.tier == 'gold'}], storage: {volumes: [{selector: {}}]}, services: {types: [NodePort]}}
        object: {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: x}, spec: *pooled}
        refused: ['condition "tier" could not be evaluated: no such key: "tier"']
      - object: {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: own-too}, spec: *own}
      - object: {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: kept}, spec: {volumeName: $TENANT-kept, accessModes: *once, resources: *small}}
      - object: {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: dynamic}, spec: {storageClassName: unserved, accessModes: *once, resources: *small}}
      - object: {apiVersion: v1, kind: Service, metadata: {name: x}, spec: {ports: [{port: 80}]}}
        refused: ['condition "tier" could not be evaluated: no such key: "spec" in null_type']

      # A volume that was free when the claim named it has since become a neighbour's.
      - {as: admin, verb: mergePatch, object: {apiVersion: v1, kind: PersistentVolume, metadata: {name: $TENANT-pooled}}, patch: {metadata: {labels: {capsule.clastix.io/tenant: neighbour}}}}
      - {as: admin, verb: mergePatch, object: *waiting, patch: {metadata: {annotations: {pv.kubernetes.io/bind-completed: 'yes'}}}, refused: [is not a volume of this Tenant]}

      - as: admin
        object: {apiVersion: capsule.clastix.io/v1beta2, kind: Tenant, metadata: {name: $TENANT-other}, spec: {rules: [{enforce: {storage: {volumes: [&any {selector: {}}, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any, *any]}}}]}}
        refused: ['has 65 entries, and at most 64 are allowed']
      - as: admin
        object: {apiVersion: capsule.clastix.io/v1beta2, kind: Tenant, metadata: {name: $TENANT-other}, spec: {rules: [{enforce: {storage: {volumes: [{name: a}, {name: a, selector: {matchLabel: {a: b}}}, {name: B, selector: {}}]}}}]}}
        refused: ['volumes[0].selector: is required', 'volumes[1].name: "a" is used twice', 'volumes[1].selector.matchLabel:', 'volumes[2].name: "B" is not a DNS label']

  - name: only a final allow opens a free volume, and a bound claim is not judged again
    tenant:
      rules:
        - enforce: {storage: {volumes: [{selector: {matchLabels: {grade: worn}}}]}}
    steps:
      - {as: admin, object: &spare {<<: &volume {apiVersion: v1, kind: PersistentVolume}, metadata: {name: $TENANT-spare, labels: {grade: fresh}}, spec: *disk}}
      # Of the volume's class, so that the binder binds it. That no deny matches is not enough.
      - object: &data {<<: &claim {apiVersion: v1, kind: PersistentVolumeClaim}, metadata: {name: data}, spec: {volumeName: $TENANT-spare, storageClassName: $TENANT, accessModes: *once, resources: *small}}
        refused: ['spec.volumeName "$TENANT-spare" is not a volume of this Tenant']
        events: [Warning CrossTenantReference]
      - tenant:
          rules:
            - &none {enforce: {storage: {volumes: [{selector: {}}]}}}
            - enforce: {action: allow, storage: {volumes: [{selector: {matchLabels: {grade: fresh}}}]}}
        waitFor: [{<<: *volume, metadata: {name: $TENANT-spare}, status: {phase: Available}}]
        object: *data
      - waitFor:
          - {<<: *claim, metadata: {name: data}, status: {phase: Bound}}
          - {<<: *volume, metadata: {name: $TENANT-spare, labels: {capsule.clastix.io/tenant: $TENANT}}}
        as: admin
        verb: mergePatch
        object: *spare
        patch: {metadata: {labels: {capsule.clastix.io/tenant: neighbour}}}
      # Were it judged, this would at least get a warning.
      - tenant: {rules: [*none]}
        verb: mergePatch
        object: *data
        patch: {metadata: {annotations: {note: edited}}}
        stored: {metadata: {annotations: {note: edited}}, status: {phase: Bound}}

      # Its deletion closes only a volume that has no Tenant.
      - {as: admin, object: &retired {<<: *volume, metadata: {name: $TENANT-retired, labels: {capsule.clastix.io/tenant: $TENANT}, finalizers: [disks.example/hold]}, spec: *disk}}
      - {as: admin, verb: delete, object: *retired}
      - object: {<<: *claim, metadata: {name: late}, spec: {volumeName: $TENANT-retired, storageClassName: unserved, accessModes: *once, resources: *small}}
