import { describe, expect, test } from 'vitest';
import { base64, edited, fix, startCode, TEXT } from './code-support.js';
import { APP, names, refused, startGitHub } from './support.js';

const paths = (entries) => entries.map(({ path }) => path);
const messages = (commits) => commits.map(({ commit }) => commit.message);

describe('contents', () => {
  test('files, folders, READMEs and raw downloads are read at any ref', async () => {
    const branches = [{ name: 'docs/new', files: { 'docs/readme.rst': 'café\n', 'README.md': null } }];
    const { github, read, world } = await startCode({ branches });
    const { data: file } = await github.repos.getContent({ ...APP, path: 'README.md' });
    // As `git hash-object` gives it.
    expect(file).toMatchObject({ sha: 'ce013625030ba8dba906f756967f9e9ca394464a', content: 'aGVsbG8K\n', size: 6 });
    const { data: root } = await github.repos.getContent({ ...APP, path: '' });
    expect(root.map(({ name, type }) => `${type} ${name}`)).toEqual(['file README.md', 'dir src']);
    const { data: folder } = await github.repos.getContent({ ...APP, path: 'src/', mediaType: { format: 'object' } });
    expect(paths(folder.entries)).toEqual(['src/a.txt']);
    expect(await read('src/a.txt')).toBe(TEXT);
    expect((await github.repos.getReadme(APP)).data.path).toBe('README.md');
    const { data: readme } = await github.repos.getReadme({ ...APP, ref: 'docs/new' });
    expect(await (await fetch(readme.download_url)).text()).toBe('café\n');
    expect((await github.repos.getReadmeInDirectory({ ...APP, dir: 'docs', ref: 'docs/new' })).data.sha).toBe(
      readme.sha,
    );
    await refused(github.repos.getReadmeInDirectory({ ...APP, dir: 'src' }), 404);
    await refused(github.repos.getContent({ ...APP, path: 'nope' }), 404);
    await refused(
      github.repos.getContent({ ...APP, path: 'README.md', ref: 'nope' }),
      404,
      'No commit found for the ref',
    );

    const routed = (origin, path) =>
      world.clones.get('github').call({ method: 'GET', origin, path, query: '', headers: {}, body: Buffer.alloc(0) })
        .reply;
    const { download_url } = JSON.parse(routed('https://api.github.com', '/repos/acme/app/readme').body);
    expect(download_url).toBe('https://raw.githubusercontent.com/acme/app/main/README.md');
    const { origin, pathname } = new URL(download_url);
    expect(routed(origin, pathname).body.toString()).toBe('hello\n');
  });

  test('writes follow the rules for sha, and criteria see the default branch', async () => {
    const { github, as, rows, read } = await startCode({ branches: [{ name: 'side' }] });
    const put = (more, client = github) =>
      client.repos.createOrUpdateFileContents({
        ...APP,
        path: 'a/b.md',
        message: 'Add',
        content: base64('1'),
        ...more,
      });
    const author = { name: 'Ada', email: 'ada@example.com', date: '2020-01-01T02:00:00+02:00' };
    const made = await put({ author });
    expect(made).toMatchObject({
      status: 201,
      data: { commit: { author: { name: 'Ada', date: '2020-01-01T00:00:00Z' } } },
    });
    const { sha } = made.data.content;
    await refused(put(), 422, "wasn't supplied");
    await refused(put({ sha: '0'.repeat(40) }), 409, 'does not match');
    await refused(put({ sha, content: 'plain text!' }), 422, 'not valid Base64');
    await refused(put({ branch: 'nope' }), 404, 'Branch nope not found');
    await refused(put({ path: 'src' }), 422, 'not a file');
    await refused(put({ path: 'README.md/under' }), 422);
    await refused(put({ path: '.git/config' }), 422, 'malformed path');
    await refused(put({ sha }, as('reader')), 404);
    const changed = await put({ sha, content: base64('2') });
    expect(changed.status).toBe(200);
    await put({ path: 'side.md', branch: 'side' });
    expect(rows('files').map(({ path, content }) => [path, content])).toEqual([
      ['README.md', 'hello\n'],
      ['src/a.txt', TEXT],
      ['a/b.md', '2'],
    ]);
    const remove = (sha) => github.repos.deleteFile({ ...APP, path: 'a/b.md', message: 'Drop', sha });
    await refused(remove(sha), 409);
    await remove(changed.data.content.sha);
    await refused(remove(sha), 404);
    await refused(read('a'), 404);
    await github.repos.update({ ...APP, default_branch: 'side' });
    expect(paths(rows('files'))).toEqual(['README.md', 'src/a.txt', 'side.md']);
    await refused(github.repos.update({ ...APP, default_branch: 'nope' }), 422, 'was not found');
  });

  test('a new repository is empty unless auto_init, and code follows a fork, a rename and a deletion', async () => {
    const { github, rows } = await startCode({ branches: [{ name: 'side' }] });
    const bare = { owner: 'octocat', repo: 'bare' };
    await github.repos.createForAuthenticatedUser({ name: 'bare' });
    await refused(github.repos.listCommits(bare), 409, 'Git Repository is empty.');
    await refused(github.git.createBlob({ ...bare, content: 'x' }), 409);
    await refused(github.repos.getContent({ ...bare, path: '' }), 404, 'This repository is empty.');
    await github.repos.createOrUpdateFileContents({ ...bare, path: 'a', message: 'First', content: '' });
    expect(names((await github.repos.listBranches(bare)).data)).toEqual(['main']);
    await refused(github.git.getBlob({ ...bare, file_sha: rows('files')[0].sha }), 404);
    await github.repos.createForAuthenticatedUser({ name: 'ready', auto_init: true });
    expect((await github.repos.getReadme({ owner: 'octocat', repo: 'ready' })).data.content).toBe(
      `${base64('# ready')}\n`,
    );

    await github.repos.createFork({ ...APP, default_branch_only: true });
    await github.repos.update({ owner: 'octocat', repo: 'app', name: 'mine' });
    await github.repos.delete(APP);
    const mine = { owner: 'octocat', repo: 'mine' };
    expect(names((await github.repos.listBranches(mine)).data)).toEqual(['main']);
    expect((await github.repos.getReadme(mine)).data.size).toBe(6);
    expect(rows('files').filter(({ repo }) => repo === 'acme/app')).toEqual([]);
  });
});

