import { describe, expect, it } from 'vitest';
import { eventTypes, idsOf, refused, startStripe, T0 } from './support.js';

const STATE = {
  customers: [{ id: 'cus_1', email: 'ada@example.com' }],
  prices: [
    { id: 'mug', unit_amount: 1200 },
    { id: 'club', unit_amount: 3000, recurring: { interval: 'month' } },
  ],
  coupons: [{ id: 'TEN', percent_off: 10 }],
  promotion_codes: [{ code: 'HELLO', coupon: 'TEN' }],
};
const MUGS = [{ price: 'mug', quantity: 2 }];
const CLUB = [{ price: 'club', quantity: 1 }];

async function shop() {
  const started = await startStripe(STATE);
  const success_url = 'https://shop.example/done?id={CHECKOUT_SESSION_ID}';
  return {
    ...started,
    open: (terms) =>
      started.stripe.checkout.sessions.create({ mode: 'payment', line_items: MUGS, success_url, ...terms }),
    complete: (id, form?) => started.send('POST', `/v1/payment_pages/${id}/confirm`, form),
  };
}

describe('checkout sessions', () => {
  it('take a payment when the customer completes them', async () => {
    const { stripe, send, open, complete } = await shop();
    const sticker = {
      quantity: 1,
      price_data: { currency: 'usd', unit_amount: 600, product_data: { name: 'Sticker' } },
    };
    const { id, ...session } = await open({
      line_items: [...MUGS, sticker],
      discounts: [{ coupon: 'TEN' }],
      payment_intent_data: { metadata: { order: '7' } },
    });
    expect(session).toMatchObject({
      status: 'open',
      amount_subtotal: 3000,
      amount_total: 2700,
      url: expect.stringContaining(id),
    });
    expect(session).not.toHaveProperty('line_items');
    expect((await stripe.checkout.sessions.listLineItems(id)).data.map(({ amount_total }) => amount_total)).toEqual([
      2160, 540,
    ]);
    await stripe.checkout.sessions.update(id, { metadata: { cart: '1' } });

    expect((await complete(id, 'payment_method=pm_card_chargeDeclined')).status).toBe(402);
    expect((await complete(id, 'expected_amount=1')).status).toBe(400);
    expect((await send('GET', `/v1/payment_pages/${id}`)).body.status).toBe('open');
    await complete(id, 'email=guest@example.com&expected_amount=2700');
    expect(
      await stripe.checkout.sessions.retrieve(id, { expand: ['payment_intent', 'line_items.data.price.product'] }),
    ).toMatchObject({
      ...{ status: 'complete', payment_status: 'paid', customer: null, url: null, metadata: { cart: '1' } },
      payment_intent: { amount_received: 2700, metadata: { order: '7' } },
      line_items: { data: [{}, { price: { product: { name: 'Sticker' } } }] },
    });
    expect((await eventTypes(stripe)).at(-1)).toBe('checkout.session.completed');
    expect(idsOf(await stripe.checkout.sessions.list({ customer_details: { email: 'guest@example.com' } }))).toEqual([
      id,
    ]);
    expect((await complete(id)).status).toBe(400);
    await refused(stripe.checkout.sessions.expire(id), /status of "complete"/);
  });

  it('start a subscription, with a trial or without', async () => {
    const { stripe, open, complete } = await shop();
    const subscriptionOf = async (terms) => {
      const { id, amount_total } = await open({ mode: 'subscription', line_items: [...CLUB, ...MUGS], ...terms });
      const { subscription } = (await complete(id)).body;
      const started = await stripe.subscriptions.retrieve(subscription, { expand: ['latest_invoice'] });
      return [started.status, amount_total, started.latest_invoice.amount_paid, started.metadata];
    };
    expect(await subscriptionOf({ subscription_data: { metadata: { seat: '1' } } })).toEqual([
      'active',
      5400,
      5400,
      { seat: '1' },
    ]);
    expect(await subscriptionOf({ customer: 'cus_1', subscription_data: { trial_period_days: 7 } })).toEqual([
      'trialing',
      2400,
      2400,
      {},
    ]);
  });

  it('save a card, or issue an invoice and take a code', async () => {
    const { stripe, open, complete } = await shop();
    await complete((await open({ mode: 'setup', line_items: undefined, currency: 'usd', customer: 'cus_1' })).id);
    expect((await stripe.customers.listPaymentMethods('cus_1')).data).toHaveLength(1);
    expect((await complete((await open({})).id, 'promotion_code=HELLO')).status).toBe(400);
    const { id } = await open({ allow_promotion_codes: true, invoice_creation: { enabled: true } });
    const { invoice } = (await complete(id, 'promotion_code=hello')).body;
    expect(await stripe.invoices.retrieve(invoice)).toMatchObject({ status: 'paid', amount_paid: 2160 });
  });

  it('expire, and refuse what their mode does not allow', async () => {
    const { stripe, open, complete } = await shop();
    const { id } = await open({});
    expect((await stripe.checkout.sessions.expire(id)).status).toBe('expired');
    expect((await complete(id)).status).toBe(400);
    await refused(open({ line_items: CLUB }), /recurring price/);
    await refused(open({ mode: 'subscription' }), /at least one recurring price/);
    await refused(open({ mode: 'setup' }), { param: 'line_items' });
    await refused(open({ line_items: undefined }), { param: 'line_items' });
    await refused(open({ line_items: [{ price: 'mug' }] }), { param: 'line_items[0][quantity]' });
    await refused(open({ subscription_data: { trial_period_days: 3 } }), { param: 'subscription_data' });
    await refused(open({ customer: 'cus_1', customer_email: 'a@example.com' }), { code: 'parameters_exclusive' });
    await refused(open({ allow_promotion_codes: true, discounts: [{ coupon: 'TEN' }] }), {
      code: 'parameters_exclusive',
    });
    await refused(open({ success_url: '/done' }), { code: 'url_invalid' });
    await refused(open({ expires_at: T0 + 60 }), { param: 'expires_at' });
    await refused(open({ ui_mode: 'embedded_page' }), { param: 'ui_mode' });
    await refused(
      open({
        line_items: [{ quantity: 1, price_data: { currency: 'usd', unit_amount: 10, product_data: { name: 'Pin' } } }],
      }),
      { code: 'amount_too_small' },
    );
  });
});

