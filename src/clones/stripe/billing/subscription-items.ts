import { Gap } from '../../../world/exchange.js';
import { checkExclusive, invalid, missing } from '../api/errors.js';
import { type Books, listOf, newId } from '../records/books.js';
import { type MetadataChanges, mergeMetadata } from '../records/metadata.js';
import { sum } from '../records/money.js';
import type { Price, Subscription, SubscriptionItem } from '../records/types.js';
import { amountFor, checkPriceType, choosePrice, type PriceChoice, planOf } from './catalog.js';
import { type Cycle, isSameCycle, type Period } from './periods.js';

const MOST_ITEMS = 20;

export interface ItemChange extends PriceChoice {
  id?: string;
  /** What older API versions call the price. */
  plan?: string;
  quantity?: number;
  deleted?: boolean;
  metadata?: MetadataChanges;
}

export function newItem(
  books: Books,
  subscription: string,
  price: Price,
  quantity = 1,
  id = newId(books, 'si', 14),
): SubscriptionItem {
  return {
    id,
    object: 'subscription_item',
    billing_thresholds: null,
    created: books.now,
    current_period_end: books.now,
    current_period_start: books.now,
    current_trial: null,
    discounts: [],
    metadata: {},
    plan: planOf(price),
    price,
    quantity,
    subscription,
    tax_rates: [],
  };
}

/** A change without an `id` adds an item, and does not replace one. That trap is Stripe's too. */
export function changeItems(
  books: Books,
  subscription: string,
  current: SubscriptionItem[],
  changes: ItemChange[],
): SubscriptionItem[] {
  const items = new Map(current.map((item) => [item.id, item]));
  for (const [position, wanted] of changes.entries()) {
    const parameter = `items[${position}]`;
    const before = wanted.id === undefined ? undefined : items.get(wanted.id);
    if (wanted.id && !before) {
      throw invalid(`Subscription ${subscription} has no item with the ID ${wanted.id}.`, {
        code: 'resource_missing',
        param: `${parameter}[id]`,
      });
    }
    if (wanted.deleted) {
      if (!before) throw missing(`${parameter}[id]`);
      items.delete(before.id);
      continue;
    }
    const after = changedItem(books, subscription, before, wanted, `${parameter}[price]`);
    items.set(after.id, { ...after, metadata: mergeMetadata(before?.metadata, wanted.metadata) });
  }
  return checkItems([...items.values()]);
}

function changedItem(
  books: Books,
  subscription: string,
  before: SubscriptionItem | undefined,
  wanted: ItemChange,
  parameter: string,
): SubscriptionItem {
  checkExclusive({ plan: wanted.plan, price: wanted.price });
  const id = wanted.price ?? wanted.plan;
  // An item may keep a price that has since been archived.
  const price =
    id === before?.price.id && !wanted.price_data ? undefined : choosePrice(books, { ...wanted, price: id }, parameter);
  if (!price) {
    if (!before) throw missing(parameter);
    return { ...before, quantity: wanted.quantity ?? before.quantity };
  }
  checkPriceType(price, 'recurring', parameter);
  // A new price starts at a quantity of one.
  return { ...newItem(books, subscription, price, wanted.quantity, before?.id), created: before?.created ?? books.now };
}

export function checkItems(items: SubscriptionItem[]): SubscriptionItem[] {
  const [first] = items;
  if (!first)
    throw invalid('A subscription must have at least one active plan. To cancel it, use the cancel endpoint.', {
      param: 'items',
    });
  if (items.length > MOST_ITEMS)
    throw invalid(`A subscription can have at most ${MOST_ITEMS} items.`, { param: 'items' });
  for (const [position, { price, plan }] of items.entries()) {
    if (items.findIndex((other) => other.price.id === price.id) < position) {
      throw invalid(`Cannot add multiple subscription items with the same plan: ${price.id}`, { param: 'items' });
    }
    if (price.currency !== first.price.currency)
      throw invalid('All prices on a subscription must have the same currency.', { param: 'items' });
    if (!isSameCycle(plan, first.plan)) throw new Gap('subscriptions whose items have different intervals');
  }
  return items;
}

export function cycleOf(items: SubscriptionItem[]): Cycle {
  return (items[0] as SubscriptionItem).plan;
}

export function recurringAmount(items: SubscriptionItem[]): number {
  return sum(items.map(({ price, quantity }) => amountFor(price, quantity)));
}

export function periodOf(subscription: Subscription): Period {
  return { start: subscription.current_period_start, end: subscription.current_period_end };
}

type ItemFields = Pick<
  Subscription,
  'items' | 'item_details' | 'plan' | 'quantity' | 'prices' | 'current_period_start' | 'current_period_end'
>;

/** The fields of a subscription that follow from its items and its period. */
export function itemFieldsOf(subscription: string, items: SubscriptionItem[], { start, end }: Period): ItemFields {
  const period = { current_period_start: start, current_period_end: end };
  const only = items.length === 1 ? items[0] : undefined;
  const isPlain = only && Object.keys(only.metadata).length === 0;
  return {
    ...period,
    items: listOf(
      items.map((item) => ({ ...item, ...period })),
      `/v1/subscription_items?subscription=${subscription}`,
    ),
    item_details: isPlain ? null : items.map(({ quantity, metadata }) => ({ quantity, metadata })),
    plan: only?.plan ?? null,
    prices: items.map(({ price }) => price.id),
    quantity: only?.quantity ?? null,
  };
}
