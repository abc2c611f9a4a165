import { once } from 'node:events';
import { createServer } from 'node:http';
import { createServer as createTlsServer } from 'node:https';
import { connect } from 'node:net';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import * as z from 'zod';
import { GITHUB } from '../../src/clones/catalogue.js';
import { runProcess } from '../../src/system/process/run-process.js';
import { cloneParts, defineClone } from '../../src/world/define-clone.js';
import { createAuthority, createLeaf } from '../../src/world/routing/certificates.js';
import { startRouting } from '../../src/world/routing/routing.js';
import { makeProject, ROOT } from '../support/cli.js';
import { ignoreResets } from '../support/network.js';
import { startWorld } from '../support/world.js';

const { operation } = cloneParts();

/** A clone that says what it was sent. Every host in these tests is under `.test`, which is no one's. */
export const echo = defineClone({
  name: 'echo',
  hosts: ['api.echo.test', '*.echo.test'],
  credentials: { ECHO_TOKEN: 'dummy-token' },
  collections: {},
  authenticate: (token) => token,
  operations: [
    operation({
      name: 'echo',
      summary: 'Say who was called',
      route: ['GET /echo', 'POST /echo'],
      input: () => z.object({ text: z.string().optional() }),
      handle: ({ text }, { request, actor }) => ({ from: request.origin, length: text?.length, token: actor }),
    }),
  ],
});

const billing = {
  name: 'billing',
  hosts: ['api.billing.test', 'login.billing.test'],
  sharedHosts: ['login.billing.test'],
  credentials: {},
  tool: { folderVariable: 'BILLING_CONFIG_DIR' },
};

/** Routes to a world with the echo clone until the test ends. `env` is the user's environment. */
export async function startRouted({
  egress = 'all',
  sandbox = false,
  env = {},
  files = {},
  faults = [],
  toolSocket,
} = {}) {
  const started = await startWorld({ echo: {} }, { own: [echo], faults });
  const cwd = makeProject(files);
  const parentEnv = { PATH: process.env.PATH, HOME: cwd, PROOFLOOP_CACHE_DIR: join(ROOT, '.cache/proofloop'), ...env };
  const network = { routed: true, egress, sandbox };
  const folder = join(makeProject({ 'a folder/.keep': '' }), 'a folder');
  const routing = await startRouting({
    host: started.host,
    services: [echo, billing, GITHUB],
    network,
    parentEnv,
    folder,
    toolSocket,
  });
  onTestFinished(() => routing.close());

  async function launch(command, own = {}) {
    const base = { ...parentEnv, ...own };
    const spec = { command, cwd, env: { ...base, ...routing.variables(base) }, timeoutMs: 30_000 };
    const { ending, stdout, stderr } = await runProcess(routing.wrap(spec));
    return { code: ending.code ?? ending.kind, stdout: stdout.trim(), stderr };
  }
  return {
    ...started,
    routing,
    cwd,
    shell: (line, own) => launch({ shell: line }, own),
    node: (source, own) => launch({ program: process.execPath, args: ['--input-type=module', '-e', source] }, own),
    python: (source, own) => launch({ program: '/usr/bin/python3', args: ['-c', source] }, own),
  };
}

export async function listen(server) {
  ignoreResets(server);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return server.address().port;
}

/** An HTTPS server with an authority of its own, which is in `rootFile`. It is not yet listening. */
export function otherServer(host, handle = (_, response) => response.end('from elsewhere')) {
  const validity = { notBefore: new Date(Date.now() - 60_000), notAfter: new Date(Date.now() + 3_600_000) };
  const authority = createAuthority([host], validity);
  const server = createTlsServer(createLeaf([host], authority.key, validity), handle);
  return { server, rootFile: join(makeProject({ 'root.pem': authority.cert }), 'root.pem') };
}

/** The user's own proxy. It sends every tunnel to `port` of loopback, answers plain requests, and lists both. */
export async function startUserProxy(port, network = { listen }) {
  const seen = [];
  const note = ({ method, url, headers }) => {
    const login = atob(headers['proxy-authorization']?.slice('Basic '.length) ?? '');
    seen.push(`${method} ${url} ${login}`.trim());
  };
  const server = createServer((request, response) => {
    note(request);
    response.end('from the proxy');
  });
  server.on('connect', (request, socket) => {
    note(request);
    const upstream = connect(port, '127.0.0.1', () => socket.write('HTTP/1.1 200 OK\r\n\r\n'));
    socket.on('error', () => upstream.destroy()).pipe(upstream);
    upstream.on('error', () => socket.destroy()).pipe(socket);
  });
  return { seen, address: `127.0.0.1:${await network.listen(server)}` };
}
