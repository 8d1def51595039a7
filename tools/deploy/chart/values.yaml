image:
  # Where you pushed the four images, without their endings: PREFIX-gateway, PREFIX-jigsaw, PREFIX-csp and PREFIX-knight.
  prefix: puzzled
  # Or where you pushed the one image that holds everything. If it is set, every part runs that.
  repository: ""
  # Default: the chart's appVersion.
  tag: ""
  pullPolicy: IfNotPresent
  pullSecrets: []

auth:
  # A Secret whose `token` key holds the tokens that callers must show, with commas between. Each is TOKEN or
  # "NAME: TOKEN".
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

# Where jobs are kept. With none of these set, jobs are refused and direct calls work.
jobs:
  # A Secret whose `url` key holds the address of a PostgreSQL database, for the queue and the records.
  databaseSecret: ""
  # The URL of an S3-compatible bucket, for inputs and events.
  bucket: ""
  # A Secret with AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, and AWS_REGION if the bucket needs it.
  # Leave it empty if the service account has a role that may use the bucket.
  bucketSecret: ""
  # A PersistentVolumeClaim. With a database it stands in for the bucket, and every gateway must be able to write to it.
  # Without one it holds the embedded store, which serves a single gateway.
  dataClaim: ""

# Lets only the gateway reach the services' gRPC ports.
networkPolicy: true
# Who may call the gateway, as the `from` list of a NetworkPolicy. Default: everyone.
gatewayCallers: []

# More names by which the HTTP port may be addressed, besides the Service's and the Ingress's.
allowedHosts: []

# The base URL of an OTLP collector. Default: no traces.
otlpEndpoint: ""

# After SIGTERM a pod takes calls for drainSeconds, then has graceSeconds to finish them. Keep drainSeconds above the time
# for which cluster DNS caches an answer, 30 s by default: until then a gateway may know only the old pods.
drainSeconds: 35
graceSeconds: 60

serviceAccount:
  # Whether the chart makes one for its pods.
  create: false
  # Default: the release's own if it is made, and otherwise the namespace's default.
  name: ""
  annotations: {}

# One Ingress for each port whose host is set. The default annotations are ingress-nginx's.
ingress:
  enabled: false
  className: ""
  # A Secret with the certificate of the hosts. gRPC through an Ingress needs one.
  tlsSecret: ""
  http:
    # No wildcard, since the gateway accepts this name in the Host header and no pattern.
    host: ""
    annotations: {}
  grpc:
    host: ""
    annotations: {}

# For the Prometheus Operator.
serviceMonitor:
  enabled: false
  interval: 15s
  labels: {}
prometheusRule:
  # Installs the rules of alerts.yaml.
  enabled: false
  labels: {}

# The Service through which callers reach the gateway.
service:
  type: ClusterIP
  annotations: {}

# The disk for uploads that the gateway keeps to survive a lost replica, in GiB.
spoolGibibytes: 8

# Each part may set any of these for itself, and its own drainSeconds, graceSeconds, image.repository and image.tag.
defaults:
  # A service that is off has no pods, and the gateway answers its calls with UNAVAILABLE.
  enabled: true
  # The count when autoscaling is off.
  replicas: 2
  autoscaling:
    enabled: true
    minReplicas: 2
    maxReplicas: 10
    targetCpuPercent: 70
    # The waiting calls that a service aims at for each pod, or 0 to leave them out. It needs an adapter that serves
    # puzzled_queue_depth as a metric of pods.
    targetQueueDepth: 0
    # The same for waiting jobs. It needs puzzled_job_queue_depth as an external metric.
    targetJobQueueDepth: 0
    # More metrics, as in a HorizontalPodAutoscaler's spec.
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
