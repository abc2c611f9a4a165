import { invalid } from '../api/errors.js';
import { type Books, change, create, find, newId } from '../records/books.js';
import { type MetadataChanges, newMetadata } from '../records/metadata.js';
import { formatMoney } from '../records/money.js';
import type { Charge, Refund } from '../records/types.js';
import { ledgerTime, post } from './ledger.js';
import { behaviourOf } from './test-cards.js';

export const REFUND_REASONS = ['duplicate', 'fraudulent', 'requested_by_customer'] as const;

export interface RefundInput {
  id?: string;
  amount?: number;
  reason?: Refund['reason'];
  metadata?: MetadataChanges;
  status?: 'succeeded' | 'pending';
}

export function chargeOfIntent(books: Books, id: string): Charge {
  const intent = find(books, 'payment_intents', id, 'payment_intent');
  const charge = books.db.charges.get(intent.latest_charge ?? '');
  if (charge?.paid && intent.status !== 'canceled') return charge;
  throw invalid(`This PaymentIntent (${id}) does not have a successful charge to refund.`);
}

export function refundCharge(books: Books, charge: Charge, input: RefundInput): Refund {
  const { currency } = charge;
  const refundable = (charge.captured ? charge.amount_captured : charge.amount) - charge.amount_refunded;
  const { amount = refundable, id = newId(books, 're') } = input;
  checkRefundable(books, charge, amount, refundable);
  const payment = books.db.balance_transactions.get(charge.balance_transaction ?? '');
  const description = charge.description ? `REFUND FOR CHARGE (${charge.description})` : 'REFUND FOR CHARGE';
  const availableOn = Math.max(payment?.available_on ?? 0, ledgerTime(books));
  const transaction =
    payment && post(books, { type: 'refund', source: id, amount: -amount, currency, description, availableOn });
  const isSlow = behaviourOf(charge.payment_method_details?.card).refundsSlowly;
  const refund: Refund = {
    id,
    object: 'refund',
    amount,
    application: null,
    balance_transaction: transaction?.id ?? null,
    charge: charge.id,
    created: books.now,
    currency,
    customer: charge.customer,
    customer_account: null,
    destination_details: { card: { type: charge.captured ? 'refund' : 'reversal' }, type: 'card' },
    metadata: newMetadata(input.metadata),
    payment_intent: charge.payment_intent,
    payment_method: charge.payment_method,
    reason: input.reason ?? null,
    receipt_number: null,
    source_transfer_reversal: null,
    status: input.status ?? (isSlow ? 'pending' : 'succeeded'),
    transfer_reversal: null,
  };
  create(books, 'refunds', refund, 'refund.created');
  const changes = { amount_refunded: charge.amount_refunded + amount, refunded: amount === refundable };
  change(books, 'charges', charge, changes, 'charge.refunded');
  return refund;
}

function checkRefundable(books: Books, charge: Charge, amount: number, refundable: number): void {
  const { id, currency } = charge;
  if (!charge.paid)
    throw invalid(`Charge ${id} has failed, so it cannot be refunded.`, { code: 'charge_not_refundable' });
  if (charge.refunded) throw invalid(`Charge ${id} has already been refunded.`, { code: 'charge_already_refunded' });
  if (charge.disputed && books.db.disputes.by('charge', id).some((dispute) => !dispute.is_charge_refundable)) {
    throw invalid(`Charge ${id} has been charged back; cannot issue a refund.`, { code: 'charge_disputed' });
  }
  if (!charge.captured && charge.payment_intent) {
    throw invalid(
      `This uncaptured Charge was created by a PaymentIntent (${charge.payment_intent}). You must cancel the PaymentIntent to reverse the authorization instead of refunding the Charge directly.`,
    );
  }
  if (amount > refundable) {
    const limit = charge.amount_refunded > 0 ? 'unrefunded amount on charge' : 'charge amount';
    throw invalid(
      `Refund amount (${formatMoney(amount, currency)}) is greater than ${limit} (${formatMoney(refundable, currency)})`,
      { code: 'amount_too_large', param: 'amount' },
    );
  }
  if (!charge.captured && amount < refundable) {
    throw invalid(
      'You cannot partially refund an uncaptured charge. Instead, capture the charge for an amount less than the original amount.',
      { param: 'amount' },
    );
  }
}
