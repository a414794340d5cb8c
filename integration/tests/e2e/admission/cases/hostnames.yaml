setup:
  - <<: &definition {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition}
    metadata: {name: routes.route.openshift.io}
    spec:
      group: route.openshift.io
      scope: Namespaced
      names: {kind: Route, plural: routes}
      versions: &bare
        - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}
  - <<: *definition
    metadata: {name: gateways.gateway.networking.k8s.io, annotations: &unapproved {api-approved.kubernetes.io: 'unapproved, for tests'}}
    spec:
      group: gateway.networking.k8s.io
      scope: Namespaced
      names: {kind: Gateway, plural: gateways}
      versions: *bare
  - <<: *definition
    metadata: {name: listenersets.gateway.networking.k8s.io, annotations: *unapproved}
    spec:
      group: gateway.networking.k8s.io
      scope: Namespaced
      names: {kind: ListenerSet, plural: listenersets}
      # As in listener_sets.yaml, which shares the cluster.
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
  - <<: *definition
    metadata: {name: httproutes.gateway.networking.k8s.io, annotations: *unapproved}
    spec:
      group: gateway.networking.k8s.io
      scope: Namespaced
      names: {kind: HTTPRoute, plural: httproutes}
      versions: *bare
  - <<: *definition
    metadata: {name: tlsroutes.gateway.networking.k8s.io, annotations: *unapproved}
    spec:
      group: gateway.networking.k8s.io
      scope: Namespaced
      names: {kind: TLSRoute, plural: tlsroutes}
      versions: *bare
  - <<: *definition
    metadata: {name: grpcroutes.gateway.networking.k8s.io, annotations: *unapproved}
    spec:
      group: gateway.networking.k8s.io
      scope: Namespaced
      names: {kind: GRPCRoute, plural: grpcroutes}
      versions: *bare