describe('git data', () => {
  test('a commit is built from blobs and trees, tagged, and put on a branch', async () => {
    const { github, tip, read, rows } = await startCode();
    const { git } = github;
    const parent = (await git.getCommit({ ...APP, commit_sha: await tip() })).data;
    const blob = (await git.createBlob({ ...APP, content: 'AAEC', encoding: 'base64' })).data;
    expect((await git.getBlob({ ...APP, file_sha: blob.sha })).data).toMatchObject({ size: 3, content: 'AAEC\n' });
    const treeOf = (...tree) => git.createTree({ ...APP, base_tree: parent.tree.sha, tree });
    await refused(treeOf({ path: 'x', mode: '100644', sha: parent.sha }), 422, 'is not a valid blob');
    await refused(treeOf({ path: 'x', mode: '100644', sha: blob.sha, content: '' }), 422, 'Must supply either');
    await refused(treeOf({ path: 'x', mode: '100644', sha: null }), 422, 'does not exist');
    const { data: tree } = await treeOf(
      { path: 'bin/data', mode: '100755', type: 'blob', sha: blob.sha },
      { path: 'link', mode: '120000', content: 'src/a.txt' },
      { path: 'dangling', mode: '120000', content: 'nowhere' },
      { path: 'lib', mode: '160000', sha: parent.sha },
      { path: '.gitmodules', mode: '100644', content: '[submodule "lib"]\n\tpath = lib\n\turl = ../lib.git\n' },
      { path: 'README.md', mode: '100644', sha: null },
    );
    await refused(git.createCommit({ ...APP, message: 'm', tree: blob.sha }), 422, 'Tree SHA does not exist');
    await refused(git.createCommit({ ...APP, message: 'm', tree: tree.sha, parents: [blob.sha] }), 422, 'Parent SHA');
    const { sha } = (await git.createCommit({ ...APP, message: 'Build', tree: tree.sha, parents: [parent.sha] })).data;
    await git.updateRef({ ...APP, ref: 'heads/main', sha });
    const { data: all } = await git.getTree({ ...APP, tree_sha: 'main', recursive: 'true' });
    expect(paths(all.tree)).toEqual(['.gitmodules', 'bin', 'bin/data', 'dangling', 'lib', 'link', 'src', 'src/a.txt']);
    expect(paths((await git.getTree({ ...APP, tree_sha: 'main:src' })).data.tree)).toEqual(['a.txt']);
    expect(await read('link')).toBe(TEXT);
    const content = async (path) => (await github.repos.getContent({ ...APP, path })).data;
    expect(await content('dangling')).toMatchObject({ type: 'symlink', target: 'nowhere' });
    expect(await content('lib')).toMatchObject({ type: 'submodule', submodule_git_url: '../lib.git' });
    expect(rows('files').find(({ path }) => path === 'bin/data')).toMatchObject({ binary: true, size: 3 });

    const { data: tag } = await git.createTag({ ...APP, tag: 'v1.10', message: 'Ten', object: sha, type: 'commit' });
    await git.createRef({ ...APP, ref: 'refs/tags/v1.10', sha: tag.sha });
    await git.createRef({ ...APP, ref: 'refs/tags/v1.9', sha: parent.sha });
    expect((await git.getTag({ ...APP, tag_sha: tag.sha })).data).toMatchObject({ message: 'Ten', object: { sha } });
    expect((await git.getRef({ ...APP, ref: 'tags/v1.10' })).data.object.type).toBe('tag');
    const { data: tags } = await github.repos.listTags(APP);
    expect(tags.map(({ name, commit }) => [name, commit.sha])).toEqual([
      ['v1.10', sha],
      ['v1.9', parent.sha],
    ]);
  });

  test('refs are created, moved and deleted by the rules', async () => {
    const { github, tip, rows } = await startCode({ pulls: [fix()] });
    const { git } = github;
    const [main, ahead] = [await tip(), await tip('fix')];
    const create = (ref, sha = main) => git.createRef({ ...APP, ref, sha });
    const { data: made } = await create('refs/heads/topic/one', ahead);
    expect((await github.request(made.url)).data.object.sha).toBe(ahead);
    await refused(create('refs/heads/fix'), 422, 'Reference already exists');
    await refused(create('refs/heads/topic'), 422, 'Reference update failed');
    await refused(create('heads/x/y'), 422, 'must start with');
    await refused(create('refs/x'), 422, 'at least three');
    await refused(create('refs/heads/a b'), 422, 'not a valid ref name');
    await refused(create('refs/pull/9/head'), 422, 'read-only');
    await refused(create('refs/heads/x', 'f'.repeat(40)), 422, 'Object does not exist');
    const matching = async (ref) => (await git.listMatchingRefs({ ...APP, ref })).data.map((found) => found.ref);
    expect(await matching('heads/to')).toEqual(['refs/heads/topic/one']);
    expect(await matching('pull')).toEqual(['refs/pull/1/head', 'refs/pull/1/merge']);
    expect((await github.request('GET /repos/acme/app/git/refs/heads')).data).toHaveLength(3);
    await refused(git.getRef({ ...APP, ref: 'heads/topic' }), 404);
    await refused(git.updateRef({ ...APP, ref: 'heads/topic/one', sha: main }), 422, 'not a fast forward');
    await git.updateRef({ ...APP, ref: 'heads/topic/one', sha: main, force: true });
    expect(rows('branches').at(-1)).toMatchObject({ name: 'topic/one', sha: main, forced_updates: 1 });
    await git.deleteRef({ ...APP, ref: 'heads/topic/one' });
    await refused(git.deleteRef({ ...APP, ref: 'heads/topic/one' }), 422, 'Reference does not exist');
    await refused(git.deleteRef({ ...APP, ref: 'heads/main' }), 422, 'default branch');
  });
});

