import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer, type ServerHttp2Stream } from 'node:http2';
import { join } from 'node:path';
import { Duplex } from 'node:stream';
import { messageOf } from '../../model/errors.js';
import type { WorldHost } from '../world-host.js';
import type { RoutingProxy } from './proxy.js';
import { CONTROL_PATH, HOST_HEADER, PORT_HEADER, SESSION_OPTIONS } from './relay-protocol.js';

/** The proxy's port in a network of the subject's own. The clones keep theirs, which are always higher. */
export const RELAYED_PROXY_PORT = 13128;

const KEPT_ERROR_CHARACTERS = 2000;

/** The ports that the relay must be told to listen on. */
export function relayedPorts(host: WorldHost): string[] {
  return [String(RELAYED_PROXY_PORT), ...Object.values(host.origins).map(portOf)];
}

/** Writes the file that, in place of /etc/resolv.conf, makes the relay the only name server. */
export function writeResolverFile(folder: string): string {
  const file = join(folder, 'resolv.conf');
  writeFileSync(file, 'nameserver 127.0.0.1\n');
  return file;
}

/** Our end of a relay: it hands the connections made in the subject's own network to the proxy and the clones. */
export class RelayLink {
  private readonly streams = new Set<Duplex>();
  private readonly ready: Promise<void>;
  private readonly ended: Promise<void>;
  private control: ServerHttp2Stream | undefined;
  private onDrained: (() => void) | undefined;
  /** Why the relay has stopped, once it has. */
  trouble: string | undefined;

  /** Resolves when the relay that `child` runs is listening, and rejects with what it said if it stops first. */
  static async open(child: ChildProcessWithoutNullStreams, host: WorldHost, proxy: RoutingProxy): Promise<RelayLink> {
    const link = new RelayLink(child, host, proxy);
    await Promise.race([link.ready, link.ended]);
    if (link.trouble) throw new Error(link.trouble);
    return link;
  }

  private constructor(
    readonly child: ChildProcessWithoutNullStreams,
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
        this.control?.destroy();
      });

    const server = createServer(SESSION_OPTIONS);
    this.ready = new Promise((resolve) => {
      server.on('stream', (stream: ServerHttp2Stream, headers) => {
        stream.on('error', () => stream.destroy());
        if (stream.destroyed) return;
        stream.respond();
        if (headers[':path'] === CONTROL_PATH) {
          this.control = stream.on('data', () => this.onDrained?.()).on('close', () => this.onDrained?.());
          resolve();
        } else this.receive(stream, String(headers[PORT_HEADER]), headers[HOST_HEADER] as string | undefined);
      });
    });
    const pipes = Duplex.from({ readable: child.stdout, writable: child.stdin });
    server.emit(
      'connection',
      pipes.on('error', () => child.stdin.destroy()),
    );
  }

  /** Resolves when no connection made so far can still arrive. */
  async drain(): Promise<void> {
    if (this.control?.writable) {
      this.control.write('.');
      await new Promise<void>((resolve) => {
        this.onDrained = resolve;
      });
    }
    for (const stream of this.streams) stream.destroy();
  }

  /** The relay ends when its input does. */
  async close(): Promise<void> {
    this.child.stdin.destroy();
    await this.ended;
  }

  private receive(carrier: ServerHttp2Stream, port: string, name: string | undefined): void {
    // An HTTP server's answer arrives garbled when it writes to an HTTP/2 stream itself.
    const stream = Duplex.from({ readable: carrier, writable: carrier });
    stream.on('error', () => carrier.destroy());
    this.streams.add(stream.once('close', () => this.streams.delete(stream)));
    const clone = Object.entries(this.host.origins).find(([, origin]) => portOf(origin) === port)?.[0];
    if (name) this.proxy.acceptDirect(stream, { host: name, port: Number(port) });
    else if (clone) this.host.accept(clone, stream);
    else this.proxy.accept(stream);
  }
}

function portOf(origin: string): string {
  return new URL(origin).port;
}
