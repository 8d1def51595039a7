{{/* The start of every name. It leaves room for a suffix within a DNS label. */}}
{{- define "puzzled.prefix" -}}
{{- ternary .Release.Name (printf "%s-puzzled" .Release.Name) (contains "puzzled" .Release.Name) | trunc 54 | trimSuffix "-" -}}
{{- end }}

{{/* Renders the template named by .template once for each part, with that part's merged values as .part. */}}
{{- define "puzzled.eachPart" -}}
{{- range $name := list "gateway" "jigsaw" "csp" "knight" }}
{{- $part := mergeOverwrite (deepCopy $.root.Values.defaults) (deepCopy (index $.root.Values $name)) }}
{{- $prefix := include "puzzled.prefix" $.root }}
---
{{ include $.template (dict "Values" $.root.Values "Release" $.root.Release "Chart" $.root.Chart "name" $name "prefix" $prefix "fullName" (printf "%s-%s" $prefix $name) "part" $part) }}
{{- end }}
{{- end }}

{{- define "puzzled.selector" -}}
app.kubernetes.io/name: puzzled
app.kubernetes.io/instance: {{ .Release.Name | quote }}
app.kubernetes.io/component: {{ .name }}
{{- end }}

{{- define "puzzled.metadata" -}}
name: {{ .fullName }}
labels:
  {{- include "puzzled.selector" . | nindent 2 }}
  app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
  app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end }}

{{/* A part's settings, as a map of environment variables. */}}
{{- define "puzzled.settings" -}}
PUZZLED_HOST: 0.0.0.0
PUZZLED_ADMIN_PORT: "9090"
PUZZLED_DRAIN_SECONDS: {{ .Values.drainSeconds | quote }}
PUZZLED_GRACE_SECONDS: {{ .Values.graceSeconds | quote }}
{{- with .Values.otlpEndpoint }}
PUZZLED_OTLP_ENDPOINT: {{ . | quote }}
{{- end }}
{{- if eq .name "gateway" }}
{{- range list "jigsaw" "csp" "knight" }}
PUZZLED_{{ upper . }}: dns:///{{ $.prefix }}-{{ . }}.{{ $.Release.Namespace }}.svc:50051
{{- end }}
PUZZLED_SPOOL_DIR: /spool
PUZZLED_MAX_SPOOL_BYTES: {{ .Values.spoolGibibytes }}GB
{{- if .Values.tls.gatewaySecret }}
PUZZLED_TLS_CERT: /tls/gateway/tls.crt
PUZZLED_TLS_KEY: /tls/gateway/tls.key
{{- end }}
{{- if .Values.tls.requireClientCertificates }}
{{- $_ := required "tls.requireClientCertificates needs tls.gatewaySecret" .Values.tls.gatewaySecret }}
PUZZLED_TLS_CLIENT_CA: /tls/gateway/ca.crt
{{- end }}
{{- if .Values.tls.internalSecret }}
PUZZLED_BACKEND_CA: /tls/internal/ca.crt
PUZZLED_BACKEND_CERT: /tls/internal/tls.crt
PUZZLED_BACKEND_KEY: /tls/internal/tls.key
PUZZLED_BACKEND_SERVER_NAME: {{ .Values.tls.internalServerName | quote }}
{{- end }}
{{- else if .Values.tls.internalSecret }}
PUZZLED_TLS_CERT: /tls/internal/tls.crt
PUZZLED_TLS_KEY: /tls/internal/tls.key
PUZZLED_TLS_CLIENT_CA: /tls/internal/ca.crt
{{- end }}
{{- end }}
