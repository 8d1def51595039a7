# npm run image && docker compose -f tools/deploy/compose.yaml up --build --scale jigsaw=3
name: puzzled

x-server: &server
  image: ${PUZZLED_IMAGE:-puzzled}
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

services:
  gateway:
    <<: *server
    build:
      context: ${PUZZLED_IMAGE_CONTEXT:-../../build/image}
      args:
        NODE_BASE_IMAGE: ${NODE_BASE_IMAGE:-node:22-alpine}
    command: serve gateway --jigsaw dns:///jigsaw:50051 --csp dns:///csp:50051 --knight dns:///knight:50051
    environment:
      PUZZLED_ADMIN_PORT: "9090"
      # Passed on if set.
      PUZZLED_TOKEN:
    # The spool of uploads belongs on a disk, not in memory.
    volumes: [/tmp]
    ports:
      - 127.0.0.1:${PUZZLED_PORT:-50051}:50051
      - 127.0.0.1:${PUZZLED_HTTP_PORT:-8080}:8080
  jigsaw:
    <<: *server
    command: serve jigsaw
  csp:
    <<: *server
    command: serve csp
  knight:
    <<: *server
    command: serve knight
