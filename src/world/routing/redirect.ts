import { once } from 'node:events';
import { syncBuiltinESMExports } from 'node:module';
import { type AddressInfo, connect, createServer, Socket, type TcpSocketConnectOpts } from 'node:net';
import tls from 'node:tls';
import { isAmong, isThisMachine } from '../hosts.js';
import { REDIRECTED_HEADER, requestTunnel, TunnelRefused, UNREDIRECTED } from './connect-request.js';
import type { Destination } from './rules.js';
import { splice } from './sockets.js';

const LOOPBACK = '127.0.0.1';

export interface Redirection {
  proxyPort: number;
  /** The hosts of every known service. */
  serviceHosts: readonly string[];
  /** The hosts that the proxy answers for with a certificate of its own. */
  decryptedHosts: readonly string[];
  /** The authority behind those certificates, as PEM. */
  certificate: string;
}

type ConnectOptions = Partial<TcpSocketConnectOpts> & tls.ConnectionOptions & { [UNREDIRECTED]?: boolean };
type Connect = (this: Socket, ...args: unknown[]) => Socket;

/** For a process whose proxy is gone. It still runs, and reaches no other machine. */
export const ENDED_REDIRECTION: Redirection = { proxyPort: 0, serviceHosts: [], decryptedHosts: [], certificate: '' };

/**
 * Sends every TCP connection that this process makes to another machine through the proxy. It works on sockets, so it
 * holds for `fetch`, `https`, `http2` and any agent alike. It returns the function that undoes it.
 *
 * @example
 * const restore = redirectConnections(routing.redirection);
 */
export function redirectConnections(redirection: Redirection): () => void {
  const { proxyPort, serviceHosts, decryptedHosts, certificate } = redirection;
  const connectSocket = Socket.prototype.connect as Connect;
  const connectTls = tls.connect;

  Socket.prototype.connect = function (this: Socket, ...args: unknown[]): Socket {
    const { options, listener } = readArguments(args);
    const { host, port, path, servername } = options;
    if (path || !host || !Number(port) || isThisMachine(host) || options[UNREDIRECTED]) {
      return connectSocket.apply(this, args);
    }
    if (listener) this.once('connect', listener);
    // While this is set, Node holds back reads and writes until `connect` is emitted.
    setConnecting(this, true);
    // A client may have looked a service up by itself, and then only TLS still names it.
    const name = servername && isAmong(serviceHosts, servername) ? servername : host;
    openEntrance(this, { host: name, port: Number(port) }, proxyPort).then(
      (entrance) => {
        setConnecting(this, false);
        if (!this.destroyed) connectSocket.call(this, { host: LOOPBACK, port: entrance });
      },
      (error) => this.destroy(asConnectionError(error)),
    );
    return this;
  };

  tls.connect = (...args: unknown[]): tls.TLSSocket => {
    const { options, listener } = readArguments(args);
    if (!isAmong(decryptedHosts, options.servername || options.host || '')) return Reflect.apply(connectTls, tls, args);
    // Trusting ours alone overrides an SDK's own roots, and means that the real host could never be taken for it.
    return connectTls({ ...options, ca: certificate, secureContext: undefined }, listener);
  };
  syncBuiltinESMExports();

  return () => {
    Socket.prototype.connect = connectSocket;
    tls.connect = connectTls;
    syncBuiltinESMExports();
  };
}

/** Reads `(options)` or `(port, host, options)`, each with a listener, which Node itself passes on as one array. */
function readArguments(args: unknown[]): { options: ConnectOptions; listener?: () => void } {
  const list: unknown[] = Array.isArray(args[0]) ? args[0] : args;
  const [port, host] = list;
  const positional = typeof port === 'object' ? {} : { port, host: typeof host === 'string' ? host : undefined };
  const named = list.find((value) => typeof value === 'object' && value !== null) as object | undefined;
  const listener = list.find((value) => typeof value === 'function') as (() => void) | undefined;
  return { options: { ...positional, ...named } as ConnectOptions, listener };
}

function setConnecting(socket: Socket, connecting: boolean): void {
  Object.assign(socket, { connecting });
}

/**
 * Opens a tunnel for `socket`, and gives the loopback port at which it may enter. Node has no way to put a tunnel
 * under a socket that the caller already holds, least of all one that starts TLS the moment it connects.
 */
async function openEntrance(socket: Socket, destination: Destination, proxyPort: number): Promise<number> {
  if (proxyPort === ENDED_REDIRECTION.proxyPort) {
    throw new TunnelRefused(
      502,
      `proofloop refused ${destination.host}: the clones that this was routed to have ended`,
    );
  }
  const tunnel = connect({ host: LOOPBACK, port: proxyPort, allowHalfOpen: true, noDelay: true });
  const entrance = createServer({ allowHalfOpen: true, noDelay: true, pauseOnConnect: true });
  const abandon = (): void => {
    tunnel.destroy();
    entrance.close();
  };
  socket.once('close', abandon);
  await requestTunnel(tunnel, destination, { [REDIRECTED_HEADER]: '1' });

  entrance.once('connection', (entered) => {
    entrance.close();
    if (tunnel.destroyed) entered.destroy();
    // The caller's socket alone decides whether the process stays alive, as an idle pooled one must not.
    splice(entered.unref(), tunnel.unref());
    socket.off('close', abandon).once('close', () => {
      entered.ref();
      if (tunnel.writableFinished) tunnel.destroy();
      else tunnel.ref().once('finish', () => tunnel.destroy());
    });
  });
  await once(entrance.listen({ host: LOOPBACK, port: 0, exclusive: true }), 'listening');
  return (entrance.address() as AddressInfo).port;
}

/** Clients decide what to do by an error's code, so it is the one that the proxy met, where it met one. */
function asConnectionError(error: Error): Error {
  if (!(error instanceof TunnelRefused)) return error;
  return Object.assign(new Error(error.message), { code: /\bE[A-Z_]{4,}\b/.exec(error.message)?.[0] ?? 'EACCES' });
}
