{{/* The command line of the process, as a YAML list. */}}
{{- define "tenantgate.arguments" -}}
{{- $manager := .Values.manager -}}
{{- $options := $manager.options -}}
{{- $proxy := .Values.proxy.options -}}
{{- $flags := dict
  "namespace" .Release.Namespace
  "configuration-name" $options.capsuleConfiguration
  "listening-port" (int $proxy.listeningPort)
  "health-addr" (printf ":%d" (int $manager.healthPort))
  "metrics-addr" (printf ":%d" (int $manager.metricsPort))
  "shutdown-delay" (printf "%ds" (int $manager.shutdown.delaySeconds))
  "drain-timeout" (printf "%ds" (int $manager.shutdown.drainSeconds))
  "zap-log-level" $options.logLevel
  "cache-sync-timeout" $options.cacheSyncTimeout
  "enable-ssl" $proxy.enableSSL
  "enable-reflector" $proxy.roleBindingReflector
  "auth-preferred-types" $proxy.authPreferredTypes
  "trusted-proxy-cidrs" (include "tenantgate.commaSeparated" $proxy.trustedProxyCidrs)
  "oidc-username-claim" $proxy.oidcUsernameClaim
  "ignored-user-group" (include "tenantgate.commaSeparated" $proxy.ignoredUserGroups)
  "ignored-impersonation-group" (include "tenantgate.commaSeparated" $proxy.ignoredImpersonationGroups)
  "impersonation-group-regexp" $proxy.impersonationGroupRegexp
-}}

{{- /* The process would exit, and take the webhook with it. */ -}}
{{- $extra := concat $manager.extraArgs $proxy.extraArgs | join " " -}}
{{- if and (contains "xforwardedclientcert" (lower (toString $proxy.authPreferredTypes))) (not $proxy.trustedProxyCidrs) (not (regexMatch "--trusted-proxy-cidrs|--auth-preferred-types" $extra)) -}}
  {{- fail "XForwardedClientCert needs proxy.options.trustedProxyCidrs: whoever can send the header can be any user" -}}
{{- end -}}

{{- if .Values.proxyOnly -}}
  {{- $_ := set $flags "proxy-only" true -}}
{{- else -}}
  {{- $election := $options.leaderElection -}}
  {{- $_ := set $flags "workers" (int $options.workers) -}}
  {{- $_ := set $flags "label-objects" $options.labelObjects -}}
  {{- $_ := set $flags "enable-leader-election" $election.enabled -}}
  {{- $_ := set $flags "leader-election-lease-duration" $election.leaseDuration -}}
  {{- $_ := set $flags "leader-election-renew-deadline" $election.renewDeadline -}}
  {{- $_ := set $flags "leader-election-retry-period" $election.retryPeriod -}}
{{- end -}}

{{- if .Values.forwarding.enabled -}}
  {{- $_ := set $flags "forwarding-service-account" (include "tenantgate.forwardingAccount" .) -}}
{{- end -}}

{{- if include "tenantgate.proxySecret" . -}}
  {{- $_ := set $flags "ssl-cert-path" (printf "%s/%s" $proxy.SSLDirectory $proxy.SSLCertFileName) -}}
  {{- $_ := set $flags "ssl-key-path" (printf "%s/%s" $proxy.SSLDirectory $proxy.SSLKeyFileName) -}}
{{- else if $proxy.enableSSL -}}
  {{- $_ := set $flags "additional-sans" (include "tenantgate.proxyHosts" . | fromJsonArray | join ",") -}}
{{- end -}}

{{- if include "tenantgate.hasWebhook" . -}}
  {{- $service := .Values.webhooks.service -}}
  {{- $_ := set $flags "webhook-port" (int $manager.webhookPort) -}}
  {{- $_ := set $flags "webhook-url" $service.url -}}
  {{- if not $service.url -}}
    {{- $namespace := $service.namespace | default .Release.Namespace -}}
    {{- $_ := set $flags "webhook-service" (printf "%s/%s:%d" $namespace (include "tenantgate.webhookService" .) (int ($service.port | default 443))) -}}
  {{- end -}}
  {{- if include "tenantgate.webhookSecret" . -}}
    {{- $_ := set $flags "webhook-cert-path" "/etc/tenantgate/webhook" -}}
  {{- end -}}
{{- end -}}

{{- $arguments := list -}}
{{- $tracing := $options.tracing -}}
{{- if $tracing.enabled -}}
  {{- $_ := set $flags "enable-tracing" true -}}
  {{- $_ := set $flags "tracing-otlp-endpoint" $tracing.endpoint -}}
  {{- $_ := set $flags "tracing-otlp-insecure" $tracing.insecure -}}
  {{- $_ := set $flags "tracing-sample-ratio" $tracing.sampleRatio -}}
  {{- $_ := set $flags "tracing-otlp-timeout" $tracing.timeout -}}
  {{- $_ := set $flags "tracing-otlp-compression" $tracing.compression -}}
  {{- $_ := set $flags "tracing-otlp-tls-server-name" $tracing.tls.serverName -}}
  {{- $_ := set $flags "tracing-otlp-tls-insecure-skip-verify" ($tracing.tls.insecureSkipVerify | default "") -}}
  {{- range $index, $name := keys $tracing.headers | sortAlpha -}}
    {{- $arguments = append $arguments (printf "--tracing-otlp-header=%s=$(TRACING_HEADER_%d)" $name $index) -}}
  {{- end -}}
{{- end -}}

{{- range $name, $value := $flags -}}
  {{- if and (not (kindIs "invalid" $value)) (toString $value) -}}
    {{- $arguments = append $arguments (printf "--%s=%v" $name $value) -}}
  {{- end -}}
{{- end -}}
{{- /* The last of a flag wins. */ -}}
{{- concat $arguments $manager.extraArgs $proxy.extraArgs | toYaml -}}
{{- end }}

{{/* A directory's group names hold commas, which only quotes keep in one item. */}}
{{- define "tenantgate.commaSeparated" -}}
{{- $items := list -}}
{{- range . -}}
{{- $items = append $items (regexMatch "[,\"]" . | ternary (printf "\"%s\"" (replace "\"" "\"\"" .)) .) -}}
{{- end -}}
{{- join "," $items -}}
{{- end }}
