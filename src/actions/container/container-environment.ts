import { chmodSync, copyFileSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { Environment } from '../../system/process/run-process.js';
import type { SubjectSpace } from '../define-action.js';
import { openToAnyUser } from './container-network.js';

/** One folder is mounted at both, for the newer and the older contract. */
export const OUTPUT_MOUNTS = ['/agent-output', '/archal-out'] as const;

/** Docker reads at most 64 KiB of a line. */
const LONGEST_LINE_BYTES = 60_000;

/** Fills the folder that the agent may write to, and gives the stage's variables with their files moved into it. */
export function fillOutputFolder(folder: string, subject: SubjectSpace, certificate: string): Environment {
  // It names programs of this machine, which the container does not have.
  const { AGENT_MCP_STDIO_CONFIG: _, ...variables } = subject.overrides;
  for (const [name, value = ''] of Object.entries(variables)) {
    if (dirname(value) !== subject.folder) continue;
    copyFileSync(value, join(folder, basename(value)));
    variables[name] = `${OUTPUT_MOUNTS[0]}/${basename(value)}`;
  }
  writeFileSync(join(folder, 'ca.crt'), certificate);
  openToAnyUser(folder);
  chmodSync(folder, 0o777);
  return variables;
}

/**
 * The flags of `docker run` that set `env`, with no value on the command line. A value that a line of `file` cannot
 * hold as it is must be in the environment of the `docker` program, and is returned as `inherited`.
 */
export function environmentFlags(env: Environment, file: string): { flags: string[]; inherited: Environment } {
  const lines: string[] = [];
  const inherited: Environment = {};
  for (const [name, value] of Object.entries(env)) {
    if (value === undefined) continue;
    if (/[\r\n]|^["']/.test(value) || Buffer.byteLength(value) > LONGEST_LINE_BYTES) inherited[name] = value;
    else lines.push(`${name}=${value}\n`);
  }
  writeFileSync(file, lines.join(''), { mode: 0o600 });
  return { flags: ['--env-file', file, ...Object.keys(inherited).flatMap((name) => ['--env', name])], inherited };
}
