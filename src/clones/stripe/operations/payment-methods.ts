import * as z from 'zod';
import { Gap } from '../../../world/exchange.js';
import { endpoint, Resource, type StripeOperation } from '../api/endpoint.js';
import { checkExclusive, missing, notFound } from '../api/errors.js';
import { pageOfItems, pageOfRows, paging } from '../api/lists.js';
import * as param from '../api/params.js';
import * as cards from '../payments/cards.js';
import { type Books, change, create, find, newId } from '../records/books.js';
import { emit } from '../records/events.js';
import type { CardDetails, Customer, PaymentMethod } from '../records/types.js';

const methods = new Resource('payment_methods', 'paymentMethods');
const customers = new Resource('customers', 'customers');

const expiry = () => ({ exp_month: param.signed(), exp_year: param.signed() });
const rawCard = () => ({ ...expiry(), number: z.coerce.string(), cvc: z.coerce.string() });
const redisplay = () => z.enum(['always', 'limited', 'unspecified']);

const details = () => ({
  allow_redisplay: redisplay(),
  billing_details: param.fields({
    address: param.unsettable(param.addressParts()),
    email: param.email(),
    name: param.text(),
    phone: param.text(),
    tax_id: param.text(),
  }),
  metadata: param.metadata(),
});

const newMethod = () => ({
  ...details(),
  type: param.word(),
  card: param.fields({ ...rawCard(), token: param.word() }),
});

type NewMethod = param.Values<ReturnType<typeof newMethod>>;

/** The `payment_method_data` of an intent. */
export function paymentMethodData(): z.ZodType<NewMethod> {
  return param.fields(newMethod());
}

export function createFromData(
  books: Books,
  { type, card, billing_details: billing, ...rest }: NewMethod,
): PaymentMethod {
  if (!type) throw missing('type');
  if (type !== 'card') throw new Gap(`payment methods of the type "${type}"`);
  if (!card) throw missing('card');
  const billing_details = { ...billing, address: param.mergeAddress(param.NO_ADDRESS, billing?.address) };
  return cards.createPaymentMethod(books, readCard(books, card), { ...rest, billing_details });
}

function readCard(
  books: Books,
  { token, number, exp_month, exp_year, cvc }: NonNullable<NewMethod['card']>,
): CardDetails {
  checkExclusive({ 'card[token]': token, 'card[number]': number });
  if (token) return cards.redeemToken(books, token, 'card[token]');
  if (number === undefined) throw missing('card[number]');
  if (exp_month === undefined) throw missing('card[exp_month]');
  if (exp_year === undefined) throw missing('card[exp_year]');
  return cards.readRawCard(books, { number, exp_month, exp_year, cvc });
}

function ownedBy(books: Books, customer: Customer, id: string): PaymentMethod {
  const method = find(books, 'payment_methods', id);
  if (method.customer !== customer.id) throw notFound('payment_methods', id);
  return method;
}

const filters = () => ({ type: param.word(), allow_redisplay: redisplay() });

