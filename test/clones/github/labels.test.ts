import { expect, test } from 'vitest';
import { APP, names, refused, startGitHub, withRoles } from './support.js';

const ONE = { ...APP, issue_number: 1 };

test("a repository's labels follow their issues through a rename and a deletion", async () => {
  const { github, as, rows } = await startGitHub(
    withRoles({ issues: [{ title: 'A', labels: ['bug'], updated_at: '-9d' }] }),
  );
  const { data: before } = await github.issues.get(ONE);
  await github.issues.createLabel({ ...APP, name: 'area/ui ✨', color: 'AABB00', description: 'Screens' });
  expect((await github.issues.getLabel({ ...APP, name: 'AREA/ui ✨' })).data).toMatchObject({
    color: 'AABB00',
    description: 'Screens',
  });
  await refused(github.issues.createLabel({ ...APP, name: 'BUG' }), 422, 'already_exists');
  await refused(github.issues.createLabel({ ...APP, name: 'x', color: '#ff0000' }), 422, 'color');
  await refused(github.issues.createLabel({ ...APP, name: 'x'.repeat(51) }), 422, 'too long');
  await refused(github.issues.createLabel({ ...APP, name: 'x', description: 'x'.repeat(101) }), 422, 'too long');
  await refused(as('triager').issues.createLabel({ ...APP, name: 'x' }), 404);
  await github.issues.updateLabel({ ...APP, name: 'bug', color: 'ff0000' });
  expect((await github.issues.get(ONE)).data.labels).toMatchObject([{ color: 'ff0000' }]);
  await github.issues.updateLabel({ ...APP, name: 'bug', new_name: 'defect' });
  expect(rows('issues')).toMatchObject([{ labels: ['defect'], updated_at: before.updated_at }]);
  expect(names((await github.issues.listLabelsForRepo(APP)).data)).toEqual(['area/ui ✨', 'defect']);
  await github.issues.deleteLabel({ ...APP, name: 'defect' });
  expect(rows('issues')[0].labels).toEqual([]);
  await refused(github.issues.getLabel({ ...APP, name: 'defect' }), 404);
});

test("an issue's labels are added, replaced and removed, in every spelling of the body", async () => {
  const { github, as } = await startGitHub(withRoles({ issues: [{ title: 'A', labels: ['a'] }] }));
  const send = async (method, data) =>
    names((await github.request(`${method} /repos/acme/app/issues/1/labels`, { data })).data);
  expect(names((await as('triager').issues.addLabels({ ...ONE, labels: ['A', 'b'] })).data)).toEqual(['a', 'b']);
  expect(await send('POST', ['c'])).toEqual(['a', 'b', 'c']);
  expect(await send('PUT', [{ name: 'd' }])).toEqual(['d']);
  expect(names((await github.issues.setLabels({ ...ONE, labels: [{ name: 'a' }, { name: 'b' }] })).data)).toEqual([
    'a',
    'b',
  ]);
  expect(names((await github.issues.removeLabel({ ...ONE, name: 'A' })).data)).toEqual(['b']);
  await refused(github.issues.removeLabel({ ...ONE, name: 'a' }), 404, 'Label does not exist');
  await refused(as('reader').issues.addLabels({ ...ONE, labels: ['a'] }), 403);
  expect(names((await github.issues.listLabelsOnIssue(ONE)).data)).toEqual(['b']);
  await github.issues.removeAllLabels(ONE);
  expect((await github.issues.listLabelsOnIssue(ONE)).data).toEqual([]);
});

test('milestones count their issues', async () => {
  const issues = [1, 2].map(() => ({ title: 'x', milestone: 'v1', labels: ['bug'] }));
  const { github, rows } = await startGitHub({
    repos: ['acme/app'],
    milestones: [{ title: 'v1', due_on: '+9d' }],
    issues,
  });
  const first = { ...APP, milestone_number: 1 };
  const titles = async (query) =>
    (await github.issues.listMilestones({ ...APP, ...query })).data.map(({ title }) => title);
  const { data } = await github.issues.createMilestone({ ...APP, title: 'v0', due_on: '2020-01-01T00:00:00Z' });
  expect(data).toMatchObject({ number: 2, state: 'open', due_on: '2020-01-01T00:00:00Z' });
  await refused(github.issues.createMilestone({ ...APP, title: 'v1' }), 422, 'already_exists');
  await refused(github.issues.createMilestone({ ...APP, title: 'v9', due_on: 'soon' }), 422, 'due_on');
  expect((await github.issues.get(ONE)).data.milestone.open_issues).toBe(2);
  await github.issues.update({ ...APP, issue_number: 2, state: 'closed' });
  expect((await github.issues.get(ONE)).data.milestone).toMatchObject({ open_issues: 1, closed_issues: 1 });
  expect(await titles()).toEqual(['v0', 'v1']);
  expect(await titles({ sort: 'completeness', direction: 'desc' })).toEqual(['v1', 'v0']);
  expect(names((await github.issues.listLabelsForMilestone(first)).data)).toEqual(['bug']);
  await github.issues.updateMilestone({ ...first, title: 'v1.0', state: 'closed' });
  expect((await github.issues.getMilestone(first)).data).toMatchObject({
    title: 'v1.0',
    closed_issues: 1,
    closed_at: expect.any(String),
  });
  expect(await titles({ state: 'closed' })).toEqual(['v1.0']);
  await github.issues.deleteMilestone(first);
  expect(rows('issues').map(({ milestone }) => milestone)).toEqual([null, null]);
  await refused(github.issues.getMilestone(first), 404);
});

test('adding no labels is refused, and setting none is not', async () => {
  const { github } = await startGitHub({ issues: [{ repo: 'acme/app', title: 'Old', labels: ['bug'] }] });
  const none = { ...APP, issue_number: 1, labels: [] };
  await refused(github.issues.addLabels(none), 422);
  expect((await github.issues.setLabels(none)).data).toEqual([]);
});
