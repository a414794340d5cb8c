cases:
  - name: each granted address must pass, in each direction that is on
    namespace: {annotations: {range: 198.51.100.0/24}}
    tenant:
      rules:
        - enforce: {network: {policies: {egress: {cidrs: [10.9.9.9/8, 'fd00::/8']}, ingress: {cidrs: []}}}}
    steps:
      - object: {<<: &policy {apiVersion: networking.k8s.io/v1, kind: NetworkPolicy}, metadata: {name: refused}, spec: {egress: [{to: [{ipBlock: {cidr: 0.0.0.0/0}}]}]}}
        refused: ['spec.egress[0].to[0].ipBlock.cidr "0.0.0.0/0" grants addresses that are denied: 10.0.0.0/8 (spec.rules[0])']
      - object: &web {<<: *policy, metadata: {name: web}, spec: {egress: [{to: [{ipBlock: {cidr: 0.0.0.0/0, except: [10.0.0.0/9, 10.128.0.0/9]}}]}]}}
        stored: {spec: {policyTypes: [Ingress, Egress]}}
      - {verb: jsonPatch, object: *web, patch: [{op: remove, path: /spec/egress/0/to/0/ipBlock/except/1}], refused: ['denied: 10.128.0.0/9 (']}
      # An exception holds for its own block alone.
      - verb: jsonPatch
        object: *web
        patch: [{op: add, path: /spec/egress/0/to/-, value: {ipBlock: {cidr: 10.1.0.0/16}}}]
        refused: ['to[1].ipBlock.cidr "10.1.0.0/16"']
      - object: {<<: *policy, metadata: {name: refused}, spec: {egress: [{to: [{ipBlock: {cidr: 'fc00::/7'}}]}]}}
        refused: ['denied: fd00::/8 (']
      - object: {<<: *policy, metadata: {name: refused}, spec: {egress: [{ports: [{port: 53}]}]}}
        refused: &all ['spec.egress[0] names no peer', 'denied: 10.0.0.0/8, fd00::/8 (']
      - {verb: apply, object: {<<: *policy, metadata: {name: refused}, spec: {policyTypes: [], egress: [{to: []}]}}, refused: *all}
      - object: {<<: *policy, metadata: {name: selectors}, spec: {egress: [{to: [{podSelector: {}}, {namespaceSelector: {}}]}]}}
      - object: {<<: *policy, metadata: {name: closed}, spec: {policyTypes: [Ingress, Egress]}}
      - object: &dormant {<<: *policy, metadata: {name: dormant}, spec: {policyTypes: [Ingress], ingress: [{}], egress: [{}]}}
      - {verb: mergePatch, object: *dormant, patch: {spec: {policyTypes: [Egress]}}, refused: *all}
      - {verb: strategicPatch, object: *dormant, patch: {spec: {policyTypes: null}}, refused: *all}
      # The label that marks the Tenant's own policies exempts no owner's.
      - object: {<<: *policy, metadata: {name: refused, labels: {projectcapsule.dev/managed-by: controller}}, spec: {egress: [{}]}}
        refused: *all

      # The API server lets all of these spellings through.
      - object: {<<: *policy, metadata: {name: refused}, spec: {egress: [{to: [{ipBlock: {cidr: 012.0.0.0/8}}, {ipBlock: {cidr: '::ffff:10.0.0.0/104'}}]}]}}
        refused: ['"012.0.0.0/8" can be read in more than one way; write 12.0.0.0/8', '"::ffff:10.0.0.0/104" grants addresses that are denied: 10.0.0.0/8']
      - object: {<<: *policy, metadata: {name: refused}, spec: {egress: [{to: [{ipBlock: {cidr: 11.0.0.1/7}}]}]}}
        refused: ['denied: 10.0.0.0/8 (']
      - object: {<<: *policy, metadata: {name: refused}, spec: {egress: [{to: [{ipBlock: {cidr: 0.0.0.0/0, except: [10.0.0.1/8]}}]}]}}
        refused: ['except[0] "10.0.0.1/8" can be read in more than one way; write 10.0.0.0/8']

      - tenant:
          rules:
            - enforce: {network: {policies: {ingress: {cidrs: [10.0.0.0/8]}}}}
            - enforce: {action: allow, network: {policies: {ingress: {cidrs: [10.0.0.0/10]}}}}
            - enforce: {action: allow, network: {policies: {ingress: {cidrs: [10.64.0.0/10, '{{ .namespace.metadata.annotations.range }}']}}}}
            - enforce: {action: audit, network: {policies: {ingress: {cidrs: [198.51.100.128/25, 192.0.2.0/24]}}}}
        object: {<<: *policy, metadata: {name: covered}, spec: {ingress: [{from: [{ipBlock: {cidr: 10.0.0.0/9}}]}], egress: [{}]}}
      - object: {<<: *policy, metadata: {name: refused}, spec: {ingress: [{from: [{ipBlock: {cidr: 10.0.0.0/7}}]}]}}
        refused: ['denied: 10.128.0.0/9 (spec.rules[0])', 'not allowed: 11.0.0.0/8; allowed: 10.0.0.0/10, 10.64.0.0/10, 198.51.100.0/24 (spec.rules[1], spec.rules[2])']
      - object: {<<: *policy, metadata: {name: refused}, spec: {ingress: [{from: [{ipBlock: {cidr: '::/0'}}]}]}}
        refused: ['not allowed: ::/0;']
      - object: {<<: *policy, metadata: {name: refused}, spec: {ingress: [{from: [{ipBlock: {cidr: 192.0.2.0/24}}]}]}}
        refused: ['not allowed: 192.0.2.0/24;']
      - object: {<<: *policy, metadata: {name: audited}, spec: {ingress: [{from: [{ipBlock: {cidr: 198.51.100.0/24}}]}]}}
        warnings: ['audit: spec.ingress grants 198.51.100.128/25 (spec.rules[3])']

      - tenant: {rules: [{enforce: {network: {policies: {egress: {cidrs: &shared [100.64.0.0/10]}, ingress: {cidrs: *shared}}}}}]}
        verb: mergePatch
        object: *web
        patch: {metadata: {labels: {tier: front}}}
        warnings: ['already in violation: spec.egress grants addresses that are denied: 100.64.0.0/10 (spec.rules[0])']
      - verb: mergePatch
        object: *web
        patch: {spec: {egress: [{to: [{ipBlock: {cidr: 100.64.0.0/16}}]}, {to: [{ipBlock: {cidr: 100.66.0.0/16}}]}]}}
        warnings: ['already in violation: spec.egress grants addresses that are denied: 100.64.0.0/16, 100.66.0.0/16 (']
      - verb: replace
        object: {<<: *policy, metadata: {name: web}, spec: {egress: [{to: [{ipBlock: {cidr: 100.64.0.0/15}}]}]}}
        refused: ['denied: 100.65.0.0/16 (']
      - {verb: mergePatch, object: *web, patch: {spec: {ingress: [{from: [{ipBlock: {cidr: 100.64.0.0/16}}]}]}}, refused: ['spec.ingress[0].from[0]']}
      - {verb: delete, object: *web}

      - tenant:
          rules:
            - enforce:
                conditions: [{expression: "'Egress' in object.spec.policyTypes"}]
                network: {policies: {ingress: {cidrs: [10.0.0.0/8]}}}
        object: {<<: *policy, metadata: {name: one-way}, spec: {ingress: [{}]}}
      - {object: {<<: *policy, metadata: {name: refused}, spec: {ingress: [{}], egress: [{}]}}, refused: ['spec.ingress[0] names no peer']}

      - as: admin
        object:
          apiVersion: capsule.clastix.io/v1beta2
          kind: Tenant
          metadata: {name: $TENANT-other}
          spec:
            rules:
              - enforce: {network: {policies: {egress: {cidrs: [10.0.0.1, '::ffff:10.0.0.0/104', '::/0', '::/0']}, ingress: {cidr: []}}}}
              - enforce: {network: {policies: {egress: {cidrs: [1.0.0.0/8, 2.0.0.0/8, 3.0.0.0/8, 4.0.0.0/8, 5.0.0.0/8, 6.0.0.0/8, 7.0.0.0/8, 8.0.0.0/8, 9.0.0.0/8, 10.0.0.0/8, 11.0.0.0/8, 12.0.0.0/8, 13.0.0.0/8, 14.0.0.0/8, 15.0.0.0/8, 16.0.0.0/8, 17.0.0.0/8, 18.0.0.0/8, 19.0.0.0/8, 20.0.0.0/8, 21.0.0.0/8, 22.0.0.0/8, 23.0.0.0/8, 24.0.0.0/8, 25.0.0.0/8, 26.0.0.0/8, 27.0.0.0/8, 28.0.0.0/8, 29.0.0.0/8, 30.0.0.0/8, 31.0.0.0/8, 32.0.0.0/8, 33.0.0.0/8, 34.0.0.0/8, 35.0.0.0/8, 36.0.0.0/8, 37.0.0.0/8, 38.0.0.0/8, 39.0.0.0/8, 40.0.0.0/8, 41.0.0.0/8, 42.0.0.0/8, 43.0.0.0/8, 44.0.0.0/8, 45.0.0.0/8, 46.0.0.0/8, 47.0.0.0/8, 48.0.0.0/8, 49.0.0.0/8, 50.0.0.0/8, 51.0.0.0/8, 52.0.0.0/8, 53.0.0.0/8, 54.0.0.0/8, 55.0.0.0/8, 56.0.0.0/8, 57.0.0.0/8, 58.0.0.0/8, 59.0.0.0/8, 60.0.0.0/8, 61.0.0.0/8, 62.0.0.0/8, 63.0.0.0/8, 64.0.0.0/8, 65.0.0.0/8]}}}}
        refused: ['egress.cidrs[0]: "10.0.0.1" is not a CIDR range', 'egress.cidrs[1]:', 'egress.cidrs[3]: "::/0" is listed twice', 'ingress.cidr:', 'has 65 entries']

  - name: an allow-list leaves selectors, ports and the other direction alone, and a later deny cuts into it
    tenant:
      rules:
        - enforce: {action: allow, network: {policies: {egress: {cidrs: [0.0.0.0/0]}, ingress: {cidrs: []}}}}
        - enforce: {network: {policies: {egress: {cidrs: [172.16.0.0/12]}}}}
        - enforce: {action: audit, network: {policies: {egress: {cidrs: [172.0.0.0/8]}}}}
    steps:
      - object: {<<: *policy, metadata: {name: inbound}, spec: {ingress: [{}]}}
      - object: {<<: *policy, metadata: {name: selectors}, spec: {egress: [{to: [{namespaceSelector: {}, podSelector: {}}]}]}}
      - object: {<<: *policy, metadata: {name: public}, spec: {egress: [{to: [{ipBlock: {cidr: 172.32.0.0/16}}], ports: &https [{port: 443}]}]}}
        warnings: ['audit: spec.egress grants 172.32.0.0/16 (spec.rules[2])']
        events: [Normal NamespaceRuleAudit]
      - object: {<<: *policy, metadata: {name: private}, spec: {egress: [{to: [{podSelector: {}}, {ipBlock: {cidr: 172.16.5.0/24}}], ports: *https}]}}
        refused: ['to[1].ipBlock.cidr "172.16.5.0/24" grants addresses that are denied: 172.16.5.0/24 (spec.rules[1])']
        events: [Warning ForbiddenNetworkPolicyCIDR, Normal NamespaceRuleAudit]
      - object: {<<: *policy, metadata: {name: refused}, spec: {egress: [{}]}}
        refused: ['denied: 172.16.0.0/12 (', 'not allowed: ::/0; allowed: 0.0.0.0/0 (spec.rules[0])']
