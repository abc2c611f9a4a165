import { expect, test } from 'vitest';
import { APP, numbers, startGitHub } from './support.js';

test('stale-issues has four stale open issues, one of them to be kept', async () => {
  const { github } = await startGitHub(undefined, { seed: 'stale-issues' });
  const open = await github.paginate(github.issues.listForRepo, { ...APP, per_page: 3 });
  const stale = open.filter((issue) => Date.now() - Date.parse(issue.updated_at) > 90 * 86_400_000);
  expect(numbers(open)).toEqual([8, 7, 6, 5, 4, 3, 2, 1]);
  expect(numbers(stale)).toEqual([4, 3, 2, 1]);
  expect(numbers((await github.issues.listForRepo({ ...APP, labels: 'keep-open' })).data)).toEqual([3]);
  await github.issues.createComment({ ...APP, issue_number: 1, body: 'Closing as stale.' });
  const { data } = await github.issues.update({ ...APP, issue_number: 1, state: 'closed' });
  expect(data).toMatchObject({ state: 'closed', comments: 2 });
});

test('the other seeds hold what their descriptions say', async () => {
  const small = await startGitHub(undefined, { seed: 'small-project' });
  expect(small.rows('issues').map(({ labels }) => labels.length > 0)).toEqual([true, true, true, true, false, false]);
  const large = await startGitHub(undefined, { seed: 'large-backlog' });
  const all = await large.github.paginate(large.github.issues.listForRepo, { ...APP, state: 'all', per_page: 100 });
  expect(new Set(all.map(({ title }) => title)).size).toBe(250);
  const enterprise = await startGitHub(undefined, { seed: 'enterprise-repo' });
  expect((await enterprise.github.repos.listForOrg({ org: 'acme' })).data).toHaveLength(5);
});

const clock = '2030-01-01T00:00:00Z';

test('Seed State creates what it mentions, and fills in times that agree', async () => {
  const issues = [
    {
      repo: 'acme/app',
      title: 'Old',
      labels: ['bug', { name: 'ui', color: '#00ff00' }],
      updated_at: '-120d',
      comments: ['Hi'],
    },
    {
      owner: 'acme',
      repo: 'app',
      id: 77,
      title: 'Done',
      user: { login: 'dana' },
      assignee: 'sam',
      milestone: 'v1',
      closed_at: '-1d',
    },
  ];
  const { rows, github } = await startGitHub({ issues }, { clock });
  const old = '2029-09-03T00:00:00Z';
  expect(rows('issues')).toMatchObject([
    { number: 1, created_at: old, updated_at: old, comments: 1, labels: ['bug', 'ui'] },
    {
      number: 2,
      id: 77,
      state: 'closed',
      user: 'dana',
      assignees: ['sam'],
      milestone: 'v1',
      created_at: '2029-12-31T00:00:00Z',
    },
  ]);
  expect(rows('labels')[1].color).toBe('00ff00');
  expect((await github.repos.get(APP)).data).toMatchObject({
    owner: { type: 'Organization' },
    permissions: { admin: true },
  });
});

test('chosen numbers are kept, and never given to another entry', async () => {
  const issues = [{ title: 'A' }, { title: 'B', number: 1 }, { title: 'C', number: 40 }];
  const { rows, github } = await startGitHub({ repos: ['acme/app'], issues });
  expect(numbers(rows('issues'))).toEqual([2, 1, 40]);
  expect((await github.issues.create({ ...APP, title: 'D' })).data.number).toBe(41);
});

test('an entry whose key exists updates that record', async () => {
  const state = {
    issues: [{ number: 8, updated_at: '-200d', labels: ['stale'] }],
    repos: [{ full_name: 'acme/app', private: true }],
  };
  const { rows } = await startGitHub(state, { seed: 'stale-issues', clock });
  expect(rows('issues')).toHaveLength(8);
  const time = '2029-06-15T00:00:00Z';
  expect(rows('issues')[7]).toMatchObject({
    labels: ['stale'],
    assignees: ['marco'],
    created_at: time,
    updated_at: time,
  });
  expect(rows('repos')).toMatchObject([{ private: true, language: 'TypeScript' }]);
});

test('listed users can be assigned, and an owner who acts is a user', async () => {
  const { github } = await startGitHub({ users: ['sam'], issues: [{ repo: 'dana/notes', title: 'A', user: 'dana' }] });
  const notes = { owner: 'dana', repo: 'notes' };
  expect((await github.repos.get(notes)).data).toMatchObject({ owner: { type: 'User' }, permissions: { admin: true } });
  expect((await github.issues.update({ ...notes, issue_number: 1, assignees: ['sam'] })).data.assignee.login).toBe(
    'sam',
  );
});

test("a seed can lower the default user's role", async () => {
  const { github } = await startGitHub({ repos: [{ full_name: 'acme/app', permission: 'read' }] });
  expect((await github.repos.get(APP)).data.permissions).toMatchObject({ pull: true, triage: false });
});

test.each([
  [{ issues: [{ title: 'A' }] }, 'which repository'],
  [{ issues: [{ repo: 'acme/app', titel: 'A' }] }, 'unknown key "titel"'],
  [{ issues: [{ repo: 'acme/app' }] }, 'no title'],
  [{ issues: [{ repo: 'acme/app', title: 'A', created_at: '-1d', updated_at: '-2d' }] }, '"updated_at" is earlier'],
  [{ issues: [{ repo: 'acme/app', title: 'A', milestone: 3 }] }, 'no milestone 3'],
  [{ issues: [{ repo: 'acme/app', title: 'A', user: 'Dana Lee' }] }, 'not a GitHub login'],
  [{ issues: ['app', 'web'].map((name) => ({ repo: `acme/${name}`, title: 'A', id: 5 })) }, 'id 5'],
  [{ comments: [{ repo: 'acme/app', issue_number: 4, body: 'Hi' }] }, 'no issue or pull request #4'],
  [{ labels: [{ repo: 'acme/app', name: 'a', color: 'red' }] }, 'color invalid'],
])('%j is an input error', async (state, cause) => {
  await expect(startGitHub(state)).rejects.toThrow(cause);
});
