{{- /* The CapsuleConfiguration. The process registers the webhook from its `admission`. */ -}}
{{- $options := .Values.manager.options }}
{{- $webhooks := .Values.webhooks }}
{{- if and $options.createConfiguration (not .Values.proxyOnly) }}
apiVersion: capsule.clastix.io/v1beta2
kind: CapsuleConfiguration
{{ include "tenantgate.metadata" (dict "root" . "cluster" true "name" $options.capsuleConfiguration "labels" $options.labels "annotations" $options.annotations) }}
spec:
  enableTLSReconciler: {{ include "tenantgate.webhookSecret" . | empty }}
  {{- pick $options "allowServiceAccountPromotion" "forceTenantPrefix" "cacheInvalidation" | toYaml | nindent 2 }}
  {{- range $field := list "users" "userNames" "ignoreUserWithGroups" "administrators" "protectedNamespaceRegex" "nodeMetadata" "rbac" "impersonation" "events" }}
  {{- with get $options $field }}
  {{- dict $field . | toYaml | nindent 2 }}
  {{- end }}
  {{- end }}
  {{- with $options.capsuleUserGroups }}
  userGroups: {{- toYaml . | nindent 4 }}
  {{- end }}
  {{- with .Values.tls.name }}
  overrides:
    TLSSecretName: {{ quote . }}
  {{- end }}
  admission:
    {{- range $phase := list "mutating" "validating" }}
    {{ $phase }}:
      client: {{ empty $webhooks.service.caBundle | ternary dict (pick $webhooks.service "caBundle") | toJson }}
      {{- range $field := list "labels" "annotations" }}
      {{- with get $webhooks $field }}
      {{ $field }}: {{- toYaml . | nindent 8 }}
      {{- end }}
      {{- end }}
      {{- with include "tenantgate.hooks" (list $webhooks $phase) | fromYamlArray }}
      webhooks: {{- toYaml . | nindent 8 }}
      {{- end }}
    {{- end }}
{{- end }}
