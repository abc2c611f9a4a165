import { expect, test } from 'vitest';
import { runProcess } from './run-process.js';

test('a process that finished in time is not timed out, and loses no output, because we were busy', async () => {
  const running = runProcess({ command: { shell: 'echo done' }, cwd: '.', env: process.env, timeoutMs: 1000 });
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1500);
  expect(await running).toMatchObject({ ending: { kind: 'exited', code: 0 }, stdout: 'done\n' });
});
