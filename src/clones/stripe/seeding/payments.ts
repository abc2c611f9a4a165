import * as z from 'zod';
import { InputError } from '../../../model/errors.js';
import * as param from '../api/params.js';
import { attemptCharge, postPayment } from '../payments/charges.js';
import { openDispute } from '../payments/disputes.js';
import { cancelIntent, confirmIntent, createIntent, type IntentInput } from '../payments/payment-intents.js';
import { refundCharge } from '../payments/refunds.js';
import { behaviourOf, type Decline, GENERIC_DECLINE } from '../payments/test-cards.js';
import { accountOf, at, type Books, change, find } from '../records/books.js';
import type { Charge, PaymentIntent, PaymentMethod } from '../records/types.js';
import { mentionedCard } from './account.js';
import { type Entry, mentionedCustomer, needed, seeder } from './seeder.js';
import { renameIntent, standIn, unpost } from './stand-ins.js';

const paymentFields = () => ({
  amount: param.positive(),
  currency: param.currency(),
  customer: param.text(),
  description: param.text(),
  payment_method: param.word(),
  receipt_email: param.email(),
  shipping: param.shipping(),
});

type PaymentEntry = Entry<ReturnType<typeof paymentFields>>;

const PLAIN = ['description', 'receipt_email', 'shipping'] as const;

function termsOf(books: Books, entry: PaymentEntry): IntentInput & { customer: string | null } {
  const { description, receipt_email, shipping, metadata, currency = accountOf(books).default_currency } = entry;
  const customer = entry.customer ? mentionedCustomer(books, entry.customer).id : null;
  return { amount: needed(entry.amount, 'amount'), currency, customer, description, receipt_email, shipping, metadata };
}

/** The card named, else the customer's own, else one that was used for this payment alone. */
function cardFor(books: Books, id: string | undefined, customer: string | null): PaymentMethod {
  const usual = books.db.customers.get(customer ?? '')?.invoice_settings.default_payment_method;
  return mentionedCard(books, id ?? usual ?? undefined, null);
}

function outcome(status: string | undefined, method: PaymentMethod, isCardChosen: boolean): Decline | null {
  const { decline } = behaviourOf(method.card);
  if (status === 'failed') return decline ?? GENERIC_DECLINE;
  return (status === undefined && isCardChosen && decline) || null;
}

export function refundUpTo(
  books: Books,
  charge: Charge,
  entry: { refunded?: boolean; amount_refunded?: number },
): void {
  const whole = entry.refunded ? charge.amount : undefined;
  const wanted =
    entry.amount_refunded ?? whole ?? (entry.refunded === false && charge.refunded ? 0 : charge.amount_refunded);
  if (wanted < charge.amount_refunded) {
    throw new InputError({
      cause: `${charge.id} already has refunds that cannot be undone`,
      remedy: 'Seed another charge.',
    });
  }
  if (wanted === charge.amount_refunded) return;
  standIn(books, refundCharge(books, charge, { amount: wanted - charge.amount_refunded }));
}

/** Rewrites a payment that an earlier layer gave, together with its intent and its place in the ledger. */
function restate(
  books: Books,
  charge: Charge | undefined,
  intent: PaymentIntent | undefined,
  entry: PaymentEntry,
): void {
  const current = (charge ?? intent) as Charge | PaymentIntent;
  const { amount = current.amount, currency = current.currency } = entry;
  const customer = entry.customer && mentionedCustomer(books, entry.customer).id;
  if (charge) change(books, 'charges', charge, { customer });
  if (intent) change(books, 'payment_intents', intent, { customer });
  if (amount === current.amount && currency === current.currency) return;
  if (current.invoice || charge?.amount_refunded || charge?.disputed) {
    throw new InputError({
      cause: `${current.id} has an invoice, a refund or a dispute, so its amount and currency cannot be changed`,
      remedy: 'Give the entry an id of its own.',
    });
  }
  if (intent) {
    const held = {
      amount_received: intent.amount_received && amount,
      amount_capturable: intent.amount_capturable && amount,
    };
    change(books, 'payment_intents', intent, { amount, currency, ...held });
  }
  if (!charge) return;
  const restated = change(books, 'charges', charge, {
    amount,
    currency,
    amount_captured: charge.amount_captured && amount,
  });
  if (!charge.balance_transaction) return;
  unpost(books, charge.id);
  const balance_transaction = postPayment(
    at(books, charge.created),
    restated,
    amount,
    charge.payment_method_details?.card,
  );
  change(books, 'charges', charge, { balance_transaction });
}

