import { isDeepStrictEqual } from 'node:util';
import type { CloneState } from '../../../world/define-clone.js';
import type { Table } from '../../../world/store/table.js';
import type { Webhook } from '../../../world/webhooks.js';
import { notFound } from '../api/errors.js';
import { EVERYTHING, type Kind, type RowOf, type StripeCollections } from './collections.js';
import { emit } from './events.js';
import { type MetadataChanges, mergeMetadata } from './metadata.js';
import type { Account, EventType, List, Metadata } from './types.js';

export const HOUR = 3600;
export const DAY = 24 * HOUR;
export const ACCOUNT_ID = 'acct_1ProofloopSandbox';

/** The API request that the books are being written for. */
export interface ApiCall {
  requestId: string;
  idempotencyKey: string | null;
  /** The `Stripe-Version` header. */
  version: string | undefined;
  viaMcp: boolean;
}

/** The account's records as of one moment. Operations, test clocks and seeds all write through the same functions. */
export interface Books extends CloneState<StripeCollections> {
  /** Unix seconds. It differs from the world's clock in a seed's past and under a test clock. */
  now: number;
  /** Absent while seeding or previewing, when no webhook may leave. */
  call?: ApiCall;
  /** These records are the account's past. */
  isSeed?: true;
  deliver?(webhook: Webhook): void;
}

export function at({ db, ids, clock, call, deliver, isSeed }: Books, now: number): Books {
  return { db, ids, clock, now, call, deliver, isSeed };
}

/** The books in the time that a customer, or something of theirs, lives in. */
export function timeOf(books: Books, owner: { test_clock?: string | null }): Books {
  const clock = owner.test_clock ? books.db.test_clocks.get(owner.test_clock) : undefined;
  return clock ? at(books, clock.frozen_time) : books;
}

/** A copy whose writes are thrown away, for previews. */
export function scratchCopy({ db, ids, clock, now }: Books): Books {
  const forks = Object.entries(db).map(([name, table]) => [name, table.fork()]);
  return { db: Object.fromEntries(forks), ids: ids.fork(), clock, now };
}

export function accountOf(books: Books): Account {
  return books.db.accounts.get(ACCOUNT_ID) as Account;
}

export function newId(books: Books, prefix: string, length = 24): string {
  return `${prefix}_${books.ids.token(length)}`;
}

export function tableOf<Name extends Kind>(books: Books, kind: Name): Table<RowOf<Name>> {
  return books.db[kind] as unknown as Table<RowOf<Name>>;
}

/** Refuses an unknown id: with 404 when it was in the path, and with 400 when `parameter` held it. */
export function find<Name extends Kind>(books: Books, kind: Name, id: string, parameter?: string): RowOf<Name> {
  const row = tableOf(books, kind).get(id);
  if (!row) throw notFound(kind, id, parameter);
  return row;
}

export function create<Name extends Kind>(books: Books, kind: Name, row: RowOf<Name>, event?: EventType): RowOf<Name> {
  tableOf(books, kind).insert(row);
  if (event) emit(books, event, row);
  return row;
}

export type Changes<Row> = Partial<Omit<Row, 'metadata'>> & { metadata?: MetadataChanges };

/** Changes the latest version of a record, merging metadata as Stripe does. An idle change writes and emits nothing. */
export function change<Name extends Kind>(
  books: Books,
  kind: Name,
  { id }: { id: string },
  changes: Changes<RowOf<Name>>,
  event?: EventType,
): RowOf<Name> {
  const before = find(books, kind, id);
  const { metadata } = before as { metadata?: Metadata };
  const wanted =
    changes.metadata === undefined ? changes : { ...changes, metadata: mergeMetadata(metadata, changes.metadata) };
  const previous = previousValues(before, wanted);
  if (!previous) return before;
  const after = tableOf(books, kind).update(before, wanted as Partial<RowOf<Name>>);
  if (event) emit(books, event, after, event.endsWith('.updated') ? previous : undefined);
  return after;
}

/** What `before` had in the fields that `after` changes, or undefined when it changes none. */
export function previousValues(before: object, after: object): object | undefined {
  let previous: Record<string, unknown> | undefined;
  for (const field in after) {
    const value = (after as Record<string, unknown>)[field];
    const old = (before as Record<string, unknown>)[field];
    if (value === undefined || value === old) continue;
    if (value && old && typeof value === 'object' && isDeepStrictEqual(value, old)) continue;
    previous ??= {};
    previous[field] = old ?? null;
  }
  return previous;
}

export interface Deleted {
  id: string;
  object: string;
  deleted: true;
}

export function remove<Name extends Kind>(books: Books, kind: Name, row: RowOf<Name>, event?: EventType): Deleted {
  const table = tableOf(books, kind);
  const listed = table.by('listed', EVERYTHING);
  const older = listed.at(listed.countBelow(row) - 1)?.id ?? null;
  table.delete(row);
  books.db.tombstones.put({ collection: kind, id: row.id, object: row.object, older });
  if (event) emit(books, event, row);
  return { id: row.id, object: row.object, deleted: true };
}

/** A record, or the stub that Stripe shows for one that was deleted. */
export function findEvenDeleted<Name extends Kind>(books: Books, kind: Name, id: string): RowOf<Name> | Deleted {
  const tombstone = tableOf(books, kind).get(id) ? undefined : books.db.tombstones.get(kind, id);
  return tombstone ? { id, object: tombstone.object, deleted: true } : find(books, kind, id);
}

export function listOf<Item>(data: Item[], url: string, hasMore = false): List<Item> {
  return { object: 'list', data, has_more: hasMore, url };
}

/** `changes` without its undefined values, for laying over defaults. */
export function given<Fields extends object>(changes: Fields | null | undefined): Partial<Fields> {
  return Object.fromEntries(
    Object.entries(changes ?? {}).filter(([, value]) => value !== undefined),
  ) as Partial<Fields>;
}
