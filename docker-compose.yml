# docs/operations.md says how to run this. The two passwords have no default.
name: wilks

x-confined: &confined
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-wilks: &wilks
  <<: *confined
  build: .
  init: true
  environment:
    WILKS_DATABASE_URL: postgresql://wilks:${POSTGRES_PASSWORD:?Set it in .env}@postgres/wilks
    WILKS_BROKER_URL: redis://:${REDIS_PASSWORD:?Set it in .env}@redis
    WILKS_PUBLIC_URL:
    WILKS_WORKERS:
    WILKS_STAN_WORKERS:
    WILKS_TIME_LIMIT:
    WILKS_MEMORY_LIMIT_MB:
    WILKS_RETENTION_DAYS:
  networks: [inside]
  depends_on:
    postgres: {condition: service_healthy}
    redis: {condition: service_healthy}

# A worker touches its file each second, as long as it reaches Redis.
x-worker-health: &worker-health
  test: ["CMD-SHELL", "find $$WILKS_HOME -name '*.alive' -newermt '10 seconds ago' | grep -q ."]
  interval: 10s
  start_period: 120s

services:
  gateway:
    <<: *wilks
    command: [wilks, gateway, --host, 0.0.0.0]
    ports: ["127.0.0.1:${WILKS_PORT:-8000}:8000"]
    networks: [inside, outside]
    healthcheck:
      test: [CMD, python, -c, "from urllib.request import urlopen; urlopen('http://127.0.0.1:8000/healthz')"]
      interval: 10s
      start_period: 60s

  quick-worker:
    <<: *wilks
    command: [wilks, worker, --queue, quick]
    healthcheck: *worker-health

  stan-worker:
    <<: *wilks
    command: [wilks, worker, --queue, stan]
    # Containers compete by their shares, whatever the niceness of their processes.
    cpu_shares: 128
    healthcheck: *worker-health

  redis:
    <<: *confined
    image: redis:7-alpine
    user: redis
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?Set it in .env}
    # It holds no record, so it keeps nothing. Its password stays off the command line.
    command:
      - sh
      - -c
      - |
        printf 'requirepass %s\nsave ""\n' "$$REDISCLI_AUTH" > /tmp/redis.conf
        exec redis-server /tmp/redis.conf
    networks: [inside]
    healthcheck:
      test: ["CMD-SHELL", "redis-cli ping | grep -q PONG"]
      interval: 5s

  postgres:
    <<: *confined
    image: postgres:17
    user: postgres
    command: [postgres, -c, max_connections=300]
    environment:
      POSTGRES_USER: wilks
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set it in .env}
    volumes: ["database:/var/lib/postgresql/data"]
    networks: [inside]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, wilks]
      interval: 5s
      start_period: 60s

networks:
  inside: {internal: true}
  outside:

volumes:
  database:
