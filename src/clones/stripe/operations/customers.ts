import * as z from 'zod';
import { endpoint, Resource, type StripeOperation } from '../api/endpoint.js';
import { invalid } from '../api/errors.js';
import { datedPaging, pageOfRows } from '../api/lists.js';
import * as param from '../api/params.js';
import { searchEndpoint } from '../api/search.js';
import { adjustBalance, createCustomer, setBalance } from '../billing/customers.js';
import { deleteCustomer } from '../billing/deletion.js';
import { attach, createSource, detach, resolvePaymentMethod, savedCard } from '../payments/cards.js';
import { type Books, change, find, findEvenDeleted, timeOf } from '../records/books.js';
import type { Customer, CustomerBalanceTransaction } from '../records/types.js';

const customers = new Resource('customers', 'customers');

const details = () => ({
  address: param.unsettable(param.addressParts()),
  balance: param.signed(),
  business_name: param.text(),
  description: param.text(),
  email: param.email(),
  individual_name: param.text(),
  invoice_prefix: z.string().regex(/^[A-Z0-9]{3,12}$/, 'must be 3 to 12 uppercase letters or numbers'),
  invoice_settings: param.fields({
    custom_fields: param.customFields(),
    default_payment_method: param.text(),
    footer: param.text(),
  }),
  metadata: param.metadata(),
  name: param.text(),
  next_invoice_sequence: param.positive(),
  phone: param.text(),
  preferred_locales: param.unsettable(z.array(z.string())),
  shipping: param.shipping(),
  source: param.word(),
  tax_exempt: param.unsettable(z.enum(['exempt', 'none', 'reverse'])),
});

type Details = param.Values<ReturnType<typeof details>>;

/** The details that are stored much as they are sent. */
function plainDetails(
  input: Details,
  current: Customer,
): Omit<Partial<Customer>, 'metadata'> & Pick<Details, 'metadata'> {
  const { balance, invoice_settings, source, business_name, individual_name, ...plain } = input;
  return {
    ...plain,
    address: param.mergeAddress(current.address, input.address),
    business_name: business_name === null ? '' : business_name,
    individual_name: individual_name === null ? '' : individual_name,
  };
}

/** The details that lead to other records. */
function applyBilling(books: Books, customer: Customer, input: Details, isNew: boolean): Customer {
  const { source, invoice_settings: settings } = input;
  setBalance(books, customer, input.balance, isNew ? 'initial' : 'adjustment');
  if (source) {
    const card = attach(books, createSource(books, source), customer.id);
    if (customer.default_source) detach(books, find(books, 'payment_methods', customer.default_source));
    change(books, 'customers', customer, { default_source: card.id }, 'customer.updated');
  }
  const current = find(books, 'customers', customer.id);
  if (!settings) return current;
  if (settings.default_payment_method) {
    savedCard(books, customer.id, settings.default_payment_method, 'invoice_settings[default_payment_method]');
  }
  const invoice_settings = { ...current.invoice_settings, ...settings };
  return change(books, 'customers', customer, { invoice_settings }, 'customer.updated');
}

function findEntry(books: Books, customer: Customer, id: string): CustomerBalanceTransaction {
  const entry = find(books, 'customer_balance_transactions', id);
  if (entry.customer !== customer.id)
    throw invalid(`No such customer balance transaction: '${id}'`, { code: 'resource_missing' }, 404);
  return entry;
}

export const customerOperations: StripeOperation[] = [
  customers.create({
    optional: () => ({ ...details(), payment_method: param.word(), test_clock: param.word() }),
    handle(input, realBooks) {
      const { payment_method: sent, test_clock } = input;
      if (test_clock) find(realBooks, 'test_clocks', test_clock, 'test_clock');
      const books = timeOf(realBooks, input);
      const customer = createCustomer(books, input);
      if (!sent) return applyBilling(books, customer, input, true);
      const { id } = attach(books, resolvePaymentMethod(books, sent, 'payment_method'), customer.id);
      // A test id stands for the same card throughout one request.
      const isDefault = input.invoice_settings?.default_payment_method === sent;
      const invoice_settings = isDefault
        ? { ...input.invoice_settings, default_payment_method: id }
        : input.invoice_settings;
      return applyBilling(books, customer, { ...input, invoice_settings }, true);
    },
  }),
  endpoint({
    name: 'customers.retrieve',
    tool: 'retrieve_customer',
    summary: 'Retrieve a customer, even a deleted one',
    route: 'GET /v1/customers/{customer}',
    required: () => ({ customer: param.word() }),
    handle: ({ customer }, books) => findEvenDeleted(books, 'customers', customer),
  }),
  customers.update({
    optional: () => ({ ...details(), default_source: param.word() }),
    handle(customer, input, books) {
      if (input.default_source) savedCard(books, customer.id, input.default_source, 'default_source');
      const updated = change(books, 'customers', customer, plainDetails(input, customer), 'customer.updated');
      return applyBilling(timeOf(books, customer), updated, input, false);
    },
  }),
  customers.delete((customer, books) => deleteCustomer(timeOf(books, customer), customer)),
  customers.list({ optional: () => ({ email: param.text(), test_clock: param.word() }) }),
  searchEndpoint(customers, { created: 'numeric', email: 'string', name: 'string', phone: 'string' }),
  customers.on('createBalanceTransaction', 'POST /balance_transactions', {
    tool: 'create_customer_balance_transaction',
    summary: "Credit (a negative amount) or debit a customer's invoice balance",
    required: () => ({ amount: param.signed(), currency: param.currency() }),
    optional: () => ({ description: param.text(), metadata: param.metadata() }),
    handle: (customer, input, books) =>
      adjustBalance(timeOf(books, customer), customer.id, { ...input, type: 'adjustment' }),
  }),
  customers.on('listBalanceTransactions', 'GET /balance_transactions', {
    tool: 'list_customer_balance_transactions',
    summary: "List the changes to a customer's invoice balance",
    optional: () => ({ ...datedPaging(), invoice: param.word() }),
    handle({ id }, input, books) {
      const filters = { customer: id, invoice: input.invoice };
      return pageOfRows(
        books,
        'customer_balance_transactions',
        input,
        filters,
        `/v1/customers/${id}/balance_transactions`,
      );
    },
  }),
  customers.on('retrieveBalanceTransaction', 'GET /balance_transactions/{transaction}', {
    tool: 'minor',
    summary: "Retrieve a change to a customer's invoice balance",
    required: () => ({ transaction: param.word() }),
    handle: (customer, { transaction }, books) => findEntry(books, customer, transaction),
  }),
  customers.on('updateBalanceTransaction', 'POST /balance_transactions/{transaction}', {
    tool: 'minor',
    summary: "Describe a change to a customer's invoice balance",
    required: () => ({ transaction: param.word() }),
    optional: () => ({ description: param.text(), metadata: param.metadata() }),
    handle: (customer, { transaction, ...changes }, books) =>
      change(books, 'customer_balance_transactions', findEntry(books, customer, transaction), changes),
  }),
];
