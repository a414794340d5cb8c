setup:
  - apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata:
      name: gatewayclasses.gateway.networking.k8s.io
      annotations: {api-approved.kubernetes.io: "unapproved, for tests"}
    spec:
      group: gateway.networking.k8s.io
      scope: Cluster
      names: {kind: GatewayClass, plural: gatewayclasses}
      versions:
        - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}
  - apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata:
      name: gateways.gateway.networking.k8s.io
      annotations: {api-approved.kubernetes.io: "unapproved, for tests"}
    spec:
      group: gateway.networking.k8s.io
      scope: Namespaced
      names: {kind: Gateway, plural: gateways}
      versions:
        - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}
  - {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: common, labels: {offer: common}}, value: 40, preemptionPolicy: Never}
  - {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: reserved}, value: 9000}
  - {apiVersion: node.k8s.io/v1, kind: RuntimeClass, metadata: {name: common, labels: {offer: common}}, handler: boxed, overhead: {podFixed: {cpu: 50m}}, scheduling: {nodeSelector: {boxed: "true"}}}
  - {apiVersion: node.k8s.io/v1, kind: RuntimeClass, metadata: {name: reserved}, handler: bare}
  - {apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: common, labels: {offer: common}}, provisioner: disks.example/none}
  - {apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: reserved}, provisioner: disks.example/none}
  - {apiVersion: networking.k8s.io/v1, kind: IngressClass, metadata: {name: common, labels: {offer: common}}, spec: {controller: edge.example/none}}
  - {apiVersion: networking.k8s.io/v1, kind: IngressClass, metadata: {name: reserved}, spec: {controller: edge.example/none}}
  - {apiVersion: gateway.networking.k8s.io/v1, kind: GatewayClass, metadata: {name: common, labels: {offer: common}}, spec: {controllerName: edge.example/none}}
  - {apiVersion: gateway.networking.k8s.io/v1, kind: GatewayClass, metadata: {name: reserved}, spec: {controllerName: edge.example/none}}
  - {apiVersion: resource.k8s.io/v1, kind: DeviceClass, metadata: {name: common, labels: {offer: common}}, spec: {}}
  - {apiVersion: resource.k8s.io/v1, kind: DeviceClass, metadata: {name: reserved}, spec: {}}

