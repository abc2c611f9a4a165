import { invalid, missing } from '../api/errors.js';
import { amountFor, choosePrice, type PriceChoice, productName } from '../billing/catalog.js';
import { reductionsOf } from '../billing/discounts.js';
import { type Books, newId } from '../records/books.js';
import { type MetadataChanges, newMetadata } from '../records/metadata.js';
import { sum } from '../records/money.js';
import type { Coupon, LineItem } from '../records/types.js';

export interface LineItemInput extends PriceChoice {
  quantity?: number;
  adjustable_quantity?: { enabled: boolean; minimum?: number; maximum?: number };
  metadata?: MetadataChanges;
}

export function lineItemsFrom(books: Books, inputs: LineItemInput[]): LineItem[] {
  const items = inputs.map((input, position): LineItem => {
    const parameter = `line_items[${position}]`;
    const price = choosePrice(books, input, `${parameter}[price]`);
    if (!price) throw missing(parameter, 'You must provide one of `price` or `price_data` for each line item.');
    const { quantity, adjustable_quantity: adjustable } = input;
    if (quantity === undefined)
      throw missing(`${parameter}[quantity]`, `Quantity is required. Add \`quantity\` to \`${parameter}\``);
    const amount = amountFor(price, quantity);
    return {
      id: newId(books, 'li'),
      object: 'item',
      adjustable_quantity: adjustable ? { minimum: null, maximum: null, ...adjustable } : null,
      amount_discount: 0,
      amount_subtotal: amount,
      amount_tax: 0,
      amount_total: amount,
      currency: price.currency,
      description: productName(books, price),
      metadata: newMetadata(input.metadata),
      price,
      quantity,
    };
  });
  if (new Set(items.map(({ currency }) => currency)).size > 1) {
    throw invalid('All line items must have the same currency.', { param: 'line_items' });
  }
  return items;
}

export function discounted(items: LineItem[], coupons: Coupon[]): LineItem[] {
  const reductions = reductionsOf(
    items.map(({ amount_subtotal: amount, price }) => ({ amount, price })),
    coupons,
  );
  return items.map((item, position) => {
    const amount_discount = sum(reductions[position] ?? []);
    return { ...item, amount_discount, amount_total: item.amount_subtotal - amount_discount };
  });
}

export function isRecurring({ price }: LineItem): boolean {
  return price.recurring !== null;
}
