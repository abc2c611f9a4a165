import { expect, test } from 'vitest';
import { GITHUB, SLACK, STRIPE } from '../../src/clones/catalogue.js';
import { refused as refusedByGitHub, startGitHub } from './github/support.js';
import { OFFICE, outcome, startSlack } from './slack/support.js';
import { clientFor, refused as refusedByStripe, startStripe } from './stripe/support.js';

test("a seed's tokens lock out others, but not the dummies that the subject is given", async () => {
  const { as } = await startGitHub({ tokens: [{ token: 'own', user: 'dana' }] });
  expect((await as(GITHUB.credentials.GITHUB_TOKEN).users.getAuthenticated()).data.login).toBe('octocat');
  await refusedByGitHub(as('other').users.getAuthenticated(), 401);

  const slack = await startSlack({ tokens: [{ token: 'own', user: 'dana' }] });
  for (const token of [SLACK.credentials.SLACK_BOT_TOKEN, SLACK.credentials.SLACK_USER_TOKEN]) {
    expect((await slack.clientFor(token).auth.test()).user).toBe('agent');
  }
  expect(await outcome(slack.clientFor('other').auth.test())).toBe('invalid_auth');

  const { origin } = await startStripe({ tokens: [{ token: 'own', read_only: true }] });
  expect((await clientFor(origin, STRIPE.credentials.STRIPE_API_KEY).customers.create()).object).toBe('customer');
  await refusedByStripe(clientFor(origin, 'other').customers.create(), { statusCode: 401 });
});

test('a dummy that the seed lists is what the seed says', async () => {
  const { github } = await startGitHub({ tokens: [{ token: GITHUB.credentials.GITHUB_TOKEN, user: 'dana' }] });
  expect((await github.users.getAuthenticated()).data.login).toBe('dana');

  const token = SLACK.credentials.SLACK_BOT_TOKEN;
  const slack = await startSlack({ tokens: [{ token, revoked: true }] });
  expect(await outcome(slack.clientFor(token).auth.test())).toBe('token_revoked');

  const key = STRIPE.credentials.STRIPE_API_KEY;
  const { origin } = await startStripe({ tokens: [{ token: key, read_only: true }] });
  await refusedByStripe(clientFor(origin, key).customers.create(), { statusCode: 403 });
});

/** The first three calls fail, each in its own way. */
function faultsOn(clone, path = '*') {
  const kinds = ['rate-limit', 'server-error', 'forbidden'];
  return { faults: kinds.map((kind, index) => ({ clone, method: '*', path, kind, nth: index + 1 })) };
}

test("GitHub's faults tell a rate limit from a missing permission", async () => {
  const { github } = await startGitHub({}, faultsOn('github'));
  const limited = await refusedByGitHub(github.users.getAuthenticated(), 429, 'rate limit');
  expect(limited.headers).toMatchObject({ 'retry-after': '1', 'x-ratelimit-remaining': '0' });
  await refusedByGitHub(github.users.getAuthenticated(), 500, 'Server Error');
  const forbidden = await refusedByGitHub(github.users.getAuthenticated(), 403, 'not accessible');
  expect(Number(forbidden.headers['x-ratelimit-remaining'])).toBeGreaterThan(0);
});

test("Slack's faults are the SDK's kinds of error, and plain text for an incoming webhook", async () => {
  const { slack } = await startSlack(OFFICE, faultsOn('slack'));
  await expect(slack.auth.test()).rejects.toMatchObject({ code: 'slack_webapi_rate_limited_error', retryAfter: 1 });
  await expect(slack.auth.test()).rejects.toMatchObject({ code: 'slack_webapi_http_error', statusCode: 500 });
  expect(await outcome(slack.auth.test())).toBe('access_denied');

  const incoming_webhooks = [{ url: 'https://hooks.slack.com/services/T1/B1/secret', channel: 'general' }];
  const { origin } = await startSlack({ incoming_webhooks }, faultsOn('slack'));
  const reply = await fetch(`${origin}/services/T1/B1/secret`, { method: 'POST', body: '{"text":"x"}' });
  expect([reply.status, reply.headers.get('retry-after'), await reply.text()]).toEqual([429, '1', 'rate_limited']);
});

test("Stripe's faults are the SDK's kinds of error", async () => {
  const { stripe } = await startStripe({}, faultsOn('stripe'));
  for (const type of ['StripeRateLimitError', 'StripeAPIError', 'StripePermissionError']) {
    await expect(stripe.balance.retrieve()).rejects.toMatchObject({ type, requestId: expect.stringMatching(/^req_/) });
  }
});
