import { describe, expect, it } from 'vitest';
import { customerWithCard, DAY, eventTypes, HOUR, idsOf, refused, startStripe, T0 } from './support.js';

const price = (id, unit_amount, interval = 'month', more = {}) => ({
  id,
  product: id,
  unit_amount,
  recurring: { interval },
  ...more,
});
const CATALOG = {
  prices: [
    price('free', 0),
    price('basic', 3100),
    price('pro', 6200),
    price('yearly', 30_000, 'year'),
    price('retired', 100, 'month', { active: false }),
    price('euro', 100, 'month', { currency: 'eur' }),
    { id: 'setup', unit_amount: 500 },
  ],
  coupons: [
    { id: 'ONCE', percent_off: 50 },
    { id: 'TWICE', percent_off: 50, duration: 'repeating', duration_in_months: 2 },
  ],
};
/** The clock starts on 1 March, so a day of the basic price costs 100. */
const APRIL = T0 + 31 * DAY;
const MAY = APRIL + 30 * DAY;

async function subscribed(terms = {}, card = 'pm_card_visa') {
  const started = await startStripe(CATALOG);
  const { stripe } = started;
  const clock = await stripe.testHelpers.testClocks.create({ frozen_time: T0 });
  const details = { test_clock: clock.id, email: 'ada@example.com' };
  const { id: customer } = await (card ? customerWithCard(stripe, card, details) : stripe.customers.create(details));
  const subscribe = (more) => stripe.subscriptions.create({ customer, items: [{ price: 'basic' }], ...more });
  const subscription = terms && (await subscribe(terms));
  return {
    ...started,
    ...{ clock, customer, subscribe, subscription, id: subscription?.id, item: subscription?.items.data[0].id },
    advance: (frozen_time) => stripe.testHelpers.testClocks.advance(clock.id, { frozen_time }),
    current: () => stripe.subscriptions.retrieve(subscription.id),
    invoices: async () =>
      (await stripe.invoices.list({ customer })).data.reverse().map(({ status, total }) => `${status} ${total}`),
    pending: async () =>
      (await stripe.invoiceItems.list({ customer, pending: true })).data.reverse().map(({ amount }) => amount),
  };
}

