import { expect, test, vi } from 'vitest';
import { RULINGS } from '../../src/checks/judge/rulings.js';
import { noUsage } from '../../src/model/evidence.js';
import { ask } from '../../src/system/models/ask.js';
import { listen, otherServer, startUserProxy } from '../routing/routed.js';
import { ruling, startModel } from '../support/model-server.js';
import { isolatedNetwork } from '../support/network.js';
import { judgedProject } from './project.js';

const { waits } = vi.hoisted(() => ({ waits: [] }));
vi.mock('node:timers/promises', () => ({ setTimeout: async (ms) => waits.push(ms) }));

function askAt({ url }, protocol = 'openai-compatible') {
  waits.length = 0;
  const choice = { label: 'it', protocol, id: 'gpt-5', url: `${url}/v1`, apiKey: 'the-key', keyRemedy: 'Fix the key.' };
  const question = { instructions: 'Answer.', messages: [{ role: 'user', content: 'Hello' }], schema: RULINGS };
  return ask({ choice, variables: {}, usage: noUsage() }, question);
}

const busy = (headers) => ({ status: 429, headers });

test('retries wait as long as Retry-After says, in seconds or as a date', async () => {
  const date = new Date(Date.now() + 30_000).toUTCString();
  const model = await startModel([
    busy({ 'retry-after': '70' }),
    busy({ 'retry-after': date }),
    busy({ 'retry-after': 'Thu, 01 Jan 1970 00:00:00 GMT' }),
    { text: 'Hi' },
  ]);
  expect(await askAt(model)).toBe('Hi');
  expect(waits).toEqual([70_000, expect.toSatisfy((ms) => ms > 10_000 && ms <= 30_000), 0]);
});

test('the waits of one call share a budget', async () => {
  await expect(askAt(await startModel([busy({ 'retry-after': '50' })]))).rejects.toThrow('past the 120 s allowed');
  expect(waits).toEqual([50_000, 50_000]);
});

test('a server error is tried four times with growing waits', async () => {
  await expect(askAt(await startModel([{ status: 503 }]))).rejects.toThrow('HTTP 503 after 4 attempts');
  expect(waits).toEqual([500, 1000, 2000]);
});

test('a refused key is not retried or quoted', async () => {
  const model = await startModel([{ status: 401, message: 'Bad key: the-key' }]);
  const failure = { message: 'it answered HTTP 401: Bad key: [key]', remedy: 'Fix the key.' };
  await expect(askAt(model)).rejects.toMatchObject(failure);
  expect(model.requests).toHaveLength(1);
});

test('a key does not follow a redirect', async () => {
  const other = await startModel([{ text: 'Hi' }]);
  const model = await startModel([{ status: 307, headers: { location: `${other.url}/v1/messages` } }]);
  await expect(askAt(model, 'anthropic')).rejects.toThrow('HTTP 307');
  expect(other.requests).toEqual([]);
});

test('an endpoint that takes no schema is asked without one', async () => {
  const model = await startModel([
    { status: 400, message: 'This response_format type is unavailable' },
    { text: 'Hi' },
  ]);
  expect(await askAt(model)).toBe('Hi');
  expect(model.requests.map(({ body }) => body.response_format?.type)).toEqual(['json_schema', undefined]);
});

test("OpenAI's own API is asked not to store the exchange, and its refusals and cuts are failures", async () => {
  const model = await startModel([{ text: 'Hi' }, { text: 'No', ending: 'refusal' }, { text: 'H', ending: 'length' }]);
  expect(await askAt(model, 'openai-responses')).toBe('Hi');
  expect(model.requests[0].body).toMatchObject({ store: false, text: { format: { type: 'json_schema' } } });
  await expect(askAt(model, 'openai-responses')).rejects.toThrow('refused to answer');
  await expect(askAt(model, 'openai-responses')).rejects.toThrow('cut short (max_output_tokens)');
});

test("the judge is reached over TLS through the user's proxy, with its login and the user's roots", async () => {
  const network = await isolatedNetwork();
  const keys = [];
  const { server, rootFile } = otherServer('judge.test', (request, response) => {
    keys.push(request.headers.authorization);
    response.end(JSON.stringify({ choices: [{ message: { content: ruling('pass', 'pass').text } }] }));
  });
  const { seen, address } = await startUserProxy(await listen(server), network);
  const { cwd } = judgedProject();
  const run = (roots) =>
    network.proofloop(['run', '--judge-url', 'https://judge.test', '--api-key', 'the-key'], {
      cwd,
      env: { https_proxy: `http://ada:p%40ss@${address}`, no_proxy: '', NO_PROXY: '', NODE_EXTRA_CA_CERTS: roots },
    });
  expect([(await run('')).code, keys]).toEqual([3, []]);
  expect([(await run(rootFile)).code, keys]).toEqual([0, ['Bearer the-key']]);
  expect(new Set(seen)).toEqual(new Set(['CONNECT judge.test:443 ada:p@ss']));
});
