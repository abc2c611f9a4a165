import { Bucket, type Entry, type Rank } from './bucket.js';

export type IndexValue = string | number;

export interface IndexDefinition<Row> {
  /** The value or values that a record is found under. With null or undefined it is left out. */
  by(row: Row): IndexValue | readonly IndexValue[] | null | undefined;
  /** Sorts the records under one value, rising. Ties, and the default, are in order of insertion. */
  order?(row: Row): Rank;
}

const unranked = (): Rank => 0;

/** Buckets by value. A fork shares its parent's buckets, and copies one only when it first writes to it. */
export class TableIndex<Row> {
  private readonly buckets = new Map<IndexValue, Bucket<Row>>();
  private readonly rankOf: (row: Row) => Rank;

  constructor(
    private readonly definition: IndexDefinition<Row>,
    private readonly parent?: TableIndex<Row>,
  ) {
    this.rankOf = definition.order ?? unranked;
  }

  /** Fills an empty index with one sort per bucket. */
  load(entries: Iterable<Entry<Row>>): void {
    for (const entry of entries) {
      for (const value of this.valuesOf(entry)) this.ownBucket(value).entries.push(entry);
    }
    for (const bucket of this.buckets.values()) bucket.sort();
  }

  bucket(value: IndexValue): Bucket<Row> {
    return this.buckets.get(value) ?? this.parent?.bucket(value) ?? new Bucket(this.rankOf);
  }

  apply(before: Entry<Row> | undefined, after: Entry<Row> | undefined): void {
    const left = this.valuesOf(before);
    const joined = this.valuesOf(after);
    for (const value of left) {
      if (before && !joined.includes(value)) this.remove(value, before);
    }
    if (!after) return;
    for (const value of joined) {
      if (before && left.includes(value)) this.ownBucket(value).replace(before, after);
      else this.ownBucket(value).add(after);
    }
  }

  /** An empty bucket is kept only to hide the parent's, so that a long-lived world does not pile them up. */
  private remove(value: IndexValue, entry: Entry<Row>): void {
    const bucket = this.ownBucket(value);
    bucket.remove(entry);
    if (bucket.entries.length === 0 && !this.parent?.bucket(value).entries.length) this.buckets.delete(value);
  }

  private valuesOf(entry: Entry<Row> | undefined): readonly IndexValue[] {
    const found = entry && this.definition.by(entry.row);
    if (found === null || found === undefined) return [];
    return typeof found === 'object' ? [...new Set(found)] : [found];
  }

  private ownBucket(value: IndexValue): Bucket<Row> {
    let bucket = this.buckets.get(value);
    if (!bucket) {
      bucket = this.bucket(value).copy();
      this.buckets.set(value, bucket);
    }
    return bucket;
  }
}
