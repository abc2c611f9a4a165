import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { InputError } from '../../src/model/errors.js';
import { postJson, readRoutes, serve } from './served.js';

test('the first response whose path, query, headers and body all fit answers', async () => {
  const responses = [
    { when: { path: { id: 1 }, headers: { 'X-Tenant': 'acme' } }, body: 'tenant' },
    { when: { query: { tag: ['a', 'b'], page: null }, otherQuery: ['limit'] }, body: 'tags' },
    { when: { body: { user: { tier: 2 }, note: { $contains: 'late' } } }, body: 'nested' },
    { when: { body: { amount: 5 } }, body: 'amount' },
    { when: { body: { $contains: '<ping/>' } }, body: 'xml' },
  ];
  const { text, evidence } = await serve([{ route: 'POST /things/:id', responses }]);
  const method = 'POST';
  const form = new FormData();
  form.set('amount', '5');
  expect(await text('/things/1', { method, headers: { 'x-tenant': 'acme' } })).toBe('tenant');
  expect(await text('/things/2?tag=a&tag=b&limit=3', { method })).toBe('tags');
  expect(await text('/things/2', postJson({ user: { tier: 2, id: 9 }, note: 'too late' }))).toBe('nested');
  expect(await text('/things/2', { method, body: new URLSearchParams({ amount: '5' }) })).toBe('amount');
  expect(await text('/things/2', { method, body: form })).toBe('amount');
  expect(await text('/things/2', { method, body: '<a><ping/></a>' })).toBe('xml');
  expect(evidence.writes).toHaveLength(6);

  await text('/things/2', { method, headers: { 'x-tenant': 'acme' } });
  await text('/things/2?tag=a&tag=b&sort=new', { method });
  await text('/things/2?amount=5', { method });
  await text('/things/2', postJson([{ amount: 5 }]));
  expect(evidence.calls.slice(6).map(({ gap }) => gap)).toEqual(Array(4).fill(expect.stringContaining('no response')));
  expect(evidence.writes).toHaveLength(6);
});

test.each([
  [undefined, [200, 201, 201]],
  ['restart', [200, 201, 200]],
  ['gap', [200, 201, 400]],
])('a sequence with afterLast %s gives %j', async (afterLast, expected) => {
  const { origin } = await serve([{ route: 'GET /job', sequence: [{ status: 200 }, { status: 201 }], afterLast }]);
  const statuses = [];
  for (const _ of expected) statuses.push((await fetch(`${origin}/job`)).status);
  expect(statuses).toEqual(expected);
});

test('a write that is refused is no change', async () => {
  const { text, evidence } = await serve([{ route: 'POST /pay', sequence: [{ status: 409 }, { status: 502 }] }]);
  await text('/pay', postJson({}));
  await text('/pay', postJson({}));
  expect(evidence.writes.map(({ call }) => call)).toEqual([2]);
});

test('each route is a tool', async () => {
  const route = { route: 'POST /users/{id}/notes', name: 'add_note', parameters: { words: 'string' } };
  const { origin, evidence } = await serve([{ ...route, when: { path: { id: 3 } }, body: { said: '{{body.words}}' } }]);
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(new StreamableHTTPClientTransport(new URL(`${origin}/mcp`)));
  onTestFinished(() => client.close());
  const [{ inputSchema }] = (await client.listTools()).tools;
  expect(inputSchema).toMatchObject({ properties: { words: { type: 'string' } }, required: ['id'] });
  const { content } = await client.callTool({ name: 'add_note', arguments: { id: 3, words: 'hi' } });
  expect(content[0].text).toBe('{"said":"hi"}');
  expect(evidence.calls).toMatchObject([{ via: 'mcp', path: '/users/3/notes', write: true }]);
});

test('whatever is echoed stays text', async () => {
  const typed = (type, body) => ({ headers: { 'content-type': type }, body });
  const { origin, text } = await serve([
    {
      route: 'POST /data',
      headers: { location: '/x/{{body.v}}' },
      body: { whole: '{{body.v}}', part: '<{{body.v}}>' },
    },
    { route: 'POST /text', ...typed('application/json', '{"v": "{{body.v}}"}') },
    { route: 'POST /page', ...typed('text/html', '{{body.v}}') },
  ]);
  const awkward = fc.constantFrom('"', '\\', '\r\n', '{{count}}', '$&', '<b>', '&', '/', 'é😀', 'a');
  const property = fc.asyncProperty(fc.string({ unit: awkward }), async (v) => {
    const response = await fetch(`${origin}/data`, postJson({ v }));
    expect(await response.json()).toEqual({ whole: v, part: `<${v}>` });
    expect(response.headers.get('location')).toBe(`/x/${encodeURIComponent(v)}`);
    expect(JSON.parse(await text('/text', postJson({ v })))).toEqual({ v });
    const page = await text('/page', postJson({ v }));
    expect(page).not.toMatch(/[<>"]/);
    expect(page.replace(/&#(\d+);/g, (_, code) => String.fromCharCode(code))).toBe(v);
  });
  await fc.assert(property, { seed: 5, numRuns: 60 });
});

test('any route is either read or refused in words', () => {
  const keys = ['route', 'name', 'when', 'status', 'headers', 'body', 'sequence', 'responses', 'parameters', 'read'];
  const entry = fc.dictionary(fc.constantFrom(...keys), fc.jsonValue({ maxDepth: 2 }), { maxKeys: 2 });
  const property = fc.property(entry, (odd) => {
    try {
      expect(readRoutes([{ route: 'GET /x', status: 200, ...odd }]).routes).toHaveLength(1);
    } catch (error) {
      expect(error).toBeInstanceOf(InputError);
    }
  });
  fc.assert(property, { seed: 5, numRuns: 500 });
});
