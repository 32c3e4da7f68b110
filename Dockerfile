# Debian 13, for a bubblewrap that has --bind-fd.
FROM node:22-trixie-slim AS base

FROM base AS build
WORKDIR /source
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts --no-audit --no-fund
COPY . .
RUN npm run build
# What the package holds, with the lock file's versions of its dependencies.
RUN npm pack --ignore-scripts \
  && mkdir /opt/routinely \
  && tar -xzf routinely-*.tgz -C /opt/routinely --strip-components=1 \
  && cp package-lock.json /opt/routinely \
  && cd /opt/routinely \
  && npm ci --omit=dev --ignore-scripts --no-audit --no-fund \
  && chmod +x dist/cli.js

FROM base
RUN apt-get update \
  && apt-get install -y --no-install-recommends bash bubblewrap ca-certificates curl git openssh-client procps tini \
  && rm -rf /var/lib/apt/lists/*
COPY --from=build /opt/routinely /opt/routinely
RUN ln -s /opt/routinely/dist/cli.js /usr/local/bin/routinely \
  && install -d -o node -g node -m 700 /data \
  && install -d -o node -g node /project
USER node
ENV ROUTINELY_DATA_DIR=/data
VOLUME /data
WORKDIR /project
EXPOSE 7420
HEALTHCHECK --interval=15s --timeout=5s --start-period=60s \
  CMD ["curl", "--fail", "--silent", "--noproxy", "*", "http://127.0.0.1:7420/healthz"]
# The init reaps what commands leave behind, and passes SIGTERM on to Routinely alone.
ENTRYPOINT ["tini", "--", "routinely"]
CMD ["serve", "--host", "0.0.0.0"]
