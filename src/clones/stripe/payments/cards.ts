import type Stripe from 'stripe';
import { cardRefusal, invalid, notFound } from '../api/errors.js';
import { NO_ADDRESS } from '../api/params.js';
import { type Books, change, create, find, given, newId } from '../records/books.js';
import { type MetadataChanges, newMetadata } from '../records/metadata.js';
import type { CardDetails, PaymentMethod, Wire } from '../records/types.js';
import { behaviourOf, cardNamed, cardNumbered, fingerprintOf, type TestCard } from './test-cards.js';

export type Card = Wire<Stripe.Card>;
export type BillingDetails = PaymentMethod['billing_details'];

export interface RawCard {
  number: string;
  exp_month: number;
  exp_year: number;
  cvc?: string;
}

export interface PaymentMethodInput {
  id?: string;
  billing_details?: Partial<BillingDetails>;
  allow_redisplay?: PaymentMethod['allow_redisplay'];
  metadata?: MetadataChanges;
}

const BRAND_NAMES: Record<string, string> = {
  visa: 'Visa',
  mastercard: 'MasterCard',
  amex: 'American Express',
  discover: 'Discover',
  diners: 'Diners Club',
  jcb: 'JCB',
  unionpay: 'UnionPay',
};

export function detailsOf(books: Books, card: TestCard): CardDetails {
  const today = new Date(books.clock.now());
  return {
    brand: card.brand,
    checks: { address_line1_check: null, address_postal_code_check: null, cvc_check: 'pass' },
    country: card.country,
    display_brand: card.brand,
    exp_month: today.getUTCMonth() + 1,
    exp_year: today.getUTCFullYear() + 1,
    fingerprint: fingerprintOf(card),
    funding: card.funding,
    generated_from: null,
    last4: card.number.slice(-4),
    networks: { available: [card.brand], preferred: null },
    regulated_status: 'unregulated',
    three_d_secure_usage: { supported: true },
    wallet: null,
  };
}

export function readRawCard(books: Books, raw: RawCard): CardDetails {
  const number = raw.number.replace(/[ -]/g, '');
  if (!/^\d{12,19}$/.test(number) || !passesLuhn(number)) {
    throw cardRefusal({ code: 'incorrect_number', param: 'number', message: 'Your card number is incorrect.' });
  }
  if (raw.cvc !== undefined && !/^\d{3,4}$/.test(raw.cvc)) {
    throw cardRefusal({ code: 'invalid_cvc', param: 'cvc', message: "Your card's security code is invalid." });
  }
  return withExpiry(books, detailsOf(books, cardNumbered(number)), raw);
}

export function withExpiry(books: Books, card: CardDetails, expiry: Partial<RawCard>): CardDetails {
  const { exp_month = card.exp_month, exp_year: year = card.exp_year } = expiry;
  const exp_year = year < 100 ? year + 2000 : year;
  const today = new Date(books.clock.now());
  const yearsAhead = exp_year - today.getUTCFullYear();
  const refuse = (part: string): never => {
    const message = `Your card's expiration ${part} is invalid.`;
    throw cardRefusal({ code: `invalid_expiry_${part}`, param: `exp_${part}`, message });
  };
  if (yearsAhead < 0 || yearsAhead > 50) refuse('year');
  if (exp_month < 1 || exp_month > 12 || (yearsAhead === 0 && exp_month <= today.getUTCMonth())) refuse('month');
  return { ...card, exp_month, exp_year };
}

function passesLuhn(number: string): boolean {
  let total = 0;
  for (const [position, digit] of [...number].reverse().entries()) {
    const value = Number(digit) * (position % 2 === 1 ? 2 : 1);
    total += value > 9 ? value - 9 : value;
  }
  return total % 10 === 0;
}

export function createPaymentMethod(books: Books, card: CardDetails, input: PaymentMethodInput = {}): PaymentMethod {
  const blank = { address: NO_ADDRESS, email: null, name: null, phone: null, tax_id: null };
  return create(books, 'payment_methods', {
    id: input.id ?? newId(books, 'pm'),
    object: 'payment_method',
    allow_redisplay: input.allow_redisplay ?? 'unspecified',
    billing_details: { ...blank, ...given(input.billing_details) },
    card,
    created: books.now,
    customer: null,
    customer_account: null,
    livemode: false,
    metadata: newMetadata(input.metadata),
    type: 'card',
    spent: false,
    set_up: false,
  });
}

/** Each use of a test id such as `pm_card_visa` makes a new payment method, as it does at Stripe. */
export function resolvePaymentMethod(books: Books, id: string, parameter?: string): PaymentMethod {
  const stored = books.db.payment_methods.get(id);
  if (stored) return stored;
  const card = cardNamed(id, 'pm_card_');
  if (!card) throw notFound('payment_methods', id, parameter);
  return createPaymentMethod(books, detailsOf(books, card));
}

