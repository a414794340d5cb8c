# Values of the chart. Each accepted case is rendered as the release `trial`, and tried at the API server.
accepted:
  - name: the defaults
    values: {}
    arguments:
      - --webhook-service=capsule-system/trial-webhook:443
      - --forwarding-service-account=trial-forwarding
      - --shutdown-delay=10s
      - --additional-sans=trial,trial.capsule-system,trial.capsule-system.svc,trial.capsule-system.svc.cluster.local
    objects:
      Deployment trial: {/spec/replicas: 2, /spec/template/spec/terminationGracePeriodSeconds: 30}
      Service trial-webhook: {/spec/ports/0/port: 443}
      PodDisruptionBudget trial: {/spec/maxUnavailable: 1}
      ClusterRoleBinding trial:cluster-admin: {/roleRef/name: cluster-admin, /subjects/0/name: trial}
    absent: ['"Certificate"', Ingress, cert-path, ":controller"]

  - name: cert-manager, every route, monitoring and Gangplank
    values:
      customLabels: {team: platform}
      customAnnotations: {note: "a: b"}
      podLabels: {tier: "1"}
      podAnnotations: {note: b}
      imagePullSecrets: [{name: pull}]
      nodeSelector: {pool: system}
      tolerations: [{operator: Exists}]
      priorityClassName: system-cluster-critical
      topologySpreadConstraints: [{maxSkew: 1, topologyKey: zone, whenUnsatisfiable: ScheduleAnyway}]
      ports: [{name: more, containerPort: 7000}]
      podDisruptionBudget: {minAvailable: 50%}
      serviceAccount: {annotations: {note: c}, imagePullSecrets: [{name: pull}]}
      certManager: {generateCertificates: true, additionalSANS: [hook.example]}
      rbac: {resources: {create: true}, resourcepoolclaims: {create: true}}
      manager:
        image: {registry: registry.example, repository: team/tenantgate, tag: "1.2"}
        hostUsers: false
        env: [{name: A, value: b}]
        volumes: [{name: audit, emptyDir: {}}]
        volumeMounts: [{name: audit, mountPath: /audit}]
        extraArgs: [--rate-limit-qps=50]
        shutdown: {delaySeconds: 30, drainSeconds: 20}
        rbac:
          strict: true
          existingClusterRoles: [view]
          existingRoles: [reader]
          role: {extraResources: [{apiGroups: [""], resources: [pods], verbs: [get]}]}
        options:
          logLevel: 4
          cacheSyncTimeout: 10m
          clientConnectionQPS: 400
          leaderElection: {leaseDuration: 60s, renewDeadline: 40s, retryPeriod: 5s}
          tracing:
            enabled: true
            endpoint: 127.0.0.1:4317
            insecure: false
            sampleRatio: 0.25
            headers: {team: platform}
            timeout: 3s
            compression: gzip
            basicAuth: {username: collector, password: word}
            tls: {serverName: collector.example, insecureSkipVerify: true}
      proxy:
        enabled: true
        hostPort: 6444
        service:
          name: capsule-proxy
          type: LoadBalancer
          port: 443
          nodePort: 30443
          loadBalancerIP: 192.0.2.7
          loadBalancerClass: example.org/edge
          loadBalancerSourceRanges: [192.0.2.0/24]
          externalTrafficPolicy: Local
        ingress:
          enabled: true
          className: edge
          hosts: [{host: api.example, paths: [/]}, {host: route.example, paths: [""]}]
          tls: [{hosts: [api.example], secretName: edge}]
        tlsRoute: {enabled: true, parentRefs: [{name: edge, sectionName: tls}], hostnames: [tls.example]}
        certManager: {generateCertificates: true, externalCA: {enabled: true, secretName: our-ca}}
        options:
          authPreferredTypes: XForwardedClientCert,BearerToken
          trustedProxyCidrs: [192.0.2.0/24, 127.0.0.1/32]
          ignoredUserGroups: ["cn=admins,dc=example", ops]
          ignoredImpersonationGroups: [noise]
          impersonationGroupRegexp: "kubernetes:.*"
          oidcUsernameClaim: email
          roleBindingReflector: true
          extraArgs: [--feature-gates=ProxyClusterScoped=true]
        gangplank:
          enabled: true
          image: {repository: gangplank, tag: "1"}
          config:
            apiServerURL: https://api.example
            authorizeURL: https://id.example/auth
            tokenURL: https://id.example/token
            redirectURL: https://login.example/callback
            clientID: gangplank
          envFrom: [{secretRef: {name: gangplank}}]
          ingress: {enabled: true, hosts: [{host: login.example}]}
      monitoring:
        serviceMonitor: {enabled: true, namespace: monitoring, labels: {release: prometheus}}
        prometheusRules: {enabled: true, ruleLabels: {team: platform}}
        dashboards: {enabled: true, operator: {enabled: true, folder: Tenants}}
      extraManifests:
        - {apiVersion: v1, kind: ConfigMap, metadata: {name: "{{ .Release.Name }}-one", namespace: default}}
        - "{apiVersion: v1, kind: ConfigMap, metadata: {name: {{ .Release.Name }}-two, namespace: default}}"
    arguments:
      - --ssl-cert-path=/opt/capsule-proxy/tls.crt
      - --webhook-cert-path=/etc/tenantgate/webhook
      - --ignored-user-group="cn=admins,dc=example",ops
      - --tracing-sample-ratio=0.25
      - --tracing-otlp-header=team=$(TRACING_HEADER_0)
      - --rate-limit-qps=50
    objects:
      Deployment trial:
        /spec/strategy/rollingUpdate/maxSurge: 0
        /spec/template/spec/terminationGracePeriodSeconds: 80
        /spec/template/spec/containers/0/image: registry.example/team/tenantgate:1.2
        /spec/template/spec/containers/0/env/0/valueFrom/secretKeyRef/name: trial-tracing
        /spec/template/spec/volumes/1/secret/secretName: capsule-proxy
        /spec/template/spec/volumes/2/secret/secretName: trial-webhook-tls
      Certificate trial-proxy:
        /spec/secretName: capsule-proxy
        /spec/issuerRef/name: trial-external-ca
        /spec/dnsNames/2: capsule-proxy.capsule-system.svc
        /spec/dnsNames/6: tls.example
        /spec/ipAddresses: [192.0.2.7]
      Issuer trial-external-ca: {/spec/ca/secretName: our-ca}
      Certificate trial-webhook:
        /spec/issuerRef/name: trial-ca
        /spec/dnsNames: [trial-webhook.capsule-system.svc, hook.example]
      TLSRoute trial: {/spec/rules/0/backendRefs: [{name: capsule-proxy, port: 443}]}
      PodDisruptionBudget trial: {/spec/minAvailable: 50%, /spec/maxUnavailable: null}
      ServiceMonitor trial: {/metadata/namespace: monitoring, /metadata/labels/team: platform}
      PrometheusRule trial: {/spec/groups/0/rules/0/labels/team: platform}
      GrafanaDashboard trial-dashboard: {/spec/configMapRef/name: trial-dashboard}
      Deployment trial-gangplank: {/spec/template/spec/volumes/0/secret/items: [{key: ca.crt, path: ca.crt}]}
      ConfigMap trial-two: {/metadata/namespace: default}
    absent: [cluster-admin, additional-sans, client-connection]

  - name: a DaemonSet on the host's network, with every hook and setting
    values:
      forwarding: {enabled: false}
      tls: {create: false, name: our-hook}
      proxy: {service: {type: NodePort}, options: {certificateVolumeName: our-proxy}}
      manager:
        kind: DaemonSet
        hostNetwork: true
        rbac: {minimal: true}
        apiPriorityAndFairness: {priorityLevelConfigurationSpec: {limited: {nominalConcurrencyShares: 100}}}
        options:
          userNames: [visitor]
          capsuleUserGroups: [developers]
          ignoreUserWithGroups: [ops]
          administrators: [{kind: Group, name: platform}]
          allowServiceAccountPromotion: true
          forceTenantPrefix: true
          protectedNamespaceRegex: ^kube-
          nodeMetadata: {forbiddenLabels: {denied: [pool], deniedRegex: ""}}
          rbac: {deleter: remover}
          impersonation: {tenantDefaultServiceAccount: default}
          events: {namespace: kube-public}
      webhooks:
        labels: {team: platform}
        service: {url: "https://gate.example:9443", caBundle: Y2E=}
        validatingWebhooksTimeoutSeconds: 7
        mutatingWebhooksTimeoutSeconds: 8
        hooks:
          calculations: {enabled: false}
          resourcepools: {claims: {failurePolicy: Ignore}}
          pods:
            opts: {capsuleUsers: true}
            matchPolicy: Exact
            reinvocationPolicy: Never
            objectSelector: {matchLabels: {judged: "true"}}
            matchConditions: [{name: not-backup, expression: "request.userInfo.username != 'backup'"}]
    arguments: ["--webhook-url=https://gate.example:9443", --webhook-cert-path=/etc/tenantgate/webhook]
    objects:
      DaemonSet trial:
        /spec/template/spec/dnsPolicy: ClusterFirstWithHostNet
        /spec/template/spec/volumes/0/secret/secretName: our-proxy
        /spec/template/spec/volumes/1/secret/secretName: our-hook
      CapsuleConfiguration trial:
        /spec/userGroups: [developers]
        /spec/admission/validating/client/caBundle: Y2E=
        /spec/admission/validating/webhooks/0/path: /custom-quotas/calculations
        /spec/admission/validating/webhooks/0/timeoutSeconds: 7
        /spec/admission/validating/webhooks/0/matchConditions/0/expression: "false"
        /spec/admission/validating/webhooks/1/failurePolicy: Ignore
        /spec/admission/mutating/webhooks/28/matchConditions/1/expression: request.resource.resource == 'pods'
        /spec/admission/mutating/webhooks/29/matchConditions/0/expression: '!(request.resource.resource in ["pods"])'
    absent: [forwarding, trial-webhook, PodDisruptionBudget]

  - name: beside a Capsule
    values:
      proxyOnly: true
      manager: {rbac: {strict: true}}
      certManager: {generateCertificates: true}
      proxy:
        certManager: {generateCertificates: true, issuer: {kind: ClusterIssuer, name: company}}
        options: {generateCertificates: false, certificateVolumeName: beside}
        ingress: {enabled: true, annotations: &passthrough {route.openshift.io/termination: passthrough}, hosts: [{host: api.example}]}
        gangplank:
          enabled: true
          image: {repository: gangplank, tag: "1"}
          config: {apiServerURL: a, authorizeURL: b, tokenURL: c, redirectURL: d, clientID: e}
          volumes: [{name: edge, secret: {secretName: edge}}]
          volumeMounts: [{name: edge, mountPath: /var/run/secrets/kubernetes.io/serviceaccount/}]
    arguments: [--proxy-only=true]
    objects:
      Certificate trial-proxy: {/spec/issuerRef: {kind: ClusterIssuer, name: company}, /spec/secretName: beside}
      Ingress trial: {/spec/rules/0/http/paths/0/pathType: ImplementationSpecific}
      Deployment trial-gangplank:
        /spec/template/spec/containers/0/env/3/value: /var/run/secrets/kubernetes.io/serviceaccount/ca.crt
        /spec/template/spec/volumes/1: null
    absent: [CapsuleConfiguration, webhook, uninstall, Issuer]

  - name: a takeover with accounts of one's own, and no extras
    values:
      serviceAccount: {create: false, name: ours}
      forwarding: {serviceAccountName: ours-forwarding}
      podDisruptionBudget: {enabled: false}
      podSecurityContext: {enabled: false}
      jobs: {postDelete: {enabled: false}}
      webhooks: {enabled: false}
      proxy: {options: {enableSSL: false}}
      manager:
        rbac: {create: false}
        apiPriorityAndFairness: {enabled: false}
        options: {createConfiguration: false}
    arguments: [--enable-ssl=false, --forwarding-service-account=ours-forwarding]
    objects:
      Deployment trial: {/spec/template/spec/serviceAccountName: ours, /spec/template/spec/securityContext: null}
    absent: [CapsuleConfiguration, ServiceAccount, Role, webhook, Job, FlowSchema, sans]

