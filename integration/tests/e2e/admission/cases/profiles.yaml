cases:
  - name: each container's effective profile is judged, or with the target pod only the default
    tenant:
      rules:
        - enforce:
            action: allow
            workloads:
              security:
                seccompProfiles: &seccomp [{types: [RuntimeDefault, Localhost], localhostProfiles: [{exp: ^vetted/}]}]
        - enforce: {workloads: {security: {appArmorProfiles: [{types: [Unconfined]}]}}}
    steps:
      - object: &a {apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {securityContext: &confined {seccompProfile: {type: RuntimeDefault}}, containers: [{name: c, image: web}]}}
      - object: {apiVersion: v1, kind: Pod, metadata: {name: b}, spec: {securityContext: {}, containers: [{name: c, image: web, securityContext: {seccompProfile: {type: Localhost, localhostProfile: vetted/web.json}}}]}}
      - object: {apiVersion: v1, kind: Pod, metadata: {name: c}, spec: {securityContext: {}, containers: [{name: c, image: web}], os: {name: windows}}}
      - object: {apiVersion: v1, kind: Pod, metadata: {name: x}, spec: {securityContext: {}, containers: [{name: c, image: web}]}}
        refused: ['the seccompProfile of spec.containers[0] "unset" is not allowed; allowed: RuntimeDefault, Localhost (/^vetted//)']
      - object: {apiVersion: v1, kind: Pod, metadata: {name: x}, spec: {securityContext: *confined, containers: [{name: c, image: web}], initContainers: [{name: i, image: web, securityContext: {seccompProfile: {type: Localhost, localhostProfile: own.json}}}]}}
        refused: ['spec.initContainers[0] "Localhost own.json"']
      - object: {apiVersion: v1, kind: Pod, metadata: {name: x}, spec: {securityContext: *confined, containers: [{name: c, image: web, securityContext: {privileged: true}}]}}
        refused: ['seccompProfile of spec.containers[0] "Unconfined, as it is privileged"', appArmorProfile of]
      - object: {apiVersion: v1, kind: Pod, metadata: {name: x, annotations: {container.apparmor.security.beta.kubernetes.io/c: unconfined}}, spec: {securityContext: *confined, containers: [{name: c, image: web}]}}
        refused: ['the appArmorProfile of spec.containers[0] "Unconfined" is denied']
      - as: admin
        verb: strategicPatch
        subresource: ephemeralcontainers
        object: *a
        patch: {spec: {ephemeralContainers: [{name: debug, image: shell, securityContext: &open {seccompProfile: {type: Unconfined}}}]}}
        refused: ['spec.ephemeralContainers[0] "Unconfined"']
      - as: admin
        verb: strategicPatch
        subresource: ephemeralcontainers
        object: *a
        patch: {spec: {ephemeralContainers: [{name: debug, image: shell, securityContext: {}}]}}
      - tenant: {rules: [{enforce: {action: allow, workloads: {targets: [pod, cronjob], security: {seccompProfiles: *seccomp}}}}]}
        object: {apiVersion: v1, kind: Pod, metadata: {name: d}, spec: {securityContext: *confined, containers: [{name: c, image: web, securityContext: *open}]}}
      - object: {apiVersion: v1, kind: Pod, metadata: {name: x}, spec: {securityContext: {}, containers: [{name: c, image: web, securityContext: *confined}]}}
        refused: ['spec.securityContext.seccompProfile "unset"']
      - object: {apiVersion: batch/v1, kind: CronJob, metadata: {name: a}, spec: {schedule: '@yearly', suspend: true, jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: &c [{name: c, image: web}], securityContext: *confined}}}}}}
      - object: {apiVersion: batch/v1, kind: CronJob, metadata: {name: x}, spec: {schedule: '@yearly', suspend: true, jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: *c, securityContext: *open}}}}}}
        refused: ['spec.jobTemplate.spec.template.spec.containers[0] "Unconfined"']
