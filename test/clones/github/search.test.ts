import { expect, test } from 'vitest';
import { logins, names, refused, startGitHub } from './support.js';

const app = (title, more) => ({ repo: 'acme/app', title, ...more });
const STATE = {
  users: [{ login: 'dana', name: 'Dana Whitfield', location: 'Lisbon' }],
  repos: [
    { full_name: 'acme/app', id: 1, language: 'Go', topics: ['cli'], stargazers_count: 5, description: 'Billing tool' },
    { full_name: 'acme/web', private: true, archived: true, stargazers_count: 50 },
  ],
  issues: [
    app('A login crashes', { labels: ['bug', 'help wanted'], user: 'dana', created_at: '2024-03-01T23:00:00Z' }),
    app('B export', {
      body: 'It is crashing after login',
      labels: ['ui'],
      assignee: 'octocat',
      created_at: '2024-03-02',
    }),
    app('C theme', {
      comments: [{ user: 'dana', body: 'Ask @sam about dark mode' }],
      milestone: 'v1',
      created_at: '2024-04-01',
    }),
    app('D hang', { state: 'closed', state_reason: 'not_planned', created_at: '2024-05-01' }),
    { repo: 'acme/web', title: 'E login', created_at: '2024-06-01' },
  ],
  reactions: [{ repo: 'acme/app', issue_number: 2, content: '+1' }],
};

const initials = ({ data }) => data.items.map(({ title }) => title[0]).join('');

test('issues are found by words and qualifiers', async () => {
  const { github } = await startGitHub(STATE);
  const cases = {
    login: 'EAB',
    'crash repo:ACME/app': 'AB',
    'login in:title': 'EA',
    '"after login"': 'B',
    '"login after"': '',
    'dark in:comments': 'C',
    'login NOT export': 'EA',
    'repo:acme/app is:open theme OR hang OR export': 'CB',
    '(label:ui OR label:bug) AND author:dana': 'A',
    'repo:acme/app repo:acme/web is:open is:issue': 'ECBA',
    'org:acme is:pr': '',
    'state:closed reason:"not planned"': 'D',
    'label:bug label:"help wanted"': 'A',
    'label:bug,ui': 'BA',
    'is:open -label:bug archived:false': 'CB',
    'no:label no:milestone is:public': 'D',
    'assignee:@me': 'B',
    'commenter:dana mentions:sam milestone:v1': 'C',
    'involves:dana': 'CA',
    'comments:>0': 'C',
    'reactions:1..* language:go': 'B',
    'created:2024-03-01': 'A',
    'created:>2024-03-01 created:<=2024-04-01': 'CB',
    'updated:<2024-03-02': 'A',
    'created:2024-03-01T22:00:00-01:00..2024-03-02': 'BA',
    'closed:>=2024-01-01': 'D',
    'is:private': 'E',
    'user:acme sort:created-asc': 'ABCDE',
  };
  for (const [q, expected] of Object.entries(cases)) {
    expect(initials(await github.request('GET /search/issues', { q })), q).toBe(expected);
  }
  expect(initials(await github.request('GET /search/issues', { q: 'is:open', sort: 'reactions' }))[0]).toBe('B');
  const advanced = { q: 'is:closed hang OR is:private login', advanced_search: 'true' };
  expect(initials(await github.request('GET /search/issues', advanced))).toBe('ED');
});

test('bad queries are refused, and what the clone lacks is a gap', async () => {
  const { github, as, evidence } = await startGitHub(STATE);
  const search = (q, client = github) => client.request('GET /search/issues', { q });
  await refused(search(''), 422, 'missing');
  await refused(search('repo:acme/none'), 422, 'cannot be searched');
  await refused(search('repo:acme/web', as()), 422, 'cannot be searched');
  await refused(search('created:<lately'), 422, 'not a recognized date');
  await refused(search('comments:many'), 422, 'numeric');
  await refused(search('x'.repeat(257)), 422, '256');
  await refused(search('a OR b OR c OR d OR e OR f OR g'), 422, 'five');
  await refused(search('(a OR'), 422, 'syntax');
  expect(initials(await search('login', as()))).toBe('AB');
  expect(evidence.calls.filter(({ gap }) => gap)).toEqual([]);
  for (const q of ['project:acme/1', 'is:queued', 'a in:wiki', 'a sort:size'])
    await refused(search(q), 422, 'does not support');
  expect(evidence.calls.filter(({ gap }) => gap)).toHaveLength(4);
});

test('a search pages through its first thousand results', async () => {
  const { github } = await startGitHub({ issues: Array.from({ length: 1001 }, () => app('x')) });
  const query = { q: 'is:issue', per_page: 100 };
  const found = await github.paginate('GET /search/issues', query);
  expect(new Set(found.map(({ id }) => id)).size).toBe(1000);
  expect((await github.request('GET /search/issues', query)).data.total_count).toBe(1001);
  await refused(github.request('GET /search/issues', { ...query, page: 11 }), 422, 'first 1000');
});

test('repositories, users and labels are found', async () => {
  const { github, as } = await startGitHub(STATE);
  await github.repos.createFork({ owner: 'acme', repo: 'app', name: 'copy' });
  const repos = async (q, client = github) => names((await client.search.repos({ q })).data.items);
  expect(await repos('org:acme')).toEqual(['web', 'app']);
  expect(await repos('org:acme', as())).toEqual(['app']);
  expect(await repos('billing')).toEqual(['app']);
  expect(await repos('billing fork:only')).toEqual(['copy']);
  expect(await repos('topic:cli language:go stars:<10 archived:false')).toEqual(['app']);
  const users = async (q) => logins((await github.search.users({ q })).data.items);
  expect(await users('whitfield location:lisbon')).toEqual(['dana']);
  expect(await users('type:org')).toEqual(['acme']);
  expect(names((await github.search.labels({ repository_id: 1, q: 'bug help' })).data.items)).toEqual([
    'bug',
    'help wanted',
  ]);
});

test('pull requests are listed and found among the issues', async () => {
  const pull = (title, more) => app(title, { user: 'dana', files: { [`${title[0]}.txt`]: 'x' }, ...more });
  const { github, rows } = await startGitHub({
    users: ['dana', 'sam'],
    issues: [app('A'), app('C')],
    pulls: [pull('B', { number: 2, head: 'fix/login', body: 'Fixes #1' }), pull('D', { head: 'docs', draft: true })],
  });
  const app2 = { owner: 'acme', repo: 'app', pull_number: 2, issue_number: 2 };
  await github.pulls.createReview({ ...app2, event: 'APPROVE' });
  await github.pulls.requestReviewers({ ...app2, pull_number: 4, reviewers: ['sam'] });
  await github.issues.addLabels({ ...app2, labels: ['bug'] });
  const { data: listed } = await github.issues.listForRepo(app2);
  expect(listed.map((item) => `${item.title}${item.pull_request ? '*' : ''}`)).toEqual(['D*', 'C', 'B*', 'A']);
  expect([rows('issues').length, rows('pulls')[0].labels]).toEqual([2, ['bug']]);
  expect((await github.issues.listEventsForTimeline(app2)).data).toContainEqual(
    expect.objectContaining({ event: 'reviewed', state: 'approved' }),
  );
  const cases = {
    'is:pr is:unmerged status:pending': 'DB',
    'is:pr label:bug draft:false': 'B',
    'head:fix base:main': 'B',
    'review:approved reviewed-by:@me': 'B',
    'review:none review-requested:sam': 'D',
    'linked:pr': 'A',
    'is:pr -linked:issue': 'D',
  };
  for (const [q, expected] of Object.entries(cases)) {
    expect(initials(await github.request('GET /search/issues', { q })), q).toBe(expected);
  }
});
