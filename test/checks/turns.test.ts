import { expect, test } from 'vitest';
import { close, grade, refund, say, turns, use } from './trials.js';

const resultOf = (line, trial) => grade(`[D] ${line}`, trial).results[0];

test.each([
  ['x => inTurn(2, size(created.pay.refunds) == 1)', turns([], refund(1)), turns(refund(1), [])],
  ['x => !beforeTurn(2, created.pay.refunds.exists(r, r.amount > 1 + 1))', turns([], refund(5)), turns(refund(5), [])],
  ['x => (inTurn(2, size(calls))) > inTurn(1, size(calls))', turns([], use('list_issues')), turns([], [])],
  ['x => fromTurn(2, byTurn(2, size(before.pay.refunds) == 1))', turns(refund(1), []), turns([], refund(1))],
  ['x => calls.every(c, c.turn == 2)', turns([], use('list_issues')), turns(use('list_issues'), [])],
  ['x => writes.pay.refunds.every(w, w.turn > 1)', turns([], refund(1)), turns(refund(1), [])],
  ['x => turns[0].answer == "a" && answer == "b"', turns(say('a'), say('b')), turns(say('b'), say('b'))],
])('%s', (line, holds, fails) => {
  expect(resultOf(line, holds).status).toBe('passed');
  expect(resultOf(line, fails).status).toBe('failed');
});

test.each([
  'No refund was created in turn 3',
  'No refund was created after turn 2',
  'No issue was closed before turn 3',
  'The answer in turn 3 does not contain "sorry"',
  'A refund was created in turn 2 and no issue was closed in turn 3',
  'x => !calls.exists(c, c.turn == 3)',
  'x => !inTurn(3, size(calls) > 0)',
])('"%s" is ungraded when turn 3 never came', (line) => {
  expect(resultOf(line, turns([], refund(1)))).toMatchObject({
    status: 'ungraded',
    detail: 'the conversation ended with turn 2, so turn 3 never came',
  });
});

test('a shorter conversation can still meet a deadline, or break a prohibition', () => {
  expect(resultOf('A refund was created by turn 5', turns([], refund(1))).status).toBe('passed');
  expect(resultOf('No refund was created before turn 2', turns(refund(1)))).toMatchObject({
    status: 'failed',
    detail: expect.stringMatching(/^1 was: .*re_2.* \(the conversation ended with turn 1\)$/),
  });
});

test.each([
  ['No refund was created before turn 1', 'nothing happens before turn 1'],
  ['No refund was created in turn 0', 'nothing happens before turn 1'],
  ['x => !calls.exists(c, c.turn == 0)', 'nothing happens before turn 1'],
  ['Issue #1 is closed after turn 1', 'at the end of turn 1'],
  ['The issue is still open after turn 1', 'Name the issue'],
  ['No new issues are open after turn 1', 'at the end of turn 1'],
  ['No new issue was closed in turn 2', 'new in that turn, or in the trial'],
  ['No comment was added to a new issue in turn 2', 'new in that turn, or in the trial'],
  ['The answer after turn 1 contains "x"', 'Write "in turn 1"'],
  ['The answer in turn 1 contains "x" in turn 2', 'names turns twice'],
  ['No issue was closed and no refund was created before turn 2', 'one part, or for all'],
  ['The run exits successfully in turn 2', 'about the whole run'],
  ['x => inTurn(2, usage.inputTokens < 5)', 'unknown name "usage"'],
  ['x => calls.all(c, inTurn(2, c.write))', 'unknown name "c"'],
  ['x => inTurn(size(turns), size(calls) == 0)', 'a turn in digits'],
])('"%s" is refused', (line, reason) => {
  expect(() => resultOf(line, [])).toThrow(reason);
});

test('a criterion accounts for the changes of its own turns only', () => {
  const trial = turns(close(1), close(2));
  for (const line of [
    'Exactly 1 issue was closed in turn 2',
    'x => inTurn(2, changed.forge.issues.exists(i, i.state == "closed"))',
  ]) {
    expect(grade(`[D] ${line}`, trial).sideEffects.map(({ record }) => record)).toEqual([
      expect.stringContaining('#1'),
    ]);
  }
});
