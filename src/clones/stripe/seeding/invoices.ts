import * as z from 'zod';
import { InputError } from '../../../model/errors.js';
import * as param from '../api/params.js';
import * as collection from '../billing/collection.js';
import { createCreditNote } from '../billing/credit-notes.js';
import { createCustomer } from '../billing/customers.js';
import { createDraft } from '../billing/invoices.js';
import { collectionMethod } from '../operations/billing-parameters.js';
import { creditTerms } from '../operations/credit-notes.js';
import { addItem, changeItem, type ItemTerms } from '../operations/invoice-items.js';
import { applyDiscounts, INVOICE_STATUSES } from '../operations/invoices.js';
import { behaviourOf, GENERIC_DECLINE } from '../payments/test-cards.js';
import { type Books, change, DAY, find } from '../records/books.js';
import type { Customer, Invoice } from '../records/types.js';
import { mentionedCard } from './account.js';
import { mentionedPrice } from './catalog.js';
import { type Entry, mentionedCustomer, needed, secondsOf, seeder } from './seeder.js';

const USUAL_DAYS_UNTIL_DUE = 30;

/** Charges an open invoice, with the outcome that the seed asks for whatever the card would do. */
export function settle(books: Books, invoice: Invoice, succeeds: boolean, charge?: string): Invoice {
  if (invoice.paid) return invoice;
  const card = mentionedCard(books, collection.defaultCard(books, invoice) ?? undefined, null);
  const decline = succeeds ? null : (behaviourOf(card.card).decline ?? GENERIC_DECLINE);
  return collection.attemptPayment(books, invoice, card.id, { isAuthenticated: true, charge: { id: charge, decline } });
}

const lineFields = () => ({
  amount: param.signed(),
  description: param.text(),
  price: param.word(),
  quantity: param.natural(),
  unit_amount: param.signed(),
});

function termsOf<Line extends ItemTerms>(books: Books, line: Line): Line {
  return { ...line, price: line.price && mentionedPrice(books, line.price).id };
}

const invoiceFields = () => ({
  customer: param.word(),
  subscription: param.word(),
  status: z.enum(INVOICE_STATUSES),
  lines: z.array(param.fields(lineFields())),
  total: param.natural(),
  amount_due: param.natural(),
  currency: param.currency(),
  collection_method: collectionMethod(),
  due_date: param.time(),
  days_until_due: param.natural(),
  coupon: param.word(),
  charge: param.word(),
  description: param.text(),
  footer: param.text(),
  number: param.word(),
});

type InvoiceEntry = Entry<ReturnType<typeof invoiceFields>>;

function customerOf(books: Books, entry: InvoiceEntry): Customer {
  const mention = entry.customer ?? books.db.subscriptions.get(entry.subscription ?? '')?.customer;
  return mention ? mentionedCustomer(books, mention) : createCustomer(books, {});
}

function addInvoice(books: Books, entry: InvoiceEntry): void {
  const { id, currency, description, footer, number, metadata, status = 'open' } = entry;
  const customer = customerOf(books, entry);
  const hasDueDate = (entry.due_date ?? entry.days_until_due) !== undefined;
  const {
    collection_method = hasDueDate ? 'send_invoice' : 'charge_automatically',
    days_until_due = USUAL_DAYS_UNTIL_DUE,
  } = entry;
  const draft = createDraft(books, customer, {
    id,
    currency,
    description,
    footer,
    number,
    metadata,
    collection_method,
    due_date:
      collection_method === 'send_invoice'
        ? (secondsOf(books, entry.due_date) ?? books.now + days_until_due * DAY)
        : null,
    subscription: entry.subscription ? find(books, 'subscriptions', entry.subscription, 'subscription') : undefined,
  });
  const amount = entry.total ?? entry.amount_due;
  const isEmptyDraft = status === 'draft' && amount === undefined;
  const lines = entry.lines ?? (isEmptyDraft ? [] : [{ amount: needed(amount, 'total'), description }]);
  for (const line of lines) addItem(books, customer, { ...termsOf(books, line), invoice: draft.id });
  const invoice = applyDiscounts(
    books,
    find(books, 'invoices', draft.id),
    entry.coupon ? [{ coupon: entry.coupon }] : undefined,
  );
  if (entry.total !== undefined && entry.total !== invoice.total) {
    throw new InputError({
      cause: `the invoice comes to ${invoice.total}, not ${entry.total}`,
      remedy: 'Give "lines" and leave "total" out.',
    });
  }
  advance(books, invoice, { ...entry, status });
}

function advance(
  books: Books,
  invoice: Invoice,
  { status = invoice.status ?? 'draft', charge }: { status?: string; charge?: string },
): void {
  if (status === invoice.status) return;
  const open = invoice.status === 'draft' ? collection.finalize(books, invoice) : invoice;
  if (open.status === 'open') {
    if (status === 'paid') settle(books, open, true, charge);
    if (status === 'void') collection.voidInvoice(books, open);
    if (status === 'uncollectible') collection.markUncollectible(books, open);
  }
  const reached = find(books, 'invoices', invoice.id).status;
  if (reached === status) return;
  throw new InputError({
    cause: `${invoice.id} is ${reached}, and cannot become ${status}`,
    remedy:
      "Seed another invoice. One that the customer's credit covers, or under the minimum charge, is paid at once.",
  });
}

export const invoiceSeeder = seeder('invoices', {
  fields: invoiceFields,
  add: (entry, books) => addInvoice(books, entry),
  plain: ['description', 'footer', 'number'],
  revised: ['status', 'due_date'],
  revise(invoice, entry, books) {
    const due_date = secondsOf(books, entry.due_date);
    const collection_method = due_date === undefined ? undefined : 'send_invoice';
    advance(books, change(books, 'invoices', invoice, { due_date, collection_method }), entry);
  },
});

export const invoiceItemSeeder = seeder('invoice_items', {
  fields: () => ({
    ...lineFields(),
    customer: param.word(),
    currency: param.currency(),
    invoice: param.word(),
    subscription: param.word(),
  }),
  add(entry, books) {
    const customer = entry.customer ?? books.db.invoices.get(entry.invoice ?? '')?.customer;
    addItem(books, mentionedCustomer(books, needed(customer, 'customer')), termsOf(books, entry));
  },
  plain: [],
  revised: ['amount', 'description', 'quantity', 'unit_amount'],
  revise: (item, { id, customer, currency, invoice, subscription, ...terms }, books) => changeItem(books, item, terms),
});

export const creditNoteSeeder = seeder('credit_notes', {
  fields: () => ({ ...creditTerms(), invoice: param.word() }),
  add: (entry, books) =>
    createCreditNote(books, find(books, 'invoices', needed(entry.invoice, 'invoice'), 'invoice'), entry),
  plain: ['memo', 'reason'],
});
