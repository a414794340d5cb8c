setup:
  - {apiVersion: resource.k8s.io/v1, kind: DeviceClass, metadata: {name: gpu-slice, labels: {size: part}}, spec: {}}
  - {apiVersion: resource.k8s.io/v1, kind: DeviceClass, metadata: {name: gpu-whole}, spec: {}}

cases:
  - name: every class of a new claim or template is judged, in every version
    tenant:
      rules:
        - enforce: {action: allow, devices: {classes: [{exact: [gpu-next], selector: {matchLabels: {size: part}}}]}}
    steps:
      - as: admin
        object: {apiVersion: resource.k8s.io/v1, kind: ResourceClaim, metadata: {name: a}, spec: {devices: {requests: [{name: one, exactly: {deviceClassName: gpu-slice}}]}}}
      - as: admin
        object: {apiVersion: resource.k8s.io/v1beta2, kind: ResourceClaim, metadata: {name: b}, spec: {devices: {requests: [{name: one, exactly: {deviceClassName: gpu-slice}}]}}}
      - as: admin
        object: {apiVersion: resource.k8s.io/v1beta1, kind: ResourceClaim, metadata: {name: c}, spec: {devices: {requests: [{name: one, deviceClassName: gpu-slice}]}}}
      - as: admin
        object: {apiVersion: resource.k8s.io/v1, kind: ResourceClaim, metadata: {name: x}, spec: {devices: {requests: [{name: one, exactly: {deviceClassName: gpu-whole}}]}}}
        refused: ['requests[0].exactly.deviceClassName "gpu-whole" is not allowed; allowed: gpu-next, those labelled size=part']
      - as: admin
        object: {apiVersion: resource.k8s.io/v1beta2, kind: ResourceClaim, metadata: {name: x}, spec: {devices: {requests: [{name: one, exactly: {deviceClassName: gpu-whole}}]}}}
        refused: ['"gpu-whole" is not allowed']
      - as: admin
        object: {apiVersion: resource.k8s.io/v1beta1, kind: ResourceClaim, metadata: {name: x}, spec: {devices: {requests: [{name: one, deviceClassName: gpu-whole}]}}}
        refused: ['requests[0].deviceClassName "gpu-whole" is not allowed']
      - as: admin
        object: {apiVersion: resource.k8s.io/v1, kind: ResourceClaim, metadata: {name: x}, spec: {devices: {requests: [{name: one, exactly: {deviceClassName: gpu-next}}]}}}
        refused: ['"gpu-next" does not exist']
      - as: admin
        object:
          apiVersion: resource.k8s.io/v1
          kind: ResourceClaimTemplate
          metadata: {name: x}
          spec: {spec: {devices: {requests: [{name: one, firstAvailable: [{name: a, deviceClassName: gpu-slice}, {name: b, deviceClassName: gpu-whole}]}]}}}
        refused: ["spec.spec.devices.requests[0].firstAvailable[1].deviceClassName"]
      - tenant:
          deviceClasses: {allowed: [gpu-slice, gpu-next]}
          rules:
            - enforce: {devices: {classes: [{exact: [gpu-slice]}]}}
            - enforce: {action: audit, devices: {classes: [{exp: next}, {selector: {}}]}}
        as: admin
        verb: mergePatch
        object: {apiVersion: resource.k8s.io/v1, kind: ResourceClaim, metadata: {name: a}}
        patch: {metadata: {labels: {stage: test}}}
      - as: admin
        object: {apiVersion: resource.k8s.io/v1, kind: ResourceClaim, metadata: {name: x}, spec: {devices: {requests: [{name: one, exactly: {deviceClassName: gpu-slice}}]}}}
        refused: [is denied]
      - as: admin
        object: {apiVersion: resource.k8s.io/v1, kind: ResourceClaim, metadata: {name: x}, spec: {devices: {requests: [{name: one, exactly: {deviceClassName: gpu-whole}}]}}}
        refused: [spec.deviceClasses]
      - as: admin
        object: {apiVersion: resource.k8s.io/v1, kind: ResourceClaim, metadata: {name: d}, spec: {devices: {requests: [{name: one, exactly: {deviceClassName: gpu-next}}]}}}
        warnings: ['"gpu-next" matches /next/']

  - name: a metadata rule keeps owners from granting themselves administrative access to devices
    namespace: {labels: &access {resource.kubernetes.io/admin-access: "true"}}
    tenant: {}
    steps:
      - tenant:
          rules:
            - enforce:
                metadata: [{kinds: [Namespace], labels: {resource.kubernetes.io/admin-access: {values: [{exact: ["true"]}]}}}]
        object: {apiVersion: v1, kind: Namespace, metadata: {name: $TENANT-second, labels: *access}}
        refused: &denied [resource.kubernetes.io/admin-access, is denied]
      - verb: mergePatch
        object: &main {apiVersion: v1, kind: Namespace, metadata: {name: $NAMESPACE}}
        patch: {metadata: {labels: {stage: test}}}
        warnings: [already in violation]
        stored: {metadata: {labels: *access}}
      - {verb: mergePatch, object: *main, patch: {metadata: {labels: {resource.kubernetes.io/admin-access: null}}}}
      - {verb: mergePatch, object: *main, patch: {metadata: {labels: *access}}, refused: *denied}
