- name: merge sets the root filesystem flag and keeps the rest of the context
  mutate: [{workloads: &read-only {security: {readOnlyRootFilesystem: true}}}]
  pod: {containers: [{name: a, securityContext: {readOnlyRootFilesystem: false, runAsUser: 7, novel: kept}}, {name: b}]}
  gives: {containers.0.securityContext.readOnlyRootFilesystem: true, containers.1.securityContext.readOnlyRootFilesystem: true}
- name: a later entry sets an explicit false
  mutate: [{workloads: *read-only}, {action: replace, workloads: {security: {readOnlyRootFilesystem: false}}}]
  gives: {containers.0.securityContext.readOnlyRootFilesystem: false}
- name: merge overwrites hostUsers, and adjusts nothing else
  mutate: [{workloads: &own-users {security: {hostUsers: false}}}]
  pod: {hostUsers: true, hostNetwork: true}
  gives: {hostUsers: false}
- name: a later replace turns hostUsers back
  mutate: [{workloads: *own-users}, {action: replace, workloads: {security: {hostUsers: true}}}]
  gives: {hostUsers: true}

- name: merge fills absent profiles, on the Pod only
  mutate: [{workloads: &runtime {security: {seccompProfile: &default {type: RuntimeDefault}, appArmorProfile: *default}}}]
  gives: &defaulted {securityContext.seccompProfile: *default, securityContext.appArmorProfile: *default}
- name: merge keeps profiles and their paths
  mutate: [{workloads: *runtime}]
  pod: &confined
    securityContext: {runAsUser: 7, seccompProfile: &local {type: Localhost, localhostProfile: team/a..b}, appArmorProfile: *local}
    containers: [{name: a, imagePullPolicy: Never, securityContext: {readOnlyRootFilesystem: true, seccompProfile: &open {type: Unconfined}, appArmorProfile: *open}}]
    imagePullSecrets: [{name: b}, {name: a}, {name: b}]
- name: merge does not complete a profile
  mutate: [{workloads: &localhost {security: {seccompProfile: *local, appArmorProfile: *local}}}]
  pod: {securityContext: {seccompProfile: {type: Localhost}, appArmorProfile: {type: Localhost}}}
- {name: replace drops the old path and keeps a container's profiles, mutate: [{action: replace, workloads: *runtime}], pod: *confined, gives: *defaulted}
- name: replace sets a local profile
  mutate: [{action: replace, workloads: *localhost}]
  pod: {securityContext: {seccompProfile: *default}}
  gives: {securityContext.seccompProfile: *local, securityContext.appArmorProfile: *local}
- name: a profile may be Unconfined
  mutate: [{action: replace, workloads: {security: {seccompProfile: *open, appArmorProfile: *open}}}]
  pod: *confined
  gives: {securityContext.seccompProfile: *open, securityContext.appArmorProfile: *open}
- name: what is omitted or null is kept
  mutate:
    - {action: replace, workloads: {security: {hostUsers: false}, registries: {}}}
    - action: replace
      workloads: &nulls
        security: {hostUsers: false, readOnlyRootFilesystem: null, seccompProfile: null, appArmorProfile: null}
        registries: {imagePullPolicy: null, imagePullSecrets: null}
    - workloads: *nulls
    - workloads: {security: {hostUsers: false}, registries: null}
  pod: *confined
  gives: {hostUsers: false}
- name: a Windows Pod gets no profile and no read-only root, but the registry settings
  mutate:
    - action: replace
      workloads:
        security: {readOnlyRootFilesystem: true, seccompProfile: *default, appArmorProfile: *default}
        registries: {imagePullPolicy: Always, imagePullSecrets: [{name: c}]}
  pod: {os: {name: windows}}
  gives: {containers.0.imagePullPolicy: Always, imagePullSecrets: [{name: c}]}

- name: merge overwrites chosen and defaulted pull policies, but not a volume's
  mutate: [{workloads: &always {registries: {imagePullPolicy: Always}}}]
  pod:
    containers: [{name: a, imagePullPolicy: Never}, {name: b, imagePullPolicy: IfNotPresent}]
    initContainers: [{name: c, image: "web:1"}]
    volumes: [{name: v, image: {reference: "data:1"}}]
  gives: {containers.0.imagePullPolicy: Always, containers.1.imagePullPolicy: Always, initContainers.0.imagePullPolicy: Always}
- name: a later replace overwrites the pull policy again
  mutate: [{workloads: *always}, {action: replace, workloads: {registries: {imagePullPolicy: IfNotPresent}}}]
  pod: *confined
  gives: {containers.0.imagePullPolicy: IfNotPresent}

- name: merge keeps each secret once, in order, and appends the missing
  mutate: [{workloads: &secrets {registries: {imagePullSecrets: [{name: c}, {name: a}]}}}, {workloads: *secrets}]
  pod: *confined
  account: &account [{name: robot}]
  gives: {imagePullSecrets: [{name: b}, {name: a}, {name: c}]}
- name: merge keeps the ServiceAccount's secrets
  mutate: [{workloads: *secrets}]
  account: *account
  gives: {imagePullSecrets: [{name: robot}, {name: c}, {name: a}]}
- {name: replace sets the secrets, mutate: [{action: replace, workloads: *secrets}], account: *account, gives: {imagePullSecrets: [{name: c}, {name: a}]}}
- name: an empty replace clears the secrets
  mutate: [{action: replace, workloads: &no-secrets {registries: {imagePullSecrets: []}}}]
  pod: *confined
  gives: {imagePullSecrets: null}
- {name: an empty merge only removes repeats, mutate: [{workloads: *no-secrets}], pod: *confined, gives: {imagePullSecrets: [{name: b}, {name: a}]}}

- name: a Pod's own profile outlasts a merge, and the allow-list then refuses it
  rules:
    - mutate: [{workloads: *localhost}]
      enforce: &only-local {action: allow, workloads: {security: {seccompProfiles: [{types: [Localhost], localhostProfiles: [{exact: [team/a..b]}]}]}}}
  pod: &elsewhere {securityContext: {seccompProfile: {type: Localhost, localhostProfile: own.json}}}
  refused: '"Localhost own.json" is not allowed'
- name: a replaced profile passes that allow-list
  rules: [{mutate: [{action: replace, workloads: *localhost}], enforce: *only-local}]
  pod: *elsewhere
  gives: {securityContext.seccompProfile: *local, securityContext.appArmorProfile: *local}
- name: a privileged container is refused although its Pod gets the profile
  rules: [{mutate: [{action: replace, workloads: *localhost}], enforce: *only-local}]
  pod: {containers: [{name: a, securityContext: {privileged: true}}]}
  refused: as it is privileged
