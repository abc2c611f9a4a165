import { once } from 'node:events';
import { connect, type NetConnectOpts, type Socket } from 'node:net';

/** A service that listens on "localhost" may have taken either. */
const LOOPBACK = ['127.0.0.1', '::1'];

/** Undefined when nothing listens there. */
export async function dial(address: NetConnectOpts): Promise<Socket | undefined> {
  // Whoever uses the socket meets a later error as its end.
  const socket = connect(address).on('error', () => {});
  return once(socket, 'connect').then(
    () => socket,
    () => undefined,
  );
}

export async function dialLoopback(port: number): Promise<Socket | undefined> {
  for (const host of LOOPBACK) {
    const socket = await dial({ host, port, noDelay: true });
    if (socket) return socket;
  }
  return undefined;
}
