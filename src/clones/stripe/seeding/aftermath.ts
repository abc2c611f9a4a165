import * as z from 'zod';
import { InputError } from '../../../model/errors.js';
import * as param from '../api/params.js';
import { answerDispute, closeDispute, openDispute } from '../payments/disputes.js';
import { createPayout } from '../payments/payouts.js';
import { chargeOfIntent, REFUND_REASONS, refundCharge } from '../payments/refunds.js';
import { accountOf, type Books, change, find } from '../records/books.js';
import { DISPUTE_REASONS, split } from '../records/schemas.js';
import type { Charge, Dispute } from '../records/types.js';
import { addCharge, refundUpTo } from './payments.js';
import { needed, secondsOf, seeder } from './seeder.js';
import { retract } from './stand-ins.js';

const paymentMention = () => ({
  charge: param.word(),
  payment_intent: param.word(),
  amount: param.positive(),
  currency: param.currency(),
});

/** The charge that a refund or dispute names. One that no entry gave is made for the same amount. */
function mentionedCharge(books: Books, entry: param.Values<ReturnType<typeof paymentMention>>): Charge {
  const { charge: id, payment_intent, amount, currency } = entry;
  if (!id && books.db.payment_intents.get(needed(payment_intent, 'charge')))
    return chargeOfIntent(books, payment_intent as string);
  const charge = books.db.charges.get(id ?? '') ?? addCharge(books, { id, payment_intent, amount, currency });
  if (!currency || currency === charge.currency) return charge;
  throw new InputError({
    cause: `${charge.id} is in ${charge.currency}, not ${currency}`,
    remedy: 'Leave "currency" out.',
  });
}

export const refundSeeder = seeder('refunds', {
  fields: () => ({
    ...paymentMention(),
    reason: param.unsettable(z.enum(REFUND_REASONS)),
    status: z.enum(['succeeded', 'pending']),
  }),
  add(entry, books) {
    const charge = mentionedCharge(books, entry);
    const amount_refunded = charge.amount_refunded - retract(books, 'refunds', charge);
    const refunded = charge.refunded && amount_refunded === charge.amount_refunded;
    refundCharge(books, change(books, 'charges', charge, { amount_refunded, refunded }), entry);
    const after = find(books, 'charges', charge.id);
    refundUpTo(books, after, { amount_refunded: Math.max(charge.amount_refunded, after.amount_refunded) });
  },
  plain: ['reason', 'status'],
});

function advanceDispute(books: Books, dispute: Dispute, status = dispute.status): void {
  if (status === dispute.status) return;
  if (status.endsWith('under_review')) answerDispute(books, dispute, {}, true);
  else if (!status.endsWith('needs_response')) closeDispute(books, dispute, status === 'won' ? 'won' : 'lost');
  if (find(books, 'disputes', dispute.id).status === status) return;
  throw new InputError({
    cause: `${dispute.id} cannot go from ${dispute.status} to ${status}`,
    remedy: 'Seed another dispute.',
  });
}

export const disputeSeeder = seeder('disputes', {
  fields: () => ({
    ...paymentMention(),
    reason: z.enum(split(DISPUTE_REASONS)),
    due_by: param.time(),
    status: z.enum([
      'needs_response',
      'under_review',
      'won',
      'lost',
      'warning_needs_response',
      'warning_under_review',
      'warning_closed',
    ]),
  }),
  add(entry, books) {
    const input = { ...entry, isInquiry: entry.status?.startsWith('warning_'), dueBy: secondsOf(books, entry.due_by) };
    const charge = mentionedCharge(books, entry);
    retract(books, 'disputes', charge);
    advanceDispute(books, openDispute(books, charge, input), entry.status);
  },
  plain: ['reason'],
  revised: ['status'],
  revise: (dispute, { status }, books) => advanceDispute(books, dispute, status),
});

export const payoutSeeder = seeder('payouts', {
  fields: () => ({ amount: param.positive(), currency: param.currency(), description: param.text() }),
  add: (entry, books) =>
    createPayout(books, {
      currency: accountOf(books).default_currency,
      ...entry,
      amount: needed(entry.amount, 'amount'),
    }),
  plain: ['description'],
});
