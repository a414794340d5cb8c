cases:
  - name: required keys, allow-lists, defaults and managed values
    tenant:
      rules:
        - enforce:
            action: allow
            metadata:
              - kinds: [ConfigMap, Service]
                labels:
                  tier: {required: true, values: [{exact: [gold, ""], exp: "^trial-[0-9]+$"}, {exact: [iron]}]}
                  projectcapsule.dev/pool: {required: true}
                annotations:
                  shop.test/ticket: {values: [{exp: "^T[0-9]+$"}]}
                  quota.capsule.clastix.io/hard-pods: {required: true}
              - kinds: [Secret]
                labels:
                  reviewed: {required: true}
                  rotation: {default: monthly}
                annotations:
                  shop.test/vault: {managed: central}
              - kinds: [ServiceAccount]
                labels: {reach: {default: wide, values: [{exact: [narrow]}]}}
            # Kubernetes makes the default account, which needs to be let through.
            conditions: [{expression: "object.metadata.name != 'default'"}]
    steps:
      - object: {apiVersion: v1, kind: ConfigMap, metadata: {name: a, labels: {tier: gold}}}
        stored: {metadata: {labels: {projectcapsule.dev/tenant: $TENANT, capsule.clastix.io/managed-by: $TENANT}}}
      - object: {apiVersion: v1, kind: ConfigMap, metadata: {name: b, labels: {tier: trial-7}, annotations: {shop.test/ticket: T1}}}
      - object: {apiVersion: v1, kind: ConfigMap, metadata: {name: c, labels: {tier: ""}}}
      - object: {apiVersion: v1, kind: ConfigMap, metadata: {name: d, labels: {tier: iron}}}
      - object: {apiVersion: v1, kind: ConfigMap, metadata: {name: e, annotations: {tier: gold}}}
        refused: ['Tenant "$TENANT"', 'metadata.labels["tier"] is required', "spec.rules[0]"]
      - object: {apiVersion: v1, kind: ConfigMap, metadata: {name: e, labels: {tier: tin}, annotations: {shop.test/ticket: none}}}
        refused: ['["tier"] "tin" is not allowed; allowed: gold', '["shop.test/ticket"] "none" is not allowed']
      - verb: mergePatch
        object: {apiVersion: v1, kind: ConfigMap, metadata: {name: a}}
        patch: {metadata: {labels: {tier: null}}}
        refused: [is required]
      - object: {apiVersion: v1, kind: Secret, metadata: {name: a}}
        refused: ['["reviewed"] is required']
      - object: {apiVersion: v1, kind: Secret, metadata: {name: a, labels: {reviewed: anything}, annotations: {shop.test/vault: mine}}}
        stored: {metadata: {labels: {rotation: monthly}, annotations: {shop.test/vault: central}}}
      - verb: mergePatch
        object: {apiVersion: v1, kind: Secret, metadata: {name: a}}
        patch: {metadata: {labels: {rotation: daily}, annotations: {shop.test/vault: null}}}
        stored: {metadata: {labels: {rotation: daily}, annotations: {shop.test/vault: central}}}
      - object: {apiVersion: v1, kind: ServiceAccount, metadata: {name: a}}
        refused: ['"wide" is not allowed']
      - object: {apiVersion: v1, kind: Service, metadata: {name: a, labels: {tier: gold}}, spec: {ports: [{port: 80}]}}
      - as: admin
        verb: mergePatch
        subresource: status
        object: {apiVersion: v1, kind: Service, metadata: {name: a}}
        patch: {metadata: {labels: {tier: tin}}}
        refused: ['"tin" is not allowed']
      - as: admin
        object: {apiVersion: v1, kind: ConfigMap, metadata: {name: ours, labels: {projectcapsule.dev/managed-by: controller}}}
      - as: admin
        object: {apiVersion: v1, kind: ConfigMap, metadata: {name: e, labels: {projectcapsule.dev/managed-by: Controller}}}
        refused: [is required]

  - name: precedence, audits, selectors, wildcards and audiences
    namespace: {labels: {legacy: "yes"}}
    tenant:
      rules:
        - enforce:
            metadata:
              - kinds: [ConfigMap]
                labels:
                  api: {required: true, values: [{exact: [v0, v1]}]}
                  crew: {values: [{exp: "^in-", negate: true}]}
              - {apiGroups: ["apps/*"], kinds: ["*Revision", "*Set"], labels: {api: {values: [{exact: [v0]}]}}}
              - {apiGroups: ["*"], kinds: ["*"], labels: {banned: {values: [{exp: ".*"}]}}}
        - namespaceSelector: {matchLabels: {legacy: "yes"}}
          enforce: {action: allow, metadata: [{kinds: [ConfigMap], labels: {api: {values: [{exact: [v1]}]}}}]}
        - enforce: {action: audit, metadata: [{kinds: [ConfigMap], labels: {api: {values: [{exp: "^v"}]}}}]}
        - audience: [{kind: Custom, name: TenantOwner}]
          enforce: {metadata: [{kinds: [Secret], labels: {by-owner: {default: "yes"}}}]}
        - audience: [{kind: User, name: $OWNER}, {kind: Group, name: "system:masters"}]
          enforce: {metadata: [{kinds: [Secret], labels: {by-either: {managed: "yes"}}}]}
        - audience: [{kind: Custom, name: CapsuleUser}]
          enforce: {metadata: [{kinds: [Secret], labels: {by-user: {managed: "yes"}}}]}
    steps:
      - object: {apiVersion: v1, kind: ConfigMap, metadata: {name: a, labels: {crew: in-house}}}
      - object: {apiVersion: v1, kind: ConfigMap, metadata: {name: b, labels: {crew: hired}}}
        refused: ['"hired" is denied', anything but]
      - object: {apiVersion: v1, kind: ConfigMap, metadata: {name: b, labels: {api: v0}}}
        refused: ['"v0" is denied', "spec.rules[0]"]
      - object: {apiVersion: v1, kind: ConfigMap, metadata: {name: b, labels: {api: v1}}}
        warnings: ['audit: metadata.labels["api"] "v1"']
      - object: {apiVersion: v1, kind: ConfigMap, metadata: {name: c, labels: {api: v2}}}
        refused: ['"v2" is not allowed', "spec.rules[1]"]
      - as: admin
        object: {apiVersion: apps/v1, kind: ControllerRevision, metadata: {name: a, labels: {api: v0}}, revision: 1, data: {}}
        refused: ['"v0" is denied']
      - object: {apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: a, labels: {banned: x}}, spec: {podSelector: {}}}
        refused: [banned]
      - object: {apiVersion: v1, kind: Namespace, metadata: {name: $TENANT-new, labels: {banned: x}}}
      - object: {apiVersion: v1, kind: ConfigMap, metadata: {name: b, namespace: $TENANT-new, labels: {api: v1}}}
        refused: ['"v1" is denied']
      - object: {apiVersion: v1, kind: Secret, metadata: {name: a}}
        stored: {metadata: {labels: {by-owner: "yes", by-either: "yes", by-user: "yes"}}}
      - as: admin
        object: {apiVersion: v1, kind: Secret, metadata: {name: b}}
        stored: {metadata: {labels: {by-owner: null, by-either: "yes", by-user: null}}}

  - name: a default label of a namespace decides which rules select it
    tenant:
      rules:
        - enforce:
            action: allow
            metadata: [{apiGroups: [v1], kinds: [Namespace], labels: {stage: {required: true, default: draft, values: [{exact: [draft, live]}]}}}]
        - namespaceSelector: {matchLabels: {stage: draft}}
          enforce:
            action: allow
            metadata: [{kinds: [Namespace], labels: {shield: {required: true, default: high, values: [{exact: [high, low]}]}}}]
        - namespaceSelector: {matchLabels: {stage: live}}
          enforce:
            action: allow
            metadata: [{kinds: [Namespace], labels: {shield: {required: true, managed: high}}}]
    steps:
      - object: &second {apiVersion: v1, kind: Namespace, metadata: {name: $TENANT-second}}
        stored: {metadata: {labels: {stage: draft, shield: high}}}
      - {verb: mergePatch, object: *second, patch: {metadata: {labels: {stage: other}}}, refused: ['"other" is not allowed; allowed: draft, live']}
      - {verb: mergePatch, object: *second, patch: {metadata: {labels: {shield: low}}}, stored: {metadata: {labels: {shield: low}}}}
      - {verb: mergePatch, object: *second, patch: {metadata: {labels: {stage: live}}}, stored: {metadata: {labels: {shield: high}}}}
      - {as: admin, verb: mergePatch, subresource: status, object: *second, patch: {metadata: {labels: {shield: low}}}, refused: ['must be "high"']}
      - object: {apiVersion: v1, kind: Namespace, metadata: {name: $TENANT-third, labels: {stage: live, shield: none}}}
        stored: {metadata: {labels: {shield: high}}}

  - name: conditions and templates
    namespace: {labels: {region: north}}
    tenant:
      data: {key: budget, code: b-12}
      rules:
        - enforce:
            conditions: [{name: is-shared, expression: "object.data.scope == '{{ .tenant.spec.data.key }}'"}]
            metadata: [{kinds: [ConfigMap], labels: {"shop.test/{{ .tenant.spec.data.key }}": {managed: "{{ $.tenant.spec.data.code }}"}}}]
          audience: [{kind: User, name: "{{ .tenant.metadata.name }}-owner"}]
        - enforce:
            metadata: [{kinds: [Secret], labels: {region: {default: "{{ .namespace.metadata.labels.region }}"}}}]
    steps:
      - object: {apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {scope: budget}}
        stored: {metadata: {labels: {shop.test/budget: b-12}}}
      - object: {apiVersion: v1, kind: ConfigMap, metadata: {name: b}, data: {scope: own}}
        stored: {metadata: {labels: {shop.test/budget: null}}}
      - object: {apiVersion: v1, kind: ConfigMap, metadata: {name: c}}
        refused: [cannot be judged, is-shared, "spec.rules[0]"]
      - object: {apiVersion: v1, kind: Namespace, metadata: {name: $TENANT-bare}}
      - object: {apiVersion: v1, kind: Secret, metadata: {name: a, namespace: $TENANT-bare}}
        refused: [cannot be judged, "spec.rules[1]", region]
      - object: {apiVersion: v1, kind: ConfigMap, metadata: {name: a, namespace: $TENANT-bare}, data: {scope: own}}
      - object: {apiVersion: v1, kind: Secret, metadata: {name: a}}
        stored: {metadata: {labels: {region: north}}}

  - name: a tightened rule stops only what makes things worse
    tenant: {}
    steps:
      - object: {apiVersion: v1, kind: ConfigMap, metadata: {name: a, labels: {tier: tin}, finalizers: [shop.test/hold]}}
      - tenant:
          rules: [{enforce: {action: allow, metadata: [{kinds: [ConfigMap], labels: {tier: {values: [{exact: [gold]}]}}}]}}]
        verb: mergePatch
        object: &old {apiVersion: v1, kind: ConfigMap, metadata: {name: a}}
        patch: {metadata: {labels: {note: x}}}
        warnings: [already in violation]
      - {verb: mergePatch, object: *old, patch: {metadata: {labels: {tier: lead}}}, refused: ['"lead" is not allowed']}
      - {verb: delete, object: *old}
      - {verb: mergePatch, object: *old, patch: {metadata: {finalizers: null}}, warnings: [already in violation]}
