{{- /*
A tenant's write holds its seat at the API server while the webhook judges it. What the webhook asks meanwhile must not
wait for such a seat, nor behind the process's own long lists, so each has a level. Impersonated requests count as their users'.
*/ -}}
{{- $settings := .Values.manager.apiPriorityAndFairness }}
{{- if $settings.enabled }}
{{- range $rank, $suffix := list "-reviews" "-controller" }}
---
apiVersion: {{ $settings.flowApiVersion }}
kind: PriorityLevelConfiguration
{{ include "tenantgate.metadata" (dict "root" $ "cluster" true "suffix" $suffix) }}
spec: {{- toYaml $settings.priorityLevelConfigurationSpec | nindent 2 }}
---
apiVersion: {{ $settings.flowApiVersion }}
kind: FlowSchema
{{ include "tenantgate.metadata" (dict "root" $ "cluster" true "suffix" $suffix) }}
spec:
  priorityLevelConfiguration:
    name: {{ include "tenantgate.fullname" $ }}{{ $suffix }}
  matchingPrecedence: {{ add $settings.matchingPrecedence $rank }}
  distinguisherMethod:
    type: ByNamespace
  rules:
    - subjects:
        - kind: ServiceAccount
          serviceAccount: {name: {{ include "tenantgate.account" $ | quote }}, namespace: {{ quote $.Release.Namespace }}}
      {{- $anywhere := `clusterScope: true, namespaces: ["*"]` }}
      {{- if eq $suffix "-reviews" }}
      resourceRules:
        - {apiGroups: [authentication.k8s.io, authorization.k8s.io, coordination.k8s.io], resources: ["*"], verbs: ["*"], {{ $anywhere }}}
        - {apiGroups: [capsule.clastix.io], resources: [quantityledgers, quantityledgers/status], verbs: ["*"], {{ $anywhere }}}
        - {apiGroups: [""], resources: [serviceaccounts/token], verbs: [create], {{ $anywhere }}}
        - {apiGroups: ["*"], resources: ["*"], verbs: [get], {{ $anywhere }}}
      nonResourceRules:
        - {nonResourceURLs: ["*"], verbs: [get]}
      {{- else }}
      resourceRules:
        - {apiGroups: ["*"], resources: ["*"], verbs: ["*"], {{ $anywhere }}}
      {{- end }}
{{- end }}
{{- end }}
