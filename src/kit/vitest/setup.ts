// vitest runs this before each test file.
import { dirname } from 'node:path';
import { beforeAll, beforeEach, expect } from 'vitest';
import type { CheckResult } from '../../model/check.js';
import { formatProblem } from '../../model/errors.js';
import type { Finding } from '../../model/run.js';
import { install } from './install.js';
import { SETTINGS_VARIABLE, type Settings } from './options.js';
import type { TestEnding } from './test-worlds.js';

const FRESH_WORLD_NOTE =
  "An earlier test changed the clones, and this one started without those changes. If it needs them, make them in beforeAll, call shareClones() in this file, or set isolation: 'file'.";

function expectPassed({ name, status, detail, records = [] }: CheckResult): void {
  expect(status, [`${name}: ${detail}`, ...records].join('\n  ')).toBe('passed');
}

function ownError(name: string, message: string): Error {
  // Our own lines would only hide the message.
  return Object.assign(new Error(message), { name, stack: `${name}: ${message}` });
}

function failOn(gaps: Finding[]): void {
  if (gaps.length === 0) return;
  const heading = "a clone could not answer as the real service would. That is proofloop's fault, not your code's.";
  throw ownError('ProofloopGap', [heading, ...gaps.map(formatProblem)].join('\n'));
}

/** What may be behind a failure that the test itself cannot explain. */
function notesOn({ obstacles, missedChanges }: TestEnding): string[] {
  const notes = obstacles.map(({ cause }) => cause);
  return missedChanges ? [...notes, FRESH_WORLD_NOTE] : notes;
}

const settings = process.env[SETTINGS_VARIABLE] as string;
const { options, cwd }: Settings = JSON.parse(settings);
const { testPath } = expect.getState();
const { link } = install(settings, testPath ? dirname(testPath) : cwd, expectPassed);
link.call('beginFile', options.isolation === 'file' ? 'at-once' : 'none');

/** Gaps that their own test cannot show, since it is skipped or is expected to fail. */
const unshownGaps: Finding[] = [];

// What beforeAll returns runs after every afterAll, whatever order of hooks is configured.
beforeAll(() => () => failOn([...unshownGaps, ...link.call('takeGaps')]));

beforeEach(({ task, onTestFinished }) => {
  link.call('beginTest');
  onTestFinished(() => {
    const ending = link.call('endTest');
    const { result } = task;
    const isSkipped = result?.state === 'skip' || Reflect.get(result ?? {}, 'pending');
    if (task.fails || isSkipped) unshownGaps.push(...ending.gaps);
    else failOn(ending.gaps);
    const [error] = result?.state === 'fail' ? (result.errors ?? []) : [];
    if (error)
      error.message += notesOn(ending)
        .map((note) => `\nproofloop: ${note}`)
        .join('');
  });
});
