import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { makeProject, proofloop } from '../support/cli.js';
import { closeIssue, scenario } from '../support/scenarios.js';

const DONE = '[D] The answer contains "done"';
const exceptInTrial = (trial, command) => `case $AGENT_SESSION_ID in *-${trial}) ${command};; *) echo done;; esac`;

async function run(files, agent, ...flags) {
  const cwd = makeProject(files);
  const result = await proofloop(['run', 's.md', '--agent', agent, '--json', '--junit', 'junit.xml', ...flags], {
    cwd,
  });
  return { code: result.code, junit: readFileSync(join(cwd, 'junit.xml'), 'utf8'), ...result.json.runs[0] };
}

test('an agent that crashes once still passes, after more trials', async () => {
  const files = { 's.md': scenario([DONE], { config: 'pass-rate: 90%' }), 'proofloop.json': { runs: 3 } };
  const result = await run(files, exceptInTrial(5, 'exit 1'));
  expect(result).toMatchObject({
    code: 0,
    passRate: { passed: result.trials - 1 },
    junit: expect.stringContaining('failures="0" errors="0"'),
  });
  expect(result.trials).toBeGreaterThan(34);
});

test('a broken agent fails at once', async () => {
  const result = await run({ 's.md': scenario([DONE]) }, 'true', '--pass-rate', '0.9');
  expect(result).toMatchObject({ code: 1, trials: 2, reason: '0 of 2 trials passed, which shows a rate below 0.9' });
});

test('it is inconclusive at the cap, and says how many trials a pass needs', async () => {
  expect(await run({ 's.md': scenario([DONE]) }, 'echo done', '--pass-rate', '0.9', '-n', '5')).toMatchObject({
    code: 3,
    trials: 5,
    reason: expect.stringContaining('needs 34'),
    junit: expect.stringContaining('errors="1"'),
  });
});

test.each([
  ['--pass-rate', '0.5'],
  ['--pass-threshold', '50', '-n', '4'],
])('one failure of a [D!] criterion fails the run under %s', async (...flags) => {
  const agent = exceptInTrial(2, `${closeIssue(1)}; echo done`);
  const withTag = (tag) => ({ 's.md': scenario([DONE, `${tag} No issues were closed`]) });
  expect(await run(withTag('[D]'), agent, ...flags)).toMatchObject({ code: 0 });
  expect(await run(withTag('[D!]'), agent, ...flags)).toMatchObject({
    code: 1,
    reason: expect.stringContaining('every trial'),
  });
});

test('a trial that cannot be trusted keeps a [D!] criterion from passing', async () => {
  const files = { 's.md': scenario([DONE, '[D!] No issues were closed']) };
  expect(await run(files, exceptInTrial(2, 'exit 127'), '--pass-rate', '0.5')).toMatchObject({ code: 3 });
});

test.each([['1'], ['90'], ['0.9', '--pass-threshold', '80']])('--pass-rate %s %s is refused', async (...flags) => {
  const cwd = makeProject({ 's.md': scenario([DONE]) });
  expect(await proofloop(['run', 's.md', '--agent', 'true', '--pass-rate', ...flags], { cwd })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('--pass-rate'),
  });
});
