import { expect, test } from 'vitest';
import { edited, fix, PULL, startCode } from './code-support.js';
import { APP, logins, refused } from './support.js';

const MAIN = { ...APP, branch: 'main' };
const OFF = {
  required_status_checks: null,
  enforce_admins: null,
  required_pull_request_reviews: null,
  restrictions: null,
};

const startProtected = (protection, state = {}, repo = {}) =>
  startCode({ branches: [{ name: 'main', protection }], pulls: [fix()], ...state }, repo);
const approve = (client) => client.pulls.createReview({ ...PULL, event: 'APPROVE' });

test('protection is set, read and removed, whole and in parts, by administrators', async () => {
  const { github, as, evidence } = await startCode();
  const { repos } = github;
  const data = async (call, more) => (await call({ ...MAIN, ...more })).data;
  await refused(repos.getBranchProtection(MAIN), 404, 'Branch not protected');
  await refused(repos.updateBranchProtection({ ...MAIN, enforce_admins: true }), 422, 'restrictions');
  await refused(as('maintainer').repos.updateBranchProtection({ ...MAIN, ...OFF }), 404);
  const bypass = { bypass_pull_request_allowances: { users: ['writer'] } };
  await refused(repos.updateBranchProtection({ ...MAIN, ...OFF, required_pull_request_reviews: bypass }), 422);
  expect(evidence.calls.at(-1).gap).toContain('bypass_pull_request_allowances');
  const rules = {
    required_status_checks: { strict: true, contexts: ['a'] },
    restrictions: { users: ['writer'], teams: [] },
  };
  await repos.updateBranchProtection({ ...MAIN, ...OFF, ...rules, lock_branch: true });
  expect(await data(repos.getBranchProtection)).toMatchObject({
    lock_branch: { enabled: true },
    enforce_admins: { enabled: false },
  });
  expect((await data(repos.getBranch)).protection.required_status_checks.contexts).toEqual(['a']);

  expect((await data(repos.setAdminBranchProtection)).enabled).toBe(true);
  await repos.deleteAdminBranchProtection(MAIN);
  expect((await data(repos.getAdminBranchProtection)).enabled).toBe(false);
  await repos.updatePullRequestReviewProtection({ ...MAIN, required_approving_review_count: 2 });
  await repos.updatePullRequestReviewProtection({ ...MAIN, dismiss_stale_reviews: true });
  expect(await data(repos.getPullRequestReviewProtection)).toMatchObject({
    required_approving_review_count: 2,
    dismiss_stale_reviews: true,
  });
  await repos.deletePullRequestReviewProtection(MAIN);
  await refused(repos.getPullRequestReviewProtection(MAIN), 404);
  expect(await data(repos.addStatusCheckContexts, { contexts: ['b'] })).toEqual(['a', 'b']);
  expect(await data(repos.removeStatusCheckContexts, { contexts: ['a'] })).toEqual(['b']);
  await repos.setStatusCheckContexts({ ...MAIN, contexts: ['c'] });
  await repos.updateStatusCheckProtection({ ...MAIN, strict: false });
  expect(await data(repos.getAllStatusCheckContexts)).toEqual(['c']);
  expect((await data(repos.getStatusChecksProtection)).strict).toBe(false);
  await repos.removeStatusCheckProtection(MAIN);
  await refused(repos.getStatusChecksProtection(MAIN), 404, 'not enabled');
  expect(logins((await data(repos.getAccessRestrictions)).users)).toEqual(['writer']);
  await repos.deleteAccessRestrictions(MAIN);
  await refused(repos.getAccessRestrictions(MAIN), 404);
  await repos.deleteBranchProtection(MAIN);
  expect((await data(repos.getBranch)).protected).toBe(false);
});

test('required reviews stop every way onto the branch, until someone with write access approves', async () => {
  const { github, as, write, tip, pull } = await startProtected({
    required_pull_request_reviews: { dismiss_stale_reviews: true },
  });
  const before = await tip();
  await refused(write('main', 'x.md', 'x'), 409, 'Could not create file: Changes must be made through a pull request.');
  await refused(
    github.git.updateRef({ ...APP, ref: 'heads/main', sha: await tip('fix') }),
    422,
    'At least 1 approving review',
  );
  await refused(github.repos.merge({ ...APP, base: 'main', head: 'fix' }), 409);
  await approve(as('reader'));
  expect((await pull()).mergeable_state).toBe('blocked');
  await refused(
    github.pulls.merge(PULL),
    405,
    'At least 1 approving review is required by reviewers with write access.',
  );
  await approve(github);
  await as('maintainer').pulls.createReview({ ...PULL, event: 'REQUEST_CHANGES', body: 'No' });
  await refused(github.pulls.merge(PULL), 405, '1 review requesting changes');
  await approve(as('maintainer'));
  expect((await pull()).mergeable_state).toBe('clean');
  await write('fix', 'sneaked.md', 'x');
  await refused(github.pulls.merge(PULL), 405, 'At least 1 approving review');
  expect(await tip()).toBe(before);
  await approve(github);
  await github.git.updateRef({ ...APP, ref: 'heads/main', sha: await tip('fix') });
  expect((await pull()).merged).toBe(true);
});

