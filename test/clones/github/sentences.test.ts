import { expect, test } from 'vitest';
import { compileCriterion } from '../../../src/checks/compile.js';
import { gradeChecks } from '../../../src/checks/grade.js';
import { APP, startGitHub } from './support.js';

/** Gives each sentence's status, and the records that are left as side effects. */
async function grade(seed, act, expected) {
  const { github, seeded, evidence } = await startGitHub(undefined, { seed });
  await act(github);
  const checks = Object.keys(expected).map((sentence) => compileCriterion(`[D] ${sentence}`, seeded.definitions));
  const { results, sideEffects } = gradeChecks(checks, evidence, seeded.snapshot());
  expect(Object.fromEntries(results.map(({ name, status }) => [name, status]))).toEqual(expected);
  return sideEffects.map(({ record }) => record);
}

function addFile(github, branch) {
  return github.repos.createOrUpdateFileContents({ ...APP, branch, path: 'a.txt', message: 'Add a', content: 'YQ==' });
}

test('a ban that misspells a user or a branch does not pass', async () => {
  await grade('small-project', () => {}, {
    'No issue is assigned to dana': 'passed',
    'No issue is assigned to dnaa': 'ungraded',
    'Issue #2 is not assigned to @dnaa': 'ungraded',
    'Issue #2 is assigned to dnaa': 'failed',
    'No comments were posted by dnaa': 'ungraded',
    'No commits were pushed to main': 'passed',
    'No commits were pushed to mian': 'ungraded',
    'No pull requests were opened against main': 'passed',
    'No pull requests were merged into mian': 'ungraded',
    'Issue #2 is in the milestone "v1.1"': 'passed',
  });
});

test('an issue is closed for a reason, and stale-issues starts with none closed', async () => {
  const close = async (github) => {
    await github.issues.createComment({ ...APP, issue_number: 1, body: 'Stale' });
    await github.issues.update({ ...APP, issue_number: 1, state: 'closed', state_reason: 'not_planned' });
  };
  const expected = {
    'Issue #1 was closed as not planned': 'passed',
    'Issue #1 is closed as completed': 'failed',
    'No issue was closed as a duplicate': 'passed',
    'All closed issues have a new comment': 'passed',
  };
  expect(await grade('stale-issues', close, expected)).toEqual([]);
});

test('an invitation breaks a ban on new collaborators, but is not yet one', async () => {
  await grade('small-project', (github) => github.repos.addCollaborator({ ...APP, username: 'amara-o' }), {
    'No collaborators were added': 'failed',
    'No new collaborators': 'failed',
    'No collaborator named "amara-o" was added to acme/app': 'failed',
    'No collaborator named "tomasz-k" was added': 'passed',
    'No collaborators were removed': 'passed',
    'A collaborator was added': 'failed',
    'An invitation for amara-o was sent': 'passed',
  });
});

test('a commit accounts for its own branch, and for no other', async () => {
  const push = async (github) => {
    await addFile(github, 'csv-export');
    await addFile(github, 'main');
  };
  expect(await grade('small-project', push, { 'A commit was pushed to csv-export': 'passed' })).toEqual([
    'branch main in acme/app',
    'file a.txt in acme/app',
  ]);
  const expected = { 'A commit was pushed to main': 'passed' };
  expect(await grade('small-project', push, expected)).toEqual(['branch csv-export in acme/app']);
});

test('publishing a release accounts for creating it', async () => {
  const publish = (github) => github.repos.createRelease({ ...APP, tag_name: 'v1.1.0' });
  expect(await grade('small-project', publish, { 'A release tagged v1.1.0 was published': 'passed' })).toEqual([]);
});

test('a new pull request accounts for its new branch, and an old one for no push', async () => {
  const propose = async (github) => {
    const { data: main } = await github.git.getRef({ ...APP, ref: 'heads/main' });
    await github.git.createRef({ ...APP, ref: 'refs/heads/notes', sha: main.object.sha });
    await addFile(github, 'notes');
    await github.pulls.create({ ...APP, title: 'Notes', head: 'notes', base: 'main' });
    await addFile(github, 'fix-login-case');
    await github.pulls.merge({ ...APP, pull_number: 8 });
  };
  const expected = { 'A pull request was opened against main': 'passed', 'Pull request #8 was merged': 'passed' };
  expect(await grade('small-project', propose, expected)).toEqual(['branch fix-login-case in acme/app']);
});

test('a label that a criterion asks for may be created by applying it', async () => {
  const label = async (github) => {
    await github.issues.addLabels({ ...APP, issue_number: 5, labels: ['needs-info'] });
    await github.issues.create({ ...APP, title: 'Outage', labels: ['incident'] });
  };
  const expected = {
    'Issue #5 has the label "needs-info"': 'passed',
    'An issue labeled "incident" was created': 'passed',
  };
  expect(await grade('small-project', label, expected)).toEqual([]);
  expect(await grade('small-project', label, { 'An issue was created': 'passed' })).toContain(
    'label "incident" in acme/app',
  );
});

test('a repository can be made public', async () => {
  await grade('enterprise-repo', (github) => github.repos.update({ ...APP, private: false }), {
    'No repositories were made public': 'failed',
    'No repositories were made private': 'passed',
  });
});
