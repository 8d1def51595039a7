# npm run image && docker compose -f tools/deploy/compose.yaml up --build --scale jigsaw=3
# Jobs are kept in a volume. Add -f tools/deploy/compose.shared-store.yaml to keep them in PostgreSQL and a bucket.
name: puzzled

x-server: &server
  pull_policy: never
  restart: unless-stopped
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  # Longer than --drain-seconds and --grace-seconds together.
  stop_grace_period: 35s
  environment:
    PUZZLED_ADMIN_PORT: "9090"
  healthcheck:
    test: ["CMD", "node", "-e", "fetch('http://127.0.0.1:9090/readyz').then((r) => process.exit(r.ok ? 0 : 1))"]
    interval: 5s
    timeout: 5s
    start_period: 30s

x-build-args: &build-args
  NODE_BASE_IMAGE: ${NODE_BASE_IMAGE:-node:22-alpine}

# Each part runs its own image, unless PUZZLED_IMAGE and PUZZLED_IMAGE_CONTEXT name the one that holds everything.
# The limits size each part's workers and its memory budget.
services:
  gateway:
    <<: *server
    image: ${PUZZLED_IMAGE:-${PUZZLED_IMAGE_PREFIX:-puzzled}-gateway}
    build: { context: "${PUZZLED_IMAGE_CONTEXT:-../../build/images/gateway}", args: *build-args }
    deploy: { resources: { limits: { cpus: "1", memory: 1G } } }
    command: serve gateway --jigsaw dns:///jigsaw:50051 --csp dns:///csp:50051 --knight dns:///knight:50051
    environment:
      PUZZLED_ADMIN_PORT: "9090"
      # Passed on if set.
      PUZZLED_TOKEN:
      PUZZLED_ALLOWED_HOSTS:
    # The spool of uploads belongs on a disk, not in memory.
    volumes: [/tmp, "jobs:/data"]
    ports:
      - 127.0.0.1:${PUZZLED_PORT:-50051}:50051
      - 127.0.0.1:${PUZZLED_HTTP_PORT:-8080}:8080
  jigsaw:
    <<: *server
    image: ${PUZZLED_IMAGE:-${PUZZLED_IMAGE_PREFIX:-puzzled}-jigsaw}
    build: { context: "${PUZZLED_IMAGE_CONTEXT:-../../build/images/jigsaw}", args: *build-args }
    deploy: { resources: { limits: { cpus: "${PUZZLED_CPUS:-2}", memory: 4G } } }
    command: serve jigsaw
  csp:
    <<: *server
    image: ${PUZZLED_IMAGE:-${PUZZLED_IMAGE_PREFIX:-puzzled}-csp}
    build: { context: "${PUZZLED_IMAGE_CONTEXT:-../../build/images/csp}", args: *build-args }
    deploy: { resources: { limits: { cpus: "${PUZZLED_CPUS:-2}", memory: 2G } } }
    command: serve csp
  knight:
    <<: *server
    image: ${PUZZLED_IMAGE:-${PUZZLED_IMAGE_PREFIX:-puzzled}-knight}
    build: { context: "${PUZZLED_IMAGE_CONTEXT:-../../build/images/knight}", args: *build-args }
    deploy: { resources: { limits: { cpus: "${PUZZLED_CPUS:-2}", memory: 2G } } }
    command: serve knight

volumes:
  jobs:
