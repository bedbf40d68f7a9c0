# One server on SQLite, with automatic TLS. In this folder:
#   echo DOMAIN=race.example.org > .env
#   docker compose up --build --detach --wait
# Further settings, such as PYRAMID_RACE_PRIVATE=1, go in .env too.
name: pyramid-race

services:
  server:
    build:
      context: ../..
      dockerfile: deploy/Dockerfile
    image: pyramid-race
    pull_policy: never
    env_file: .env
    environment:
      PYRAMID_RACE_PUBLIC_URL: https://${DOMAIN:?set DOMAIN in .env}
      # Docker picks Caddy's address from these. The server's own port is not published.
      PYRAMID_RACE_TRUSTED_PROXY: 10.0.0.0/8,172.16.0.0/12,192.168.0.0/16
    volumes:
      - races:/data
    init: true
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    stop_grace_period: 30s
    restart: unless-stopped

  caddy:
    image: caddy:2
    environment:
      DOMAIN: ${DOMAIN:?set DOMAIN in .env}
      UPSTREAMS: server:8765
    ports: ["80:80", "443:443"]
    volumes:
      - ../Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data
    restart: unless-stopped

volumes:
  races:
  certificates:
