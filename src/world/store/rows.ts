import type { Bucket, Entry, Rank, Sequence } from './bucket.js';

export interface RankRange {
  gt?: Rank;
  gte?: Rank;
  lt?: Rank;
  lte?: Rank;
}

/**
 * A sorted view of records. Its length, a page of it, a range of it and a record's place in it cost no scan.
 * Use it before the next write to its table; looping over it is safe, since a loop works on a copy.
 */
export class Rows<Row> implements Sequence<Row>, Iterable<Row> {
  constructor(
    private readonly bucket: Bucket<Row>,
    private readonly entryOf: (row: Row) => Entry<Row> | undefined,
    private readonly start = 0,
    private readonly end = bucket.entries.length,
    private readonly descending = false,
  ) {}

  get length(): number {
    return this.end - this.start;
  }

  at(position: number): Row | undefined {
    if (position < 0 || position >= this.length) return undefined;
    return this.bucket.entries[this.descending ? this.end - 1 - position : this.start + position]?.row;
  }

  first(): Row | undefined {
    return this.at(0);
  }

  last(): Row | undefined {
    return this.at(this.length - 1);
  }

  slice(start = 0, end = this.length): Row[] {
    const rows: Row[] = [];
    const stop = Math.min(end, this.length);
    for (let position = Math.max(start, 0); position < stop; position += 1) rows.push(this.at(position) as Row);
    return rows;
  }

  /** The record's position in this view, or -1. Cursor paging starts from it. */
  indexOf(row: Row): number {
    const entry = this.entryOf(row);
    if (!entry) return -1;
    const place = this.bucket.placeOf(entry);
    if (place < this.start || place >= this.end || this.bucket.entries[place] !== entry) return -1;
    return this.descending ? this.end - 1 - place : place - this.start;
  }

  /** How many of these records rank below `row`, which may be outside the view, as a cursor is once it has changed. */
  countBelow(row: Row): number {
    const entry = this.entryOf(row);
    if (!entry) return 0;
    return Math.min(Math.max(this.bucket.placeOf(entry), this.start), this.end) - this.start;
  }

  reversed(): Rows<Row> {
    return new Rows(this.bucket, this.entryOf, this.start, this.end, !this.descending);
  }

  /** The records whose rank (the index's `order`) is in the range. */
  within({ gt, gte, lt, lte }: RankRange): Rows<Row> {
    const tooLow = (rank: Rank): boolean => (gt !== undefined && rank <= gt) || (gte !== undefined && rank < gte);
    const tooHigh = (rank: Rank): boolean => (lt !== undefined && rank >= lt) || (lte !== undefined && rank > lte);
    const { bucket } = this;
    const start = Math.max(
      this.start,
      bucket.countWhile(({ row }) => tooLow(bucket.rankOf(row))),
    );
    const end = Math.min(
      this.end,
      bucket.countWhile(({ row }) => !tooHigh(bucket.rankOf(row))),
    );
    return new Rows(bucket, this.entryOf, start, Math.max(start, end), this.descending);
  }

  find(test: (row: Row) => unknown): Row | undefined {
    for (let position = 0; position < this.length; position += 1) {
      const row = this.at(position) as Row;
      if (test(row)) return row;
    }
    return undefined;
  }

  some(test: (row: Row) => unknown): boolean {
    return this.find(test) !== undefined;
  }

  filter(test: (row: Row) => unknown): Row[] {
    return this.slice().filter(test);
  }

  map<Result>(convert: (row: Row) => Result): Result[] {
    return this.slice().map(convert);
  }

  [Symbol.iterator](): Iterator<Row> {
    return this.slice()[Symbol.iterator]();
  }
}
