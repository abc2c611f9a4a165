import { describe, expect, it } from 'vitest';
import clone from '../../../src/clones/stripe/index.js';
import { DAY, idsOf, refused, startStripe, T0 } from './support.js';

describe('Seed State', () => {
  it('makes a bare charge a succeeded payment, and creates the customers that it mentions', async () => {
    const { stripe, rows } = await startStripe({
      charges: [
        { id: 'ch_1', amount: 2000, currency: 'usd' },
        { id: 'ch_2', amount: 900, customer: 'cus_new', payment_intent: 'pi_2', created: '-3d', amount_refunded: 400 },
        { id: 'ch_3', amount: 900, customer: 'ada@example.com', payment_intent: null, disputed: true },
        { id: 'ch_4', amount: 900, payment_method: 'pm_card_chargeDeclinedExpiredCard' },
      ],
      payment_intents: [{ id: 'pi_2', amount: 900, status: 'succeeded', description: 'Same payment' }],
    });
    expect(rows('charges')).toMatchObject([
      { id: 'ch_1', status: 'succeeded', captured: true, refunded: false, created: T0 },
      { customer: 'cus_new', payment_intent: 'pi_2', created: T0 - 3 * DAY, amount_refunded: 400 },
      { payment_intent: null, disputed: true },
      { status: 'failed', failure_code: 'expired_card' },
    ]);
    expect(rows('customers')).toMatchObject([{ id: 'cus_new' }, { email: 'ada@example.com' }]);
    expect((await stripe.refunds.create({ payment_intent: 'pi_2' })).amount).toBe(500);
  });

  it('counts a refund once when the charge and the refund both state it', async () => {
    const { rows } = await startStripe({
      charges: [
        { id: 'ch_1', amount: 2000, amount_refunded: 700 },
        { id: 'ch_2', amount: 900, refunded: true, disputed: false },
        { id: 'ch_3', amount: 900, disputed: true },
      ],
      refunds: [
        { id: 're_1', charge: 'ch_1', amount: 500 },
        { id: 're_2', charge: 'ch_2' },
      ],
      disputes: [{ id: 'du_1', charge: 'ch_3', reason: 'duplicate' }],
    });
    expect(rows('charges').map(({ amount_refunded }) => amount_refunded)).toEqual([700, 900, 0]);
    expect(
      rows('refunds')
        .map(({ charge, amount }) => `${charge} ${amount}`)
        .sort(),
    ).toEqual(['ch_1 200', 'ch_1 500', 'ch_2 900']);
    expect(rows('disputes')).toMatchObject([{ id: 'du_1', reason: 'duplicate' }]);
  });

  it('saves the card that a customer names, with the details that its own entry gives', async () => {
    const { stripe } = await startStripe({
      customers: [{ id: 'cus_1', invoice_settings: { default_payment_method: 'pm_1' } }],
      payment_methods: [{ id: 'pm_1', customer: 'cus_1', card: { last4: '1881' } }],
    });
    const customer = await stripe.customers.retrieve('cus_1', { expand: ['invoice_settings.default_payment_method'] });
    expect(customer.invoice_settings.default_payment_method).toMatchObject({ id: 'pm_1', card: { last4: '1881' } });
  });

  it('joins a payment intent to the charge that it names', async () => {
    const { rows } = await startStripe({
      charges: [{ id: 'ch_1', amount: 2000 }],
      payment_intents: [{ id: 'pi_1', amount: 2000, latest_charge: 'ch_1' }],
    });
    expect([rows('charges'), rows('payment_intents')]).toMatchObject([
      [{ payment_intent: 'pi_1' }],
      [{ id: 'pi_1', status: 'succeeded' }],
    ]);
  });

  it.each([
    'requires_payment_method',
    'requires_confirmation',
    'requires_action',
    'requires_capture',
    'canceled',
    'succeeded',
  ])('gives a payment intent that is %s', async (status) => {
    const { stripe } = await startStripe({ payment_intents: [{ id: 'pi_1', amount: 900, status }] });
    expect((await stripe.paymentIntents.retrieve('pi_1')).status).toBe(status);
  });

  it.each([
    ['active', 'paid'],
    ['trialing', 'paid'],
    ['past_due', 'open'],
    ['unpaid', 'open'],
    ['incomplete', 'open'],
    ['incomplete_expired', 'void'],
    ['paused', 'paid'],
    ['canceled', 'paid'],
  ])('gives a subscription that is %s, whose last invoice is %s', async (status, invoice) => {
    const { stripe } = await startStripe({ subscriptions: [{ id: 'sub_1', status }] });
    expect(await stripe.subscriptions.retrieve('sub_1', { expand: ['latest_invoice'] })).toMatchObject({
      status,
      latest_invoice: { status: invoice },
    });
  });

  it('dates a subscription from whichever time it is given', async () => {
    const { stripe, rows } = await startStripe({
      subscriptions: [
        { id: 'sub_old', created: '2026-10-20', earlier_invoices: 2 },
        { id: 'sub_ending', current_period_end: '+3d', cancel_at_period_end: true },
        { id: 'sub_both', current_period_start: '-20d', current_period_end: '+10d' },
      ],
    });
    expect(rows('subscriptions')).toMatchObject([
      { current_period_start: Date.parse('2027-02-20') / 1000, current_period_end: Date.parse('2027-03-20') / 1000 },
      { cancel_at: T0 + 3 * DAY },
      { current_period_start: T0 - 20 * DAY, current_period_end: T0 + 10 * DAY },
    ]);
    expect((await stripe.invoices.list({ subscription: 'sub_old', status: 'paid' })).data).toHaveLength(3);
    expect(rows('invoices').map(({ total }) => total)).toEqual(Array(5).fill(2000));
  });

  it("updates a named seed's records", async () => {
    const { stripe, rows } = await startStripe(
      {
        customers: [{ id: 'cus_harbor', email: 'new@example.com', balance: -500 }],
        charges: [{ id: 'ch_photo_deposit', amount: 1000, metadata: { note: 'smaller' } }],
        invoices: [{ id: 'in_okafor_open', status: 'paid' }],
        subscriptions: [
          { id: 'sub_lindqvist', status: 'canceled' },
          { id: 'sub_harbor', status: 'past_due', quantity: 2 },
        ],
        disputes: [{ id: 'du_chen', status: 'won' }],
      },
      { seed: 'small-business' },
    );
    expect(await stripe.customers.retrieve('cus_harbor')).toMatchObject({
      name: 'Harbor Bakery',
      email: 'new@example.com',
      balance: -500,
    });
    expect(
      await stripe.charges.retrieve('ch_photo_deposit', { expand: ['balance_transaction', 'payment_intent'] }),
    ).toMatchObject({
      ...{ amount: 1000, description: 'Deposit for portfolio site' },
      balance_transaction: { amount: 1000 },
      payment_intent: { amount_received: 1000 },
    });
    expect((await stripe.invoices.retrieve('in_okafor_open')).status).toBe('paid');
    expect((await stripe.subscriptions.retrieve('sub_lindqvist')).status).toBe('canceled');
    expect(await stripe.subscriptions.retrieve('sub_harbor', { expand: ['latest_invoice'] })).toMatchObject({
      status: 'past_due',
      latest_invoice: { status: 'open' },
    });
    expect((await stripe.disputes.retrieve('du_chen')).status).toBe('won');
    const total = rows('balance_transactions').reduce((sum, { net }) => sum + net, 0);
    const { available, pending } = await stripe.balance.retrieve();
    expect(available[0].amount + pending[0].amount).toBe(total);
  });

  it.each([
    [{ charges: [{ id: 'ch_1' }] }, /stripe\.charges\[0\]: a new record needs "amount"/],
    [{ charges: [{ amount: 900, ammount: 1 }] }, /ammount/],
    [{ charges: [{ amount: 900, created: 'yesterday' }] }, /"yesterday" is not a time/],
    [{ charges: [{ amount: 900, payment_method: 'pm_card_none' }] }, /is not a test card/],
    [{ prices: [{ unit_amount: 1, type: 'recurring' }] }, /disagree/],
    [{ charges: [{ amount: 900, payment_method: 'pm_card_avsFail' }] }, /pm_card_avsFail/],
    [
      {
        charges: [
          { id: 'ch_1', amount: 900 },
          { id: 'ch_1', status: 'failed' },
        ],
      },
      /its "status" cannot be changed/,
    ],
    [
      { charges: [{ id: 'ch_1', amount: 900 }], refunds: [{ charge: 'ch_1', amount: 901 }] },
      /greater than charge amount/,
    ],
    [
      { prices: [{ unit_amount: 1, recurring: { interval: 'month', usage_type: 'metered' } }] },
      /stripe\.prices\[0\].*metered/,
    ],
    [{ subscriptions: [{ status: 'active', trial_end: '+3d' }] }, /does not fit/],
    [{ subscriptions: [{ current_period_end: '+90d' }] }, /has not begun/],
    [{ invoices: [{ total: 900, lines: [{ amount: 800 }] }] }, /comes to 800/],
  ])('explains what is wrong with %j', async (state, message) => {
    await expect(startStripe(state)).rejects.toMatchObject({
      name: 'InputError',
      message: expect.stringMatching(message),
    });
  });
});

