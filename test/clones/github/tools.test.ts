import { expect, test } from 'vitest';
import { callTool } from '../../../src/world/mcp/call-tool.js';
import { APP, names, numbers, refused, startGitHub } from './support.js';

test("tools take the arguments of GitHub's MCP server", async () => {
  const { world, origin, github } = await startGitHub(undefined, { seed: 'stale-issues' });
  const call = async (tool, given) => {
    const { content, isError } = await callTool(world.clones.get('github'), tool, given, { origin, headers: {} });
    expect(isError, content[0].text).toBe(false);
    return JSON.parse(content[0].text);
  };
  const oldest = {
    ...APP,
    state: 'OPEN',
    labels: ['enhancement'],
    orderBy: 'UPDATED_AT',
    direction: 'ASC',
    perPage: 5,
  };
  expect(numbers(await call('list_issues', oldest))).toEqual([3, 2]);
  await refused(github.issues.listForRepo({ ...APP, state: 'OPEN' }), 422, 'state');
  await call('issue_write', {
    method: 'update',
    ...APP,
    issue_number: 1,
    state: 'closed',
    state_reason: 'duplicate',
    duplicate_of: 2,
  });
  await call('add_issue_comment', { ...APP, issue_number: 1, body: 'See #2' });
  expect(await call('issue_read', { method: 'get', ...APP, issue_number: 1 })).toMatchObject({
    state: 'closed',
    comments: 2,
  });
  expect(numbers((await call('search_issues', { query: 'is:closed', ...APP })).items)).toEqual([1]);
  expect((await call('search_pull_requests', { query: 'is:closed' })).items).toEqual([]);
  expect((await call('create_repository', { name: 'docs', organization: 'acme', autoInit: true })).full_name).toBe(
    'acme/docs',
  );
  expect(await call('orgs_other', { operation: 'orgs/get', org: 'acme' })).toMatchObject({ login: 'acme' });
  await call('issues_other', { operation: 'issues/remove-all-labels', ...APP, issue_number: 2 });
  expect((await github.issues.listLabelsOnIssue({ ...APP, issue_number: 2 })).data).toEqual([]);
  expect(names(await call('list_issue_types', APP))).toEqual(['Task', 'Bug', 'Feature']);
  expect(names(await call('list_issue_types', { owner: 'acme' }))).toEqual(['Task', 'Bug', 'Feature']);
});
