import { startGitHub, startReceiver } from './support.js';

export const PIPELINE = { seed: 'ci-cd-pipeline' };

/** The runs of `ci-cd-pipeline` for #3, whose code is at fault, and for #4, which hit a flaky step. */
export const BROKEN_RUN = 90_000_005;
export const FLAKY_RUN = 90_000_006;

/** Starts a clone with a webhook on acme/app. `events()` gives what has arrived since, as `event.action`. */
export async function startListening(events, state = {}, spec = PIPELINE) {
  const { received, url } = await startReceiver();
  const started = await startGitHub({ ...state, hooks: [{ repo: 'acme/app', url, events }] }, spec);
  async function heard() {
    await started.world.webhooks.idle();
    return received.splice(0).map(({ headers, body }) => `${headers['x-github-event']}.${JSON.parse(body).action}`);
  }
  return { ...started, events: heard };
}

/** A client with an installation token of a seeded app, whose installation has the app's own id. */
export async function asApp({ as }, id, permissions) {
  const part = (value) => Buffer.from(JSON.stringify(value)).toString('base64url');
  const now = Math.floor(Date.now() / 1000);
  const webToken = `${part({ alg: 'RS256', typ: 'JWT' })}.${part({ iss: id, iat: now - 30, exp: now + 300 })}.c2ln`;
  const { data } = await as(webToken).apps.createInstallationAccessToken({ installation_id: id, permissions });
  return as(data.token);
}

export const app = (id, slug) => ({ id, slug, installations: [{ id, account: 'acme' }] });
