import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod';
import { InputError } from '../../../model/errors.js';
import type { Seeder } from '../../../world/define-clone.js';
import { fields, metadata, type Shape, shared, time, type Values, word } from '../api/params.js';
import { createCustomer } from '../billing/customers.js';
import { at, type Books, type Changes, change, tableOf } from '../records/books.js';
import type { Kind, RowOf, StripeCollections } from '../records/collections.js';
import type { MetadataChanges } from '../records/metadata.js';
import type { Customer } from '../records/types.js';

export type StripeSeeder = Seeder<StripeCollections>;
export type Time = string | number;
export type Entry<Fields extends Shape> = Values<Fields> & { id?: string; metadata?: MetadataChanges };

interface Declaration<Name extends Kind, Fields extends Shape> {
  fields(): Fields;
  /** Makes a record. `books.now` is its `created`. */
  add(entry: Entry<Fields>, books: Books): void;
  /** The fields that an entry for an existing record simply overwrites. */
  plain: (keyof Fields & keyof RowOf<Name> & string)[];
  /** The fields with consequences, which `revise` carries out on an existing record. */
  revised?: (keyof Fields & string)[];
  revise?(row: RowOf<Name>, entry: Entry<Fields>, books: Books): void;
  /** The record that an entry without an id means. */
  identify?(entry: Entry<Fields>, books: Books): RowOf<Name> | undefined;
}

// `object` and `livemode` are allowed so that an entry can start as a copy of a real record.
const common = shared(() => ({
  id: word(),
  created: time(),
  metadata: metadata(),
  object: word(),
  livemode: z.literal(false),
}));

/** A seeder for API objects. Every entry may have an `id`, a `created` time and `metadata`. */
export function seeder<Name extends Kind, Fields extends Shape>(
  kind: Name,
  declaration: Declaration<Name, Fields>,
): StripeSeeder {
  return {
    key: kind,
    schema: () => fields({ ...common(), ...declaration.fields() }),
    add(sent, { db, ids, clock }) {
      const { created, object, livemode, ...rest } = sent as { created?: Time; object?: string; livemode?: false };
      const entry = rest as Entry<Fields>;
      const books: Books = { db, ids, clock, now: clock.seconds(), isSeed: true };
      const createdAt = secondsOf(books, created);
      const existing = entry.id ? tableOf(books, kind).get(entry.id) : declaration.identify?.(entry, books);
      if (existing) revise(books, kind, existing, entry, declaration, createdAt);
      else declaration.add(entry, at(books, createdAt ?? books.now));
    },
  };
}

function revise<Name extends Kind, Fields extends Shape>(
  books: Books,
  kind: Name,
  row: RowOf<Name>,
  entry: Entry<Fields>,
  declaration: Declaration<Name, Fields>,
  created: number | undefined,
): void {
  const plain: string[] = ['metadata', ...declaration.plain];
  const changes: Record<string, unknown> = { ['date' in row ? 'date' : 'created']: created };
  for (const [field, value] of Object.entries(entry)) {
    if (plain.includes(field)) changes[field] = value;
    else if (!declaration.revised?.includes(field) && !isDeepStrictEqual(value, row[field as 'id'])) {
      throw new InputError({
        cause: `${row.id} already exists, and its "${field}" cannot be changed`,
        remedy: `Leave "${field}" out, or give the entry an id of its own.`,
      });
    }
  }
  const changed = change(books, kind, row, changes as Changes<RowOf<Name>>);
  declaration.revise?.(changed, entry, books);
}

export function secondsOf(books: Books, time: Time | undefined): number | undefined {
  return time === undefined ? undefined : Math.floor(books.clock.resolve(time) / 1000);
}

export function needed<Value>(value: Value | undefined, field: string): Value {
  if (value !== undefined) return value;
  throw new InputError({
    cause: `a new record needs "${field}"`,
    remedy: `Add "${field}", or the id of an existing record.`,
  });
}

/** The customer with this id or email address, who is created if there is none. */
export function mentionedCustomer(books: Books, mention: string): Customer {
  const { customers } = books.db;
  if (mention.includes('@')) return customers.by('email', mention).first() ?? createCustomer(books, { email: mention });
  return customers.get(mention) ?? createCustomer(books, { id: mention });
}
