{{- /* For the Prometheus operator and Grafana. */ -}}
{{- with .Values.monitoring.serviceMonitor }}
{{- if .enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
{{ include "tenantgate.metadata" (merge (dict "root" $) (pick . "namespace" "labels" "annotations")) }}
spec:
  namespaceSelector:
    matchNames: [{{ quote $.Release.Namespace }}]
  selector:
    matchLabels: {{- .matchLabels | default (include "tenantgate.selector" (list $ "metrics") | fromYaml) | toYaml | nindent 6 }}
  jobLabel: app.kubernetes.io/name
  {{- with .targetLabels }}
  targetLabels: {{ toJson . }}
  {{- end }}
  endpoints:
    - port: metrics
      {{- range $field, $value := .endpoint }}
      {{- with $value }}
      {{ $field }}: {{ toJson . }}
      {{- end }}
      {{- end }}
{{- end }}
{{- end }}

{{- with $settings := .Values.monitoring.prometheusRules }}
{{- if .enabled }}
{{- $groups := .rules | default ($.Files.Get "files/alerts.yaml" | fromYaml).groups | required "files/alerts.yaml has no groups" | deepCopy }}
{{- range $groups }}
{{- range $rule := .rules }}
{{- range $field, $added := dict "labels" $settings.ruleLabels "annotations" $settings.ruleAnnotations }}
{{- if and $added $rule.alert }}{{ $_ := set $rule $field (merge dict $added (get $rule $field | default dict)) }}{{ end }}
{{- end }}
{{- end }}
{{- end }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
{{ include "tenantgate.metadata" (merge (dict "root" $) (pick . "namespace" "labels" "annotations")) }}
spec:
  groups: {{- toYaml $groups | nindent 4 }}
{{- end }}
{{- end }}

{{- with .Values.monitoring.dashboards }}
{{- if .enabled }}
{{- $metadata := include "tenantgate.metadata" (merge (dict "root" $ "suffix" "-dashboard") (pick . "namespace" "labels" "annotations")) }}
---
apiVersion: v1
kind: ConfigMap
{{ $metadata }}
data:
  tenantgate.json: {{ $.Files.Get "files/dashboard.json" | toJson }}
{{- if .operator.enabled }}
---
apiVersion: grafana.integreatly.org/v1beta1
kind: GrafanaDashboard
{{ $metadata }}
spec:
  configMapRef: {name: {{ include "tenantgate.fullname" $ }}-dashboard, key: tenantgate.json}
  {{- pick .operator "allowCrossNamespaceImport" "resyncPeriod" "instanceSelector" | toYaml | nindent 2 }}
  {{- with .operator.folder }}
  folder: {{ quote . }}
  {{- end }}
{{- end }}
{{- end }}
{{- end }}
