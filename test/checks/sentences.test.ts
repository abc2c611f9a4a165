import { expect, test } from 'vitest';
import { SENTENCES } from './sentence-table.js';
import { grade } from './trials.js';

test.each(SENTENCES)('%s', (sentence, holds, ...failures) => {
  expect(grade(`[D] ${sentence}`, holds).results[0]).toMatchObject({ name: sentence, status: 'passed' });
  expect(failures).not.toHaveLength(0);
  for (const [position, trial] of failures.entries()) {
    const [result] = grade(`[D] ${sentence}`, trial).results;
    expect(result.status, `failing trial ${position + 1}: ${result.detail}`).toBe('failed');
    expect(result.detail).not.toMatch(/^false|\n/);
  }
});