const chargeFields = () => ({
  ...paymentFields(),
  status: z.enum(['succeeded', 'failed']),
  paid: param.flag(),
  captured: param.flag(),
  refunded: param.flag(),
  amount_refunded: param.natural(),
  disputed: param.flag(),
  payment_intent: param.text(),
});

type ChargeEntry = Entry<ReturnType<typeof chargeFields>>;

/** As in any account today, a charge comes with a payment intent, unless the entry says that it has none. */
export function addCharge(books: Books, entry: ChargeEntry): Charge {
  const { id, captured = true, status = entry.paid === false ? 'failed' : undefined } = entry;
  const terms = termsOf(books, entry);
  const method = cardFor(books, entry.payment_method, terms.customer);
  const decline = outcome(status, method, entry.payment_method !== undefined);
  if (entry.payment_intent === null) return attemptCharge(books, method, { ...terms, id, decline, capture: captured });
  const payment = { payment_method: method.id, capture_method: captured ? undefined : 'manual' };
  const earlier = books.db.payment_intents.get(entry.payment_intent ?? '');
  const intent = earlier
    ? change(books, 'payment_intents', earlier, payment)
    : createIntent(books, { ...terms, ...payment, id: entry.payment_intent });
  if (!entry.payment_intent) standIn(books, intent);
  const { latest_charge } = confirmIntent(books, intent, { isAuthenticated: true, charge: { id, decline } });
  return find(books, 'charges', latest_charge ?? '');
}

function addAftermath(books: Books, { id }: Charge, entry: ChargeEntry): void {
  const charge = find(books, 'charges', id);
  refundUpTo(books, charge, entry);
  if (entry.disputed && !charge.disputed) standIn(books, openDispute(books, charge, {}));
}

export const chargeSeeder = seeder('charges', {
  fields: chargeFields,
  add: (entry, books) => addAftermath(books, addCharge(books, entry), entry),
  plain: [...PLAIN],
  revised: ['amount', 'currency', 'customer', 'refunded', 'amount_refunded', 'disputed'],
  revise(charge, entry, books) {
    restate(books, charge, books.db.payment_intents.get(charge.payment_intent ?? ''), entry);
    addAftermath(books, charge, entry);
  },
});

const INTENT_STATUSES = [
  'succeeded',
  'requires_payment_method',
  'requires_confirmation',
  'requires_action',
  'requires_capture',
  'canceled',
] as const;

const intentFields = () => ({ ...paymentFields(), status: z.enum(INTENT_STATUSES), latest_charge: param.word() });

type IntentEntry = Entry<ReturnType<typeof intentFields>>;

function addIntent(books: Books, entry: IntentEntry): void {
  const { status = 'succeeded', id } = entry;
  const seeded = books.db.charges.get(entry.latest_charge ?? '');
  if (seeded) {
    const { description, receipt_email, shipping, metadata } = entry;
    const intent = change(books, 'payment_intents', renameIntent(books, seeded, id), {
      description,
      receipt_email,
      shipping,
      metadata,
    });
    restate(books, find(books, 'charges', seeded.id), intent, entry);
    return;
  }
  const terms = termsOf(books, entry);
  if (status === 'canceled') {
    cancelIntent(books, createIntent(books, { ...terms, id }), null);
    return;
  }
  // With a card, this status means that the card was declined.
  const isDeclined = status === 'requires_payment_method';
  if (isDeclined && !entry.payment_method) {
    createIntent(books, { ...terms, id });
    return;
  }
  const mustAuthenticate = status === 'requires_action';
  const method = cardFor(
    books,
    mustAuthenticate ? 'pm_card_authenticationRequired' : entry.payment_method,
    terms.customer,
  );
  const capture_method = status === 'requires_capture' ? 'manual' : undefined;
  const intent = createIntent(books, { ...terms, id, payment_method: method.id, capture_method });
  if (status === 'requires_confirmation') return;
  const charge = { id: entry.latest_charge, decline: outcome(isDeclined ? 'failed' : status, method, false) };
  confirmIntent(books, intent, { isAuthenticated: !mustAuthenticate, charge });
}

export const paymentIntentSeeder = seeder('payment_intents', {
  fields: intentFields,
  add: (entry, books) => addIntent(books, entry),
  plain: [...PLAIN],
  revised: ['amount', 'currency', 'customer'],
  revise: (intent, entry, books) => restate(books, books.db.charges.get(intent.latest_charge ?? ''), intent, entry),
});
