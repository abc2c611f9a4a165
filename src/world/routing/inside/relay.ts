// Runs inside a network that has only loopback, and is the one way out of it. It carries each connection to
// proofloop over its own standard input and output. Its arguments are the ports to listen on.
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { type Answer, decode, encode, RECURSION_AVAILABLE, RECURSION_DESIRED } from 'dns-packet';
import { Multiplexer } from '../multiplexer.js';
import { backlogDrained, splice } from '../sockets.js';

/** Where a client that ignores proxies connects. */
const DIRECT_PORTS = [80, 443];
const DNS_PORT = 53;

/** We signal once we are listening, and then in answer to each signal, when we have dropped every connection. */
const link: Multiplexer = new Multiplexer(process.stdin, process.stdout, {
  async onSignal() {
    await backlogDrained(() => accepted);
    link.closeChannels();
    link.signal();
  },
});
// We must never outlive proofloop, however it ends.
process.stdin.on('end', () => process.exit());

/** Each name gets a loopback address of its own, so the address that a client connects to tells us the name. */
const addresses = new Map<string, string>();
const names = new Map<string, string>();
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

async function listen(port: number): Promise<void> {
  const isDirect = DIRECT_PORTS.includes(port);
  const server = createServer({ allowHalfOpen: true, noDelay: true }, (socket) => {
    accepted++;
    const host = names.get(socket.localAddress ?? '');
    if (isDirect && !host) socket.destroy();
    else splice(socket, link.open(JSON.stringify({ port, host })));
  });
  await once(server.listen(port, isDirect ? '0.0.0.0' : '127.0.0.1'), 'listening');
}

const ports = [...DIRECT_PORTS, ...process.argv.slice(2).map(Number)];
void Promise.all([serveNames(), ...ports.map(listen)]).then(() => link.signal());
