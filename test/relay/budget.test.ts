import { expect, test } from 'vitest';
import { ruling, startModel } from '../support/model-server.js';
import { scenario } from '../support/scenarios.js';
import { ask, HELLO, keysFor, relayProject, SAYS_HELLO } from './project.js';

const TEN_IN_TURN = ['-n', '10', '--concurrency', '1'];

// Each scripted call takes 100 input and 10 output tokens, which at $1 and $5 a million is $0.00015.
test.each([
  ['--max-tokens', '300', '330 tokens'],
  ['--max-cost', '$0.0004', '$0.00045'],
])('%s starts no more trials, of any scenario, once it is spent', async (flag, limit, spent) => {
  const model = await startModel([HELLO]);
  const { run } = relayProject({ files: { 'scenarios/later.md': scenario([SAYS_HELLO]) } });
  const { code, reports } = await run(ask(), [...TEN_IN_TURN, flag, limit], keysFor(model));
  expect([code, model.requests.length]).toEqual([3, 3]);
  expect(reports).toMatchObject([
    { verdict: 'inconclusive', trials: 3 },
    { verdict: 'inconclusive', trials: 0 },
  ]);
  expect(reports[0].reason).toContain(`was spent (${spent}), which left 7 trials not run`);
});

test.each(['exit 1', 'true'])('a trial that is cut short is inconclusive, though it ends with %s', async (ending) => {
  const model = await startModel([HELLO]);
  const { run } = relayProject({ files: { 'proofloop.json': { maxTokens: 100 } } });
  const { code, problems } = await run(`${ask()}; ${ask()}; ${ending}`, [], keysFor(model));
  expect([code, problems, model.requests.length]).toEqual([3, ['budget-spent'], 1]);
});

test('a run whose last call spends the budget keeps its verdict', async () => {
  const model = await startModel([HELLO]);
  expect((await relayProject().run(ask(), ['--max-tokens', '1'], keysFor(model))).code).toBe(0);
});

test("the judge's calls count, and stop too", async () => {
  const model = await startModel(({ path }) => (path.endsWith('/messages') ? HELLO : ruling('pass')));
  const flags = [...TEN_IN_TURN, '--max-tokens', '300', '--judge-url', model.url, '--model', 'local-model'];
  const { run } = relayProject({ criteria: ['[P] It is polite'] });
  const { code, report } = await run(`${ask()}; echo $AGENT_SESSION_ID`, flags, keysFor(model));
  expect([code, report.trials, report.judgeUsage.llmCallCount, model.requests.length]).toEqual([3, 2, 1, 3]);
});

test('a model with no known price is not called, until the config gives one', async () => {
  const model = await startModel([HELLO]);
  const agent = ask('Hi', { model: 'home-made' });
  const flags = [...TEN_IN_TURN, '--max-cost', '2'];
  const { code, report } = await relayProject().run(agent, flags, keysFor(model));
  expect([code, report.trials, model.requests.length]).toEqual([3, 1, 0]);
  expect(report.healthProblems[0].remedy).toContain('"prices": { "home-made"');
  const files = { 'proofloop.json': { prices: { 'home-made': { input: 9000, output: 10_000 } } } };
  expect((await relayProject({ files }).run(agent, flags, keysFor(model))).report.trials).toBe(2);
});

test('a reply without usage is not free, and what cannot be counted is not sent', async () => {
  const model = await startModel([{ respond: (response) => response.end('Hello there') }]);
  const { run } = relayProject();
  const flags = [...TEN_IN_TURN, '--max-tokens', '50'];
  expect((await run(ask(), flags, keysFor(model))).report.trials).toBe(2);
  const { problems } = await run('curl -s "$OPENAI_BASE_URL/images/generations" -d {}', flags, keysFor(model));
  expect([problems[0], model.requests.length]).toEqual(['unknown-price', 2]);
});

test('a replay spends nothing', async () => {
  const { run } = relayProject();
  await run(ask(), ['--model-calls', 'record'], keysFor(await startModel([HELLO])));
  expect((await run(ask(), ['--model-calls', 'replay', '-n', '3', '--max-tokens', '1'])).code).toBe(0);
});

test.each([
  [['--max-cost', '0'], {}, '--max-cost'],
  [['--max-cost', '1,5'], {}, 'Write US dollars'],
  [['--max-tokens', '1.500'], {}, '--max-tokens'],
  [['--max-tokens', '2m', '--model-calls', 'off'], {}, 'a budget cannot be kept'],
  [[], { prices: { mine: { input: 1 } } }, 'is not a price'],
])('%j with the config %j is exit 2', async (flags, config, message) => {
  const { code, stderr } = await relayProject({ files: { 'proofloop.json': config } }).run('true', flags);
  expect(code).toBe(2);
  expect(stderr).toContain(message);
});
