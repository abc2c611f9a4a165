/** What paging needs of a list. Arrays and `Rows` both have it. */
export interface Sequence<Row> {
  readonly length: number;
  slice(start?: number, end?: number): Row[];
}

export type Rank = string | number;

/** A record with its place in the order of insertion, which breaks ties between equal ranks. */
export interface Entry<Row> {
  readonly row: Row;
  readonly serial: number;
}

/** The entries that share one value of an index, sorted by rank. */
export class Bucket<Row> {
  constructor(
    readonly rankOf: (row: Row) => Rank,
    readonly entries: Entry<Row>[] = [],
  ) {}

  copy(): Bucket<Row> {
    return new Bucket(this.rankOf, this.entries.slice());
  }

  sort(): void {
    this.entries.sort((a, b) => this.compare(a, b));
  }

  add(entry: Entry<Row>): void {
    this.entries.splice(this.placeOf(entry), 0, entry);
  }

  remove(entry: Entry<Row>): void {
    this.entries.splice(this.placeOf(entry), 1);
  }

  /** Swaps in a record's new version, without moving its neighbours when its rank is the same. */
  replace(before: Entry<Row>, after: Entry<Row>): void {
    if (this.compare(before, after) === 0) {
      this.entries[this.placeOf(before)] = after;
      return;
    }
    this.remove(before);
    this.add(after);
  }

  /** Where `entry` stands, or would stand. */
  placeOf(entry: Entry<Row>): number {
    return this.countWhile((other) => this.compare(other, entry) < 0);
  }

  /** How many entries pass `test`, given that those which do all come first. */
  countWhile(test: (entry: Entry<Row>) => boolean): number {
    let low = 0;
    let high = this.entries.length;
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (test(this.entries[middle] as Entry<Row>)) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  private compare(a: Entry<Row>, b: Entry<Row>): number {
    const first = this.rankOf(a.row);
    const second = this.rankOf(b.row);
    if (first === second) return a.serial - b.serial;
    return first < second ? -1 : 1;
  }
}
