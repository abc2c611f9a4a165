import { expect, test } from 'vitest';
import { passPowerK, wilsonInterval } from './pass-rate.js';

test.each([
  [8, 10, 0.4902, 0.9433],
  [10, 10, 0.7225, 1],
  [0, 20, 0, 0.1611],
  [81, 263, 0.2553, 0.3662],
])('the Wilson interval of %i in %i', (passes, trials, low, high) => {
  expect(wilsonInterval(passes, trials)).toEqual({ low: expect.closeTo(low, 4), high: expect.closeTo(high, 4) });
});

test.each([
  [8, 10, 1, 0.8],
  [8, 10, 2, 28 / 45],
  [8, 10, 9, 0],
  [10, 10, 10, 1],
])('%i passes in %i give this pass^%i', (passes, trials, k, chance) => {
  expect(passPowerK(passes, trials, k)).toBeCloseTo(chance, 12);
});
