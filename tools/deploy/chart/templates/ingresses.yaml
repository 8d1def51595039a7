{{/* Uploads of any size pass unbuffered, and a long solve is not cut off. */}}
{{- define "puzzled.ingressAnnotations" -}}
nginx.ingress.kubernetes.io/backend-protocol: {{ . }}
nginx.ingress.kubernetes.io/proxy-body-size: "0"
nginx.ingress.kubernetes.io/proxy-request-buffering: "off"
nginx.ingress.kubernetes.io/proxy-read-timeout: "3600"
nginx.ingress.kubernetes.io/proxy-send-timeout: "3600"
{{- end }}
{{- if .Values.ingress.enabled }}
{{- $_ := required "ingress.enabled needs ingress.http.host or ingress.grpc.host" (or .Values.ingress.http.host .Values.ingress.grpc.host) }}
{{- $prefix := include "puzzled.prefix" . }}
{{- range $port := list "http" "grpc" }}
{{- $own := index $.Values.ingress $port }}
{{- if $own.host }}
{{- $protocol := print (upper $port) (ternary "" "S" (empty $.Values.tls.gatewaySecret)) }}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  {{- include "puzzled.metadata" (dict "Release" $.Release "Chart" $.Chart "name" "gateway" "fullName" (printf "%s-%s" $prefix $port)) | nindent 2 }}
  annotations: {{ mergeOverwrite (include "puzzled.ingressAnnotations" $protocol | fromYaml) $own.annotations | toJson }}
spec:
  {{- with $.Values.ingress.className }}
  ingressClassName: {{ . | quote }}
  {{- end }}
  {{- with $.Values.ingress.tlsSecret }}
  tls: [{hosts: [{{ $own.host | quote }}], secretName: {{ . | quote }}}]
  {{- end }}
  rules:
    - host: {{ $own.host | quote }}
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service: {name: {{ $prefix }}, port: {name: {{ $port }}}}
{{- end }}
{{- end }}
{{- end }}
