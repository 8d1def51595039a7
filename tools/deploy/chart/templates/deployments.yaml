{{- define "puzzled.deployment" -}}
{{- $isGateway := eq .name "gateway" -}}
{{- $secrets := dict "internal" .Values.tls.internalSecret "gateway" (ternary .Values.tls.gatewaySecret "" $isGateway) -}}
{{- $dataClaim := ternary .Values.jobs.dataClaim "" $isGateway -}}
{{- $hasEmbeddedStore := and $dataClaim (not .Values.jobs.databaseSecret) -}}
{{- if and $hasEmbeddedStore (or .part.autoscaling.enabled (gt (int .part.replicas) 1)) -}}
{{- fail "the embedded job store serves one gateway: set jobs.databaseSecret, or gateway.replicas=1 and gateway.autoscaling.enabled=false" -}}
{{- end -}}
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "puzzled.metadata" . | nindent 2 }}
spec:
  {{- if not .part.autoscaling.enabled }}
  replicas: {{ .part.replicas }}
  {{- end }}
  {{- if $hasEmbeddedStore }}
  strategy: {type: Recreate}
  {{- else }}
  strategy: {type: RollingUpdate, rollingUpdate: {maxUnavailable: 0}}
  # An old pod stops taking work as soon as it is told to end, so each new one is first given time to show in DNS.
  minReadySeconds: {{ ceil .part.drainSeconds | int }}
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
      terminationGracePeriodSeconds: {{ addf .part.drainSeconds .part.graceSeconds 5 | ceil | int }}
      {{- with .Values.serviceAccount.name | default (ternary .prefix "" .Values.serviceAccount.create) }}
      serviceAccountName: {{ . | quote }}
      {{- end }}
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
          image: "{{ .part.image.repository | default (printf "%s-%s" .part.image.prefix .name) }}:{{ include "puzzled.text" .part.image.tag | default .Chart.AppVersion }}"
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          args: [serve, {{ .name }}]
          env:
            {{- range $name, $value := mergeOverwrite (include "puzzled.settings" . | fromYaml) .part.env }}
            - name: {{ $name }}
              value: {{ include "puzzled.text" $value | quote }}
            {{- end }}
            {{- if and $isGateway .Values.auth.tokenSecret }}
            - name: PUZZLED_TOKEN
              valueFrom:
                secretKeyRef: {name: {{ .Values.auth.tokenSecret | quote }}, key: token}
            {{- end }}
            {{- if and $isGateway .Values.jobs.databaseSecret }}
            - name: PUZZLED_DATABASE_URL
              valueFrom:
                secretKeyRef: {name: {{ .Values.jobs.databaseSecret | quote }}, key: url}
            {{- end }}
          {{- if and $isGateway .Values.jobs.bucketSecret }}
          envFrom: [{secretRef: {name: {{ .Values.jobs.bucketSecret | quote }}}}]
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
            {{- if $dataClaim }}
            - {name: data, mountPath: /data}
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
        {{- if $dataClaim }}
        - name: data
          persistentVolumeClaim: {claimName: {{ $dataClaim | quote }}}
        {{- end }}
        {{- range $use, $secret := $secrets }}
        {{- if $secret }}
        - name: tls-{{ $use }}
          secret: {secretName: {{ $secret | quote }}}
        {{- end }}
        {{- end }}
{{- end }}
{{- include "puzzled.eachPart" (dict "root" . "template" "puzzled.deployment") }}
