import * as z from 'zod';
import type { Collection } from '../../../world/define-clone.js';
import type { IndexDefinition } from '../../../world/store/table-index.js';
import type * as Records from './types.js';
import { VOCABULARY } from './vocabulary.js';

type Finder<Row> = IndexDefinition<Row>['by'];
type Traits<Row extends object> = Pick<Collection<Row>, 'label' | 'bookkeeping' | 'role' | 'vocabulary'>;

/** The value under which the index `listed` holds what a list without filters shows. */
export const EVERYTHING = '';

export function createdOf(row: object): number {
  const { created, date, start } = row as { created?: number; date?: number; start?: number };
  return created ?? date ?? start ?? 0;
}

/** A collection of API objects. Each filter is an index, ordered by time as Stripe's lists are. */
function objects<Row extends object>(
  traits: Traits<Row>,
  fields: (keyof Row & string)[] = [],
  finders: Record<string, Finder<Row>> = {},
): Collection<Row> {
  const indexes: Record<string, IndexDefinition<Row>> = { listed: { by: () => EVERYTHING, order: createdOf } };
  for (const field of fields) {
    indexes[field] = { by: (row) => (row[field] === null ? null : String(row[field])), order: createdOf };
  }
  for (const [name, by] of Object.entries(finders)) indexes[name] = { by, order: createdOf };
  return { ...traits, schema: typedAs<Row>(), key: ['id'], indexes };
}

function machinery<Row extends object>(...key: (keyof Row & string)[]): Collection<Row> {
  return { schema: typedAs<Row>(), key, label: `{${key[0]}}`, role: 'private' };
}

const anyRecord = z.looseObject({});

/** The SDK's types describe the records, and only this clone's own code writes them. */
function typedAs<Row>(): z.ZodType<Row> {
  return anyRecord as unknown as z.ZodType<Row>;
}

/** Stripe leaves a test clock's objects out of a list that names no parent. */
function offTestClocks(row: { test_clock?: string | null }): string | null {
  return row.test_clock ? null : EVERYTHING;
}

function subscriptionGroups({ status }: Records.Subscription): string[] {
  const hasEnded = status === 'canceled' || status === 'incomplete_expired';
  return [status, hasEnded ? 'ended' : 'current'];
}

