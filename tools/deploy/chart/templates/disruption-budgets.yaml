{{- define "puzzled.disruptionBudget" -}}
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  {{- include "puzzled.metadata" . | nindent 2 }}
spec:
  maxUnavailable: {{ .part.maxUnavailable }}
  selector:
    matchLabels:
      {{- include "puzzled.selector" . | nindent 6 }}
{{- end }}
{{- include "puzzled.eachPart" (dict "root" . "template" "puzzled.disruptionBudget") }}
