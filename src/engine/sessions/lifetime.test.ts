import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Lifetime } from './lifetime.js';

const MINUTE = 60_000;

beforeEach(() => void vi.useFakeTimers({ now: 0 }));
afterEach(() => void vi.useRealTimers());

test('a session ends 30 minutes after its last use, or at its ttl if that is sooner', () => {
  const lifetime = new Lifetime();
  lifetime.limit(60 * MINUTE);
  expect(lifetime.endMs).toBe(30 * MINUTE);
  vi.setSystemTime(20 * MINUTE);
  lifetime.use();
  expect(lifetime.endMs).toBe(50 * MINUTE);
  vi.setSystemTime(45 * MINUTE);
  lifetime.use();
  expect(lifetime.endMs).toBe(60 * MINUTE);
});

test('renewing keeps an idle session, and gives no ttl to one that had none', () => {
  const lifetime = new Lifetime();
  lifetime.renew(120 * MINUTE);
  lifetime.use();
  expect(lifetime.endMs).toBe(120 * MINUTE);
  vi.setSystemTime(110 * MINUTE);
  lifetime.use();
  expect(lifetime.endMs).toBe(140 * MINUTE);
});
