import type { ApiError } from '../api/errors.js';
import { type Books, change, create, newId } from '../records/books.js';
import { emit } from '../records/events.js';
import { type MetadataChanges, newMetadata } from '../records/metadata.js';
import type { Charge, PaymentMethod } from '../records/types.js';
import { asCard, isSource } from './cards.js';
import { openDispute } from './disputes.js';
import { post, processingFee, settlementDate } from './ledger.js';
import { behaviourOf, type Decline } from './test-cards.js';

type Described = 'customer' | 'description' | 'receipt_email' | 'shipping' | 'transfer_group';
type Descriptors = 'statement_descriptor' | 'statement_descriptor_suffix';

export interface ChargeInput
  extends Partial<Pick<Charge, Described | Descriptors | 'id' | 'invoice' | 'payment_intent'>> {
  amount: number;
  currency: string;
  metadata?: MetadataChanges;
  capture?: boolean;
  /** Overrides what the card would do: null lets the charge through. */
  decline?: Decline | null;
}

/** Asks the bank for the money. A decline is not thrown: it gives a failed charge, which stays on record. */
export function attemptCharge(books: Books, method: PaymentMethod, input: ChargeInput): Charge {
  const behaviour = behaviourOf(method.card);
  const { amount, currency, id = newId(books, 'ch'), decline = behaviour.decline ?? null } = input;
  const captured = !decline && input.capture !== false;
  const description = input.description ?? null;
  const charge = create(books, 'charges', {
    id,
    object: 'charge',
    amount,
    amount_captured: captured ? amount : 0,
    amount_refunded: 0,
    application: null,
    application_fee: null,
    application_fee_amount: null,
    balance_transaction: captured ? postPayment(books, { id, currency, description }, amount, method.card) : null,
    billing_details: method.billing_details,
    calculated_statement_descriptor: input.statement_descriptor ?? 'Stripe',
    captured,
    created: books.now,
    currency,
    customer: input.customer ?? null,
    description,
    disputed: false,
    failure_balance_transaction: null,
    failure_code: decline?.code ?? null,
    failure_message: decline?.message ?? null,
    fraud_details: {},
    invoice: input.invoice ?? null,
    livemode: false,
    metadata: newMetadata(input.metadata),
    on_behalf_of: null,
    outcome: outcomeOf(decline, behaviour.risk),
    paid: !decline,
    payment_intent: input.payment_intent ?? null,
    payment_method: method.id,
    payment_method_details: cardDetailsOf(method, decline ? null : amount),
    receipt_email: input.receipt_email ?? null,
    receipt_number: null,
    receipt_url: decline ? null : `https://pay.stripe.com/receipts/payment/${id}`,
    refunded: false,
    review: null,
    shipping: input.shipping ?? null,
    source: isSource(method) ? asCard(method) : null,
    source_transfer: null,
    statement_descriptor: input.statement_descriptor ?? null,
    statement_descriptor_suffix: input.statement_descriptor_suffix ?? null,
    status: decline ? 'failed' : 'succeeded',
    transfer_data: null,
    transfer_group: input.transfer_group ?? null,
  });
  emit(books, decline ? 'charge.failed' : 'charge.succeeded', charge);
  return captured ? disputeIfTestCard(books, charge) : charge;
}

/** Takes up to the authorised amount, and releases the rest. */
export function captureCharge(books: Books, charge: Charge, amount: number): Charge {
  const balance_transaction = postPayment(books, charge, amount, charge.payment_method_details?.card);
  const changes = { captured: true, amount_captured: amount, balance_transaction };
  return disputeIfTestCard(books, change(books, 'charges', charge, changes, 'charge.captured'));
}

export function declineOf(charge: Charge): ApiError {
  const { decline } = behaviourOf(charge.payment_method_details?.card);
  return {
    type: 'card_error',
    code: charge.failure_code ?? undefined,
    decline_code: charge.outcome?.type === 'blocked' ? 'fraudulent' : (charge.outcome?.reason ?? undefined),
    message: charge.failure_message ?? '',
    param: decline?.code === charge.failure_code ? decline.param : undefined,
    charge: charge.id,
  };
}

export function postPayment(
  books: Books,
  { id, currency, description }: Pick<Charge, 'id' | 'currency' | 'description'>,
  amount: number,
  card: { fingerprint?: string | null } | undefined,
): string {
  const availableOn = behaviourOf(card).settlesAtOnce ? undefined : settlementDate(books);
  return post(books, {
    type: 'charge',
    source: id,
    amount,
    currency,
    description,
    fee: processingFee(amount),
    availableOn,
  }).id;
}

function disputeIfTestCard(books: Books, charge: Charge): Charge {
  const { dispute } = behaviourOf(charge.payment_method_details?.card);
  if (!dispute) return charge;
  openDispute(books, charge, dispute === 'inquiry' ? { isInquiry: true } : { reason: dispute });
  return books.db.charges.get(charge.id) as Charge;
}

function outcomeOf(decline: Decline | null, risk: string | undefined): Charge['outcome'] {
  const common = {
    advice_code: null,
    network_advice_code: null,
    network_decline_code: null,
    risk_level: risk ?? 'normal',
  };
  if (!decline) {
    return {
      ...common,
      network_status: 'approved_by_network',
      reason: null,
      seller_message: 'Payment complete.',
      type: 'authorized',
    };
  }
  if (risk === 'highest') {
    const seller_message = 'Stripe blocked this payment as too risky.';
    return {
      ...common,
      network_status: 'not_sent_to_network',
      reason: 'highest_risk_level',
      seller_message,
      type: 'blocked',
    };
  }
  return {
    ...common,
    network_status: 'declined_by_network',
    reason: decline.decline_code,
    seller_message: `The bank returned the decline code \`${decline.decline_code}\`.`,
    type: 'issuer_declined',
  };
}

function cardDetailsOf({ card }: PaymentMethod, authorized: number | null): Charge['payment_method_details'] {
  return {
    type: 'card',
    card: {
      amount_authorized: authorized,
      authorization_code: null,
      brand: card.brand,
      checks: card.checks,
      country: card.country,
      electronic_commerce_indicator: null,
      exp_month: card.exp_month,
      exp_year: card.exp_year,
      fingerprint: card.fingerprint,
      funding: card.funding,
      installments: null,
      last4: card.last4,
      mandate: null,
      network: card.brand,
      network_transaction_id: null,
      regulated_status: 'unregulated',
      three_d_secure: null,
      transaction_link_id: null,
      wallet: null,
    },
  };
}
