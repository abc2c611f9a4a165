import type { Rank, Sequence } from '../../../world/store/bucket.js';

export interface Sorted<Row> {
  readonly length: number;
  at(position: number): Row | undefined;
}

/** Two lists that are sorted the same way, read as one. A page of it costs no scan. */
export function mergedRows<Row>(
  first: Sorted<Row>,
  second: Sorted<Row>,
  rankOf: (row: Row) => Rank,
  direction: 'asc' | 'desc',
): Sequence<Row> {
  const length = first.length + second.length;
  const firstLeads = (inFirst: number, inSecond: number): boolean => {
    const [a, b] = [first.at(inFirst), second.at(inSecond)];
    if (a === undefined || b === undefined) return b === undefined;
    return direction === 'asc' ? rankOf(a) <= rankOf(b) : rankOf(a) >= rankOf(b);
  };
  /** How many of the leading `count` rows come from the first list. */
  const shareOfFirst = (count: number): number => {
    let low = Math.max(0, count - second.length);
    let high = Math.min(count, first.length);
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (firstLeads(middle, count - middle - 1)) low = middle + 1;
      else high = middle;
    }
    return low;
  };
  const slice = (start = 0, end = length): Row[] => {
    const rows: Row[] = [];
    let inFirst = shareOfFirst(Math.min(start, length));
    for (let position = start; position < Math.min(end, length); position += 1) {
      const inSecond = position - inFirst;
      rows.push((firstLeads(inFirst, inSecond) ? first.at(inFirst++) : second.at(inSecond)) as Row);
    }
    return rows;
  };
  return { length, slice };
}
