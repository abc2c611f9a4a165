import type { Environment } from './process/run-process.js';

/** Replaces each `${NAME}` with that variable's value. */
export function expandVariables(text: string, environment: Environment): string {
  return text.replace(/\$\{(\w+)\}/g, (_, name: string) => environment[name] ?? '');
}
