{{- /* A Service for each port, so that exposing the proxy exposes nothing else. */ -}}
{{- $selector := include "tenantgate.selector" (list . "server") }}
{{- $service := .Values.proxy.service }}
---
apiVersion: v1
kind: Service
{{ include "tenantgate.metadata" (dict "root" . "name" (include "tenantgate.service" .) "labels" $service.labels "annotations" $service.annotations) }}
spec:
  type: {{ $service.type }}
  {{- range $field := list "loadBalancerIP" "loadBalancerClass" "loadBalancerSourceRanges" "externalTrafficPolicy" }}
  {{- with get $service $field }}
  {{ $field }}: {{ toJson . }}
  {{- end }}
  {{- end }}
  selector: {{- $selector | nindent 4 }}
  ports:
    - name: proxy
      port: {{ int $service.port }}
      targetPort: proxy
      appProtocol: {{ .Values.proxy.options.enableSSL | ternary "https" "http" }}
      {{- with $service.nodePort }}
      nodePort: {{ int . }}
      {{- end }}
---
apiVersion: v1
kind: Service
{{ include "tenantgate.metadata" (dict "root" . "suffix" "-metrics" "component" "metrics") }}
spec:
  selector: {{- $selector | nindent 4 }}
  ports:
    - {name: metrics, port: {{ int .Values.manager.metricsPort }}, targetPort: metrics}
{{- $webhook := .Values.webhooks.service }}
{{- if and $webhook.namespace (not $webhook.name) }}
{{- fail "webhooks.service.namespace needs webhooks.service.name" }}
{{- end }}
{{- if and (include "tenantgate.hasWebhook" .) (not $webhook.url) (not $webhook.name) }}
{{- /* Only ready replicas are listed. That cannot deadlock: none needs the webhook to become ready. */}}
---
apiVersion: v1
kind: Service
{{ include "tenantgate.metadata" (dict "root" . "suffix" "-webhook" "component" "webhook") }}
spec:
  selector: {{- $selector | nindent 4 }}
  ports:
    - {name: webhook, port: {{ $webhook.port | default 443 | int }}, targetPort: webhook}
{{- end }}
