{{- define "puzzled.networkPolicy" -}}
{{- if and .Values.networkPolicy (ne .name "gateway") -}}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "puzzled.metadata" . | nindent 2 }}
spec:
  podSelector:
    matchLabels:
      {{- include "puzzled.selector" . | nindent 6 }}
  policyTypes: [Ingress]
  ingress:
    - ports: [{port: grpc}]
      from:
        - podSelector:
            matchLabels:
              {{- include "puzzled.selector" (dict "Release" .Release "name" "gateway") | nindent 14 }}
    - ports: [{port: admin}]
{{- end }}
{{- end }}
{{- include "puzzled.eachPart" (dict "root" . "template" "puzzled.networkPolicy") }}
