# The names are those of Capsule's chart, with capsule-proxy's under `proxy`. docs/chart.md describes them.

# Run only the proxy, beside a Capsule that keeps the controller, the webhook and the configuration.
proxyOnly: false

nameOverride: ""
fullnameOverride: ""
customLabels: {}
customAnnotations: {}

replicaCount: 2
imagePullSecrets: []
podLabels: {}
podAnnotations: {}
priorityClassName: ""
nodeSelector: {}
tolerations: []
# When empty, replicas prefer different nodes.
affinity: {}
topologySpreadConstraints: []
# More container ports.
ports: []
podSecurityContext:
  enabled: true
  runAsNonRoot: true
  runAsUser: 65532
  runAsGroup: 65532
  seccompProfile:
    type: RuntimeDefault
securityContext:
  enabled: true
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities:
    drop: [ALL]
podDisruptionBudget:
  enabled: true
  maxUnavailable: 1
  # When set, it is used in place of maxUnavailable.
  minAvailable: ""

serviceAccount:
  # Covers the forwarding account too.
  create: true
  name: ""
  annotations: {}
  imagePullSecrets: []
# Impersonated requests are sent as a second account, which can do nothing else.
forwarding:
  enabled: true
  serviceAccountName: ""

manager:
  # Deployment or DaemonSet.
  kind: Deployment
  deploymentStrategy:
    type: RollingUpdate
  daemonsetStrategy:
    type: RollingUpdate
  image:
    registry: ""
    repository: tenantgate
    # The chart's appVersion when empty.
    tag: ""
    digest: ""
    pullPolicy: IfNotPresent
  hostNetwork: false
  hostPID: false
  hostUsers: true
  webhookPort: 9443
  healthPort: 10080
  metricsPort: 8080
  extraArgs: []
  env: []
  volumes: []
  volumeMounts: []
  # When set, it is used in place of the top-level securityContext.
  securityContext: {}
  resources:
    requests:
      cpu: 100m
      memory: 128Mi
  livenessProbe:
    httpGet:
      path: /healthz
      port: health
    timeoutSeconds: 5
  readinessProbe:
    httpGet:
      path: /readyz
      port: health
    periodSeconds: 3
    timeoutSeconds: 3
  # The Pod's grace period follows from these.
  shutdown:
    delaySeconds: 10
    drainSeconds: 5

  rbac:
    create: true
    # Either of these replaces cluster-admin. See docs/install.md.
    strict: false
    minimal: false
    existingClusterRoles: []
    existingRoles: []
    clusterRole:
      extraResources: []
    role:
      extraResources: []

  apiPriorityAndFairness:
    enabled: true
    matchingPrecedence: 900
    flowApiVersion: flowcontrol.apiserver.k8s.io/v1
    # For each of the two levels.
    priorityLevelConfigurationSpec:
      type: Limited
      limited:
        nominalConcurrencyShares: 40
        lendablePercent: 50
        limitResponse:
          type: Queue
          queuing:
            queues: 16
            handSize: 4
            queueLengthLimit: 200

  options:
    workers: 4
    logLevel: info
    cacheSyncTimeout: ""
    labelObjects: true
    leaderElection:
      enabled: true
      leaseDuration: ""
      renewDeadline: ""
      retryPeriod: ""
    tracing:
      enabled: false
      endpoint: ""
      insecure: true
      sampleRatio: 1.0
      headers: {}
      timeout: ""
      compression: ""
      basicAuth:
        username: ""
        password: ""
        existingSecret:
          name: ""
          usernameKey: username
          passwordKey: password
      tls:
        serverName: ""
        insecureSkipVerify: false

    capsuleConfiguration: default
    # With false, the configuration in the cluster is left as it is. The rest of `options`, and
    # the hooks, labels and timeouts of `webhooks`, then have no effect.
    createConfiguration: true
    labels: {}
    annotations: {}
    users:
      - kind: Group
        name: projectcapsule.dev
    userNames: []
    capsuleUserGroups: []
    ignoreUserWithGroups: []
    administrators: []
    allowServiceAccountPromotion: false
    forceTenantPrefix: false
    protectedNamespaceRegex: ""
    cacheInvalidation: 24h
    nodeMetadata: {}
    rbac: {}
    impersonation: {}
    events: {}

