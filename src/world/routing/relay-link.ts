import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import type { Socket } from 'node:net';
import { join } from 'node:path';
import type { Duplex } from 'node:stream';
import { messageOf } from '../../model/errors.js';
import type { WorldHost } from '../world-host.js';
import { Multiplexer } from './multiplexer.js';
import type { RoutingProxy } from './proxy.js';
import { socketPair, splice } from './sockets.js';

/** The proxy's port in a network of the subject's own. The clones keep theirs, which are always higher. */
export const RELAYED_PROXY_PORT = 13128;

const KEPT_ERROR_CHARACTERS = 2000;

/** The ports that the relay must be told to listen on. */
export function relayedPorts(host: WorldHost): string[] {
  return [
    String(RELAYED_PROXY_PORT),
    ...Object.values(host.origins).map(portOf),
    ...[...host.beside.keys()].map(String),
  ];
}

/** Writes the file that, in place of /etc/resolv.conf, makes the relay the only name server. */
export function writeResolverFile(folder: string): string {
  const file = join(folder, 'resolv.conf');
  writeFileSync(file, 'nameserver 127.0.0.1\n');
  return file;
}

/** Our end of a relay: it hands the connections made in the subject's own network to the proxy and the clones. */
export class RelayLink {
  private readonly sockets = new Set<Socket>();
  private readonly channels: Multiplexer;
  private readonly ended: Promise<void>;
  private onSignal: (() => void) | undefined;
  /** Why the relay has stopped, once it has. */
  trouble: string | undefined;

  /** Resolves when the relay that `child` runs is listening, and rejects with what it said if it stops first. */
  static async open(child: ChildProcessWithoutNullStreams, host: WorldHost, proxy: RoutingProxy): Promise<RelayLink> {
    const link = new RelayLink(child, host, proxy);
    await link.signalled();
    if (link.trouble) throw new Error(link.trouble);
    return link;
  }

  private constructor(
    private readonly child: ChildProcessWithoutNullStreams,
    private readonly host: WorldHost,
    private readonly proxy: RoutingProxy,
  ) {
    let said = '';
    child.stderr.setEncoding('utf8').on('data', (text: string) => {
      said = (said + text).slice(-KEPT_ERROR_CHARACTERS);
    });
    this.ended = once(child, 'close')
      .then(([code, signal]) => said.trim() || `it ended with ${signal ?? `exit code ${code}`}`, messageOf)
      .then((trouble) => {
        this.trouble = trouble;
        this.onSignal?.();
      });
    this.channels = new Multiplexer(child.stdout, child.stdin, {
      onChannel: (channel, label) => void this.receive(channel, label).catch(() => channel.destroy()),
      onSignal: () => this.onSignal?.(),
    });
  }

  /** Resolves when no connection made so far can still arrive. */
  async drain(): Promise<void> {
    if (!this.trouble) {
      this.channels.signal();
      await this.signalled();
    }
    this.dropConnections();
  }

  async close(): Promise<void> {
    this.dropConnections();
    this.child.kill('SIGKILL');
    // A program that the child started may hold these open.
    for (const pipe of [this.child.stdin, this.child.stdout, this.child.stderr]) pipe.destroy();
    await this.ended;
  }

  private signalled(): Promise<void> {
    return new Promise((resolve) => {
      this.onSignal = resolve;
    });
  }

  private dropConnections(): void {
    this.channels.closeChannels();
    for (const socket of this.sockets) socket.destroy();
  }

  /** `host` is the name that the client looked up, when it did not use the proxy. */
  private async receive(channel: Duplex, label: string): Promise<void> {
    const { port, host }: { port: number; host?: string } = JSON.parse(label);
    // Node's HTTP and TLS servers expect a real socket.
    const [near, far] = await socketPair();
    if (channel.destroyed) {
      near.destroy();
      far.destroy();
      return;
    }
    splice(channel, near);
    this.sockets.add(far.once('close', () => this.sockets.delete(far)));
    const clone = Object.entries(this.host.origins).find(([, origin]) => portOf(origin) === String(port))?.[0];
    if (host) this.proxy.acceptDirect(far, { host, port });
    else if (clone) this.host.accept(clone, far);
    else if (this.host.beside.has(port)) this.host.beside.get(port)?.emit('connection', far);
    else this.proxy.accept(far);
  }
}

function portOf(origin: string): string {
  return new URL(origin).port;
}
