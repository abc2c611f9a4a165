import { deserialize, serialize } from 'node:v8';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { CloneRegistry } from '../../src/clones/registry.js';
import { SeededWorld } from '../../src/world/world.js';

const { load } = new CloneRegistry();

const SPEC = {
  clock: '2027-01-31T09:00:00Z',
  faults: [],
  clones: [
    { name: 'github', seed: 'empty', overlays: [{ issues: [{ repo: 'acme/app', title: 'Old' }] }] },
    { name: 'slack', seed: 'engineering-team', overlays: [] },
    { name: 'stripe', seed: 'small-business', overlays: [] },
  ],
};

const request = fc.constantFrom(
  ['github', 'POST', '/repos/acme/app/issues', 'title=New'],
  ['github', 'POST', '/repos/acme/app/labels', 'name=extra'],
  ['github', 'DELETE', '/repos/acme/app/labels/extra', ''],
  ['github', 'GET', '/repos/acme/app/issues', ''],
  ['slack', 'POST', '/api/chat.postMessage', 'channel=general&text=hello'],
  ['slack', 'POST', '/api/conversations.list', ''],
  ['stripe', 'POST', '/v1/customers', 'name=Dana'],
  ['stripe', 'GET', '/v1/customers', ''],
);

async function answers(world, requests) {
  const replies = [];
  for (const [clone, method, path, query] of requests) {
    const headers = { authorization: 'Bearer sk_test_1' };
    const call = { method, path, query, headers, body: Buffer.alloc(0), origin: 'http://127.0.0.1' };
    const { reply } = await world.clones.get(clone).call(call);
    replies.push([reply.status, String(reply.body)]);
  }
  return replies;
}

test('a world that is saved and restored answers as the original goes on to', async () => {
  const seeded = await SeededWorld.build(SPEC, load);
  const property = fc.asyncProperty(fc.array(request), fc.array(request, { minLength: 3 }), async (before, after) => {
    const original = seeded.fork(() => {});
    await answers(original, before);
    const restored = await SeededWorld.build(SPEC, load, deserialize(serialize(original.save())));
    const copy = restored.fork(() => {});
    expect(await answers(copy, after)).toEqual(await answers(original, after));
    expect(copy.snapshot()).toEqual(original.snapshot());
  });
  await fc.assert(property, { seed: 3, numRuns: 10 });
});
