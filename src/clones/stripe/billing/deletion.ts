import { type Books, type Deleted, remove } from '../records/books.js';
import type { Customer } from '../records/types.js';

export function deleteCustomer(books: Books, customer: Customer): Deleted {
  return remove(books, 'customers', customer, 'customer.deleted');
}
