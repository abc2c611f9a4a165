import { type Books, create, DAY, newId } from '../records/books.js';
import type { BalanceTransaction } from '../records/types.js';

const SETTLEMENT_DAYS = 2;

export interface Movement {
  type: BalanceTransaction['type'];
  category?: string;
  source: string;
  amount: number;
  currency: string;
  description: string | null;
  fee?: number;
  /** By default at once. */
  availableOn?: number;
}

/** Stripe's standard price for a card payment in the United States. */
export function processingFee(amount: number): number {
  return Math.min(Math.round(amount * 0.029) + 30, amount);
}

/** A test clock moves billing ahead, but not the account's money. */
export function ledgerTime(books: Books): number {
  return books.isSeed ? books.now : books.clock.seconds();
}

export function settlementDate(books: Books): number {
  return (Math.floor(ledgerTime(books) / DAY) + SETTLEMENT_DAYS) * DAY;
}

/** Every change to the account's balance goes through here. */
export function post(books: Books, movement: Movement): BalanceTransaction {
  const { amount, currency, fee = 0, type, availableOn = ledgerTime(books) } = movement;
  const feeName = type === 'charge' ? 'Stripe processing fees' : 'Dispute fee';
  const transaction = create(books, 'balance_transactions', {
    id: newId(books, 'txn'),
    object: 'balance_transaction',
    amount,
    available_on: availableOn,
    balance_type: 'payments',
    created: ledgerTime(books),
    currency,
    description: movement.description,
    exchange_rate: null,
    fee,
    fee_details: fee ? [{ amount: fee, application: null, currency, description: feeName, type: 'stripe_fee' }] : [],
    net: amount - fee,
    reporting_category: movement.category ?? type,
    source: movement.source,
    status: availableOn > books.clock.seconds() ? 'pending' : 'available',
    type,
  });
  addToBalance(books, transaction, transaction.net);
  return transaction;
}

export function addToBalance(books: Books, { currency, status }: BalanceTransaction, amount: number): void {
  const balance = books.db.balances.get(currency) ?? { currency, available: 0, pending: 0 };
  const part = status === 'pending' ? 'pending' : 'available';
  books.db.balances.put({ ...balance, [part]: balance[part] + amount });
}
