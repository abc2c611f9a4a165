import { describe, expect, it } from 'vitest';
import { clientFor, idsOf, pay, refused, startStripe } from './support.js';

const CHARGE = { charges: [{ id: 'ch_1', amount: 2000, currency: 'usd' }] };

describe('refunds', () => {
  it('refunds a seeded charge in parts, up to its amount and no further', async () => {
    const { stripe } = await startStripe(CHARGE);
    const first = await stripe.refunds.create({ charge: 'ch_1', amount: 500, reason: 'duplicate' });
    expect(first).toMatchObject({ amount: 500, charge: 'ch_1', status: 'succeeded', reason: 'duplicate' });
    expect(await stripe.charges.retrieve('ch_1')).toMatchObject({ amount_refunded: 500, refunded: false });
    await refused(
      stripe.refunds.create({ charge: 'ch_1', amount: 1501 }),
      /\(\$15\.01\) is greater than unrefunded amount on charge \(\$15\.00\)/,
    );

    const rest = await stripe.refunds.create({ payment_intent: first.payment_intent });
    expect(rest.amount).toBe(1500);
    const charge = await stripe.charges.retrieve('ch_1', { expand: ['refunds'] });
    expect(charge).toMatchObject({ amount_refunded: 2000, refunded: true });
    expect(idsOf(charge.refunds)).toEqual([rest.id, first.id]);
    await refused(stripe.refunds.create({ charge: 'ch_1' }), { code: 'charge_already_refunded' });
  });

  it('lists, retrieves and annotates refunds, and cancels none', async () => {
    const { stripe, send } = await startStripe(CHARGE);
    const { id } = await stripe.refunds.create({ charge: 'ch_1', amount: 100 });
    await stripe.refunds.create({ payment_intent: (await pay(stripe, 700)).id });
    await stripe.refunds.update(id, { metadata: { ticket: '42' } });
    expect((await stripe.refunds.retrieve(id)).metadata).toEqual({ ticket: '42' });
    expect(idsOf(await stripe.refunds.list({ charge: 'ch_1' }))).toEqual([id]);
    expect(idsOf((await send('GET', '/v1/charges/ch_1/refunds')).body)).toEqual([id]);
    await refused(stripe.refunds.cancel(id), /requires_action/);
  });

  it('refuses what cannot be refunded', async () => {
    const { stripe, rows } = await startStripe({
      charges: [
        ...CHARGE.charges,
        { id: 'ch_failed', amount: 900, status: 'failed' },
        { id: 'ch_held', amount: 900, captured: false },
      ],
    });
    const unpaid = await stripe.paymentIntents.create({ amount: 900, currency: 'usd' });
    await refused(stripe.refunds.create({}), /payment_intent or charge/);
    await refused(stripe.refunds.create({ charge: 'ch_none' }), { statusCode: 404, code: 'resource_missing' });
    await refused(stripe.refunds.create({ charge: 'ch_1', amount: 0 }), { param: 'amount' });
    await refused(stripe.refunds.create({ charge: 'ch_1', amount: 19.99 }), /Invalid integer: 19.99/);
    await refused(
      stripe.refunds.create({ charge: 'ch_1', reason: 'goodwill' }),
      /must be one of duplicate, fraudulent/,
    );
    await refused(stripe.refunds.create({ charge: 'ch_1', currency: 'eur' }), { param: 'currency' });
    await refused(stripe.refunds.create({ charge: 'ch_1', payment_intent: unpaid.id }), /does not belong/);
    await refused(stripe.refunds.create({ charge: 'ch_failed' }), { code: 'charge_not_refundable' });
    await refused(stripe.refunds.create({ charge: 'ch_held' }), /cancel the PaymentIntent/);
    await refused(stripe.refunds.create({ payment_intent: unpaid.id }), /does not have a successful charge/);
    expect(rows('refunds')).toEqual([]);
  });

  it('leaves a refund pending on the card that refunds slowly', async () => {
    const { stripe } = await startStripe();
    const intent = await pay(stripe, 900, { payment_method: 'pm_card_pendingRefund' });
    expect((await stripe.refunds.create({ payment_intent: intent.id })).status).toBe('pending');
  });
});

describe('idempotency keys', () => {
  const lostResponse = {
    faults: [{ clone: 'stripe', method: 'POST', path: '/v1/refunds', kind: 'lost-response', nth: 1 }],
  };

  it('makes one refund when the SDK retries after a lost response', async () => {
    const { origin, rows, evidence } = await startStripe(CHARGE, lostResponse);
    const refund = await clientFor(origin, 'sk_test_any', { maxNetworkRetries: 1 }).refunds.create({
      charge: 'ch_1',
      amount: 500,
    });
    expect(refund.lastResponse.headers['idempotent-replayed']).toBe('true');
    expect(evidence.calls).toHaveLength(2);
    expect(rows('refunds')).toMatchObject([{ id: refund.id }]);
  });

  it('makes two when the retry has no key', async () => {
    const { send, rows } = await startStripe(CHARGE, lostResponse);
    await expect(send('POST', '/v1/refunds', 'charge=ch_1&amount=500')).rejects.toThrow();
    await send('POST', '/v1/refunds', 'charge=ch_1&amount=500');
    expect(rows('refunds')).toHaveLength(2);
  });

  it('refuses a key that is reused for other parameters or another endpoint', async () => {
    const { stripe } = await startStripe(CHARGE);
    const key = { idempotencyKey: 'one' };
    const first = await stripe.refunds.create({ charge: 'ch_1', amount: 500 }, key);
    expect((await stripe.refunds.create({ amount: 500, charge: 'ch_1' }, key)).id).toBe(first.id);
    await refused(stripe.refunds.create({ charge: 'ch_1', amount: 600 }, key), { type: 'StripeIdempotencyError' });
    await refused(stripe.customers.create({}, key), /same endpoint/);
    await refused(stripe.customers.create({}, { idempotencyKey: 'k'.repeat(256) }), /at most 255/);
  });

  it('replays a decline, but saves nothing for a request that failed validation', async () => {
    const { stripe, rows } = await startStripe(CHARGE);
    const declining = { amount: 900, currency: 'usd', source: 'tok_chargeDeclined' };
    const first = await refused(stripe.charges.create(declining, { idempotencyKey: 'a' }), { statusCode: 402 });
    await refused(stripe.charges.create(declining, { idempotencyKey: 'a' }), { charge: first.charge });
    expect(rows('charges')).toHaveLength(2);

    await refused(stripe.refunds.create({ charge: 'ch_1', amount: 'ten' }, { idempotencyKey: 'b' }), {
      param: 'amount',
    });
    expect((await stripe.refunds.create({ charge: 'ch_1', amount: 10 }, { idempotencyKey: 'b' })).amount).toBe(10);
  });
});
