import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { parseEnv } from 'node:util';
import type { Environment } from './process/run-process.js';

/** The variables of each `.env` file that an agent in `folder` may load by itself, the weaker file first. */
export function dotenvsIn(folder: string): Environment[] {
  return ['.env', '.env.local']
    .map((name) => join(folder, name))
    .filter((file) => statSync(file, { throwIfNoEntry: false })?.isFile())
    .map((file) => parseEnv(readFileSync(file, 'utf8')) as Environment);
}
