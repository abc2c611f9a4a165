import { Gap } from '../../../world/exchange.js';
import { checkExclusive, invalid, missing } from '../api/errors.js';
import { type Books, change, create, find, newId } from '../records/books.js';
import { type MetadataChanges, newMetadata } from '../records/metadata.js';
import type { Plan, Price, Product } from '../records/types.js';

const MOST_INTERVALS: Record<string, number> = { day: 1095, week: 156, month: 36, year: 3 };

export type ProductInput = Partial<Omit<Product, 'metadata' | 'images' | 'marketing_features'>> & {
  name: string;
  images?: string[] | null;
  marketing_features?: Product['marketing_features'] | null;
  metadata?: MetadataChanges;
};

export interface Recurrence {
  interval: 'day' | 'week' | 'month' | 'year';
  interval_count?: number;
  trial_period_days?: number;
  usage_type?: 'licensed' | 'metered';
}

export interface PriceInput
  extends Partial<Pick<Price, 'id' | 'active' | 'lookup_key' | 'nickname' | 'tax_behavior' | 'billing_scheme'>> {
  currency: string;
  product?: string;
  product_data?: ProductInput;
  recurring?: Recurrence | null;
  unit_amount?: number;
  unit_amount_decimal?: number;
  tiers?: { up_to: number | 'inf'; unit_amount?: number; flat_amount?: number }[];
  tiers_mode?: 'graduated' | 'volume';
  transform_quantity?: { divide_by: number; round: 'up' | 'down' };
  transfer_lookup_key?: boolean;
  metadata?: MetadataChanges;
}

export function createProduct(books: Books, input: ProductInput): Product {
  const { id = newId(books, 'prod', 14) } = input;
  if (books.db.products.get(id))
    throw invalid('Product already exists.', { code: 'resource_already_exists', param: 'id' });
  const product: Product = {
    id,
    object: 'product',
    active: input.active ?? true,
    created: books.now,
    default_price: null,
    description: input.description ?? null,
    images: input.images ?? [],
    livemode: false,
    marketing_features: input.marketing_features ?? [],
    metadata: newMetadata(input.metadata),
    name: input.name,
    package_dimensions: input.package_dimensions ?? null,
    shippable: input.shippable ?? null,
    statement_descriptor: input.statement_descriptor ?? null,
    tax_code: input.tax_code ?? null,
    tax_details: null,
    type: input.type ?? 'service',
    unit_label: input.unit_label ?? null,
    updated: books.now,
    url: input.url ?? null,
  };
  return create(books, 'products', product, 'product.created');
}

export function createPrice(books: Books, input: PriceInput): Price {
  const { product, product_data, unit_amount, unit_amount_decimal, recurring, id = newId(books, 'price') } = input;
  checkExclusive({ product, product_data });
  checkExclusive({ unit_amount, unit_amount_decimal });
  if (!product && !product_data) {
    throw missing('product', 'You must specify either `product` or `product_data` when creating a price.');
  }
  const unit = unit_amount ?? unit_amount_decimal;
  checkScheme(input, unit);
  claimLookupKey(books, id, input);
  const price: Price = {
    id,
    object: 'price',
    active: input.active ?? true,
    billing_scheme: input.billing_scheme ?? 'per_unit',
    created: books.now,
    currency: input.currency,
    custom_unit_amount: null,
    livemode: false,
    lookup_key: input.lookup_key ?? null,
    metadata: newMetadata(input.metadata),
    nickname: input.nickname ?? null,
    product: (product_data ? createProduct(books, product_data) : find(books, 'products', product ?? '', 'product')).id,
    recurring: recurring ? recurrenceOf(recurring) : null,
    tax_behavior: input.tax_behavior ?? 'unspecified',
    tiers_mode: input.tiers_mode ?? null,
    transform_quantity: input.transform_quantity ?? null,
    type: recurring ? 'recurring' : 'one_time',
    unit_amount: Number.isInteger(unit) ? (unit as number) : null,
    unit_amount_decimal: unit?.toString() ?? null,
  };
  if (input.tiers) price.tiers = input.tiers.map(tierOf);
  return create(books, 'prices', price, 'price.created');
}

function tierOf({
  up_to,
  unit_amount,
  flat_amount,
}: NonNullable<PriceInput['tiers']>[number]): NonNullable<Price['tiers']>[number] {
  return {
    flat_amount: flat_amount ?? null,
    flat_amount_decimal: flat_amount?.toString() ?? null,
    unit_amount: unit_amount ?? null,
    unit_amount_decimal: unit_amount?.toString() ?? null,
    up_to: up_to === 'inf' ? null : up_to,
  };
}

