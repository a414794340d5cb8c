{{- /* The Deployment or DaemonSet, and its disruption budget. */ -}}
{{- $manager := .Values.manager }}
{{- $proxy := .Values.proxy }}
{{- $selector := include "tenantgate.selector" (list . "server") }}
{{- $proxySecret := include "tenantgate.proxySecret" . }}
{{- $webhookSecret := include "tenantgate.webhookSecret" . }}
{{- $isDeployment := eq $manager.kind "Deployment" }}
{{- if and $manager.hostNetwork $proxy.hostPort (ne (int $proxy.hostPort) (int $proxy.options.listeningPort)) }}
{{- fail "with manager.hostNetwork, the node's port is proxy.options.listeningPort: leave proxy.hostPort out" }}
{{- end }}
---
apiVersion: apps/v1
kind: {{ $manager.kind }}
{{ include "tenantgate.metadata" (dict "root" .) }}
spec:
  {{- if $isDeployment }}
  {{- $strategy := $manager.deploymentStrategy }}
  {{- if and (or $manager.hostNetwork $proxy.hostPort) (eq $strategy.type "RollingUpdate") (not $strategy.rollingUpdate) }}
  {{- /* A surplus Pod might find no node with the port free. */}}
  {{- $strategy = dict "type" "RollingUpdate" "rollingUpdate" (dict "maxSurge" 0 "maxUnavailable" 1) }}
  {{- end }}
  replicas: {{ int .Values.replicaCount }}
  strategy: {{- toYaml $strategy | nindent 4 }}
  {{- else }}
  updateStrategy: {{- toYaml $manager.daemonsetStrategy | nindent 4 }}
  {{- end }}
  selector:
    matchLabels: {{- $selector | nindent 6 }}
  template:
    metadata:
      labels: {{- merge (fromYaml $selector) .Values.podLabels .Values.customLabels | toYaml | nindent 8 }}
      {{- with .Values.podAnnotations }}
      annotations: {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      serviceAccountName: {{ include "tenantgate.account" . | quote }}
      {{- /* The proxy's port drains, then the webhook's. The audit log and the Lease get the rest. */}}
      terminationGracePeriodSeconds: {{ add $manager.shutdown.delaySeconds (mul 2 $manager.shutdown.drainSeconds) 10 }}
      enableServiceLinks: false
      {{- include "tenantgate.securityContext" .Values.podSecurityContext | nindent 6 }}
      {{- include "tenantgate.placement" . | indent 6 }}
      {{- if $manager.hostNetwork }}
      hostNetwork: true
      dnsPolicy: ClusterFirstWithHostNet
      {{- end }}
      {{- if $manager.hostPID }}
      hostPID: true
      {{- end }}
      {{- if not $manager.hostUsers }}
      hostUsers: false
      {{- end }}
      {{- if .Values.affinity }}
      affinity: {{- toYaml .Values.affinity | nindent 8 }}
      {{- else if $isDeployment }}
      affinity:
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
            - weight: 100
              podAffinityTerm:
                topologyKey: kubernetes.io/hostname
                labelSelector:
                  matchLabels: {{- $selector | nindent 20 }}
      {{- end }}
      {{- with .Values.topologySpreadConstraints }}
      topologySpreadConstraints: {{- toYaml . | nindent 8 }}
      {{- end }}
      containers:
        - name: tenantgate
          image: {{ include "tenantgate.image" (list $manager.image .Chart.AppVersion) | quote }}
          imagePullPolicy: {{ $manager.image.pullPolicy }}
          args: {{- include "tenantgate.arguments" . | nindent 12 }}
          {{- with concat (include "tenantgate.tracingEnvironment" . | fromYamlArray) $manager.env }}
          env: {{- toYaml . | nindent 12 }}
          {{- end }}
          ports:
            - name: proxy
              containerPort: {{ int $proxy.options.listeningPort }}
              {{- with $proxy.hostPort }}
              hostPort: {{ int . }}
              {{- end }}
            - {name: health, containerPort: {{ int $manager.healthPort }}}
            - {name: metrics, containerPort: {{ int $manager.metricsPort }}}
            {{- if include "tenantgate.hasWebhook" . }}
            - {name: webhook, containerPort: {{ int $manager.webhookPort }}}
            {{- end }}
            {{- range .Values.ports }}
            - {{ toJson . }}
            {{- end }}
          {{- pick $manager "livenessProbe" "readinessProbe" "resources" | toYaml | nindent 10 }}
          {{- include "tenantgate.securityContext" ($manager.securityContext | default .Values.securityContext) | nindent 10 }}
          {{- $mounts := $manager.volumeMounts }}
          {{- $volumes := $manager.volumes }}
          {{- range list (list "proxy-tls" $proxySecret $proxy.options.SSLDirectory) (list "webhook-tls" $webhookSecret "/etc/tenantgate/webhook") }}
          {{- if index . 1 }}
          {{- $mounts = append $mounts (dict "name" (first .) "mountPath" (last .) "readOnly" true) }}
          {{- $volumes = append $volumes (dict "name" (first .) "secret" (dict "secretName" (index . 1))) }}
          {{- end }}
          {{- end }}
          {{- with $mounts }}
          volumeMounts: {{- toYaml . | nindent 12 }}
          {{- end }}
      {{- with $volumes }}
      volumes: {{- toYaml . | nindent 8 }}
      {{- end }}
{{- $budget := .Values.podDisruptionBudget }}
{{- /* A drain does not evict a DaemonSet's Pods. */}}
{{- if and $budget.enabled $isDeployment }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
{{ include "tenantgate.metadata" (dict "root" .) }}
spec:
  {{- pick $budget (toString $budget.minAvailable | empty | ternary "maxUnavailable" "minAvailable") | toYaml | nindent 2 }}
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {{- $selector | nindent 6 }}
{{- end }}