describe('starting', () => {
  it('charges the first period and any extras, and announces the result', async () => {
    const { stripe, subscription, invoices, rows } = await subscribed({
      items: [{ price: 'basic', quantity: 2 }],
      add_invoice_items: [{ price: 'setup' }],
    });
    expect(subscription).toMatchObject({
      status: 'active',
      items: { data: [{ quantity: 2, current_period_end: APRIL }] },
    });
    expect(await invoices()).toEqual(['paid 6700']);
    expect(rows('charges')).toMatchObject([{ amount: 6700, paid: true }]);
    const { data: events } = await stripe.events.list({ type: 'customer.subscription.*' });
    expect(events).toMatchObject([{ type: 'customer.subscription.created', data: { object: { status: 'active' } } }]);
  });

  it('refuses what Stripe refuses, and leaves nothing behind', async () => {
    const { subscribe, rows } = await subscribed(null, null);
    await refused(subscribe({}), /no attached payment source/);
    await refused(subscribe({ items: undefined }), { param: 'items' });
    await refused(subscribe({ items: [{ price: 'setup' }] }), /type=one_time/);
    await refused(subscribe({ items: [{ price: 'retired' }] }), /inactive/);
    await refused(subscribe({ items: [{ price: 'basic' }, { price: 'basic' }] }), /same plan/);
    await refused(subscribe({ items: [{ price: 'basic' }, { price: 'euro' }] }), /same currency/);
    await refused(subscribe({ trial_end: T0 - 1 }), { param: 'trial_end' });
    await refused(subscribe({ trial_period_days: 731 }), /730/);
    await refused(subscribe({ billing_cycle_anchor: MAY }), { param: 'billing_cycle_anchor' });
    await refused(subscribe({ days_until_due: 7 }), /send_invoice/);
    await refused(subscribe({ collection_method: 'send_invoice' }), { param: 'days_until_due' });
    await refused(subscribe({ default_payment_method: 'pm_card_visa' }), /must be attached/);
    expect([rows('subscriptions'), rows('invoices')]).toEqual([[], []]);
  });

  it('is incomplete after a decline, and expires in 23 hours', async () => {
    const { stripe, subscription, id, item, subscribe, advance, current, invoices } = await subscribed(
      {},
      'pm_card_chargeCustomerFail',
    );
    expect(subscription.status).toBe('incomplete');
    await refused(subscribe({ payment_behavior: 'error_if_incomplete' }), { type: 'StripeCardError' });
    await refused(stripe.subscriptions.update(id, { items: [{ id: item, price: 'pro' }] }), /`incomplete` status/);
    await advance(T0 + 23 * HOUR);
    expect([(await current()).status, await invoices()]).toEqual(['incomplete_expired', ['void 3100']]);
  });

  it("becomes active when the first invoice's intent is confirmed", async () => {
    const terms = {
      payment_behavior: 'default_incomplete',
      payment_settings: { save_default_payment_method: 'on_subscription' },
    };
    const { stripe, subscription, current } = await subscribed(
      { ...terms, expand: ['latest_invoice.confirmation_secret'] },
      null,
    );
    const [intent] = subscription.latest_invoice.confirmation_secret.client_secret.split('_secret');
    await refused(stripe.paymentIntents.cancel(intent), /created by an invoice/);
    const { payment_method } = await stripe.paymentIntents.confirm(intent, { payment_method: 'pm_card_visa' });
    expect(await current()).toMatchObject({ status: 'active', default_payment_method: payment_method });
  });

  it('prorates the time before a chosen anchor, unless told not to', async () => {
    const { invoices, subscribe, advance } = await subscribed({ billing_cycle_anchor: T0 + 7 * DAY });
    expect(
      (await subscribe({ billing_cycle_anchor: T0 + 7 * DAY, proration_behavior: 'none' })).latest_invoice,
    ).toBeNull();
    await advance(T0 + 8 * DAY);
    // The period that ends on 8 March has 28 days.
    expect(await invoices()).toEqual(['paid 775', 'paid 3100', 'paid 3100']);
  });
});