cases:
  - name: a Pod may name only the Tenant's priority and runtime classes, and gets their defaults
    tenant:
      priorityClasses: &common {matchLabels: {offer: common}}
      runtimeClasses: *common
    steps:
      - object: {apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: &one [{name: c, image: web}]}}
        stored: {spec: {priorityClassName: null, runtimeClassName: null}}
      - object: {apiVersion: v1, kind: Pod, metadata: {name: b}, spec: {priorityClassName: common, runtimeClassName: common, containers: *one}}
      - object: &both {apiVersion: v1, kind: Pod, metadata: {name: c}, spec: {priorityClassName: reserved, runtimeClassName: reserved, containers: *one}}
        refused:
          - 'spec.priorityClassName "reserved" is not an allowed PriorityClass; allowed: those labelled offer=common (spec.priorityClasses)'
          - 'spec.runtimeClassName "reserved" is not an allowed RuntimeClass'
      - tenant:
          priorityClasses: {matchLabels: null, allowed: [reserved], default: common}
          runtimeClasses: {matchLabels: null, allowedRegex: ^res, default: common}
        object: *both
        stored: {spec: {priorityClassName: reserved, priority: 9000, runtimeClassName: reserved}}
      - &defaulted
        verb: apply
        object: {apiVersion: v1, kind: Pod, metadata: {name: d}, spec: {containers: *one}}
        stored:
          spec:
            priorityClassName: common
            priority: 40
            preemptionPolicy: Never
            runtimeClassName: common
            overhead: {cpu: 50m}
            nodeSelector: {boxed: "true"}
      - *defaulted
      - verb: mergePatch
        object: {apiVersion: v1, kind: Pod, metadata: {name: a}}
        patch: {metadata: {labels: {stage: test}}}
        stored: {spec: {priorityClassName: null}}

  - name: a claim needs one of the Tenant's storage classes, by field or annotation
    tenant: {storageClasses: *common}
    steps:
      - object: {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: a}, spec: {storageClassName: common, accessModes: &once [ReadWriteOnce], resources: &small {requests: {storage: 1Gi}}}}
      - object: {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: x}, spec: {storageClassName: reserved, accessModes: *once, resources: *small}}
        refused: ['spec.storageClassName "reserved" is not an allowed StorageClass']
      - object: &classless {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: b}, spec: &any {accessModes: *once, resources: *small}}
        refused: [spec.storageClassName is required]
      - tenant: {storageClasses: {default: own}}
        verb: apply
        object: *classless
        stored: {spec: {storageClassName: own}}
      - verb: apply
        object: *classless
        stored: {spec: {storageClassName: own}}
      - object: {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: x}, spec: {storageClassName: "", accessModes: *once, resources: *small}}
        refused: ['spec.storageClassName "" is not an allowed StorageClass; allowed: own (the default), those labelled']
      - object:
          apiVersion: v1
          kind: PersistentVolumeClaim
          metadata: {name: x, annotations: {volume.beta.kubernetes.io/storage-class: reserved}}
          spec: *any
        refused: ['metadata.annotations["volume.beta.kubernetes.io/storage-class"] "reserved"']

  - name: an Ingress needs one of the Tenant's classes, by field or annotation
    tenant: {ingressOptions: {allowedClasses: *common}}
    steps:
      - object: &edge {apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: a}, spec: {ingressClassName: common, defaultBackend: &web {service: {name: web, port: {number: 80}}}}}
      - verb: mergePatch
        object: *edge
        patch: {spec: {ingressClassName: reserved}}
        refused: ['spec.ingressClassName "reserved" is not an allowed IngressClass']
      - verb: mergePatch
        object: *edge
        patch: {metadata: {annotations: {kubernetes.io/ingress.class: absent}}}
        refused: ['metadata.annotations["kubernetes.io/ingress.class"] "absent"']
      - object: &bare {apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: b}, spec: {defaultBackend: *web}}
        refused: [spec.ingressClassName is required]
      - tenant: {ingressOptions: {allowedClasses: {default: own}}}
        verb: apply
        object: *bare
        stored: {spec: {ingressClassName: own}}
      - verb: apply
        object: *bare
        stored: {spec: {ingressClassName: own}}
      - object: {apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: c, annotations: {kubernetes.io/ingress.class: common}}, spec: {defaultBackend: *web}}
        warnings: [deprecated]
        stored: {spec: {ingressClassName: null}}

  - name: a Gateway needs one of the Tenant's classes, and even its default must be allowed
    tenant: {gatewayOptions: {allowedClasses: *common}}
    steps:
      - as: admin
        object: {apiVersion: gateway.networking.k8s.io/v1, kind: Gateway, metadata: {name: a}, spec: {gatewayClassName: common}}
      - as: admin
        object: {apiVersion: gateway.networking.k8s.io/v1, kind: Gateway, metadata: {name: x}, spec: {gatewayClassName: reserved}}
        refused: &reserved ['spec.gatewayClassName "reserved" is not an allowed GatewayClass']
      - as: admin
        object: &gateway {apiVersion: gateway.networking.k8s.io/v1, kind: Gateway, metadata: {name: b}, spec: {}}
        refused: [spec.gatewayClassName is required]
      - tenant: {gatewayOptions: {allowedClasses: {default: reserved}}}
        as: admin
        object: *gateway
        refused: *reserved
      - tenant: {gatewayOptions: {allowedClasses: {default: common}}}
        as: admin
        object: *gateway
        stored: {spec: {gatewayClassName: common}}

  - name: every request of a resource claim or template needs one of the Tenant's device classes
    tenant: {deviceClasses: *common}
    steps:
      - as: admin
        object:
          apiVersion: resource.k8s.io/v1
          kind: ResourceClaim
          metadata: {name: a}
          spec: &fine {devices: {requests: [&first {name: one, exactly: {deviceClassName: common}}]}}
      - as: admin
        object: {apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: a}, spec: {spec: *fine}}
      - as: admin
        object:
          apiVersion: resource.k8s.io/v1
          kind: ResourceClaim
          metadata: {name: x}
          spec: {devices: {requests: [*first, {name: two, exactly: {deviceClassName: reserved}}]}}
        refused: ['spec.devices.requests[1].exactly.deviceClassName "reserved" is not an allowed DeviceClass']
      - as: admin
        object:
          apiVersion: resource.k8s.io/v1
          kind: ResourceClaimTemplate
          metadata: {name: x}
          spec:
            spec:
              devices:
                requests:
                  - {name: one, firstAvailable: [{name: a, deviceClassName: common}, {name: b, deviceClassName: absent}]}
        refused: ['spec.spec.devices.requests[0].firstAvailable[1].deviceClassName "absent"']
