import { describe, expect, test } from 'vitest';
import { edited, fix, PULL, startCode, TEXT } from './code-support.js';
import { APP, logins, names, numbers, refused } from './support.js';

const FIX_BRANCH = { name: 'fix', files: { 'src/a.txt': edited(10) } };

describe('opening and editing', () => {
  test('a pull request is created, refused as GitHub refuses, and follows its head', async () => {
    const { github, write, pull, tip, origin } = await startCode({
      branches: [FIX_BRANCH, { name: 'same' }],
      issues: [{ title: 'Old' }],
    });
    const create = (more) => github.pulls.create({ ...APP, title: 'Fix', head: 'fix', base: 'main', ...more });
    await refused(create({ head: 'nope' }), 422, '"field":"head"');
    await refused(create({ base: 'nope' }), 422, '"field":"base"');
    await refused(create({ head: 'same' }), 422, 'No commits between main and same');
    await refused(create({ title: undefined }), 422, 'title');
    const { data: tree } = await github.git.getTree({ ...APP, tree_sha: 'fix' });
    const { data: orphan } = await github.git.createCommit({ ...APP, message: 'Alone', tree: tree.sha });
    await github.git.createRef({ ...APP, ref: 'refs/heads/orphan', sha: orphan.sha });
    await refused(create({ head: 'orphan' }), 422, 'no history in common');
    const { data: made } = await create({ head: 'acme:fix' });
    expect(made).toMatchObject({ number: 2, mergeable: true, mergeable_state: 'clean', commits: 1, additions: 1 });
    await refused(create(), 422, 'A pull request already exists for acme:fix.');

    const head = await write('fix', 'new.md', 'new\n');
    await write('main', 'unrelated.md', 'x');
    const address = { ...APP, pull_number: 2 };
    expect(await pull(2)).toMatchObject({ head: { sha: head, label: 'acme:fix' }, commits: 2, changed_files: 2 });
    expect((await github.pulls.listFiles(address)).data.map(({ filename }) => filename)).toEqual([
      'new.md',
      'src/a.txt',
    ]);
    expect((await github.pulls.listCommits(address)).data.at(-1).sha).toBe(head);
    const { data: diff } = await github.pulls.get({ ...address, mediaType: { format: 'diff' } });
    expect(diff).toContain('-line 10\n+changed\n');
    expect(made.diff_url).toBe(`${origin}/acme/app/pull/2.diff`);
    expect(await (await fetch(made.diff_url)).text()).toBe(diff);
    expect(
      numbers((await github.repos.listPullRequestsAssociatedWithCommit({ ...APP, commit_sha: head })).data),
    ).toEqual([2]);
    expect((await github.repos.listPullRequestsAssociatedWithCommit({ ...APP, commit_sha: await tip() })).data).toEqual(
      [],
    );
    await refused(github.pulls.get(PULL), 404);
    expect((await create({ base: 'same', issue: 1, title: undefined })).data).toMatchObject({
      number: 1,
      title: 'Old',
    });
  });

  test('it is edited, closed and reopened, and closes with its branch', async () => {
    const { github, as, pull, write } = await startCode({
      branches: [{ name: 'next' }],
      pulls: [fix({ draft: true })],
    });
    const update = (more, client = github) => client.pulls.update({ ...PULL, ...more });
    const { data } = await update({ title: 'New', base: 'next', draft: false }, as('writer'));
    expect(data).toMatchObject({ title: 'New', base: { ref: 'next' }, draft: true });
    await refused(update({ base: 'nope' }), 422, 'was not found');
    await refused(update({ title: 'Mine' }, as('triager')), 404);
    await update({ state: 'closed' }, as('triager'));
    await refused(update({ base: 'main' }), 422, 'closed pull request');
    const head = await write('fix', 'late.md', 'x');
    expect((await pull()).changed_files).toBe(1);
    expect((await update({ state: 'open' })).data.head.sha).toBe(head);
    await github.git.deleteRef({ ...APP, ref: 'heads/fix' });
    expect(await pull()).toMatchObject({ state: 'closed', merged: false, changed_files: 2 });
    await refused(github.issues.update({ ...APP, issue_number: 1, state: 'open' }), 422, 'fix branch has been deleted');
  });

  test('lists are filtered and sorted', async () => {
    const pulls = [
      fix({ created_at: '-90d', updated_at: '-1h', comments: ['Ping'].map((body) => ({ body })) }),
      { title: 'B', head: 'b', base: 'next', created_at: '-2d' },
      { title: 'C', state: 'closed', created_at: '-1d' },
    ];
    const { github } = await startCode({ pulls });
    const list = async (more) => numbers((await github.pulls.list({ ...APP, ...more })).data);
    expect(await list()).toEqual([2, 1]);
    expect(await list({ state: 'all', sort: 'updated' })).toEqual([2, 3, 1]);
    expect(await list({ head: 'acme:fix' })).toEqual([1]);
    expect(await list({ head: 'fix' })).toEqual([2, 1]);
    expect(await list({ base: 'next' })).toEqual([2]);
    expect(await list({ sort: 'popularity', direction: 'desc' })).toEqual([1, 2]);
    expect(await list({ sort: 'long-running' })).toEqual([1]);
    expect(numbers(await github.paginate(github.pulls.list, { ...APP, state: 'all', per_page: 2 }))).toEqual([3, 2, 1]);
  });

  test('a stranger contributes through a fork', async () => {
    const { github, as, write, read, pull } = await startCode();
    const [client, owner] = [as('stranger'), 'stranger'];
    await client.repos.createFork(APP);
    const sync = async () => (await client.repos.mergeUpstream({ ...APP, owner, branch: 'main' })).data.merge_type;
    expect(await sync()).toBe('none');
    await write('main', 'one.md', '1');
    expect(await sync()).toBe('fast-forward');
    await write('main', 'gift.md', 'gift', { client, owner });
    await client.pulls.create({ ...APP, title: 'Gift', head: 'stranger:main', base: 'main' });
    expect((await github.repos.compareCommits({ ...APP, base: 'main', head: 'stranger:main' })).data.ahead_by).toBe(1);
    await write('main', 'two.md', '2');
    expect(await sync()).toBe('merge');
    await write('main', 'three.md', '3');
    await client.pulls.update({ ...PULL, maintainer_can_modify: false });
    await refused(github.pulls.updateBranch(PULL), 403);
    await client.pulls.update({ ...PULL, maintainer_can_modify: true });
    await github.pulls.updateBranch(PULL);
    expect(await pull()).toMatchObject({ commits: 3, changed_files: 1, head: { repo: { full_name: 'stranger/app' } } });
    await refused(client.pulls.merge(PULL), 404);
    await github.pulls.merge(PULL);
    expect(await read('gift.md')).toBe('gift');
  });
});