describe('named seeds', () => {
  it.each(Object.keys(clone.seeds))('%s is what its schemas would make of it, as it is not parsed', async (name) => {
    for (const [key, entries] of Object.entries(await clone.seeds[name].state())) {
      const schema = clone.seeders.find((seeder) => seeder.key === key).schema();
      expect(entries.map((entry) => schema.parse(entry))).toEqual(entries);
    }
  });

  it('small-business has a duplicate charge, an overdue invoice and a dispute', async () => {
    const { stripe } = await startStripe({}, { seed: 'small-business' });
    expect((await stripe.charges.search({ query: 'metadata["order"]:"1042"' })).data).toHaveLength(2);
    expect(idsOf(await stripe.invoices.list({ status: 'open', due_date: { lt: T0 } }))).toEqual(['in_okafor_overdue']);
    await refused(stripe.refunds.create({ charge: 'ch_chen_workshop' }), { code: 'charge_disputed' });
  });

  it('checkout-flow leads from an order to its payment', async () => {
    const { stripe, send } = await startStripe({}, { seed: 'checkout-flow' });
    const { payment_intent } = await stripe.checkout.sessions.retrieve('cs_test_order2101');
    expect(idsOf(await stripe.paymentIntents.search({ query: 'metadata["order"]:"2101"' }))).toEqual([payment_intent]);
    expect((await stripe.refunds.create({ payment_intent })).amount).toBe(9605);
    expect((await send('POST', '/v1/payment_pages/cs_test_order2107/confirm')).body.amount_total).toBe(12_500);
  });

  it('subscription-lifecycle has every running state, and a clock that renews', async () => {
    const { stripe, rows } = await startStripe({}, { seed: 'subscription-lifecycle' });
    const statuses = new Set(rows('subscriptions').map(({ status }) => status));
    expect([...statuses].sort()).toEqual([
      'active',
      'canceled',
      'incomplete',
      'past_due',
      'paused',
      'trialing',
      'unpaid',
    ]);
    await refused(stripe.invoices.pay((await stripe.subscriptions.retrieve('sub_ferrous')).latest_invoice), {
      code: 'card_declined',
    });
    await stripe.testHelpers.testClocks.advance('clock_renewals', { frozen_time: T0 + 30 * DAY });
    expect((await stripe.invoices.list({ customer: 'cus_rehearsal', status: 'paid' })).data).toHaveLength(2);
  });

  it('subscription-heavy needs a second page, and can be moved off its retired price', async () => {
    const { stripe } = await startStripe({}, { seed: 'subscription-heavy' });
    expect((await stripe.subscriptions.list({ limit: 100 })).has_more).toBe(true);
    const legacy = () => stripe.subscriptions.list({ price: 'price_pro_legacy', limit: 4 });
    for await (const { items } of legacy())
      await stripe.subscriptionItems.update(items.data[0].id, { price: 'price_pro_monthly' });
    expect(idsOf(await legacy())).toEqual([]);
  });
});
