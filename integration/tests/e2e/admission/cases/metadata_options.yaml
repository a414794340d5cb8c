cases:
  - name: a namespace always has what its Tenant gives it
    tenantAnnotations: {capsule.clastix.io/forbidden-namespace-labels-regexp: 'shop.test\/(shield|wall)'}
    tenant:
      nodeSelector: {rack: east, disk: fast}
      namespaceOptions:
        additionalMetadata: {labels: {archive: weekly}}
        additionalMetadataList:
          - {labels: {shop.test/shield: high}, annotations: {shop.test/path: "{{ tenant.name }}/{{namespace}}"}}
          - namespaceSelector: {matchLabels: {lab: "yes"}}
            labels: {shop.test/shield: low, lab-tools: "yes"}
    steps:
      - object: &second {apiVersion: v1, kind: Namespace, metadata: {name: $TENANT-second}}
        stored: &given
          metadata:
            labels: {archive: weekly, shop.test/shield: high, lab-tools: null}
            annotations: {shop.test/path: $TENANT/$TENANT-second, scheduler.alpha.kubernetes.io/node-selector: "disk=fast,rack=east"}
      - {verb: mergePatch, object: *second, patch: {metadata: {labels: {archive: never}, annotations: null}}, stored: *given}
      - {verb: mergePatch, object: *second, patch: {metadata: {labels: {shop.test/shield: low}}}, refused: [may not be set, forbidden-namespace-labels-regexp]}
      - {verb: mergePatch, object: *second, patch: {metadata: {labels: {lab: "yes"}}}, stored: {metadata: {labels: {shop.test/shield: low, lab-tools: "yes"}}}}
      - {verb: jsonPatch, object: *second, patch: [{op: remove, path: /metadata/labels/lab}], stored: *given}
      - {verb: apply, object: *second, stored: *given}
      - {as: admin, verb: mergePatch, subresource: status, object: *second, patch: {metadata: {labels: {archive: never}}}, refused: ['must be "weekly"']}

  - name: required, forbidden and managed-only metadata of namespaces
    tenantAnnotations: {capsule.clastix.io/forbidden-namespace-annotations: "one, two"}
    tenant:
      namespaceOptions:
        forbiddenLabels: {denied: [Trusted], deniedRegex: '^net\.'}
        forbiddenAnnotations: {denied: [billing]}
    steps:
      - object: {apiVersion: v1, kind: Namespace, metadata: {name: $TENANT-a, labels: {Trusted: x, net.zone: x}, annotations: {billing: x, two: x}}}
        refused: ['["Trusted"]', '["net.zone"]', '["billing"]', '["two"]', spec.namespaceOptions.forbiddenLabels]
      - {as: admin, verb: mergePatch, object: &own {apiVersion: v1, kind: Namespace, metadata: {name: $NAMESPACE}}, patch: {metadata: {labels: {Trusted: x}}}}
      - {verb: mergePatch, object: *own, patch: {metadata: {labels: {free: x}}}}
      - {verb: mergePatch, object: *own, patch: {metadata: {labels: {Trusted: null}}}, refused: [may not be removed]}
      - tenant: {namespaceOptions: {requiredMetadata: {labels: {stage: "^(draft|live)$"}, annotations: {contact: "@"}}}}
        object: {apiVersion: v1, kind: Namespace, metadata: {name: $TENANT-a, labels: {stage: other}}}
        refused: ['"other" is not allowed; allowed: /^(draft|live)$/', '["contact"] is required']
      - {verb: mergePatch, object: *own, patch: {metadata: {labels: {stage: live}}}, warnings: ['already in violation: metadata.annotations["contact"]']}
      - tenant: {namespaceOptions: {managedMetadataOnly: true}}
        object: {apiVersion: v1, kind: Namespace, metadata: {name: $TENANT-a, labels: {stage: live, extra: x}, annotations: {contact: a@shop.test}}}
        refused: ['["extra"] "x" may not be set', managedMetadataOnly]
      - object: {apiVersion: v1, kind: Namespace, metadata: {name: $TENANT-a, labels: {stage: live, name: $TENANT-a}, annotations: {contact: a@shop.test}}}

  - name: Services and Pods get their metadata, and Services stay clear of forbidden keys
    tenant:
      podOptions: {additionalMetadata: {labels: {archive: daily}, annotations: {shop.test/logs: kept}}}
      serviceOptions:
        additionalMetadata: {annotations: {lb.test/scheme: internal}}
        forbiddenLabels: {denied: [public]}
        forbiddenAnnotations: {deniedRegex: '^lb\.test/'}
    steps:
      - object: {apiVersion: v1, kind: Pod, metadata: {name: a, labels: {archive: never}}, spec: {containers: [{name: a, image: shop.test/web:1}]}}
        stored: {metadata: {labels: {archive: daily}, annotations: {shop.test/logs: kept}}}
      - object: &service {apiVersion: v1, kind: Service, metadata: {name: a}, spec: {ports: [{port: 80}]}}
        stored: {metadata: {annotations: {lb.test/scheme: internal}}}
      - {verb: strategicPatch, object: *service, patch: {metadata: {labels: {public: x}, annotations: {lb.test/size: big}}}, refused: [serviceOptions.forbiddenLabels, serviceOptions.forbiddenAnnotations]}
      - {as: admin, verb: mergePatch, subresource: status, object: *service, patch: {metadata: {labels: {public: x}}}, refused: ['["public"]']}
      - object: {apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: a}}
        as: admin
        stored: {metadata: {labels: null}}

  - name: only administrators write the objects that we manage
    tenant: {}
    steps:
      - object: &ours {apiVersion: v1, kind: Secret, metadata: {name: a, labels: {projectcapsule.dev/managed-by: controller}}}
        refused: &guarded [projectcapsule.dev/managed-by, only an administrator]
      - {as: admin, object: *ours}
      - {verb: mergePatch, object: *ours, patch: {stringData: {a: b}}, refused: *guarded}
      - {verb: jsonPatch, object: *ours, patch: [{op: remove, path: /metadata/labels}], refused: *guarded}
      - {verb: apply, object: {apiVersion: v1, kind: Secret, metadata: {name: a}, stringData: {a: b}}, refused: *guarded}
      - {verb: delete, object: *ours, refused: *guarded}
      - {verb: deleteCollection, object: *ours, refused: *guarded}
      - object: &plain {apiVersion: v1, kind: Secret, metadata: {name: b}}
      - {verb: strategicPatch, object: *plain, patch: {metadata: {labels: {projectcapsule.dev/managed-by: controller}}}, refused: *guarded}
      - {as: admin, verb: delete, object: *ours}
      - {verb: deleteCollection, object: *plain}