export const collections = {
  customers: objects<Records.Customer>(
    {
      label: 'customer {id} {email}',
      bookkeeping: ['currency', 'delinquent', 'next_invoice_sequence'],
      vocabulary: VOCABULARY.customers,
    },
    ['email', 'test_clock'],
    { listed: offTestClocks },
  ),
  customer_balance_transactions: objects<Records.CustomerBalanceTransaction>(
    {
      label: 'balance adjustment {id} of {amount} {currency} for {customer}',
      role: 'derived',
      vocabulary: VOCABULARY.customer_balance_transactions,
    },
    ['customer', 'invoice'],
  ),
  payment_methods: objects<Records.PaymentMethod>(
    { label: 'payment method {id}', bookkeeping: ['spent', 'set_up'], vocabulary: VOCABULARY.payment_methods },
    ['customer', 'type', 'allow_redisplay'],
  ),
  payment_intents: objects<Records.PaymentIntent>(
    { label: 'payment intent {id} of {amount} {currency}', vocabulary: VOCABULARY.payment_intents },
    ['customer'],
  ),
  setup_intents: objects<Records.SetupIntent>({ label: 'setup intent {id}', vocabulary: VOCABULARY.setup_intents }, [
    'customer',
    'payment_method',
  ]),
  charges: objects<Records.Charge>(
    {
      label: 'charge {id} of {amount} {currency}',
      bookkeeping: ['amount_refunded', 'refunded', 'disputed', 'balance_transaction'],
      vocabulary: VOCABULARY.charges,
    },
    ['customer', 'payment_intent', 'transfer_group'],
  ),
  refunds: objects<Records.Refund>(
    { label: 'refund {id} of {amount} {currency} on {charge}', vocabulary: VOCABULARY.refunds },
    ['charge', 'payment_intent'],
  ),
  disputes: objects<Records.Dispute>(
    {
      label: 'dispute {id} on {charge}',
      bookkeeping: ['balance_transactions', 'is_charge_refundable'],
      vocabulary: VOCABULARY.disputes,
    },
    ['charge', 'payment_intent'],
  ),
  payouts: objects<Records.Payout>({ label: 'payout {id} of {amount} {currency}', vocabulary: VOCABULARY.payouts }, [
    'status',
  ]),
  balance_transactions: objects<Records.BalanceTransaction>(
    {
      label: 'balance transaction {id} of {amount} {currency}',
      role: 'derived',
      vocabulary: VOCABULARY.balance_transactions,
    },
    ['currency', 'source', 'type'],
  ),
  products: objects<Records.Product>(
    { label: 'product {id} "{name}"', bookkeeping: ['updated'], vocabulary: VOCABULARY.products },
    ['active', 'shippable', 'type', 'url'],
  ),
  prices: objects<Records.Price>({ label: 'price {id} of {unit_amount} {currency}', vocabulary: VOCABULARY.prices }, [
    'active',
    'currency',
    'product',
    'type',
    'lookup_key',
  ]),
  coupons: objects<Records.Coupon>({
    label: 'coupon {id}',
    bookkeeping: ['times_redeemed', 'valid'],
    vocabulary: VOCABULARY.coupons,
  }),
  promotion_codes: objects<Records.PromotionCode>(
    { label: 'promotion code {code}', bookkeeping: ['times_redeemed'], vocabulary: VOCABULARY.promotion_codes },
    ['active', 'customer'],
    { code: (row) => row.code.toLowerCase(), coupon: (row) => row.coupon.id },
  ),
  discounts: objects<Records.Discount>({ label: 'discount {id}', role: 'derived', vocabulary: VOCABULARY.discounts }),
  subscriptions: objects<Records.Subscription>(
    {
      label: 'subscription {id} of {customer}',
      bookkeeping: ['latest_invoice', 'current_period_start', 'current_period_end'],
      vocabulary: VOCABULARY.subscriptions,
    },
    ['customer', 'collection_method', 'test_clock'],
    {
      listed: offTestClocks,
      status: subscriptionGroups,
      price: (row) => row.prices,
      item: (row) => row.items.data.map((item) => item.id),
    },
  ),
  invoice_items: objects<Records.InvoiceItem>(
    {
      label: 'invoice item {id} of {amount} {currency} for {customer}',
      bookkeeping: ['invoice'],
      vocabulary: VOCABULARY.invoice_items,
    },
    ['customer', 'invoice'],
    { listed: offTestClocks, pending: (row) => String(row.invoice === null) },
  ),
  invoices: objects<Records.Invoice>(
    {
      label: 'invoice {id} of {total} {currency} for {customer}',
      bookkeeping: [
        'lines',
        'subtotal',
        'subtotal_excluding_tax',
        'total_excluding_tax',
        'total_discount_amounts',
        'amount_due',
        'amount_paid',
        'amount_remaining',
        'pre_payment_credit_notes_amount',
        'post_payment_credit_notes_amount',
        'attempted',
        'attempt_count',
        'next_payment_attempt',
        'automatically_finalizes_at',
        'starting_balance',
        'ending_balance',
        'status_transitions',
        'hosted_invoice_url',
        'invoice_pdf',
        'payment_intent',
        'charge',
      ],
      vocabulary: VOCABULARY.invoices,
    },
    ['customer', 'subscription', 'status', 'collection_method', 'test_clock'],
    { listed: offTestClocks },
  ),
  invoice_payments: objects<Records.InvoicePayment>(
    { label: 'invoice payment {id}', role: 'derived', vocabulary: VOCABULARY.invoice_payments },
    ['invoice', 'status'],
    { payment_intent: (row) => row.payment.payment_intent },
  ),
  credit_notes: objects<Records.CreditNote>(
    { label: 'credit note {id} of {amount} {currency} on {invoice}', vocabulary: VOCABULARY.credit_notes },
    ['customer', 'invoice'],
  ),
  checkout_sessions: objects<Records.CheckoutSession>(
    { label: 'checkout session {id}', vocabulary: VOCABULARY.checkout_sessions },
    ['customer', 'payment_intent', 'payment_link', 'status', 'subscription'],
    { email: (row) => row.customer_details?.email },
  ),
  payment_links: objects<Records.PaymentLink>({ label: 'payment link {id}', vocabulary: VOCABULARY.payment_links }, [
    'active',
  ]),
  billing_portal_sessions: objects<Records.PortalSession>({
    label: 'billing portal session {id} for {customer}',
    vocabulary: VOCABULARY.billing_portal_sessions,
  }),
  test_clocks: objects<Records.TestClock>({ label: 'test clock {id}', vocabulary: VOCABULARY.test_clocks }),
  events: objects<Records.Event>({ label: 'event {type}', role: 'derived', vocabulary: VOCABULARY.events }, ['type']),
  webhook_endpoints: objects<Records.WebhookEndpoint>({
    label: 'webhook endpoint {url}',
    vocabulary: VOCABULARY.webhook_endpoints,
  }),
  card_tokens: objects<Records.Token>({ label: 'token {id}', role: 'private' }),
  accounts: machinery<Records.Account>('id'),
  balances: machinery<Records.Balance>('currency'),
  tombstones: machinery<Records.Tombstone>('collection', 'id'),
  saved_results: machinery<Records.SavedResult>('key'),
  api_keys: machinery<Records.ApiKey>('token'),
};

export type StripeCollections = typeof collections;

/** The collections of API objects. */
export type Kind = Exclude<
  keyof StripeCollections,
  'accounts' | 'balances' | 'tombstones' | 'saved_results' | 'api_keys'
>;

export type RowOf<Name extends Kind> = (StripeCollections[Name] extends Collection<infer Row> ? Row : never) & {
  id: string;
  object: string;
};
