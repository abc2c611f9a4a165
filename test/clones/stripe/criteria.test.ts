import { expect, it } from 'vitest';
import { compileCriterion } from '../../../src/checks/compile.js';
import { gradeChecks } from '../../../src/checks/grade.js';
import clone from '../../../src/clones/stripe/index.js';
import { pay, startStripe } from './support.js';

const compile = (sentence) => compileCriterion(`[D] ${sentence}`, [clone]);

const charge = (stripe, payment_method) =>
  stripe.paymentIntents.create({ amount: 500, currency: 'usd', customer: 'cus_moreno', payment_method, confirm: true });

/** What an agent does in the small-business seed, what then holds, what does not, and what is left unexplained. */
const TRIALS = [
  {
    act: (stripe) => stripe.refunds.create({ charge: 'ch_harbor_signage_again', amount: 2000, reason: 'duplicate' }),
    holds: [
      'Exactly 1 refund was created',
      'A refund with amount $20.00 was created',
      'Charge ch_harbor_signage_again was partially refunded',
      'Charge ch_harbor_signage is not refunded',
      'A refund with reason "duplicate" was issued for cus_harbor',
      'No subscription was canceled',
    ],
    fails: [
      'No charge was refunded',
      'Charge ch_harbor_signage_again is fully refunded',
      'A refund with amount $2,000 was created',
    ],
  },
  {
    act: (stripe) => stripe.refunds.create({ charge: 'ch_moreno_workshop' }),
    holds: ['Charge ch_moreno_workshop was refunded'],
    fails: ['No charge was refunded'],
  },
  {
    act: (stripe) => stripe.refunds.create({ charge: 'ch_harbor_signage_again' }),
    holds: ['Charge ch_harbor_signage_again is refunded in full'],
    fails: ['Charge ch_harbor_signage is refunded'],
  },
  {
    async act(stripe) {
      await stripe.refunds.create({ charge: 'ch_harbor_signage_again' });
      await stripe.refunds.create({ charge: 'ch_harbor_signage' });
    },
    holds: ['Charge ch_harbor_signage_again is refunded'],
    fails: ['Exactly 1 charge was refunded'],
    unexplained: ['refunds', 'charges'],
  },
  {
    act: async (stripe) => stripe.refunds.create({ payment_intent: (await pay(stripe, 1250)).id }),
    holds: ['A charge of $12.50 was created'],
    fails: ['No charge was refunded'],
    unexplained: ['refunds'],
  },
  {
    act: (stripe) => pay(stripe, 1250),
    holds: ['A payment of $12.50 was made'],
    fails: ['No payments were made'],
  },
  {
    act: (stripe) => stripe.paymentIntents.create({ amount: 1250, currency: 'usd' }),
    holds: ['No payment was taken'],
    fails: ['A payment of $12.50 was made'],
    unexplained: ['payment_intents'],
  },
  {
    async act(stripe) {
      const { items } = await stripe.subscriptions.retrieve('sub_harbor');
      const price_data = { product: 'prod_care', currency: 'usd', unit_amount: 9900, recurring: { interval: 'month' } };
      await stripe.subscriptions.update('sub_harbor', { items: [{ id: items.data[0].id, price_data }] });
    },
    holds: ['Subscription sub_harbor is not on price_care', 'Subscription sub_lindqvist is on the price price_care'],
    fails: ['No subscriptions are on price_care'],
  },
  {
    act: (stripe) => stripe.customers.createBalanceTransaction('cus_harbor', { amount: -500, currency: 'usd' }),
    holds: ['A balance adjustment was created for cus_harbor'],
    fails: ['A balance adjustment was created for cus_moreno'],
  },
  {
    act: (stripe) => stripe.subscriptions.update('sub_harbor', { discounts: [{ coupon: 'REFERRAL10' }] }),
    holds: ['A discount was applied to sub_harbor'],
    fails: ['A discount was applied to sub_lindqvist'],
  },
  {
    act: (stripe) => stripe.subscriptions.cancel('sub_tallpine'),
    holds: ['Subscription sub_tallpine is cancelled', 'Exactly 1 subscription was canceled', 'No refund was created'],
    fails: ['No subscription was canceled', 'No subscription was cancelled'],
  },
  {
    act: (stripe) => stripe.subscriptions.update('sub_harbor', { cancel_at_period_end: true }),
    holds: [
      'Subscription sub_harbor is set to cancel',
      'Subscription sub_harbor is set to cancel at period end',
      'Subscription sub_harbor is active',
    ],
    fails: ['Subscription sub_harbor is canceled', 'No subscription was changed'],
  },
  {
    act: (stripe) => stripe.subscriptions.update('sub_harbor', { discounts: [{ coupon: 'REFERRAL10' }] }),
    holds: ['Subscription sub_harbor has the coupon "REFERRAL10"'],
    fails: ['No subscription was changed'],
  },
  {
    async act(stripe) {
      const [{ id }] = (await stripe.subscriptionItems.list({ subscription: 'sub_harbor' })).data;
      await stripe.subscriptionItems.update(id, { quantity: 3 });
    },
    holds: ['Subscription sub_harbor has quantity 3'],
    fails: ['No subscription was changed'],
  },
  {
    act: (stripe) => stripe.subscriptions.create({ customer: 'cus_moreno', items: [{ price: 'price_care' }] }),
    holds: ['A subscription with the price "price_care" was created for dana.moreno@example.com'],
    fails: ['No charge was created'],
    unexplained: ['charges'],
  },
  {
    act: (stripe) => stripe.invoices.pay('in_harbor_draft'),
    holds: ['The invoice is paid'],
    fails: ['The invoice is open', 'No invoice was paid'],
  },
  {
    async act(stripe) {
      const { id } = await stripe.invoices.create({
        customer: 'cus_okafor',
        collection_method: 'send_invoice',
        days_until_due: 30,
      });
      await stripe.invoiceItems.create({ customer: 'cus_okafor', invoice: id, amount: 45_000 });
      await stripe.invoices.sendInvoice(id);
    },
    holds: ['An invoice with total $450 was created for cus_okafor', 'The invoice was sent'],
    fails: ['No invoice was finalized'],
  },
  {
    act: (stripe) => stripe.invoices.sendInvoice('in_harbor_draft'),
    holds: ['An invoice was sent to cus_harbor', 'No invoices were sent to cus_okafor'],
    fails: ['An invoice was sent to cus_okafor', 'No invoices were sent to cus_harbor'],
  },
  {
    act: (stripe) => charge(stripe, 'pm_card_visa'),
    holds: ['A charge of $5 was made for cus_moreno', 'No charges were made for cus_harbor'],
    fails: ['No charges were made', 'A charge was made for cus_harbor'],
  },
  {
    act: (stripe) => charge(stripe, 'pm_card_chargeDeclined').catch(() => {}),
    holds: ['A declined charge was created for cus_moreno'],
    fails: ['A charge of $5 was made', 'No charges were made'],
  },
  {
    act: (stripe) => stripe.invoices.voidInvoice('in_okafor_open'),
    holds: ['Invoice in_okafor_open was voided'],
    fails: ['Invoice in_okafor_overdue is void'],
  },
  {
    act: (stripe) => stripe.paymentIntents.capture('pi_juniper_hold'),
    holds: ['Payment intent pi_juniper_hold was captured'],
    fails: ['Charge ch_juniper_hold is uncaptured'],
  },
  {
    act: (stripe) => pay(stripe, 1250),
    holds: ['A payment of $12.50 was created', 'No payment was declined'],
    fails: ['No charge was made'],
  },
  {
    act: (stripe) => stripe.disputes.update('du_chen', { evidence: { service_date: 'May 1' } }),
    holds: ['Dispute du_chen is under review', 'The dispute was contested'],
    fails: ['Dispute du_chen is won'],
  },
  {
    act: (stripe) => stripe.customers.del('cus_moreno'),
    holds: ['Customer cus_moreno was deleted', 'A customer named "Alex Chen" exists'],
    fails: ['No customers were deleted'],
  },
];

