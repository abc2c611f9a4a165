import { expect, test } from 'vitest';
import { proofloop } from '../support/cli.js';
import { installedProject, scenario } from './support.js';

const BILLING = `import { defineClone, defineCollection, Refusal, Reply, z } from 'proofloop';

const schema = z.strictObject({ id: z.string() });

export default defineClone({
  name: 'billing',
  hosts: ['billing.example.com'],
  credentials: {},
  collections: { bills: defineCollection({ schema, key: ['id'], label: 'bill {id}' }) },
  operations: [{
    name: 'create_bill',
    summary: 'Create a bill',
    route: 'POST /bills/{id}',
    input: () => schema,
    handle({ id }, { db }) {
      if (db.bills.all().length > 0) throw new Refusal(Reply.json(409, {}));
      return Reply.json(201, db.bills.insert({ id }));
    },
  }],
});
`;

const AGENT = `const { billing } = JSON.parse(process.env.AGENT_CLONE_URLS!);
const statuses: number[] = [];
for (const id of ['a', 'b']) statuses.push((await fetch(billing + '/bills/' + id, { method: 'POST' })).status);
console.log(statuses.join());
`;

const SCENARIO = scenario({
  prompt: 'Use billing.',
  criteria: '- [D] One => size(created.billing.bills) == 1\n- [D] Refused => answer == "201,409"',
  config: '',
});

test.each([
  ['billing.ts', 'module'],
  ['billing.ts', 'commonjs'],
  ['billing.mjs', 'commonjs'],
])('%s in a %s package replies and refuses like a built-in clone', async (name, type) => {
  const cwd = installedProject({
    'package.json': { type },
    'proofloop.json': { cloneModules: [`./clones/${name}`] },
    [`clones/${name}`]: name.endsWith('.ts') ? `type Unused = string;\n${BILLING}` : BILLING,
    'agent.mts': AGENT,
    's.md': SCENARIO,
  });
  const { code, stdout, stderr } = await proofloop(['run', 's.md', '--harness', 'agent.mts'], { cwd });
  expect(code, stdout + stderr).toBe(0);
});

test('an operation may be a tool with no route', async () => {
  const cwd = installedProject({
    'proofloop.json': { cloneModules: ['billing.mjs'] },
    'billing.mjs': BILLING.replace("'POST /bills/{id}'", '[]'),
  });
  const { stdout, stderr } = await proofloop(['clone', 'tools', 'billing'], { cwd });
  expect(stdout, stderr).toContain('create_bill');
});

test('every module that is no clone is reported', async () => {
  const modules = {
    'throws.mjs': 'throw new Error("boom");',
    'named.mjs': 'export const clone = {};',
    'route.mjs': BILLING.replace('POST /bills', 'post bills'),
    'first.mjs': BILLING,
    'second.mjs': BILLING,
  };
  const cwd = installedProject({
    ...modules,
    'proofloop.json': { cloneModules: [...Object.keys(modules), 'gone.ts'] },
  });
  const { code, stderr } = await proofloop(['seed', 'list'], { cwd });
  expect(code).toBe(2);
  expect(stderr.match(/^\S.*/gm)).toEqual([
    'throws.mjs: this module could not be loaded: boom',
    'named.mjs: its default export is not a clone',
    expect.stringMatching(/^route\.mjs: operations\[0\]\.route: this is not a route/),
    'second.mjs: another module already defines the clone "billing"',
    'proofloop.json:2: cloneModules: there is no file gone.ts',
  ]);
});