describe('payment links', () => {
  it('sell until they are switched off or sold out', async () => {
    const { stripe, complete } = await shop();
    const { id, url } = await stripe.paymentLinks.create({
      line_items: MUGS,
      metadata: { campaign: 'spring' },
      restrictions: { completed_sessions: { limit: 1 } },
    });
    expect(url).toMatch(/^https:\/\/buy\.stripe\.com\//);
    expect((await stripe.paymentLinks.listLineItems(id)).data).toMatchObject([{ quantity: 2, amount_total: 2400 }]);
    await stripe.paymentLinks.update(id, { inactive_message: 'Sold out' });
    expect((await complete(id)).body).toMatchObject({
      payment_link: id,
      amount_total: 2400,
      metadata: { campaign: 'spring' },
    });
    expect((await complete(id)).body.error.message).toBe('Sold out');
    expect((await stripe.paymentLinks.retrieve(id)).active).toBe(false);

    const club = await stripe.paymentLinks.create({ line_items: CLUB });
    expect(idsOf(await stripe.paymentLinks.list({ active: true }))).toEqual([club.id]);
    expect((await complete(club.id)).body.subscription).toMatch(/^sub_/);
    await refused(stripe.paymentLinks.create({ price: 'mug' }), { code: 'parameter_unknown' });
    await refused(stripe.paymentLinks.create({}), { param: 'line_items' });
    await refused(stripe.paymentLinks.update(id, { after_completion: { type: 'redirect' } }), {
      param: 'after_completion[redirect]',
    });
  });
});

it('opens the billing portal for a customer', async () => {
  const { stripe } = await shop();
  expect((await stripe.billingPortal.sessions.create({ customer: 'cus_1' })).url).toMatch(
    /^https:\/\/billing\.stripe\.com\//,
  );
  await refused(stripe.billingPortal.sessions.create({ customer: 'cus_none' }), { code: 'resource_missing' });
});
