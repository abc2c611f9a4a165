import fc from 'fast-check';
import { expect, it } from 'vitest';
import { readForm } from '../../../src/clones/stripe/api/form.js';
import { compileQuery } from '../../../src/clones/stripe/api/search-query.js';
import { reductionsOf } from '../../../src/clones/stripe/billing/discounts.js';
import { addCycles, periodAt } from '../../../src/clones/stripe/billing/periods.js';
import { Refusal } from '../../../src/world/exchange.js';
import { pay, startStripe } from './support.js';

const FEW = { seed: 4, numRuns: 15 };
const MANY = { seed: 4, numRuns: 300 };
const sum = (amounts) => amounts.reduce((total, amount) => total + amount, 0);
/** Whether Stripe accepted the call. A broken clone is not a refusal. */
const accepted = (call) =>
  call.then(
    () => true,
    (error) => (error.statusCode < 500 ? false : Promise.reject(error)),
  );

it('refunds exactly what fits in the charge', async () => {
  const { stripe } = await startStripe();
  const amounts = fc.array(fc.option(fc.integer({ min: 1, max: 900 }), { nil: undefined }), { maxLength: 8 });
  const property = fc.asyncProperty(fc.integer({ min: 50, max: 2000 }), amounts, async (paid, wanted) => {
    const { latest_charge: charge } = await pay(stripe, paid);
    let left = paid;
    for (const amount of wanted) {
      const fits = left > 0 && (amount ?? 0) <= left;
      expect(await accepted(stripe.refunds.create({ charge, amount }))).toBe(fits);
      if (fits) left -= amount ?? left;
    }
    const { data } = await stripe.refunds.list({ charge });
    expect(sum(data.map(({ amount }) => amount))).toBe(paid - left);
    expect(await stripe.charges.retrieve(charge)).toMatchObject({ amount_refunded: paid - left, refunded: left === 0 });
  });
  await fc.assert(property, FEW);
});

it('pages through each row once, in either direction, whatever is deleted on the way', async () => {
  const rows = fc.array(fc.record({ age: fc.nat(3), isDeleted: fc.boolean() }), { minLength: 1, maxLength: 14 });
  const property = fc.asyncProperty(rows, fc.integer({ min: 1, max: 4 }), async (entries, limit) => {
    const customers = entries.map(({ age }, position) => ({ id: `cus_${position}`, created: `-${age}d` }));
    const { stripe } = await startStripe({ customers });
    const newestFirst = customers
      .map(({ id }, position) => ({ id, ...entries[position] }))
      .reverse()
      .sort((a, b) => a.age - b.age);
    const forwards = [];
    for await (const { id } of stripe.customers.list({ limit })) {
      forwards.push(id);
      if (newestFirst.find((row) => row.id === id).isDeleted) await stripe.customers.del(id);
    }
    expect(forwards).toEqual(newestFirst.map(({ id }) => id));
    const backwards = await stripe.customers
      .list({ limit, ending_before: forwards.at(-1) })
      .autoPagingToArray({ limit: 99 });
    const kept = newestFirst.slice(0, -1).filter(({ isDeleted }) => !isDeleted);
    expect(backwards.map(({ id }) => id).reverse()).toEqual(kept.map(({ id }) => id));
  });
  await fc.assert(property, FEW);
});

it('keeps the balance equal to its transactions', async () => {
  const { stripe, rows } = await startStripe({}, { seed: 'small-business' });
  const any = (collection, number) => rows(collection)[number % rows(collection).length].id;
  const cards = ['visa', 'bypassPending', 'createDispute', 'chargeDeclined'];
  const actions = [
    (number) => pay(stripe, 50 + number, { payment_method: `pm_card_${cards[number % cards.length]}` }),
    (number) => stripe.refunds.create({ charge: any('charges', number), amount: number + 1 }),
    (number) => stripe.payouts.create({ amount: number + 1, currency: 'usd' }),
    (number) => stripe.payouts.cancel(any('payouts', number)),
    (number) => stripe.invoices.pay(any('invoices', number)),
    (number) => stripe.paymentIntents.capture(any('payment_intents', number)),
    (number) =>
      stripe.disputes.update(any('disputes', number), { evidence: { uncategorized_text: 'winning_evidence' } }),
  ];
  const steps = fc.array(fc.tuple(fc.constantFrom(...actions), fc.nat(9000)), { minLength: 4, maxLength: 10 });
  const property = fc.asyncProperty(steps, async (chosen) => {
    for (const [action, number] of chosen) await accepted(action(number));
    const balance = await stripe.balance.retrieve();
    for (const part of ['available', 'pending']) {
      const transactions = rows('balance_transactions').filter(({ status }) => status === part);
      expect(balance[part][0].amount).toBe(sum(transactions.map(({ net }) => net)));
    }
  });
  await fc.assert(property, FEW);
});

it('finds the billing period around any time, and keeps the last day of the month', () => {
  const time = fc.integer({ min: 1.5e9, max: 2e9 });
  const cycle = fc.record({
    interval: fc.constantFrom('day', 'week', 'month', 'year'),
    interval_count: fc.integer({ min: 1, max: 3 }),
  });
  const property = fc.property(time, cycle, time, (anchor, every, now) => {
    const { start, end } = periodAt(anchor, every, now);
    expect(start <= now && now < end).toBe(true);
    expect(periodAt(anchor, every, end).start).toBe(end);
  });
  fc.assert(property, MANY);
  const days = [1, 2].map((count) =>
    addCycles(Date.UTC(2028, 0, 31) / 1000, { interval: 'month', interval_count: 1 }, count),
  );
  expect(days).toEqual([Date.UTC(2028, 1, 29) / 1000, Date.UTC(2028, 2, 31) / 1000]);
});

it('shares a discount among lines to the cent', () => {
  const property = fc.property(
    fc.array(fc.nat(5000), { maxLength: 6 }),
    fc.integer({ min: 1, max: 9000 }),
    (amounts, amount_off) => {
      const shares = reductionsOf(
        amounts.map((amount) => ({ amount, price: null })),
        [{ amount_off }],
      ).flat();
      expect(sum(shares)).toBe(Math.min(amount_off, sum(amounts)));
      expect(shares.every((share, line) => share >= 0 && share <= amounts[line])).toBe(true);
    },
  );
  fc.assert(property, MANY);
});

it('reads back any metadata from a form', () => {
  const key = fc
    .oneof(fc.nat(99).map(String), fc.string({ minLength: 1, unit: 'grapheme' }))
    .filter((name) => !/[[\]]|__proto__/.test(name));
  const property = fc.property(fc.dictionary(key, fc.string(), { minKeys: 1 }), (metadata) => {
    const form = new URLSearchParams(
      Object.entries(metadata).map(([name, value]) => [`items[0][metadata][${name}]`, value]),
    );
    expect(readForm(form.toString())).toEqual({ items: [{ metadata }] });
  });
  fc.assert(property, MANY);
});

it('finds any quoted value, and answers any other query with a match or a refusal', () => {
  const property = fc.property(fc.string({ minLength: 1 }), (value) => {
    const quoted = value.replace(/["\\]/g, '\\$&');
    expect(compileQuery(`metadata["k"]:"${quoted}"`, {})({ metadata: { k: value } })).toBe(true);
    try {
      compileQuery(`name${value}`, { name: 'string' })({ name: null });
    } catch (error) {
      expect(error).toBeInstanceOf(Refusal);
    }
  });
  fc.assert(property, MANY);
});
