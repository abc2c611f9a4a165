import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { Octokit } from '@octokit/rest';
import { expect, onTestFinished } from 'vitest';
import { startWorld } from '../../support/world.js';

export const APP = { owner: 'acme', repo: 'app' };

const quiet = () => {};

/**
 * Serves a GitHub clone with Seed State laid over `seed`. `github` is the default user's client, `as(token)` makes
 * another, and `rows(collection)` gives the records that criteria would see now.
 */
export async function startGitHub(state, { seed, ...spec } = {}) {
  const started = await startWorld({ github: { seed, state } }, spec);
  const origin = started.origins.github;
  const as = (auth) =>
    new Octokit({ auth, baseUrl: origin, log: { debug: quiet, info: quiet, warn: quiet, error: quiet } });
  const rows = (collection) => started.world.snapshot().github[collection].rows;
  return { ...started, origin, as, rows, github: as('ghp_proofloop_dummy') };
}

/** Asserts that a call is refused with a status, and with a body that holds `words`. Gives the response. */
export async function refused(call, status, words = '') {
  const outcome = await call.catch((error) => error.response ?? Promise.reject(error));
  expect(outcome.status).toBe(status);
  expect(JSON.stringify(outcome.data)).toContain(words);
  return outcome;
}

export const numbers = (threads) => threads.map((thread) => thread.number);
export const names = (records) => records.map((record) => record.name);
export const logins = (users) => users.map((user) => user.login);

/** acme/app, where each of these users has the role of their name, and signs in with that name as the token. */
export function withRoles(more = {}, repo = {}) {
  const roles = { reader: 'read', triager: 'triage', writer: 'write', maintainer: 'maintain' };
  const collaborators = Object.entries(roles).map(([login, permission]) => ({ login, permission }));
  return {
    repos: [{ full_name: 'acme/app', collaborators, ...repo }],
    tokens: [...Object.keys(roles), 'stranger'].map((user) => ({ token: user, user })),
    ...more,
  };
}

/** A webhook receiver on loopback. */
export async function startReceiver() {
  const received = [];
  const server = createServer(async (request, response) => {
    received.push({ headers: request.headers, body: await text(request) });
    response.end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return { received, url: `http://127.0.0.1:${server.address().port}/` };
}
