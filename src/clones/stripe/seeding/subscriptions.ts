import * as z from 'zod';
import { InputError } from '../../../model/errors.js';
import * as param from '../api/params.js';
import { checkPriceType } from '../billing/catalog.js';
import { defaultCard, finalize } from '../billing/collection.js';
import { createCustomer } from '../billing/customers.js';
import { redeem } from '../billing/discounts.js';
import { addCycles, type Cycle, type Period, periodAt } from '../billing/periods.js';
import { discountFields, draftFor } from '../billing/subscription-billing.js';
import { cancelSubscription, hasEnded, updateSubscription } from '../billing/subscription-changes.js';
import {
  checkItems,
  cycleOf,
  itemFieldsOf,
  newItem,
  periodOf,
  recurringAmount,
} from '../billing/subscription-items.js';
import { openSubscription } from '../billing/subscriptions.js';
import { RETRY_DAYS } from '../billing/test-clocks.js';
import { collectionMethod, trialSettings } from '../operations/billing-parameters.js';
import { feedback, pauseCollection, STATUSES } from '../operations/subscriptions.js';
import { at, type Books, change, DAY, find, newId, timeOf } from '../records/books.js';
import { emit } from '../records/events.js';
import type { Customer, Discount, Invoice, Subscription, SubscriptionItem } from '../records/types.js';
import { makeDefault, mentionedCard } from './account.js';
import { mentionedPrice } from './catalog.js';
import { settle } from './invoices.js';
import { type Entry, mentionedCustomer, secondsOf, seeder } from './seeder.js';

const USUAL_TRIAL_DAYS = 14;
const UNPAID = ['incomplete', 'incomplete_expired', 'past_due', 'unpaid'];

const subscriptionFields = () => ({
  customer: param.word(),
  status: z.enum(STATUSES),
  price: param.word(),
  quantity: param.natural(),
  items: z.array(param.fields({ id: param.word(), quantity: param.natural() }, { price: param.word() })).min(1),
  coupon: param.word(),
  current_period_start: param.time(),
  current_period_end: param.time(),
  trial_end: param.time(),
  trial_settings: trialSettings(),
  cancel_at_period_end: param.flag(),
  canceled_at: param.time(),
  cancellation_details: feedback(),
  pause_collection: pauseCollection(),
  collection_method: collectionMethod(),
  days_until_due: param.natural(),
  default_payment_method: param.word(),
  description: param.text(),
  earlier_invoices: param.natural().refine((count) => count <= 36, 'at most 36'),
});

type SubscriptionEntry = Entry<ReturnType<typeof subscriptionFields>>;

function itemsOf(books: Books, id: string, entry: SubscriptionEntry): SubscriptionItem[] {
  const wanted = entry.items ?? [{ id: undefined, price: entry.price, quantity: entry.quantity }];
  const items = wanted.map((item) => {
    const price = mentionedPrice(books, item.price, { interval: 'month' });
    checkPriceType(price, 'recurring', 'price');
    return newItem(books, id, price, item.quantity, item.id);
  });
  return checkItems(items);
}

function discountsOf(
  books: Books,
  id: string,
  customer: string,
  items: SubscriptionItem[],
  coupon: string | undefined,
): Discount[] {
  const purchase = { customer, currency: items[0]?.price.currency ?? '', amount: recurringAmount(items) };
  return redeem(books, coupon ? [{ coupon }] : [], purchase, { subscription: id });
}

interface Timeline {
  created: number;
  anchor: number;
  trialEnd: number | null;
  /** The periods that have an invoice, the current one last. */
  periods: Period[];
  /** When it was canceled, or else the present. */
  until: number;
}