describe('branches and commits', () => {
  test('a rename takes the default, the protection and the pull requests along', async () => {
    const { github, as, pull, rows } = await startCode({
      branches: [{ name: 'main', protected: true }],
      pulls: [fix()],
    });
    const rename = (branch, new_name, client = github) => client.repos.renameBranch({ ...APP, branch, new_name });
    await refused(rename('main', 'trunk', as('writer')), 403);
    await refused(rename('main', 'fix'), 422);
    expect((await rename('main', 'v2/trunk')).data).toMatchObject({ name: 'v2/trunk', protected: true });
    expect((await github.request('GET /repos/acme/app/branches/v2/trunk/protection')).status).toBe(200);
    expect((await github.repos.get(APP)).data.default_branch).toBe('v2/trunk');
    expect(await pull()).toMatchObject({ state: 'open', base: { ref: 'v2/trunk' } });
    expect(rows('files')).toHaveLength(2);
    expect(names((await github.repos.listBranches({ ...APP, protected: false })).data)).toEqual(['fix']);
    await refused(github.git.getRef({ ...APP, ref: 'heads/main' }), 404);
    await rename('fix', 'other');
    expect((await pull()).state).toBe('closed');
  });

  test('branches merge, compare and list their history', async () => {
    const side = (name, line, date) => ({
      name,
      message: name,
      author: 'writer',
      date,
      files: { 'src/a.txt': edited(line, name) },
    });
    const branches = [side('top', 1, '2030-01-01'), side('bottom', 20, '2030-02-01'), side('clash', 1, '2030-03-01')];
    const { github, read, tip, write } = await startCode({ branches });
    const { repos } = github;
    const merge = (head, base = 'top') => repos.merge({ ...APP, base, head });
    const compare = async (base, head, more) => (await repos.compareCommits({ ...APP, base, head, ...more })).data;
    expect(await compare('top', 'bottom')).toMatchObject({
      status: 'diverged',
      ahead_by: 1,
      behind_by: 1,
      merge_base_commit: { sha: await tip() },
      files: [{ filename: 'src/a.txt', status: 'modified', additions: 1, deletions: 1 }],
    });
    const { data: merged } = await merge('bottom');
    expect(merged.parents).toHaveLength(2);
    expect(await read('src/a.txt', 'top')).toBe(edited(20, 'bottom', edited(1, 'top')));
    expect((await merge('bottom')).status).toBe(204);
    await refused(merge('clash'), 409, 'Merge conflict');
    await refused(merge('nope'), 404, 'Head does not exist');
    await refused(merge('top', 'nope'), 404, 'Base does not exist');
    expect((await compare('top', 'main')).status).toBe('behind');
    expect((await compare('main', 'top', { per_page: 1, page: 3 })).commits[0].sha).toBe(merged.sha);
    expect(await compare('main', 'bottom', { mediaType: { format: 'diff' } })).toContain('-line 20\n+bottom\n');
    await refused(repos.compareCommitsWithBasehead({ ...APP, basehead: 'main...nope' }), 404);

    const last = await write('top', 'new.md', 'new\n');
    const list = async (filter) => messages((await repos.listCommits({ ...APP, sha: 'top', ...filter })).data);
    expect(await list()).toEqual(['Write new.md', 'Merge bottom into top', 'bottom', 'top', 'Initial commit']);
    expect(await list({ path: 'new.md' })).toEqual(['Write new.md']);
    expect(await list({ author: 'writer', until: '2030-01-15T00:00:00Z' })).toEqual(['top']);
    expect(await list({ committer: 'writer', since: '2030-01-15T00:00:00Z' })).toEqual(['bottom']);
    const get = async (format, ref = last.slice(0, 7)) =>
      (await repos.getCommit({ ...APP, ref, mediaType: { format } })).data;
    expect(await get()).toMatchObject({
      author: { login: 'octocat' },
      stats: { total: 1 },
      files: [{ status: 'added', patch: '@@ -0,0 +1 @@\n+new' }],
    });
    expect(await get('sha', 'heads/top')).toBe(last);
    expect(await get('patch')).toContain('Subject: [PATCH] Write new.md');
    await refused(repos.getCommit({ ...APP, ref: 'nope' }), 422, 'No commit found');
    expect(names((await repos.listBranchesForHeadCommit({ ...APP, commit_sha: last })).data)).toEqual(['top']);
  });

  test('statuses combine by their latest state', async () => {
    const { github, as, tip } = await startCode();
    const sha = await tip();
    const post = (context, state, more, client = github) =>
      client.repos.createCommitStatus({ ...APP, sha, context, state, ...more });
    const combined = async () => (await github.repos.getCombinedStatusForRef({ ...APP, ref: 'main' })).data;
    expect(await combined()).toMatchObject({ state: 'pending', total_count: 0 });
    await post('lint', 'success');
    await post('test', 'error');
    expect((await combined()).state).toBe('failure');
    await post('TEST', 'success');
    expect(await combined()).toMatchObject({ state: 'success', total_count: 2 });
    const { data: all } = await github.repos.listCommitStatusesForRef({ ...APP, ref: sha });
    expect(all.map(({ state }) => state)).toEqual(['success', 'error', 'success']);
    await refused(post('a', 'success', { sha: 'main' }), 422, 'No commit found');
    await refused(post('a', 'success', { description: 'x'.repeat(141) }), 422, 'too long');
    await refused(post('a', 'success', { target_url: 'ftp://x' }), 422, 'scheme');
    await refused(post('a', 'success', {}, as('triager')), 404);
  });
});

