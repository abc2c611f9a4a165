import { execFile, spawn } from 'node:child_process';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import type { Command } from '../../model/agent.js';
import { InputError, messageOf } from '../../model/errors.js';
import { packagePath } from '../../system/package-root.js';
import { shellFor } from '../../system/shell.js';
import type { WorldHost } from '../world-host.js';
import type { RoutingProxy } from './proxy.js';
import { RELAYED_PROXY_PORT, RelayLink, relayedPorts, writeResolverFile } from './relay-link.js';
import type { Doorway } from './routing.js';

const TOOL_FOLDERS = [...(process.env.PATH?.split(':') ?? []), '/usr/sbin', '/sbin'];
const TOOL_ENVIRONMENT = { PATH: TOOL_FOLDERS.join(':') };

/**
 * Runs as root of the new namespaces, with a folder of ours as $1. Names must be looked up through the relay, and not
 * through a resolver such as systemd's, whose socket is a file and so is within reach.
 */
const PREPARE_AND_RUN = `
set -e
folder=$1
shift
command -v nsenter >/dev/null || { echo 'nsenter is not installed' >&2; exit 1; }
unshare --map-user=1 --map-group=1 --wd=/ true
ip link set lo up
if [ -e /etc/resolv.conf ]; then mount --bind "$folder/resolv.conf" /etc/resolv.conf; fi
if [ -e /etc/nsswitch.conf ]; then
  sed 's/^hosts:.*/hosts: files myhostname dns/' /etc/nsswitch.conf > "$folder/nsswitch.conf"
  mount --bind "$folder/nsswitch.conf" /etc/nsswitch.conf
fi
exec "$@"
`;

let checked: Promise<void> | undefined;

/** Throws an `InputError` where the system cannot make a sandbox. */
export function checkSandbox(): Promise<void> {
  checked ??= tryNamespaces();
  return checked;
}

async function tryNamespaces(): Promise<void> {
  if (process.platform !== 'linux') throw unavailable('this system is not Linux');
  const folder = mkdtempSync(join(tmpdir(), 'proofloop-'));
  try {
    await promisify(execFile)('unshare', unshareArguments(folder, ['true']), { env: TOOL_ENVIRONMENT });
  } catch (error) {
    throw unavailable((error as { stderr?: string }).stderr?.trim() || 'unshare could not be run');
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** A Linux network namespace that has only loopback, with a relay in it. It serves one trial after another. */
export async function openSandbox(host: WorldHost, proxy: RoutingProxy, folder: string): Promise<Doorway> {
  await checkSandbox();
  const relay = [process.execPath, packagePath('dist', 'routing', 'relay.cjs'), ...relayedPorts(host)];
  // Detached, because Ctrl-C is for us to handle and teardown may still need the network.
  const child = spawn('unshare', unshareArguments(folder, relay), { env: TOOL_ENVIRONMENT, detached: true });
  const link = await RelayLink.open(child, host, proxy).catch((error) => {
    throw unavailable(messageOf(error));
  });
  return {
    proxyPort: RELAYED_PROXY_PORT,
    get trouble() {
      return link.trouble;
    },
    enter: (command, cwd) => commandInside(child.pid as number, command, cwd),
    drain: () => link.drain(),
    close: () => void link.close(),
  };
}

function unshareArguments(folder: string, program: string[]): string[] {
  writeResolverFile(folder);
  return ['--user', '--map-root-user', '--net', '--mount', '/bin/sh', '-c', PREPARE_AND_RUN, 'sh', folder, ...program];
}

/** The second user namespace gives the command its own user back, with no power over the first. */
function commandInside(pid: number, command: Command, cwd: string): Command {
  // By their full paths, since the command may have been given a PATH of its own.
  const [nsenter = '', unshare = ''] = ['nsenter', 'unshare'].map(findTool);
  const target = ['--target', String(pid), '--user', '--net', '--mount', '--preserve-credentials'];
  const asUser = [`--map-user=${process.getuid?.()}`, `--map-group=${process.getgid?.()}`, `--wd=${resolve(cwd)}`];
  const words =
    'shell' in command ? [shellFor(command.shell), '-c', command.shell] : [command.program, ...command.args];
  return { program: nsenter, args: [...target, '--', unshare, ...asUser, '--', ...words] };
}

function findTool(name: string): string | undefined {
  return TOOL_FOLDERS.map((folder) => join(folder, name)).find(existsSync);
}

function unavailable(reason: string): InputError {
  return new InputError({
    place: '--sandbox',
    cause: `cannot make a network namespace: ${reason}`,
    remedy:
      'It needs Linux with unprivileged user namespaces, util-linux 2.36 or later, and iproute2. ' +
      'Elsewhere, leave it out, or run the agent in a container with --docker.',
  });
}