/** Finds dates that agree with whichever ones the entry gives. `books.now` is its `created`, if it has one. */
function timelineOf(books: Books, entry: SubscriptionEntry, cycle: Cycle, present: number, status: string): Timeline {
  const [start, end, canceled] = [entry.current_period_start, entry.current_period_end, entry.canceled_at].map((time) =>
    secondsOf(books, time),
  );
  const until = canceled ?? present;
  const given = Math.min(books.now, until);
  const isOnTrial = status === 'trialing' || status === 'paused';
  const usualTrialEnd = status === 'paused' ? until : (end ?? until + USUAL_TRIAL_DAYS * DAY);
  const trialEnd = secondsOf(books, entry.trial_end) ?? (isOnTrial ? usualTrialEnd : null);
  if (trialEnd !== null && status !== 'canceled' && trialEnd > until !== (status === 'trialing')) {
    throw new InputError({
      cause: `this "trial_end" does not fit a subscription that is ${status}`,
      remedy: 'A trial ends in the future only while the status is "trialing".',
    });
  }
  if (trialEnd !== null && (isOnTrial || trialEnd > until)) {
    const created = Math.min(given, start ?? given, trialEnd - DAY);
    return { created, anchor: trialEnd, trialEnd, periods: [{ start: created, end: trialEnd }], until };
  }
  const anchor = start ?? end ?? trialEnd ?? given;
  const aligned = periodAt(anchor, cycle, start ?? (end === undefined ? until : end - 1));
  const periods = [{ start: aligned.start, end: end ?? aligned.end }];
  if ((end ?? Infinity) <= aligned.start) {
    throw new InputError({
      cause: 'the current period ends before it starts',
      remedy: 'Correct "current_period_end".',
    });
  }
  const { earlier_invoices: earlier = 0 } = entry;
  while (periods.length <= earlier) periods.unshift(periodAt(anchor, cycle, (periods[0] as Period).start - 1));
  const first = (periods[0] as Period).start;
  if ((periods.at(-1) as Period).start > until) {
    const latest = new Date(addCycles(until, cycle, 1) * 1000).toISOString();
    throw new InputError({
      cause: 'the current period has not begun',
      remedy: `Make "current_period_end" no later than ${latest}.`,
    });
  }
  return { created: Math.min(given, first, (trialEnd ?? Infinity) - DAY), anchor, trialEnd, periods, until };
}

/** A subscription that is being paid has a card, so that an upgrade can be charged. */
function cardFor(books: Books, customer: Customer, entry: SubscriptionEntry, status: string): string | undefined {
  if (entry.default_payment_method) return mentionedCard(books, entry.default_payment_method, customer.id).id;
  const needsNone = entry.collection_method === 'send_invoice' || status === 'trialing' || status === 'paused';
  if (needsNone || defaultCard(books, { customer: customer.id, default_payment_method: null })) return undefined;
  makeDefault(
    books,
    mentionedCard(books, UNPAID.includes(status) ? 'pm_card_chargeCustomerFail' : 'pm_card_visa', customer.id),
  );
  return undefined;
}

function addSubscription(entryBooks: Books, entry: SubscriptionEntry): void {
  const customer = entry.customer ? mentionedCustomer(entryBooks, entry.customer) : createCustomer(entryBooks, {});
  const present = timeOf(at(entryBooks, entryBooks.clock.seconds()), customer).now;
  const { id = newId(entryBooks, 'sub'), description, metadata, trial_settings, collection_method } = entry;
  const isTrial = (secondsOf(entryBooks, entry.trial_end) ?? 0) > present;
  const { status = entry.canceled_at ? 'canceled' : isTrial ? 'trialing' : 'active' } = entry;
  const items = itemsOf(entryBooks, id, entry);
  const { created, anchor, trialEnd, periods, until } = timelineOf(entryBooks, entry, cycleOf(items), present, status);
  const books = at(entryBooks, created);
  const discounts = discountsOf(books, id, customer.id, items, entry.coupon);
  const opened = openSubscription(
    books,
    customer,
    { id, items, discounts, anchor, trialEnd, period: periods[0] as Period },
    {
      description,
      metadata,
      trial_settings,
      collection_method,
      days_until_due: collection_method === 'send_invoice' ? (entry.days_until_due ?? 30) : undefined,
      default_payment_method: cardFor(books, customer, entry, status),
    },
  );
  emit(books, 'customer.subscription.created', opened);
  for (const period of periods) {
    bill(at(books, period.start), id, period, period !== periods.at(-1) || !UNPAID.includes(status));
  }
  setStatus(at(books, until), find(books, 'subscriptions', id), { ...entry, status });
}

