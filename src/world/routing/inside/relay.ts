// Runs inside a network that has only loopback, and is the one way out of it. It carries each connection to
// proofloop as an HTTP/2 stream over its own standard input and output. Its arguments are the ports to listen on.
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { connect } from 'node:http2';
import { createServer, type Socket } from 'node:net';
import { Duplex } from 'node:stream';
import { type Answer, decode, encode, RECURSION_AVAILABLE, RECURSION_DESIRED } from 'dns-packet';
import { CONTROL_PATH, HOST_HEADER, PORT_HEADER, SESSION_OPTIONS } from '../relay-protocol.js';
import { backlogDrained } from '../sockets.js';

/** Where a client that ignores proxies connects. */
const DIRECT_PORTS = [80, 443];
const DNS_PORT = 53;

const session = connect('http://relay', {
  ...SESSION_OPTIONS,
  createConnection: () => Duplex.from({ readable: process.stdin, writable: process.stdout }),
});
// We must never outlive proofloop, however it ends.
process.stdin.on('end', () => process.exit());
session.on('close', () => process.exit());

/** Each name gets a loopback address of its own, so the address that a client connects to tells us the name. */
const addresses = new Map<string, string>();
const names = new Map<string, string>();
const open = new Set<Socket>();
let accepted = 0;

function addressOf(name: string): string {
  const number = addresses.size + 1;
  const address = addresses.get(name) ?? `127.77.${(number >> 8) & 255}.${number & 255}`;
  addresses.set(name, address);
  names.set(address, name);
  return address;
}

function answerQuery(query: Buffer): Buffer {
  const { id, questions = [] } = decode(query);
  const answers = questions
    .filter(({ type }) => type === 'A')
    .map(({ name }): Answer => ({ type: 'A', name, ttl: 0, data: addressOf(name.toLowerCase()) }));
  return encode({ id, type: 'response', flags: RECURSION_DESIRED | RECURSION_AVAILABLE, questions, answers });
}

async function serveNames(): Promise<void> {
  const server = createSocket('udp4', (query, { port, address }) => {
    try {
      server.send(answerQuery(query), port, address);
    } catch {
      // What is not a query gets no answer.
    }
  });
  await once(server.bind(DNS_PORT, '127.0.0.1'), 'listening');
}

function carry(socket: Socket, port: number, host: string | undefined): void {
  const stream = session.request({ ':method': 'POST', [PORT_HEADER]: port, [HOST_HEADER]: host });
  open.add(socket);
  socket.on('error', () => socket.destroy());
  stream.on('error', () => socket.destroy());
  stream.on('close', () => socket.destroySoon());
  socket.on('close', () => {
    open.delete(socket);
    // Never reset: HTTP/2 drops a whole session whose client resets many streams.
    stream.unpipe(socket).resume().end();
  });
  socket.pipe(stream).pipe(socket);
}

async function listen(port: number): Promise<void> {
  const isDirect = DIRECT_PORTS.includes(port);
  const server = createServer({ allowHalfOpen: true, noDelay: true }, (socket) => {
    accepted++;
    const host = names.get(socket.localAddress ?? '');
    if (isDirect && !host) socket.destroy();
    else carry(socket, port, host);
  });
  await once(server.listen(port, isDirect ? '0.0.0.0' : '127.0.0.1'), 'listening');
}

async function main(): Promise<void> {
  await Promise.all([serveNames(), ...[...DIRECT_PORTS, ...process.argv.slice(2).map(Number)].map(listen)]);
  const control = session.request({ ':method': 'POST', ':path': CONTROL_PATH });
  for await (const message of control) {
    await backlogDrained(() => accepted);
    for (const socket of open) socket.destroy();
    control.write(message);
  }
}

void main();
