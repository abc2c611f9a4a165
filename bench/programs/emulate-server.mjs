import { writeFileSync } from 'node:fs';

const [library, service, seed, originFile] = process.argv.slice(2);
const { createEmulator } = await import(library);
const { url } = await createEmulator({ service, port: 0, hostname: '127.0.0.1', seed: JSON.parse(seed) });
writeFileSync(originFile, `http://127.0.0.1:${new URL(url).port}`);
