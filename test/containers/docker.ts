import { chmodSync, existsSync, readdirSync, readFileSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { makeProject, ROOT } from '../support/cli.js';

const DOUBLE = join(ROOT, 'test/containers/docker-double.mjs');

/**
 * Puts the double first on PATH. `programs` are scripts that its images have installed, and `fails` is `engine` or
 * `run`. Give `env` to the command line.
 */
export function dockerDouble({ programs = {}, fails } = {}) {
  const state = makeProject();
  const installed = executables(programs);
  // Without the two dashes, Node would take --env-file for a flag of its own.
  const bin = executables({ docker: `#!/bin/sh\nexec '${process.execPath}' -- '${DOUBLE}' "$@"\n` });
  const log = join(state, 'log.jsonl');
  return {
    env: {
      PATH: `${bin}:${process.env.PATH}`,
      DOUBLE_STATE: state,
      DOUBLE_FAILS: fails,
      DOUBLE_PATH: [installed, dirname(process.execPath), '/usr/bin', '/bin'].join(':'),
      DOUBLE_MODULES: realpathSync(join(ROOT, 'node_modules')),
    },
    /** Each call so far, as `{ args, env }`. */
    calls: () =>
      existsSync(log)
        ? readFileSync(log, 'utf8')
            .trim()
            .split('\n')
            .map((line) => JSON.parse(line))
        : [],
    /** The process id of each container that has not been removed. */
    containers: (nameEnd = '') =>
      readdirSync(state)
        .filter((name) => name.startsWith('container-') && name.endsWith(`${nameEnd}.json`))
        .flatMap((name) => /\d+/.exec(readFileSync(join(state, name), 'utf8'))?.map(Number) ?? []),
  };
}

function executables(scripts) {
  const folder = makeProject(scripts);
  for (const name of Object.keys(scripts)) chmodSync(join(folder, name), 0o755);
  return folder;
}
