import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { makeProject, proofloop } from '../support/cli.js';

export const ONE_ISSUE = { issues: [{ repo: 'acme/app', title: 'Old' }] };

/**
 * A project with a cache folder of its own. Removing that folder ends its sessions, so none outlives the test.
 * `run` starts the command line, and may be an isolated network's.
 */
export function sessionProject(files = {}, { run = proofloop, cwd = makeProject(files) } = {}) {
  const cache = makeProject();
  const env = { PROOFLOOP_CACHE_DIR: cache };
  const folder = join(cache, 'sessions');
  const cli = (args, options = {}) => run(args, { cwd, ...options, env: { ...env, ...options.env } });
  const stateFiles = () => readdirSync(folder).filter((name) => /^\w{8}\.json$/.test(name));
  onTestFinished(() => cli(['clone', 'stop', '--all']));
  return {
    cwd,
    env,
    cli,
    stateFiles,
    statePath: (id) => join(folder, `${id}.json`),
    state: (id) => JSON.parse(readFileSync(join(folder, `${id}.json`), 'utf8')),
    clone: (...args) => cli(['clone', ...args]),
    /** The JSON of a subcommand that must succeed. */
    async json(subcommand, ...args) {
      const result = await cli(['clone', subcommand, '--json', ...args]);
      expect(result.code, result.stderr).toBe(0);
      return result.json;
    },
  };
}

export function callClone(session, clone, method, path, body) {
  const { url } = session.clones.find(({ name }) => name === clone);
  const headers = { authorization: 'Bearer dummy', 'content-type': 'application/json' };
  return fetch(`${url}${path}`, { method, headers, body: body && JSON.stringify(body) });
}

export function createIssue(session, title) {
  return callClone(session, 'github', 'POST', '/repos/acme/app/issues', { title });
}

export async function issueTitles(session) {
  const issues = await (await callClone(session, 'github', 'GET', '/repos/acme/app/issues')).json();
  return issues.map(({ title }) => title).sort();
}

export function isServing(session) {
  return fetch(session.clones[0].url).then(
    () => true,
    () => false,
  );
}
