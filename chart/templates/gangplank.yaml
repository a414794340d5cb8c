{{- /* Gangplank, a login page that hands out kubeconfigs for the proxy. It has no rights in the cluster. */ -}}
{{- with .Values.proxy.gangplank }}
{{- if .enabled }}
{{- $name := printf "%s-gangplank" (include "tenantgate.fullname" $) }}
{{- $metadata := include "tenantgate.metadata" (dict "root" $ "name" $name "component" "gangplank") }}
{{- $selector := include "tenantgate.selector" (list $ "gangplank") }}
{{- $config := .config }}
{{- range list "apiServerURL" "authorizeURL" "tokenURL" "redirectURL" "clientID" }}
{{- $_ := required (printf "proxy.gangplank.config.%s is needed" .) (get $config .) }}
{{- end }}
{{- if not (and .image.repository (or .image.tag .image.digest)) }}
{{- fail "proxy.gangplank.image needs a repository, and a tag or digest" }}
{{- end }}
{{- $mounts := .volumeMounts }}
{{- $volumes := .volumes }}
{{- $authority := $config.clusterCAPath }}
{{- /* Where Gangplank looks unless it is told otherwise. */}}
{{- range $mounts }}
{{- if eq (clean .mountPath) "/var/run/secrets/kubernetes.io/serviceaccount" }}
{{- $authority = $authority | default (print (clean .mountPath) "/ca.crt") }}
{{- end }}
{{- end }}
{{- if not $authority }}
{{- if not $.Values.proxy.options.enableSSL }}
{{- fail "proxy.gangplank.config.clusterCAPath is needed without proxy.options.enableSSL" }}
{{- end }}
{{- /* Only the CA: the Secret may hold the proxy's key too. */}}
{{- $secret := dict "secretName" (include "tenantgate.proxySecret" $ | default "tenantgate-serving") "items" (list (dict "key" "ca.crt" "path" "ca.crt")) }}
{{- $mounts = append $mounts (dict "name" "tenantgate-ca" "mountPath" "/etc/tenantgate" "readOnly" true) }}
{{- $volumes = append $volumes (dict "name" "tenantgate-ca" "secret" $secret) }}
{{- end }}
---
apiVersion: apps/v1
kind: Deployment
{{ $metadata }}
spec:
  selector:
    matchLabels: {{- $selector | nindent 6 }}
  template:
    metadata:
      labels: {{- merge (fromYaml $selector) $.Values.customLabels | toYaml | nindent 8 }}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      {{- include "tenantgate.securityContext" $.Values.podSecurityContext | nindent 6 }}
      {{- include "tenantgate.placement" $ | indent 6 }}
      containers:
        - name: gangplank
          image: {{ include "tenantgate.image" (list .image "") | quote }}
          imagePullPolicy: {{ .image.pullPolicy }}
          env:
            {{- range $variable, $value := dict
              "APISERVER_URL" $config.apiServerURL
              "AUTHORIZE_URL" $config.authorizeURL
              "CLIENT_ID" $config.clientID
              "CLUSTER_CA_PATH" ($authority | default "/etc/tenantgate/ca.crt")
              "CLUSTER_NAME" $config.clusterName
              "REDIRECT_URL" $config.redirectURL
              "SCOPES" (join "," $config.scopes)
              "TOKEN_URL" $config.tokenURL
              "USERNAME_CLAIM" $config.usernameClaim
            }}
            {{- with $value }}
            - {name: GANGPLANK_CONFIG_{{ $variable }}, value: {{ toJson . }}}
            {{- end }}
            {{- end }}
            {{- range .env }}
            - {{ toJson . }}
            {{- end }}
          envFrom: {{ toJson .envFrom }}
          ports:
            - {name: http, containerPort: 8080}
          readinessProbe:
            tcpSocket: {port: http}
          resources: {{ toJson .resources }}
          {{- include "tenantgate.securityContext" $.Values.securityContext | nindent 10 }}
          volumeMounts: {{ toJson $mounts }}
      volumes: {{ toJson $volumes }}
---
apiVersion: v1
kind: Service
{{ $metadata }}
spec:
  selector: {{- $selector | nindent 4 }}
  ports:
    - {name: http, port: 80, targetPort: http}
{{- include "tenantgate.ingress" (dict "root" $ "values" .ingress "service" $name "port" 80 "component" "gangplank") }}
{{- end }}
{{- end }}