describe('merging', () => {
  const commits = [
    { message: 'One', files: { 'src/a.txt': edited(10) } },
    { message: 'Two', files: { 'b.md': 'b', 'README.md': null } },
  ];

  test.each([
    ['merge', 2, 'Merge pull request #1 from acme/fix\n\nFix line 10', 'octocat'],
    ['squash', 1, 'Fix line 10 (#1)\n\n* One\n\n* Two', 'writer'],
    ['rebase', 1, 'Two', 'writer'],
  ])('%s keeps the changes of both sides', async (merge_method, parents, message, author) => {
    const { github, write, rows, pull, tip } = await startCode({ pulls: [fix({ files: undefined, commits })] });
    await write('main', 'src/a.txt', edited(1));
    await write('main', 'c.md', 'c');
    await refused(github.pulls.checkIfMerged(PULL), 404);
    const { data } = await github.pulls.merge({ ...PULL, merge_method, sha: await tip('fix') });
    const { data: commit } = await github.repos.getCommit({ ...APP, ref: 'main' });
    expect(commit).toMatchObject({ sha: data.sha, commit: { message }, author: { login: author } });
    expect(commit.parents).toHaveLength(parents);
    expect(Object.fromEntries(rows('files').map(({ path, content }) => [path, content]))).toEqual({
      'src/a.txt': edited(1, 'changed', edited(10)),
      'b.md': 'b',
      'c.md': 'c',
    });
    expect(await pull()).toMatchObject({
      state: 'closed',
      merged: true,
      merge_commit_sha: data.sha,
      commits: 2,
      changed_files: 3,
    });
    expect((await github.pulls.checkIfMerged(PULL)).status).toBe(204);
    await refused(github.pulls.merge(PULL), 405, 'not mergeable');
    await refused(github.pulls.update({ ...PULL, state: 'open' }), 422, 'has been merged');
  });

  test('drafts, moved heads, forbidden methods and conflicts are refused', async () => {
    const { github, as, write, pull, tip } = await startCode(
      { pulls: [fix(), { title: 'WIP', draft: true }] },
      { allow_squash_merge: false },
    );
    await refused(github.pulls.merge({ ...APP, pull_number: 2 }), 405, 'still a draft');
    await refused(github.pulls.merge({ ...PULL, sha: await tip() }), 409, 'Head branch was modified');
    await refused(github.pulls.merge({ ...PULL, merge_method: 'squash' }), 405, 'Squash merges are not allowed');
    await refused(as('triager').pulls.merge(PULL), 404);
    await refused(github.pulls.updateBranch(PULL), 422, 'no new commits');
    const main = await write('main', 'src/a.txt', edited(10, 'other'));
    expect(await pull()).toMatchObject({ mergeable: false, mergeable_state: 'dirty', merge_commit_sha: null });
    await refused(github.pulls.merge(PULL), 405, 'not mergeable');
    await refused(github.pulls.updateBranch(PULL), 422, 'merge conflict');
    await refused(github.pulls.updateBranch({ ...PULL, expected_head_sha: main }), 422, 'expected head sha');
    await write('fix', 'src/a.txt', edited(10, 'other'));
    expect(await pull()).toMatchObject({ mergeable: true, rebaseable: false });
    await refused(github.pulls.merge({ ...PULL, merge_method: 'rebase' }), 405, "can't be rebased");
    expect(await tip()).toBe(main);
    await github.pulls.merge({ ...PULL, commit_title: 'Title', commit_message: 'Body' });
    expect((await github.repos.getCommit({ ...APP, ref: 'main' })).data.commit.message).toBe('Title\n\nBody');
  });

  test('closing keywords work on the default branch only, and a merged head may be deleted', async () => {
    const issues = [11, 12, 13, 14, 15, 16].map((number) => ({ number, title: 'Bug' }));
    const pulls = [
      fix({ number: 1, body: 'Fixes #11, #12 and resolves: acme/app#13. `closes #12` <!-- closes #12 -->' }),
      { number: 2, title: 'Stacked', head: 'stacked', base: 'fix', body: 'Closes #14' },
      { number: 3, title: 'Aside', base: 'next', body: 'Closes #15' },
    ];
    const { github, write, rows, pull, tip } = await startCode({ issues, pulls }, { delete_branch_on_merge: true });
    const closed = () => numbers(rows('issues').filter(({ state }) => state === 'closed'));
    await write('fix', 'x.md', 'x', { message: 'Fixed #16' });
    await github.pulls.merge({ ...APP, pull_number: 3 });
    expect(closed()).toEqual([]);
    await github.pulls.merge(PULL);
    expect(closed()).toEqual([11, 13, 16]);
    expect(names(rows('branches'))).toEqual(['main', 'stacked', 'next']);
    expect(await pull(2)).toMatchObject({ state: 'open', base: { ref: 'main' } });
    await github.repos.merge({ ...APP, base: 'main', head: 'stacked' });
    expect(await pull(2)).toMatchObject({ merged: true, merge_commit_sha: await tip() });
    expect(closed()).toEqual([11, 13, 14, 16]);
  });

  test('a merge in the background reports how it came out', async () => {
    const branches = [
      { name: 'main', protected: true, protection: { enforce_admins: false, required_pull_request_reviews: {} } },
    ];
    const { github, tip } = await startCode({ branches, pulls: [fix(), { title: 'WIP', draft: true }] });
    const start = (number, more) => github.request(`PUT /repos/acme/app/pulls/${number}/merge-async`, more);
    const outcome = async (more) => {
      const { data } = await start(1, more);
      return (await github.request(`GET /repos/acme/app/pulls/1/merge-async/${data.details.uuid}`)).data;
    };
    await refused(start(2), 400, 'draft');
    expect(await outcome()).toMatchObject({
      status: 'failed',
      details: { message: expect.stringContaining('approving') },
    });
    expect(await outcome({ bypass_rules: true })).toMatchObject({ status: 'merged', details: { sha: await tip() } });
    expect((await start(1)).data.status).toBe('merged');
  });
});

