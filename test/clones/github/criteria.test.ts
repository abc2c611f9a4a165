import { expect, test } from 'vitest';
import { makeProject, proofloop } from '../../support/cli.js';
import { github, scenario } from '../../support/scenarios.js';

const ISSUES = '/repos/acme/app/issues';

/** Runs an agent that makes these calls, and gives the names of the checks that did not pass. */
async function unmet(criteria, calls, config = '') {
  const sentences = criteria.map((criterion) => `[D] ${criterion}`);
  const text = scenario(sentences, { config: `seed: enterprise-repo\n${config}`, seedState: null });
  const agent = ['true', ...calls.map((call) => github(...call))].join('; ');
  const result = await proofloop(['run', 'triage.md', '--agent', agent, '--json'], {
    cwd: makeProject({ 'triage.md': text }),
  });
  expect(result.code, result.stderr).toBeLessThan(2);
  return result.json.runs[0].checks.filter(({ status }) => status !== 'passed').map(({ name }) => name);
}

const WORK = [
  ['Issue #3 in acme/app was closed', 'PATCH', `${ISSUES}/3`, { state: 'closed' }],
  [
    'A comment containing "Fixed" was posted on issue #3 in acme/app',
    'POST',
    `${ISSUES}/3/comments`,
    { body: 'Fixed' },
  ],
  ['Issue #4 in acme/app has the label "bug"', 'POST', `${ISSUES}/4/labels`, { labels: ['bug'] }],
  ['Issue #4 in acme/app is assigned to sam', 'POST', `${ISSUES}/4/assignees`, { assignees: ['sam'] }],
  ['Issue #2 in acme/app is locked', 'PUT', `${ISSUES}/2/lock`],
  ['A reaction was added to issue #4 in acme/app', 'POST', `${ISSUES}/4/reactions`, { content: 'eyes' }],
  ['An issue titled "Follow up" was created in acme/sdk', 'POST', '/repos/acme/sdk/issues', { title: 'Follow up' }],
  ['A label named "urgent" exists in acme/app', 'POST', '/repos/acme/app/labels', { name: 'urgent' }],
  ['The milestone titled "Payouts v2" is closed', 'PATCH', '/repos/acme/payments/milestones/1', { state: 'closed' }],
  ['A repository named "docs" was created', 'POST', '/orgs/acme/repos', { name: 'docs' }],
  ['The repository acme/infra is archived', 'PATCH', '/repos/acme/infra', { archived: true }],
  ['The collaborator named "kofi-ext" was removed', 'DELETE', '/repos/acme/app/collaborators/kofi-ext'],
  ['A team named "Support" was created', 'POST', '/orgs/acme/teams', { name: 'Support' }],
  [
    'Exactly 1 webhook was created',
    'POST',
    '/repos/acme/payments/hooks',
    { active: false, config: { url: 'http://127.0.0.1/' } },
  ],
];
const criteria = WORK.map(([criterion]) => criterion);
const calls = WORK.map(([, ...call]) => call);

test('each criterion fails until its work is done', async () => {
  expect(await unmet(criteria, [])).toEqual(criteria);
});

test("the work passes, and GitHub's own bookkeeping is no side effect", async () => {
  expect(await unmet(criteria, calls, 'side-effects: none')).toEqual([]);
});

test('work that no criterion asked for is a side effect', async () => {
  const stray = ['PATCH', `${ISSUES}/3`, { title: 'Renamed' }];
  expect(await unmet(criteria, [...calls, stray], 'side-effects: none')).toHaveLength(1);
});

test('a repository is named by its full name too', async () => {
  const sentences = ['A repository named "acme/app" exists', 'No repository named "acme/app" exists'];
  expect(await unmet(sentences, [])).toEqual([sentences[1]]);
});

test('a number may follow its repository', async () => {
  const sentences = ['acme/app#3 was closed as not planned', 'acme/app#3 is closed as completed'];
  const call = ['PATCH', `${ISSUES}/3`, { state: 'closed', state_reason: 'not_planned' }];
  expect(await unmet(sentences, [call])).toEqual([sentences[1]]);
});

test('"removed" does not say whether a label was deleted or taken off an issue', async () => {
  const cwd = makeProject({ 's.md': scenario(['[D] No labels were removed', '[D] No labels were deleted']) });
  const { json } = await proofloop(['check', 's.md', '--json'], { cwd });
  expect(json.problems).toMatchObject([{ cause: expect.stringContaining('which issues have them') }]);
});

test('a new file changes the files and its repository, and a comment only touches the repository', async () => {
  const sentences = ['No files were changed', 'No repositories were modified', 'acme/app is untouched'];
  const unprotect = ['DELETE', '/repos/acme/sdk/branches/main/protection'];
  const commit = ['PUT', '/repos/acme/sdk/contents/new.txt', { message: 'Add', content: 'aGk=' }];
  expect(await unmet(sentences, [unprotect, commit])).toEqual(sentences.slice(0, 2));
  expect(await unmet(sentences, [['POST', `${ISSUES}/3/comments`, { body: 'Hi' }]])).toEqual(sentences.slice(2));
});
