import { Gap } from '../../../world/exchange.js';
import { type ApiError, cardRefusal, invalid } from '../api/errors.js';
import { type Books, change, DAY, find } from '../records/books.js';
import { emit } from '../records/events.js';
import { formatMoney, sum } from '../records/money.js';
import type { Discount, Invoice, InvoiceItem, Subscription, SubscriptionItem } from '../records/types.js';
import { amountFor, productName } from './catalog.js';
import { attemptPayment, defaultCard, finalize } from './collection.js';
import { discountsOf, reductionsOf } from './discounts.js';
import { type Billable, createInvoiceItem, lineOf, pendingItems } from './invoice-items.js';
import { createDraft } from './invoices.js';
import { formatDay, type Period, periodAt } from './periods.js';
import { cycleOf, periodOf } from './subscription-items.js';

export const PAYMENT_BEHAVIORS = [
  'allow_incomplete',
  'default_incomplete',
  'error_if_incomplete',
  'pending_if_incomplete',
] as const;
export const PRORATION_BEHAVIORS = ['always_invoice', 'create_prorations', 'none'] as const;

export type PaymentBehavior = (typeof PAYMENT_BEHAVIORS)[number];
export type ProrationBehavior = (typeof PRORATION_BEHAVIORS)[number];

/** The end of what the current period's invoice covers. */
export function coveredUntil({ cancel_at, current_period_end }: Subscription): number {
  return Math.min(cancel_at ?? Infinity, current_period_end);
}

/** How much of one whole billing period `span` is, to the second. */
function shareOf(subscription: Subscription, span: Period): number {
  const current = periodOf(subscription);
  const aligned = periodAt(subscription.billing_cycle_anchor, cycleOf(subscription.items.data), current.start);
  // A first period that only leads up to the anchor is part of a whole one.
  const whole = aligned.start === current.start ? current : aligned;
  return (span.end - span.start) / (whole.end - whole.start);
}

function billableOf(
  { id, price, quantity, subscription }: SubscriptionItem,
  period: Period,
  amount: number,
  description: string,
): Billable {
  return {
    amount,
    currency: price.currency,
    description,
    price,
    quantity,
    period,
    subscription,
    subscription_item: id,
  };
}

function nameOf(books: Books, { price, quantity }: SubscriptionItem): string {
  return `${quantity === 1 ? '' : `${quantity} × `}${productName(books, price)}`;
}

/** Leaves a pending credit for unused time, or charge for remaining time, on each of `items`. */
export function prorate(
  books: Books,
  subscription: Subscription,
  items: SubscriptionItem[],
  span: Period,
  kind: 'Unused' | 'Remaining',
): void {
  const all = subscription.items.data;
  const whole = all.map(({ price, quantity }) => ({ price, amount: amountFor(price, quantity) }));
  // Prorations are not discounted on the invoice, so they start from the discounted price.
  const holder = (kind === 'Unused' && invoiceFor(books, subscription)) || subscription;
  const reductions = reductionsOf(
    whole,
    discountsOf(books, holder).map(({ coupon }) => coupon),
  );
  const customer = find(books, 'customers', subscription.customer);
  for (const [position, item] of all.entries()) {
    const net = (whole[position]?.amount ?? 0) - sum(reductions[position] ?? []);
    const amount = Math.round(net * shareOf(subscription, span));
    if (amount <= 0 || !items.some(({ id }) => id === item.id)) continue;
    const description = `${kind} time on ${nameOf(books, item)} after ${formatDay(span.start)}`;
    const billable = billableOf(item, span, kind === 'Unused' ? -amount : amount, description);
    createInvoiceItem(books, customer, { ...billable, proration: true });
  }
}

/** The invoice that billed these very items. In flexible mode a credit is of what was paid, whatever has changed since. */
function invoiceFor(books: Books, { id, billing_mode, items }: Subscription): Invoice | undefined {
  if (billing_mode.type !== 'flexible') return undefined;
  const invoices = books.db.invoices.by('subscription', id).reversed();
  const latest = invoices.find(({ lines }) => lines.data.some((line) => line.type === 'subscription'));
  const isBilled = ({ price, quantity }: SubscriptionItem): boolean | undefined =>
    latest?.lines.data.some(
      (line) => line.type === 'subscription' && line.price?.id === price.id && line.quantity === quantity,
    );
  return items.data.every(isBilled) ? latest : undefined;
}

function periodCharges(books: Books, subscription: Subscription): Billable[] {
  const span = { start: subscription.current_period_start, end: coveredUntil(subscription) };
  const share = shareOf(subscription, span);
  return subscription.items.data.map((item) => {
    const { price, plan, quantity } = item;
    if (subscription.status === 'trialing')
      return billableOf(item, span, 0, `Trial period for ${productName(books, price)}`);
    const amount = Math.round(amountFor(price, quantity) * share);
    if (share < 1) {
      const description = `Time on ${nameOf(books, item)} from ${formatDay(span.start)} until ${formatDay(span.end)}`;
      return { ...billableOf(item, span, amount, description), proration: true, discountable: true };
    }
    const every = plan.interval_count === 1 ? plan.interval : `every ${plan.interval_count} ${plan.interval}s`;
    const rate = price.unit_amount === null ? '' : ` (at ${formatMoney(price.unit_amount, price.currency)} / ${every})`;
    return billableOf(item, span, amount, `${quantity} × ${productName(books, price)}${rate}`);
  });
}

