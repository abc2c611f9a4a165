import { describe, expect, it } from 'vitest';
import { clientFor, customerWithCard, DAY, idsOf, pay, refused, startStripe, T0 } from './support.js';

describe('encoding', () => {
  it('reads indexed and bare arrays, and keeps metadata keys that look like numbers or built-ins', async () => {
    const { send, evidence } = await startStripe();
    const form =
      'preferred_locales[]=fr&preferred_locales%5B%5D=de&metadata[0]=a&metadata[21]=b&metadata[constructor]=c&name=A+%26+B';
    const { body } = await send('POST', '/v1/customers', form);
    expect(body).toMatchObject({ name: 'A & B', preferred_locales: ['fr', 'de'] });
    expect(body.metadata).toEqual({ 0: 'a', 21: 'b', constructor: 'c' });
    expect(evidence.calls[0].input.preferred_locales).toEqual(['fr', 'de']);

    const locales = Array.from({ length: 30 }, (_, position) => `l${position}`);
    const indexed = locales.map((locale, position) => `preferred_locales[${position}]=${locale}`).reverse();
    expect((await send('POST', '/v1/customers', indexed.join('&'))).body.preferred_locales).toEqual(locales);
  });

  it('reads the booleans that Python writes, and a multipart form', async () => {
    const { send, origin } = await startStripe();
    expect((await send('POST', '/v1/products', 'name=Tea&active=False')).body.active).toBe(false);
    const body = new FormData();
    body.set('metadata[order]', '7');
    const response = await fetch(`${origin}/v1/customers`, {
      method: 'POST',
      body,
      headers: { authorization: 'Bearer sk' },
    });
    expect((await response.json()).metadata).toEqual({ order: '7' });
  });

  it.each(['name=a&name[b]=c', 'metadata[a[b]]=c', 'metadata[__proto__][admin]=1', `a${'[b]'.repeat(11)}=c`])(
    'refuses the form %s',
    async (form) => {
      const { send } = await startStripe();
      expect((await send('POST', '/v1/customers', form)).body.error.message).toMatch(/^Invalid parameter/);
    },
  );

  it('refuses a JSON body, as Stripe does', async () => {
    const { send, rows } = await startStripe();
    const { status, body } = await send('POST', '/v1/customers', '{"name":"A"}', {
      'content-type': 'application/json',
    });
    expect([status, body.error.message]).toEqual([400, expect.stringContaining('x-www-form-urlencoded')]);
    expect(rows('customers')).toEqual([]);
  });
});

