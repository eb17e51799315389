# A team's station. docs/team.md says how to run it; compose.yaml runs two behind Caddy.
FROM rust:1.95-bookworm AS build
WORKDIR /source
COPY . .
RUN cargo build --release --locked --package bridge-station

# Node is for plugins, channels and MCP servers.
FROM node:22-bookworm-slim
RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates \
    && rm -rf /var/lib/apt/lists/* \
    && install --directory --owner=node --group=node --mode=700 /data
COPY --from=build /source/target/release/bridge-station /usr/local/bin/
USER node
WORKDIR /home/node
ENV BRIDGE_DATA=/data BRIDGE_LISTEN=0.0.0.0:3900
VOLUME /data
EXPOSE 3900
HEALTHCHECK CMD ["node", "--eval", "fetch('http://127.0.0.1:3900/health').then((it) => process.exit(it.ok ? 0 : 1))"]
ENTRYPOINT ["bridge-station"]
CMD ["serve"]
