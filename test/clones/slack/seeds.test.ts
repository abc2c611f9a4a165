import { expect, test } from 'vitest';
import { startSlack } from './support.js';

test.each(['engineering-team', 'busy-workspace', 'incident-active'])('%s builds', async (seed) => {
  const { rows } = await startSlack({}, { seed });
  expect(rows('messages').length).toBeGreaterThan(20);
});
