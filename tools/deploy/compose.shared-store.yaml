# Keeps jobs in PostgreSQL and a SeaweedFS bucket, as several gateways need. Neither has a port on the host.
# export PUZZLED_STORE_PASSWORD=$(openssl rand -hex 16)  # Keep it: the database's volume remembers the first one.
# docker compose -f tools/deploy/compose.yaml -f tools/deploy/compose.shared-store.yaml up --build
services:
  gateway:
    environment:
      PUZZLED_DATABASE_URL: postgres://puzzled:${PUZZLED_STORE_PASSWORD:?choose a password for the stores}@postgres/puzzled
      PUZZLED_BUCKET: http://seaweedfs:8333/jobs
      AWS_ACCESS_KEY_ID: puzzled
      AWS_SECRET_ACCESS_KEY: ${PUZZLED_STORE_PASSWORD}
    networks: [default, stores]
    depends_on:
      postgres: { condition: service_healthy }
      seaweedfs: { condition: service_healthy }
  postgres:
    image: postgres:17-alpine
    restart: unless-stopped
    environment:
      POSTGRES_USER: puzzled
      POSTGRES_PASSWORD: ${PUZZLED_STORE_PASSWORD}
    networks: [stores]
    volumes: ["database:/var/lib/postgresql/data"]
    deploy: { resources: { limits: { cpus: "1", memory: 1G } } }
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, puzzled]
      interval: 2s
      start_period: 60s
  seaweedfs:
    image: chrislusf/seaweedfs:4.18
    restart: unless-stopped
    command: server -s3 -ip.bind=0.0.0.0 -master.volumeSizeLimitMB=1024 -volume.max=0
    environment:
      AWS_ACCESS_KEY_ID: puzzled
      AWS_SECRET_ACCESS_KEY: ${PUZZLED_STORE_PASSWORD}
    networks: [stores]
    volumes: ["bucket:/data"]
    deploy: { resources: { limits: { cpus: "1", memory: 1G } } }
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:8333/healthz"]
      interval: 2s
      start_period: 60s

networks:
  stores: { internal: true }

volumes:
  database:
  bucket:
