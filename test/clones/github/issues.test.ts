import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { APP, logins, names, numbers, refused, startGitHub, withRoles } from './support.js';

const ONE = { ...APP, issue_number: 1 };
const oneIssue = (repo) => withRoles({ issues: [{ title: 'First', user: 'reader', updated_at: '-10d' }] }, repo);

describe('creating and editing', () => {
  test('an issue is stored flat, and answered in full', async () => {
    const { github, rows, origin } = await startGitHub(
      withRoles({ milestones: [{ title: 'v1' }] }, { labels: ['Bug'] }),
    );
    const draft = {
      title: 'Crash',
      body: 'On save',
      labels: ['bug', 'new'],
      assignees: ['WRITER'],
      milestone: 1,
      type: 'bug',
    };
    const { data, status, headers } = await github.issues.create({ owner: 'ACME', repo: 'App', ...draft });
    expect([status, headers.location]).toEqual([201, `${origin}/repos/acme/app/issues/1`]);
    expect(data).toMatchObject({
      html_url: 'https://github.com/acme/app/issues/1',
      user: { login: 'octocat' },
      assignee: { login: 'writer' },
      milestone: { title: 'v1', open_issues: 1 },
      type: { name: 'Bug' },
    });
    expect(rows('issues')).toMatchObject([
      { repo: 'acme/app', number: 1, state: 'open', labels: ['Bug', 'new'], assignees: ['writer'], milestone: 'v1' },
    ]);
    expect(names(rows('labels'))).toEqual(['Bug', 'new']);
    expect((await github.issues.get(ONE)).data).toEqual(data);
  });

  test('a refused issue leaves nothing behind, and uses up no number', async () => {
    const { github, rows } = await startGitHub(withRoles());
    const create = (draft) => github.issues.create({ ...APP, title: 'A', labels: ['new'], ...draft });
    await refused(create({ title: undefined }), 422, "wasn't supplied");
    await refused(create({ title: ' ' }), 422, 'blank');
    await refused(create({ title: 'x'.repeat(257) }), 422, 'too long');
    await refused(create({ body: 'x'.repeat(65_537) }), 422, 'too long');
    await refused(create({ assignees: ['stranger'] }), 422, 'assignees');
    await refused(create({ milestone: 9 }), 422, 'milestone');
    await refused(create({ type: 'Epic' }), 422, 'type');
    await refused(create({ labels: Array.from({ length: 101 }, (_, n) => `l${n}`) }), 422, '100 labels');
    await refused(create({ repo: 'none' }), 404, 'Not Found');
    expect(rows('labels')).toEqual([]);
    expect((await create({})).data.number).toBe(1);
  });

  test('closing, reopening and rewording are recorded as events', async () => {
    const { github } = await startGitHub(oneIssue());
    const update = async (changes) => (await github.issues.update({ ...ONE, ...changes })).data;
    const closed = await update({ state: 'closed', state_reason: 'not_planned' });
    expect(closed).toMatchObject({
      state_reason: 'not_planned',
      closed_by: { login: 'octocat' },
      closed_at: closed.updated_at,
    });
    expect(await update({ state: 'closed', state_reason: 'completed' })).toEqual(closed);
    expect(await update({ state: 'open' })).toMatchObject({ state_reason: 'reopened', closed_at: null });
    expect(await update({ title: 'New', body: 'Text', labels: ['a'], assignee: 'writer', type: 'Task' })).toMatchObject(
      {
        title: 'New',
        body: 'Text',
        type: { name: 'Task' },
      },
    );
    expect(await update({ body: null, labels: [], assignees: [] })).toMatchObject({
      body: null,
      labels: [],
      assignees: [],
    });
    await refused(github.issues.update({ ...ONE, state: 'done' }), 422, 'state');
    const { data: events } = await github.issues.listEvents(ONE);
    expect(events.map(({ event }) => event).join()).toBe(
      'closed,reopened,renamed,labeled,assigned,unlabeled,unassigned',
    );
    expect(events[2].rename).toEqual({ from: 'First', to: 'New' });
    expect((await github.issues.getEvent({ ...APP, event_id: events[3].id })).data).toMatchObject({
      label: { name: 'a' },
      issue: { number: 1 },
    });
    expect((await github.issues.listEventsForRepo(APP)).data[0].event).toBe('unassigned');
  });

  test('a reader can file and close their own issue, but not triage or edit others', async () => {
    const { as } = await startGitHub(oneIssue());
    const { data } = await as('stranger').issues.create({
      ...APP,
      title: 'Mine',
      labels: ['bug'],
      assignees: ['writer'],
    });
    expect(data).toMatchObject({ labels: [], assignees: [], author_association: 'NONE' });
    await refused(as('stranger').issues.update({ ...ONE, state: 'closed' }), 403);
    expect((await as('reader').issues.update({ ...ONE, state: 'closed' })).data.state).toBe('closed');
    expect((await as('triager').issues.update({ ...ONE, state: 'open' })).data.state).toBe('open');
  });

  test('archived repositories and those without issues refuse', async () => {
    const archived = await startGitHub(oneIssue({ archived: true }));
    await refused(archived.github.issues.update({ ...ONE, title: 'x' }), 403, 'archived');
    const disabled = await startGitHub(oneIssue({ has_issues: false }));
    await refused(disabled.github.issues.create({ ...APP, title: 'x' }), 410, 'disabled');
    await refused(disabled.github.issues.get(ONE), 410);
  });

  test('a locked issue takes comments only from those who may push', async () => {
    const { github, as } = await startGitHub(oneIssue());
    await refused(as('reader').issues.lock(ONE), 403);
    await github.issues.lock({ ...ONE, lock_reason: 'spam' });
    expect((await github.issues.get(ONE)).data).toMatchObject({ locked: true, active_lock_reason: 'spam' });
    await refused(as('reader').issues.createComment({ ...ONE, body: 'Hi' }), 403, 'locked');
    await refused(as('reader').reactions.createForIssue({ ...ONE, content: '+1' }), 403, 'locked');
    await as('writer').issues.createComment({ ...ONE, body: 'Hi' });
    await github.issues.unlock(ONE);
    expect((await as('reader').issues.createComment({ ...ONE, body: 'Hi' })).status).toBe(201);
  });
});

describe('lists', () => {
  const backlog = withRoles({
    issues: [
      {
        title: 'A',
        labels: ['bug', 'ui'],
        assignees: ['octocat'],
        user: 'reader',
        created_at: '-9d',
        updated_at: '-1d',
        type: 'Bug',
      },
      {
        title: 'B',
        labels: ['bug'],
        milestone: 'v1',
        comments: ['One', 'Ask @writer, not `@reader`'],
        created_at: '-8d',
      },
      { title: 'C', state: 'closed', created_at: '-7d' },
      { title: 'D', user: 'reader', created_at: '-6d' },
    ],
  });

  test('filters and sorts', async () => {
    const { github } = await startGitHub(backlog);
    const list = async (filter) => numbers((await github.issues.listForRepo({ ...APP, ...filter })).data);
    const cases = [
      [{}, [4, 2, 1]],
      [{ state: 'closed' }, [3]],
      [{ state: 'all', direction: 'asc' }, [1, 2, 3, 4]],
      [{ sort: 'updated' }, [1, 4, 2]],
      [{ sort: 'comments' }, [2, 4, 1]],
      [{ labels: 'BUG, ui' }, [1]],
      [{ assignee: 'none' }, [4, 2]],
      [{ assignee: '*' }, [1]],
      [{ assignee: 'OctoCat' }, [1]],
      [{ milestone: '1' }, [2]],
      [{ milestone: 'none' }, [4, 1]],
      [{ creator: 'reader' }, [4, 1]],
      [{ mentioned: 'writer' }, [2]],
      [{ mentioned: 'reader' }, []],
      [{ type: 'Bug' }, [1]],
      [{ since: new Date(Date.now() - 2 * 86_400_000).toISOString() }, [1]],
    ];
    for (const [filter, expected] of cases) expect(await list(filter), JSON.stringify(filter)).toEqual(expected);
    for (const filter of [{ state: 'stale' }, { milestone: 'v1' }, { assignee: 'nobody' }, { since: 'yesterday' }]) {
      await refused(github.issues.listForRepo({ ...APP, ...filter }), 422, Object.keys(filter)[0]);
    }
  });

  test("the caller's own issues span repositories", async () => {
    const { github, as } = await startGitHub(backlog);
    expect((await github.issues.list()).data).toMatchObject([{ number: 1, repository: { full_name: 'acme/app' } }]);
    expect(numbers((await as('reader').issues.listForAuthenticatedUser({ filter: 'created' })).data)).toEqual([4, 1]);
    expect(numbers((await as('writer').issues.listForOrg({ org: 'acme', filter: 'mentioned' })).data)).toEqual([2]);
  });

  test('paging returns each issue once and in order', async () => {
    const issue = fc.record({ state: fc.constantFrom('open', 'closed'), age: fc.integer({ min: 1, max: 4 }) });
    const listing = fc.record({
      state: fc.constantFrom('open', 'closed', 'all'),
      sort: fc.constantFrom('created', 'updated'),
      direction: fc.constantFrom('asc', 'desc'),
      per_page: fc.integer({ min: 1, max: 9 }),
    });
    const property = fc.asyncProperty(
      fc.array(issue, { maxLength: 25, size: 'max' }),
      listing,
      async (given, query) => {
        const issues = given.map(({ state, age }) => ({ title: 'x', state, created_at: `-${age}d` }));
        const { github } = await startGitHub({ repos: ['acme/app'], issues });
        const rising = given
          .map((row, position) => ({ ...row, number: position + 1 }))
          .filter(({ state }) => query.state === 'all' || query.state === state)
          .sort((a, b) => b.age - a.age || a.number - b.number);
        const listed = await github.paginate(github.issues.listForRepo, { ...APP, ...query });
        expect(numbers(listed)).toEqual(numbers(query.direction === 'asc' ? rising : rising.reverse()));
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 20 });
  });
});

describe('comments', () => {
  test('are created, listed, edited and deleted', async () => {
    const { github, as } = await startGitHub(oneIssue());
    const { data: first } = await as('reader').issues.createComment({ ...ONE, body: 'One' });
    const { data: second } = await github.issues.createComment({ ...ONE, body: 'Two' });
    const at = { ...APP, comment_id: first.id };
    const { data: issue } = await github.issues.get(ONE);
    expect(issue).toMatchObject({ comments: 2, updated_at: second.created_at });
    await as('reader').issues.updateComment({ ...at, body: 'Uno' });
    expect((await github.issues.getComment(at)).data).toMatchObject({
      body: 'Uno',
      author_association: 'COLLABORATOR',
    });
    expect((await github.issues.listComments(ONE)).data.map(({ body }) => body)).toEqual(['Uno', 'Two']);
    expect((await github.issues.listComments({ ...ONE, since: '2999-01-01T00:00:00Z' })).data).toEqual([]);
    expect((await github.issues.listCommentsForRepo({ ...APP, sort: 'created', direction: 'desc' })).data[0].id).toBe(
      second.id,
    );
    await refused(as('stranger').issues.deleteComment(at), 403);
    await refused(github.issues.createComment({ ...ONE, body: ' ' }), 422, 'blank');
    await refused(github.issues.createComment({ ...ONE, issue_number: 9, body: 'x' }), 404);
    await as('writer').issues.deleteComment(at);
    await refused(github.issues.getComment(at), 404);
    expect((await github.issues.get(ONE)).data.comments).toBe(1);
  });

  test('the timeline has comments, events and cross-references in order', async () => {
    const { github } = await startGitHub({
      repos: ['acme/app'],
      issues: [
        {
          title: 'A',
          labels: ['bug'],
          created_at: '-9d',
          closed_at: '-1d',
          comments: [{ body: 'Hm', created_at: '-3d' }],
        },
        { title: 'B', body: 'Same as #1', created_at: '-5d' },
        { title: 'C', body: 'Not #11, other/app#1 or `#1`' },
      ],
    });
    const { data } = await github.issues.listEventsForTimeline(ONE);
    expect(data.map(({ event }) => event)).toEqual(['labeled', 'cross-referenced', 'commented', 'closed']);
    expect(data[1].source.issue.number).toBe(2);
  });

  test('reactions are counted once for each user', async () => {
    const { github, as } = await startGitHub(
      withRoles({ issues: [{ title: 'A', comments: [{ id: 7, body: 'Hi' }] }] }),
    );
    const kinds = [
      ['Issue', ONE, () => github.issues.get(ONE)],
      ['IssueComment', { ...APP, comment_id: 7 }, () => github.issues.getComment({ ...APP, comment_id: 7 })],
    ];
    for (const [kind, at, get] of kinds) {
      const react = (content) => github.reactions[`createFor${kind}`]({ ...at, content });
      expect((await get()).data.reactions.total_count).toBe(0);
      const { data, status } = await react('+1');
      expect([status, (await react('+1')).status, (await react('eyes')).status]).toEqual([201, 200, 201]);
      await refused(react('party'), 422);
      expect((await get()).data.reactions).toMatchObject({ total_count: 2, '+1': 1, eyes: 1 });
      expect((await github.reactions[`listFor${kind}`]({ ...at, content: '+1' })).data).toEqual([data]);
      await refused(as('reader').reactions[`deleteFor${kind}`]({ ...at, reaction_id: data.id }), 403);
      await github.reactions[`deleteFor${kind}`]({ ...at, reaction_id: data.id });
      expect((await get()).data.reactions['+1']).toBe(0);
    }
  });
});

test('assignees are those with a role, or who took part', async () => {
  const { github, as } = await startGitHub(oneIssue());
  const assign = async (client, assignees) =>
    logins((await client.issues.addAssignees({ ...ONE, assignees })).data.assignees);
  expect(logins((await github.issues.listAssignees(APP)).data)).toEqual([
    'maintainer',
    'octocat',
    'reader',
    'triager',
    'writer',
  ]);
  expect((await github.issues.checkUserCanBeAssigned({ ...APP, assignee: 'writer' })).status).toBe(204);
  await refused(github.issues.checkUserCanBeAssigned({ ...APP, assignee: 'stranger' }), 404);
  expect(await assign(as('reader'), ['writer'])).toEqual([]);
  expect(await assign(github, ['writer', 'stranger', 'nobody'])).toEqual(['writer']);
  await refused(github.issues.checkUserCanBeAssignedToIssue({ ...ONE, assignee: 'stranger' }), 404);
  await as('stranger').issues.createComment({ ...ONE, body: 'I can fix this' });
  expect((await github.issues.checkUserCanBeAssignedToIssue({ ...ONE, assignee: 'stranger' })).status).toBe(204);
  expect(await assign(github, ['stranger'])).toEqual(['writer', 'stranger']);
  expect(logins((await github.issues.removeAssignees({ ...ONE, assignees: ['Writer'] })).data.assignees)).toEqual([
    'stranger',
  ]);
});

test('an issue has ten assignees at most', async () => {
  const users = Array.from({ length: 11 }, (_, n) => `user${n}`);
  const { github } = await startGitHub({ users, issues: [{ repo: 'acme/app', title: 'A' }] });
  await refused(github.issues.update({ ...ONE, assignees: users }), 422, '10 assignees');
  expect((await github.issues.addAssignees({ ...ONE, assignees: users })).data.assignees).toHaveLength(10);
});

test('sub-issues form a tree', async () => {
  const issues = [1, 2, 3].map((id) => ({ repo: 'acme/app', id, title: 'x' }));
  const { github } = await startGitHub({ issues: [...issues, { repo: 'other/app', id: 9, title: 'x' }] });
  const add = (issue_number, sub_issue_id, more) =>
    github.issues.addSubIssue({ ...APP, issue_number, sub_issue_id, ...more });
  const children = async () => numbers((await github.issues.listSubIssues(ONE)).data);
  await add(1, 2);
  await add(1, 3);
  await github.issues.create({ ...APP, title: 'x', parent_issue_id: 1 });
  await refused(add(1, 2), 422, 'duplicate');
  await refused(add(2, 1), 422, 'circular');
  await refused(add(2, 3), 422, 'one parent');
  await refused(add(1, 9), 422, 'same owner');
  await refused(add(1, 99), 404);
  await github.issues.reprioritizeSubIssue({ ...ONE, sub_issue_id: 3, before_id: 2 });
  await refused(github.issues.reprioritizeSubIssue({ ...ONE, sub_issue_id: 3 }), 422);
  expect(await children()).toEqual([3, 2, 4]);
  expect((await github.issues.get(ONE)).data.sub_issues_summary.completed).toBe(0);
  await github.issues.update({ ...APP, issue_number: 2, state: 'closed' });
  expect((await github.issues.get(ONE)).data.sub_issues_summary).toEqual({
    total: 3,
    completed: 1,
    percent_completed: 33,
  });
  await add(2, 3, { replace_parent: true });
  expect((await github.issues.getParent({ ...APP, issue_number: 3 })).data.number).toBe(2);
  await github.issues.removeSubIssue({ ...ONE, sub_issue_id: 2 });
  expect(await children()).toEqual([4]);
});

test('an issue is closed as a duplicate of another', async () => {
  const { github, rows } = await startGitHub({ issues: [7, 8].map((id) => ({ repo: 'acme/app', id, title: 'x' })) });
  const close = (duplicate_issue_id) =>
    github.issues.update({ ...ONE, state: 'closed', state_reason: 'duplicate', duplicate_issue_id });
  await refused(close(9), 422, 'duplicate_issue_id');
  await close(8);
  expect(rows('issues')[0]).toMatchObject({ state_reason: 'duplicate', duplicate_of: 'acme/app#2' });
  await github.issues.update({ ...ONE, state: 'open' });
  expect(rows('issues')[0].duplicate_of).toBeNull();
});
