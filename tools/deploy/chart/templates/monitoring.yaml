{{- if .Values.serviceMonitor.enabled }}
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  {{- include "puzzled.releaseMetadata" . | nindent 2 }}
    {{- range $name, $value := .Values.serviceMonitor.labels }}
    {{ $name }}: {{ $value | quote }}
    {{- end }}
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: puzzled
      app.kubernetes.io/instance: {{ .Release.Name | quote }}
  endpoints:
    # Otherwise the operator would replace the metrics' own `service` label.
    - {port: admin, interval: {{ .Values.serviceMonitor.interval | quote }}, honorLabels: true}
{{- end }}
{{- if .Values.prometheusRule.enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  {{- include "puzzled.releaseMetadata" . | nindent 2 }}
    {{- range $name, $value := .Values.prometheusRule.labels }}
    {{ $name }}: {{ $value | quote }}
    {{- end }}
spec:
  {{- .Files.Get "alerts.yaml" | nindent 2 }}
{{- end }}
