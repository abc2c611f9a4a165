import { Agent, type ClientRequestArgs, type IncomingMessage, request } from 'node:http';
import type { Socket } from 'node:net';
import type { Duplex } from 'node:stream';
import type { Environment } from '../../system/process/run-process.js';
import { type Forwarded, Outbound, withoutHopHeaders } from '../../world/routing/outbound.js';
import { userRoots } from '../../world/routing/trust.js';
import { UserProxy } from '../../world/routing/user-proxy.js';

/** A router may forget an idle connection without a word. */
const LONGEST_IDLE_MS = 30_000;

export interface UpstreamRequest extends Forwarded {
  method: string;
  body: Buffer;
}

/** Reaches providers by the user's proxy and roots. It keeps connections open, so that no call pays for a handshake. */
export class Upstream extends Agent {
  private readonly outbound: Outbound;
  /** The pool does not know of a connection until it is made, and one that hangs would keep us from exiting. */
  private readonly opened = new Set<Socket>();

  constructor(env: Environment) {
    super({ keepAlive: true, timeout: LONGEST_IDLE_MS });
    this.outbound = new Outbound({
      userProxy: new UserProxy(env),
      roots: () => userRoots(env),
      track: (socket) =>
        this.opened.add(socket.on('error', () => socket.destroy()).once('close', () => this.opened.delete(socket))),
    });
  }

  /** Resolves when the answer's headers are in. */
  send(sent: UpstreamRequest, signal: AbortSignal): Promise<IncomingMessage> {
    const { method, body, destination } = sent;
    const { path, authorization } = this.outbound.addressOf(sent);
    const { 'transfer-encoding': _framing, ...headers } = withoutHopHeaders(sent.headers);
    if (authorization) headers['proxy-authorization'] = authorization;
    if (body.length > 0) headers['content-length'] = body.length;
    const options = { ...destination, method, path, headers, agent: this, signal, sent };
    return new Promise((resolve, reject) => {
      let isAnswered = false;
      const outgoing = request(options, (answer) => {
        isAnswered = true;
        resolve(answer);
      });
      outgoing.on('error', (error: NodeJS.ErrnoException) => {
        // The provider closed an idle connection just as we took it.
        const wasStale = !isAnswered && outgoing.reusedSocket && error.code === 'ECONNRESET';
        if (wasStale) resolve(this.send(sent, signal));
        else reject(error);
      });
      // A request that still waits for its connection does not report an abort.
      signal.addEventListener('abort', () => reject(signal.reason), { once: true });
      outgoing.end(body);
    });
  }

  /** A connection of its own, for a protocol that takes over from HTTP. */
  connect(forwarded: Forwarded): Promise<Socket> {
    return this.outbound.connectFor(forwarded);
  }

  override destroy(): void {
    for (const socket of this.opened) socket.destroy();
  }

  override createConnection(
    options: ClientRequestArgs,
    done?: (error: Error | null, socket: Duplex) => void,
  ): undefined {
    this.connect((options as { sent: Forwarded }).sent).then(
      // A half-open connection would stay in the pool after the provider has left.
      (socket) => done?.(null, Object.assign(socket, { allowHalfOpen: false })),
      (error) => done?.(error, undefined as never),
    );
  }
}
