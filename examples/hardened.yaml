# Confines every new Pod of a Tenant, and keeps it on the Tenant's own nodes.
apiVersion: capsule.clastix.io/v1beta2
kind: Tenant
metadata:
  name: vault
spec:
  owners:
    - kind: User
      name: vault-owner
  rules:
    - mutate:
        # An entry of its own, since a condition gates everything in its entry.
        - action: replace
          conditions:
            - name: no-scheduler-chosen
              expression: object.spec.schedulerName == 'default-scheduler'
          workloads:
            placement:
              scheduler: bin-packer
        - workloads:
            security:
              hostUsers: false
              readOnlyRootFilesystem: true
              seccompProfile: {type: RuntimeDefault}
              appArmorProfile: {type: RuntimeDefault}
            registries:
              imagePullPolicy: Always
              imagePullSecrets:
                - name: "{{ .tenant.metadata.name }}-pull"
            placement:
              nodeSelector:
                nodes.example/tenant: "{{ .tenant.metadata.name }}"
              tolerations:
                - {key: nodes.example/reserved, operator: Exists, effect: NoSchedule}
              topologySpreadConstraints:
                - topologyKey: nodes.example/rack
                  whenUnsatisfiable: ScheduleAnyway
                  maxSkew: 2
                  labelSelector: {}
              affinity:
                nodeAffinity:
                  requiredDuringSchedulingIgnoredDuringExecution:
                    nodeSelectorTerms:
                      - matchExpressions:
                          - {key: nodes.example/boot, operator: In, values: [measured]}
      enforce:
        action: allow
        workloads:
          registries:
            - exact: [images.example]
              policy: [Always]
          # Merge keeps a profile that a Pod or container brings, so a weaker one must be refused.
          security:
            seccompProfiles:
              - types: [RuntimeDefault]
            appArmorProfiles:
              - types: [RuntimeDefault]
