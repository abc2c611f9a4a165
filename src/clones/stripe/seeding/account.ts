import * as z from 'zod';
import { InputError } from '../../../model/errors.js';
import type { CloneState, Seeder } from '../../../world/define-clone.js';
import { STRIPE } from '../../catalogue.js';
import * as param from '../api/params.js';
import { createCustomer, setBalance } from '../billing/customers.js';
import { enabledEvents } from '../operations/events.js';
import { createPaymentMethod, detailsOf } from '../payments/cards.js';
import { cardNamed } from '../payments/test-cards.js';
import { ACCOUNT_ID, type Books, change, find } from '../records/books.js';
import type { StripeCollections } from '../records/collections.js';
import type { Account, ApiKey, CardDetails, PaymentMethod } from '../records/types.js';
import { createWebhookEndpoint } from '../records/webhook-endpoints.js';
import { mentionedCustomer, needed, seeder } from './seeder.js';

export function bootstrap({ db }: CloneState<StripeCollections>): void {
  db.accounts.insert({
    id: ACCOUNT_ID,
    name: 'Acme',
    email: 'billing@acme.example',
    country: 'US',
    default_currency: 'usd',
  });
}

export const accountSeeder: Seeder<StripeCollections, Partial<Account>> = {
  key: 'accounts',
  schema: () =>
    param.fields({
      name: param.word(),
      email: param.word(),
      country: param.word(),
      default_currency: param.currency(),
    }),
  add: (entry, { db }) => db.accounts.update(db.accounts.get(ACCOUNT_ID) as Account, entry),
};

export const keySeeder: Seeder<StripeCollections, ApiKey> = {
  key: 'tokens',
  schema: () => z.strictObject({ token: param.word(), read_only: z.boolean().default(false) }),
  add: (key, { db }) => db.api_keys.put(key),
};

export function testCard(books: Books, id = 'pm_card_visa'): CardDetails {
  const card = cardNamed(id, 'pm_card_');
  if (card) return detailsOf(books, card);
  throw new InputError({
    cause: `"${id}" is not a test card`,
    remedy: 'Name one such as "pm_card_visa" or "pm_card_chargeCustomerFail".',
  });
}

/** A seeded card, or a new one: a test card by its id, else a Visa. Even one that declines can be saved here. */
export function mentionedCard(books: Books, id: string | undefined, customer: string | null): PaymentMethod {
  const isTestId = id?.startsWith('pm_card_');
  const method =
    books.db.payment_methods.get(id ?? '') ??
    createPaymentMethod(books, testCard(books, isTestId ? id : undefined), { id: isTestId ? undefined : id });
  if (!customer || method.customer === customer) return method;
  if (!method.customer) return change(books, 'payment_methods', method, { customer, spent: false });
  throw new InputError({
    cause: `${method.id} belongs to ${method.customer}`,
    remedy: `Give ${customer} a card of their own.`,
  });
}

export function makeDefault(books: Books, { id, customer: owner }: PaymentMethod): void {
  const customer = find(books, 'customers', owner ?? '');
  change(books, 'customers', customer, {
    invoice_settings: { ...customer.invoice_settings, default_payment_method: id },
  });
}

interface Billing {
  balance?: number;
  payment_method?: string;
  invoice_settings?: { default_payment_method?: string };
}

function seedBilling(books: Books, id: string, { balance, payment_method, invoice_settings }: Billing): void {
  setBalance(books, find(books, 'customers', id), balance, 'initial');
  for (const card of new Set([payment_method, invoice_settings?.default_payment_method])) {
    if (card) makeDefault(books, mentionedCard(books, card, id));
  }
}

export const customerSeeder = seeder('customers', {
  fields: () => ({
    address: param.unsettable(param.address()),
    balance: param.signed(),
    currency: param.currency(),
    delinquent: param.flag(),
    description: param.text(),
    email: param.email(),
    invoice_prefix: param.word(),
    invoice_settings: param.fields({ default_payment_method: param.word() }),
    name: param.text(),
    payment_method: param.word(),
    phone: param.text(),
    preferred_locales: z.array(z.string()),
    shipping: param.shipping(),
    tax_exempt: z.enum(['exempt', 'none', 'reverse']),
    test_clock: param.word(),
  }),
  add(entry, books) {
    if (entry.test_clock) find(books, 'test_clocks', entry.test_clock, 'test_clock');
    seedBilling(books, createCustomer(books, entry).id, entry);
  },
  plain: [
    'address',
    'currency',
    'delinquent',
    'description',
    'email',
    'invoice_prefix',
    'name',
    'phone',
    'preferred_locales',
    'shipping',
    'tax_exempt',
  ],
  revised: ['balance', 'invoice_settings', 'payment_method'],
  revise: ({ id }, entry, books) => seedBilling(books, id, entry),
});

export const paymentMethodSeeder = seeder('payment_methods', {
  fields: () => ({
    customer: param.word(),
    type: z.literal('card'),
    test_card: param.word(),
    card: param.fields({
      brand: param.word(),
      last4: param.word(),
      exp_month: param.positive(),
      exp_year: param.positive(),
    }),
    default: param.flag(),
  }),
  add(entry, books) {
    const method = createPaymentMethod(books, { ...testCard(books, entry.test_card), ...entry.card }, entry);
    if (!entry.customer) return;
    const customer = mentionedCustomer(books, entry.customer);
    const attached = change(books, 'payment_methods', method, { customer: customer.id });
    if (entry.default ?? !customer.invoice_settings.default_payment_method) makeDefault(books, attached);
  },
  plain: [],
  revised: ['card', 'test_card', 'default'],
  revise(method, entry, books) {
    const card = { ...(entry.test_card ? testCard(books, entry.test_card) : method.card), ...entry.card };
    change(books, 'payment_methods', method, { card });
    if (entry.default) makeDefault(books, method);
  },
});

export const webhookEndpointSeeder = seeder('webhook_endpoints', {
  fields: () => ({
    url: param.url(),
    enabled_events: enabledEvents(),
    secret: param.word(),
    api_version: param.word(),
    description: param.text(),
    status: z.enum(['enabled', 'disabled']),
  }),
  add(entry, books) {
    const { secret = STRIPE.credentials.STRIPE_WEBHOOK_SECRET } = entry;
    createWebhookEndpoint(books, { ...entry, url: needed(entry.url, 'url'), secret });
  },
  plain: ['url', 'enabled_events', 'secret', 'api_version', 'description', 'status'],
  identify: ({ url }, { db }) => db.webhook_endpoints.all().find((endpoint) => endpoint.url === url),
});