describe('parameters', () => {
  it('refuses one that Stripe does not have, at any depth, and reports no gap', async () => {
    const { stripe, evidence } = await startStripe();
    const error = await refused(stripe.customers.create({ nickname: 'x' }), {
      code: 'parameter_unknown',
      param: 'nickname',
    });
    expect(error).toMatchObject({
      type: 'StripeInvalidRequestError',
      raw: { message: expect.stringContaining('Received unknown parameter: nickname') },
    });
    expect(error.requestId).toMatch(/^req_/);
    await refused(stripe.customers.create({ address: { zip: '1' } }), {
      code: 'parameter_unknown',
      param: 'address[zip]',
    });
    expect(evidence.calls.map((call) => call.gap)).toEqual([undefined, undefined]);
  });

  it.each([
    ['POST', '/v1/customers', 'tax_id_data[0][type]=eu_vat', /"tax_id_data"/],
    ['POST', '/v1/subscriptions', 'customer=cus_1&items[0][tax_rates][0]=txr_1', /"items.tax_rates"/],
    ['POST', '/v1/subscriptions', 'customer=cus_1&cancel_at=max_billed_until', /max_billed_until/],
    ['POST', '/v1/subscriptions', 'customer=cus_1&automatic_tax[enabled]=true', /automatic tax/],
    ['POST', '/v1/payment_methods', 'type=sepa_debit', /sepa_debit/],
    ['POST', '/v1/payment_intents', 'amount=500&currency=usd&payment_method=pm_card_avsFail', /pm_card_avsFail/],
    ['POST', '/v1/transfers', 'amount=1', /the endpoint/],
    ['GET', '/v1/customers/cus_1?expand[]=tax', undefined, /expanding "tax"/],
  ])('reports a gap for %s %s %s', async (method, path, form, gap) => {
    const { send, evidence } = await startStripe({ customers: [{ id: 'cus_1' }] });
    expect((await send(method, path, form)).body.error.type).toBe('invalid_request_error');
    expect(evidence.calls[0].gap).toMatch(gap);
    expect(evidence.writes).toEqual([]);
  });

  it('reports a gap for a request on behalf of a connected account', async () => {
    const { stripe, evidence } = await startStripe();
    await refused(stripe.customers.list({}, { stripeAccount: 'acct_other' }), /connected accounts/);
    expect(evidence.calls[0].gap).toBeDefined();
  });

  it('names what is missing or malformed', async () => {
    const { stripe } = await startStripe();
    const intent = (params) => stripe.paymentIntents.create({ amount: 500, currency: 'usd', ...params });
    await refused(stripe.paymentIntents.create({ amount: 500 }), { code: 'parameter_missing', param: 'currency' });
    await refused(intent({ currency: 'dollars' }), /Invalid currency: dollars/);
    await refused(intent({ currency: '' }), { code: 'parameter_invalid_empty' });
    await refused(intent({ amount: -5 }), /greater than or equal to 1/);
    await refused(intent({ amount: 49 }), { code: 'amount_too_small' });
    await refused(intent({ amount: 100_000_000 }), { code: 'amount_too_large' });
    await refused(intent({ confirm: 'yes' }), /Invalid boolean: yes/);
    await refused(intent({ customer: 'cus_none' }), { statusCode: 400, code: 'resource_missing', param: 'customer' });
    await refused(stripe.customers.create({ email: 'not an address' }), { code: 'email_invalid' });
    expect((await intent({ currency: 'USD' })).currency).toBe('usd');
  });

  it('merges, unsets and limits metadata', async () => {
    const { stripe } = await startStripe();
    const { id } = await stripe.customers.create({ metadata: { a: '1', b: 2 }, description: 'x' });
    const update = (metadata) => stripe.customers.update(id, { metadata });
    expect((await update({ a: '', c: '3' })).metadata).toEqual({ b: '2', c: '3' });
    await refused(update({ ['k'.repeat(41)]: 'v' }), /up to 40 characters/);
    await refused(update({ k: 'v'.repeat(501) }), /up to 500 characters/);
    await refused(update({ k: { nested: 'v' } }), { param: 'metadata[k]' });
    await refused(update(Object.fromEntries(Array.from({ length: 49 }, (_, key) => [key, 'v']))), /up to 50 keys/);
    expect(await stripe.customers.update(id, { metadata: '', description: '' })).toEqual(
      expect.objectContaining({ metadata: {}, description: null }),
    );
  });
});

describe('keys and faults', () => {
  it('takes any key by Bearer or Basic, and refuses none', async () => {
    const { send } = await startStripe();
    expect((await send('GET', '/v1/balance', undefined, { authorization: `Basic ${btoa('sk_test_x:')}` })).status).toBe(
      200,
    );
    const { status, headers } = await send('GET', '/v1/balance', undefined, { authorization: '' });
    expect([status, headers.get('request-id')]).toEqual([401, expect.stringMatching(/^req_/)]);
  });

  it('takes only the keys that the seed lists', async () => {
    const { origin, stripe } = await startStripe({
      tokens: [{ token: 'sk_full' }, { token: 'rk_read', read_only: true }],
    });
    await refused(stripe.customers.list(), { type: 'StripeAuthenticationError' });
    await refused(clientFor(origin, 'rk_read').customers.create(), { type: 'StripePermissionError' });
    const { id } = await clientFor(origin, 'sk_full').customers.create();
    expect(idsOf(await clientFor(origin, 'rk_read').customers.list())).toEqual([id]);
  });

  it.each([
    ['rate-limit', 'StripeRateLimitError', 429],
    ['server-error', 'StripeAPIError', 500],
    ['forbidden', 'StripePermissionError', 403],
  ])('gives the %s fault as a %s, after which the same key still works', async (kind, type, statusCode) => {
    const { stripe, rows } = await startStripe(
      {},
      { faults: [{ clone: 'stripe', method: 'POST', path: '*', kind, nth: 1 }] },
    );
    const create = () => stripe.customers.create({}, { idempotencyKey: 'k' });
    await expect(create()).rejects.toMatchObject({ type, statusCode, requestId: expect.stringMatching(/^req_/) });
    await create();
    expect(rows('customers')).toHaveLength(1);
  });
});