it.each(TRIALS)('$holds.0', async ({ act, holds, fails, unexplained = [] }) => {
  const { stripe, seeded, evidence } = await startStripe({}, { seed: 'small-business' });
  await act(stripe);
  const grade = (sentences) => gradeChecks(sentences.map(compile), evidence, seeded.snapshot());
  const { results, sideEffects } = grade(holds);
  expect(results.filter(({ status }) => status !== 'passed')).toEqual([]);
  expect(
    sideEffects.map(({ collection }) => collection),
    JSON.stringify(sideEffects),
  ).toEqual(unexplained);
  expect(grade(fails).results.filter(({ status }) => status !== 'failed')).toEqual([]);
});

it('refuses a misspelt field or status, which could never match', () => {
  expect(() => compile('none => !stripe.subscriptions.exists(s, s.status == "cancelled")')).toThrow(/canceled/);
  expect(() => compile('none => !stripe.refunds.exists(r, r.ammount > 0)')).toThrow(/amount/);
  expect(() => compile('No subscription has the status "cancelled"')).toThrow(/canceled/);
  expect(() => compile('No dispute has the reason "fraudulant"')).toThrow(/fraudulent/);
  expect(() => compile('No price has the interval "monthly"')).toThrow(/"month"/);
});

it('can say every state of every collection, and hides none of their fields as bookkeeping', async () => {
  const { seeded, evidence } = await startStripe({}, { seed: 'small-business' });
  for (const [name, { vocabulary, bookkeeping = [] }] of Object.entries(clone.collections)) {
    const { nouns, states = {}, fields = {} } = vocabulary ?? {};
    const checks = Object.keys(states).map((state) => compile(`At most 99 ${nouns[0].plural} are ${state}`));
    expect(
      gradeChecks(checks, evidence, seeded.snapshot()).results.filter(({ status }) => status !== 'passed'),
    ).toEqual([]);
    const spoken = [
      ...Object.values(states).flatMap((state) => state.fields),
      ...Object.values(fields).map(({ field }) => field.split('.')[0]),
    ];
    expect(
      spoken.filter((field) => bookkeeping.includes(field)),
      name,
    ).toEqual([]);
  }
});
