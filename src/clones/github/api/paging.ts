import * as z from 'zod';
import { Reply } from '../../../world/exchange.js';
import type { Rank, Sequence } from '../../../world/store/bucket.js';
import type { Context } from '../context.js';

const DEFAULT_PAGE_SIZE = 30;
const LARGEST_PAGE_SIZE = 100;

/** GitHub's MCP server spells the page size its own way. For a tool's `rename`. */
export const PAGING_RENAME = { perPage: 'per_page' };

export interface PageInput {
  page?: number | undefined;
  per_page?: number | undefined;
}

export interface Page<Row> {
  rows: Row[];
  /** Holds `link` when there are other pages. */
  headers: Record<string, string>;
}

/** Spread into a list's input. GitHub takes a page or size that makes no sense as the default. */
export function paging(): Record<keyof PageInput, z.ZodOptional<z.ZodType<number | undefined>>> {
  const positive = (value: unknown): number | undefined => {
    const number = Number.parseInt(String(value), 10);
    return Number.isSafeInteger(number) && number > 0 ? number : undefined;
  };
  const lenient = z.preprocess(positive, z.number().optional()).optional();
  return { page: lenient, per_page: lenient };
}

export function pageSize({ per_page = DEFAULT_PAGE_SIZE }: PageInput): number {
  return Math.min(per_page, LARGEST_PAGE_SIZE);
}

export function pageOf<Row>({ request }: Context, input: PageInput, all: Sequence<Row>): Page<Row> {
  const { page = 1 } = input;
  const size = pageSize(input);
  const rows = all.slice((page - 1) * size, page * size);
  const last = Math.max(1, Math.ceil(all.length / size));
  if (page === 1 && last === 1) return { rows, headers: {} };
  const others = request.query.split('&').filter((pair) => pair !== '' && !pair.startsWith('page='));
  const address = `${request.origin}${request.path}?${[...others, 'page='].join('&')}`;
  const links: string[] = [];
  if (page > 1) links.push(`<${address}${Math.min(page - 1, last)}>; rel="prev"`);
  if (page < last) links.push(`<${address}${page + 1}>; rel="next"`);
  if (page !== last) links.push(`<${address}${last}>; rel="last"`);
  if (page > 1) links.push(`<${address}1>; rel="first"`);
  return { rows, headers: { link: links.join(', ') } };
}

/** One page as a JSON list, with its `Link` header. */
export function paged<Row>(
  context: Context,
  input: PageInput,
  all: Sequence<Row>,
  present: (row: Row) => unknown,
): Reply {
  const { rows, headers } = pageOf(context, input, all);
  return Reply.json(200, rows.map(present), { headers });
}

/** One page under a name, beside the count of all. */
export function countedPage<Row>(
  context: Context,
  input: PageInput,
  name: string,
  all: Sequence<Row>,
  present: (row: Row) => unknown,
): Reply {
  const { rows, headers } = pageOf(context, input, all);
  return Reply.json(200, { total_count: all.length, [name]: rows.map(present) }, { headers });
}

/** A sorted copy. Ties keep their order when rising, and reverse it when falling. */
export function sortedBy<Row>(rows: Iterable<Row>, rankOf: (row: Row) => Rank, direction: 'asc' | 'desc'): Row[] {
  const ranked = Array.from(rows, (row) => ({ row, rank: rankOf(row) }));
  ranked.sort((a, b) => Number(a.rank > b.rank) - Number(a.rank < b.rank));
  const rising = ranked.map(({ row }) => row);
  return direction === 'asc' ? rising : rising.reverse();
}
