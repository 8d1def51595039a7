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
    {{- if and .part.autoscaling.targetQueueDepth (ne .name "gateway") }}
    - type: Pods
      pods:
        metric: {name: puzzled_queue_depth}
        target: {type: AverageValue, averageValue: {{ .part.autoscaling.targetQueueDepth | quote }}}
    {{- end }}
    {{- if and .part.autoscaling.targetJobQueueDepth (ne .name "gateway") }}
    - type: External
      external:
        metric: {name: puzzled_job_queue_depth, selector: {matchLabels: {component: {{ .name }}}}}
        target: {type: AverageValue, averageValue: {{ .part.autoscaling.targetJobQueueDepth | quote }}}
    {{- end }}
    {{- range .part.autoscaling.metrics }}
    - {{ toJson . }}
    {{- end }}
{{- end }}
{{- end }}
{{- include "puzzled.eachPart" (dict "root" . "template" "puzzled.autoscaler") }}
