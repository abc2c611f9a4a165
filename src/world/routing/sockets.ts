import { on, once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';
import type { Duplex } from 'node:stream';
import { setImmediate } from 'node:timers/promises';

/** The first byte that a TLS client sends. */
export const TLS_HANDSHAKE = 0x16;

/** The first bytes that arrive, which are left to be read again. */
export function peek(socket: Socket): Promise<Buffer> {
  return new Promise((resolve) => {
    const giveUp = (): void => void socket.destroy();
    socket.once('end', giveUp).once('data', (chunk: Buffer) => {
      socket.off('end', giveUp).pause().unshift(chunk);
      resolve(chunk);
    });
    socket.resume();
  });
}

/** Carries bytes both ways. Either side may finish sending first; when one is cut off, so is the other. */
export function splice(one: Duplex, other: Duplex): void {
  for (const [from, to] of [
    [one, other],
    [other, one],
  ] as const) {
    from.on('error', () => to.destroy());
    from.on('close', () => (from.readableEnded ? to.end(() => to.destroy()) : to.destroy()));
    if (from.destroyed) to.destroy();
    from.pipe(to);
  }
}

/** The two ends of one loopback connection. */
export async function socketPair(): Promise<[Socket, Socket]> {
  const options = { allowHalfOpen: true, noDelay: true };
  const server = createServer(options);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  try {
    const near = connect({ ...options, host: '127.0.0.1', port: (server.address() as AddressInfo).port });
    const arrivals = on(server, 'connection');
    await once(near, 'connect');
    // Any program on this machine could have connected in the meantime.
    for (;;) {
      const far: Socket = (await arrivals.next()).value[0];
      if (far.remoteAddress === near.localAddress && far.remotePort === near.localPort) return [near, far];
      far.destroy();
    }
  } finally {
    server.close();
  }
}

/**
 * Resolves once a listener's backlog is empty. The system queues connections that we have yet to see, and hands
 * over as few as one for each turn of the event loop.
 */
export async function backlogDrained(accepted: () => number): Promise<void> {
  // The first turn may end without having polled.
  await setImmediate();
  for (let before = -1; before !== accepted(); await setImmediate()) before = accepted();
}
