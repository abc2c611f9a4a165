import { once } from 'node:events';
import { request as httpRequest, type IncomingMessage, type OutgoingHttpHeaders, type ServerResponse } from 'node:http';
import { connect, isIP, type Socket } from 'node:net';
import { pipeline } from 'node:stream';
import type { SecureContext } from 'node:tls';
import { requestTunnel, TunnelRefused, UNREDIRECTED } from './connect-request.js';
import { type Destination, formatDestination, parseDestination } from './rules.js';
import type { ProxyAddress, Scheme, UserProxy } from './user-proxy.js';

/** These describe one hop. Transfer-Encoding stays, since it tells Node to frame a body of unknown length. */
const HOP_HEADERS = ['connection', 'keep-alive', 'proxy-connection', 'proxy-authorization', 'te', 'upgrade', 'expect'];

/** A request that we send on, rather than tunnel. */
export interface Forwarded {
  scheme: Scheme;
  destination: Destination;
  path: string;
  headers: OutgoingHttpHeaders;
}

/** A request for `path` at the origin of `url`. */
export function forwardedTo(url: URL, path: string, headers: OutgoingHttpHeaders): Forwarded {
  const scheme = url.protocol.slice(0, -1) as Scheme;
  const destination = parseDestination(url.host, scheme === 'https' ? 443 : 80) as Destination;
  return { scheme, destination, path, headers: { ...headers, host: url.host } };
}

export interface OutboundOptions {
  userProxy: UserProxy;
  /** The roots that the user trusts, as PEM. They are read only when TLS is needed. */
  roots(): string[];
  /** Told of each socket as it opens, so that it can be ended with the trial. */
  track(socket: Socket): void;
}

/** Reaches the hosts that the subject may reach, the way the user's own programs would. */
export class Outbound {
  private context: SecureContext | undefined;

  constructor(private readonly options: OutboundOptions) {}

  /**
   * Many proxies tunnel only to port 443. A client that would never have asked the user's proxy, such as a database
   * driver, must not be stopped by that, so it then connects as it meant to.
   */
  async openTunnel(destination: Destination, isRedirected: boolean): Promise<Socket> {
    try {
      return await this.open(destination, destination.port === 80 ? 'http' : 'https');
    } catch (error) {
      if (!isRedirected || destination.port === 443 || !(error instanceof TunnelRefused)) throw error;
      return this.dial(destination);
    }
  }

  private async open(destination: Destination, scheme: Scheme): Promise<Socket> {
    const proxy = this.options.userProxy.addressFor(destination, scheme);
    if (!proxy) return this.dial(destination);
    const socket = await this.dialProxy(proxy);
    if (proxy.protocol === 'socks5') {
      const { SocksClient } = await import('socks');
      const { host, port, username: userId, password } = proxy;
      const server = { host, port, userId, password, type: 5 } as const;
      await SocksClient.createConnection({ command: 'connect', destination, proxy: server, existing_socket: socket });
      return socket;
    }
    await requestTunnel(socket, destination, { 'proxy-authorization': authorizationFor(proxy) }).catch((error) => {
      socket.destroy();
      if (error instanceof TunnelRefused) error.message = `your proxy answered ${error.status} ${error.message}`;
      throw error;
    });
    return socket;
  }

  /** Sends one request on and streams its answer back. It rejects only while nothing has been answered. */
  async forward(forwarded: Forwarded, request: IncomingMessage, response: ServerResponse): Promise<void> {
    const socket = await this.connectFor(forwarded);
    const { path, authorization } = this.addressOf(forwarded);
    const headers = withoutHopHeaders(forwarded.headers);
    if (authorization) headers['proxy-authorization'] = authorization;
    response.on('close', () => socket.destroy());
    const outgoing = httpRequest({ method: request.method, path, headers, createConnection: () => socket });
    request.pipe(outgoing);
    const [answer] = (await once(outgoing, 'response')) as [IncomingMessage];
    outgoing.on('error', () => response.destroy());
    const { 'transfer-encoding': _framing, ...answerHeaders } = withoutHopHeaders(answer.headers);
    response.writeHead(answer.statusCode ?? 502, answer.statusMessage, answerHeaders).flushHeaders();
    pipeline(answer, response, () => socket.destroy());
  }

  /** What to ask for on the connection that `connectFor` gives. */
  addressOf(forwarded: Forwarded): { path: string; authorization?: string } {
    const { destination, path } = forwarded;
    const proxy = this.plainProxyFor(forwarded);
    if (!proxy) return { path };
    const address = `http://${formatDestination(destination).replace(/:80$/, '')}${path}`;
    return { path: address, authorization: authorizationFor(proxy) };
  }

  async connectFor(forwarded: Forwarded): Promise<Socket> {
    const { scheme, destination } = forwarded;
    const proxy = this.plainProxyFor(forwarded);
    if (proxy) return this.dialProxy(proxy);
    const socket = await this.open(destination, scheme);
    // A tunnel is handed over paused, and an HTTP request does not resume a socket that it is given.
    return scheme === 'https' ? this.secure(socket, destination.host) : socket.resume();
  }

  /** Many proxies tunnel only to port 443, and take plain HTTP as a request for a whole address. */
  private plainProxyFor({ scheme, destination }: Forwarded): ProxyAddress | undefined {
    const proxy = this.options.userProxy.addressFor(destination, scheme);
    return scheme === 'http' && proxy?.protocol !== 'socks5' ? proxy : undefined;
  }

  private async dial({ host, port }: Destination): Promise<Socket> {
    const options = { host, port, allowHalfOpen: true, noDelay: true, [UNREDIRECTED]: true };
    return this.ready(connect(options), 'connect');
  }

  private async dialProxy(proxy: ProxyAddress): Promise<Socket> {
    const socket = await this.dial(proxy);
    return proxy.protocol === 'https' ? this.secure(socket, proxy.host) : socket;
  }

  private async secure(socket: Socket, host: string): Promise<Socket> {
    const tls = await import('node:tls');
    this.context ??= tls.createSecureContext({ ca: this.options.roots() });
    const servername = isIP(host) ? undefined : host;
    return this.ready(tls.connect({ socket, host, servername, secureContext: this.context }), 'secureConnect');
  }

  private async ready(socket: Socket, event: string): Promise<Socket> {
    this.options.track(socket);
    await once(socket, event);
    return socket;
  }
}

function authorizationFor({ username, password }: ProxyAddress): string | undefined {
  return username || password ? `Basic ${Buffer.from(`${username}:${password}`).toString('base64')}` : undefined;
}

export function withoutHopHeaders(headers: OutgoingHttpHeaders): OutgoingHttpHeaders {
  return Object.fromEntries(Object.entries(headers).filter(([name]) => !HOP_HEADERS.includes(name)));
}
