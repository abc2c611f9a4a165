import type { Fields } from '../../../../model/json.js';
import type { Rank, Sequence } from '../../../../world/store/bucket.js';
import { sortedBy } from '../../api/paging.js';
import { FieldRefusal } from './errors.js';

const LARGEST_PAGE = 100;
const CURSOR_PREFIX = 'cursor:v2:';

export type Direction = 'ASC' | 'DESC';

/** What the resolver of a connection gives, unless it is a plain list. */
export interface Listing<Row = never> {
  rows: Sequence<Row>;
  /**
   * How `rows` are sorted, with a rank that no two share. A cursor then holds a rank rather than a position, so that
   * closing the issues on one page does not skip those on the next.
   */
  order?: { rankOf(row: Row): string; direction: Direction };
  /** The connection's fields beyond the usual ones. */
  more?: Fields;
}

export interface PageArguments {
  first?: number | null;
  last?: number | null;
  after?: string | null;
  before?: string | null;
}

/** For a feature of which the clone holds no data. No argument could change this answer. */
export const NO_ROWS: readonly never[] = Object.freeze([]);

function sortable(rank: Rank): string {
  return typeof rank === 'number' ? String(rank).padStart(16, '0') : rank;
}

export function ordered<Row extends { id: number | string }>(
  rows: Iterable<Row>,
  by: (row: Row) => Rank = (row) => row.id,
  direction: Direction = 'ASC',
): Listing<Row> {
  const rankOf = (row: Row): string => `${sortable(by(row))} ${sortable(row.id)}`;
  return { rows: sortedBy(rows, rankOf, direction === 'ASC' ? 'asc' : 'desc'), order: { rankOf, direction } };
}

/** Sorts as an `orderBy` argument asks, or else by id, which rises with time. */
export function orderedBy<Row extends { id: number | string }, Field extends string>(
  rows: Iterable<Row>,
  orderBy: { field: Field; direction: Direction } | null | undefined,
  ranks: Record<Field, (row: Row) => Rank>,
): Listing<Row> {
  return orderBy ? ordered(rows, ranks[orderBy.field], orderBy.direction) : ordered(rows);
}

function checkBounds(name: string, { first, last }: PageArguments): void {
  if (typeof first === 'number' && typeof last === 'number') {
    const message = `Passing both \`first\` and \`last\` to paginate the \`${name}\` connection is not supported.`;
    throw new FieldRefusal('INVALID_PAGINATION', message);
  }
  const [bound, size] = typeof first === 'number' ? ['first', first] : ['last', last ?? 0];
  if (size < 0) {
    throw new FieldRefusal(
      'INVALID_PAGINATION',
      `\`${bound}\` on the \`${name}\` connection cannot be less than zero.`,
    );
  }
  if (size <= LARGEST_PAGE) return;
  throw new FieldRefusal(
    'EXCESSIVE_PAGINATION',
    `Requesting ${size} records on the \`${name}\` connection exceeds the \`${bound}\` limit of ${LARGEST_PAGE} records.`,
  );
}

function cursorOf<Row>({ order }: Listing<Row>, row: Row, position: number): string {
  return Buffer.from(CURSOR_PREFIX + (order ? order.rankOf(row) : position)).toString('base64');
}

/** How many rows come before a cursor, with or without the row that it was made from. */
function countUpTo<Row>({ rows, order }: Listing<Row>, cursor: string, isIncluded: boolean): number {
  const text = Buffer.from(cursor, 'base64').toString();
  const mark = text.slice(CURSOR_PREFIX.length);
  if (!text.startsWith(CURSOR_PREFIX) || (!order && !/^\d+$/.test(mark))) {
    throw new FieldRefusal('INVALID_CURSOR_ARGUMENTS', `\`${cursor}\` does not appear to be a valid cursor.`);
  }
  if (!order) return Math.min(Number(mark) + Number(isIncluded), rows.length);
  let [low, high] = [0, rows.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    const rank = order.rankOf(rows.slice(middle, middle + 1)[0] as Row);
    const comesFirst = rank === mark ? isIncluded : rank < mark === (order.direction === 'ASC');
    if (comesFirst) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Cursors are made only when asked for, since most connections are small ones inside another's rows. */
class Page<Row> {
  readonly totalCount: number;
  readonly nodes: Row[];

  constructor(
    private readonly listing: Listing<Row>,
    private readonly start: number,
    private readonly end: number,
  ) {
    this.totalCount = listing.rows.length;
    this.nodes = listing.rows.slice(start, end);
  }

  get edges(): object[] {
    return this.nodes.map((node, place) => ({ node, cursor: this.cursorAt(place) }));
  }

  get pageInfo(): object {
    return {
      hasNextPage: this.end < this.totalCount,
      hasPreviousPage: this.start > 0,
      startCursor: this.cursorAt(0),
      endCursor: this.cursorAt(this.nodes.length - 1),
    };
  }

  private cursorAt(place: number): string | null {
    return this.nodes.length === 0 ? null : cursorOf(this.listing, this.nodes[place] as Row, this.start + place);
  }
}

/** One page of the connection called `name`. GitHub wants a page size only of a query that asks for the rows. */
export function connection<Row>(name: string, listing: Listing<Row>, page: PageArguments, wantsRows: boolean): object {
  const { first, last, after, before } = page;
  checkBounds(name, page);
  if (wantsRows && typeof (first ?? last) !== 'number') {
    const message = `You must provide a \`first\` or \`last\` value to properly paginate the \`${name}\` connection.`;
    throw new FieldRefusal('MISSING_PAGINATION_BOUNDARIES', message);
  }
  const totalCount = listing.rows.length;
  let start = after ? countUpTo(listing, after, true) : 0;
  let end = Math.max(start, before ? countUpTo(listing, before, false) : totalCount);
  if (typeof last === 'number') start = Math.max(start, end - last);
  else end = Math.min(end, start + (first ?? LARGEST_PAGE));
  return Object.assign(new Page(listing, start, end), listing.more);
}

/** The edge that a mutation's payload gives for the record that it made. */
export function edgeTo<Row>(listing: Listing<Row>, node: Row): Fields {
  return { node, cursor: cursorOf(listing, node, listing.rows.length - 1) };
}
