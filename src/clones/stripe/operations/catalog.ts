import * as z from 'zod';
import { Resource, type StripeOperation } from '../api/endpoint.js';
import { invalid } from '../api/errors.js';
import * as param from '../api/params.js';
import { searchEndpoint } from '../api/search.js';
import { claimLookupKey, createPrice, createProduct, planOf } from '../billing/catalog.js';
import { hasEnded } from '../billing/subscription-changes.js';
import { itemFieldsOf, periodOf } from '../billing/subscription-items.js';
import { type Books, change, find, remove } from '../records/books.js';
import type { Price } from '../records/types.js';
import { interval, priceTerms, recurring, taxBehavior } from './billing-parameters.js';

const products = new Resource('products', 'products');
const prices = new Resource('prices', 'prices');

export const productBasics = () => ({
  active: param.flag(),
  metadata: param.metadata(),
  statement_descriptor: param.statementDescriptor(),
  tax_code: param.text(),
  unit_label: param.text(),
});

export const productDetails = () => {
  const size = param.decimal();
  return {
    ...productBasics(),
    description: param.text(),
    images: param.unsettable(z.array(param.url()).max(8)).transform((images) => images ?? []),
    marketing_features: param
      .unsettable(z.array(param.fields({}, { name: param.word() })).max(15))
      .transform((features) => features ?? []),
    package_dimensions: param.unsettable(param.fields({}, { height: size, length: size, weight: size, width: size })),
    shippable: param.flag(),
    url: param.unsettable(param.url()),
  };
};

const priceLabels = () => ({
  active: param.flag(),
  lookup_key: param.text(),
  metadata: param.metadata(),
  nickname: param.text(),
  transfer_lookup_key: param.flag(),
});

export const priceDetails = () => ({
  ...priceTerms(),
  ...priceLabels(),
  billing_scheme: z.enum(['per_unit', 'tiered']),
  product: param.word(),
  recurring: param.fields(
    {
      interval_count: param.positive(),
      trial_period_days: param.natural(),
      usage_type: z.enum(['licensed', 'metered']),
    },
    { interval: interval() },
  ),
  tiers: z.array(
    param.fields(
      { flat_amount: param.natural(), unit_amount: param.natural() },
      { up_to: z.union([z.literal('inf'), param.positive()]) },
    ),
  ),
  tiers_mode: z.enum(['graduated', 'volume']),
  transform_quantity: param.fields({}, { divide_by: param.positive(), round: z.enum(['up', 'down']) }),
});

/** A subscription's items hold copies of their prices. */
function refreshSubscriptions(books: Books, price: Price): void {
  for (const subscription of books.db.subscriptions.by('price', price.id)) {
    if (hasEnded(subscription)) continue;
    const items = subscription.items.data.map((item) =>
      item.price.id === price.id ? { ...item, price, plan: planOf(price) } : item,
    );
    change(books, 'subscriptions', subscription, itemFieldsOf(subscription.id, items, periodOf(subscription)));
  }
}

export const catalogOperations: StripeOperation[] = [
  products.create({
    required: () => ({ name: param.word() }),
    optional: () => ({
      ...productDetails(),
      // Only an update may send an empty one.
      description: param.word(),
      id: param.word(),
      type: z.enum(['good', 'service']),
      default_price_data: param.fields(
        { ...priceTerms(), metadata: param.metadata(), recurring: recurring() },
        { currency: param.currency() },
      ),
    }),
    handle(input, books) {
      const product = createProduct(books, input);
      if (!input.default_price_data) return product;
      const price = createPrice(books, { ...input.default_price_data, product: product.id });
      return change(books, 'products', product, { default_price: price.id }, 'product.updated');
    },
  }),
  products.retrieve(),
  products.update({
    optional: () => ({ ...productDetails(), name: param.word(), default_price: param.text() }),
    handle(product, changes, books) {
      const price = changes.default_price && find(books, 'prices', changes.default_price, 'default_price');
      if (price && (price.product !== product.id || !price.active)) {
        throw invalid('The default price must be an active price of this product.', { param: 'default_price' });
      }
      return change(books, 'products', product, { ...changes, updated: books.now }, 'product.updated');
    },
  }),
  products.delete((product, books) => {
    if (books.db.prices.by('product', product.id).length > 0) {
      throw invalid('This product cannot be deleted because it has one or more user-created prices.');
    }
    return remove(books, 'products', product, 'product.deleted');
  }),
  products.list({
    optional: () => ({
      active: param.flag(),
      ids: z.array(param.word()),
      shippable: param.flag(),
      type: z.enum(['good', 'service']),
      url: param.word(),
    }),
    filters: ({ ids, ...indexed }) => indexed,
    test: (product, { ids }) => ids?.includes(product.id) ?? true,
  }),
  searchEndpoint(products, {
    active: 'token',
    description: 'string',
    name: 'string',
    shippable: 'token',
    url: 'string',
  }),
  prices.create({
    required: () => ({ currency: param.currency() }),
    optional: () => ({
      ...priceDetails(),
      product_data: param.fields({ ...productBasics(), id: param.word() }, { name: param.word() }),
    }),
    handle: (input, books) => createPrice(books, input),
  }),
  prices.retrieve(),
  prices.update({
    optional: () => ({ ...priceLabels(), tax_behavior: taxBehavior() }),
    handle(price, { transfer_lookup_key, ...changes }, books) {
      if (changes.active === false && books.db.products.get(price.product)?.default_price === price.id) {
        throw invalid('This price cannot be archived because it is the default price of its product.', {
          param: 'active',
        });
      }
      if (price.tax_behavior !== 'unspecified' && (changes.tax_behavior ?? price.tax_behavior) !== price.tax_behavior) {
        throw invalid('The tax behavior of a price cannot be changed once it is specified.', { param: 'tax_behavior' });
      }
      claimLookupKey(books, price.id, { ...changes, transfer_lookup_key });
      const updated = change(books, 'prices', price, changes, 'price.updated');
      refreshSubscriptions(books, updated);
      return updated;
    },
  }),
  prices.list({
    optional: () => ({
      active: param.flag(),
      currency: param.currency(),
      lookup_keys: z.array(param.word()).max(10),
      product: param.word(),
      recurring: param.fields({ interval: interval(), usage_type: z.enum(['licensed', 'metered']) }),
      type: z.enum(['one_time', 'recurring']),
    }),
    filters: ({ lookup_keys, recurring, ...indexed }) => indexed,
    test(price, { lookup_keys, recurring = {} }) {
      const recurs = Object.entries(recurring).every(
        ([field, value]) => price.recurring?.[field as 'interval'] === value,
      );
      return recurs && (lookup_keys?.includes(price.lookup_key ?? '') ?? true);
    },
  }),
  searchEndpoint(prices, {
    active: 'token',
    currency: 'token',
    lookup_key: 'string',
    product: 'string',
    type: 'token',
  }),
];
