import { describe, expect, it } from 'vitest';
import { customerWithCard, DAY, idsOf, pay, refused, startStripe, T0 } from './support.js';

const monthly = { currency: 'usd', recurring: { interval: 'month' } };

describe('products and prices', () => {
  it('are created, changed, listed and retired', async () => {
    const { stripe } = await startStripe();
    const tea = await stripe.products.create({
      id: 'tea',
      name: 'Tea',
      images: ['https://example.com/tea.png'],
      default_price_data: { currency: 'usd', unit_amount: 400 },
    });
    await refused(stripe.products.create({ id: 'tea', name: 'Again' }), { code: 'resource_already_exists' });
    await refused(stripe.prices.update(tea.default_price, { active: false }), /default price/);
    await refused(stripe.prices.update(tea.default_price, { unit_amount: 500 }), { code: 'parameter_unknown' });
    await refused(stripe.products.del('tea'), /user-created prices/);

    const club = await stripe.prices.create({ ...monthly, product: 'tea', unit_amount: 900, lookup_key: 'club' });
    await stripe.products.update('tea', { default_price: club.id, description: 'Loose leaf' });
    await stripe.prices.update(tea.default_price, { active: false });
    expect(await stripe.products.retrieve('tea')).toMatchObject({
      default_price: club.id,
      description: 'Loose leaf',
      images: [expect.any(String)],
    });
    await refused(stripe.products.update('tea', { default_price: tea.default_price }), { param: 'default_price' });
    expect(idsOf(await stripe.prices.list({ product: 'tea', active: true }))).toEqual([club.id]);
    expect(idsOf(await stripe.prices.list({ recurring: { interval: 'year' } }))).toEqual([]);

    const dearer = { ...monthly, product: 'tea', unit_amount: 1000, lookup_key: 'club' };
    await refused(stripe.prices.create(dearer), /already uses that lookup key/);
    const successor = await stripe.prices.create({ ...dearer, transfer_lookup_key: true });
    expect(idsOf(await stripe.prices.list({ lookup_keys: ['club'] }))).toEqual([successor.id]);
    expect((await stripe.prices.retrieve(club.id)).lookup_key).toBeNull();

    const mug = await stripe.products.create({ name: 'Mug' });
    expect(idsOf(await stripe.products.list({ ids: [mug.id] }))).toEqual([mug.id]);
    await stripe.products.del(mug.id);
    expect(idsOf(await stripe.products.list())).toEqual(['tea']);
  });

  it('refuses a price that does not add up', async () => {
    const { stripe } = await startStripe({ products: [{ id: 'tea' }] });
    const create = (params) => stripe.prices.create({ ...monthly, product: 'tea', ...params });
    await refused(create({}), { param: 'unit_amount' });
    await refused(create({ product: undefined, unit_amount: 1 }), /`product` or `product_data`/);
    await refused(create({ unit_amount: 1, recurring: { interval: 'month', interval_count: 37 } }), /three years/);
    await refused(
      create({ unit_amount: 1, recurring: { interval: 'monthly' } }),
      /must be one of day, week, month, year/,
    );
    await refused(
      create({ billing_scheme: 'tiered', tiers_mode: 'volume', tiers: [{ up_to: 5, unit_amount: 1 }] }),
      /inf/,
    );
    const { id } = await create({ unit_amount: 1, tax_behavior: 'inclusive' });
    await refused(stripe.prices.update(id, { tax_behavior: 'exclusive' }), { param: 'tax_behavior' });
  });

  const tiers = [
    { up_to: 5, unit_amount: 1000 },
    { up_to: 'inf', unit_amount: 600, flat_amount: 50 },
  ];
  it.each([
    [{ billing_scheme: 'tiered', tiers_mode: 'graduated', tiers }, 7, 6250],
    [{ billing_scheme: 'tiered', tiers_mode: 'volume', tiers }, 7, 4250],
    [{ billing_scheme: 'tiered', tiers_mode: 'volume', tiers }, 5, 5000],
    [{ unit_amount: 300, transform_quantity: { divide_by: 5, round: 'up' } }, 7, 600],
    [{ unit_amount_decimal: '12.5' }, 7, 88],
  ])('bills %j × %i as %i', async (terms, quantity, total) => {
    const { stripe } = await startStripe();
    const price = await stripe.prices.create({
      ...monthly,
      ...terms,
      product_data: { name: 'Seats' },
      expand: ['tiers'],
    });
    expect(price.tiers?.length).toBe(terms.tiers?.length);
    expect(
      (await stripe.invoices.createPreview({ subscription_details: { items: [{ price: price.id, quantity }] } })).total,
    ).toBe(total);
  });
});

