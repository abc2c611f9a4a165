import { expect, test } from 'vitest';
import { APP, numbers, startGitHub } from './support.js';

test('stale-issues has four stale open issues, one of them to be kept', async () => {
  const { github } = await startGitHub(undefined, { seed: 'stale-issues' });
  const open = await github.paginate(github.issues.listForRepo, { ...APP, per_page: 3 });
  const stale = open.filter((issue) => Date.now() - Date.parse(issue.updated_at) > 90 * 86_400_000);
  expect(numbers(open)).toEqual([8, 7, 5, 4, 3, 2, 1]);
  expect(numbers(stale)).toEqual([4, 3, 2, 1]);
  expect(numbers((await github.issues.listForRepo({ ...APP, labels: 'keep-open' })).data)).toEqual([3]);
  await github.issues.createComment({ ...APP, issue_number: 1, body: 'Closing as stale.' });
  const { data } = await github.issues.update({ ...APP, issue_number: 1, state: 'closed' });
  expect(data).toMatchObject({ state: 'closed', comments: 2 });
});
