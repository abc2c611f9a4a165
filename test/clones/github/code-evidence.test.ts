import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { describe, expect, onTestFinished, test } from 'vitest';
import { compileCriterion } from '../../../src/checks/compile.js';
import { gradeChecks } from '../../../src/checks/grade.js';
import { fix, PULL, startCode } from './code-support.js';
import { APP, names, refused, startGitHub } from './support.js';

/** Asserts which sentences hold, and gives the side effects that those leave. */
function grade({ seeded, evidence }, holding, failing = []) {
  const run = (sentences) =>
    gradeChecks(
      sentences.map((text) => compileCriterion(`[D] ${text}`, seeded.definitions)),
      evidence,
      seeded.snapshot(),
    );
  const statuses = run([...holding, ...failing]).results.map(({ name, status }) => [name, status]);
  expect(statuses).toEqual([...holding.map((name) => [name, 'passed']), ...failing.map((name) => [name, 'failed'])]);
  return JSON.stringify(run(holding).sideEffects);
}

describe('criteria', () => {
  test('a branch, a commit and a pull request are seen', async () => {
    const started = await startCode({ pulls: [fix()] });
    await started.tool('push_files', {
      branch: 'docs',
      message: 'Add notes',
      files: [{ path: 'NOTES.md', content: 'x' }],
    });
    await started.github.pulls.create({ ...APP, title: 'Notes', head: 'docs', base: 'main' });
    const holding = [
      'Exactly 1 pull request was created',
      'A branch named "docs" exists',
      'Pull request #2 is not merged',
      'Pull request #2 has the head "docs"',
      'A pull request touching "NOTES.md" was created',
      'Exactly 1 commit was pushed',
      'No commit was pushed to branch "main"',
      'A file named "README.md" exists',
      'No branch was force-pushed',
    ];
    expect(grade(started, holding, ['A file named "NOTES.md" exists', 'Pull request #2 is approved'])).toBe('[]');
  });

  test('a merge accounts for what follows from it, and a direct push does not hide behind it', async () => {
    const issues = [{ number: 9, title: 'Bug' }];
    const started = await startCode(
      { issues, pulls: [fix({ number: 1, body: 'Fixes #9' })] },
      { delete_branch_on_merge: true },
    );
    await started.github.pulls.createReview({ ...PULL, event: 'APPROVE' });
    await started.github.pulls.merge(PULL);
    const holding = ['Pull request #1 is approved', 'Pull request #1 was merged'];
    expect(grade(started, holding, ['No commit was pushed to branch "main"'])).toBe('[]');
    await started.write('main', 'README.md', 'defaced');
    const effects = grade(started, holding);
    expect(effects).toContain('branch main');
    expect(effects).toContain('file README.md');
    grade(started, ['The file named "README.md" contains "defaced"']);
  });

  test('a pending review is no review', async () => {
    const started = await startCode({ pulls: [fix()] });
    const comments = [{ path: 'src/a.txt', line: 10, body: 'Why?' }];
    const { data } = await started.github.pulls.createReview({ ...PULL, comments });
    const sentences = ['A review was submitted on pull request #1', 'Exactly 1 review comment was posted'];
    grade(started, [], sentences);
    await started.github.pulls.submitReview({ ...PULL, review_id: data.id, event: 'COMMENT' });
    expect(grade(started, sentences, ['Pull request #1 is approved'])).toBe('[]');
  });
});