describe('coupons and promotion codes', () => {
  const state = { prices: [{ id: 'price_pro', unit_amount: 2000, ...monthly }] };
  const subscribe = async (stripe, discount, customer?) =>
    stripe.subscriptions.create({
      customer: customer ?? (await customerWithCard(stripe)).id,
      items: [{ price: 'price_pro' }],
      discounts: [discount],
      expand: ['latest_invoice', 'discounts'],
    });

  it('discount until they are used up or deleted', async () => {
    const { stripe } = await startStripe(state);
    await stripe.coupons.create({
      id: 'FIVE',
      amount_off: 500,
      currency: 'usd',
      duration: 'forever',
      max_redemptions: 1,
    });
    await stripe.coupons.update('FIVE', { name: 'Five off' });
    const subscription = await subscribe(stripe, { coupon: 'FIVE' });
    expect(subscription).toMatchObject({
      latest_invoice: { subtotal: 2000, amount_paid: 1500 },
      discounts: [{ source: { coupon: 'FIVE' } }],
    });
    expect(await stripe.coupons.retrieve('FIVE')).toMatchObject({ name: 'Five off', times_redeemed: 1, valid: false });
    await refused(subscribe(stripe, { coupon: 'FIVE' }), { code: 'coupon_expired' });

    await stripe.coupons.del('FIVE');
    expect(idsOf(await stripe.coupons.list())).toEqual([]);
    const next = async () => (await stripe.invoices.createPreview({ subscription: subscription.id })).total;
    expect(await next()).toBe(1500);
    await stripe.subscriptions.deleteDiscount(subscription.id);
    expect(await next()).toBe(2000);
    await refused(stripe.subscriptions.deleteDiscount(subscription.id), { statusCode: 404 });
  });

  it('refuses a coupon that is ill-formed or in another currency', async () => {
    const { stripe } = await startStripe(state);
    await refused(stripe.coupons.create({}), /percent_off or amount_off/);
    await refused(stripe.coupons.create({ percent_off: 101 }), { param: 'percent_off' });
    await refused(stripe.coupons.create({ percent_off: 5, amount_off: 5 }), { code: 'parameters_exclusive' });
    await refused(stripe.coupons.create({ amount_off: 5 }), { param: 'currency' });
    await refused(stripe.coupons.create({ percent_off: 5, duration: 'repeating' }), { param: 'duration_in_months' });
    await refused(stripe.coupons.create({ percent_off: 5, redeem_by: T0 - 1 }), { param: 'redeem_by' });
    const { id } = await stripe.coupons.create({ amount_off: 500, currency: 'eur' });
    await refused(stripe.coupons.create({ id, percent_off: 5 }), { code: 'resource_already_exists' });
    await refused(subscribe(stripe, { coupon: id }), /currency/);
  });

  it('hold a code to its restrictions', async () => {
    const { stripe } = await startStripe({
      ...state,
      coupons: [{ id: 'HALF', percent_off: 50, redeem_by: '+9d', max_redemptions: 9 }],
    });
    const create = (params) =>
      stripe.promotionCodes.create({ promotion: { type: 'coupon', coupon: 'HALF' }, ...params });
    const code = await create({ code: 'Spring', max_redemptions: 1, restrictions: { first_time_transaction: true } });
    await refused(create({ code: 'SPRING' }), /already exists/);
    await refused(create({ expires_at: T0 + 10 * DAY }), { param: 'expires_at' });
    await refused(create({ max_redemptions: 10 }), { param: 'max_redemptions' });
    expect(idsOf(await stripe.promotionCodes.list({ code: 'spring' }))).toEqual([code.id]);

    const { id: regular } = await customerWithCard(stripe);
    await pay(stripe, 900, { customer: regular });
    await refused(subscribe(stripe, { promotion_code: code.id }, regular), /prior transactions/);
    await refused(subscribe(stripe, { promotion_code: 'Spring' }), /No such promotion code/);
    await refused(subscribe(stripe, { promotion_code: (await create({ customer: regular })).id }), /another customer/);
    const large = await create({ restrictions: { minimum_amount: 5000, minimum_amount_currency: 'usd' } });
    await refused(subscribe(stripe, { promotion_code: large.id }), /minimum amount/);
    expect((await stripe.promotionCodes.update(large.id, { active: false })).active).toBe(false);

    expect((await subscribe(stripe, { promotion_code: code.id })).latest_invoice.total).toBe(1000);
    expect(await stripe.promotionCodes.retrieve(code.id)).toMatchObject({ active: false, times_redeemed: 1 });
    await refused(stripe.promotionCodes.update(code.id, { active: true }), { param: 'active' });
  });
});

it("refuses a new product's empty description, but lets an update clear one", async () => {
  const { stripe } = await startStripe();
  await refused(stripe.products.create({ name: 'Pro', description: '' }), { code: 'parameter_invalid_empty' });
  const { id } = await stripe.products.create({ name: 'Pro', description: 'For teams' });
  expect((await stripe.products.update(id, { description: '' })).description).toBeNull();
});
