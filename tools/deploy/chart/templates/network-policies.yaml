{{- define "puzzled.networkPolicy" -}}
{{- $isGateway := eq .name "gateway" -}}
{{- if ternary .Values.gatewayCallers .Values.networkPolicy $isGateway -}}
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
    {{- if $isGateway }}
    - ports: [{port: grpc}, {port: http}]
      from: {{ toJson .Values.gatewayCallers }}
    {{- else }}
    - ports: [{port: grpc}]
      from:
        - podSelector:
            matchLabels:
              {{- include "puzzled.selector" (dict "Release" .Release "name" "gateway") | nindent 14 }}
    {{- end }}
    - ports: [{port: admin}]
{{- end }}
{{- end }}
{{- include "puzzled.eachPart" (dict "root" . "template" "puzzled.networkPolicy") }}
