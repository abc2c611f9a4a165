FROM node:22-slim
WORKDIR /app
COPY package.json ./
RUN npm install --omit=dev
COPY drive.mjs ./
USER node
CMD ["node", "drive.mjs"]
