cases:
  - name: a claim names only a volume that is labelled for its Tenant or reserved for it
    tenant: {}
    steps:
      - as: admin
        object:
          apiVersion: v1
          kind: PersistentVolume
          metadata: {name: $TENANT-own, labels: {capsule.clastix.io/tenant: $TENANT}}
          spec: &disk {storageClassName: $TENANT, capacity: &size {storage: 1Gi}, accessModes: &once [ReadWriteOnce], csi: &csi {driver: disks.example, volumeHandle: none}}
      - as: admin
        object: {apiVersion: v1, kind: PersistentVolume, metadata: {name: $TENANT-foreign, labels: {capsule.clastix.io/tenant: neighbour}}, spec: *disk}
      - as: admin
        object: {apiVersion: v1, kind: PersistentVolume, metadata: {name: $TENANT-loose}, spec: *disk}
      - as: admin
        object:
          apiVersion: v1
          kind: PersistentVolume
          metadata: {name: $TENANT-kept}
          spec: {claimRef: {namespace: $NAMESPACE, name: kept}, capacity: *size, accessModes: *once, csi: *csi}
      - object: {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: own}, spec: {volumeName: $TENANT-own, accessModes: *once, resources: &small {requests: *size}}}
      - object: {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: x}, spec: {volumeName: $TENANT-foreign, accessModes: *once, resources: *small}}
        refused: &foreign ['spec.volumeName "$TENANT-foreign" is not a volume of this Tenant', capsule.clastix.io/tenant=$TENANT]
      - object: {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: x}, spec: {volumeName: $TENANT-loose, accessModes: *once, resources: *small}}
        refused: &other [is not a volume of this Tenant]
      - object: {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: x}, spec: {volumeName: $TENANT-absent, accessModes: *once, resources: *small}}
        refused: *other
      - object: {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: x}, spec: {volumeName: $TENANT-kept, accessModes: *once, resources: *small}}
        refused: *other
      - object: {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: kept}, spec: {volumeName: $TENANT-kept, accessModes: *once, resources: *small}}
      - object: &pending {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: pending}, spec: {storageClassName: unserved, accessModes: *once, resources: *small}}
        stored: {spec: {selector: null}}
      - verb: mergePatch
        object: *pending
        patch: {spec: {volumeName: $TENANT-foreign}}
        refused: *foreign
      - &selecting
        verb: apply
        object:
          apiVersion: v1
          kind: PersistentVolumeClaim
          metadata: {name: selecting}
          spec:
            storageClassName: unserved
            selector: {matchExpressions: [&asked {key: capsule.clastix.io/tenant, operator: In, values: [neighbour]}]}
            accessModes: *once
            resources: *small
        stored:
          spec:
            selector: {matchExpressions: [*asked, &added {key: capsule.clastix.io/tenant, operator: In, values: [$TENANT]}]}
      - *selecting
      - object: {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: fast}, spec: {selector: {matchLabels: {speed: fast}}, accessModes: *once, resources: *small}}
        stored: {spec: {selector: {matchLabels: {speed: fast}, matchExpressions: [*added]}}}
