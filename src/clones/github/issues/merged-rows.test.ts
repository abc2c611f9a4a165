import fc from 'fast-check';
import { expect, test } from 'vitest';
import { mergedRows } from './merged-rows.js';

test('any page of two merged lists is that page of their sorted union', () => {
  const numbers = fc.uniqueArray(fc.integer({ min: 1, max: 60 }));
  const property = fc.property(
    numbers,
    fc.constantFrom('asc', 'desc'),
    fc.nat(15),
    fc.nat(15),
    (all, direction, start, size) => {
      const sorted = all.toSorted((a, b) => (direction === 'asc' ? a - b : b - a));
      const isFirst = (number) => all.indexOf(number) % 3 === 0;
      const merged = mergedRows(
        sorted.filter(isFirst),
        sorted.filter((number) => !isFirst(number)),
        (number) => number,
        direction,
      );
      expect(merged.slice(start, start + size)).toEqual(sorted.slice(start, start + size));
    },
  );
  fc.assert(property, { seed: 1, numRuns: 500 });
});
