{{- define "puzzled.headlessService" -}}
# Headless, so that DNS lists every ready pod and the caller chooses among them.
apiVersion: v1
kind: Service
metadata:
  {{- include "puzzled.metadata" . | nindent 2 }}
spec:
  clusterIP: None
  selector:
    {{- include "puzzled.selector" . | nindent 4 }}
  ports:
    - {name: grpc, port: 50051, targetPort: grpc}
    - {name: admin, port: 9090, targetPort: admin}
{{- end }}
{{- $gateway := dict "Release" .Release "Chart" .Chart "name" "gateway" "fullName" (include "puzzled.prefix" .) -}}
apiVersion: v1
kind: Service
metadata:
  {{- include "puzzled.metadata" $gateway | nindent 2 }}
  annotations: {{ toJson .Values.service.annotations }}
spec:
  type: {{ .Values.service.type }}
  selector:
    {{- include "puzzled.selector" $gateway | nindent 4 }}
  ports:
    - {name: grpc, port: 50051, targetPort: grpc}
    - {name: http, port: 8080, targetPort: http}
{{- include "puzzled.eachPart" (dict "root" . "template" "puzzled.headlessService") }}
