import type { SideEffect } from '../model/check.js';
import type { Call } from '../model/evidence.js';
import type { Fields } from '../model/json.js';
import { findInstalled, installed } from './vitest/installed.js';

export type { SideEffect as Change } from '../model/check.js';
export type { Call } from '../model/evidence.js';
export {
  projectWithClones,
  projectWithClones as archalVitestProject,
  type TestConfig,
  withClones,
  withClones as withArchal,
} from './vitest/config.js';
export type { CloneOptions, ServiceOptions } from './vitest/options.js';

/** By clone: `http://127.0.0.1:<port>`. They are the same for every test of a file. */
export function cloneOrigins(): Record<string, string> {
  return { ...installed().wiring.origins };
}

/** The calls that this test has made, oldest first. */
export function cloneCalls(clone?: string): Call[] {
  return installed().link.call('calls', clone);
}

/** The records that this test has created, changed or deleted. */
export function cloneChanges(clone?: string): SideEffect[] {
  return installed().link.call('changes', clone);
}

/** A collection as it is now, with the fields that criteria see. */
export function cloneRecords(clone: string, collection: string): readonly Fields[] {
  return installed().link.call('records', clone, collection);
}

/**
 * Fails the test unless a `[D]` criterion holds for what the test has done so far.
 *
 * @example
 * expectCriterion('Exactly 1 issue was created');
 */
export function expectCriterion(sentence: string): void {
  const { link, expectPassed } = installed();
  expectPassed(link.call('grade', sentence));
}

/** Puts every clone back to its seed, and drops webhooks that have not been sent. */
export function resetClones(): void {
  installed().link.call('reset');
}

/** From now on the tests of this file share one world. */
export function shareClones(): void {
  installed().link.call('share');
}

/** Describes the gaps that this test has met so far, which then no longer fail it. */
export function acceptGaps(): string[] {
  const gaps = installed().link.call('takeGaps');
  return gaps.map(({ cause }) => cause);
}

/** Puts every clone back to its seed. Called outside a test, it also lets the file's later tests share a world. */
export async function resetArchalClones(): Promise<void> {
  installed().link.call('resetByHand');
}

export { resetArchalClones as resetArchalTwins };

export interface ArchalVitestSession {
  services: { name: string; mode: 'route'; seed: string; baseUrl: string }[];
  resolvedRuntime: { resolvedServices: string[]; resolvedSeeds: Record<string, string> };
}

/** Gives nothing in a file that has no clones. */
export function getInstalledArchalVitestSession(): ArchalVitestSession | undefined {
  const wiring = findInstalled()?.wiring;
  if (!wiring) return undefined;
  const { clones, origins } = wiring;
  return {
    services: clones.map(({ name, seed }) => ({ name, mode: 'route', seed, baseUrl: origins[name] as string })),
    resolvedRuntime: {
      resolvedServices: clones.map(({ name }) => name),
      resolvedSeeds: Object.fromEntries(clones.map(({ name, seed }) => [name, seed])),
    },
  };
}
