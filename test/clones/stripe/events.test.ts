import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { expect, it, onTestFinished } from 'vitest';
import { STRIPE } from '../../../src/clones/catalogue.js';
import { idsOf, pay, refused, startStripe } from './support.js';

async function startReceiver() {
  const received = [];
  const server = createServer(async (request, response) => {
    received.push([await text(request), request.headers['stripe-signature']]);
    response.end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return { received, url: `http://127.0.0.1:${server.address().port}/hooks` };
}

it('delivers to a seeded endpoint what the SDK verifies, on a clock pinned in the past, and nothing for the seed', async () => {
  const { received, url } = await startReceiver();
  const state = { webhook_endpoints: [{ url }], charges: [{ id: 'ch_1', amount: 2000 }] };
  const { stripe, world } = await startStripe(state, { clock: '2020-05-05T00:00:00Z' });
  await stripe.refunds.create({ charge: 'ch_1' });
  await refused(stripe.refunds.create({ charge: 'ch_1' }), { code: 'charge_already_refunded' });
  await world.webhooks.idle();
  const events = received.map(([body, signature]) =>
    stripe.webhooks.constructEvent(body, signature, STRIPE.credentials.STRIPE_WEBHOOK_SECRET),
  );
  expect(events).toMatchObject([
    { type: 'refund.created' },
    { type: 'charge.refunded', data: { object: { id: 'ch_1', refunded: true } } },
  ]);
  expect(() => stripe.webhooks.constructEvent(...received[0], 'whsec_other')).toThrow();
});

it('delivers only the chosen events, a decline included, while the endpoint is enabled', async () => {
  const { received, url } = await startReceiver();
  const { stripe, world } = await startStripe();
  const { id, secret } = await stripe.webhookEndpoints.create({
    url,
    enabled_events: ['payment_intent.payment_failed'],
  });
  const decline = () => refused(pay(stripe, 900, { payment_method: 'pm_card_chargeDeclined' }), { statusCode: 402 });
  await decline();
  await stripe.webhookEndpoints.update(id, { disabled: true });
  await decline();
  await world.webhooks.idle();
  expect(received.map((delivery) => stripe.webhooks.constructEvent(...delivery, secret).type)).toEqual([
    'payment_intent.payment_failed',
  ]);

  const endpoint = await stripe.webhookEndpoints.retrieve(id);
  expect([endpoint.status, endpoint.secret]).toEqual(['disabled', undefined]);
  await stripe.webhookEndpoints.del(id);
  expect(idsOf(await stripe.webhookEndpoints.list())).toEqual([]);
  await refused(stripe.webhookEndpoints.create({ url, enabled_events: ['payment_intent.*'] }), {
    param: 'enabled_events[0]',
  });
  await refused(stripe.webhookEndpoints.create({ url: 'localhost/hooks', enabled_events: ['*'] }), {
    code: 'url_invalid',
  });
});

it('logs each change with what it replaced and the request behind it', async () => {
  const { stripe } = await startStripe({ customers: [{ id: 'cus_1', name: 'Old', created: '-31d' }] });
  const { lastResponse } = await stripe.customers.update('cus_1', { name: 'New' }, { idempotencyKey: 'k' });
  await stripe.customers.update('cus_1', { name: 'New' });
  await pay(stripe, 900);
  const { data } = await stripe.events.list({ type: 'customer.*' });
  expect(data).toHaveLength(1);
  const event = await stripe.events.retrieve(data[0].id);
  expect(event.data.previous_attributes).toEqual({ name: 'Old' });
  expect(event.request).toEqual({ id: lastResponse.requestId, idempotency_key: 'k' });
  expect((await stripe.events.list({ types: ['charge.succeeded', 'charge.failed'] })).data).toMatchObject([
    { type: 'charge.succeeded' },
  ]);
  expect((await stripe.events.list({ type: '*intent*ed' })).data).toHaveLength(2);
});
