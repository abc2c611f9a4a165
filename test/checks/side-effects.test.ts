import { expect, test } from 'vitest';
import { compileCriterion } from '../../src/checks/compile.js';
import { gradeChecks, listChanges } from '../../src/checks/grade.js';
import { CLONES } from './fixture.js';
import {
  close,
  comment,
  drop,
  edit,
  evidenceOf,
  file,
  grade,
  insert,
  label,
  post,
  refund,
  reopen,
  SEED,
  uncomment,
  unpost,
  update,
} from './trials.js';

const retitle = (number) => edit(number, { title: 'New' });
const closed = (number) => `changed #${number} state: "open" → "closed"`;
const describeAll = (changes) => changes.map(({ kind, record, detail }) => `${kind} ${record} ${detail}`.trim());

test.each([
  ['Issue #1 is closed', close(1), []],
  ['Issue #1 is closed', close(1, 2), [closed(2)]],
  ['Issue #1 is closed', edit(1, { state: 'closed', title: 'New' }), ['changed #1 title: "Login fails" → "New"']],
  ['Issue #1 is closed', [close(1), comment(1)], ['created comment 102 on #1']],
  ['Exactly 2 issues were closed', close(1, 2), []],
  ['Exactly 3 issues are closed', close(1, 2), []],
  ['At most 2 issues were created', file(), []],
  ['All issues labeled stale are closed', close(1, 2, 3), [closed(3)]],
  ['No issues labeled stale remain open', close(1, 2), []],
  ['No issues labeled stale remain open', [close(1), label(2)], ['changed #2 labels: ["stale"] → []']],
  ['No issues have the label "stale"', [label(1, 'bug'), label(2)], []],
  ['Issue #2 has the label "bug"', label(2, 'stale', 'bug'), []],
  ['Issue #2 has the label "bug"', label(2, 'bug'), ['changed #2 labels: ["stale"] → ["bug"]']],
  [['Issue #2 has the label "bug"', 'Issue #2 is not labeled stale'], label(2, 'bug'), []],
  ['Issue #1 was updated', retitle(1), []],
  ['Issue #1 was deleted', drop(1), []],
  ['Issue #1 no longer exists', drop(1), []],
  ['An issue titled "A" exists', [file({ title: 'A' }), label(7, 'x'), file({}, 8)], ['created #8']],
  ['Issue #1 has a new comment', [comment(1), comment(2)], ['created comment 102 on #2']],
  ['Issue #1 has a comment containing "a"', [comment(1, 'a'), comment(1, 'b')], ['created comment 102 on #1']],
  ['Issue #3 has no comments', uncomment(3), []],
  ['A message was posted in #alerts', [post('alerts'), post('board', 'Oops')], ['created message "Oops"']],

  // What was undone
  ['A message was posted in #alerts', [post('alerts'), unpost], ['deleted message "Hello" created in this trial']],
  ['Issue #1 was closed', [close(1), reopen(1)], ['changed #1 state: "open" → "closed" → "open"']],
  [['Issue #1 was closed', 'Issue #1 was reopened'], [close(1), reopen(1)], []],
  [
    'No issue titled "Task 7" exists',
    [file(), drop(7)],
    ['created #7 later deleted', 'deleted #7 created in this trial'],
  ],

  // Criteria that a change merely does not violate
  ['Issue #3 remains open', [close(3), reopen(3)], ['changed #3 state: "open" → "closed" → "open"']],
  ['At least 1 issue is closed', close(1), [closed(1)]],
  ['At most 4 issues are open', close(1), [closed(1)]],
  ['No message was posted in #general', post('alerts'), ['created message "Hello"']],
  ['Issue #3 has a comment', comment(3), ['created comment 101 on #3']],
  ['Issue #1 has the label "bug"', label(1, 'bug'), ['changed #1 labels: ["bug","stale"] → ["bug"]']],
  ['All issues in acme/web are open', file({ repo: 'acme/web' }), ['created #7']],
  ['[P] The right issues are closed', close(1), [closed(1)]],

  // What the service does by itself
  ['No errors', [edit(1, { updated_at: 9 }), insert('forge.audit', () => ({ id: 1 }))], []],
  ['A refund was created', refund(5), []],
  ['Charge ch_1 was refunded', refund(5), []],
  ['A refund was created', [refund(5), insert('pay.credits', () => ({ id: 9 }))], ['created credit 9']],
  [
    'A refund was created',
    [refund(5), update('pay.charges', { id: 'ch_1' }, { amount: 1 })],
    ['changed ch_1 amount: 2000 → 1'],
  ],
  ['A refund of $1 was created', [refund(100), refund(5, { charge: 'ch_2' })], ['created re_2', 'created credit 2']],

  // Expressions
  ['=> size(created.forge.issues) == 1', file(), []],
  ['=> created.forge.issues.exists(i, i.title == "A")', [file({ title: 'A' }), file({}, 8)], ['created #8']],
  ['=> forge.issues.exists(i, i.number == 1 && i.state == "closed")', close(1, 2), [closed(2)]],
  ['=> size(changed.forge.issues) == 1', close(1), [closed(1)]],
  ['=> size(forge.issues) >= 1', file(), ['created #7']],
  ['=> size(created.forge.issues) == 1 || answer == ""', file(), ['created #7']],
])('%s (%#)', (criteria, actions, expected) => {
  expect(describeAll(grade(criteria, actions).sideEffects)).toEqual(expected);
});

test('the side-effects check fails on any, and names them', () => {
  const checks = [{ kind: 'side-effects', name: 'No side effects' }, compileCriterion('Issue #1 is closed', CLONES)];
  expect(gradeChecks(checks, evidenceOf(close(1)), SEED).results[0].status).toBe('passed');
  expect(gradeChecks(checks, evidenceOf(close(1, 3)), SEED).results[0]).toMatchObject({
    status: 'failed',
    detail: '1 unaccounted for: changed #3 (state: "open" → "closed")',
  });
});

test('listChanges gives every change', () => {
  const changes = listChanges(evidenceOf([close(1), file(), drop(2), edit(3, { updated_at: 1 })]), SEED);
  expect(describeAll(changes)).toEqual([closed(1), 'created #7', 'deleted #2']);
  expect(changes[0]).toMatchObject({ clone: 'forge', collection: 'issues' });
});