webhooks:
  enabled: true
  labels: {}
  annotations: {}
  service:
    # The API server calls this URL, or this Service, in place of the chart's own.
    url: ""
    name: ""
    namespace: ""
    port: 443
    # In base64, for a certificate that comes without its ca.crt.
    caBundle: ""
  # A hook that is not listed has its defaults.
  hooks:
    # So that an upgrade can repair a release whose Pods do not start.
    config:
      failurePolicy: Ignore

# The webhook's certificate: from cert-manager, else self-issued, else from the Secret `tls.name`.
certManager:
  generateCertificates: false
  additionalSANS: []
tls:
  create: true
  enableController: false
  name: ""

proxy:
  # Opens the proxy's port on each node, under this number.
  hostPort: 0
  service:
    # The release's full name when empty.
    name: ""
    type: ClusterIP
    port: 9001
    nodePort: 0
    labels: {}
    annotations: {}
    loadBalancerIP: ""
    loadBalancerClass: ""
    loadBalancerSourceRanges: []
    externalTrafficPolicy: ""
  ingress:
    enabled: false
    className: ""
    labels: {}
    annotations: {}
    # Each is {host, paths}.
    hosts: []
    tls: []
  tlsRoute:
    enabled: false
    apiVersion: gateway.networking.k8s.io/v1
    labels: {}
    annotations: {}
    parentRefs: []
    hostnames: []
  certManager:
    generateCertificates: false
    # An issuer of your own, in place of the chart's CA.
    issuer:
      kind: Issuer
      name: ""
    # A Secret with the certificate and key of a CA of your own.
    externalCA:
      enabled: false
      secretName: ""
  options:
    listeningPort: 9001
    enableSSL: true
    # False needs cert-manager, or a Secret in `certificateVolumeName`.
    generateCertificates: true
    # Another Secret to take the certificate from.
    certificateVolumeName: ""
    additionalSANs: []
    SSLDirectory: /opt/capsule-proxy
    SSLCertFileName: tls.crt
    SSLKeyFileName: tls.key
    authPreferredTypes: BearerToken,TLSCertificate
    trustedProxyCidrs: []
    oidcUsernameClaim: ""
    ignoredUserGroups: []
    ignoredImpersonationGroups: []
    impersonationGroupRegexp: ""
    roleBindingReflector: false
    extraArgs: []
  # A web page that logs users in and gives them a kubeconfig for the proxy.
  gangplank:
    enabled: false
    image:
      registry: ""
      repository: ""
      tag: ""
      digest: ""
      pullPolicy: IfNotPresent
    config:
      clusterName: tenantgate
      apiServerURL: ""
      authorizeURL: ""
      tokenURL: ""
      redirectURL: ""
      clientID: ""
      usernameClaim: ""
      scopes: [openid, profile, email, offline_access]
      # The proxy's CA when empty.
      clusterCAPath: ""
    env: []
    envFrom: []
    volumes: []
    volumeMounts: []
    resources: {}
    ingress:
      enabled: false
      className: ""
      labels: {}
      annotations: {}
      hosts: []
      tls: []

# ClusterRoles that let owners write these kinds.
rbac:
  resources:
    create: false
    labels:
      rbac.authorization.k8s.io/aggregate-to-admin: "true"
  resourcepoolclaims:
    create: false
    labels:
      rbac.authorization.k8s.io/aggregate-to-admin: "true"

monitoring:
  serviceMonitor:
    enabled: false
    namespace: ""
    labels: {}
    annotations: {}
    matchLabels: {}
    targetLabels: []
    endpoint:
      interval: 15s
      scrapeTimeout: ""
      metricRelabelings: []
      relabelings: []
  prometheusRules:
    enabled: false
    namespace: ""
    labels: {}
    annotations: {}
    ruleLabels: {}
    ruleAnnotations: {}
    # Groups of rules, in place of those in files/alerts.yaml.
    rules: []
  dashboards:
    enabled: false
    namespace: ""
    labels:
      grafana_dashboard: "1"
    annotations: {}
    operator:
      enabled: false
      allowCrossNamespaceImport: true
      resyncPeriod: 10m
      instanceSelector: {}
      folder: ""

# The Job that runs `tenantgate uninstall` after the release is deleted. Its settings are the Pods' own.
jobs:
  postDelete:
    enabled: true
  backoffLimit: 4
  image:
    pullPolicy: ""
  podSecurityContext:
    enabled: true
  securityContext:
    enabled: true

# Objects or strings. Each is a Helm template.
extraManifests: []
