# A server, workers and Postgres on one machine. See docs/deployment.md.
name: routinely

x-routinely: &routinely
  build: .
  restart: unless-stopped
  depends_on:
    postgres: { condition: service_healthy }
  environment:
    ROUTINELY_DATABASE_URL: postgres://routinely:${POSTGRES_PASSWORD:?make one with openssl rand -hex 24}@postgres/routinely
    ROUTINELY_SECRET_KEY: ${ROUTINELY_SECRET_KEY:?make one with openssl rand -hex 32}
    ROUTINELY_PUBLIC_URL: ${ROUTINELY_PUBLIC_URL:-http://localhost:${ROUTINELY_PORT:-7420}}
  # Model keys and further settings.
  env_file:
    - { path: .env.routinely, required: false }
  volumes:
    - type: bind
      source: ${ROUTINELY_PROJECT:?give the path of the project folder}
      target: /project
    - data:/data
  cap_drop: [ALL]
  security_opt: ['no-new-privileges:true']

services:
  server:
    <<: *routinely
    command: [serve, --host, 0.0.0.0, --no-worker]
    ports: ['${ROUTINELY_BIND:-127.0.0.1}:${ROUTINELY_PORT:-7420}:7420']
    stop_grace_period: 30s

  worker:
    <<: *routinely
    command: [worker, --project, /project, --drain, '1800']
    # Longer than the drain, so that Docker does not kill a worker that is handing its runs back.
    stop_grace_period: 31m
    # A worker has no port.
    healthcheck: { disable: true }
    deploy: { replicas: 2 }

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: routinely
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?make one with openssl rand -hex 24}
    volumes: ['postgres:/var/lib/postgresql/data']
    shm_size: 256mb
    stop_grace_period: 60s
    healthcheck:
      # Over TCP, since the server that sets up a new database listens only on its socket.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, routinely]
      interval: 5s
      retries: 20

volumes:
  data:
  postgres:
