# A server, runners, PostgreSQL and Redis behind a TLS proxy. docs/deployment.md has the steps.
name: assay

x-assay: &assay
  image: assay
  build:
    context: ../..
    dockerfile: deploy/Dockerfile
  restart: unless-stopped
  read_only: true
  cap_drop: [ALL]
  stop_grace_period: 2m

x-redis-url: &redis-url redis://:${REDIS_PASSWORD:?set it in .env, to letters and digits}@redis

services:
  proxy:
    image: docker.io/library/caddy:2.8-alpine
    command: caddy reverse-proxy --from ${ASSAY_DOMAIN:?set it in .env, to a host name or localhost} --to server:8000
    restart: unless-stopped
    cap_drop: [ALL]
    cap_add: [NET_BIND_SERVICE]
    ports: ["${ASSAY_BIND:-127.0.0.1}:80:80", "${ASSAY_BIND:-127.0.0.1}:443:443"]
    networks: [front]
    volumes: [certificates:/data]
    depends_on: [server]

  server:
    <<: *assay
    command: serve
    environment:
      ASSAY_PUBLIC_URL: https://${ASSAY_DOMAIN}
      ASSAY_TRUSTED_PROXIES: 172.29.70.0/24
      ASSAY_DATABASE: postgres://assay:${POSTGRES_PASSWORD:?set it in .env, to letters and digits}@postgres/assay
      ASSAY_REDIS: *redis-url
    # Provider keys, and any other setting.
    env_file: [{ path: server.env, required: false }]
    security_opt: [no-new-privileges:true]
    tmpfs: [/tmp, "/var/lib/assay:uid=10001", "/var/cache/assay:uid=10001"]
    networks: [front, data, jobs]
    healthcheck:
      test: [CMD, curl, --fail, --silent, http://127.0.0.1:8000/healthz]
    depends_on:
      postgres: { condition: service_healthy }
      redis: { condition: service_healthy }

  runner:
    <<: *assay
    command: runner --ready-file /tmp/ready
    environment:
      ASSAY_REDIS: *redis-url
    # What an unprivileged user needs to make namespaces and mount a /proc in them. Each box has
    # a stricter seccomp filter of its own.
    security_opt:
      - no-new-privileges:true
      - seccomp=unconfined
      - apparmor=unconfined
      - systempaths=unconfined
    tmpfs: ["/tmp:exec"] # where compiled solutions are, under Landlock
    volumes: [cache:/var/cache/assay]
    networks: [jobs]
    mem_limit: ${ASSAY_RUNNER_MEMORY:-6g}
    pids_limit: 8192
    healthcheck:
      test: [CMD, test, -e, /tmp/ready]
    depends_on:
      redis: { condition: service_healthy }

  postgres:
    image: docker.io/library/postgres:16-alpine
    restart: unless-stopped
    environment:
      POSTGRES_USER: assay
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes: [database:/var/lib/postgresql/data]
    networks: [data]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, assay]
      interval: 5s

  redis:
    image: docker.io/valkey/valkey:8-alpine
    # Nothing in it needs to outlive it.
    command: [sh, -c, 'exec valkey-server --save "" --maxmemory 1gb --maxmemory-policy noeviction --requirepass "$$REDISCLI_AUTH"']
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD}
    user: valkey
    restart: unless-stopped
    read_only: true
    cap_drop: [ALL]
    networks: [jobs]
    healthcheck:
      test: [CMD-SHELL, valkey-cli ping | grep -q PONG]
      interval: 5s

networks:
  front:
    ipam:
      config: [{ subnet: 172.29.70.0/24 }]
  data: { internal: true }
  jobs: { internal: true }

volumes:
  cache:
  certificates:
  database:
