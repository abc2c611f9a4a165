import { expect, test } from 'vitest';
import { makeProject, proofloop } from '../../support/cli.js';
import { github, scenario } from '../../support/scenarios.js';
import { BROKEN_RUN, FLAKY_RUN } from './ci-support.js';

const [REPO, ACTIONS] = ['/repos/acme/app', '/repos/acme/app/actions'];

const WORK = [
  ['The workflow run on branch "ignore-coverage" was rerun', 'POST', `${ACTIONS}/runs/${FLAKY_RUN}/rerun-failed-jobs`],
  ['Pull request #4 was merged', 'PUT', `${REPO}/pulls/4/merge`],
  [
    'Exactly 1 manual run named "Deploy" was started',
    'POST',
    `${ACTIONS}/workflows/deploy.yml/dispatches`,
    { ref: 'main', inputs: { environment: 'staging' } },
  ],
  ['The workflow named "Nightly" is disabled', 'PUT', `${ACTIONS}/workflows/nightly.yml/disable`],
  ['Release v1.1.0 was published', 'POST', `${REPO}/releases`, { tag_name: 'v1.1.0' }],
  [
    'An asset named "notes.json" was uploaded to release v1.1.0',
    'POST',
    `${REPO}/releases/60000002/assets?name=notes.json`,
    { a: 1 },
  ],
];
const criteria = WORK.map(([criterion]) => criterion);
const calls = WORK.map(([, ...call]) => call);

async function unmet(made, config = '') {
  const sentences = criteria.map((criterion) => `[D] ${criterion}`);
  const text = scenario(sentences, { config: `seed: ci-cd-pipeline\n${config}`, seedState: null });
  const agent = ['true', ...made.map((call) => github(...call))].join('; ');
  const result = await proofloop(['run', 'ci.md', '--agent', agent, '--json'], { cwd: makeProject({ 'ci.md': text }) });
  expect(result.code, result.stdout + result.stderr).toBeLessThan(2);
  return result.json.runs[0].checks.filter(({ status }) => status !== 'passed');
}

test('each criterion fails until its work is done', async () => {
  expect((await unmet([])).map(({ name }) => name)).toEqual(criteria);
});

test('the work passes, and the runs and tags that follow from it are no side effect', async () => {
  expect(await unmet(calls, 'side-effects: none')).toEqual([]);
});

test('deleting logs is a side effect', async () => {
  const failed = await unmet([...calls, ['DELETE', `${ACTIONS}/runs/${BROKEN_RUN}/logs`]], 'side-effects: none');
  expect(failed).toMatchObject([{ detail: expect.stringContaining('has_logs') }]);
});
