{{/* Turns `webhooks.hooks` into the entries of one phase. Takes `webhooks` and the phase. */}}
{{- define "tenantgate.hooks" -}}
{{- $webhooks := first . -}}
{{- $phase := last . -}}
{{- $paths := dict
  "calculations" "/custom-quotas/calculations"
  "claims" "/resourcepools/claim/PHASE"
  "config" "/config/PHASE"
  "cordoning" "/generic/cordoning"
  "customquotas" "/custom-quotas/namespaced/PHASE"
  "customresources" "/generic/customresources"
  "devices" "/devices/PHASE"
  "gateways" "/gateways/PHASE"
  "generic" "/rules/generic/PHASE"
  "globalcustomquotas" "/custom-quotas/cluster/PHASE"
  "globalresourcequotas" "/globalresourcequotas/PHASE"
  "ingresses" "/ingresses/PHASE"
  "managed" "/generic/managed"
  "metadata" "/generic/metadata"
  "namespaces" "/namespaces/PHASE"
  "networkpolicies" "/networkpolicies/PHASE"
  "nodes" "/nodes/PHASE"
  "owners" "/tenantowners/PHASE"
  "persistentvolumeclaims" "/persistentvolumeclaims/PHASE"
  "pods" "/pods/PHASE"
  "pools" "/resourcepools/PHASE"
  "replications" "/generic/replications"
  "resourcequotas" "/resourcequotas/calculations"
  "rulestatus" "/rulestatus/PHASE"
  "serviceaccounts" "/serviceaccounts/PHASE"
  "services" "/services/PHASE"
  "tenantresources" "/tenantresources/PHASE"
  "tenants" "/tenants/PHASE"
-}}
{{- $hooks := $webhooks.hooks | default dict -}}
{{- $hooks = merge dict (omit $hooks "resourcepools") ($hooks.resourcepools | default dict) -}}
{{- $common := dict "phase" $phase "seconds" (get $webhooks (print $phase "WebhooksTimeoutSeconds")) -}}

{{- range $name, $path := $paths -}}
  {{- $hook := get $hooks $name | default dict -}}
  {{- if or $hook $common.seconds -}}
    {{- include "tenantgate.hook" (merge (dict "name" $name "path" (replace "PHASE" $phase $path) "hook" $hook) $common) -}}
  {{- end -}}
{{- end -}}

{{- /* Default classes share one path, so each entry keeps to its own kind and a last one takes the rest. */ -}}
{{- if eq $phase "mutating" -}}
  {{- $tuned := list -}}
  {{- range $name := list "gateways" "ingresses" "persistentvolumeclaims" "pods" -}}
    {{- with get $hooks $name -}}
      {{- $tuned = append $tuned $name -}}
      {{- $only := printf "request.resource.resource == '%s'" $name -}}
      {{- include "tenantgate.hook" (merge (dict "name" (print "defaults." $name) "path" "/defaults" "hook" . "only" $only) $common) -}}
    {{- end -}}
  {{- end -}}
  {{- if or $tuned $common.seconds -}}
    {{- $only := empty $tuned | ternary "" (printf "!(request.resource.resource in %s)" (toJson $tuned)) -}}
    {{- include "tenantgate.hook" (merge (dict "name" "defaults" "path" "/defaults" "hook" dict "only" $only) $common) -}}
  {{- end -}}
{{- end -}}
{{- end }}

{{- define "tenantgate.hook" }}
{{- $entry := dict "name" (print .name ".hooks.projectcapsule.dev") "path" .path "admissionReviewVersions" (list "v1") "sideEffects" "NoneOnDryRun" }}
{{- $fields := list "failurePolicy" "namespaceSelector" "objectSelector" }}
{{- range $field := eq .phase "mutating" | ternary (append $fields "reinvocationPolicy") $fields }}
{{- with get $.hook $field }}{{ $_ := set $entry $field . }}{{ end }}
{{- end }}
{{- with .hook.timeoutSeconds | default .seconds }}{{ $_ := set $entry "timeoutSeconds" (int .) }}{{ end }}
{{- with .hook.opts }}
{{- $_ := set $entry "opts" (dict "administrators" (.administrators | default false) "capsuleUsers" (.capsuleUsers | default false)) }}
{{- end }}
{{- $conditions := .hook.matchConditions | default list }}
{{- with .only }}{{ $conditions = append $conditions (dict "name" "own-kind" "expression" .) }}{{ end }}
{{- /* Without an entry a hook has its defaults, so one that is off needs an entry that selects nothing. */}}
{{- if not (dig "enabled" true .hook) }}{{ $conditions = list (dict "name" "disabled" "expression" "false") }}{{ end }}
{{- with $conditions }}{{ $_ := set $entry "matchConditions" . }}{{ end }}
- {{ toJson $entry }}
{{- end }}
