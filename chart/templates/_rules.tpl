{{/* What the process may do under `strict` and `minimal`, and why. */}}

{{- define "tenantgate.clusterRules" -}}
{{- $isStrict := not .Values.manager.rbac.minimal -}}
# Who the caller is, and what they may do.
- {apiGroups: [authentication.k8s.io], resources: [tokenreviews, selfsubjectreviews], verbs: [create]}
- {apiGroups: [authorization.k8s.io], resources: [subjectaccessreviews], verbs: [create]}
- apiGroups: [""]
  resources: [configmaps]
  resourceNames: [extension-apiserver-authentication]
  verbs: [get, list, watch]
{{- if not .Values.forwarding.enabled }}
{{ include "tenantgate.impersonationRules" . }}
{{- end }}
{{- if $isStrict }}
# Watches across namespaces, GlobalProxySettings, quotas and replications may concern any kind.
- {apiGroups: ["*"], resources: ["*"], verbs: [get, list, watch]}
# The writes that an owner's proxySettings grant.
- apiGroups: ["", storage.k8s.io, networking.k8s.io, scheduling.k8s.io, node.k8s.io]
  resources: [nodes, persistentvolumes, storageclasses, ingressclasses, priorityclasses, runtimeclasses]
  verbs: [update, patch, delete]
{{- else }}
# The index, the views of cluster-scoped kinds, and what admission looks up.
{{- range $group, $resources := dict
  "" "namespaces nodes persistentvolumes persistentvolumeclaims serviceaccounts services pods limitranges resourcequotas"
  "admissionregistration.k8s.io" "mutatingwebhookconfigurations validatingwebhookconfigurations"
  "apiextensions.k8s.io" "customresourcedefinitions"
  "capsule.clastix.io" "*"
  "gateway.networking.k8s.io" "gatewayclasses"
  "metrics.k8s.io" "nodes"
  "networking.k8s.io" "ingressclasses ingresses networkpolicies"
  "node.k8s.io" "runtimeclasses"
  "rbac.authorization.k8s.io" "roles rolebindings clusterroles clusterrolebindings"
  "resource.k8s.io" "deviceclasses"
  "scheduling.k8s.io" "priorityclasses"
  "storage.k8s.io" "storageclasses"
}}
- {apiGroups: [{{ quote $group }}], resources: {{ splitList " " $resources | toJson }}, verbs: [get, list, watch]}
{{- end }}
- {apiGroups: [coordination.k8s.io], resources: [leases], verbs: [get]}
# The controllers whose Pods a Tenant would refuse, and the disruption budgets over them.
- {apiGroups: [""], resources: [replicationcontrollers], verbs: [get, list]}
- {apiGroups: [apps], resources: [deployments, replicasets, statefulsets, daemonsets], verbs: [get, list]}
- {apiGroups: [batch], resources: [jobs, cronjobs], verbs: [get, list]}
- {apiGroups: [policy], resources: [poddisruptionbudgets], verbs: [get, list]}
{{- end }}
{{- if not .Values.proxyOnly }}
- {apiGroups: [capsule.clastix.io], resources: ["*"], verbs: [create, update, patch, delete]}
- {apiGroups: [events.k8s.io], resources: [events], verbs: [create]}
# Namespaces, and what each one gets. RBAC lets the process grant only the rights that it holds.
- {apiGroups: [""], resources: [namespaces, limitranges, resourcequotas], verbs: [create, update, patch, delete]}
- {apiGroups: [networking.k8s.io], resources: [networkpolicies], verbs: [create, update, patch, delete]}
- {apiGroups: [""], resources: [persistentvolumes], verbs: [patch]}
- {apiGroups: [rbac.authorization.k8s.io], resources: [rolebindings], verbs: [create, patch, delete]}
- apiGroups: [rbac.authorization.k8s.io]
  resources: [clusterroles, clusterrolebindings]
  verbs: [create, patch, delete, deletecollection]
{{- if $isStrict }}
# The metadata of podOptions and serviceOptions.
- {apiGroups: ["", discovery.k8s.io], resources: [pods, services, endpoints, endpointslices], verbs: [patch]}
{{- end }}
{{- if .Values.webhooks.enabled }}
- apiGroups: [admissionregistration.k8s.io]
  resources: [mutatingwebhookconfigurations, validatingwebhookconfigurations]
  verbs: [create, update, delete]
{{- end }}
# Installing and upgrading the CRDs.
- apiGroups: [apiextensions.k8s.io]
  resources: [customresourcedefinitions]
  resourceNames:
    {{- range regexFindAll "(?m)^  name: [a-z.]+$" (.Files.Get "crds/crds.yaml") -1 }}
    - {{ trimPrefix "  name: " . }}
    {{- end }}
  verbs: [create, update, patch]
{{- end }}
{{- end }}

{{- define "tenantgate.namespaceRules" -}}
# Certificates, and the key that signs authors.
- {apiGroups: [""], resources: [secrets], verbs: [get, list, watch, create, update]}
{{- if not .Values.proxyOnly }}
# The record of the metadata that each namespace was given.
- {apiGroups: [""], resources: [configmaps], verbs: [get, list, create, update, delete]}
- {apiGroups: [coordination.k8s.io], resources: [leases], verbs: [get, create, update]}
{{- end }}
{{- if .Values.forwarding.enabled }}
- apiGroups: [""]
  resources: [serviceaccounts/token]
  resourceNames: [{{ include "tenantgate.forwardingAccount" . | quote }}]
  verbs: [create]
{{- end }}
{{- end }}

{{- define "tenantgate.impersonationRules" -}}
- {apiGroups: [""], resources: [users, groups, serviceaccounts], verbs: [impersonate]}
- {apiGroups: [authentication.k8s.io], resources: ["*"], verbs: [impersonate]}
{{- end }}
