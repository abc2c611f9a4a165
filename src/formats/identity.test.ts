import { expect, test } from 'vitest';
import { identifyFile } from './identity.js';

test('a file called scenario.md takes the name of its folder, where it has one', () => {
  const idOf = (path: string): string => identifyFile('/project', `/project/${path}`, '').id;
  expect(idOf('scenarios/refund/scenario.md')).toMatch(/^refund-[0-9a-f]{6}$/);
  expect(idOf('scenarios/refund/twice.md')).toMatch(/^twice-[0-9a-f]{6}$/);
  expect(idOf('scenario.md')).toMatch(/^scenario-[0-9a-f]{6}$/);
});
