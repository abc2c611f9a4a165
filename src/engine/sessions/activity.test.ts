import { expect, test } from 'vitest';
import { Activity } from './activity.js';

test('what is kept of calls does not grow with their number or their length', () => {
  const activity = new Activity();
  for (let number = 1; number <= 5000; number += 1) {
    const path = `/${number} ${'long '.repeat(1000)}`;
    const call = { clone: 'github', via: 'http', method: 'GET', path, status: 404, gap: path };
    activity.add({ type: 'call', call, writes: [] });
    activity.add({ type: 'connection', connection: { host: `${number}.test`, port: 443, outcome: 'forbidden' } });
  }
  expect(activity.report.calls).toEqual({ github: 5000 });
  expect(activity.report.gaps.at(-1).cause).toContain('/5000 ');
  expect(JSON.stringify(activity.report).length).toBeLessThan(64 * 1024);
});
