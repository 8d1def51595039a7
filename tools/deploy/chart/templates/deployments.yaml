{{- define "puzzled.deployment" -}}
{{- $isGateway := eq .name "gateway" -}}
{{- $secrets := dict "internal" .Values.tls.internalSecret "gateway" (ternary .Values.tls.gatewaySecret "" $isGateway) -}}
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "puzzled.metadata" . | nindent 2 }}
spec:
  {{- if not .part.autoscaling.enabled }}
  replicas: {{ .part.replicas }}
  {{- end }}
  selector:
    matchLabels:
      {{- include "puzzled.selector" . | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "puzzled.selector" . | nindent 8 }}
      annotations:
        {{- toYaml (merge .part.podAnnotations (dict "prometheus.io/scrape" "true" "prometheus.io/port" "9090")) | nindent 8 }}
    spec:
      # Service links would set PUZZLED_PORT and others to addresses.
      enableServiceLinks: false
      automountServiceAccountToken: false
      terminationGracePeriodSeconds: {{ add .Values.drainSeconds .Values.graceSeconds 5 }}
      imagePullSecrets: {{ toJson .Values.image.pullSecrets }}
      nodeSelector: {{ toJson .part.nodeSelector }}
      tolerations: {{ toJson .part.tolerations }}
      affinity: {{ toJson .part.affinity }}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              {{- include "puzzled.selector" . | nindent 14 }}
      securityContext:
        runAsNonRoot: true
        fsGroup: 65532
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: {{ .name }}
          image: "{{ .Values.image.repository }}:{{ .Values.image.tag | default .Chart.AppVersion }}"
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          args: [serve, {{ .name }}]
          env:
            {{- range $name, $value := mergeOverwrite (include "puzzled.settings" . | fromYaml) .part.env }}
            - name: {{ $name }}
              {{- /* Helm reads numbers as floats, and would print a large one with an exponent. */}}
              value: {{ ternary $value (toJson $value) (kindIs "string" $value) | quote }}
            {{- end }}
            {{- if and $isGateway .Values.auth.tokenSecret }}
            - name: PUZZLED_TOKEN
              valueFrom:
                secretKeyRef: {name: {{ .Values.auth.tokenSecret | quote }}, key: token}
            {{- end }}
          ports:
            - {name: grpc, containerPort: 50051}
            - {name: admin, containerPort: 9090}
            {{- if $isGateway }}
            - {name: http, containerPort: 8080}
            {{- end }}
          startupProbe:
            httpGet: {path: /healthz, port: admin}
            periodSeconds: 1
            failureThreshold: 60
          readinessProbe:
            httpGet: {path: /readyz, port: admin}
            periodSeconds: 2
            timeoutSeconds: 2
          livenessProbe:
            httpGet: {path: /healthz, port: admin}
            timeoutSeconds: 5
            failureThreshold: 6
          resources: {{ toJson .part.resources }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            {{- if $isGateway }}
            - {name: spool, mountPath: /spool}
            {{- end }}
            {{- range $use, $secret := $secrets }}
            {{- if $secret }}
            - {name: tls-{{ $use }}, mountPath: /tls/{{ $use }}, readOnly: true}
            {{- end }}
            {{- end }}
      volumes:
        {{- if $isGateway }}
        - name: spool
          emptyDir: {sizeLimit: {{ add1 .Values.spoolGibibytes }}Gi}
        {{- end }}
        {{- range $use, $secret := $secrets }}
        {{- if $secret }}
        - name: tls-{{ $use }}
          secret: {secretName: {{ $secret | quote }}}
        {{- end }}
        {{- end }}
{{- end }}
{{- include "puzzled.eachPart" (dict "root" . "template" "puzzled.deployment") }}
