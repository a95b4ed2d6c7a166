# mteval, PostgreSQL, and Caddy, which gets its own TLS certificate. See docs/deployment.md.
name: mteval

services:
  mteval:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    environment:
      MTEVAL_DB: postgresql://mteval@database/mteval
      PGPASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in deploy/.env}
      MTEVAL_PUBLIC_URL: https://${DOMAIN:?Set DOMAIN in deploy/.env}
      MTEVAL_PROXIES: "1"
      WEB_CONCURRENCY: ${WEB_CONCURRENCY:-2}
    volumes:
      - files:/data
    depends_on:
      database:
        condition: service_healthy
    stop_grace_period: 30s
    restart: unless-stopped

  database:
    image: postgres:15
    environment:
      POSTGRES_USER: mteval
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: ["CMD", "pg_isready", "--host", "127.0.0.1", "--username", "mteval"]
      interval: 5s
      retries: 20
    restart: unless-stopped

  proxy:
    image: caddy:2
    environment:
      DOMAIN: ${DOMAIN}
    ports:
      - "80:80"
      - "443:443"
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data
    depends_on:
      - mteval
    restart: unless-stopped

volumes:
  certificates:
  database:
  files:
