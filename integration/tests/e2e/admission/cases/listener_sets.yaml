setup:
  - apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: listenersets.gateway.networking.k8s.io, annotations: {api-approved.kubernetes.io: 'unapproved, for tests'}}
    spec:
      group: gateway.networking.k8s.io
      scope: Namespaced
      names: {kind: ListenerSet, plural: listenersets}
      # Like the Gateway API's, it requires a parent. As in hostnames.yaml, which shares the cluster.
      versions:
        - name: v1
          served: true
          storage: true
          subresources: {status: {}}
          schema:
            openAPIV3Schema:
              type: object
              x-kubernetes-preserve-unknown-fields: true
              properties:
                spec:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  required: [parentRef]
                  properties:
                    parentRef:
                      type: object
                      required: [name]
                      properties:
                        group: {type: string, default: gateway.networking.k8s.io}
                        kind: {type: string, default: Gateway}
                        name: {type: string}
                        namespace: {type: string}
        - {name: v1alpha1, served: true, storage: false, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}

cases:
  - name: merge gives a ListenerSet the parent that it lacks, and replace overrides its own
    tenant:
      additionalRoleBindings: [{clusterRoleName: cluster-admin, subjects: [{kind: User, name: $OWNER}]}]
      rules:
        - mutate:
            - ingress: {listenerSets: {parentRef: {name: '{{ .tenant.metadata.name }}-edge', namespace: gateways}}}
            - ingress: {listenerSets: {parentRef: {name: too-late}}}
    steps:
      - object: &bare {<<: &set {apiVersion: gateway.networking.k8s.io/v1, kind: ListenerSet}, metadata: {name: bare}, spec: {listeners: [{port: 80}]}}
        stored: &edge {spec: {parentRef: {group: gateway.networking.k8s.io, kind: Gateway, name: $TENANT-edge, namespace: gateways}}}
      - {object: {<<: *set, metadata: {name: nulled}, spec: {parentRef: null}}, stored: *edge}
      - object: &own {<<: *set, metadata: {name: own}, spec: {parentRef: {name: own}}}
        stored: &kept {spec: {parentRef: {name: own, namespace: null}}}
      - {verb: mergePatch, object: *own, patch: &label {metadata: {labels: {tier: front}}}, stored: *kept}
      # The API server would refuse each of these writes as it is sent.
      - {verb: mergePatch, object: *own, patch: &unset {spec: {parentRef: null}}, stored: *edge}
      - {verb: mergePatch, object: *own, patch: *unset, stored: *edge}
      - {verb: mergePatch, object: *own, patch: {spec: {parentRef: {name: own, namespace: null}}}, stored: *kept}
      - {verb: jsonPatch, object: *own, patch: &remove [{op: remove, path: /spec/parentRef}], stored: *edge}
      - {verb: apply, object: &applied {<<: *set, metadata: {name: applied}, spec: {listeners: [{port: 80}]}}, stored: *edge}
      - {verb: apply, object: {<<: *set, metadata: {name: applied}, spec: {listeners: [{port: 81}]}}, stored: *edge}

      - tenant: {rules: [{mutate: [{action: replace, ingress: {listenerSets: {parentRef: {name: core, group: '', kind: Service}}}}]}]}
        object: {<<: *set, metadata: {name: other}, spec: {parentRef: {name: own, namespace: elsewhere}}}
        stored: &core {spec: {parentRef: {group: '', kind: Service, name: core, namespace: null}}}
      - {verb: mergePatch, object: *bare, subresource: status, patch: {status: {ready: true}}, stored: *edge}
      - {verb: mergePatch, object: *bare, patch: *label, stored: *core}
      - {verb: mergePatch, object: *bare, patch: {spec: {parentRef: {name: own, namespace: elsewhere}}}, stored: *core}
      - {verb: mergePatch, object: *bare, patch: *unset, stored: *core}
      - {verb: jsonPatch, object: *bare, patch: [{op: add, path: /spec/parentRef/namespace, value: elsewhere}], stored: *core}
      - {verb: jsonPatch, object: *own, patch: *remove, stored: *core}
      - {verb: apply, object: *applied, stored: *core}
      - {verb: apply, object: {<<: *set, metadata: {name: applied}, spec: {parentRef: {name: own, namespace: elsewhere}}}, stored: *core}

      - tenant:
          rules:
            - mutate:
                - ingress: {listenerSets: {parentRef: {name: first}}}
                - action: replace
                  conditions: [{name: internal, expression: "object.spec.parentRef.name == 'first' && object.spec.internal"}]
                  ingress: {listenerSets: {parentRef: {name: inner}}}
        object: {<<: *set, metadata: {name: inner}, spec: {internal: true}}
        stored: {spec: {parentRef: {name: inner}}}
      - {object: {<<: *set, metadata: {name: outer}, spec: {internal: false}}, stored: {spec: {parentRef: {name: first}}}}
      - {object: {<<: *set, metadata: {name: refused}, spec: {}}, refused: ['condition "internal" could not be evaluated']}
      - tenant: {rules: [{mutate: [{ingress: {listenerSets: {parentRef: {name: '{{ .tenant.metadata.name }}_edge'}}}}]}]}
        object: {<<: *set, metadata: {name: refused}, spec: {parentRef: {name: own}}}
        refused: ['"$TENANT_edge" is not a DNS subdomain', 'mutate[0].ingress.listenerSets.parentRef.name']

      - as: admin
        object:
          apiVersion: capsule.clastix.io/v1beta2
          kind: Tenant
          metadata: {name: $TENANT-other}
          spec:
            rules:
              - mutate:
                  - ingress: {listenerSets: {parentRef: {namespace: '', group: A, kind: a.b, port: 80}}}
                  - ingress: {listenerSets: {parentRef: {name: $LETTERS(254), kind: $LETTERS(64)}}}
        refused: ['mutate[1].ingress.listenerSets.parentRef.name:', 'mutate[1].ingress.listenerSets.parentRef.kind:', 'parentRef.name: is required', 'parentRef.namespace:', 'parentRef.group:', 'parentRef.kind:', 'parentRef.port:']

  - name: only v1 gets a parent, whose fields have one limit before rendering and another after it
    # The template has 4096 characters. No such Gateway exists.
    tenant: {rules: [{mutate: [{action: replace, ingress: {listenerSets: {parentRef: {name: '{{/*$LETTERS(4084)*/}}edge'}}}}]}]}
    steps:
      - as: admin
        object: &alpha {apiVersion: gateway.networking.k8s.io/v1alpha1, kind: ListenerSet, metadata: {name: older}, spec: {parentRef: {name: own}}}
        stored: *kept
      - {as: admin, verb: mergePatch, object: *alpha, patch: *label, stored: *kept}
      - as: admin
        verb: mergePatch
        object: {<<: *set, metadata: {name: older}}
        patch: {metadata: {labels: {tier: back}}}
        stored: {spec: {parentRef: {name: edge}}}

      - tenant:
          rules:
            - mutate:
                - ingress:
                    listenerSets:
                      parentRef: &longest
                        name: $LETTERS(63).$LETTERS(63).$LETTERS(63).$LETTERS(61)
                        group: $LETTERS(63).$LETTERS(63).$LETTERS(63).$LETTERS(61)
                        namespace: $LETTERS(63)
                        kind: K$LETTERS(62)
        as: admin
        object: *bare
        stored: {spec: {parentRef: *longest}}
      - tenant: {rules: [{mutate: [{ingress: {listenerSets: {parentRef: {name: edge, namespace: '{{ .tenant.metadata.name }}$LETTERS(60)'}}}}]}]}
        as: admin
        # Without a parent, the API server would refuse it before we are asked.
        object: {<<: *set, metadata: {name: unjudged}, spec: {parentRef: {name: own}}}
        refused: [is not a DNS label, 'mutate[0].ingress.listenerSets.parentRef.namespace']

      - as: admin
        object:
          apiVersion: capsule.clastix.io/v1beta2
          kind: Tenant
          metadata: {name: $TENANT-other}
          spec:
            rules:
              - mutate:
                  - ingress: {listenerSets: {parentRef: {name: &over '{{/*$LETTERS(4085)*/}}edge', namespace: *over, group: *over, kind: *over}}}
                  - ingress: {listenerSets: {parentRef: {name: edge, namespace: $LETTERS(64), group: $LETTERS(63).$LETTERS(63).$LETTERS(63).$LETTERS(62)}}}
        refused:
          - 'mutate[0].ingress.listenerSets.parentRef.name: is longer than 4096 characters'
          - 'mutate[0].ingress.listenerSets.parentRef.namespace: is longer than 4096 characters'
          - 'mutate[0].ingress.listenerSets.parentRef.group: is longer than 4096 characters'
          - 'mutate[0].ingress.listenerSets.parentRef.kind: is longer than 4096 characters'
          - 'mutate[1].ingress.listenerSets.parentRef.namespace:'
          - 'mutate[1].ingress.listenerSets.parentRef.group:'