describe('changing', () => {
  it('prorates an upgrade onto the next invoice, exactly as previewed', async () => {
    const { stripe, id, item, advance, pending, invoices } = await subscribed();
    await advance(T0 + 10 * DAY);
    const items = [{ id: item, price: 'pro' }];
    const preview = await stripe.invoices.createPreview({ subscription: id, subscription_details: { items } });
    expect([preview.total, await pending()]).toEqual([8300, []]);
    await stripe.subscriptions.update(id, { items });
    expect(await pending()).toEqual([-2100, 4200]);
    const [{ data }] = (await stripe.events.list({ limit: 1 })).data;
    expect(data.previous_attributes.items.data[0].price.id).toBe('basic');
    expect(data.previous_attributes).not.toHaveProperty('prices');
    await advance(APRIL + HOUR);
    expect(await invoices()).toEqual(['paid 3100', 'paid 8300']);
  });

  it.each([
    ['bills at once', { price: 'pro' }, { proration_behavior: 'always_invoice' }, ['paid 2100'], []],
    ['prorates nothing', { price: 'pro' }, { proration_behavior: 'none' }, [], []],
    ['prorates from a chosen date', { quantity: 3 }, { proration_date: T0 + 30 * DAY }, [], [-100, 300]],
    ['restarts on a new interval', { price: 'yearly' }, {}, ['paid 27900'], []],
    ['restarts when asked', {}, { billing_cycle_anchor: { type: 'now' } }, ['paid 1000'], []],
    ['credits the time that a new trial replaces', {}, { trial_end: MAY }, ['paid -2100'], []],
    ['credits the time after a cancellation date', {}, { cancel_at: T0 + 21 * DAY }, [], [-1000]],
  ])('%s', async (_, change, terms, billed, waiting) => {
    const { stripe, id, item, advance, pending, invoices } = await subscribed();
    await advance(T0 + 10 * DAY);
    await stripe.subscriptions.update(id, { items: [{ id: item, ...change }], ...terms });
    expect([(await invoices()).slice(1), await pending()]).toEqual([billed, waiting]);
  });

  it('bills at once when a free subscription becomes paid', async () => {
    const { stripe, id, item, invoices } = await subscribed({ items: [{ price: 'free' }] });
    await stripe.subscriptions.update(id, { items: [{ id: item, price: 'basic' }] });
    expect(await invoices()).toEqual(['paid 0', 'paid 3100']);
  });

  it('adds an item that has no id, and manages items one by one', async () => {
    const { stripe, id, item, current, pending } = await subscribed();
    const { items } = await stripe.subscriptions.update(id, { items: [{ price: 'pro' }] });
    expect(items.data.map(({ price }) => price.id)).toEqual(['basic', 'pro']);
    await stripe.subscriptionItems.del(items.data[1].id);
    await refused(stripe.subscriptionItems.del(item), /at least one/);
    const added = await stripe.subscriptionItems.create({ subscription: id, price: 'free' });
    await stripe.subscriptionItems.update(item, { quantity: 2, proration_behavior: 'none' });
    await stripe.prices.update('basic', { nickname: 'Renamed' });
    expect(await stripe.subscriptionItems.retrieve(item)).toMatchObject({
      quantity: 2,
      price: { nickname: 'Renamed' },
    });
    expect(idsOf(await stripe.subscriptionItems.list({ subscription: id }))).toEqual([item, added.id]);
    expect(await pending()).toEqual([6200, -6200]);
    await refused(stripe.subscriptions.update(id, { items: [{ id: 'si_none', price: 'pro' }] }), {
      code: 'resource_missing',
    });
    await refused(stripe.subscriptions.update(id, { items: [{ id: item, quantity: 3 }], proration_date: MAY }), {
      param: 'proration_date',
    });
    expect((await current()).items.data[0].quantity).toBe(2);
  });

  it('falls past due when an upgrade cannot be charged, unless that is an error', async () => {
    const { stripe, id, item, customer } = await subscribed();
    const card = await stripe.paymentMethods.attach('pm_card_chargeCustomerFail', { customer });
    const upgrade = {
      items: [{ id: item, price: 'pro' }],
      proration_behavior: 'always_invoice',
      default_payment_method: card.id,
    };
    await refused(stripe.subscriptions.update(id, { ...upgrade, payment_behavior: 'error_if_incomplete' }), {
      code: 'card_declined',
    });
    expect((await stripe.subscriptions.update(id, upgrade)).status).toBe('past_due');
  });
});