describe('lists', () => {
  const customers = [1, 2, 3, 4, 5].map((age) => ({ id: `cus_${age}`, created: `-${age}d` }));

  it('pages both ways, newest first, within a range of times', async () => {
    const { stripe } = await startStripe({ customers });
    const list = async (params) => {
      const page = await stripe.customers.list(params);
      return [idsOf(page).join(' '), page.has_more];
    };
    expect(await list({ limit: 2 })).toEqual(['cus_1 cus_2', true]);
    expect(await list({ limit: 2, starting_after: 'cus_3' })).toEqual(['cus_4 cus_5', false]);
    expect(await list({ limit: 2, ending_before: 'cus_4' })).toEqual(['cus_2 cus_3', true]);
    expect(await list({ created: { gte: T0 - 3 * DAY, lt: T0 - DAY } })).toEqual(['cus_2 cus_3', false]);
    expect(await list({ created: T0 - 4 * DAY })).toEqual(['cus_4', false]);
    await refused(list({ starting_after: 'cus_none' }), { code: 'resource_missing', param: 'starting_after' });
    await refused(list({ starting_after: 'cus_1', ending_before: 'cus_5' }), { code: 'parameters_exclusive' });
    await refused(list({ limit: 0 }), { param: 'limit' });
    await refused(stripe.charges.list({ customer: 'cus_none' }), /No such customer/);
  });

  it('keeps its place when the caller deletes or changes what it pages through', async () => {
    const invoices = customers.map(({ id, created }) => ({ customer: id, total: 900, created }));
    const { stripe, rows } = await startStripe({ customers, invoices });
    for await (const { id } of stripe.invoices.list({ status: 'open', limit: 2 }))
      await stripe.invoices.voidInvoice(id);
    expect(rows('invoices').map(({ status }) => status)).toEqual(Array(5).fill('void'));
    for await (const { id } of stripe.customers.list({ limit: 2 })) await stripe.customers.del(id);
    expect(rows('customers')).toEqual([]);
  });
});

describe('expand', () => {
  it('follows references on objects and lists, and stores none of it', async () => {
    const { stripe, rows } = await startStripe();
    const customer = await stripe.customers.create({ name: 'Ada' });
    const intent = await pay(stripe, 1000, {
      customer: customer.id,
      expand: ['latest_charge.balance_transaction.source', 'payment_method'],
    });
    expect(intent.latest_charge.balance_transaction).toMatchObject({ fee: 59, source: { object: 'charge' } });
    expect(intent.payment_method.card.last4).toBe('4242');
    expect(intent.payment_method).not.toHaveProperty('spent');
    expect((await stripe.charges.list({ expand: ['data.customer', 'data.review'] })).data[0].customer.name).toBe('Ada');
    expect(rows('payment_intents')[0].latest_charge).toMatch(/^ch_/);

    await stripe.customers.del(customer.id);
    const { customer: gone } = await stripe.paymentIntents.retrieve(intent.id, { expand: ['customer.default_source'] });
    expect(gone).toEqual({ id: customer.id, object: 'customer', deleted: true });
  });

  it('refuses what cannot be expanded, and then writes nothing', async () => {
    const { stripe, rows } = await startStripe({ charges: [{ amount: 900 }] });
    await refused(stripe.customers.create({ name: 'Ada', expand: ['name'] }), /cannot be expanded \(name\)/);
    await refused(stripe.charges.list({ expand: ['customer'] }), /try expanding 'data.customer'/);
    await refused(stripe.charges.list({ expand: ['data.constructor'] }), /cannot be expanded/);
    await refused(
      stripe.charges.list({ expand: ['data.payment_intent.latest_charge.customer.default_source'] }),
      /more than 4 levels/,
    );
    expect(rows('customers')).toEqual([]);
  });
});

