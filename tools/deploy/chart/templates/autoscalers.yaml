{{- define "puzzled.autoscaler" -}}
{{- if .part.autoscaling.enabled -}}
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  {{- include "puzzled.metadata" . | nindent 2 }}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: {{ .fullName }}}
  minReplicas: {{ .part.autoscaling.minReplicas }}
  maxReplicas: {{ .part.autoscaling.maxReplicas }}
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: {{ .part.autoscaling.targetCpuPercent }}}
    {{- range .part.autoscaling.metrics }}
    - {{ toJson . }}
    {{- end }}
{{- end }}
{{- end }}
{{- include "puzzled.eachPart" (dict "root" . "template" "puzzled.autoscaler") }}