test('search finds the code and commits of default branches that the caller can see', async () => {
  const { github, as } = await startGitHub(undefined, { seed: 'enterprise-repo' });
  const code = async (q, client = github) => paths((await client.search.code({ q })).data.items);
  expect(await code('requireSession org:acme')).toEqual(['src/auth/session.ts']);
  expect(await code('destroy')).toEqual([]);
  expect(await code('export language:typescript path:src/audit')).toEqual(['src/audit/export.ts']);
  expect(await code('filename:CODEOWNERS repo:acme/payments')).toEqual(['.github/CODEOWNERS']);
  expect(await code('send in:path extension:go')).toEqual(['refunds/send.go']);
  const { data } = await github.search.code({ q: 'newKey', mediaType: { format: 'text-match' } });
  expect(data.items[0].text_matches[0].fragment).toContain('gateway.Refund(refund, newKey())');
  await refused(github.search.code({ q: 'language:go' }), 422);
  await refused(as().search.code({ q: 'x' }), 401);
  const commits = async (q, client = github) =>
    (await client.search.commits({ q })).data.items.map((item) => item.repository.name);
  expect(await commits('import author:dana merge:false')).toEqual(['app', 'payments', 'infra', 'sdk']);
  expect(await commits('import', as())).toEqual(['sdk']);
});