function checkScheme({ billing_scheme, tiers, tiers_mode, recurring }: PriceInput, unit: number | undefined): void {
  if (billing_scheme !== 'tiered') {
    if (tiers || tiers_mode) throw invalid('Tiers require `billing_scheme` to be `tiered`.', { param: 'tiers' });
    if (unit === undefined)
      throw missing('unit_amount', 'Prices require an `unit_amount` or `unit_amount_decimal` parameter to be set.');
    return;
  }
  checkExclusive({ tiers, unit_amount: unit });
  if (!tiers) throw missing('tiers');
  if (!tiers_mode) throw missing('tiers_mode');
  if (!recurring)
    throw invalid('Prices with `type=one_time` are not supported with tiered billing.', { param: 'billing_scheme' });
  const limits = tiers.map(({ up_to }) => (up_to === 'inf' ? Infinity : up_to));
  if (limits.at(-1) !== Infinity || limits.some((limit, position) => limit <= (limits[position - 1] ?? 0))) {
    throw invalid('The tiers must be in rising order of `up_to`, and the last must have `up_to` set to `inf`.', {
      param: 'tiers',
    });
  }
}

function recurrenceOf({ interval, interval_count = 1, trial_period_days, usage_type }: Recurrence): Price['recurring'] {
  if (usage_type === 'metered') throw new Gap('metered prices');
  if (interval_count > (MOST_INTERVALS[interval] ?? 0)) {
    throw invalid('The billing interval can be at most three years.', { param: 'recurring[interval_count]' });
  }
  return {
    interval,
    interval_count,
    meter: null,
    trial_period_days: trial_period_days ?? null,
    usage_type: 'licensed',
  };
}

export function claimLookupKey(
  books: Books,
  id: string,
  input: Pick<PriceInput, 'lookup_key' | 'transfer_lookup_key'>,
): void {
  const holder = input.lookup_key ? books.db.prices.by('lookup_key', input.lookup_key).first() : undefined;
  if (!holder || holder.id === id) return;
  if (!input.transfer_lookup_key)
    throw invalid(`A price (\`${holder.id}\`) already uses that lookup key.`, { param: 'lookup_key' });
  change(books, 'prices', holder, { lookup_key: null }, 'price.updated');
}

export interface PriceChoice {
  price?: string;
  price_data?: PriceInput;
}

/** The price that a line names, or one made for that line alone. Undefined if it has neither. */
export function choosePrice(
  books: Books,
  { price: id, price_data }: PriceChoice,
  parameter: string,
): Price | undefined {
  checkExclusive({ price: id, price_data });
  if (price_data) return createPrice(books, { ...price_data, active: false });
  if (id === undefined) return undefined;
  const price = find(books, 'prices', id, parameter);
  if (!price.active)
    throw invalid('The price specified is inactive. This field only accepts active prices.', { param: parameter });
  if (books.db.products.get(price.product)?.active === false) {
    throw invalid(`The product ${price.product} is marked as inactive, and thus its prices cannot be used.`, {
      param: parameter,
    });
  }
  return price;
}

export function checkPriceType(price: Price, wanted: 'one_time' | 'recurring', parameter: string): void {
  if (price.type === wanted) return;
  throw invalid(
    `The price specified is set to \`type=${price.type}\` but this field only accepts prices with \`type=${wanted}\`.`,
    { param: parameter },
  );
}

export function amountFor(
  { tiers, tiers_mode, transform_quantity, unit_amount_decimal }: Price,
  quantity: number,
): number {
  if (!tiers) {
    const packages = quantity / (transform_quantity?.divide_by ?? 1);
    const units = transform_quantity?.round === 'up' ? Math.ceil(packages) : Math.floor(packages);
    return Math.round(Number(unit_amount_decimal) * units);
  }
  let total = 0;
  let below = 0;
  for (const tier of tiers) {
    const top = Math.min(tier.up_to ?? Infinity, quantity);
    const cost = (units: number): number => (tier.flat_amount ?? 0) + (tier.unit_amount ?? 0) * units;
    total = tiers_mode === 'volume' ? cost(quantity) : total + cost(top - below);
    if (top === quantity) break;
    below = top;
  }
  return total;
}

export function productName(books: Books, price: Price): string {
  return books.db.products.get(price.product)?.name ?? price.product;
}

/** A recurring price in the shape that came before prices. */
export function planOf(price: Price): Plan {
  const { id, active, billing_scheme, created, currency, metadata, nickname, product, tiers_mode, recurring } = price;
  return {
    id,
    object: 'plan',
    active,
    billing_scheme,
    created,
    currency,
    metadata,
    nickname,
    product,
    tiers_mode,
    ...(recurring as NonNullable<Price['recurring']>),
    amount: price.unit_amount,
    amount_decimal: price.unit_amount_decimal,
    livemode: false,
    transform_usage: price.transform_quantity,
  };
}