function bill(books: Books, id: string, period: Period, isPaid: boolean): Invoice {
  const before = find(books, 'subscriptions', id);
  const isCurrent = before.current_period_start === period.start;
  const subscription = isCurrent
    ? before
    : change(books, 'subscriptions', before, itemFieldsOf(id, before.items.data, period));
  const reason = subscription.created === period.start ? 'subscription_create' : 'subscription_cycle';
  const draft = draftFor(books, subscription, { reason, withPeriod: true });
  const invoice = finalize(books, draft);
  if (isPaid || invoice.collection_method === 'charge_automatically') settle(books, invoice, isPaid);
  change(books, 'subscriptions', subscription, { latest_invoice: invoice.id });
  return find(books, 'invoices', invoice.id);
}

function setStatus(books: Books, subscription: Subscription, entry: SubscriptionEntry): void {
  const { status = subscription.status, cancel_at_period_end, pause_collection, cancellation_details } = entry;
  if (status === 'canceled' || status === 'incomplete_expired') {
    if (hasEnded(subscription)) return;
    const doomed = change(books, 'subscriptions', subscription, {
      status: status === 'canceled' ? undefined : 'incomplete',
    });
    cancelSubscription(books, doomed, { cancellation_details });
    return;
  }
  const ended = hasEnded(subscription) && { canceled_at: null, ended_at: null };
  const current = change(books, 'subscriptions', subscription, { status, ...ended }, 'customer.subscription.updated');
  if (status === 'past_due' || status === 'unpaid') markBehind(books, current);
  if ((cancel_at_period_end ?? pause_collection ?? cancellation_details) === undefined) return;
  updateSubscription(books, current, {
    cancel_at_period_end,
    pause_collection,
    cancellation_details,
    proration_behavior: 'none',
  });
}

function markBehind(books: Books, subscription: Subscription): void {
  const latest = find(books, 'invoices', subscription.latest_invoice ?? '');
  const invoice = latest.status === 'open' ? latest : bill(books, subscription.id, periodOf(subscription), false);
  if (invoice.status !== 'open') {
    throw new InputError({
      cause: `${subscription.id} owes nothing, so it cannot be ${subscription.status}`,
      remedy: 'Seed another subscription, to a price that is not free.',
    });
  }
  change(books, 'customers', { id: subscription.customer }, { delinquent: true });
  const isRetried = subscription.status === 'past_due' && invoice.collection_method === 'charge_automatically';
  change(books, 'invoices', invoice, {
    next_payment_attempt: isRetried ? books.now + (RETRY_DAYS[0] as number) * DAY : null,
  });
}

export const subscriptionSeeder = seeder('subscriptions', {
  fields: subscriptionFields,
  add: (entry, books) => addSubscription(books, entry),
  plain: ['description', 'trial_settings'],
  revised: [
    'status',
    'cancel_at_period_end',
    'pause_collection',
    'cancellation_details',
    'items',
    'price',
    'quantity',
    'coupon',
  ],
  revise(before, entry, books) {
    const { id, customer } = before;
    const [first] = before.items.data;
    const single = {
      id: first?.id,
      price: entry.price ?? first?.price.id ?? '',
      quantity: entry.quantity ?? first?.quantity,
    };
    const isRepriced = (entry.items ?? entry.price ?? entry.quantity) !== undefined;
    const items = isRepriced ? itemsOf(books, id, { items: entry.items ?? [single] }) : before.items.data;
    const discounts = entry.coupon ? discountFields(discountsOf(books, id, customer, items, entry.coupon)) : {};
    const repriced = change(books, 'subscriptions', before, {
      ...itemFieldsOf(id, items, periodOf(before)),
      ...discounts,
    });
    setStatus(timeOf(books, before), repriced, entry);
  },
});
