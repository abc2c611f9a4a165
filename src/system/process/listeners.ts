import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import type { ProcessTree } from './process-tree.js';

export type Listener = 'nobody' | 'tree' | 'stranger';

const LISTENING = '0A';

/** Who listens on a TCP port. It is the tree only if no other process does, at any address. */
export function listenerOn(port: number, tree: ProcessTree): Listener {
  const isLinux = process.platform === 'linux';
  const listeners = isLinux ? socketsOn(port) : processesOn(port);
  if (listeners.length === 0) return 'nobody';
  const members = tree.members();
  const own = new Set(isLinux ? members.flatMap(filesOf) : members.map(String));
  return listeners.every((listener) => own.has(listener)) ? 'tree' : 'stranger';
}

/** Named as the links in a process's folder of open files name them. */
function socketsOn(port: number): string[] {
  const suffix = `:${port.toString(16).toUpperCase().padStart(4, '0')}`;
  return ['/proc/net/tcp', '/proc/net/tcp6']
    .filter((table) => existsSync(table))
    .flatMap((table) => readFileSync(table, 'utf8').split('\n'))
    .filter((row) => row.includes(suffix))
    .map((row) => row.trim().split(/\s+/))
    .filter(([, local, , state]) => state === LISTENING && local?.endsWith(suffix))
    .map((columns) => `socket:[${columns[9]}]`);
}

function filesOf(pid: number): string[] {
  const folder = `/proc/${pid}/fd`;
  return unlessGone(() => readdirSync(folder)).flatMap((file) => unlessGone(() => [readlinkSync(`${folder}/${file}`)]));
}

/** A process may end, or close a file, while we look. */
function unlessGone(read: () => string[]): string[] {
  try {
    return read();
  } catch {
    return [];
  }
}

function processesOn(port: number): string[] {
  if (process.platform !== 'win32') return linesOf('/usr/sbin/lsof', ['-nPt', `-iTCP:${port}`, '-sTCP:LISTEN']);
  // The state is in the system's language, but only a listener has no remote port.
  return linesOf('netstat', ['-ano'])
    .map((row) => row.trim().split(/\s+/))
    .filter(([protocol, local, remote]) => protocol === 'TCP' && local?.endsWith(`:${port}`) && remote?.endsWith(':0'))
    .map((columns) => columns.at(-1) as string);
}

function linesOf(program: string, args: string[]): string[] {
  const { stdout, error } = spawnSync(program, args, { encoding: 'utf8', windowsHide: true, maxBuffer: Infinity });
  if (error) throw error;
  return stdout.split(/\r?\n/).filter(Boolean);
}
