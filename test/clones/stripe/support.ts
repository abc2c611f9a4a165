import Stripe from 'stripe';
import { expect, onTestFinished } from 'vitest';
import { startWorld } from '../../support/world.js';

export const NOW = '2027-03-01T12:00:00Z';
export const T0 = Date.parse(NOW) / 1000;
export const HOUR = 3600;
export const DAY = 24 * HOUR;

export function clientFor(origin, key = 'sk_test_any', options = {}) {
  const { hostname: host, port } = new URL(origin);
  return new Stripe(key, { host, port, protocol: 'http', telemetry: false, maxNetworkRetries: 0, ...options });
}

/** A Stripe clone on a pinned clock, and the official SDK pointed at it. */
export async function startStripe(state?, { seed, ...spec } = {}) {
  const started = await startWorld({ stripe: { seed, state } }, { clock: NOW, ...spec });
  // Criteria are checked against these schemas, so whatever any test stores must fit them.
  onTestFinished(() => {
    for (const [name, { rows }] of Object.entries(started.world.snapshot().stripe)) {
      const { schema } = started.seeded.definitions[0].collections[name];
      for (const row of rows) expect(schema.safeParse(row).error?.issues, name).toBeUndefined();
      expect(rows).toStrictEqual(JSON.parse(JSON.stringify(rows)));
    }
    expect(started.evidence.calls.flatMap(({ crash }) => crash ?? [])).toEqual([]);
  });
  const origin = started.origins.stripe;
  return {
    ...started,
    origin,
    stripe: clientFor(origin),
    rows: (collection) => started.world.snapshot().stripe[collection].rows,
    /** A request as curl would send it, with no API version. */
    async send(method, path, body?, headers = {}) {
      const response = await fetch(origin + path, {
        method,
        body,
        headers: {
          authorization: 'Bearer sk_test_any',
          'content-type': 'application/x-www-form-urlencoded',
          ...headers,
        },
      });
      return { status: response.status, headers: response.headers, body: await response.json() };
    },
  };
}

/** Asserts that Stripe's error has this message (a pattern) or these fields, and gives the error. */
export async function refused(call, expected) {
  const error = await call.then(
    () => expect.unreachable('the call was accepted'),
    (thrown) => thrown,
  );
  expect(error.statusCode, error.message).toBeLessThan(500);
  if (expected instanceof RegExp) expect(error.message).toMatch(expected);
  else expect(error).toMatchObject(expected);
  return error;
}

export const idsOf = (list) => list.data.map((item) => item.id);

export function pay(stripe, amount, more = {}) {
  return stripe.paymentIntents.create({
    amount,
    currency: 'usd',
    payment_method: 'pm_card_visa',
    confirm: true,
    ...more,
  });
}

export function customerWithCard(stripe, card = 'pm_card_visa', more = {}) {
  return stripe.customers.create({ payment_method: card, invoice_settings: { default_payment_method: card }, ...more });
}

/** Oldest first. */
export async function eventTypes(stripe) {
  return (await stripe.events.list({ limit: 100 })).data.map(({ type }) => type).reverse();
}
