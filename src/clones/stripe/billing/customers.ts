import { Gap } from '../../../world/exchange.js';
import { mergeAddress } from '../api/params.js';
import { accountOf, type Books, change, create, find, newId } from '../records/books.js';
import { type MetadataChanges, newMetadata } from '../records/metadata.js';
import type { Address, Customer, CustomerBalanceTransaction } from '../records/types.js';

export type CustomerInput = Partial<
  Omit<Customer, 'metadata' | 'address' | 'invoice_settings' | 'business_name' | 'individual_name'>
> & {
  address?: Partial<Address> | null;
  business_name?: string | null;
  individual_name?: string | null;
  metadata?: MetadataChanges;
};

export const NO_INVOICE_SETTINGS: Customer['invoice_settings'] = Object.freeze({
  custom_fields: null,
  default_payment_method: null,
  footer: null,
  rendering_options: null,
});

export function createCustomer(books: Books, input: CustomerInput): Customer {
  const customer: Customer = {
    id: input.id ?? newId(books, 'cus', 14),
    object: 'customer',
    address: mergeAddress(null, input.address),
    balance: 0,
    created: books.now,
    currency: input.currency ?? null,
    default_source: null,
    delinquent: input.delinquent ?? false,
    description: input.description ?? null,
    discount: null,
    email: input.email ?? null,
    invoice_prefix: input.invoice_prefix ?? books.ids.token(8, '0123456789ABCDEF'),
    invoice_settings: NO_INVOICE_SETTINGS,
    livemode: false,
    metadata: newMetadata(input.metadata),
    name: input.name ?? null,
    next_invoice_sequence: input.next_invoice_sequence ?? 1,
    phone: input.phone ?? null,
    preferred_locales: input.preferred_locales ?? [],
    shipping: input.shipping ?? null,
    tax_exempt: input.tax_exempt ?? 'none',
    test_clock: input.test_clock ?? null,
  };
  if (input.business_name) customer.business_name = input.business_name;
  if (input.individual_name) customer.individual_name = input.individual_name;
  return create(books, 'customers', customer, 'customer.created');
}

export function currencyOf(books: Books, customer: Customer): string {
  return customer.currency ?? accountOf(books).default_currency;
}

export type BalanceEntry = Pick<CustomerBalanceTransaction, 'amount' | 'currency' | 'type'> &
  Partial<Pick<CustomerBalanceTransaction, 'description' | 'invoice' | 'credit_note'>> & { metadata?: MetadataChanges };

/** A negative amount is credit towards the customer's next invoices, and a positive one is added to them. */
export function adjustBalance(books: Books, customerId: string, entry: BalanceEntry): CustomerBalanceTransaction {
  const customer = find(books, 'customers', customerId, 'customer');
  const { amount, currency } = entry;
  if (customer.balance !== 0 && currency !== customer.currency)
    throw new Gap('customer balances in several currencies');
  const balance = customer.balance + amount;
  change(books, 'customers', customer, { balance, currency }, 'customer.updated');
  return create(books, 'customer_balance_transactions', {
    id: newId(books, 'cbtxn'),
    object: 'customer_balance_transaction',
    amount,
    checkout_session: null,
    created: books.now,
    credit_note: entry.credit_note ?? null,
    currency,
    customer: customer.id,
    customer_account: null,
    description: entry.description ?? null,
    ending_balance: balance,
    invoice: entry.invoice ?? null,
    livemode: false,
    metadata: newMetadata(entry.metadata),
    type: entry.type,
  });
}

export function setBalance(
  books: Books,
  customer: Customer,
  balance: number | undefined,
  type: 'initial' | 'adjustment',
): void {
  if (balance === undefined || balance === customer.balance) return;
  adjustBalance(books, customer.id, {
    amount: balance - customer.balance,
    currency: currencyOf(books, customer),
    type,
  });
}
