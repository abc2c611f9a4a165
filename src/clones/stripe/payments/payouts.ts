import { type Books, change, create, DAY, newId } from '../records/books.js';
import { type MetadataChanges, newMetadata } from '../records/metadata.js';
import type { Payout } from '../records/types.js';
import { post } from './ledger.js';

export type PayoutInput = Pick<Payout, 'amount' | 'currency'> &
  Partial<Pick<Payout, 'id' | 'description' | 'statement_descriptor'>> & { metadata?: MetadataChanges };

export function createPayout(books: Books, input: PayoutInput): Payout {
  const { amount, currency, id = newId(books, 'po'), description = null } = input;
  const arrival_date = books.now + DAY;
  const payout: Payout = {
    id,
    object: 'payout',
    amount,
    application_fee: null,
    application_fee_amount: null,
    arrival_date,
    automatic: false,
    balance_transaction: post(books, { type: 'payout', source: id, amount: -amount, currency, description }).id,
    created: books.now,
    currency,
    description,
    destination: null,
    failure_balance_transaction: null,
    failure_code: null,
    failure_message: null,
    livemode: false,
    metadata: newMetadata(input.metadata),
    method: 'standard',
    original_payout: null,
    payout_method: null,
    reconciliation_status: 'not_applicable',
    reversed_by: null,
    source_type: 'card',
    statement_descriptor: input.statement_descriptor ?? null,
    status: arrival_date > books.clock.seconds() ? 'pending' : 'paid',
    trace_id: null,
    type: 'bank_account',
  };
  return create(books, 'payouts', payout, 'payout.created');
}

export function cancelPayout(books: Books, payout: Payout): Payout {
  const { id: source, amount, currency, description } = payout;
  const { id } = post(books, {
    type: 'payout_cancel',
    category: 'payout_reversal',
    source,
    amount,
    currency,
    description,
  });
  return change(books, 'payouts', payout, { status: 'canceled', failure_balance_transaction: id }, 'payout.canceled');
}
