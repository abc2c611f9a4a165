import { once } from 'node:events';
import { createServer, get } from 'node:http';
import { describe, expect, onTestFinished, test } from 'vitest';
import { notesClone } from '../support/notes-clone.js';
import { startWorld } from '../support/world.js';

async function startNotes(spec = {}, state = undefined) {
  const started = await startWorld({ notes: { state } }, { own: [notesClone], ...spec });
  const url = (path) => started.origins.notes + path;
  const post = (body) => fetch(url('/notes'), { method: 'POST', body: JSON.stringify(body) });
  const count = async () => (await fetch(url('/notes/count'))).json();
  return { ...started, url, post, count };
}

test('a call is logged with its input, answer and writes', async () => {
  const { post, evidence } = await startNotes();
  await post({ text: 'hello' });
  expect(evidence.calls).toMatchObject([
    { number: 1, tool: 'create_note', write: true, status: 201, input: { text: 'hello' } },
  ]);
  expect(evidence.writes).toEqual([
    { call: 1, turn: 1, clone: 'notes', collection: 'notes', before: null, after: { id: 1, text: 'hello' } },
  ]);
});

test.each([
  ['refuse', { status: 422 }],
  ['later', { status: 409 }],
  ['gap', { status: 400, gap: 'gapped notes' }],
  ['crash', { status: 500, crash: expect.stringContaining('a slip') }],
])('a write that ends in "%s" is undone', async (mode, call) => {
  const { post, count, evidence } = await startNotes();
  await post({ text: 'x', mode });
  expect(await count()).toBe(0);
  expect(evidence.calls[0]).toMatchObject(call);
  expect(evidence.writes).toEqual([]);
});

test('an endpoint or parameter that the clone lacks is a gap, and bad input is not', async () => {
  const { post, url, evidence } = await startNotes();
  await fetch(url('/notes/1'), { method: 'DELETE' });
  await post({ text: 'x', colour: 'red' });
  await fetch(url('/notes/count?since=today'));
  await post({ text: 7 });
  await fetch(url('/notes'), { method: 'POST', body: '{' });
  await fetch(url('/notes/%zz'));
  expect(evidence.calls.map(({ status, gap, write }) => [status, gap, write])).toEqual([
    [404, 'the endpoint DELETE /notes/1', true],
    [400, 'the parameter "colour" of create_note', true],
    [400, 'the parameter "since" of count_notes', false],
    [400, undefined, true],
    [400, undefined, true],
    [400, undefined, false],
  ]);
});

test('a clone port refuses a foreign Host header', async () => {
  const { url, evidence } = await startNotes();
  const [response] = await once(get(url('/notes/count'), { headers: { host: 'rebound.example.com' } }), 'response');
  expect(response.statusCode).toBe(403);
  expect(evidence.calls).toEqual([]);
});

test('bad Seed State names its place and the nearest field', async () => {
  await expect(startNotes({}, { notes: [{ id: 1, text: 'a', txet: 'b' }] })).rejects.toThrow(
    /notes\.notes\[0\]\.txet: unknown key "txet"\n {2}Did you mean "text"/,
  );
});

describe('faults', () => {
  const fault = (kind, nth = undefined) => ({
    faults: [{ clone: 'notes', method: 'POST', path: '/notes', kind, nth }],
  });

  test.each([
    ['rate-limit', 429],
    ['server-error', 500],
    ['forbidden', 403],
  ])('%s strikes only the nth call, which writes nothing', async (kind, status) => {
    const { post, count } = await startNotes(fault(kind, 2));
    const statuses = [];
    for (const text of 'abc') statuses.push((await post({ text })).status);
    expect(statuses).toEqual([201, status, 201]);
    expect(await count()).toBe(2);
  });

  test('lost-response writes, and never answers', async () => {
    const { post, count } = await startNotes(fault('lost-response'));
    await expect(post({ text: 'a' })).rejects.toThrow('fetch failed');
    expect(await count()).toBe(1);
  });

  test('slow lets a later call answer first', async () => {
    const { post, count, evidence } = await startNotes(fault('slow'));
    const slow = post({ text: 'a' });
    await expect.poll(() => evidence.calls.length).toBe(1);
    expect(await Promise.race([slow, count()])).toBe(1);
    expect((await slow).status).toBe(201);
  });

  test('a rate limit refuses every call after the nth', async () => {
    const { post } = await startNotes({ rateLimit: 1 });
    expect((await post({ text: 'a' })).status).toBe(201);
    const refused = await post({ text: 'b' });
    expect([refused.status, refused.headers.get('retry-after')]).toEqual([429, '1']);
  });
});

describe('webhooks', () => {
  test('reach loopback in order, but not for a refused call', async () => {
    const bodies = [];
    const receiver = createServer(async (request, response) => {
      bodies.push(String(Buffer.concat(await request.toArray())));
      response.end();
    });
    onTestFinished(() => void receiver.close());
    await once(receiver.listen(0, '127.0.0.1'), 'listening');
    const hook = `http://127.0.0.1:${receiver.address().port}/`;
    const { post, world } = await startNotes();
    for (const body of [{ text: 'a' }, { text: 'b', mode: 'refuse' }, { text: 'c' }]) await post({ ...body, hook });
    await world.webhooks.idle();
    expect(bodies).toEqual(['a', 'c']);
  });

  test('are not sent to a host that the user did not name', async () => {
    const { post, world, evidence } = await startNotes();
    await post({ text: 'a', hook: 'https://hooks.invalid/' });
    await world.webhooks.idle();
    expect(evidence.events[0].data.error).toContain('not sent');
  });
});