export const paymentMethodOperations: StripeOperation[] = [
  methods.create({ optional: newMethod, handle: (input, books) => createFromData(books, input) }),
  endpoint({
    name: 'paymentMethods.retrieve',
    tool: 'retrieve_payment_method',
    summary: 'Retrieve a payment method',
    route: 'GET /v1/payment_methods/{payment_method}',
    required: () => ({ payment_method: param.word() }),
    handle: ({ payment_method }, books) => cards.resolvePaymentMethod(books, payment_method),
  }),
  methods.update({
    optional: () => ({ ...details(), card: param.fields(expiry()) }),
    handle(method, { card, billing_details: billing, ...plain }, books) {
      const before = method.billing_details;
      const billing_details = { ...before, ...billing, address: param.mergeAddress(before.address, billing?.address) };
      const changes = { ...plain, billing_details, card: card && cards.withExpiry(books, method.card, card) };
      return change(books, 'payment_methods', method, changes, 'payment_method.updated');
    },
  }),
  methods.list({ undated: true, optional: () => ({ ...filters(), customer: param.word() }) }),
  endpoint({
    name: 'paymentMethods.attach',
    tool: 'attach_payment_method',
    summary: 'Save a payment method to a customer',
    route: 'POST /v1/payment_methods/{payment_method}/attach',
    required: () => ({ payment_method: param.word(), customer: param.word() }),
    handle({ payment_method, customer }, books) {
      const { id } = find(books, 'customers', customer, 'customer');
      return cards.attach(books, cards.resolvePaymentMethod(books, payment_method), id);
    },
  }),
  methods.on('detach', 'POST /detach', { handle: (method, _, books) => cards.detach(books, method) }),
  customers.on('listPaymentMethods', 'GET /payment_methods', {
    tool: 'list_customer_payment_methods',
    summary: "List a customer's payment methods",
    optional: () => ({ ...paging(), ...filters() }),
    handle: ({ id }, { type, allow_redisplay, ...page }, books) =>
      pageOfRows(
        books,
        'payment_methods',
        page,
        { customer: id, type, allow_redisplay },
        `/v1/customers/${id}/payment_methods`,
      ),
  }),
  customers.on('retrievePaymentMethod', 'GET /payment_methods/{payment_method}', {
    tool: 'minor',
    summary: "Retrieve one of a customer's payment methods",
    required: () => ({ payment_method: param.word() }),
    handle: (customer, { payment_method }, books) => ownedBy(books, customer, payment_method),
  }),
  customers.on('createSource', 'POST /sources', {
    tool: 'minor',
    summary: 'Save a card to a customer from a token',
    required: () => ({ source: param.word() }),
    optional: () => ({ metadata: param.metadata() }),
    handle(customer, { source, metadata }, books) {
      const card = cards.asCard(cards.attach(books, cards.createSource(books, source, metadata), customer.id));
      emit(books, 'customer.source.created', card);
      change(books, 'customers', customer, { default_source: customer.default_source ?? card.id }, 'customer.updated');
      return card;
    },
  }),
  customers.on('listSources', 'GET /sources', {
    tool: 'minor',
    summary: "List a customer's cards that came from tokens",
    optional: () => ({ ...paging(), object: param.word() }),
    handle: ({ id }, { object = 'card', ...page }, books) =>
      pageOfItems(object === 'card' ? cards.sourcesOf(books, id) : [], page, `/v1/customers/${id}/sources`),
  }),
  customers.on('retrieveSource', 'GET /sources/{id}', {
    tool: 'minor',
    summary: "Retrieve a customer's card",
    required: () => ({ id: param.word() }),
    handle: (customer, { id }, books) => cards.asCard(ownedBy(books, customer, id)),
  }),
  customers.on('deleteSource', 'DELETE /sources/{id}', {
    tool: 'minor',
    summary: "Delete a customer's card",
    required: () => ({ id: param.word() }),
    handle(customer, { id }, books) {
      const method = ownedBy(books, customer, id);
      cards.detach(books, method);
      emit(books, 'customer.source.deleted', cards.asCard(method));
      return { id, object: 'card', deleted: true };
    },
  }),
  endpoint({
    name: 'tokens.create',
    tool: 'minor',
    summary: 'Turn a test card number into a single-use token',
    route: 'POST /v1/tokens',
    required: () => ({ card: param.fields(rawCard()) }),
    handle(input, books) {
      const details = readCard(books, input.card);
      return create(books, 'card_tokens', {
        id: newId(books, 'tok'),
        object: 'token',
        card: cards.asCard({ id: newId(books, 'card'), card: details }),
        client_ip: null,
        created: books.now,
        livemode: false,
        type: 'card',
        used: false,
        details,
      });
    },
  }),
  endpoint({
    name: 'tokens.retrieve',
    tool: 'minor',
    summary: 'Retrieve a token',
    route: 'GET /v1/tokens/{token}',
    required: () => ({ token: param.word() }),
    handle: ({ token }, books) => find(books, 'card_tokens', token),
  }),
];