/** Uses up a token. Test tokens such as `tok_visa` never run out. */
export function redeemToken(books: Books, id: string, parameter: string): CardDetails {
  const card = books.db.card_tokens.get(id) ? undefined : cardNamed(id, 'tok_');
  if (card) return detailsOf(books, card);
  const token = find(books, 'card_tokens', id, parameter);
  if (token.used) throw invalid(`You cannot use a Stripe token more than once: ${id}.`, { code: 'token_already_used' });
  return change(books, 'card_tokens', token, { used: true }).details;
}

/** A card of the older Sources API, which Stripe also shows as a payment method. */
export function createSource(books: Books, token: string, metadata?: MetadataChanges): PaymentMethod {
  return createPaymentMethod(books, redeemToken(books, token, 'source'), { id: newId(books, 'card'), metadata });
}

export function isSource({ id }: PaymentMethod): boolean {
  return id.startsWith('card_');
}

export function sourcesOf(books: Books, customer: string): Card[] {
  return books.db.payment_methods.by('customer', customer).reversed().filter(isSource).map(asCard);
}

export function asCard(method: Pick<PaymentMethod, 'id' | 'card'> & Partial<PaymentMethod>): Card {
  const { card, billing_details: billing } = method;
  const address = billing?.address ?? NO_ADDRESS;
  return {
    id: method.id,
    object: 'card',
    address_city: address.city,
    address_country: address.country,
    address_line1: address.line1,
    address_line1_check: null,
    address_line2: address.line2,
    address_state: address.state,
    address_zip: address.postal_code,
    address_zip_check: null,
    brand: BRAND_NAMES[card.brand] ?? 'Unknown',
    country: card.country,
    customer: method.customer ?? null,
    cvc_check: 'pass',
    dynamic_last4: null,
    exp_month: card.exp_month,
    exp_year: card.exp_year,
    fingerprint: card.fingerprint,
    funding: card.funding,
    last4: card.last4,
    metadata: method.metadata ?? {},
    name: billing?.name ?? null,
    regulated_status: 'unregulated',
    tokenization_method: null,
  };
}

export function checkUnspent(method: PaymentMethod): void {
  if (!method.spent) return;
  throw invalid(
    'The provided PaymentMethod was previously used without being attached to a Customer or was detached from a Customer, and may not be used again.',
    { param: 'payment_method' },
  );
}

/** Saves a card to a customer. Stripe first asks the bank, so most declining cards cannot be saved. */
export function attach(books: Books, method: PaymentMethod, customer: string): PaymentMethod {
  if (method.customer === customer) return method;
  if (method.customer) throw invalid('The payment method you provided has already been attached to a customer.');
  checkUnspent(method);
  const { decline, attaches } = behaviourOf(method.card);
  if (decline && !attaches) throw cardRefusal(decline);
  return change(books, 'payment_methods', method, { customer }, 'payment_method.attached');
}

/** One of the customer's saved cards. */
export function savedCard(books: Books, customer: string, id: string, parameter: string): PaymentMethod {
  const method = id.startsWith('pm_card_')
    ? books.db.payment_methods.get(id)
    : find(books, 'payment_methods', id, parameter);
  if (method?.customer === customer) return method;
  throw invalid(
    `The customer does not have a payment method with the ID ${id}. The payment method must be attached to the customer.`,
    { param: parameter },
  );
}

/** A card that an intent of this customer, or of none, may use. */
export function usableCard(books: Books, id: string, customer: string | null): PaymentMethod {
  const method = resolvePaymentMethod(books, id, 'payment_method');
  checkUnspent(method);
  if (method.customer === null || method.customer === customer) return method;
  const message = customer
    ? `The PaymentMethod ${id} does not belong to the Customer you supplied ${customer}. Please use this PaymentMethod with the Customer that it belongs to instead.`
    : `The payment_method parameter supplied ${id} belongs to the Customer ${method.customer}. Please include the Customer in the \`customer\` parameter.`;
  throw invalid(message, { param: 'payment_method' });
}

/** Takes a card from its customer for good, and from wherever it was the default. */
export function detach(books: Books, method: PaymentMethod): PaymentMethod {
  const { id, customer: owner } = method;
  if (!owner)
    throw invalid('The payment method you provided is not attached to a customer so detachment is impossible.');
  const detached = change(books, 'payment_methods', method, { customer: null, spent: true }, 'payment_method.detached');
  const customer = find(books, 'customers', owner);
  const settings = customer.invoice_settings;
  const changes = {
    invoice_settings: settings.default_payment_method === id ? { ...settings, default_payment_method: null } : settings,
    default_source: customer.default_source === id ? (sourcesOf(books, owner)[0]?.id ?? null) : undefined,
  };
  change(books, 'customers', customer, changes, 'customer.updated');
  for (const subscription of books.db.subscriptions.by('customer', owner)) {
    if (subscription.default_payment_method !== id) continue;
    change(books, 'subscriptions', subscription, { default_payment_method: null }, 'customer.subscription.updated');
  }
  return detached;
}
