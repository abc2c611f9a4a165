import { refuse } from './errors.js';

const LARGEST_PAGE = 1000;

export interface PageRequest {
  cursor?: string | undefined;
  limit?: number | undefined;
}

export interface Page<Row> {
  rows: Row[];
  response_metadata: { next_cursor: string };
}

export function encodeCursor(key: string | undefined): string {
  return key === undefined ? '' : Buffer.from(`next:${key}`).toString('base64');
}

export function decodeCursor(cursor: string): string {
  return /^next:(.+)$/.exec(Buffer.from(cursor, 'base64').toString())?.[1] ?? refuse('invalid_cursor');
}

export function pageSize(limit: number | undefined, byDefault: number, largest = LARGEST_PAGE): number {
  if (limit !== undefined && limit < 0) refuse('invalid_limit');
  return limit ? Math.min(limit, largest) : byDefault;
}

export interface Listing<Row> {
  rows: readonly Row[];
  keyOf(row: Row): string;
  /** Applied after the cursor is found, so that a caller who archives or deletes as it pages skips nothing. */
  keep?(row: Row): boolean;
  defaultLimit?: number;
}

export function pageOf<Row>({ cursor, limit }: PageRequest, listing: Listing<Row>): Page<Row> {
  const { keyOf, keep = () => true, defaultLimit = 100 } = listing;
  const size = pageSize(limit, defaultLimit);
  const key = cursor && decodeCursor(cursor);
  const start = key ? listing.rows.findIndex((row) => keyOf(row) === key) : 0;
  if (start < 0) refuse('invalid_cursor');
  const remaining = listing.rows.slice(start).filter(keep);
  const next = remaining[size];
  return {
    rows: remaining.slice(0, size),
    response_metadata: { next_cursor: encodeCursor(next === undefined ? undefined : keyOf(next)) },
  };
}

export interface NumberedPage<Row> {
  rows: Row[];
  paging: { count: number; total: number; page: number; pages: number };
}

/** The older paging, by `count` and `page`, which search and files.list still use. */
export function numberedPage<Row>(all: readonly Row[], count: number, wanted = 1): NumberedPage<Row> {
  const page = Math.max(wanted, 1);
  return {
    rows: all.slice((page - 1) * count, page * count),
    paging: { count, total: all.length, page, pages: Math.ceil(all.length / count) },
  };
}
