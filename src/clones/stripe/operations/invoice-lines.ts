import * as z from 'zod';
import { Gap } from '../../../world/exchange.js';
import { Resource, type StripeOperation } from '../api/endpoint.js';
import { invalid, notFound } from '../api/errors.js';
import { pageOfItems, paging } from '../api/lists.js';
import * as param from '../api/params.js';
import { checkDraft, setLines, syncItem } from '../billing/invoices.js';
import { type Books, change, find, timeOf } from '../records/books.js';
import { type MetadataChanges, mergeMetadata } from '../records/metadata.js';
import type { Invoice, InvoiceLine } from '../records/types.js';
import { addItem, changeItem, deleteItem, type ItemTerms, lineTerms } from './invoice-items.js';

const invoices = new Resource('invoices', 'invoices');

function findLine(books: Books, invoice: Invoice, id: string): InvoiceLine {
  const line = find(books, 'invoices', invoice.id).lines.data.find((candidate) => candidate.id === id);
  if (!line) throw notFound('line_items', id);
  return line;
}

/** Puts these lines, or none, in the place of one that no invoice item stands behind. */
function replaceLine(books: Books, { id }: Invoice, old: InvoiceLine, ...replacement: InvoiceLine[]): void {
  const invoice = find(books, 'invoices', id);
  setLines(
    books,
    invoice,
    invoice.lines.data.flatMap((line) => (line.id === old.id ? replacement : [line])),
  );
}

function changeLine(books: Books, invoice: Invoice, id: string, terms: ItemTerms): void {
  const line = findLine(books, invoice, id);
  if (line.invoice_item) {
    changeItem(books, find(books, 'invoice_items', line.invoice_item), terms);
    return;
  }
  const { description = line.description, metadata, ...amounts } = terms;
  if (Object.keys(amounts).length > 0) throw new Gap("changing the amount of a subscription's invoice line");
  replaceLine(books, invoice, line, { ...line, description, metadata: mergeMetadata(line.metadata, metadata) });
}

/** Runs one change for each of the lines sent to a draft. */
function editLines<Line>(
  books: Books,
  invoice: Invoice,
  input: { lines: Line[]; invoice_metadata?: MetadataChanges },
  edit: (line: Line) => void,
): Invoice {
  checkDraft(invoice);
  for (const line of input.lines) edit(line);
  return change(books, 'invoices', invoice, { metadata: input.invoice_metadata }, 'invoice.updated');
}

function adopt(books: Books, invoice: Invoice, id: string, terms: ItemTerms): void {
  const item = find(books, 'invoice_items', id, 'invoice_item');
  if (item.invoice || item.customer !== invoice.customer || item.currency !== invoice.currency) {
    throw invalid(`The invoice item ${id} must be pending, for the invoice's customer and in its currency.`, {
      param: 'invoice_item',
    });
  }
  changeItem(books, change(books, 'invoice_items', item, { invoice: invoice.id }), terms);
}

const invoiceMetadata = () => ({ invoice_metadata: param.metadata() });

export const invoiceLineOperations: StripeOperation[] = [
  invoices.on('listLineItems', 'GET /lines', {
    tool: 'list_invoice_lines',
    summary: "List an invoice's lines",
    optional: paging,
    handle: ({ lines }, page) => pageOfItems(lines.data, page, lines.url),
  }),
  invoices.on('addLines', 'POST /add_lines', {
    tool: 'minor',
    summary: 'Add lines to a draft invoice',
    required: () => ({ lines: z.array(param.fields({ ...lineTerms(), invoice_item: param.word() })) }),
    optional: invoiceMetadata,
    handle: (invoice, input, books) =>
      editLines(books, invoice, input, ({ invoice_item, ...terms }) => {
        if (invoice_item) adopt(books, invoice, invoice_item, terms);
        else
          addItem(timeOf(books, invoice), find(books, 'customers', invoice.customer), {
            ...terms,
            invoice: invoice.id,
          });
      }),
  }),
  invoices.on('updateLines', 'POST /update_lines', {
    tool: 'minor',
    summary: "Change a draft invoice's lines",
    required: () => ({ lines: z.array(param.fields(lineTerms(), { id: param.word() })) }),
    optional: invoiceMetadata,
    handle: (invoice, input, books) =>
      editLines(books, invoice, input, ({ id, ...terms }) => changeLine(books, invoice, id, terms)),
  }),
  invoices.on('updateLineItem', 'POST /lines/{line}', {
    tool: 'minor',
    summary: 'Change one line of a draft invoice',
    required: () => ({ line: param.word() }),
    optional: lineTerms,
    handle(invoice, { line, ...terms }, books) {
      checkDraft(invoice);
      changeLine(books, invoice, line, terms);
      return findLine(books, invoice, line);
    },
  }),
  invoices.on('removeLines', 'POST /remove_lines', {
    tool: 'minor',
    summary: 'Remove lines from a draft invoice',
    required: () => ({
      lines: z.array(param.fields({}, { id: param.word(), behavior: z.enum(['delete', 'unassign']) })),
    }),
    optional: invoiceMetadata,
    handle: (invoice, input, books) =>
      editLines(books, invoice, input, ({ id, behavior }) => {
        const line = findLine(books, invoice, id);
        const item = books.db.invoice_items.get(line.invoice_item ?? '');
        if (!item) replaceLine(books, invoice, line);
        else if (behavior === 'delete') deleteItem(books, item);
        else syncItem(books, invoice.id, change(books, 'invoice_items', item, { invoice: null }).id);
      }),
  }),
];
