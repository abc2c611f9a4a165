import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { makeProject, ROOT } from '../support/cli.js';
import { callClone, createIssue, isServing, issueTitles, ONE_ISSUE, sessionProject } from './support.js';

const BILLING = `import { defineClone, defineCollection, z } from 'proofloop';
const schema = z.strictObject({ id: z.string() });
export default defineClone({
  name: 'billing',
  hosts: ['billing.example.com'],
  credentials: { BILLING_TOKEN: "it's $(a) dummy" },
  collections: { bills: defineCollection({ schema, key: ['id'], label: 'bill {id}' }) },
  operations: [
    { name: 'create_bill', summary: 'Create a bill', route: 'POST /bills/{id}', input: () => schema,
      handle: ({ id }, { db }) => db.bills.insert({ id }) },
  ],
});`;

test('a session keeps records, shows changes and gaps, and is reset and seeded one clone at a time', async () => {
  const project = sessionProject({ 'seed.json': ONE_ISSUE, 'other.yaml': 'issues:\n  - { repo: acme/app, title: B }' });
  const session = await project.json('start', 'GitHub', 'stripe', '--seed-file', 'seed.json', '--name', 'work');
  await createIssue(session, 'New');
  await callClone(session, 'github', 'PATCH', '/repos/acme/app/issues/1', { state: 'closed' });
  await callClone(session, 'github', 'POST', '/no/such/thing', {});
  const stripe = { method: 'POST', headers: { authorization: 'Bearer sk_test_1' } };
  await fetch(`${session.clones[1].url}/v1/customers`, { ...stripe, body: new URLSearchParams({ name: 'Dana' }) });

  const { stdout: diff } = await project.clone('diff');
  expect(diff).toMatch(/github: changed issue #1 "Old".*state: "open" → "closed"/);
  expect(diff).toMatch(/github: created issue #2 "New"/);
  const status = await project.cli(['twin', 'status']);
  expect(status.stdout).toMatch(/\(work\) is running.*201 github POST.*Gaps.*POST \/no\/such\/thing/s);

  await project.json('reset', 'github');
  expect(await issueTitles(session)).toEqual(['Old']);
  expect((await project.json('diff')).changes).toMatchObject([{ clone: 'stripe', kind: 'created' }]);

  await project.json('seed', 'github', '--file', 'other.yaml');
  await createIssue(session, 'C');
  expect(await project.clone('seed', 'github', 'stale-isues')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('"stale-issues"'),
  });
  expect(await issueTitles(session)).toEqual(['B', 'C']);
  await project.json('reset');
  expect(await issueTitles(session)).toEqual(['B']);
  expect((await project.json('diff')).changes).toEqual([]);

  expect(await project.json('stop')).toEqual({ stopped: [session.id] });
  expect(await isServing(session)).toBe(false);
  expect(await project.clone('status')).toMatchObject({ code: 2, stderr: expect.stringContaining('clone start') });
});

test('the same start reuses its session, --fresh replaces it, and another project attaches to it', async () => {
  const project = sessionProject({ 'seed.json': { github: ONE_ISSUE }, 'proofloop.json': {}, 'deep/.keep': '' });
  const start = ['start', 'github', '--name', 'a', '--seed-file', 'seed.json'];
  const first = await project.json(...start);
  await createIssue(first, 'Kept');
  expect(await project.json(...start)).toMatchObject({ pid: first.pid, reused: true });
  expect(await project.clone('start', 'slack', '--name', 'a')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('--fresh'),
  });
  expect(await issueTitles(first)).toEqual(['Kept', 'Old']);

  const second = await project.json(...start, '--fresh');
  expect(await issueTitles(second)).toEqual(['Old']);
  expect(second.pid).not.toBe(first.pid);

  const idIn = async (cwd) => (await project.cli(['clone', 'status', '--json'], { cwd })).stdout;
  expect(await idIn(join(project.cwd, 'deep'))).toContain(second.id);
  const elsewhere = makeProject();
  expect(await idIn(elsewhere)).toBe('');
  await project.cli(['clone', 'attach', 'a'], { cwd: elsewhere });
  expect(await idIn(elsewhere)).toContain(second.id);
});

test('--clock and --fault have their effect, and a reset arms the fault again', async () => {
  const project = sessionProject({ 'seed.json': ONE_ISSUE });
  const flags = ['--clock', '2020-02-03', '--fault', 'github POST /repos/*/*/issues server-error 1'];
  const session = await project.json('start', 'github', '--seed-file', 'seed.json', ...flags);
  expect((await createIssue(session, 'A')).status).toBe(500);
  expect(await (await createIssue(session, 'A')).json()).toMatchObject({ created_at: '2020-02-03T00:00:00Z' });
  await project.json('reset');
  expect((await createIssue(session, 'A')).status).toBe(500);
});

test("a project's own clone is in the catalogue, has tools with no session, and runs in one", async () => {
  const project = sessionProject({
    'proofloop.json': { cloneModules: ['billing.mjs'], clones: ['billing'] },
    'billing.mjs': BILLING,
  });
  mkdirSync(join(project.cwd, 'node_modules'));
  symlinkSync(ROOT, join(project.cwd, 'node_modules/proofloop'));
  expect((await project.clone()).stdout).toMatch(/^github +api\.github\.com.*^billing +billing\.example\.com/ms);
  expect((await project.json('tools', 'billing')).tools).toMatchObject([
    { name: 'create_bill', inputSchema: { required: ['id'] } },
  ]);
  await callClone(await project.json('start'), 'billing', 'POST', '/bills/7');
  expect((await project.clone('diff')).stdout).toBe('billing: created bill 7\n');
  expect((await project.clone('env')).stdout).toContain(`export BILLING_TOKEN='it'\\''s $(a) dummy';`);
});

test('bad input is exit 2 with a remedy, and starts nothing', async () => {
  const project = sessionProject({ 'bad.json': '{\n"issues": [\n{ "repo": "a/b", "titel": "x" }]}' });
  const cases = [
    [['stpo'], 'Did you mean "stop"'],
    [['start'], 'or pass --all'],
    [['start', 'githb'], 'Did you mean "github"'],
    [['start', 'github', '--all'], 'Keep one'],
    [['start', 'github', '--setup', 'A repo'], 'proofloop seed draft'],
    [['start', 'github', '--ttl-seconds', '0'], '--ttl-seconds: "0"'],
    [['start', 'github', '--seed-file', 'bad.json'], 'bad.json:3'],
    [['attach', 'nobody'], 'there is no session "nobody"'],
  ];
  for (const [args, message] of cases) {
    expect(await project.clone(...args)).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
  }
  expect(project.stateFiles()).toEqual([]);
});
