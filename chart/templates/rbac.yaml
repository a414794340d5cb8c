{{- /* Roles and bindings. The rules of `strict` and `minimal` are in _rules.tpl. */ -}}
{{- $name := include "tenantgate.fullname" . }}
{{- $rbac := .Values.manager.rbac }}
{{- $own := dict "root" . "account" (include "tenantgate.account" .) }}
{{- if $rbac.create }}
{{- if or $rbac.strict $rbac.minimal }}
{{- /* Bound directly, so that the process starts without waiting for aggregation. */}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
{{ include "tenantgate.metadata" (dict "root" . "cluster" true "suffix" ":controller") }}
rules:
  {{- include "tenantgate.clusterRules" . | nindent 2 }}
  {{- range $rbac.clusterRole.extraResources }}
  - {{ toJson . }}
  {{- end }}
{{ include "tenantgate.binding" (merge (dict "role" (print $name ":controller")) $own) }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
{{ include "tenantgate.metadata" (dict "root" . "cluster" true "suffix" ":aggregated") }}
aggregationRule:
  clusterRoleSelectors:
    - matchLabels:
        projectcapsule.dev/aggregate-to-controller: "true"
    - matchLabels:
        projectcapsule.dev/aggregate-to-controller-instance: {{ quote .Release.Name }}
{{ include "tenantgate.binding" (merge (dict "role" (print $name ":aggregated")) $own) }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
{{ include "tenantgate.metadata" (dict "root" .) }}
rules:
  {{- include "tenantgate.namespaceRules" . | nindent 2 }}
  {{- range $rbac.role.extraResources }}
  - {{ toJson . }}
  {{- end }}
{{ include "tenantgate.binding" (merge (dict "role" $name "local" true) $own) }}
{{- else }}
{{ include "tenantgate.binding" (merge (dict "role" "cluster-admin" "name" (print $name ":cluster-admin")) $own) }}
{{- end }}

{{- if .Values.forwarding.enabled }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
{{ include "tenantgate.metadata" (dict "root" . "cluster" true "suffix" ":forwarding" "component" "forwarding") }}
rules: {{- include "tenantgate.impersonationRules" . | nindent 2 }}
{{ include "tenantgate.binding" (dict "root" . "role" (print $name ":forwarding") "account" (include "tenantgate.forwardingAccount" .)) }}
{{- end }}
{{- end }}

{{- range $rbac.existingClusterRoles }}
{{ include "tenantgate.binding" (merge (dict "role" . "name" (print $name ":existing:" .)) $own) }}
{{- end }}
{{- range $rbac.existingRoles }}
{{ include "tenantgate.binding" (merge (dict "role" . "name" (print $name ":existing:" .) "local" true) $own) }}
{{- end }}

{{- range $resource, $role := dict "tenantresources" .Values.rbac.resources "resourcepoolclaims" .Values.rbac.resourcepoolclaims }}
{{- if $role.create }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
{{ include "tenantgate.metadata" (dict "root" $ "cluster" true "suffix" (print ":" $resource) "labels" $role.labels) }}
rules:
  - apiGroups: [capsule.clastix.io]
    resources: [{{ $resource }}]
    verbs: [get, list, watch, create, update, patch, delete]
{{- end }}
{{- end }}

{{- /* Takes `root`, `role` and `account`, and any of `name`, `local` and `annotations`. */}}
{{- define "tenantgate.binding" -}}
{{- $scope := empty .local | ternary "Cluster" "" -}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $scope }}RoleBinding
{{ include "tenantgate.metadata" (dict "root" .root "cluster" $scope "name" (.name | default .role) "annotations" .annotations) }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: {{ $scope }}Role, name: {{ quote .role }}}
subjects:
  - {kind: ServiceAccount, name: {{ quote .account }}, namespace: {{ quote .root.Release.Namespace }}}
{{- end }}