cases:
  - name: options list the hostnames of Ingresses and refuse wildcards
    tenant:
      ingressOptions: {allowedHostnames: {allowed: [shop.test], allowedRegex: '\.shop\.test$'}}
    steps:
      - object: {<<: &ingress {apiVersion: networking.k8s.io/v1, kind: Ingress}, metadata: {name: web}, spec: {rules: [{host: shop.test}, {host: eu.shop.test}]}}
      - object: {<<: *ingress, metadata: {name: i59}, spec: {rules: [{host: '*.shop.test'}]}}
      - object: {<<: *ingress, metadata: {name: refused}, spec: {rules: [{host: bank.test}]}}
        refused: ['spec.rules[0].host "bank.test"', 'allowed: shop.test', 'spec.ingressOptions.allowedHostnames']
      - object: {<<: *ingress, metadata: {name: refused}, spec: {rules: [{host: shop.test}], tls: [{hosts: [bank.test]}]}}
        refused: ['spec.tls[0].hosts[0]']
      - object: {<<: *ingress, metadata: {name: i62}, spec: {rules: [{host: shop.test}], tls: [{secretName: pair}]}}
      - object: {<<: *ingress, metadata: {name: refused}, spec: {rules: [{}]}}
        refused: ['must name a host']
      - object: {<<: *ingress, metadata: {name: refused}, spec: {defaultBackend: &backend {service: {name: web, port: {number: 80}}}}}
        refused: ['must name a host']
      - verb: jsonPatch
        object: {<<: *ingress, metadata: {name: web}}
        patch: [{op: replace, path: /spec/rules/1/host, value: bank.test}]
        refused: ['"bank.test"']
      - tenant: {ingressOptions: {allowWildcardHostnames: false}}
        object: {<<: *ingress, metadata: {name: refused}, spec: {rules: [{host: '*.shop.test'}]}}
        refused: ['is a wildcard', 'allowWildcardHostnames']
      - tenant: {ingressOptions: {allowWildcardHostnames: true}}
        object: {<<: *ingress, metadata: {name: i66}, spec: {rules: [{host: '*.shop.test'}]}}
      - tenant: {rules: [{enforce: {action: allow, ingress: {types: [Ingress], hostnames: [{exact: [bank.test]}]}}}]}
        object: {<<: *ingress, metadata: {name: refused}, spec: {rules: [{host: bank.test}]}}
        refused: ['allowedHostnames']

  - name: a host and path is taken within the scope
    tenant:
      ingressOptions: {hostnameCollisionScope: Disabled}
    steps:
      - object: {apiVersion: v1, kind: Namespace, metadata: {name: $TENANT-second}}
      - object: {<<: *ingress, metadata: {name: first}, spec: {rules: [{host: $TENANT.test, http: {paths: [{path: /cart, pathType: Prefix, backend: *backend}]}}]}}
      - object: {<<: *ingress, metadata: {name: twin}, spec: {rules: [{host: $TENANT.test, http: {paths: [{path: /cart, pathType: Prefix, backend: *backend}]}}]}}
      - tenant: {ingressOptions: {hostnameCollisionScope: Namespace}}
        object: {<<: *ingress, metadata: {name: refused}, spec: {rules: [{host: $TENANT.test, http: {paths: [{path: /cart, pathType: Prefix, backend: *backend}]}}]}}
        refused: ['"/cart" is already used by the Ingress $NAMESPACE/first']
      - object: {<<: *ingress, metadata: {name: pay}, spec: {rules: [{host: $TENANT.test, http: {paths: [{path: /pay, pathType: Prefix, backend: *backend}]}}]}}
      - verb: mergePatch
        object: {<<: *ingress, metadata: {name: pay}}
        patch: {metadata: {labels: {tier: front}}}
      - verb: mergePatch
        object: {<<: *ingress, metadata: {name: twin}}
        patch: {metadata: {labels: {tier: front}}}
        warnings: ['already in violation']
      - verb: apply
        object: {<<: *ingress, metadata: {name: pay}, spec: {rules: [{host: $TENANT.test, http: {paths: [{path: /cart, pathType: Prefix, backend: *backend}]}}]}}
        refused: ['already used']
      - object: {<<: *ingress, metadata: {name: i73, namespace: $TENANT-second}, spec: {rules: [{host: $TENANT.test, http: {paths: [{path: /cart, pathType: Prefix, backend: *backend}]}}]}}
      - tenant: {ingressOptions: {hostnameCollisionScope: Tenant}}
        object: {<<: *ingress, metadata: {name: refused, namespace: $TENANT-second}, spec: {rules: [{host: $TENANT.test, http: {paths: [{path: /pay, pathType: Prefix, backend: *backend}]}}]}}
        refused: ['$NAMESPACE/pay']
      - object: {<<: *ingress, metadata: {name: borrowed, namespace: $TENANT-second}, spec: {rules: [{host: eu.shop.test}]}}
      - verb: delete
        object: {<<: *ingress, metadata: {name: borrowed, namespace: $TENANT-second}}
      # The first case has this host.
      - tenant: {ingressOptions: {hostnameCollisionScope: Cluster}}
        object: {<<: *ingress, metadata: {name: refused}, spec: {rules: [{host: eu.shop.test}]}}
        refused: ['is already used by another Tenant (']

  - name: rules judge every host of an Ingress, and demand one
    tenant:
      rules:
        - enforce: {action: allow, ingress: {types: [Ingress], hostnames: [{exact: [wiki.test]}, {exp: '^[a-z]+\.wiki\.test$'}]}}
        - enforce: {action: deny, ingress: {types: [Ingress], hostnames: [{exact: [root.wiki.test, ops.wiki.test]}]}}
        - namespaceSelector: {matchLabels: {team: ops}}
          enforce: {action: allow, ingress: {types: [Ingress], hostnames: [{exact: [ops.wiki.test]}]}}
        - enforce: {action: audit, ingress: {types: [Ingress], hostnames: [{exp: '^beta\.'}]}}
    namespace: {labels: {team: ops}}
    steps:
      - object: {<<: *ingress, metadata: {name: i77}, spec: {rules: [{host: wiki.test}, {host: ops.wiki.test}], tls: [{hosts: [en.wiki.test]}]}}
      - object: {<<: *ingress, metadata: {name: refused}, spec: {rules: [{host: wiki.test}, {host: a.b.wiki.test}]}}
        refused: ['spec.rules[1].host "a.b.wiki.test"', 'allowed: wiki.test']
      - object: {<<: *ingress, metadata: {name: refused}, spec: {rules: [{host: wiki.test}], tls: [{hosts: [bank.test]}]}}
        refused: ['spec.tls[0].hosts[0] "bank.test"']
      - object: {<<: *ingress, metadata: {name: refused}, spec: {rules: [{host: root.wiki.test}]}}
        refused: ['is denied', '(spec.rules[1])']
      - object: {<<: *ingress, metadata: {name: i81}, spec: {rules: [{host: beta.wiki.test}]}}
        warnings: ['audit: spec.rules[0].host']
      - object: {<<: *ingress, metadata: {name: refused}, spec: {rules: [{host: beta.test}]}}
        refused: ['is not allowed']
      - object: {<<: *ingress, metadata: {name: refused}, spec: {defaultBackend: *backend}}
        refused: ['spec.rules[].host must name a host']
      - object: {<<: *ingress, metadata: {name: refused}, spec: {rules: [{}]}}
        refused: ['spec.rules[0].host must name a host']
      - object: {<<: *ingress, metadata: {name: refused}, spec: {rules: [{host: wiki.test}], tls: [{secretName: pair}]}}
        refused: ['spec.tls[0].hosts must name a host']
      - as: admin
        object: {apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, metadata: {name: g86}, spec: {hostnames: [bank.test]}}
      - as: admin
        object: {apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, metadata: {name: g87}, spec: {}}
      - tenant: {rules: [{enforce: {ingress: {types: [Ingress], hostnames: [{exp: 'wiki\.test$', negate: true}]}}}]}
        object: {<<: *ingress, metadata: {name: refused}, spec: {rules: [{host: bank.test}]}}
        refused: ['anything but']
      - object: {<<: *ingress, metadata: {name: i89}, spec: {rules: [{host: a.b.wiki.test}]}}

  - name: rules judge Routes and the kinds of the Gateway API
    tenant:
      rules:
        - enforce:
            action: allow
            ingress: {types: [Route, Gateway, ListenerSet, HTTPRoute, TLSRoute, GRPCRoute], hostnames: [{exp: '\.maps\.test$'}]}
    steps:
      - as: admin
        object: {apiVersion: route.openshift.io/v1, kind: Route, metadata: {name: g90}, spec: {host: eu.maps.test}}
      - as: admin
        object: {apiVersion: route.openshift.io/v1, kind: Route, metadata: {name: refused}, spec: {host: bank.test}}
        refused: ['spec.host "bank.test"']
      - as: admin
        object: {apiVersion: route.openshift.io/v1, kind: Route, metadata: {name: refused}, spec: {host: ' '}}
        refused: ['spec.host must name a host']
      - as: admin
        object: {apiVersion: gateway.networking.k8s.io/v1, kind: Gateway, metadata: {name: g93}, spec: {listeners: [{hostname: eu.maps.test}]}}
      - as: admin
        object: {apiVersion: gateway.networking.k8s.io/v1, kind: Gateway, metadata: {name: refused}, spec: {listeners: [{hostname: bank.test}, {port: 80}]}}
        refused: ['spec.listeners[0].hostname "bank.test"', 'spec.listeners[1].hostname must name a host']
      - as: admin
        object: {apiVersion: gateway.networking.k8s.io/v1, kind: ListenerSet, metadata: {name: g95}, spec: {parentRef: {name: edge}, listeners: [{hostname: eu.maps.test}]}}
      - as: admin
        object: {apiVersion: gateway.networking.k8s.io/v1, kind: ListenerSet, metadata: {name: refused}, spec: {parentRef: {name: edge}, listeners: [{hostname: bank.test}, {port: 80}]}}
        refused: ['spec.listeners[0].hostname "bank.test"', 'spec.listeners[1].hostname must name a host']
      - as: admin
        object: {apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, metadata: {name: g97}, spec: {hostnames: [eu.maps.test, us.maps.test]}}
      - as: admin
        object: {apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, metadata: {name: refused}, spec: {hostnames: [eu.maps.test, bank.test]}}
        refused: ['spec.hostnames[1] "bank.test"']
      - as: admin
        object: {apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, metadata: {name: refused}, spec: {}}
        refused: ['spec.hostnames[] must name a host']
      - as: admin
        object: {apiVersion: gateway.networking.k8s.io/v1, kind: TLSRoute, metadata: {name: g100}, spec: {hostnames: [eu.maps.test, us.maps.test]}}
      - as: admin
        object: {apiVersion: gateway.networking.k8s.io/v1, kind: TLSRoute, metadata: {name: refused}, spec: {hostnames: [eu.maps.test, bank.test]}}
        refused: ['spec.hostnames[1] "bank.test"']
      - as: admin
        object: {apiVersion: gateway.networking.k8s.io/v1, kind: TLSRoute, metadata: {name: refused}, spec: {}}
        refused: ['spec.hostnames[] must name a host']
      - as: admin
        object: {apiVersion: gateway.networking.k8s.io/v1, kind: GRPCRoute, metadata: {name: g103}, spec: {hostnames: [eu.maps.test, us.maps.test]}}
      - as: admin
        object: {apiVersion: gateway.networking.k8s.io/v1, kind: GRPCRoute, metadata: {name: refused}, spec: {hostnames: [eu.maps.test, bank.test]}}
        refused: ['spec.hostnames[1] "bank.test"']
      - as: admin
        object: {apiVersion: gateway.networking.k8s.io/v1, kind: GRPCRoute, metadata: {name: refused}, spec: {}}
        refused: ['spec.hostnames[] must name a host']
      - tenant: {rules: [{enforce: {action: audit, ingress: {types: [Gateway], hostnames: [{exact: [beta.test]}]}}}]}
        as: admin
        object: {apiVersion: gateway.networking.k8s.io/v1, kind: Gateway, metadata: {name: g106}, spec: {listeners: [{port: 80}]}}
        warnings: ['audit: spec.listeners[0].hostname names no host']
