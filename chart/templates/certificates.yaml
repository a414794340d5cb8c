{{- /* cert-manager's objects. A CA of long life signs, so that a renewal changes nothing for clients. */ -}}
{{- $name := include "tenantgate.fullname" . }}
{{- $settings := .Values.proxy.certManager }}
{{- $forProxy := and $settings.generateCertificates .Values.proxy.options.enableSSL }}
{{- $forWebhook := and .Values.certManager.generateCertificates (include "tenantgate.hasWebhook" .) }}
{{- $issuer := dict "kind" "Issuer" "name" (print $name "-ca") }}
{{- if and $settings.externalCA.enabled (or $settings.issuer.name (not $settings.generateCertificates)) }}
{{- fail "proxy.certManager.externalCA needs proxy.certManager.generateCertificates=true, and no issuer.name" }}
{{- end }}
{{- if and $forProxy .Values.proxyOnly (not .Values.proxy.options.certificateVolumeName) }}
{{- fail "with proxyOnly, cert-manager needs proxy.options.certificateVolumeName: the default Secret, capsule-proxy, may be in capsule-proxy's use" }}
{{- end }}
{{- if or $forWebhook (and $forProxy (not $settings.externalCA.enabled) (not $settings.issuer.name)) }}
---
apiVersion: cert-manager.io/v1
kind: Issuer
{{ include "tenantgate.metadata" (dict "root" . "suffix" "-self-signed") }}
spec:
  selfSigned: {}
---
apiVersion: cert-manager.io/v1
kind: Certificate
{{ include "tenantgate.metadata" (dict "root" . "suffix" "-ca") }}
spec:
  isCA: true
  commonName: {{ $name }}-ca
  secretName: {{ $name }}-ca
  duration: 87600h
  privateKey: {algorithm: ECDSA, size: 256, rotationPolicy: Never}
  issuerRef: {kind: Issuer, name: {{ $name }}-self-signed}
---
apiVersion: cert-manager.io/v1
kind: Issuer
{{ include "tenantgate.metadata" (dict "root" . "suffix" "-ca") }}
spec:
  ca:
    secretName: {{ $name }}-ca
{{- end }}
{{- if $forWebhook }}
{{- $service := .Values.webhooks.service }}
{{- $host := printf "%s.%s.svc" (include "tenantgate.webhookService" .) ($service.namespace | default .Release.Namespace) }}
{{- with $service.url }}{{ $host = (urlParse .).hostname }}{{ end }}
---
apiVersion: cert-manager.io/v1
kind: Certificate
{{ include "tenantgate.metadata" (dict "root" . "suffix" "-webhook") }}
spec:
  secretName: {{ include "tenantgate.webhookSecret" . | quote }}
  {{- include "tenantgate.subjectNames" (prepend .Values.certManager.additionalSANS $host) | nindent 2 }}
  usages: [digital signature, key encipherment, server auth]
  issuerRef: {{ toJson $issuer }}
{{- end }}
{{- if $forProxy }}
{{- if $settings.externalCA.enabled }}
{{- $issuer = dict "kind" "Issuer" "name" (print $name "-external-ca") }}
---
apiVersion: cert-manager.io/v1
kind: Issuer
{{ include "tenantgate.metadata" (dict "root" . "suffix" "-external-ca") }}
spec:
  ca:
    secretName: {{ required "proxy.certManager.externalCA.secretName is needed" $settings.externalCA.secretName | quote }}
{{- else if $settings.issuer.name }}
{{- $issuer = $settings.issuer }}
{{- end }}
---
apiVersion: cert-manager.io/v1
kind: Certificate
{{ include "tenantgate.metadata" (dict "root" . "suffix" "-proxy") }}
spec:
  secretName: {{ include "tenantgate.proxySecret" . | quote }}
  {{- include "tenantgate.subjectNames" (include "tenantgate.proxyHosts" . | fromJsonArray) | nindent 2 }}
  usages: [digital signature, key encipherment, server auth]
  issuerRef: {{ toJson $issuer }}
{{- end }}
