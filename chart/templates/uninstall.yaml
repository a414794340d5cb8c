{{- /*
Takes away what the process made and Helm does not know of. It runs once the process has lost its rights, so nothing comes
back. Beside a Capsule there is nothing to take away.
*/ -}}
{{- if and .Values.jobs.postDelete.enabled (not .Values.proxyOnly) }}
{{- $name := printf "%s-uninstall" (include "tenantgate.fullname" .) }}
{{- $image := .Values.manager.image }}
{{- $rights := dict "helm.sh/hook" "post-delete" "helm.sh/hook-delete-policy" "before-hook-creation,hook-succeeded,hook-failed" }}
{{- /* A Job that failed stays, for its log. */}}
{{- $job := dict "helm.sh/hook" "post-delete" "helm.sh/hook-weight" "1" "helm.sh/hook-delete-policy" "before-hook-creation,hook-succeeded" }}
{{- $common := dict "root" . "name" $name "component" "uninstall" }}
---
apiVersion: v1
kind: ServiceAccount
{{ include "tenantgate.metadata" (merge (dict "annotations" $rights) $common) }}
{{- with .Values.serviceAccount.imagePullSecrets }}
imagePullSecrets: {{- toYaml . | nindent 2 }}
{{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
{{ include "tenantgate.metadata" (merge (dict "annotations" $rights "cluster" true) $common) }}
rules:
  - apiGroups: [admissionregistration.k8s.io]
    resources: [mutatingwebhookconfigurations, validatingwebhookconfigurations]
    verbs: [list, delete]
  - {apiGroups: [rbac.authorization.k8s.io], resources: [clusterroles, clusterrolebindings], verbs: [list, delete]}
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    resourceNames: [tenants.capsule.clastix.io]
    verbs: [get, patch]
  - {apiGroups: [rbac.authorization.k8s.io], resources: [rolebindings], verbs: [list, patch]}
  - apiGroups: [capsule.clastix.io]
    resources: [tenants, tenants/status, tenantresources, globaltenantresources, resourcepools]
    verbs: [list, patch]
{{ include "tenantgate.binding" (dict "root" . "role" $name "account" $name "annotations" $rights) }}
---
apiVersion: batch/v1
kind: Job
{{ include "tenantgate.metadata" (merge (dict "annotations" $job) $common) }}
spec:
  backoffLimit: {{ int .Values.jobs.backoffLimit }}
  template:
    metadata:
      labels: {{- merge (include "tenantgate.selector" (list . "uninstall") | fromYaml) .Values.customLabels | toYaml | nindent 8 }}
    spec:
      serviceAccountName: {{ quote $name }}
      restartPolicy: Never
      {{- if .Values.jobs.podSecurityContext.enabled }}
      {{- include "tenantgate.securityContext" .Values.podSecurityContext | nindent 6 }}
      {{- end }}
      {{- include "tenantgate.placement" . | indent 6 }}
      containers:
        - name: uninstall
          image: {{ include "tenantgate.image" (list $image .Chart.AppVersion) | quote }}
          imagePullPolicy: {{ .Values.jobs.image.pullPolicy | default $image.pullPolicy }}
          args: [uninstall]
          resources: {{ toJson .Values.manager.resources }}
          {{- if .Values.jobs.securityContext.enabled }}
          {{- include "tenantgate.securityContext" .Values.securityContext | nindent 10 }}
          {{- end }}
{{- end }}
