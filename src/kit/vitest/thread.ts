// The clones run here, so that a test may block on a child process, fake its timers or mock Node without stopping them.
import { workerData } from 'node:worker_threads';
import { perform, type RemoteCall, resultOf } from '../../engine/sessions/remote-calls.js';
import { TestWorlds } from './test-worlds.js';
import type { ThreadData } from './thread-link.js';

const { port, answered, settings, testFolder } = workerData as ThreadData;
let worlds: Promise<TestWorlds> | undefined;

port.on('message', async (call: RemoteCall) => {
  worlds ??= TestWorlds.open(settings, testFolder);
  const result = await resultOf(async () => perform(await (worlds as Promise<TestWorlds>), call));
  try {
    port.postMessage(result);
  } catch (error) {
    port.postMessage({ failure: `the clone's records cannot be copied: ${error}` });
  }
  Atomics.store(answered, 0, 1);
  Atomics.notify(answered, 0);
});
