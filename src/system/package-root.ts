import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

/** A path inside proofloop's own package. Asking for the package by name works from the source and from the build. */
export function packagePath(...parts: string[]): string {
  return join(dirname(createRequire(import.meta.url).resolve('proofloop/package.json')), ...parts);
}
