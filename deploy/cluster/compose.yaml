# Three nodes with Redis, PostgreSQL and automatic TLS. In this folder:
#   echo DOMAIN=race.example.org > .env && chmod 600 .env
#   for name in POSTGRES_PASSWORD REDIS_PASSWORD PYRAMID_RACE_ADMIN_SECRET; do
#     echo "$name=$(openssl rand -hex 24)" >> .env
#   done
#   docker compose build && docker compose up --detach --wait
# Further settings, such as PYRAMID_RACE_METRICS_TOKEN, go in .env too.
name: pyramid-race-cluster

x-node: &node
  image: pyramid-race
  pull_policy: never
  env_file: .env
  environment:
    PYRAMID_RACE_PUBLIC_URL: https://${DOMAIN:?set DOMAIN in .env}
    # Docker picks Caddy's address from these. The nodes' own ports are not published.
    PYRAMID_RACE_TRUSTED_PROXY: 10.0.0.0/8,172.16.0.0/12,192.168.0.0/16
    PYRAMID_RACE_DATABASE: postgresql://racer@postgres/races
    PGPASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD in .env}
    PYRAMID_RACE_REDIS: redis://:${REDIS_PASSWORD:?set REDIS_PASSWORD in .env}@redis
    PYRAMID_RACE_ADMIN_SECRET: ${PYRAMID_RACE_ADMIN_SECRET:?set PYRAMID_RACE_ADMIN_SECRET in .env}
  networks: [front, back]
  depends_on:
    postgres: { condition: service_healthy }
    redis: { condition: service_healthy }
  init: true
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  stop_grace_period: 30s
  restart: unless-stopped

services:
  # Named one by one, so that they can be restarted in turn.
  node1:
    <<: *node
    build:
      context: ../..
      dockerfile: deploy/Dockerfile
  node2: *node
  node3: *node

  caddy:
    image: caddy:2
    environment:
      DOMAIN: ${DOMAIN:?set DOMAIN in .env}
      UPSTREAMS: node1:8765 node2:8765 node3:8765
    ports: ["80:80", "443:443"]
    networks: [front]
    volumes:
      - ../Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data
    restart: unless-stopped

  postgres:
    image: postgres:15
    environment:
      POSTGRES_USER: racer
      POSTGRES_DB: races
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD in .env}
    networks: [back]
    volumes:
      - races:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=racer, --dbname=races]
      interval: 2s
      retries: 30
    restart: unless-stopped

  redis:
    image: redis:7
    # Nothing in Redis needs to outlast it.
    command: [redis-server, --save, "", --requirepass, "${REDIS_PASSWORD:?set REDIS_PASSWORD in .env}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?set REDIS_PASSWORD in .env}
    networks: [back]
    healthcheck:
      test: [CMD-SHELL, redis-cli ping | grep -q PONG]
      interval: 2s
      retries: 30
    restart: unless-stopped

networks:
  front:
  back:
    internal: true

volumes:
  races:
  certificates:
