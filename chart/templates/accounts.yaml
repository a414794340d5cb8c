{{- /* The process's own ServiceAccount, and the one that it forwards impersonated requests as. */ -}}
{{- $account := .Values.serviceAccount }}
{{- if $account.create }}
---
apiVersion: v1
kind: ServiceAccount
{{ include "tenantgate.metadata" (dict "root" . "name" (include "tenantgate.account" .) "annotations" $account.annotations) }}
{{- with $account.imagePullSecrets }}
imagePullSecrets: {{- toYaml . | nindent 2 }}
{{- end }}
{{- if .Values.forwarding.enabled }}
---
apiVersion: v1
kind: ServiceAccount
{{ include "tenantgate.metadata" (dict "root" . "name" (include "tenantgate.forwardingAccount" .) "component" "forwarding") }}
automountServiceAccountToken: false
{{- end }}
{{- end }}
