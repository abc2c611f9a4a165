import { randomBytes } from 'node:crypto';
import { rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import type { ViteUserConfig } from 'vitest/config';
import { packagePath } from '../../system/package-root.js';
import { type CloneOptions, checkOptions, SETTINGS_VARIABLE, type Settings } from './options.js';

/** The `test` block of a vitest config. */
export type TestConfig = NonNullable<ViteUserConfig['test']>;

let folder: string | undefined;

/**
 * Adds clones to a `test` block, and keeps all that it already has.
 *
 * @example
 * export default defineConfig({ test: withClones({}, { services: { github: { seed: 'small-project' } } }) });
 */
export function withClones(testConfig: TestConfig, options: CloneOptions): TestConfig {
  checkOptions(options);
  const settings: Settings = { options, cwd: resolve(testConfig.root ?? '.'), folder: temporaryFolder() };
  return {
    // A process is routed to one world at a time, so concurrent tests take turns.
    ...(options.isolation !== 'file' && { maxConcurrency: 1 }),
    ...testConfig,
    ...(options.testIsolation === 'serial' && { fileParallelism: false }),
    // Ours comes first, so that the user's setup is routed too.
    setupFiles: [packagePath('dist', 'vitest-setup.js'), ...[testConfig.setupFiles ?? []].flat()],
    env: { ...testConfig.env, [SETTINGS_VARIABLE]: JSON.stringify(settings) },
  };
}

/**
 * An entry for vitest's `projects`, for when only some tests need clones.
 *
 * @example
 * projectWithClones({ name: 'clones', services: { stripe: {} } }, { include: ['test/billing/*.test.ts'] })
 */
export function projectWithClones(
  { name = 'clones', ...options }: CloneOptions & { name?: string },
  testConfig: TestConfig = {},
): { test: TestConfig } {
  return { test: withClones({ name, ...testConfig }, options) };
}

function temporaryFolder(): string {
  if (folder) return folder;
  const path = join(tmpdir(), `proofloop-${randomBytes(4).toString('hex')}`);
  process.once('exit', () => rmSync(path, { recursive: true, force: true }));
  folder = path;
  return path;
}
