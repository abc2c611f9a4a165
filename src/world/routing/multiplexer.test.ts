import { once } from 'node:events';
import { PassThrough, Transform } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { setImmediate } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Multiplexer } from './multiplexer.js';

/** A pipe that delivers in pieces of `size` bytes, and never at once. */
function pipeOf(size) {
  return new Transform({
    async transform(chunk, _, done) {
      await setImmediate();
      for (let start = 0; start < chunk.length; start += size) this.push(chunk.subarray(start, start + size));
      done();
    },
  });
}

function connect(onChannel, size = 65_536) {
  const [there, back] = [pipeOf(size), pipeOf(size)];
  new Multiplexer(there, back, { onChannel, onSignal() {} });
  return new Multiplexer(back, there, { onSignal() {} });
}

test('each channel gets its own bytes, in order, however the pipe cuts them', async () => {
  const channels = fc.array(fc.array(fc.uint8Array(), { maxLength: 4 }), { maxLength: 5 });
  const property = fc.asyncProperty(channels, fc.integer({ min: 1, max: 40 }), async (all, size) => {
    const near = connect((channel, label) => {
      channel.write(label);
      channel.pipe(channel);
    }, size);
    const echoes = all.map((chunks, number) => {
      const channel = near.open(`é${number}`);
      for (const chunk of chunks) channel.write(chunk);
      return buffer(channel.end().pipe(new PassThrough()));
    });
    const expected = all.map((chunks, number) => Buffer.concat([Buffer.from(`é${number}`), ...chunks]));
    expect(await Promise.all(echoes)).toEqual(expected);
  });
  await fc.assert(property, { seed: 1, numRuns: 50 });
});

test('a channel that is not read holds up only itself, and closing one end closes the other', async () => {
  const far = {};
  const near = connect((channel, label) => {
    far[label] = label === 'echo' ? channel.pipe(channel) : channel;
  });
  const stuck = near.open('stuck');
  for (let count = 0; count < 20; count++) stuck.write(Buffer.alloc(100_000));
  expect(String(await buffer(near.open('echo').end('still here')))).toBe('still here');
  expect(far.stuck.readableLength).toBe(100_000);
  stuck.destroy();
  await once(far.stuck, 'close');
});
