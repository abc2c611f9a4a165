import type { Duplex } from 'node:stream';
import { type Destination, formatDestination } from './rules.js';

/** In the options of a connection, it exempts that connection from the redirection of this process's sockets. */
export const UNREDIRECTED = Symbol.for('proofloop.unredirected');

/** Marks a tunnel that we asked for on behalf of a client that meant to connect directly. */
export const REDIRECTED_HEADER = 'proofloop-redirected';

const LONGEST_ANSWER_BYTES = 64 * 1024;

/** A proxy answered, and would not open the tunnel. The message is its status line's reason. */
export class TunnelRefused extends Error {
  constructor(
    readonly status: number,
    reason: string,
  ) {
    super(reason);
  }
}

/** Asks the HTTP proxy at the other end of `socket` for a tunnel. The socket is left paused at its first byte. */
export function requestTunnel(
  socket: Duplex,
  destination: Destination,
  headers: Record<string, string | undefined>,
): Promise<void> {
  const target = formatDestination(destination);
  const lines = Object.entries({ host: target, ...headers }).map(([name, value]) =>
    value ? `${name}: ${value}\r\n` : '',
  );
  socket.write(`CONNECT ${target} HTTP/1.1\r\n${lines.join('')}\r\n`);
  return new Promise((resolve, reject) => {
    let received = Buffer.alloc(0);
    const fail = (): void => reject(new Error(`the proxy gave no answer for ${target}`));
    const read = (chunk: Buffer): void => {
      received = Buffer.concat([received, chunk]);
      const end = received.indexOf('\r\n\r\n');
      if (end < 0) {
        if (received.length > LONGEST_ANSWER_BYTES) socket.destroy();
        return;
      }
      socket.pause().off('data', read).off('end', fail);
      socket.unshift(received.subarray(end + 4));
      const [, status = '0', reason = ''] = /^\S+ (\d+) ?(.*)/.exec(received.toString('latin1', 0, end)) ?? [];
      if (status.startsWith('2')) resolve();
      else reject(new TunnelRefused(Number(status), reason));
    };
    socket.on('data', read).on('error', reject).once('end', fail).once('close', fail);
  });
}
