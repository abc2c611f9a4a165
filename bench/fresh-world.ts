import { CloneRegistry } from '../src/clones/registry.js';
import type { Answer, CloneInstance } from '../src/world/clone-instance.js';
import { SeededWorld } from '../src/world/world.js';
import { sendMany } from './load.js';
import { median, type Row } from './measure.js';
import { emulateWithStore } from './peers.js';
import { createIssue, SEEDS } from './workloads.js';

const SAMPLES = 201;
/** "Flat" allows for noise, which is large beside a few microseconds. */
const FLAT = 2;

export async function freshWorldRows(): Promise<Row[]> {
  const peer = await emulateRestore(10_000);
  const small = await ourFork(10_000);
  const large = await ourFork(100_000);
  return [
    {
      work: 'Fresh world and a first read, 10,000 issues',
      unit: 'µs',
      ours: small.read,
      peer,
      target: { timesFaster: 10 },
    },
    {
      work: 'The same, 100,000 issues',
      unit: 'µs',
      ours: large.read,
      target: { atMost: Math.ceil(small.read * FLAT) },
    },
    {
      work: 'Fresh world and a first write, 10,000 issues',
      unit: 'µs',
      ours: small.write,
      peer,
      target: { timesFaster: 10 },
    },
    { work: 'The same, 100,000 issues', unit: 'µs', ours: large.write, target: undefined },
  ];
}

function microseconds(work: () => void): number {
  const sample = (): number => {
    const startedAt = performance.now();
    work();
    return (performance.now() - startedAt) * 1000;
  };
  return median(Array.from({ length: SAMPLES }, sample));
}

async function ourFork(count: number): Promise<{ read: number; write: number }> {
  const issues = Array.from({ length: count }, (_, position) => ({ repo: 'admin/app', ...createIssue(position).json }));
  const clones = [{ name: 'github', seed: 'empty', overlays: [{ issues }] }];
  const seeded = await SeededWorld.build({ clones, faults: [] }, new CloneRegistry().load);
  const forkAndCall = (method: string, body: Buffer): void => {
    const headers = { authorization: 'Bearer bench', 'content-type': 'application/json' };
    const request = { method, path: '/repos/admin/app/issues', query: '', headers, body, origin: 'http://127.0.0.1:1' };
    const github = seeded.fork(() => {}).clones.get('github') as CloneInstance;
    const { reply } = github.call(request) as Answer;
    if (reply.error) throw new Error(`The clone refused: ${reply.error}`);
  };
  const newIssue = Buffer.from(JSON.stringify(createIssue(0).json));
  return {
    read: microseconds(() => forkAndCall('GET', Buffer.alloc(0))),
    write: microseconds(() => forkAndCall('POST', newIssue)),
  };
}

async function emulateRestore(count: number): Promise<number> {
  const { createEmulator, Store } = await import(emulateWithStore());
  let store: { snapshot(): object; restore(snapshot: object): void } | undefined;
  const { collection } = Store.prototype;
  Store.prototype.collection = function (...args: unknown[]) {
    store = this;
    return collection.apply(this, args);
  };
  const emulator = await createEmulator({
    service: 'github',
    port: 0,
    hostname: '127.0.0.1',
    seed: SEEDS.github?.emulate,
  });
  await sendMany(`http://127.0.0.1:${new URL(emulator.url).port}`, count, createIssue);
  await emulator.close();
  const snapshot = store?.snapshot() as object;
  return microseconds(() => store?.restore(snapshot));
}
