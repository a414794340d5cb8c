{{/* Names, labels and the small pieces that several objects share. */}}

{{/* Short enough for the longest suffix that a Service or a Job gets. */}}
{{- define "tenantgate.fullname" -}}
{{- $name := .Values.nameOverride | default .Chart.Name -}}
{{- $joined := contains $name .Release.Name | ternary .Release.Name (printf "%s-%s" .Release.Name $name) -}}
{{- .Values.fullnameOverride | default $joined | trunc 52 | trimSuffix "-" -}}
{{- end }}

{{- define "tenantgate.account" -}}
{{- if not (or .Values.serviceAccount.create .Values.serviceAccount.name) -}}
{{- fail "serviceAccount.create=false needs serviceAccount.name" -}}
{{- end -}}
{{- .Values.serviceAccount.name | default (include "tenantgate.fullname" .) -}}
{{- end }}

{{- define "tenantgate.forwardingAccount" -}}
{{- if not (or .Values.serviceAccount.create .Values.forwarding.serviceAccountName) -}}
{{- fail "serviceAccount.create=false needs forwarding.serviceAccountName, or forwarding.enabled=false" -}}
{{- end -}}
{{- $name := .Values.forwarding.serviceAccountName | default (printf "%s-forwarding" (include "tenantgate.fullname" .)) -}}
{{- if eq $name (include "tenantgate.account" .) -}}
{{- fail "forwarding.serviceAccountName must differ from serviceAccount.name" -}}
{{- end -}}
{{- $name -}}
{{- end }}

{{- define "tenantgate.service" -}}
{{- .Values.proxy.service.name | default (include "tenantgate.fullname" .) -}}
{{- end }}

{{/* Empty when the webhook is off. */}}
{{- define "tenantgate.hasWebhook" -}}
{{- if and .Values.webhooks.enabled (not .Values.proxyOnly) }}true{{ end -}}
{{- end }}

{{- define "tenantgate.webhookService" -}}
{{- .Values.webhooks.service.name | default (printf "%s-webhook" (include "tenantgate.fullname" .)) -}}
{{- end }}

{{/* Takes the root and a component. */}}
{{- define "tenantgate.selector" -}}
{{- $ := first . -}}
app.kubernetes.io/name: {{ $.Values.nameOverride | default $.Chart.Name | quote }}
app.kubernetes.io/instance: {{ $.Release.Name | quote }}
app.kubernetes.io/component: {{ last . }}
{{- end }}

{{/* Takes `root`, and any of `name`, `suffix`, `namespace`, `cluster`, `component`, `labels` and `annotations`. */}}
{{- define "tenantgate.metadata" -}}
{{- $root := .root -}}
{{- $own := include "tenantgate.selector" (list $root (.component | default "server")) | fromYaml -}}
{{- $_ := set $own "app.kubernetes.io/version" $root.Chart.AppVersion -}}
{{- $_ := set $own "app.kubernetes.io/managed-by" $root.Release.Service -}}
metadata:
  name: {{ .name | default (print (include "tenantgate.fullname" $root) (.suffix | default "")) | quote }}
  {{- if not .cluster }}
  namespace: {{ .namespace | default $root.Release.Namespace | quote }}
  {{- end }}
  labels: {{- merge $own (.labels | default dict) $root.Values.customLabels | toYaml | nindent 4 }}
  {{- with merge dict (.annotations | default dict) $root.Values.customAnnotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
{{- end }}

{{/* Takes an image's values and its default tag. */}}
{{- define "tenantgate.image" -}}
{{- $image := first . -}}
{{- $name := list $image.registry $image.repository | compact | join "/" -}}
{{- if $image.digest }}{{ $name }}@{{ $image.digest }}{{ else }}{{ $name }}:{{ $image.tag | default (last .) }}{{ end -}}
{{- end }}

{{/* A security context without its switch, or nothing when that is off. */}}
{{- define "tenantgate.securityContext" -}}
{{- if dig "enabled" true . -}}
securityContext: {{- omit . "enabled" | toYaml | nindent 2 }}
{{- end -}}
{{- end }}

{{/* Where the release's Pods run, and how they pull. */}}
{{- define "tenantgate.placement" -}}
{{- range $field := list "imagePullSecrets" "nodeSelector" "tolerations" "priorityClassName" }}
{{- with get $.Values $field }}
{{ dict $field . | toYaml }}
{{- end }}
{{- end }}
{{- end }}
