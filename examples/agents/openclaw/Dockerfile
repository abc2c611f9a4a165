FROM node:24-slim
RUN apt-get update \
  && apt-get install --yes --no-install-recommends ca-certificates curl gh git jq \
  && rm -rf /var/lib/apt/lists/*
RUN npm install --global --allow-scripts=openclaw openclaw@2026.9.6
WORKDIR /app
COPY drive.mjs ./
USER node
CMD ["node", "drive.mjs"]