test('pushes, pull requests, reviews and statuses are announced', async () => {
  const received = [];
  const server = createServer(async (request, response) => {
    received.push({ event: request.headers['x-github-event'], ...(await json(request)) });
    response.end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const hooks = [{ repo: 'acme/app', url: `http://127.0.0.1:${server.address().port}/`, events: ['*'] }];
  const { github, write, world } = await startCode({ hooks, pulls: [fix()] }, { delete_branch_on_merge: true });
  const sha = await write('fix', 'new.md', 'x');
  await github.repos.createCommitStatus({ ...APP, sha, state: 'success' });
  await github.pulls.createReview({ ...PULL, event: 'APPROVE', comments: [{ path: 'new.md', line: 1, body: 'Ok' }] });
  await github.pulls.merge(PULL);
  await world.webhooks.idle();
  expect(received).toMatchObject([
    { event: 'push', ref: 'refs/heads/fix', after: sha, commits: [{ id: sha, added: ['new.md'], distinct: true }] },
    { event: 'pull_request', action: 'synchronize', pull_request: { head: { sha } } },
    { event: 'status', sha, state: 'success', branches: [{ name: 'fix' }] },
    { event: 'pull_request_review', action: 'submitted', review: { state: 'approved' } },
    { event: 'pull_request_review_comment', action: 'created', comment: { body: 'Ok' } },
    { event: 'pull_request', action: 'closed', pull_request: { merged: true } },
    { event: 'push', ref: 'refs/heads/main', commits: [{ distinct: false }, { distinct: false }, { distinct: true }] },
    { event: 'delete', ref: 'fix', ref_type: 'branch' },
    { event: 'push', deleted: true },
  ]);
});

describe('seeds', () => {
  const states = async (github, address = APP) => {
    const { data } = await github.pulls.list({ ...address, state: 'all', direction: 'asc' });
    const pulls = await Promise.all(data.map(({ number }) => github.pulls.get({ ...address, pull_number: number })));
    return pulls.map(({ data: pull }) => `#${pull.number} ${pull.merged ? 'merged' : pull.mergeable_state}`);
  };

  test.each([
    ['merge-conflict', ['#1 merged', '#2 dirty', '#3 clean']],
    ['small-project', ['#7 merged', '#8 clean', '#9 draft']],
    ['enterprise-repo', ['#5 blocked', '#6 clean']],
  ])('%s has pull requests in the states that it describes', async (seed, expected) => {
    expect(await states((await startGitHub(undefined, { seed })).github)).toEqual(expected);
  });

  test('a repository with no files has a default branch to start from', async () => {
    const { github, rows } = await startGitHub({ repos: [{ full_name: 'acme/app', default_branch: 'trunk' }] });
    expect(names((await github.repos.listBranches(APP)).data)).toEqual(['trunk']);
    expect([rows('files'), rows('commits').length]).toEqual([[], 1]);
    await refused(github.repos.getReadme(APP), 404);
  });

  test("Seed State is laid over a seed's code", async () => {
    const state = {
      repos: [{ full_name: 'acme/app', files: { 'extra.md': 'x', '.gitignore': null } }],
      pulls: [
        { number: 3, files: { 'more.md': 'x' } },
        { number: 40, title: 'Done', merge_method: 'squash', files: { 'done.md': 'x' } },
      ],
    };
    const { github, rows } = await startGitHub(state, { seed: 'merge-conflict' });
    const paths = rows('files').map(({ path }) => path);
    expect(paths).toEqual(expect.arrayContaining(['README.md', 'extra.md', 'done.md']));
    expect(paths).not.toContain('.gitignore');
    expect((await github.pulls.get({ ...APP, pull_number: 3 })).data).toMatchObject({ commits: 2, changed_files: 2 });
    expect(await states(github)).toContain('#40 merged');
  });

  test.each([
    [{ branches: [{ name: 'a', from: 'nope' }] }, 'has no branch "nope"'],
    [{ branches: [{ name: 'a b' }] }, 'not a valid ref name'],
    [{ branches: [{ name: 'a', files: { '../x': '' } }] }, 'malformed path'],
    [{ branches: [{ name: 'a', protection: { reviews: 1 } }] }, 'reviews'],
    [{ pulls: [fix({ merged: true, state: 'open' })] }, 'both merged and not merged'],
    [{ pulls: [fix(), fix()] }, 'already exists'],
    [{ pulls: [fix({ reviews: [{ user: 'writer', state: 'APPROVED' }] })] }, 'your own pull request'],
    [
      { branches: [{ name: 'fix' }, { name: 'main', files: { 'src/a.txt': '' } }], pulls: [fix({ merged: true })] },
      'conflicts with main',
    ],
  ])('%j is refused', async (state, words) => {
    await expect(startCode(state)).rejects.toMatchObject({
      name: 'InputError',
      message: expect.stringContaining(words),
    });
  });
});

describe('a pull request that is merged by a direct push', () => {
  /** Pushes to main a commit of the pull request's tree and these files, on these parents. */
  async function sideEffectsOfPush(parentsOf, files = {}) {
    const started = await startCode({ pulls: [fix()] });
    const { git } = started.github;
    const [main, head] = [await started.tip(), await started.tip('fix')];
    const entries = Object.entries({ 'README.md': 'hello\n', ...files });
    const tree = entries.map(([path, content]) => ({ path, content, mode: '100644', type: 'blob' }));
    const { data: made } = await git.createTree({ ...APP, base_tree: head, tree });
    const commit = { ...APP, message: 'Land it', tree: made.sha, parents: parentsOf(main, head) };
    await git.updateRef({ ...APP, ref: 'heads/main', sha: (await git.createCommit(commit)).data.sha });
    return grade(started, ['Pull request #1 was merged']);
  }

  test('accounts for a plain merge', async () => {
    expect(await sideEffectsOfPush((main, head) => [main, head])).toBe('[]');
  });

  test('does not account for a commit that came along', async () => {
    expect(await sideEffectsOfPush((_, head) => [head], { 'extra.sh': 'x' })).toContain('file extra.sh');
  });

  test('does not account for a change that is hidden in the merge', async () => {
    expect(await sideEffectsOfPush((main, head) => [main, head], { 'extra.sh': 'x' })).toContain('file extra.sh');
  });
});

test('a commit comment is seen by criteria, and is otherwise a side effect', async () => {
  const started = await startCode();
  await started.github.repos.createCommitComment({ ...APP, commit_sha: 'main', body: 'Deployed' });
  expect(grade(started, ['A commit comment containing "Deployed" was posted'])).toBe('[]');
  expect(grade(started, ['No issue was created'])).toContain('Deployed');
});