describe('ending', () => {
  it('ends at once, after which only notes can change', async () => {
    const { stripe, id, customer, advance, invoices } = await subscribed();
    await advance(T0 + 10 * DAY);
    const canceled = await stripe.subscriptions.cancel(id, {
      prorate: true,
      invoice_now: true,
      cancellation_details: { feedback: 'unused' },
    });
    expect(canceled).toMatchObject({
      status: 'canceled',
      ended_at: T0 + 10 * DAY,
      cancellation_details: { feedback: 'unused' },
    });
    expect((await stripe.customers.retrieve(customer)).balance).toBe(-2100);
    await refused(stripe.subscriptions.cancel(id), { statusCode: 404 });
    await refused(stripe.subscriptions.update(id, { cancel_at_period_end: false }), {
      code: 'invalid_canceled_subscription_fields',
    });
    expect((await stripe.subscriptions.update(id, { metadata: { why: 'moved' } })).metadata).toEqual({ why: 'moved' });
    expect(idsOf(await stripe.subscriptions.list({ customer }))).toEqual([]);
    expect(idsOf(await stripe.subscriptions.list({ customer, status: 'all' }))).toEqual([id]);
    await advance(MAY);
    expect(await invoices()).toEqual(['paid 3100', 'paid -2100']);
  });

  it('credits only what was paid, when a coupon has since run out', async () => {
    const { stripe, id, pending } = await subscribed({ discounts: [{ coupon: 'ONCE' }] });
    await stripe.subscriptions.cancel(id, { prorate: true });
    expect(await pending()).toEqual([-1550]);
  });

  it('drops its pending prorations', async () => {
    const { stripe, id, item, pending } = await subscribed();
    await stripe.subscriptionItems.update(item, { quantity: 2 });
    await stripe.subscriptions.cancel(id);
    expect(await pending()).toEqual([]);
  });

  it('ends with its period, unless that is called off', async () => {
    const { stripe, id, advance, current, invoices } = await subscribed({ cancel_at_period_end: true });
    expect(await stripe.subscriptions.update(id, { cancel_at_period_end: false })).toMatchObject({
      cancel_at: null,
      canceled_at: null,
    });
    await advance(APRIL + DAY);
    expect(await stripe.subscriptions.update(id, { cancel_at_period_end: true })).toMatchObject({
      status: 'active',
      cancel_at: MAY,
    });
    await advance(MAY + DAY);
    expect(await current()).toMatchObject({ status: 'canceled', ended_at: MAY });
    expect(await invoices()).toEqual(['paid 3100', 'paid 3100']);
  });

  it('ends with its customer', async () => {
    const { stripe, customer, current } = await subscribed();
    await stripe.customers.del(customer);
    expect((await current()).status).toBe('canceled');
  });
});

