import { readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { listen } from '../routing/routed.js';
import { serverSentEvent, startModel } from '../support/model-server.js';
import { ask, HELLO, keysFor, relayProject } from './project.js';

const NOTHING_CREATED = '[D] No issue was created';
const OVERLOADED = serverSentEvent({ type: 'error', error: { type: 'overloaded_error', message: 'Overloaded' } });
const refusal = (status, message) => ({ status, message, headers: { 'retry-after': '0' } });

test('retries a 429, a 529 and a stream that starts with an error, out of the sight of an SDK that would not', async () => {
  const startsBadly = { ...HELLO, respond: (response) => response.setHeader('retry-after', '0').end(OVERLOADED) };
  const model = await startModel([refusal(429), refusal(529), startsBadly, HELLO]);
  const env = { ...keysFor(model), WAYS: 'messagesStream' };
  const { code, report, modelCalls } = await relayProject().run('node agent.mjs', [], env);
  expect([code, report.usage.llmCallCount]).toEqual([0, 1]);
  expect(modelCalls).toMatchObject([{ status: 200, retries: 3 }]);
});

test('retries a connection that is reset', async () => {
  const model = await startModel([{ respond: (response) => response.destroy() }, HELLO]);
  expect((await relayProject().run(ask(), [], keysFor(model))).code).toBe(0);
});

test.each([
  ['an outage', refusal(503), 'model-outage', 4],
  ['a wait that is too long', { status: 429, headers: { 'retry-after': '3600' } }, 'model-outage', 1],
  ['a wrong key', refusal(401), 'model-account', 1],
  ["Google's way to refuse a key", refusal(400, 'API key not valid. Please pass a valid API key.'), 'model-account', 1],
  ['an empty account', refusal(429, 'insufficient_quota'), 'model-account', 1],
  [
    'an error in mid-stream',
    { ...HELLO, respond: (out, events) => out.end(events[0] + OVERLOADED) },
    'model-outage',
    1,
  ],
  ['a stream that ends early', { ...HELLO, respond: (out, events) => out.end(events[0]) }, 'model-outage', 1],
  [
    'a stream that breaks off',
    { ...HELLO, respond: (out, events) => out.write(events[0], () => out.destroy()) },
    'model-outage',
    1,
  ],
])('%s makes a trial inconclusive that would pass by doing nothing', async (_, turn, problem, requests) => {
  const model = await startModel([turn]);
  const { run } = relayProject({ hasGithub: true, criteria: [NOTHING_CREATED] });
  const { code, problems } = await run(`${ask('Hi', { stream: true })}; true`, [], keysFor(model));
  expect([code, problems, model.requests.length]).toEqual([3, [problem], requests]);
});

test("an agent's own bad request is its failure", async () => {
  const model = await startModel([refusal(400, 'max_tokens is required')]);
  expect((await relayProject().run(`${ask()} --fail`, [], keysFor(model))).code).toBe(1);
});

test("a call that the agent's own retry made good does not excuse a wrong answer", async () => {
  const final = { status: 503, headers: { 'x-should-retry': 'false' } };
  const model = await startModel([final, { text: 'Goodbye' }]);
  const { code } = await relayProject().run(`${ask()} --fail || ${ask()}`, [], keysFor(model));
  expect([code, model.requests.length]).toEqual([1, 2]);
});

test.each([
  ['waits as Retry-After asks', [{ status: 429, headers: { 'retry-after': '30' } }, HELLO], ask(), 3],
  ['follows a retry', [refusal(429), HELLO], `${ask()}; sleep 30`, 3],
  ['waits for a silent provider', [{ hang: true }], ask(), 3],
  ['owes nothing to the provider', [HELLO], `${ask()}; sleep 30`, 1],
])('a time-out that %s', async (_, script, agent, expected) => {
  const model = await startModel(script);
  expect((await relayProject().run(agent, ['--timeout', '1.5'], keysFor(model))).code).toBe(expected);
});

test('a provider that never finishes its handshake does not hold up the run', async () => {
  const port = await listen(createServer((socket) => socket.resume()));
  const env = { ANTHROPIC_BASE_URL: `https://127.0.0.1:${port}` };
  const { code, problems } = await relayProject().run(ask(), ['--timeout', '1.5'], env);
  expect([code, problems]).toEqual([3, ['model-outage']]);
});

test.each(['messages', 'chat'])('an SDK that has no key has not failed (%s)', async (way) => {
  const model = await startModel([HELLO]);
  const env = { WAYS: way, ANTHROPIC_BASE_URL: model.url, OPENAI_BASE_URL: model.url };
  const { code, problems } = await relayProject().run('node agent.mjs', [], env);
  expect([code, problems]).toEqual([3, ['model-account']]);
});

test('fewer trials run at once while the provider is overloaded', async () => {
  // The first four are held until all are running. From then on, every trial's first attempt is refused.
  const held = [];
  const refused = new Set();
  const refuse = (response) => response.writeHead(429, { 'retry-after': '0' }).end();
  const model = await startModel(({ text }) => {
    if (refused.has(text)) return HELLO;
    refused.add(text);
    if (refused.size > 4) return refusal(429);
    return { respond: (response) => held.push(response) === 4 && held.forEach(refuse) };
  });
  const { run, cwd } = relayProject();
  const agent = `echo + >> log; ${ask('$AGENT_SESSION_ID')}; echo - >> log`;
  expect((await run(agent, ['-n', '12', '--concurrency', '4'], keysFor(model))).code).toBe(0);
  let running = 0;
  const atEachStart = readFileSync(join(cwd, 'log'), 'utf8')
    .match(/[+-]/g)
    .flatMap((mark) => {
      running += mark === '+' ? 1 : -1;
      return mark === '+' ? running : [];
    });
  expect(atEachStart[3]).toBe(4);
  expect(Math.max(...atEachStart.slice(4))).toBeLessThanOrEqual(2);
});
