{{- /* The ways to the proxy from outside the cluster. */ -}}
{{- $service := include "tenantgate.service" . }}
{{- $port := int .Values.proxy.service.port }}
{{- include "tenantgate.ingress" (dict "root" . "values" .Values.proxy.ingress "service" $service "port" $port "component" "server") }}
{{- with .Values.proxy.tlsRoute }}
{{- if .enabled }}
{{- if not (and .parentRefs .hostnames $.Values.proxy.options.enableSSL) }}
{{- fail "proxy.tlsRoute needs parentRefs, hostnames and proxy.options.enableSSL" }}
{{- end }}
---
apiVersion: {{ .apiVersion }}
kind: TLSRoute
{{ include "tenantgate.metadata" (dict "root" $ "labels" .labels "annotations" .annotations) }}
spec:
  {{- pick . "parentRefs" "hostnames" | toYaml | nindent 2 }}
  rules:
    - backendRefs:
        - {name: {{ quote $service }}, port: {{ $port }}}
{{- end }}
{{- end }}

{{- define "tenantgate.ingress" }}
{{- if .values.enabled }}
{{- if not .values.hosts }}{{ fail (printf "the ingress of %s needs hosts" .service) }}{{ end }}
{{- /* OpenShift makes no passthrough Route of a rule that has a path. */}}
{{- $passesThrough := eq (get (.values.annotations | default dict) "route.openshift.io/termination") "passthrough" }}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
{{ include "tenantgate.metadata" (dict "root" .root "name" .service "component" .component "labels" .values.labels "annotations" .values.annotations) }}
spec:
  {{- with .values.className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  {{- with .values.tls }}
  tls: {{- toYaml . | nindent 4 }}
  {{- end }}
  rules:
    {{- range .values.hosts }}
    - host: {{ quote .host }}
      http:
        paths:
          {{- range .paths | default (list (ternary "" "/" $passesThrough)) }}
          {{- if and $passesThrough . }}{{ fail (printf "the ingress of %s passes TLS through, and so takes no paths" $.service) }}{{ end }}
          - path: {{ quote . }}
            pathType: {{ empty . | ternary "ImplementationSpecific" "Prefix" }}
            backend:
              service: {name: {{ quote $.service }}, port: {number: {{ $.port }}}}
          {{- end }}
    {{- end }}
{{- end }}
{{- end }}
