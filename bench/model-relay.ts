import { type Request, send } from './load.js';
import { folderWith, median, type Row, scenario } from './measure.js';
import { CLI } from './peers.js';
import { start, startFloor } from './servers.js';

const WARM_UP_CALLS = 200;
const MEASURED_CALLS = 1000;
const TARGET_MICROSECONDS = 2000;
const REPLY = {
  content: [{ type: 'text', text: 'word '.repeat(200) }],
  usage: { input_tokens: 100, output_tokens: 200 },
};

/** How much longer a call takes through the relay of a real `proofloop run` than straight to the same server. */
export async function modelRelayRows(): Promise<Row[]> {
  const provider = await startFloor(JSON.stringify(REPLY));
  const folder = folderWith({
    'scenario.md': scenario(['The run exits successfully'], 'clones: none\ntimeout: 600'),
    '.env': `ANTHROPIC_BASE_URL=${provider.origin}`,
  });
  const agent = 'printf %s "$ANTHROPIC_BASE_URL" > origin; sleep 600';
  const relay = await start(folder, [CLI, 'run', 'scenario.md', '--agent', agent]);
  try {
    return [await rowFor(1, provider.origin, relay.origin), await rowFor(100, provider.origin, relay.origin)];
  } finally {
    await relay.stop();
    await provider.stop();
  }
}

/** The two ways take turns, so that a busy spell slows them alike. */
async function rowFor(kilobytes: number, direct: string, relayed: string): Promise<Row> {
  const messages = Array.from({ length: kilobytes }, () => ({ role: 'user', content: 'word '.repeat(200) }));
  const request: Request = { method: 'POST', path: '/v1/messages', json: { model: 'claude-haiku-4-5', messages } };
  const added: number[] = [];
  for (let call = 0; call < WARM_UP_CALLS + MEASURED_CALLS; call += 1) {
    added.push((await microsecondsOf(relayed, request)) - (await microsecondsOf(direct, request)));
  }
  const work = `Added to a model call of ${kilobytes} kB`;
  return { work, unit: 'µs', ours: median(added.slice(WARM_UP_CALLS)), target: { atMost: TARGET_MICROSECONDS } };
}

async function microsecondsOf(origin: string, request: Request): Promise<number> {
  const startedAt = performance.now();
  await send(origin, request);
  return (performance.now() - startedAt) * 1000;
}
