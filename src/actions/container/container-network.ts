import { spawn } from 'node:child_process';
import { chmodSync, copyFileSync, cpSync, readdirSync, statSync } from 'node:fs';
import { basename, join, posix } from 'node:path';
import { messageOf } from '../../model/errors.js';
import { packagePath } from '../../system/package-root.js';
import type { Environment } from '../../system/process/run-process.js';
import type { HeldKey } from '../../world/routing/held-keys.js';
import { createInterception } from '../../world/routing/interception.js';
import type { RoutingProxy } from '../../world/routing/proxy.js';
import { RELAYED_PROXY_PORT, RelayLink, relayedPorts, writeResolverFile } from '../../world/routing/relay-link.js';
import { SubjectSetup } from '../../world/routing/subject-setup.js';
import type { ActionContext } from '../define-action.js';
import { bindMount, type Docker } from './docker.js';

const ROUTING_MOUNT = '/proofloop';
const HOME_MOUNT = '/proofloop-home';

export function relayImage(environment: Environment): string {
  return environment.PROOFLOOP_RELAY_IMAGE || 'node:22-slim';
}

export interface ContainerNetwork {
  /** The flags of `docker run` that put a container in it. */
  flags: string[];
  /** What must change in `env`, the environment that the container would otherwise have. */
  variables(env: Environment): Environment;
  /** The authority that the container must trust, as PEM. */
  certificate: string;
  proxy: RoutingProxy;
  link: RelayLink;
}

export interface NetworkOptions {
  docker: Docker;
  /** The relay container's name. */
  name: string;
  /** An empty folder, which the containers are shown. */
  folder: string;
  heldKeys: HeldKey[];
}

/**
 * A container cannot reach this machine's loopback on Linux, and on Docker Desktop it is in another machine
 * altogether. So a relay container with no network carries connections over the standard streams of `docker run`,
 * which work on every engine, and the agent shares that container's loopback.
 */
export async function openContainerNetwork(options: NetworkOptions, context: ActionContext): Promise<ContainerNetwork> {
  const { docker, name, folder, heldKeys } = options;
  const { subject, environment: parentEnv, signal } = context;
  const { host, models } = subject;
  const { services, network } = subject.setting;
  const rules = { clones: Object.keys(host.origins), services, egress: network.egress, confined: true };
  const interception = await createInterception({ host, rules, parentEnv, folder: subject.folder, heldKeys, models });
  const { proxy, redirection } = interception;

  const setup = new SubjectSetup({
    folder,
    view: { paths: posix, folder: ROUTING_MOUNT, home: HOME_MOUNT, shims: ROUTING_MOUNT },
    rules,
    redirection: { ...redirection, proxyPort: RELAYED_PROXY_PORT },
    trust: copyTrustFiles(interception.trust, folder),
    userEnv: {},
  });
  // Copied, because Docker Desktop shares the temporary folder with its machine but not every install folder.
  cpSync(packagePath('dist', 'routing'), folder, { recursive: true });
  const resolver = writeResolverFile(folder);
  openToAnyUser(folder);

  const routingMount = bindMount(folder, ROUTING_MOUNT, 'read');
  // The engine's log would otherwise keep every byte that the relay carries. Root may listen on ports below 1024.
  const relayFlags = ['--rm', '--interactive', '--name', name, '--network', 'none', '--log-driver', 'none'];
  const relay = ['--user', '0', '--entrypoint', 'node', relayImage(parentEnv), `${ROUTING_MOUNT}/relay.cjs`];
  const child = spawn('docker', ['run', ...relayFlags, ...routingMount, ...relay, ...relayedPorts(host)], {
    env: docker.env,
    // Ctrl-C is for us to handle.
    detached: process.platform !== 'win32',
    windowsHide: true,
  });
  const giveUp = (): void => void child.kill('SIGKILL');
  signal.addEventListener('abort', giveUp);
  try {
    return {
      link: await RelayLink.open(child, host, proxy),
      flags: [
        ...['--network', `container:${name}`, '--tmpfs', `${HOME_MOUNT}:mode=1777`],
        ...routingMount,
        ...bindMount(resolver, '/etc/resolv.conf', 'read'),
      ],
      variables: (env) => setup.variables(env),
      certificate: redirection.certificate,
      proxy,
    };
  } catch (error) {
    throw new Error(`the relay container did not start: ${messageOf(error)}`);
  } finally {
    signal.removeEventListener('abort', giveUp);
  }
}

/** Only the certificates are copied. The folder that they come from also holds the authority's key. */
function copyTrustFiles(trust: Record<string, string>, folder: string): Record<string, string> {
  for (const file of new Set(Object.values(trust))) copyFileSync(file, join(folder, basename(file)));
  const moved = Object.entries(trust).map(([variable, file]) => [variable, `${ROUTING_MOUNT}/${basename(file)}`]);
  return Object.fromEntries(moved);
}

/** The image may run as any user. Other users of this machine are kept out by the private folder above. */
export function openToAnyUser(path: string): void {
  const isFolder = statSync(path).isDirectory();
  chmodSync(path, isFolder ? 0o755 : 0o644);
  if (isFolder) for (const name of readdirSync(path)) openToAnyUser(join(path, name));
}
