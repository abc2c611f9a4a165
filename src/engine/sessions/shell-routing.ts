import { delimiter } from 'node:path';
import type { Environment } from '../../system/process/run-process.js';

/** The id of the session that a shell is routed to. */
export const SESSION_VARIABLE = 'PROOFLOOP_SESSION';
/** The variables that routing took from a shell, which it must take again when it is routed anew. */
const REMOVED_VARIABLE = 'PROOFLOOP_SESSION_UNSET';
export const UNDO_FUNCTION = 'proofloop_unroute';

/** Lists that we add to, each with its separator. The rest of the list is the user's, and may hold a secret. */
const SEPARATORS: Record<string, string> = { NODE_OPTIONS: ' ', PYTHONPATH: delimiter };
export const EXTENDED_VARIABLES = Object.keys(SEPARATORS);

const SHELL_NAME = /^[A-Za-z_]\w*$/;

/** In these, `%` stands for a variable's name. */
const SET_ASIDE = `if [ -n "\${%+set}" ]; then _proofloop_old_%="$%"; fi`;
const RESTORE = `if [ -n "\${_proofloop_old_%+set}" ]; then export %="$_proofloop_old_%"; else unset %; fi; unset _proofloop_old_%`;

export interface ShellChanges {
  set: Record<string, string>;
  /** Each goes before what the variable already holds, if anything. */
  prepend: Record<string, { value: string; separator: string }>;
  unset: string[];
}

export function shellChanges(variables: Environment): ShellChanges {
  const changes: ShellChanges = { set: {}, prepend: {}, unset: [] };
  for (const [name, value] of Object.entries(variables)) {
    const separator = SEPARATORS[name];
    if (value === undefined) changes.unset.push(name);
    else if (separator) changes.prepend[name] = { value, separator };
    else changes.set[name] = value;
  }
  return changes;
}

/** The variables that a shell has, or had before it was routed. */
export function variableNames(environment: Environment): string[] {
  return [...Object.keys(environment), ...(environment[REMOVED_VARIABLE]?.split(' ') ?? [])];
}

export function markedWith(id: string, changes: ShellChanges): ShellChanges {
  return { ...changes, set: { ...changes.set, [SESSION_VARIABLE]: id, [REMOVED_VARIABLE]: changes.unset.join(' ') } };
}

/**
 * A script for a POSIX shell to `eval`. The shell itself sets the old values aside, in variables that it does not
 * export. Every command ends with a semicolon and there is no `#`, so it also survives an `eval` with no quotes.
 */
export function shellScript({ set, prepend, unset }: ShellChanges): string {
  const names = [...Object.keys(set), ...Object.keys(prepend), ...unset].filter((name) => SHELL_NAME.test(name));
  const change = (name: string): string => {
    const addition = prepend[name];
    if (addition) return `export ${name}=${quoted(addition.value)}"\${${name}:+${addition.separator}$${name}}";`;
    const value = set[name];
    return value === undefined ? `unset ${name};` : `export ${name}=${quoted(value)};`;
  };
  const forEachName = (command: string): string =>
    `for _proofloop_name in ${names.join(' ')}; do eval ${withName(command)}; done; unset _proofloop_name;`;
  return [
    `: 'Apply this with eval, and undo it with ${UNDO_FUNCTION}';`,
    `if command -v ${UNDO_FUNCTION} >/dev/null 2>&1; then ${UNDO_FUNCTION}; fi;`,
    forEachName(SET_ASIDE),
    `${UNDO_FUNCTION}() {`,
    `  ${forEachName(RESTORE)}`,
    `  unset -f ${UNDO_FUNCTION};`,
    '};',
    ...names.map(change),
  ].join('\n');
}

/** One word for `eval`: the command, with the loop's variable name in place of each `%`. */
function withName(command: string): string {
  return command.split('%').map(quoted).join('"$_proofloop_name"');
}

/** Not `quoteForShell`, which follows the system: Git Bash on Windows needs these quotes too. */
function quoted(text: string): string {
  return `'${text.replaceAll("'", `'\\''`)}'`;
}
