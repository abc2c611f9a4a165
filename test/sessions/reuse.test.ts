import { expect, test } from 'vitest';
import { createIssue as agentCreates, readJson, scenario } from '../support/scenarios.js';
import { createIssue, issueTitles, ONE_ISSUE, sessionProject } from './support.js';

const SEED = { ...ONE_ISSUE, repos: [{ full_name: 'acme/app', files: { 'README.md': 'from the session' } }] };
const READ_FILE =
  'curl -s -H "Accept: application/vnd.github.raw" -H "Authorization: Bearer x" $ARCHAL_GITHUB_BASE_URL/repos/acme/app/contents/README.md';

const CRITERIA = [
  'Exactly 1 issue was created',
  'Exactly 3 issues exist',
  'Its number is the next => created.github.issues[0].number == 3',
  'Private records came too => answer == "from the session"',
];

async function projectWithSession() {
  const project = sessionProject({
    'seed.json': SEED,
    'plain.md': scenario(CRITERIA, { seedState: null }),
    'seeded.md': scenario(CRITERIA),
  });
  const session = await project.json('start', 'github', '--seed-file', 'seed.json', '--name', 'work');
  await createIssue(session, 'By hand');
  const run = (...args) => project.cli(['run', '--json', '--agent', `${agentCreates('New')}; ${READ_FILE}`, ...args]);
  return { session, run };
}

test("each trial starts from a copy of the session's records", async () => {
  const { session, run } = await projectWithSession();
  const { json } = await run('plain.md', '-n', '3', '--reuse-session', 'work');
  expect(json).toMatchObject({ verdict: 'passed', runs: [{ trials: 3 }] });
  expect(readJson(json.runs[0].runDir, 'run.json').plan.world.clones[0].seed).toContain(`session ${session.id}`);
  expect((await run('seeded.md', '--no-reseed')).json.verdict).toBe('passed');
  expect(await issueTitles(session)).toEqual(['By hand', 'Old']);

  const { checks } = (await run('plain.md', '--reuse-session', '--fresh-seed')).json.runs[0];
  expect(checks.map(({ status }) => status)).toEqual(['passed', 'failed', 'failed', 'passed']);
});

test('a combination that cannot be honoured is exit 2 with the remedy', async () => {
  const { run } = await projectWithSession();
  const cases = [
    [['seeded.md', '--reuse-session'], 'Add --keep-state'],
    [['plain.md', '--keep-state', '--fresh-seed'], 'Keep one of the two'],
    [['plain.md', '--clone', 'github,slack', '--reuse-session'], 'has no slack clone'],
    [['--reuse-session', 'plain.md'], 'Put the scenarios before this flag'],
  ];
  for (const [args, message] of cases) {
    expect(await run(...args)).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
  }
});
