{{- /* The collector's credentials reach the Pods through a Secret, never in their spec. */ -}}
{{- $tracing := .Values.manager.options.tracing }}
{{- $credentials := $tracing.basicAuth }}
{{- if and $tracing.enabled (or $credentials.username $credentials.password) (not $credentials.existingSecret.name) }}
apiVersion: v1
kind: Secret
{{ include "tenantgate.metadata" (dict "root" . "suffix" "-tracing") }}
data:
  {{ quote $credentials.existingSecret.usernameKey }}: {{ b64enc $credentials.username | quote }}
  {{ quote $credentials.existingSecret.passwordKey }}: {{ b64enc $credentials.password | quote }}
{{- end }}
{{- if and $tracing.enabled $tracing.headers }}
---
apiVersion: v1
kind: Secret
{{ include "tenantgate.metadata" (dict "root" . "suffix" "-tracing-headers") }}
data:
  {{- range $index, $name := keys $tracing.headers | sortAlpha }}
  header-{{ $index }}: {{ get $tracing.headers $name | toString | b64enc | quote }}
  {{- end }}
{{- end }}

{{- define "tenantgate.tracingEnvironment" -}}
{{- $tracing := .Values.manager.options.tracing }}
{{- $secret := $tracing.basicAuth.existingSecret }}
{{- if and $tracing.enabled (or $secret.name $tracing.basicAuth.username $tracing.basicAuth.password) }}
{{- range $part, $key := dict "USERNAME" $secret.usernameKey "PASSWORD" $secret.passwordKey }}
- name: CAPSULE_TRACING_OTLP_BASIC_AUTH_{{ $part }}
  valueFrom:
    secretKeyRef:
      name: {{ $secret.name | default (printf "%s-tracing" (include "tenantgate.fullname" $)) | quote }}
      key: {{ quote $key }}
{{- end }}
{{- end }}
{{- if $tracing.enabled }}
{{- range $index, $_ := keys $tracing.headers }}
- name: TRACING_HEADER_{{ $index }}
  valueFrom:
    secretKeyRef:
      name: {{ printf "%s-tracing-headers" (include "tenantgate.fullname" $) | quote }}
      key: header-{{ $index }}
{{- end }}
{{- end }}
{{- end }}