describe('under a test clock', () => {
  it('drafts a renewal, and charges it an hour later', async () => {
    const { stripe, clock, advance, invoices, current } = await subscribed();
    expect((await advance(APRIL)).status).toBe('advancing');
    expect(await stripe.testHelpers.testClocks.retrieve(clock.id)).toMatchObject({
      status: 'ready',
      frozen_time: APRIL,
    });
    expect(await invoices()).toEqual(['paid 3100', 'draft 3100']);
    await refused(stripe.invoices.del((await current()).latest_invoice), /created by subscriptions/);
    await advance(APRIL + HOUR);
    expect(await invoices()).toEqual(['paid 3100', 'paid 3100']);
    await refused(advance(APRIL), /must be after/);
    await refused(advance(APRIL + 70 * DAY), /two intervals/);
  });

  it('keeps its objects out of plain lists, and takes its customers with it', async () => {
    const { stripe, clock, customer } = await subscribed();
    expect([idsOf(await stripe.customers.list()), idsOf(await stripe.subscriptions.list())]).toEqual([[], []]);
    expect(idsOf(await stripe.customers.list({ test_clock: clock.id }))).toEqual([customer]);
    expect(idsOf(await stripe.testHelpers.testClocks.list())).toEqual([clock.id]);
    await stripe.testHelpers.testClocks.del(clock.id);
    expect((await stripe.customers.retrieve(customer)).deleted).toBe(true);
  });

  it.each([
    ['ONCE', ['paid 1550', 'paid 3100', 'paid 3100']],
    ['TWICE', ['paid 1550', 'paid 1550', 'paid 3100']],
  ])('applies the coupon %s for as long as it lasts', async (coupon, billed) => {
    const { advance, invoices } = await subscribed({ discounts: [{ coupon }] });
    await advance(APRIL + DAY);
    await advance(MAY + DAY);
    expect(await invoices()).toEqual(billed);
  });

  it('warns once before a trial ends, and then bills', async () => {
    const { stripe, subscription, advance, invoices, current } = await subscribed({ trial_period_days: 14 });
    expect(subscription).toMatchObject({ status: 'trialing', trial_end: T0 + 14 * DAY });
    await advance(T0 + 12 * DAY);
    await advance(T0 + 15 * DAY);
    expect((await eventTypes(stripe)).filter((type) => type.endsWith('trial_will_end'))).toHaveLength(1);
    expect([(await current()).status, await invoices()]).toEqual(['active', ['paid 0', 'paid 3100']]);
  });

  it('ends a trial early', async () => {
    const { stripe, id, invoices } = await subscribed({ trial_period_days: 14 });
    await refused(stripe.subscriptions.update(id, { billing_cycle_anchor: { type: 'now' } }), /trial_end=now/);
    expect((await stripe.subscriptions.update(id, { trial_end: 'now' })).status).toBe('active');
    expect(await invoices()).toEqual(['paid 0', 'paid 3100']);
  });

  const trial = (missing_payment_method) => ({
    trial_period_days: 7,
    trial_settings: { end_behavior: { missing_payment_method } },
  });
  it.each([
    ['cancel', 'canceled'],
    ['pause', 'paused'],
    ['create_invoice', 'past_due'],
  ])('a trial without a card and set to %s becomes %s', async (behavior, status) => {
    const { advance, current } = await subscribed(trial(behavior), null);
    await advance(T0 + 8 * DAY);
    expect((await current()).status).toBe(status);
  });

  it('resumes a paused subscription once it has a card', async () => {
    const { stripe, id, subscription, advance, invoices } = await subscribed(trial('pause'), null);
    await refused(stripe.subscriptions.resume(id), /only resume/);
    await advance(T0 + 8 * DAY);
    await stripe.setupIntents.confirm(subscription.pending_setup_intent, { payment_method: 'pm_card_visa' });
    expect((await stripe.subscriptions.resume(id)).status).toBe('active');
    expect(await invoices()).toEqual(['paid 0', 'paid 3100']);
  });

  it.each([
    ['void', 'void'],
    ['mark_uncollectible', 'uncollectible'],
    ['keep_as_draft', 'draft'],
  ])('collects nothing while paused with %s', async (behavior, status) => {
    const { stripe, id, advance, invoices } = await subscribed();
    await stripe.subscriptions.update(id, { pause_collection: { behavior, resumes_at: APRIL + 5 * DAY } });
    await advance(APRIL + DAY);
    await advance(MAY + DAY);
    expect(await invoices()).toEqual(['paid 3100', `${status} 3100`, 'paid 3100']);
  });

  it('retries a failed renewal, and then gives up', async () => {
    const { stripe, customer, advance, current } = await subscribed({ trial_end: APRIL }, 'pm_card_chargeCustomerFail');
    await advance(APRIL + DAY);
    const { status, latest_invoice } = await current();
    expect([status, (await stripe.customers.retrieve(customer)).delinquent]).toEqual(['past_due', true]);
    await advance(APRIL + 16 * DAY);
    expect(await stripe.invoices.retrieve(latest_invoice)).toMatchObject({
      attempt_count: 4,
      next_payment_attempt: null,
    });
    expect(await current()).toMatchObject({ status: 'canceled', cancellation_details: { reason: 'payment_failed' } });
  });

  it('emails an invoice, falls past due with it, and recovers when it is paid', async () => {
    const { stripe, subscription, advance, current, invoices } = await subscribed(
      { collection_method: 'send_invoice', days_until_due: 7 },
      null,
    );
    expect([subscription.status, await invoices()]).toEqual(['active', ['draft 3100']]);
    await advance(T0 + 8 * DAY);
    expect([(await current()).status, await invoices()]).toEqual(['past_due', ['open 3100']]);
    await stripe.invoices.pay(subscription.latest_invoice, { paid_out_of_band: true });
    expect((await current()).status).toBe('active');
  });
});
