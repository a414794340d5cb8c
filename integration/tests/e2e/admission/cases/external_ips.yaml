cases:
  - name: each external IP of any type of Service has its own verdict
    tenant:
      rules:
        - enforce: {action: allow, services: {externalIPs: {cidrs: [203.0.113.0/25, 203.0.113.200, '2001:db8::1']}}}
        - enforce: {action: deny, services: {externalIPs: {cidrs: [203.0.113.64/26]}}}
        - enforce: {action: audit, services: {externalIPs: {cidrs: [203.0.113.200]}}}
    steps:
      - object: {<<: &service {apiVersion: v1, kind: Service}, metadata: {name: none}, spec: {ports: &http [{port: 80}]}}
      - object: &web {<<: *service, metadata: {name: web}, spec: {externalIPs: [203.0.113.1, '2001:db8::1'], ports: *http}}
      - object: {<<: *service, metadata: {name: audited}, spec: {externalIPs: [203.0.113.200], ports: *http}}
        warnings: ['audit: spec.externalIPs[0] "203.0.113.200" matches 203.0.113.200/32 (spec.rules[2])']
      - object: {<<: *service, metadata: {name: refused}, spec: {externalIPs: [203.0.113.1, 203.0.113.65, 203.0.113.201, '2001:db8::2'], ports: *http}}
        refused: ['[1] "203.0.113.65" is denied', '[2] "203.0.113.201" is not allowed', '[3] "2001:db8::2" is not allowed']
      - object: {<<: *service, metadata: {name: refused}, spec: {type: NodePort, externalIPs: &denied [203.0.113.65], ports: *http}}
        refused: [is denied]
      - object: {<<: *service, metadata: {name: refused}, spec: {type: LoadBalancer, allocateLoadBalancerNodePorts: false, externalIPs: *denied, ports: *http}}
        refused: [is denied]
      - object: {<<: *service, metadata: {name: refused}, spec: {type: ExternalName, externalName: db.test, externalIPs: *denied}}
        refused: [is denied]
      - object: {<<: *service, metadata: {name: refused}, spec: {externalIPs: [203.0.113.010, '::ffff:203.0.113.65'], ports: *http}}
        refused: ['more than one way; write 203.0.113.10 ', '"::ffff:203.0.113.65" is denied']

      - tenant: {rules: [{enforce: {services: {externalIPs: {}}}}]}
        object: &other {<<: *service, metadata: {name: other}, spec: {externalIPs: [203.0.113.2], ports: *http}}
        refused: [matches a rule for all external IPs]
      - object: {<<: *service, metadata: {name: still-none}, spec: {ports: *http}}
      - verb: mergePatch
        object: *web
        patch: {spec: {externalIPs: ['2001:db8::1']}}
        warnings: ['already in violation: spec.externalIPs[0] "2001:db8::1"']
      - {verb: mergePatch, object: *web, patch: {spec: {externalIPs: ['2001:db8::1', 203.0.113.1]}}, refused: ['[1] "203.0.113.1" is denied']}
      - tenant: {rules: [{enforce: {services: {externalIPs: {cidrs: []}}}}]}
        object: *other
        refused: [matches a rule for all external IPs]
      - tenant:
          rules:
            - enforce: {action: allow, services: {externalIPs: {}}}
            - enforce: {action: audit, services: {externalIPs: {cidrs: []}}}
        object: *other
      # An empty allow lifts no deny, and refuses nothing itself.
      - tenant:
          rules:
            - enforce: {services: {externalIPs: {cidrs: [198.51.100.0/24]}}}
            - enforce: {action: allow, services: {externalIPs: {cidrs: []}}}
            - enforce: {action: audit, services: {externalIPs: {}}}
        object: {<<: *service, metadata: {name: banned}, spec: {externalIPs: [198.51.100.7], ports: *http}}
        refused: ['"198.51.100.7" is denied, as it matches 198.51.100.0/24 (spec.rules[0])']
        events: [Warning ForbiddenExternalServiceIP]
      - object: {<<: *service, metadata: {name: unlisted}, spec: {externalIPs: [192.0.2.7], ports: *http}}
      - tenant:
          serviceOptions: {externalIPs: {allowed: []}}
          rules: [{enforce: {action: allow, services: {externalIPs: {cidrs: [203.0.113.0/24]}}}}]
        object: {<<: *service, metadata: {name: refused}, spec: {externalIPs: [203.0.113.3], ports: *http}}
        refused: [spec.serviceOptions.externalIPs.allowed]

      - as: admin
        object: {apiVersion: capsule.clastix.io/v1beta2, kind: Tenant, metadata: {name: $TENANT-other}, spec: {rules: [{enforce: {services: {externalIPs: {cidrs: [203.0.113], allowed: []}}}}]}}
        refused: ['services.externalIPs.cidrs[0]:', 'services.externalIPs.allowed:']
