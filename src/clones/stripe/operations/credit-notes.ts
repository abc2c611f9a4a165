import * as z from 'zod';
import { endpoint, Resource, type StripeOperation } from '../api/endpoint.js';
import { pageOfItems, paging } from '../api/lists.js';
import * as param from '../api/params.js';
import { createCreditNote, voidCreditNote } from '../billing/credit-notes.js';
import { type Books, change, find, scratchCopy, timeOf } from '../records/books.js';
import type { CreditNote } from '../records/types.js';

const creditNotes = new Resource('credit_notes', 'creditNotes');

export const creditTerms = () => ({
  amount: param.positive(),
  credit_amount: param.natural(),
  memo: param.text(),
  metadata: param.metadata(),
  out_of_band_amount: param.natural(),
  reason: z.enum(['duplicate', 'fraudulent', 'order_change', 'product_unsatisfactory']),
  refund_amount: param.natural(),
});

const terms = () => ({
  ...creditTerms(),
  effective_at: param.timestamp(),
  // Stripe sends no email from a sandbox, whichever is chosen.
  email_type: z.enum(['credit_note', 'none']),
  lines: z.array(
    param.fields(
      {
        amount: param.signed(),
        description: param.word(),
        invoice_line_item: param.word(),
        metadata: param.metadata(),
        quantity: param.natural(),
        unit_amount: param.signed(),
      },
      { type: z.enum(['custom_line_item', 'invoice_line_item']) },
    ),
  ),
  refund: param.word(),
  refunds: z.array(
    param.fields({ amount_refunded: param.positive(), type: z.enum(['refund']) }, { refund: param.word() }),
  ),
});

const invoiceId = () => ({ invoice: param.word() });

function issue(books: Books, input: param.Values<ReturnType<typeof terms>> & { invoice: string }): CreditNote {
  const invoice = find(books, 'invoices', input.invoice, 'invoice');
  const refunds = input.refund ? [{ refund: input.refund }] : input.refunds;
  return createCreditNote(timeOf(books, invoice), invoice, { ...input, refunds });
}

export const creditNoteOperations: StripeOperation[] = [
  creditNotes.create({ required: invoiceId, optional: terms, handle: (input, books) => issue(books, input) }),
  endpoint({
    name: 'creditNotes.preview',
    tool: 'preview_credit_note',
    summary: 'Preview a credit note',
    route: 'GET /v1/credit_notes/preview',
    required: invoiceId,
    optional: terms,
    handle: (input, books) => ({
      ...issue(scratchCopy(books), input),
      customer_balance_transaction: null,
      refund: null,
      refunds: [],
    }),
  }),
  endpoint({
    name: 'creditNotes.listPreviewLineItems',
    tool: 'minor',
    summary: "Preview a credit note's lines",
    route: 'GET /v1/credit_notes/preview/lines',
    required: invoiceId,
    optional: () => ({ ...terms(), limit: param.positive() }),
    handle: (input, books) =>
      pageOfItems(issue(scratchCopy(books), input).lines.data, input, '/v1/credit_notes/preview/lines'),
  }),
  creditNotes.retrieve(),
  creditNotes.update({
    optional: () => ({ memo: param.text(), metadata: param.metadata() }),
    handle: (note, changes, books) => change(books, 'credit_notes', note, changes, 'credit_note.updated'),
  }),
  creditNotes.list({ optional: () => ({ customer: param.word(), invoice: param.word() }) }),
  creditNotes.on('listLineItems', 'GET /lines', {
    tool: 'minor',
    summary: "List a credit note's lines",
    optional: paging,
    handle: ({ lines }, page) => pageOfItems(lines.data, page, lines.url),
  }),
  creditNotes.on('voidCreditNote', 'POST /void', {
    tool: 'void_credit_note',
    summary: 'Void a credit note',
    handle: (note, _, books) => voidCreditNote(books, note),
  }),
];
