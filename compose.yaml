# Two stations that share PostgreSQL, behind Caddy. Put the values below in a file named .env;
# docs/team.md has the steps.
x-station: &station
  build: .
  init: true
  restart: unless-stopped
  depends_on:
    database:
      condition: service_healthy
  environment:
    BRIDGE_PUBLIC_URL: https://${STATION_HOST:?the name at which the team reaches the station}
    BRIDGE_DATABASE_URL: postgres://station:${DATABASE_PASSWORD:?letters and digits}@database/station
    BRIDGE_MODEL_URL: ${BRIDGE_MODEL_URL:?the address of the model's API}
    BRIDGE_MODEL: ${BRIDGE_MODEL:?the model's name}
    BRIDGE_MODEL_KEY: ${BRIDGE_MODEL_KEY:-}
    BRIDGE_PROXIES: ${BRIDGE_PROXIES:-1}

services:
  station-1:
    <<: *station
    volumes: [station-1:/data]

  station-2:
    <<: *station
    volumes: [station-2:/data]

  database:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: station
      POSTGRES_PASSWORD: ${DATABASE_PASSWORD}
    volumes: [database:/var/lib/postgresql/data]
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=station]
      interval: 2s
      retries: 30

  proxy:
    image: caddy:2
    restart: unless-stopped
    ports: ["80:80", "443:443"]
    environment:
      STATION_HOST: ${STATION_HOST}
      OUTER_PROXIES: ${OUTER_PROXIES:-}
      STATIONS: station-1:3900 station-2:3900
    volumes:
      - ./deploy/Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data

volumes:
  station-1:
  station-2:
  database:
  certificates:
