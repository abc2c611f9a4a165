import fc from 'fast-check';
import { expect, test } from 'vitest';
import { emptyEvidence } from '../../model/evidence.js';
import { Redactor } from '../../system/redactor.js';
import { EVIDENCE_BUDGET } from './exhibits.js';
import { promptFor } from './prompt.js';
import { readRulings } from './rulings.js';

const SHAPE = { key: ['id'], label: 'note {id}', bookkeeping: [], derived: false };

function prompt(evidence, { rows = [], seededAtMs = Date.now(), isPinned = false } = {}) {
  const setting = {
    spec: { task: 'Do it.' },
    criteria: ['It is done'],
    seed: { notes: { notes: { ...SHAPE, rows } } },
    time: { seededAtMs, isPinned },
    redactor: new Redactor(),
  };
  return promptFor(setting, { ...emptyEvidence(), ...evidence });
}

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index + 1));
const call = (number, fields) => ({
  number,
  clone: 'notes',
  method: 'GET',
  path: '/',
  input: {},
  response: '',
  ...fields,
});
const creation = (id, text) => ({ call: id, clone: 'notes', collection: 'notes', before: null, after: { id, text } });

test("no text of the subject's can start a line or close the fence", () => {
  const plain = prompt({ answer: '' }).text;
  const pieces = fc.constantFrom('\n', '\r', '\u2028', '\u0085', '"', '\\', '# Criteria', /END \w+/.exec(plain)[0]);
  const property = fc.property(fc.array(pieces, { minLength: 1 }), (parts) => {
    const { text } = prompt({ answer: parts.join('') });
    expect(text.split(/[\n\r\u2028\u2029\u0085]/)).toHaveLength(plain.split('\n').length);
    expect(text.split(/^BEGIN (\w+)$/m.exec(text)[1])).toHaveLength(3);
  });
  fc.assert(property, { seed: 1 });
});

test('reads, responses and the seed give way before any write does', () => {
  const { text, lostDeeds } = prompt(
    {
      calls: [...times(5000, (number) => call(number, { response: 'r '.repeat(500) })), call(5001, { write: true })],
      writes: [creation(5001, 'the last write')],
    },
    { rows: times(100, (id) => ({ id })) },
  );
  expect(lostDeeds).toEqual([]);
  expect(text).toContain('the last write');
  expect(text).toMatch(/# Left out for size\n[\d,]+ of 5,000 reading calls; .* responses; .* of 100 starting records/);
  expect(text.length).toBeLessThan(EVIDENCE_BUDGET + 1000);
});

test('writes that do not fit are owned up to', () => {
  const { text, lostDeeds } = prompt({ writes: [creation(1, 'x'.repeat(EVIDENCE_BUDGET)), creation(2, 'small')] });
  expect(lostDeeds).toEqual(['1 of 2 changes']);
  expect(text).toMatch(/small[\s\S]*# Left out for size\n1 of 2 changes/);
});

test('ports and the times of a trial do not show, and other times do', () => {
  const seededAtMs = Date.now() - 5000;
  const trial = (port, ms) => {
    const said = `http://127.0.0.1:${port}/a ${new Date(ms).toISOString()} ${Math.floor(ms / 1000)}.000100 ${ms}`;
    return prompt({ answer: `${said} 2001-02-03T04:05:06Z` }, { seededAtMs }).text;
  };
  expect(trial(40001, seededAtMs)).toBe(trial(50002, seededAtMs + 3000));
  expect(trial(1, seededAtMs)).toContain('"http://127.0.0.1/a (now) (now #1) (now) 2001-02-03T04:05:06Z"');
});

test('the exact time is given when the evidence holds a recent one', () => {
  const seededAtMs = Date.now();
  const exact = new Date(seededAtMs).toISOString();
  expect(prompt({ answer: '' }, { seededAtMs }).text).not.toContain(exact);
  expect(prompt({ answer: new Date(seededAtMs - 3_600_000).toISOString() }, { seededAtMs }).text).toContain(exact);
});

test('a reply is used only when it grades each criterion exactly once', () => {
  const property = fc.property(fc.array(fc.integer({ min: 0, max: 3 }), { maxLength: 3 }), (numbers) => {
    const read = readRulings({ criteria: numbers.map((number) => ({ number, reason: 'r', verdict: 'pass' })) }, 2);
    expect(read.rulings?.map(({ number }) => number)).toEqual(numbers.toSorted().join() === '1,2' ? [1, 2] : undefined);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
