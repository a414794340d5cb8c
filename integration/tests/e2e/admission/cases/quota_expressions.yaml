cases:
  - name: a custom quota measures by cel the objects that its celExpressions select
    tenant: {}
    steps:
      - as: admin
        object: &seconds
          <<: &quota {apiVersion: capsule.clastix.io/v1beta2, kind: CustomQuota}
          metadata: {name: seconds}
          spec:
            limit: 60
            sources:
              - <<: &lease {apiVersion: coordination.k8s.io/v1, kind: Lease}
                cel: &duration quantity(string(object.spec.leaseDurationSeconds))
                selectors: [{celExpressions: [has(object.spec.holderIdentity), "object.spec.holderIdentity != 'janitor'"]}]
      - waitFor: [{<<: *quota, metadata: {name: seconds}, status: {conditions: [{type: Ready, status: "True"}]}}]
        object: {<<: *lease, metadata: {name: x}, spec: {holderIdentity: web, leaseDurationSeconds: 61}}
        refused: [seconds, 'the limit is 60, 0 in use, 61 requested']
      - object: {<<: *lease, metadata: {name: x}, spec: {holderIdentity: web}}
        refused: [cannot be measured, 'no such key: "leaseDurationSeconds"']
      # Every expression must hold, and the first guards the second.
      - object: {<<: *lease, metadata: {name: vacant}, spec: {leaseDurationSeconds: 500}}
      - object: &exempt {<<: *lease, metadata: {name: exempt}, spec: {holderIdentity: janitor, leaseDurationSeconds: 500}}
      - object: {<<: *lease, metadata: {name: held}, spec: {holderIdentity: web, leaseDurationSeconds: 40}}
      # Until it is counted, a refusal adds that the use is only reserved.
      - waitFor: [{<<: *quota, metadata: {name: seconds}, status: {usage: {used: "40"}}}]
        verb: mergePatch
        object: *exempt
        patch: {spec: {holderIdentity: db}}
        refused: ['the limit is 60, 40 in use, 500 requested']
      - {verb: mergePatch, object: *exempt, patch: {spec: {holderIdentity: db, leaseDurationSeconds: 20}}}
      - {as: admin, verb: delete, object: *seconds}

      - as: admin
        object:
          <<: *quota
          metadata: {name: faulty}
          spec:
            limit: 1
            sources:
              - {<<: *lease, cel: *duration, path: .spec.leaseDurationSeconds}
              - {<<: *lease, cel: *duration, op: count}
              - {<<: *lease, cel: 'quantity(', selectors: [{celExpressions: ['object.spec ==']}]}
        refused:
          - 'sources[0].cel: must not be set beside path'
          - 'sources[1].cel: must not be set when op is count'
          - 'sources[2].cel:'
          - 'sources[2].selectors[0].celExpressions[0]:'
