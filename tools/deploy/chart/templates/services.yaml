{{- define "puzzled.headlessService" -}}
{{- $tlsSecret := ternary .Values.tls.gatewaySecret .Values.tls.internalSecret (eq .name "gateway") -}}
# Headless, so that DNS lists every ready pod and the caller chooses among them.
apiVersion: v1
kind: Service
metadata:
  {{- include "puzzled.metadata" . | nindent 2 }}
spec:
  clusterIP: None
  ipFamilyPolicy: PreferDualStack
  selector:
    {{- include "puzzled.selector" . | nindent 4 }}
  ports:
    - {name: grpc, port: 50051, targetPort: grpc, appProtocol: {{ ternary "grpc" "tls" (empty $tlsSecret) }}}
    - {name: admin, port: 9090, targetPort: admin, appProtocol: http}
{{- end }}
{{- $gateway := dict "Release" .Release "Chart" .Chart "name" "gateway" "fullName" (include "puzzled.prefix" .) -}}
apiVersion: v1
kind: Service
metadata:
  {{- include "puzzled.metadata" $gateway | nindent 2 }}
  annotations: {{ toJson .Values.service.annotations }}
spec:
  type: {{ .Values.service.type }}
  ipFamilyPolicy: PreferDualStack
  selector:
    {{- include "puzzled.selector" $gateway | nindent 4 }}
  ports:
    - {name: grpc, port: 50051, targetPort: grpc, appProtocol: {{ ternary "grpc" "tls" (empty .Values.tls.gatewaySecret) }}}
    - {name: http, port: 8080, targetPort: http, appProtocol: {{ ternary "http" "https" (empty .Values.tls.gatewaySecret) }}}
{{- include "puzzled.eachPart" (dict "root" . "template" "puzzled.headlessService") }}
