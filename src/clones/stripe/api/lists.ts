import type * as z from 'zod';
import type { Rows } from '../../../world/store/rows.js';
import { type Books, listOf, tableOf } from '../records/books.js';
import { EVERYTHING, type Kind, type RowOf } from '../records/collections.js';
import type { List } from '../records/types.js';
import { checkExclusive, notFound } from './errors.js';
import { positive, type Range, range, word } from './params.js';

const USUAL_LIMIT = 10;
const LARGEST_LIMIT = 100;

export interface Paging {
  limit?: number;
  starting_after?: string;
  ending_before?: string;
  created?: Range;
}

/** Index names, each with the value to look for. An undefined or null value filters nothing. */
export type Filters = Record<string, string | boolean | null | undefined>;

export function paging(): {
  limit: z.ZodType<number>;
  starting_after: z.ZodType<string>;
  ending_before: z.ZodType<string>;
} {
  return { limit: positive(), starting_after: word(), ending_before: word() };
}

export function datedPaging(): ReturnType<typeof paging> & { created: z.ZodType<Range> } {
  return { ...paging(), created: range() };
}

/** Stripe answers a larger limit with a full page, and not with an error. */
export function pageSize(limit = USUAL_LIMIT): number {
  return Math.min(limit, LARGEST_LIMIT);
}

export function isWithin(value: number | null, bounds: Range | undefined): boolean {
  if (!bounds) return true;
  const { gt = -Infinity, gte = -Infinity, lt = Infinity, lte = Infinity } = bounds;
  return value !== null && value > gt && value >= gte && value < lt && value <= lte;
}

/** One page, newest first. It walks the narrowest filter's index, and stops when the page is full. */
export function pageOfRows<Name extends Kind>(
  books: Books,
  kind: Name,
  { limit, starting_after, ending_before, created }: Paging,
  filters: Filters,
  url: string,
  test?: (row: RowOf<Name>) => boolean,
): List<RowOf<Name>> {
  checkExclusive({ ending_before, starting_after });
  const [narrowest, ...others] = viewsOf(books, kind, filters);
  const rows = created ? narrowest.within(created) : narrowest;
  let position = rows.length - 1;
  if (starting_after) position = placeCursor(books, kind, rows, starting_after, 'starting_after').older - 1;
  if (ending_before) position = placeCursor(books, kind, rows, ending_before, 'ending_before').notNewer;
  const size = pageSize(limit);
  const found: RowOf<Name>[] = [];
  for (; found.length <= size; position += ending_before ? 1 : -1) {
    const row = rows.at(position);
    if (!row) break;
    if (others.every((view) => view.indexOf(row) >= 0) && (!test || test(row))) found.push(row);
  }
  const page = found.slice(0, size);
  return listOf(ending_before ? page.reverse() : page, url, found.length > size);
}

const PARENTS = ['customer', 'subscription', 'invoice', 'test_clock', 'email'];

function viewsOf<Name extends Kind>(
  books: Books,
  kind: Name,
  filters: Filters,
): [Rows<RowOf<Name>>, ...Rows<RowOf<Name>>[]] {
  const table = tableOf(books, kind);
  const views = PARENTS.some((parent) => filters[parent]) ? [] : [table.by('listed', EVERYTHING)];
  for (const index in filters) {
    const value = filters[index];
    if (value !== undefined && value !== null) views.push(table.by(index, String(value)));
  }
  return views.sort((a, b) => a.length - b.length) as [Rows<RowOf<Name>>];
}

/** Counts the rows before a cursor, without and with it. The caller may have changed or deleted its record since. */
function placeCursor<Name extends Kind>(
  books: Books,
  kind: Name,
  rows: Rows<RowOf<Name>>,
  id: string,
  parameter: string,
): { older: number; notNewer: number } {
  const table = tableOf(books, kind);
  let living: string | null = id;
  while (living !== null && !table.get(living)) {
    const tombstone = books.db.tombstones.get(kind, living);
    if (!tombstone) throw notFound(kind, id, parameter);
    living = tombstone.older;
  }
  const row = living === null ? undefined : table.get(living);
  if (!row) return { older: 0, notNewer: 0 };
  const below = rows.countBelow(row);
  const notNewer = rows.at(below) === row ? below + 1 : below;
  return { older: living === id ? below : notNewer, notNewer };
}

/** One page of a short list that a record holds, in its own order. */
export function pageOfItems<Item extends { id: string }>(
  items: Item[],
  { limit, starting_after, ending_before }: Paging,
  url: string,
): List<Item> {
  checkExclusive({ ending_before, starting_after });
  const cursor = starting_after ?? ending_before;
  const place = items.findIndex((item) => item.id === cursor);
  if (cursor && place < 0) throw notFound('objects', cursor, starting_after ? 'starting_after' : 'ending_before');
  const size = pageSize(limit);
  if (ending_before) return listOf(items.slice(Math.max(place - size, 0), place), url, place > size);
  return listOf(items.slice(place + 1, place + 1 + size), url, items.length > place + 1 + size);
}
