import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Redactor } from '../../../system/redactor.js';
import { ModelReply } from '../wire/reply.js';
import { Player } from './player.js';
import { withoutRepeats, withRepeats } from './repeats.js';
import { Scrubber } from './scrubber.js';

const SEEDED = { seed: 5, numRuns: 300 };
const stored = (value) => JSON.parse(JSON.stringify(value));
const exchangeOf = (request) => ({ caller: 'agent', endpoint: 'POST /messages', request });

test('a take comes back whole from the form that holds its repeats once', () => {
  const item = fc.constantFrom('a', 'b', 'long '.repeat(20), { role: 'user' }, null);
  const field = fc.oneof(fc.array(item, { maxLength: 4 }), item);
  const request = fc.oneof(fc.dictionary(fc.constantFrom('messages', 'tools', '__proto__'), field), item);
  fc.assert(
    fc.property(fc.array(request.map(exchangeOf)), (take) => {
      expect(stored(withRepeats(stored(withoutRepeats(stored(take)))))).toEqual(stored(take));
    }),
    SEEDED,
  );
});

test('a long conversation is stored once', () => {
  const messages = Array.from({ length: 50 }, (_, turn) => `message ${turn};`);
  const take = messages.map((_, turn) => exchangeOf({ messages: messages.slice(0, turn + 1) }));
  expect(JSON.stringify(withoutRepeats(take)).match(/message \d+;/g)).toEqual(messages);
});

test('a request is played only if it is the one on the tape, and otherwise the miss is explained', () => {
  const request = fc.jsonValue({ maxDepth: 2 }).map(stored);
  fc.assert(
    fc.property(request, request, (taped, asked) => {
      const player = new Player([exchangeOf(taped)]);
      if (player.play(exchangeOf(asked))) expect(asked).toEqual(taped);
      else expect(player.explainMiss(exchangeOf(asked))).toMatch(/ was .* and is now /s);
      expect(new Player([exchangeOf(taped)]).play(exchangeOf(stored(taped)))).toBeDefined();
    }),
    SEEDED,
  );
});

test('a secret is kept off the tape wherever a stream splits it', () => {
  const scrubber = new Scrubber(new Redactor().learn({ TOKEN: 'zq-zq-zq-zq' }), new Map([['session', 'run-1']]));
  fc.assert(
    fc.property(fc.integer({ min: 1, max: 20 }), (size) => {
      const pieces = 'Use zq-zq-zq-zq in run-1.'.match(new RegExp(`.{1,${size}}`, 'g'));
      const stream = pieces.map((text) => `data: ${JSON.stringify({ delta: { text } })}\r\n\r\n`).join('');
      const taped = scrubber.reply(new ModelReply(200, 'text/event-stream', Buffer.from(stream)));
      expect(JSON.stringify(taped)).not.toMatch(/[zq]/);
      expect(scrubber.restore(stored(taped)).content).toBe('Use [redacted TOKEN] in run-1.');
    }),
    SEEDED,
  );
});

test.each(['{"id":1234567890123456789}', '{"amount":20.0}', '\xff\xfe'])(
  'the reply %j replays byte for byte',
  (body) => {
    const scrubber = new Scrubber(new Redactor(), new Map([['session', 'run-1']]));
    const bytes = Buffer.from(body, 'latin1');
    expect(scrubber.restore(stored(scrubber.reply(new ModelReply(200, '', bytes)))).bytes).toEqual(bytes);
  },
);