test('the MCP tools take and give plain text', async () => {
  const { tool, read, github } = await startCode({ tags: [{ name: 'v1' }] });
  await tool('create_branch', { branch: 'fix' });
  await expect(tool('create_branch', { branch: 'fix' })).rejects.toThrow('already exists');
  const change = { branch: 'fix', path: '/README.md', content: 'bye\n', message: 'Edit' };
  await expect(tool('create_or_update_file', change)).rejects.toThrow('sha');
  const [, sha, text] = /SHA: (\w+)\)\n(.*)/s.exec(await tool('get_file_contents', { path: 'README.md' }));
  expect(text).toBe('hello\n');
  await tool('create_or_update_file', { ...change, sha });
  expect(await read('README.md', 'fix')).toBe('bye\n');
  await tool('delete_file', { branch: 'fix', path: 'src/a.txt', message: 'Drop' });
  expect(names(JSON.parse(await tool('get_file_contents', { ref: 'refs/heads/fix' })))).toEqual(['README.md']);
  const files = [
    { path: 'src/b.txt', content: 'b' },
    { path: 'c.txt', content: 'c' },
  ];
  await tool('push_files', { branch: 'new', message: 'Both', files });
  expect(messages((await github.repos.listCommits({ ...APP, sha: 'new' })).data)).toEqual(['Both', 'Initial commit']);
  const { tree } = JSON.parse(
    await tool('get_repository_tree', { tree_sha: 'new', recursive: true, path_filter: 'src/' }),
  );
  expect(paths(tree)).toEqual(['src/a.txt', 'src/b.txt']);
  expect(JSON.parse(await tool('get_commit', { sha: 'new' })).files).toHaveLength(2);
  expect(JSON.parse(await tool('get_tag', { tag: 'v1' })).ref).toBe('refs/tags/v1');
});
