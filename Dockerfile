FROM node:26-slim AS build
WORKDIR /app
COPY . .
RUN npm ci --ignore-scripts \
    && node scripts/build.mjs --no-types \
    && npm prune --omit=dev --ignore-scripts

FROM node:26-slim
# tini reaps the processes that Chromium orphans.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates chromium chromium-sandbox fonts-liberation tini \
    && rm -rf /var/lib/apt/lists/* \
    && install --directory --owner=node --group=node --mode=700 /data
WORKDIR /app
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/packages packages
USER node
ENV NODE_ENV=production OCCAM_HOME=/data
VOLUME /data
EXPOSE 3002
HEALTHCHECK CMD ["node", "--eval", "fetch('http://127.0.0.1:3002/health').then(({ ok }) => process.exit(ok ? 0 : 1))"]
ENTRYPOINT ["tini", "--"]
CMD ["node", "packages/server/dist/occam-server.js", "--host", "0.0.0.0"]
