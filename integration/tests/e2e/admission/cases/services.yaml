cases:
  - name: options switch Service types off and list the external addresses
    tenant:
      serviceOptions:
        allowedServices: {nodePort: false, loadBalancer: false, externalName: false}
        externalIPs: {allowed: []}
    steps:
      - object: {<<: &service {apiVersion: v1, kind: Service}, metadata: {name: web}, spec: {ports: &http [{port: 80}]}}
      - object: {<<: *service, metadata: {name: refused}, spec: {type: NodePort, ports: *http}}
        refused: ['spec.type "NodePort"', 'allowed: ClusterIP (spec.serviceOptions.allowedServices)']
      - object: {<<: *service, metadata: {name: refused}, spec: {type: LoadBalancer, allocateLoadBalancerNodePorts: false, ports: *http}}
        refused: ['"LoadBalancer"']
      - object: {<<: *service, metadata: {name: refused}, spec: {type: ExternalName, externalName: db.test}}
        refused: ['"ExternalName"']
      - verb: mergePatch
        object: {<<: *service, metadata: {name: web}}
        patch: {spec: {type: NodePort}}
        refused: ['"NodePort"']
      - object: {<<: *service, metadata: {name: refused}, spec: {externalIPs: [192.0.2.1], ports: *http}}
        refused: ['spec.externalIPs[0] "192.0.2.1"', 'allowed: none']
      - tenant: {serviceOptions: {allowedServices: {externalName: true}}}
        object: {<<: *service, metadata: {name: s6}, spec: {type: ExternalName, externalName: db.test}}
      - tenant: {serviceOptions: {externalIPs: {allowed: [192.0.2.0/25, 198.51.100.7]}}}
        object: {<<: *service, metadata: {name: refused}, spec: {externalIPs: [192.0.2.200, 198.51.100.7, 198.51.100.8], ports: *http}}
        refused: ['[0] "192.0.2.200"', '[2] "198.51.100.8"']
      - tenant: {rules: [{enforce: {action: allow, services: {types: [NodePort]}}}]}
        object: {<<: *service, metadata: {name: refused}, spec: {type: NodePort, ports: *http}}
        refused: ['allowedServices']

  - name: types are a gate that no other section opens
    tenant:
      rules:
        - enforce: {action: allow, services: {types: [ClusterIP, ExternalName]}}
        - enforce: {action: allow, services: {loadBalancers: {cidrs: [192.0.2.0/24]}}}
        - namespaceSelector: {matchLabels: {zone: open}}
          enforce: {action: deny, services: {types: [ClusterIP]}}
        - namespaceSelector: {matchLabels: {zone: closed}}
          enforce: {action: deny, services: {types: [ExternalName]}}
    namespace: {labels: {zone: closed}}
    steps:
      - object: {<<: *service, metadata: {name: web}, spec: {ports: *http}}
      - object: {<<: *service, metadata: {name: refused}, spec: {type: NodePort, ports: *http}}
        refused: ['Tenant "$TENANT"', 'allowed: ClusterIP, ExternalName (spec.rules[0])']
      - object: {<<: *service, metadata: {name: refused}, spec: {type: LoadBalancer, allocateLoadBalancerNodePorts: false, loadBalancerIP: 192.0.2.1, ports: *http}}
        refused: ['spec.type "LoadBalancer" is not allowed']
      - object: {<<: *service, metadata: {name: refused}, spec: {type: ExternalName, externalName: db.test}}
        refused: ['is denied', 'spec.rules[3]']
      - tenant: {rules: [{enforce: {services: {types: [LoadBalancer]}}}]}
        object: {<<: *service, metadata: {name: refused}, spec: {type: LoadBalancer, allocateLoadBalancerNodePorts: false, ports: *http}}
        refused: ['is denied']
      - object: {<<: *service, metadata: {name: s14}, spec: {type: NodePort, ports: *http}}
      - tenant: {rules: [{enforce: {services: {types: [ClusterIP]}}}]}
        verb: mergePatch
        object: {<<: *service, metadata: {name: web}}
        patch: {metadata: {labels: {tier: front}}}
        warnings: ['already in violation']
      - tenant: {rules: [{enforce: {action: audit, services: {types: [LoadBalancer], loadBalancers: {cidrs: [192.0.2.0/24]}}}}]}
        object: {<<: *service, metadata: {name: s15}, spec: {type: LoadBalancer, allocateLoadBalancerNodePorts: false, ports: *http}}
        warnings: ['audit: spec.type "LoadBalancer"']

  - name: a load balancer names its address or its sources, within the ranges
    tenant:
      rules:
        - enforce: {action: allow, services: {loadBalancers: {cidrs: [192.0.2.0/24, 198.51.100.7/32]}}}
        - enforce: {action: deny, services: {loadBalancers: {cidrs: [192.0.2.128/28]}}}
        - namespaceSelector: {matchLabels: {zone: edge}}
          enforce: {action: allow, services: {loadBalancers: {cidrs: [203.0.113.0/25, 192.0.2.130]}}}
        - namespaceSelector: {matchLabels: {zone: core}}
          enforce: {action: allow, services: {loadBalancers: {cidrs: [203.0.113.128/25]}}}
    namespace: {labels: {zone: edge}}
    steps:
      - object: {<<: *service, metadata: {name: s16}, spec: {type: LoadBalancer, allocateLoadBalancerNodePorts: false, loadBalancerIP: 198.51.100.7, ports: *http}}
      - object: {<<: *service, metadata: {name: s17}, spec: {type: LoadBalancer, allocateLoadBalancerNodePorts: false, loadBalancerIP: 192.0.2.20, ports: *http}}
      - object: {<<: *service, metadata: {name: s18}, spec: {type: LoadBalancer, allocateLoadBalancerNodePorts: false, loadBalancerIP: 203.0.113.5, ports: *http}}
      - object: {<<: *service, metadata: {name: s19}, spec: {type: LoadBalancer, allocateLoadBalancerNodePorts: false, loadBalancerIP: 192.0.2.130, ports: *http}}
      - object: {<<: *service, metadata: {name: refused}, spec: {type: LoadBalancer, allocateLoadBalancerNodePorts: false, loadBalancerIP: 198.51.100.8, ports: *http}}
        refused: ['spec.loadBalancerIP "198.51.100.8"', 'allowed: 192.0.2.0/24, 198.51.100.7/32']
      - object: {<<: *service, metadata: {name: refused}, spec: {type: LoadBalancer, allocateLoadBalancerNodePorts: false, loadBalancerIP: 203.0.113.200, ports: *http}}
        refused: ['is not allowed']
      - object: {<<: *service, metadata: {name: refused}, spec: {type: LoadBalancer, allocateLoadBalancerNodePorts: false, loadBalancerIP: 192.0.2.129, ports: *http}}
        refused: ['matches 192.0.2.128/28 (spec.rules[1])']
      - object: {<<: *service, metadata: {name: refused}, spec: {type: LoadBalancer, allocateLoadBalancerNodePorts: false, loadBalancerIP: '::ffff:192.0.2.129', ports: *http}}
        refused: ['is denied']
      - object: {<<: *service, metadata: {name: refused}, spec: {type: LoadBalancer, allocateLoadBalancerNodePorts: false, loadBalancerIP: anywhere, ports: *http}}
        refused: ['is not an IP address']
      - object: {<<: *service, metadata: {name: s25}, spec: {type: LoadBalancer, allocateLoadBalancerNodePorts: false, loadBalancerSourceRanges: [192.0.2.0/26], ports: *http}}
      - object: {<<: *service, metadata: {name: refused}, spec: {type: LoadBalancer, allocateLoadBalancerNodePorts: false, loadBalancerSourceRanges: [198.51.100.6/31], ports: *http}}
        refused: ['spec.loadBalancerSourceRanges[0]', 'is not allowed']
      - object: {<<: *service, metadata: {name: refused}, spec: {type: LoadBalancer, allocateLoadBalancerNodePorts: false, loadBalancerSourceRanges: [192.0.2.0/24], ports: *http}}
        refused: ['is denied']
      - object: {<<: *service, metadata: {name: refused, annotations: {service.beta.kubernetes.io/load-balancer-source-ranges: '192.0.2.0/26,0.0.0.0/0'}}, spec: {type: LoadBalancer, allocateLoadBalancerNodePorts: false, loadBalancerIP: 192.0.2.21, ports: *http}}
        refused: ['metadata.annotations', '"0.0.0.0/0"']
      - object: {<<: *service, metadata: {name: refused}, spec: {type: LoadBalancer, allocateLoadBalancerNodePorts: false, ports: *http}}
        refused: ['spec.loadBalancerIP or spec.loadBalancerSourceRanges must be set']
      - object: {<<: *service, metadata: {name: s30}, spec: {ports: *http}}

  - name: external names follow the last allow or deny, and an audit allows nothing
    tenant:
      rules:
        - enforce: {action: deny, services: {externalNames: {hostnames: [{exp: '\.test$', negate: true}]}}}
        - enforce: {action: audit, services: {externalNames: {hostnames: [{exp: '^old\.'}]}}}
        - enforce:
            action: allow
            services: {externalNames: {hostnames: [{exact: [mail.test], exp: '\.db\.test$'}, {exact: [queue.test]}]}}
        - namespaceSelector: {matchLabels: {zone: closed}}
          enforce: {action: deny, services: {externalNames: {hostnames: [{exact: [root.db.test]}]}}}
    namespace: {labels: {zone: closed}}
    steps:
      - object: {<<: *service, metadata: {name: s31}, spec: {type: ExternalName, externalName: mail.test}}
      - object: {<<: *service, metadata: {name: s32}, spec: {type: ExternalName, externalName: queue.test}}
      - object: {<<: *service, metadata: {name: s33}, spec: {type: ExternalName, externalName: eu.db.test}}
      - object: {<<: *service, metadata: {name: s34}, spec: {type: ExternalName, externalName: old.db.test}}
        warnings: ['audit: spec.externalName "old.db.test"']
      - object: {<<: *service, metadata: {name: refused}, spec: {type: ExternalName, externalName: old.test}}
        refused: ['is not allowed; allowed: mail.test']
      - object: {<<: *service, metadata: {name: refused}, spec: {type: ExternalName, externalName: mail.invalid}}
        refused: ['anything but', 'spec.rules[0]']
      - object: {<<: *service, metadata: {name: refused}, spec: {type: ExternalName, externalName: root.db.test}}
        refused: ['spec.rules[3]']
      - object: {<<: *service, metadata: {name: refused}, spec: {type: ExternalName, externalName: root.db.test.}}
        refused: ['spec.rules[3]']

  - name: node ports are named and in range, by every verb
    tenant:
      # The API server picks ports from above 30085, so no other test takes these.
      rules:
        - enforce: {action: allow, services: {nodePorts: {ports: [{from: 30040, to: 30059}, {from: 30070, to: 30070}]}}}
        - enforce: {action: deny, services: {nodePorts: {ports: [{from: 30058, to: 30059}]}}}
        - namespaceSelector: {matchLabels: {zone: edge}}
          enforce: {action: allow, services: {nodePorts: {ports: [{from: 30059, to: 30059}]}}}
    namespace: {labels: {zone: edge}}
    steps:
      - object: {<<: *service, metadata: {name: web}, spec: {type: NodePort, ports: [{name: a, port: 80, nodePort: 30040}]}}
      - object: {<<: *service, metadata: {name: s40}, spec: {type: NodePort, ports: [{name: a, port: 80, nodePort: 30070}, {name: b, port: 81, nodePort: 30059}]}}
      - object: {<<: *service, metadata: {name: refused}, spec: {type: NodePort, ports: [{name: a, port: 80, nodePort: 30071}]}}
        refused: ['spec.ports[0].nodePort "30071"', 'allowed: 30040-30059, 30070']
      - object: {<<: *service, metadata: {name: refused}, spec: {type: NodePort, ports: [{name: a, port: 80, nodePort: 30058}]}}
        refused: ['is denied, as it matches 30058-30059']
      - object: {<<: *service, metadata: {name: refused}, spec: {type: NodePort, ports: [{name: a, port: 80}]}}
        refused: ['spec.ports[0].nodePort must be set']
      - object: {<<: *service, metadata: {name: refused}, spec: {type: NodePort, ports: [{name: a, port: 80, nodePort: 30071}, {name: b, port: 81}]}}
        refused: ['spec.ports[1].nodePort must be set', '"30071"']
      - object: {<<: *service, metadata: {name: s45}, spec: {type: LoadBalancer, ports: [{name: a, port: 80, nodePort: 30041}]}}
      - object: {<<: *service, metadata: {name: refused}, spec: {type: LoadBalancer, ports: [{name: a, port: 80, nodePort: 30071}]}}
        refused: ['"30071"']
      - object: {<<: *service, metadata: {name: refused}, spec: {type: LoadBalancer, ports: [{name: a, port: 80}]}}
        refused: ['spec.ports[0].nodePort must be set']
      - object: {<<: *service, metadata: {name: s48}, spec: {type: LoadBalancer, allocateLoadBalancerNodePorts: false, ports: *http}}
      - object: {<<: *service, metadata: {name: refused}, spec: {type: LoadBalancer, allocateLoadBalancerNodePorts: false, ports: [{port: 80, nodePort: 30071}]}}
        refused: ['"30071"']
      - verb: replace
        object: {<<: *service, metadata: {name: web}, spec: {type: NodePort, ports: [{name: a, port: 80}]}}
        stored: {spec: {ports: [{nodePort: 30040}]}}
      - verb: replace
        object: {<<: *service, metadata: {name: web}, spec: {type: NodePort, ports: [{name: a, port: 80}, {name: b, port: 81}]}}
        refused: ['spec.ports[1].nodePort must be set']
      - verb: apply
        object: {<<: *service, metadata: {name: web}, spec: {type: NodePort, ports: [{name: a, port: 80}]}}
        stored: {spec: {ports: [{nodePort: 30040}]}}
      - verb: apply
        object: {<<: *service, metadata: {name: web}, spec: {type: NodePort, ports: [{name: a, port: 80, nodePort: 30042}, {name: b, port: 81}]}}
        refused: ['spec.ports[1].nodePort must be set']
      - verb: mergePatch
        object: {<<: *service, metadata: {name: web}}
        patch: {spec: {ports: [{name: a, port: 80, nodePort: 30042}, {name: b, port: 81}]}}
        refused: ['spec.ports[1].nodePort must be set']
      - verb: strategicPatch
        object: {<<: *service, metadata: {name: web}}
        patch: {spec: {ports: [{name: b, port: 81}]}}
        refused: ['nodePort must be set']
      - verb: jsonPatch
        object: {<<: *service, metadata: {name: web}}
        patch: [{op: add, path: /spec/ports/-, value: {name: b, port: 81}}]
        refused: ['spec.ports[1].nodePort must be set']
      - verb: jsonPatch
        object: {<<: *service, metadata: {name: web}}
        patch: [{op: replace, path: /spec/ports/0/nodePort, value: 30071}]
        refused: ['"30071"']
      - verb: jsonPatch
        object: {<<: *service, metadata: {name: web}}
        patch: [{op: replace, path: /spec/ports/0/nodePort, value: 30042}]
        stored: {spec: {ports: [{nodePort: 30042}]}}
      - verb: jsonPatch
        object: {<<: *service, metadata: {name: web}}
        patch: [{op: replace, path: /spec/ports/0/name, value: main}]
        stored: {spec: {ports: [{nodePort: 30042}]}}
      - verb: strategicPatch
        object: {<<: *service, metadata: {name: web}}
        patch: {spec: {ports: [{port: 80, name: a, nodePort: 30043}]}}
        stored: {spec: {ports: [{nodePort: 30043}]}}
      - verb: mergePatch
        object: {<<: *service, metadata: {name: web}}
        patch: {spec: {ports: [{name: a, port: 80}, {name: b, port: 81, nodePort: 30044}]}}
        stored: {spec: {ports: [{nodePort: 30043}, {nodePort: 30044}]}}
      - verb: apply
        object: {<<: *service, metadata: {name: web}, spec: {type: NodePort, ports: [{name: a, port: 80}, {name: b, port: 81, nodePort: 30045}]}}
        stored: {spec: {ports: [{nodePort: 30043}, {nodePort: 30045}]}}
      - verb: mergePatch
        object: {<<: *service, metadata: {name: web}}
        patch: {metadata: {labels: {tier: front}}}
        stored: {spec: {ports: [{nodePort: 30043}, {nodePort: 30045}]}}
      - object: {<<: *service, metadata: {name: inner}, spec: {ports: *http}}
      - verb: mergePatch
        object: {<<: *service, metadata: {name: inner}}
        patch: {spec: {type: NodePort}}
        refused: ['spec.ports[0].nodePort must be set']
      - tenant: {rules: [{enforce: {action: audit, services: {nodePorts: {ports: [{from: 30046, to: 30046}]}}}}]}
        object: {<<: *service, metadata: {name: s56}, spec: {type: NodePort, ports: [{name: a, port: 80, nodePort: 30046}]}}
        warnings: ['audit: spec.ports[0].nodePort "30046"']
      - object: {<<: *service, metadata: {name: s57}, spec: {type: NodePort, ports: [{name: a, port: 80}]}}
