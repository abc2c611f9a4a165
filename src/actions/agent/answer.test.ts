import fc from 'fast-check';
import { expect, test } from 'vitest';
import { answerOf } from './answer.js';

test.each([
  ['one object', '{"text":"Done."}\n', 'Done.'],
  ['payloads', '{"payloads":[{"text":"One"},{"mediaUrl":"x"},{"text":"Two"}]}', 'One\nTwo'],
  ['an object among logs', 'starting {\n{\n  "text": "a } in it"\n}\nbye', 'a } in it'],
  ['the last of several lines', '{"level":"info"}\n{"text":"draft"}\n{"text":"final"}\n{"level":"info"}', 'final'],
  ['no nested object', '{"event":{"text":"inner"}}\nOuter', 'Outer'],
  ['prose around log records', '  First  \r\n\r\n{"level":"info"}\r\nSecond\r\n', 'First\nSecond'],
  ['an object inside a sentence', 'I sent {"id": 1} twice', 'I sent {"id": 1} twice'],
  ['JSON of another shape, when there is nothing else', '{"closed":[1,2]}\n', '{"closed":[1,2]}'],
  [
    'what a script of npm says',
    '\n> app@1.0.0 start\n> npm run agent\n\n\n> agent\n> node refund.js\n\nDone.\n',
    'Done.',
  ],
  ['nothing from a silent script of pnpm', '\n> app@1.0.0 agent /srv/app\n> node refund.js\n\n', ''],
  ['what a script of yarn says', 'yarn run v1.22.22\n$ node refund.js\nRefunded.\nDone in 0.31s.\n', 'Refunded.'],
  ['a quotation', '> You asked\n> for this\n\nDone.', '> You asked\n> for this\nDone.'],
  ['nothing', '', ''],
])('reads %s', (_, stdout, answer) => {
  expect(answerOf(stdout)).toBe(answer);
});

test('a stated answer is found after any log lines', () => {
  const logLines = fc.array(fc.string({ unit: fc.constantFrom('{', '}', '"', '\\', 'a', ' ', ':') }));
  const property = fc.property(logLines, fc.string({ unit: 'binary' }), (lines, text) => {
    expect(answerOf([...lines, JSON.stringify({ text })].join('\n'))).toBe(text);
  });
  fc.assert(property, { seed: 3, numRuns: 500 });
});
