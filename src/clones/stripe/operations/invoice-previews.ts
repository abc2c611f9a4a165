import * as z from 'zod';
import type { Fields } from '../../../model/json.js';
import { Reply } from '../../../world/exchange.js';
import { endpoint, type StripeOperation } from '../api/endpoint.js';
import { invalid, missing } from '../api/errors.js';
import { respond } from '../api/expand.js';
import * as param from '../api/params.js';
import { createCustomer } from '../billing/customers.js';
import { pendingItems } from '../billing/invoice-items.js';
import { createDraft } from '../billing/invoices.js';
import { draftFor, waitingItems } from '../billing/subscription-billing.js';
import { cancelSubscription, hasEnded, updateSubscription } from '../billing/subscription-changes.js';
import { createSubscription } from '../billing/subscriptions.js';
import { startNextPeriod } from '../billing/test-clocks.js';
import { at, type Books, find, scratchCopy, timeOf } from '../records/books.js';
import type { Customer, Invoice, Subscription } from '../records/types.js';
import { automaticTax, discountParameters, discountsIn } from './billing-parameters.js';
import { addItem, itemTerms } from './invoice-items.js';
import { applyDiscounts } from './invoices.js';
import { anchorChange, itemChanges, scheduleTerms } from './subscriptions.js';

const details = () => ({
  ...scheduleTerms(),
  billing_cycle_anchor: anchorChange(),
  cancel_now: param.flag(),
  items: itemChanges(),
  proration_date: param.timestamp(),
});

const terms = () => ({
  ...discountParameters(),
  automatic_tax: automaticTax(),
  customer: param.word(),
  invoice_items: z.array(param.fields({ ...itemTerms(), currency: param.currency() })),
  subscription: param.word(),
  subscription_details: param.fields(details()),
});

type Terms = param.Values<ReturnType<typeof terms>>;

/** The changes are really made, on a copy of the books, so a preview cannot differ from what would be billed. */
function preview(realBooks: Books, input: Terms, expanded: readonly string[]): Reply {
  const copy = scratchCopy(realBooks);
  const subscription = input.subscription ? find(copy, 'subscriptions', input.subscription, 'subscription') : undefined;
  const id = subscription?.customer ?? input.customer;
  if (!id && !input.subscription_details?.items && !input.invoice_items) throw missing('customer');
  const customer = id ? find(copy, 'customers', id, 'customer') : createCustomer(copy, {});
  const books = timeOf(copy, customer);
  for (const item of input.invoice_items ?? []) addItem(books, customer, item);
  const invoice = nextInvoice(books, customer, subscription, input);
  const asDraft = {
    status: 'draft',
    billing_reason: 'upcoming',
    number: null,
    hosted_invoice_url: null,
    invoice_pdf: null,
  };
  const shown = { ...invoice, ...asDraft, id: `upcoming_${invoice.id}`, paid: false, payment_intent: null };
  return Reply.json(200, respond({ ...books, call: realBooks.call }, shown, expanded));
}

function nextInvoice(books: Books, customer: Customer, named: Subscription | undefined, input: Terms): Invoice {
  const { cancel_now, billing_cycle_anchor, ...changes } = input.subscription_details ?? {};
  const update = { ...changes, discounts: discountsIn(input), payment_behavior: 'default_incomplete' as const };
  const latestOf = ({ latest_invoice }: Subscription): Invoice => find(books, 'invoices', latest_invoice ?? '');
  if (!named && changes.items) return latestOf(createSubscription(books, customer, update));
  const subscription = named ?? soonestToRenew(books, customer);
  if (!subscription) return applyDiscounts(books, oneOffInvoice(books, customer), update.discounts);
  if (hasEnded(subscription)) throw nothingUpcoming(customer);
  const changed = cancel_now
    ? cancelSubscription(books, subscription, { invoice_now: true, prorate: changes.proration_behavior !== 'none' })
    : updateSubscription(books, subscription, { ...update, billing_cycle_anchor });
  if (changed.latest_invoice !== subscription.latest_invoice) return latestOf(changed);
  const then = at(books, changed.current_period_end);
  const isEnding = cancel_now || (changed.cancel_at ?? Infinity) <= changed.current_period_end;
  if (!isEnding) return startNextPeriod(then, changed);
  if (waitingItems(books, changed).length === 0) throw nothingUpcoming(customer);
  return draftFor(then, changed, { reason: 'upcoming', withPeriod: false });
}

function soonestToRenew(books: Books, customer: Customer): Subscription | undefined {
  const running = books.db.subscriptions.by('customer', customer.id).filter((row) => !hasEnded(row));
  return running.sort((a, b) => a.current_period_end - b.current_period_end)[0];
}

function oneOffInvoice(books: Books, customer: Customer): Invoice {
  const [first] = pendingItems(books, customer.id, () => true);
  if (!first) throw nothingUpcoming(customer);
  const { currency } = first;
  return createDraft(books, customer, {
    currency,
    items: pendingItems(books, customer.id, (item) => item.currency === currency),
  });
}

function nothingUpcoming({ id }: Customer): Error {
  return invalid(`No upcoming invoices for customer: ${id}`, { code: 'invoice_upcoming_none' }, 404);
}

export const invoicePreviewOperations: StripeOperation[] = [
  endpoint({
    name: 'invoices.createPreview',
    tool: 'preview_invoice',
    summary: "Preview a customer's next invoice, with or without changes to a subscription",
    route: 'POST /v1/invoices/create_preview',
    writes: false,
    optional: terms,
    handle: (input, books, expanded) => preview(books, input, expanded),
  }),
  endpoint({
    name: 'invoices.retrieveUpcoming',
    tool: 'minor',
    summary: 'Preview the next invoice, as older API versions do',
    route: 'GET /v1/invoices/upcoming',
    optional: () => ({
      ...terms(),
      ...Object.fromEntries(Object.entries(details()).map(([name, schema]) => [`subscription_${name}`, schema])),
    }),
    handle(input, books, expanded) {
      const flattened = Object.entries(input as Fields).filter(([name]) => /^subscription_(?!details)/.test(name));
      const nested = Object.fromEntries(flattened.map(([name, value]) => [name.slice('subscription_'.length), value]));
      return preview(books, { ...input, subscription_details: { ...nested, ...input.subscription_details } }, expanded);
    },
  }),
];