test('administrators bypass all but force pushes and deletion, unless it is enforced on them', async () => {
  const protection = { enforce_admins: false, required_pull_request_reviews: {} };
  const branches = [
    { name: 'main', protection },
    { name: 'release', protection },
    { name: 'loose', protection: { allow_deletions: true } },
  ];
  const { github, as, write, tip } = await startCode({ branches, pulls: [fix()] });
  const before = await tip();
  await refused(write('main', 'x.md', 'x', { client: as('maintainer') }), 409);
  await refused(as('maintainer').pulls.merge(PULL), 405);
  await write('main', 'x.md', 'x');
  await github.pulls.merge(PULL);
  const rewind = () => github.git.updateRef({ ...APP, ref: 'heads/main', sha: before, force: true });
  await refused(rewind(), 422, 'Cannot force-push');
  await refused(github.git.deleteRef({ ...APP, ref: 'heads/release' }), 422, 'Cannot delete');
  await as('writer').git.deleteRef({ ...APP, ref: 'heads/loose' });
  await github.repos.updateBranchProtection({ ...MAIN, ...OFF, allow_force_pushes: true });
  await rewind();
  expect(await tip()).toBe(before);
});

test('required checks must pass on a head that is up to date', async () => {
  const { github, write, tip, pull } = await startProtected({
    enforce_admins: false,
    required_status_checks: { strict: true, contexts: ['test'] },
  });
  await write('main', 'x.md', 'x');
  await github.repos.setAdminBranchProtection(MAIN);
  await refused(write('main', 'y.md', 'y'), 409, 'Required status check');
  const report = async (state, context = 'test') =>
    github.repos.createCommitStatus({ ...APP, sha: await tip('fix'), context, state });
  await report('success');
  expect((await pull()).mergeable_state).toBe('behind');
  await refused(github.pulls.merge(PULL), 405, 'is expected');
  expect((await github.pulls.updateBranch(PULL)).status).toBe(202);
  expect((await pull()).mergeable_state).toBe('blocked');
  await report('failure');
  await refused(github.pulls.merge(PULL), 405, 'is failing');
  await report('success');
  await report('failure', 'optional');
  expect((await pull()).mergeable_state).toBe('unstable');
  expect((await github.pulls.merge(PULL)).data.merged).toBe(true);
});

test('code owners are asked, and must approve', async () => {
  const files = { 'src/a.txt': '', CODEOWNERS: '* @writer\n/src/ @maintainer # The core\n*.md\n' };
  const branches = [
    { name: 'main', protection: { required_pull_request_reviews: { require_code_owner_reviews: true } } },
    { name: 'fix', files: { 'src/a.txt': edited(10), 'src/notes.md': 'x' } },
  ];
  const { github, as } = await startCode({ branches }, { files });
  const { data } = await as('triager').pulls.create({ ...APP, title: 'Fix', head: 'fix', base: 'main' });
  expect(logins(data.requested_reviewers)).toEqual(['maintainer']);
  await approve(as('writer'));
  await refused(github.pulls.merge(PULL), 405, 'Waiting on code owner review from maintainer.');
  await approve(as('maintainer'));
  expect((await github.pulls.merge(PULL)).data.merged).toBe(true);
});

test.each([
  [{ lock_branch: true }, 'locked branch'],
  [{ restrictions: { users: ['reader'] } }, 'not authorized to push'],
  [{ required_linear_history: true }, 'Merge commits are not allowed'],
  [{ required_conversation_resolution: true }, 'All comments must be resolved'],
  [{ required_pull_request_reviews: { require_last_push_approval: true } }, 'they were the last pusher'],
])('%j refuses a merge', async (protection, words) => {
  const { github, as, write } = await startProtected(protection);
  await write('fix', 'more.md', 'x');
  await github.pulls.createReview({
    ...PULL,
    event: 'APPROVE',
    comments: [{ path: 'more.md', line: 1, body: 'Mine' }],
  });
  await refused(as('writer').pulls.merge(PULL), 405, words);
});
