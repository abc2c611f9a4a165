import { once } from 'node:events';
import { mkdtempSync } from 'node:fs';
import { type AddressInfo, createServer, type Server, type Socket } from 'node:net';
import paths from 'node:path';
import type { Command } from '../../model/agent.js';
import type { NetworkSpec } from '../../model/plan.js';
import { packagePath } from '../../system/package-root.js';
import type { ServiceIdentity } from '../define-clone.js';
import type { WorldHost } from '../world-host.js';
import { createInterception } from './interception.js';
import type { ModelGate, RoutingProxy } from './proxy.js';
import type { Redirection } from './redirect.js';
import { backlogDrained } from './sockets.js';
import { guardedPath, LATE_CERTIFICATES_VARIABLE } from './subject-settings.js';
import { SubjectSetup, type Variables } from './subject-setup.js';
import { ToolHome } from './tool-home.js';
import { trustFiles } from './trust.js';
import { UserProxy } from './user-proxy.js';

const LONGEST_SOCKET_PATH = 103;
const NODE_PROGRAM = /(^|[\\/])node(\.exe)?$/;
/** A line that starts Node and nothing else. */
const NODE_LINE = /^node [^;&|`()\n]*$/;

export interface RoutingOptions {
  host: WorldHost;
  /** Every known service. Those that `host` has no clone of are refused. */
  services: readonly ServiceIdentity[];
  network: NetworkSpec;
  /** proofloop's own environment, which names the user's proxy, roots and cache folder. */
  parentEnv: NodeJS.ProcessEnv;
  /** A private folder, which the caller removes. */
  folder: string;
  /** Give the services' tools a Unix socket. It is the default on macOS, where Go programs trust only the keychain. */
  toolSocket?: boolean;
  models?: ModelGate;
}

export interface Launch {
  command: Command;
  cwd: string;
  env: Variables;
}

/** Routes subjects to whichever world is attached to its host. */
export interface Routing {
  /** For `redirectConnections`, which routes this very process. */
  redirection: Redirection;
  /** What must change in `env`, the environment that a subject would otherwise have. */
  variables(env: NodeJS.ProcessEnv): Variables;
  /** How to start a process whose `env` has had those changes. */
  wrap<Spec extends Launch>(launch: Spec): Spec;
  /** Why the subject has been cut off, if the sandbox has stopped working. */
  readonly trouble: string | undefined;
  /** Call it after the host's `detach`, and wait for it: then nothing meant for that world can reach the next. */
  detach(): Promise<void>;
  close(): void;
}

/** How a subject's connections get to the proxy. */
export interface Doorway {
  proxyPort: number;
  readonly trouble?: string;
  enter?(command: Command, cwd: string): Command;
  /** Resolves when no connection made so far can still arrive. */
  drain(): Promise<void>;
  close(): void;
}

export function needsRouting({ routed, egress, sandbox }: NetworkSpec): boolean {
  return routed || sandbox || egress !== 'all';
}

/** Throws the `InputError` that `startRouting` would, so that it can stop a command before anything has run. */
export async function checkRouting(network: NetworkSpec, parentEnv: NodeJS.ProcessEnv): Promise<void> {
  if (needsRouting(network)) new UserProxy(parentEnv);
  if (network.sandbox) await (await import('./sandbox.js')).checkSandbox();
}

/**
 * Starts routing for one host. It serves one world after another.
 *
 * @example
 * const routing = await startRouting({ host, services, network, parentEnv: process.env, folder });
 * const env = { ...process.env, ...routing.variables(process.env) };
 * const launch = routing.wrap({ command: { shell: 'python agent.py' }, cwd, env });
 */
export async function startRouting(options: RoutingOptions): Promise<Routing> {
  const { host, services, network, parentEnv, models, toolSocket = process.platform === 'darwin' } = options;
  const folder = mkdtempSync(paths.join(options.folder, 'routing-'));
  const socketPath = paths.join(folder, 'sock');
  const socket = toolSocket && Buffer.byteLength(socketPath) <= LONGEST_SOCKET_PATH ? socketPath : undefined;
  const rules = { clones: Object.keys(host.origins), services, egress: network.egress, confined: network.sandbox };
  const interception = await createInterception({ host, rules, parentEnv, folder, models });
  const { proxy, authority, trust } = interception;
  const doorway = network.sandbox
    ? await (await import('./sandbox.js')).openSandbox(host, proxy, folder)
    : await listenHere(proxy, socket);
  const redirection = { ...interception.redirection, proxyPort: doorway.proxyPort };
  const home = new ToolHome(paths.join(folder, 'home'), services, socket);
  const guards = process.platform === 'win32' ? undefined : paths.join(folder, 'bin');
  const view = { paths, folder, home: home.path, shims: packagePath('dist', 'routing'), guards };
  const setup = new SubjectSetup({ folder, view, rules, redirection, trust, userEnv: parentEnv });
  return {
    redirection,
    // An agent's own config may name roots of its own.
    variables: (env) => ({ ...setup.variables(env), ...trustFiles(authority, env) }),
    wrap(launch) {
      const { command, cwd } = launch;
      // Node itself starts sooner without the guard, and its preload then sets it up for children.
      const isGuarded = guards !== undefined && !startsNode(command);
      const env = isGuarded ? { ...launch.env, PATH: guardedPath(launch.env.PATH, guards) } : launch.env;
      // Node parses all its roots at start-up when it sees this variable. Our preload needs none, and sets it for children.
      const isLate = startsNode(command) && env.NODE_EXTRA_CA_CERTS === authority.bundle();
      const late = { NODE_EXTRA_CA_CERTS: undefined, [LATE_CERTIFICATES_VARIABLE]: env.NODE_EXTRA_CA_CERTS };
      return { ...launch, command: doorway.enter?.(command, cwd) ?? command, env: isLate ? { ...env, ...late } : env };
    },
    get trouble() {
      return doorway.trouble;
    },
    async detach() {
      proxy.reset();
      await doorway.drain();
      home.reset();
    },
    close() {
      proxy.reset();
      doorway.close();
    },
  };
}

function startsNode(command: Command): boolean {
  return 'shell' in command ? NODE_LINE.test(command.shell) : NODE_PROGRAM.test(command.program);
}

async function listenHere(proxy: RoutingProxy, socketPath: string | undefined): Promise<Doorway> {
  let accepted = 0;
  const serverFor = (accept: (socket: Socket) => void): Server =>
    createServer({ allowHalfOpen: true, noDelay: true }, accept).on('connection', () => accepted++);
  const loopback = serverFor((socket) => proxy.accept(socket)).listen(0, '127.0.0.1');
  const servers = [loopback];
  if (socketPath) servers.push(serverFor((socket) => proxy.acceptUnencrypted(socket)).listen(socketPath));
  await Promise.all(servers.map((server) => once(server, 'listening')));
  return {
    proxyPort: (loopback.address() as AddressInfo).port,
    drain: () => backlogDrained(() => accepted),
    close() {
      for (const server of servers) server.close();
    },
  };
}
