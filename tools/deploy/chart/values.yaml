image:
  # Where you pushed the image.
  repository: puzzled
  # Default: the chart's appVersion.
  tag: ""
  pullPolicy: IfNotPresent
  pullSecrets: []

auth:
  # A Secret whose `token` key holds the tokens that callers must show, with commas between.
  tokenSecret: ""

tls:
  # A Secret with tls.crt and tls.key, which turns on TLS at the gateway.
  gatewaySecret: ""
  # Also requires callers to show a certificate from that Secret's ca.crt.
  requireClientCertificates: false
  # A Secret with tls.crt, tls.key and ca.crt, which turns on mutual TLS between the gateway and
  # the services. Its certificate serves both as a client's and as a server's.
  internalSecret: ""
  # The name that this certificate bears.
  internalServerName: puzzled.internal

# Lets only the gateway reach the services' gRPC ports.
networkPolicy: true

# The base URL of an OTLP/HTTP collector. Default: no traces.
otlpEndpoint: ""

# After SIGTERM a pod takes calls for drainSeconds, then has graceSeconds to finish them.
drainSeconds: 5
graceSeconds: 60

# The Service through which callers reach the gateway.
service:
  type: ClusterIP
  annotations: {}

# The disk for uploads that the gateway keeps to survive a lost replica, in GiB.
spoolGibibytes: 8

# Each part may set any of these for itself.
defaults:
  # The count when autoscaling is off.
  replicas: 2
  autoscaling:
    enabled: true
    minReplicas: 2
    maxReplicas: 10
    targetCpuPercent: 70
    # More metrics, as in a HorizontalPodAutoscaler's spec, such as puzzled_queue_depth.
    metrics: []
  maxUnavailable: 1
  # The limits size the worker pool and the memory that calls may reserve.
  resources:
    requests: { cpu: "1", memory: 1Gi }
    limits: { cpu: "2", memory: 2Gi }
  # Any other setting, such as PUZZLED_MAX_PIECES.
  env: {}
  podAnnotations: {}
  nodeSelector: {}
  tolerations: []
  affinity: {}

gateway:
  resources:
    requests: { cpu: 500m, memory: 256Mi }
    limits: { cpu: "1", memory: 1Gi }
jigsaw:
  resources:
    requests: { memory: 2Gi }
    limits: { memory: 4Gi }
csp: {}
knight: {}