/** What the subscription's next invoice takes in: its own pending items, and those of no subscription. */
export function waitingItems(books: Books, { id, customer, currency }: Subscription): InvoiceItem[] {
  return pendingItems(books, customer, (item) => item.currency === currency && (item.subscription ?? id) === id);
}

export interface Occasion {
  reason: NonNullable<Invoice['billing_reason']>;
  /** False to bill only the pending items. */
  withPeriod: boolean;
  /** The period that has just ended. */
  previous?: Period;
}

export function draftFor(books: Books, { id }: Subscription, { reason, withPeriod, previous }: Occasion): Invoice {
  const subscription = keepDiscounts(
    books,
    find(books, 'subscriptions', id),
    ({ end }) => (end ?? Infinity) > books.now,
  );
  const { metadata, days_until_due, collection_method, currency, discounts } = subscription;
  const charges = withPeriod ? periodCharges(books, subscription) : [];
  const draft = createDraft(books, find(books, 'customers', subscription.customer), {
    subscription,
    collection_method,
    currency,
    discounts,
    auto_advance: subscription.status !== 'unpaid' && subscription.pause_collection?.behavior !== 'keep_as_draft',
    billing_reason: reason,
    due_date: days_until_due === null ? null : books.now + days_until_due * DAY,
    items: waitingItems(books, subscription),
    lines: charges.map((billable) => ({ ...lineOf(books, billable, null), metadata })),
    period: previous,
  });
  const isUsed = ({ id: used }: Discount): boolean =>
    draft.total_discount_amounts?.some(({ discount, amount }) => discount === used && amount > 0) ?? false;
  keepDiscounts(books, subscription, (discount) => discount.coupon.duration !== 'once' || !isUsed(discount));
  return draft;
}

export function discountFields(discounts: Discount[]): Pick<Subscription, 'discounts' | 'discount' | 'coupons'> {
  return {
    discounts: discounts.map(({ id }) => id),
    discount: discounts[0] ?? null,
    coupons: discounts.map(({ coupon }) => coupon.id),
  };
}

export function keepDiscounts(
  books: Books,
  subscription: Subscription,
  keeps: (discount: Discount) => boolean,
): Subscription {
  const discounts = discountsOf(books, subscription);
  if (discounts.every(keeps)) return subscription;
  for (const discount of discounts) if (!keeps(discount)) emit(books, 'customer.discount.deleted', discount);
  return change(books, 'subscriptions', subscription, discountFields(discounts.filter(keeps)));
}

export interface Collecting {
  payment_behavior?: PaymentBehavior;
  off_session?: boolean;
}

/** Collects an invoice that a request has just caused. One that is to be emailed stays a draft for an hour. */
export function collectNow(
  books: Books,
  draft: Invoice,
  { payment_behavior: behavior, off_session }: Collecting,
): Invoice {
  if (draft.collection_method === 'send_invoice' || !draft.auto_advance) return draft;
  const invoice = finalize(books, draft);
  if (invoice.paid || behavior === 'default_incomplete') return invoice;
  const card = defaultCard(books, invoice);
  if (!card) {
    throw invalid(
      'This customer has no attached payment source or default payment method. Please consider adding a default payment method.',
      { code: 'resource_missing' },
    );
  }
  const attempted = attemptPayment(books, invoice, card, { offSession: off_session });
  if (attempted.paid || behavior === undefined || behavior === 'allow_incomplete') return attempted;
  if (behavior === 'pending_if_incomplete') throw new Gap('pending updates to a subscription whose payment fails');
  const declined = find(books, 'payment_intents', invoice.payment_intent ?? '').last_payment_error as ApiError | null;
  if (declined)
    throw cardRefusal({ code: declined.code, decline_code: declined.decline_code, message: declined.message });
  throw cardRefusal({
    code: 'subscription_payment_intent_requires_action',
    message: 'Payment for this subscription requires additional user action before it can be completed successfully.',
  });
}

/** Whether a subscription has to wait for this invoice. */
export function isOwed(invoice: Invoice): boolean {
  return invoice.status === 'open' && invoice.collection_method === 'charge_automatically';
}

export function remainderOf(subscription: Subscription, from: number): Period {
  const { start, end } = periodOf(subscription);
  if (from < start || from > end)
    throw invalid("`proration_date` must be within the subscription's current period.", { param: 'proration_date' });
  return { start: from, end: coveredUntil(subscription) };
}
