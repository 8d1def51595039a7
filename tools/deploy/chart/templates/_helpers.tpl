{{/* The start of every name. It leaves room for a suffix within a DNS label. */}}
{{- define "puzzled.prefix" -}}
{{- ternary .Release.Name (printf "%s-puzzled" .Release.Name) (contains "puzzled" .Release.Name) | trunc 54 | trimSuffix "-" -}}
{{- end }}

{{/* Renders the template named by .template once for each part that is enabled, with that part's merged values as .part. */}}
{{- define "puzzled.eachPart" -}}
{{- range $name := list "gateway" "jigsaw" "csp" "knight" }}
{{- $part := mergeOverwrite (pick $.root.Values "drainSeconds" "graceSeconds" "image" | deepCopy) (deepCopy $.root.Values.defaults) (deepCopy (index $.root.Values $name)) }}
{{- $prefix := include "puzzled.prefix" $.root }}
{{- if $part.enabled }}
---
{{ include $.template (dict "Values" $.root.Values "Release" $.root.Release "Chart" $.root.Chart "name" $name "prefix" $prefix "fullName" (printf "%s-%s" $prefix $name) "part" $part) }}
{{- end }}
{{- end }}
{{- end }}

{{/* A value as text. Helm reads numbers as floats, and would print a large one with an exponent. */}}
{{- define "puzzled.text" -}}
{{- ternary . (toJson .) (kindIs "string" .) -}}
{{- end }}

{{/* The metadata of a resource that belongs to the whole release, under the gateway's labels. */}}
{{- define "puzzled.releaseMetadata" -}}
{{- include "puzzled.metadata" (dict "Release" .Release "Chart" .Chart "name" "gateway" "fullName" (include "puzzled.prefix" .)) -}}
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
PUZZLED_HOST: "::"
PUZZLED_ADMIN_PORT: "9090"
PUZZLED_DRAIN_SECONDS: {{ .part.drainSeconds }}
PUZZLED_GRACE_SECONDS: {{ .part.graceSeconds }}
{{- with .Values.otlpEndpoint }}
PUZZLED_OTLP_ENDPOINT: {{ . | quote }}
{{- end }}
{{- if eq .name "gateway" }}
{{- range list "jigsaw" "csp" "knight" }}
{{- if dig "enabled" $.Values.defaults.enabled (index $.Values .) }}
PUZZLED_{{ upper . }}: dns:///{{ $.prefix }}-{{ . }}.{{ $.Release.Namespace }}.svc:50051
{{- end }}
{{- end }}
{{- $hosts := append .Values.allowedHosts (ternary .Values.ingress.http.host "" .Values.ingress.enabled) | compact }}
{{- if $hosts }}
{{- range list "" ".NAMESPACE" ".NAMESPACE.svc" ".NAMESPACE.svc.cluster.local" }}
{{- $hosts = append $hosts (print $.prefix (replace "NAMESPACE" $.Release.Namespace .)) }}
{{- end }}
PUZZLED_ALLOWED_HOSTS: {{ join "," $hosts | quote }}
{{- end }}
{{- with .Values.jobs.bucket }}
{{- $_ := required "jobs.bucket needs jobs.databaseSecret" $.Values.jobs.databaseSecret }}
PUZZLED_BUCKET: {{ . | quote }}
{{- end }}
{{- if .Values.jobs.databaseSecret }}
{{- $_ := required "jobs.databaseSecret needs jobs.bucket or jobs.dataClaim" (or .Values.jobs.bucket .Values.jobs.dataClaim) }}
{{- end }}
PUZZLED_SPOOL_DIR: /spool
PUZZLED_MAX_SPOOL_BYTES: {{ int .Values.spoolGibibytes }}GB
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