refused:
  - values:
      replicas: 3
      conversions: {service: {url: "https://gate.example"}}
      crds: {install: false}
      global: {jobs: {preDelete: {enabled: false}}}
      manager: {kind: StatefulSet, webhookPort: 70000, rbac: {strict: "yes"}, options: {ignoreUserGroups: [ops], users: [{kind: Team, name: a}]}}
      proxy: {enabled: false, replicaCount: 3, options: {logLevel: 4}}
      webhooks: {exclusive: true, hooks: {pod: {}, namespaces: {enabled: false}, services: {failurePolicy: ignore}}}
    naming:
      - "'replicas'"
      - "'conversions'"
      - /crds/install
      - /global/jobs
      - /manager/kind
      - /manager/webhookPort
      - /manager/rbac/strict
      - "'ignoreUserGroups'"
      - /manager/options/users/0/kind
      - /proxy/enabled
      - "'replicaCount'"
      - "'logLevel'"
      - "'exclusive'"
      - "'pod'"
      - /webhooks/hooks/namespaces/enabled
      - /webhooks/hooks/services/failurePolicy
  - {values: {serviceAccount: {create: false}}, naming: [serviceAccount.create=false needs]}
  - {values: {forwarding: {serviceAccountName: trial}}, naming: [forwarding.serviceAccountName must differ]}
  - {values: {proxy: {ingress: {enabled: true}}}, naming: [needs hosts]}
  - {values: {proxy: {gangplank: {enabled: true}}}, naming: [proxy.gangplank.config.apiServerURL]}
  - {values: {proxy: {certManager: {externalCA: {enabled: true, secretName: ca}}}}, naming: [proxy.certManager.externalCA needs]}
  - {values: {proxy: {options: {generateCertificates: false}}}, naming: [generateCertificates=false needs]}
  - {values: {proxyOnly: true, proxy: {certManager: {generateCertificates: true}}}, naming: [needs proxy.options.certificateVolumeName]}
  - {values: {proxy: {options: {authPreferredTypes: XForwardedClientCert}}}, naming: [needs proxy.options.trustedProxyCidrs]}
  - {values: {proxy: {ingress: {enabled: true, annotations: *passthrough, hosts: [{host: a, paths: [/]}]}}}, naming: [takes no paths]}
