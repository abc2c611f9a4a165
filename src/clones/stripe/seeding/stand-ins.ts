import { InputError } from '../../../model/errors.js';
import { addToBalance } from '../payments/ledger.js';
import { type Books, change, find, tableOf } from '../records/books.js';
import type { Charge, PaymentIntent } from '../records/types.js';

// A seed may state one fact twice, as a charge's `amount_refunded` and again as a refund. It must count once.

export function standIn(books: Books, { id }: { id: string }): void {
  books.db.stand_ins.put({ id });
}

/** Takes a record's money out of the ledger, as if it had never moved. */
export function unpost(books: Books, source: string): void {
  for (const transaction of books.db.balance_transactions.by('source', source)) {
    addToBalance(books, transaction, -transaction.net);
    books.db.balance_transactions.delete(transaction);
  }
}

/** Removes the refunds or disputes that a charge's entry only implied, and gives their total. */
export function retract(books: Books, kind: 'refunds' | 'disputes', charge: Charge): number {
  const table = tableOf(books, kind);
  let total = 0;
  for (const row of table.by('charge', charge.id)) {
    if (!books.db.stand_ins.get(row.id)) continue;
    table.delete(row);
    unpost(books, row.id);
    forgetEvents(books, row.id);
    total += row.amount;
  }
  return total;
}

/** Gives the intent that came with a charge the id that a later entry chose for it. */
export function renameIntent(books: Books, charge: Charge, wanted: string | undefined): PaymentIntent {
  const { db } = books;
  if (!db.stand_ins.get(charge.payment_intent ?? '')) {
    throw new InputError({
      cause: `the payment intent of ${charge.id} is ${charge.payment_intent}`,
      remedy: 'Make the charge\'s "payment_intent" and the intent\'s "latest_charge" agree.',
    });
  }
  const implied = find(books, 'payment_intents', charge.payment_intent as string);
  const id = wanted ?? implied.id;
  forgetEvents(books, implied.id);
  change(books, 'charges', charge, { payment_intent: id });
  for (const kind of ['refunds', 'disputes'] as const) {
    for (const row of tableOf(books, kind).by('charge', charge.id)) change(books, kind, row, { payment_intent: id });
  }
  return db.payment_intents.update(implied, { id, client_secret: implied.client_secret?.replace(implied.id, id) });
}

function forgetEvents({ db }: Books, object: string): void {
  for (const event of db.events.by('record', object)) db.events.delete(event);
}
