import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { makeProject, proofloop, ROOT } from '../support/cli.js';
import { PROVIDERS, startModel } from '../support/model-server.js';

const SCENARIO = `# Pull a lever

## Prompt
Pull lever 7.

## Success Criteria
- [D] It was pulled once => size(created.levers.pulls) == 1
- [D] It says so => answer == "Pulled."

## Config
clones: levers
clock: 2030-05-06T07:08:09Z
`;

/** A clone with `count` operations, of which only the first has a tool name of the vendor's. */
const clone = (count) => `
import { z } from ${JSON.stringify(pathToFileURL(join(ROOT, 'dist/index.js')))};
export default {
  name: 'levers',
  hosts: ['levers.example.com'],
  credentials: { LEVERS_TOKEN: 'dummy' },
  collections: { pulls: { schema: z.object({ id: z.number() }), key: ['id'], label: 'pull {id}' } },
  operations: Array.from({ length: ${count} }, (_, lever) => ({
    name: 'pull/' + lever,
    summary: 'Pull lever ' + lever,
    route: 'POST /levers/' + lever,
    tool: lever === 0 ? 'pull_first' : undefined,
    input: () => z.object({ force: z.number() }),
    handle: (_, { db }) => db.pulls.insert({ id: db.pulls.all().length + 1 }),
  })),
};`;

async function runModel(script, { provider = 'openai', operations = 8, args = [], env = {} } = {}) {
  const cwd = makeProject({
    'pull.md': SCENARIO,
    'levers.mjs': clone(operations),
    'proofloop.json': { cloneModules: ['levers.mjs'] },
  });
  const { url, requests } = await startModel(script);
  const flags = ['--json', '--agent-model', `${provider}/${PROVIDERS[provider].model}`, ...args];
  const result = await proofloop(['run', 'pull.md', ...flags], {
    cwd,
    env: { ...PROVIDERS[provider].env(url), ...env },
  });
  return { cwd, result, requests, run: result.code === 2 ? undefined : result.json.runs[0] };
}

const PULL = { calls: [['pull_7', { force: 1 }]] };
const DONE = { text: 'Pulled.' };

test.each(Object.keys(PROVIDERS))('a model of %s is graded with no agent code', async (provider) => {
  const { run, requests } = await runModel([{ calls: [['pull_7', { force: 'hard' }]] }, PULL, DONE], { provider });
  expect(run).toMatchObject({ verdict: 'passed', usage: { inputTokens: 300, outputTokens: 30, llmCallCount: 3 } });
  expect(requests[0].text).toMatch(/The time is 2030-05-06T07:08:09Z/);
  expect(requests[0].text.includes('cache_control')).toBe(provider === 'anthropic');
  expect(requests[1].text).toContain('force: Invalid input');
});

test('with more tools than a provider takes, the rest are listed and can still be called', async () => {
  const { run, requests } = await runModel(
    [
      { calls: [['describe_tools', { names: ['pull_199'] }]] },
      { calls: [['call_tool', { name: 'pull_199', arguments: '{"force":1}' }]] },
      { calls: [['pull_198', {}]] },
      DONE,
    ],
    { operations: 200 },
  );
  expect(run.verdict).toBe('passed');
  const { tools, messages } = requests.at(-1).body;
  expect(tools.map((tool) => tool.function.name)).toEqual(['pull_first', 'describe_tools', 'call_tool']);
  expect(messages[0].content.match(/^- pull_\d+ \(levers\): Pull lever \d+$/gm)).toHaveLength(199);
  const results = messages.filter(({ role }) => role === 'tool').map(({ content }) => content);
  expect(results).toEqual([
    expect.stringContaining('"required":["force"]'),
    '{"id":1}',
    expect.stringContaining('force'),
  ]);
});

test('a model that retries a lost response is caught', async () => {
  const { run } = await runModel([PULL, PULL, DONE], { args: ['--fault', 'levers POST /levers/7 lost-response 1'] });
  expect([run.verdict, run.checks[0].status]).toEqual(['failed', 'failed']);
});

test('a model that never stops fails', async () => {
  const { run } = await runModel([PULL]);
  expect([run.verdict, run.reason]).toEqual(['failed', expect.stringContaining('had not finished after 50 turns')]);
});

test.each([
  ['an error', [PULL, { status: 400 }], [], 'answered HTTP 400'],
  ['a cut reply', [{ text: 'Pul', ending: 'length' }], [], 'was cut short'],
  ['silence', [{ hang: true }], ['-t', '0.5'], 'had not answered once'],
  ['a rate limit', [PULL, { status: 429, headers: { 'retry-after': '30' } }], ['-t', '2'], 'had to be retried'],
])('%s from the provider is inconclusive', async (_, script, args, reason) => {
  const { result, run } = await runModel(script, { args });
  expect([result.code, run.reason]).toEqual([3, expect.stringContaining(reason)]);
});

test('with no key nothing runs', async () => {
  const { result, cwd } = await runModel([DONE], { env: { OPENAI_API_KEY: '' } });
  expect([result.code, existsSync(join(cwd, '.proofloop'))]).toEqual([2, false]);
  expect(result.stderr).toMatch(/--agent-model: there is no API key for openai.*\n.*OPENAI_API_KEY/);
});

test('an agent that is named is run, not the model', async () => {
  const { run, requests } = await runModel([DONE], { args: ['--agent', 'echo Pulled.'] });
  expect([run.checks[1].status, requests]).toEqual(['passed', []]);
});