describe('search', () => {
  const state = {
    customers: [
      { id: 'cus_a', name: 'Amy Pond', email: 'amy@tardis.example', metadata: { plan: 'Pro', note: 'say "hi"' } },
      { id: 'cus_b', name: 'Amy Pondsworth', email: 'b@example.com', created: '-9d' },
      { id: 'cus_c', email: 'c@example.com', metadata: { plan: 'free' }, created: '-20d' },
    ],
  };

  it.each([
    ['email:"AMY@tardis.example"', 'cus_a'],
    ["name:'amy pond'", 'cus_a'],
    ['name~"pond"', 'cus_a cus_b'],
    ['metadata["plan"]:"pro"', 'cus_a'],
    ['metadata[\'note\']:"say \\"hi\\""', 'cus_a'],
    ['-metadata["plan"]:null', 'cus_a cus_c'],
    ['name:null', 'cus_c'],
    [`created<${T0} email~"example.com" and -name:null`, 'cus_b'],
    [`created<=${T0 - 20 * DAY} OR email:"b@example.com"`, 'cus_b cus_c'],
  ])('%s', async (query, found) => {
    const { stripe } = await startStripe(state);
    expect(idsOf(await stripe.customers.search({ query })).join(' ')).toBe(found);
  });

  it('pages and counts', async () => {
    const { stripe } = await startStripe(state);
    const search = () => stripe.customers.search({ query: 'email~"example"', limit: 2, expand: ['total_count'] });
    expect(await search()).toMatchObject({ object: 'search_result', total_count: 3, has_more: true });
    expect(await search().autoPagingToArray({ limit: 10 })).toHaveLength(3);
  });

  it('refuses a query that Stripe would', async () => {
    const { stripe } = await startStripe(state);
    const search = (query) => stripe.customers.search({ query });
    await refused(search('amy'), /unable to parse/);
    await refused(search('email:amy@tardis.example'), /quotation marks/);
    await refused(search('description:"x"'), /unsupported search field/);
    await refused(search('name>"x"'), /does not support the operator/);
    await refused(search('name~"am"'), /at least 3/);
    await refused(search('created>"today"'), /takes a number/);
    await refused(search('name:"a" AND name:"b" OR name:"c"'), /AND and OR/);
    await refused(search(Array(11).fill('name:"a"').join(' OR ')), /at most 10/);
  });

  it('covers every searchable object', async () => {
    const { stripe } = await startStripe({}, { seed: 'small-business' });
    const found = async (resource, query) => idsOf(await resource.search({ query }));
    expect(await found(stripe.charges, 'refunded:"false" payment_method_details.card.last4:4242')).toEqual([
      'ch_moreno_workshop',
    ]);
    expect(await found(stripe.paymentIntents, 'status:"requires_capture"')).toEqual(['pi_juniper_hold']);
    expect(await found(stripe.invoices, 'status:"open" AND total>100000')).toEqual(['in_okafor_overdue']);
    expect(await found(stripe.products, 'active:"false"')).toEqual(['prod_cards']);
    expect(await found(stripe.prices, 'type:"recurring"')).toEqual(['price_care']);
    expect(await found(stripe.subscriptions, 'status:"past_due"')).toEqual(['sub_tallpine']);
  });
});

describe('older API versions', () => {
  it('shows retired fields unless the caller names a version without them', async () => {
    const { stripe, send } = await startStripe({ subscriptions: [{ id: 'sub_1' }] });
    const path = '/v1/subscriptions/sub_1?expand[]=latest_invoice.payment_intent';
    const { body } = await send('GET', path, undefined, { 'stripe-version': '2024-06-20' });
    expect(body.current_period_end).toBe(T0 + 31 * DAY);
    expect(body.latest_invoice).toMatchObject({
      paid: true,
      subscription: 'sub_1',
      payment_intent: { status: 'succeeded' },
    });
    const current = await stripe.subscriptions.retrieve('sub_1');
    expect(current).not.toHaveProperty('current_period_end');
    expect(current.items.data[0].current_period_end).toBe(T0 + 31 * DAY);
  });

  it('takes their parameters and keeps their defaults', async () => {
    const { stripe, origin } = await startStripe({
      coupons: [{ id: 'HALF', percent_off: 50 }],
      prices: [
        { id: 'price_once', unit_amount: 700 },
        { id: 'price_monthly', unit_amount: 1000, recurring: { interval: 'month' } },
      ],
    });
    const old = clientFor(origin, 'sk', { apiVersion: '2020-08-27' });
    const { id: customer } = await customerWithCard(stripe);
    const subscription = await old.subscriptions.create({
      customer,
      coupon: 'HALF',
      items: [{ plan: 'price_monthly' }],
      expand: ['latest_invoice'],
    });
    expect(subscription.latest_invoice.amount_paid).toBe(500);
    await refused(old.invoices.create({ customer }), { code: 'invoice_no_customer_line_items' });
    await old.invoiceItems.create({ customer, price: 'price_once' });
    expect((await old.invoices.create({ customer })).total).toBe(700);
    expect((await old.promotionCodes.create({ coupon: 'HALF' })).coupon.percent_off).toBe(50);
    expect((await old.paymentIntents.list()).data[0].charges.data[0].amount).toBe(500);
  });
});
