{{- if .Values.serviceAccount.create }}
apiVersion: v1
kind: ServiceAccount
metadata:
  {{- include "puzzled.metadata" (dict "Release" .Release "Chart" .Chart "name" "gateway" "fullName" (.Values.serviceAccount.name | default (include "puzzled.prefix" .))) | nindent 2 }}
  annotations: {{ toJson .Values.serviceAccount.annotations }}
automountServiceAccountToken: false
{{- end }}
