{{/* Where each certificate comes from, and the names in it. */}}

{{/* The Secret to mount. Empty when the process issues the certificate, or serves none. */}}
{{- define "tenantgate.proxySecret" -}}
{{- $options := .Values.proxy.options -}}
{{- $given := or .Values.proxy.certManager.generateCertificates $options.certificateVolumeName -}}
{{- if and $options.enableSSL (not $options.generateCertificates) (not $given) -}}
{{- fail "proxy.options.generateCertificates=false needs proxy.certManager.generateCertificates=true, or a Secret in proxy.options.certificateVolumeName" -}}
{{- end -}}
{{- if and $options.enableSSL $given }}{{ $options.certificateVolumeName | default "capsule-proxy" }}{{ end -}}
{{- end }}

{{- define "tenantgate.webhookSecret" -}}
{{- $given := or .Values.certManager.generateCertificates (not (or .Values.tls.create .Values.tls.enableController)) -}}
{{- if and (include "tenantgate.hasWebhook" .) $given -}}
{{- .Values.tls.name | default (printf "%s-webhook-tls" (include "tenantgate.fullname" .)) -}}
{{- end -}}
{{- end }}

{{/* Every name that clients may reach the proxy by, as a JSON list. */}}
{{- define "tenantgate.proxyHosts" -}}
{{- $proxy := .Values.proxy -}}
{{- $service := include "tenantgate.service" . -}}
{{- $hosts := list $service -}}
{{- range list "" ".svc" ".svc.cluster.local" -}}
{{- $hosts = append $hosts (printf "%s.%s%s" $service $.Release.Namespace .) -}}
{{- end -}}
{{- if $proxy.ingress.enabled -}}
{{- range $proxy.ingress.hosts }}{{ $hosts = append $hosts .host }}{{ end -}}
{{- end -}}
{{- if $proxy.tlsRoute.enabled }}{{ $hosts = concat $hosts $proxy.tlsRoute.hostnames }}{{ end -}}
{{- concat $hosts (list $proxy.service.loadBalancerIP) $proxy.options.additionalSANs | compact | uniq | toJson -}}
{{- end }}

{{/* Sorts a list of hosts into the two fields of a Certificate. */}}
{{- define "tenantgate.subjectNames" -}}
{{- $fields := dict -}}
{{- range . -}}
{{- $field := regexMatch "^[0-9.]+$|:" . | ternary "ipAddresses" "dnsNames" -}}
{{- $_ := set $fields $field (append (get $fields $field | default list) .) -}}
{{- end -}}
{{- toYaml $fields -}}
{{- end }}