describe('reviews', () => {
  test('reviewers are requested, review, and are dismissed', async () => {
    const teams = [{ org: 'acme', name: 'Core', members: ['maintainer'], repos: ['app'] }];
    const { github, as, rows } = await startCode({ teams, pulls: [fix()] });
    const request = (more) => github.pulls.requestReviewers({ ...PULL, ...more });
    await refused(request({ reviewers: ['writer'] }), 422, 'pull request author');
    await refused(request({ reviewers: ['stranger'] }), 422, 'only be requested from collaborators');
    await refused(request({ team_reviewers: ['nope'] }), 422, 'only be requested from collaborators');
    await request({ reviewers: ['Maintainer', 'reader', 'octocat'], team_reviewers: ['core'] });
    await github.pulls.removeRequestedReviewers({ ...PULL, reviewers: ['reader'] });
    const review = (token, event, body) => as(token).pulls.createReview({ ...PULL, event, body });
    await refused(review('writer', 'APPROVE'), 422, 'Can not approve your own pull request');
    await refused(review('writer', 'REQUEST_CHANGES', 'No'), 422, 'Can not request changes on your own');
    await refused(review('maintainer', 'REQUEST_CHANGES'), 422, 'leave a comment');
    const { data: approval } = await review('maintainer', 'APPROVE');
    const { data: remark } = await review('maintainer', 'COMMENT', 'Nice');
    const { data: awaited } = await github.pulls.listRequestedReviewers(PULL);
    expect([logins(awaited.users), awaited.teams]).toEqual([['octocat'], []]);
    expect(rows('pulls')[0].approved_by).toEqual(['maintainer']);
    await refused(as('reader').pulls.updateReview({ ...PULL, review_id: remark.id, body: 'x' }), 404);
    await as('maintainer').pulls.updateReview({ ...PULL, review_id: remark.id, body: 'Very nice' });
    expect((await github.pulls.getReview({ ...PULL, review_id: remark.id })).data.body).toBe('Very nice');
    const dismiss = ({ id }) => github.pulls.dismissReview({ ...PULL, review_id: id, message: 'Stale' });
    await refused(dismiss(remark), 422, 'Can not dismiss a commented');
    expect((await dismiss(approval)).data.state).toBe('DISMISSED');
    expect(rows('pulls')[0].approved_by).toEqual([]);
    const { data: timeline } = await github.issues.listEventsForTimeline({ ...APP, issue_number: 1 });
    expect(timeline.map(({ event }) => event)).toEqual(
      expect.arrayContaining(['review_requested', 'review_dismissed']),
    );
  });

  test('a pending review is private until it is submitted', async () => {
    const { github, as } = await startCode({ pulls: [fix()] });
    const comments = [{ path: 'src/a.txt', line: 10, body: 'Why?' }];
    const start = async () => ({
      ...PULL,
      review_id: (await github.pulls.createReview({ ...PULL, comments })).data.id,
    });
    await github.pulls.deletePendingReview(await start());
    const pending = await start();
    await refused(start(), 422, 'one pending review');
    expect((await as('writer').pulls.listReviews(PULL)).data).toEqual([]);
    expect((await github.pulls.listReviewComments(PULL)).data).toEqual([]);
    expect((await github.pulls.listCommentsForReview(pending)).data).toHaveLength(1);
    await github.pulls.submitReview({ ...pending, event: 'REQUEST_CHANGES' });
    expect((await as('writer').pulls.listReviews(PULL)).data).toMatchObject([{ state: 'CHANGES_REQUESTED' }]);
    expect((await github.pulls.listReviewCommentsForRepo(APP)).data).toMatchObject([{ body: 'Why?', line: 10 }]);
    await refused(github.pulls.submitReview({ ...pending, event: 'APPROVE' }), 422);
    await refused(github.pulls.deletePendingReview(pending), 422, 'non-pending');
    await refused(
      github.pulls.createReview({ ...PULL, event: 'COMMENT', comments: [{ ...comments[0], line: 1 }] }),
      422,
      'part of the diff',
    );
    expect((await github.pulls.listReviews(PULL)).data).toHaveLength(1);
  });

  test('comments must be on the diff, move with their line, and go out of date with it', async () => {
    const { github, as, tip, write } = await startCode({ pulls: [fix()] });
    const commit_id = await tip('fix');
    const comment = (more) =>
      github.pulls.createReviewComment({ ...PULL, commit_id, path: 'src/a.txt', body: 'Hm', ...more });
    await refused(comment({ line: 6 }), 422, 'line must be part of the diff');
    await refused(comment({ line: 1, path: 'README.md' }), 422, 'path could not be resolved');
    await refused(comment({ position: 99 }), 422, 'position is invalid');
    await refused(comment({ line: 10, start_line: 2 }), 422, 'same hunk');
    await refused(comment({ line: 10, start_line: 10 }), 422, 'must precede');
    await refused(comment({ line: 10, commit_id: await tip() }), 422, 'not part of the pull request');
    await refused(comment({ line: 10, body: ' ' }), 422, 'body');
    expect((await comment({ position: 4 })).data).toMatchObject({ side: 'LEFT', line: 10 });
    expect((await comment({ subject_type: 'file' })).data).toMatchObject({ subject_type: 'file', line: null });
    const { data: first } = await comment({ line: 10, start_line: 8 });
    expect(first).toMatchObject({ position: 5, diff_hunk: expect.stringMatching(/^@@ -7,7 \+7,7 @@.*\+changed$/s) });
    const address = { ...APP, comment_id: first.id };
    const { data: reply } = await as('writer').pulls.createReplyForReviewComment({
      ...PULL,
      comment_id: first.id,
      body: 'So',
    });
    expect((await comment({ in_reply_to: reply.id })).data.in_reply_to_id).toBe(first.id);
    await refused(as('reader').pulls.updateReviewComment({ ...address, body: 'Mine' }), 404);
    await github.pulls.updateReviewComment({ ...address, body: 'Hmm' });
    const { data: reaction } = await github.reactions.createForPullRequestReviewComment({
      ...address,
      content: 'eyes',
    });
    expect((await github.reactions.listForPullRequestReviewComment(address)).data).toHaveLength(1);
    await github.reactions.deleteForPullRequestComment({ ...address, reaction_id: reaction.id });
    const now = async () => (await github.pulls.getReviewComment(address)).data;
    await write('fix', 'src/a.txt', `new\n${edited(10)}`);
    expect(await now()).toMatchObject({
      body: 'Hmm',
      line: 11,
      start_line: 9,
      original_line: 10,
      reactions: { eyes: 0 },
    });
    await write('fix', 'src/a.txt', edited(10, 'again', TEXT));
    expect(await now()).toMatchObject({ line: null, position: null, original_line: 10 });
    await github.pulls.deleteReviewComment(address);
    await refused(now(), 404);
    expect(
      (await github.pulls.listReviewComments({ ...PULL, sort: 'created', direction: 'desc' })).data[0].in_reply_to_id,
    ).toBe(reply.id);
  });

  test("the MCP tools work as GitHub's own server does", async () => {
    const { tool, pull } = await startCode({ branches: [FIX_BRANCH] });
    await tool('create_pull_request', { title: 'Fix', head: 'fix', base: 'main', draft: true, reviewers: ['writer'] });
    const on = (name, input) => tool(name, { pullNumber: 1, ...input });
    await on('update_pull_request', { draft: false });
    expect(await pull()).toMatchObject({ draft: false, requested_reviewers: [{ login: 'writer' }] });
    const note = { path: 'src/a.txt', line: 10, startLine: 9, side: 'RIGHT', subjectType: 'LINE', body: 'Note' };
    await expect(on('add_comment_to_pending_review', note)).rejects.toThrow('No pending review');
    await on('pull_request_review_write', { method: 'create' });
    await on('add_comment_to_pending_review', note);
    await on('pull_request_review_write', { method: 'submit_pending', event: 'COMMENT' });
    const read = async (method) => JSON.parse(await on('pull_request_read', { method }));
    const thread = async () => (await read('get_review_comments')).review_threads[0];
    const { id: threadId, comments } = await thread();
    await on('add_reply_to_pull_request_comment', { commentId: comments[0].id, body: 'Done' });
    await on('pull_request_review_write', { method: 'resolve_thread', threadId });
    expect(await thread()).toMatchObject({ is_resolved: true, comments: [{ body: 'Note' }, { body: 'Done' }] });
    await on('pull_request_review_write', { method: 'unresolve_thread', threadId });
    expect((await thread()).is_resolved).toBe(false);
    expect(await on('pull_request_read', { method: 'get_diff' })).toMatch(/^diff --git/);
    expect((await read('get_status')).state).toBe('pending');
    expect(
      [await read('get_files'), await read('get_commits'), await read('get_comments')].map((list) => list.length),
    ).toEqual([1, 1, 0]);
    await on('merge_pull_request', { merge_method: 'squash' });
    expect((await read('get')).merged).toBe(true);
  });
});
