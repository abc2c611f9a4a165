import type { CheckResult } from '../../model/check.js';
import { InputError } from '../../model/errors.js';
import type { Wiring } from './test-worlds.js';
import type { ThreadLink } from './thread-link.js';

/** What the setup file leaves for tests to use. */
export interface Installed {
  /** The `Settings` that it was made from, as JSON. */
  settings: string;
  link: ThreadLink;
  wiring: Wiring;
  /** Goes through vitest's `expect`, so that it counts as an assertion. */
  expectPassed(result: CheckResult): void;
  uninstall(): void;
}

/** On `process`, because vitest may load our modules more than once, and may give each file a global of its own. */
const SLOT = Symbol.for('proofloop.vitest');

export function findInstalled(): Installed | undefined {
  return Reflect.get(process, SLOT);
}

export function setInstalled(installed: Installed | undefined): void {
  Reflect.set(process, SLOT, installed);
}

export function installed(): Installed {
  const found = findInstalled();
  if (found) return found;
  throw new InputError({
    cause: 'this test file has no clones, so its calls go to the real services',
    remedy: 'Wrap the `test` block of the vitest config in withClones, or add the file to the project that has them.',
  });
}
