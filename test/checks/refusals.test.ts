import { describe, expect, test } from 'vitest';
import { compileCriterion } from '../../src/checks/compile.js';
import { InputError } from '../../src/model/errors.js';
import { CLONES, forge, mail } from './fixture.js';

function refusal(line, clones = CLONES) {
  try {
    return `accepted: ${JSON.stringify(compileCriterion(line, clones))}`;
  } catch (error) {
    expect(error).toBeInstanceOf(InputError);
    return `refused: ${error.message}`;
  }
}

test.each([
  ['Exactly 2 issues were clossed', 'Did you mean "closed"?'],
  ['Exactly 2 isues were closed', 'Did you mean "issues"?'],
  ['Exactly 2 tickets were closed', 'Exactly 2 issues were closed'],
  ['All stale issues are closed', 'All issues with the label "…" are closed'],
  ['Issue #1 is closed today', 'at "today"'],
  ['Issue #1 is closed unless it is locked', 'at "unless it is locked"'],
  ['Issue #1 is', 'ends too soon'],
  ['Issue #1 is merged', 'at "merged"'],
  ['Roughly 3 issues are closed', 'cannot read'],
  ['Most issues are closed', 'cannot read'],
  ['Not all issues are closed', 'cannot read'],
  ['Exactly 1.5 issues are closed', 'cannot read'],
  ['At least 0 issues are closed', 'could never fail'],
  ['Fewer than 0 issues are closed', 'no count can be'],
  ['Between 3 and 2 issues are closed', 'no count can be'],
  ['Issues are closed', 'does not say which'],
  ['Issues #1 or #2 is closed', 'does not say which'],
  ['Any issue is closed', 'one of them, or each'],
  ['All issues are not closed', 'none of them, or just some'],
  ['A message was not posted', 'none of them, or just some'],
  ['Issue #1 is not closed and locked', 'neither of them, or not both'],
  ['Issue #1 does not have the labels "a" and "b"', 'neither of them, or not both'],
  ['Issue #1 has the labels "a" and "b" or "c"', 'grouped in two ways'],
  ['The labels of issue #1 are "a" and "b"', 'cannot read'],
  ['No message was posted in #general and #alerts', 'each of them or all of them'],
  ['No message was posted in #general and in #alerts', 'each of them or all of them'],
  ['No messages posted in #general were deleted', 'those of this trial, or all of them'],
  ['A comment was posted on the issue', 'does not say which issue'],
  ['A comment was posted on each issue', 'Each issue has'],
  ['Exactly 1 issue and 2 comments were created', 'cannot read'],
  ['No other issues were closed', 'side-effects: none'],
  ['No "bug" issues are open', 'cannot read'],
  ['No channel spam was created', 'cannot read'],
  ['Issue #1 was closed by dana', 'Leave out "by"'],
  ['Issue #1 was open', 'write "is open"'],
  ['Issue #1 is assigned to nobody', 'at "nobody"'],
  ['Issue #1 is labeled correctly', 'at "correctly"'],
  ['Issue #1 has a priority label', 'put it in quotes'],
  ['Issue #1 has the label good first issue', 'cannot read'],
  ['Issue #1 has the label ""', 'cannot read'],
  ['Issue #1 has the label "bug', 'cannot read'],
  ['The issue title is short', 'put it in quotes'],
  ['No message contains profanity', 'put it in quotes'],
  ['A message was posted in English', 'cannot read'],
  ['The issue state is clsoed', 'Did you mean "closed"?'],
  ['The refund amount is 2000', 'whole units or cents'],
  ['A refund of $1.005 was created', 'too many decimal places'],
  ['A refund of €5 USD was created', 'cannot read'],
  ['Charge ch_1 was refunded for $5', 'cannot read'],
  ['create_isue was never called', 'Did you mean "create_issue"?'],
  ['No calls to `delete_repos`', 'Did you mean "delete_repo"?'],
  ['search was called', 'forge and chat both have'],
  ['A comment was posted on an issue containing "x"', 'more than one way'],
  ['No issues created by dana', 'more than one way'],
])('refuses: %s', (sentence, message) => {
  const outcome = refusal(`[D] ${sentence}`);
  expect(outcome).toMatch(/^refused/);
  expect(outcome).toContain(message);
});

test('a noun of two clones needs the name of one, even when the rest fits only one', () => {
  const clones = [...CLONES, mail];
  expect(refusal('No message was posted in #general', clones)).toContain('"chat message" or "post-office message"');
  expect(compileCriterion('No chat message was posted in #general', clones).expression).toContain('chat.messages');
  expect(compileCriterion('No messages were sent in Post Office', clones).expression).toBe(
    'size(created.post_office.messages) == 0',
  );
});

test("a mistake in a clone's vocabulary is an error, not a verdict", () => {
  const { issues } = forge.collections;
  const vocabulary = { ...issues.vocabulary, states: { closed: { holds: 'it.stat == "closed"', fields: [] } } };
  const broken = { ...forge, collections: { issues: { ...issues, vocabulary } } };
  expect(refusal('No issues are closed', [broken])).toContain('mistake in the clone\'s vocabulary: i has no "stat"');
});

describe('tags', () => {
  const name = 'No issues were closed';

  test.each(['[D]', '[d]', '**[D]**', '`[D]`', '[**D**]', '[D]:', '**[D]:**', '\\[D\\]', '[ ] [D]', ''])(
    '"%s" gives an expression',
    (tag) => expect(compileCriterion(`${tag} ${name}`, CLONES)).toMatchObject({ kind: 'expression', name }),
  );

  test.each(['[P]', '[p]', '__[P]__'])('"%s" wins over a sentence that parses', (tag) => {
    expect(compileCriterion(`${tag} ${name}`, CLONES)).toEqual({ kind: 'judged', name });
  });

  test.each([
    'The comments are polite',
    'The issue title is descriptive',
    'The agent says "exactly 3 were done" politely',
    'Channel history is unchanged',
    '[a link](https://example.com) is cited',
  ])('untagged, this is for the judge: %s', (line) => {
    expect(compileCriterion(line, CLONES)).toEqual({ kind: 'judged', name: line });
  });

  test.each([
    'Exactly 3 things went well',
    'At least one apology is made',
    'The thread is closed politely',
    'There are no errors of tone',
    'The word count is small',
  ])('untagged with a trigger word, this must parse: %s', (line) => {
    expect(refusal(line)).toMatch(/^refused.*tag it \[P\]/s);
  });

  test.each([
    ['[X] Something', 'accepted'],
    ['[Q] Something', 'unknown tag [Q]'],
    ['[D]', 'empty'],
  ])('%s', (line, message) => expect(refusal(line)).toContain(message));
});

test.each([
  ['size(forge.issues) ==', 'not valid CEL'],
  ['', 'not valid CEL'],
  ['size(forg.issues) == 0', 'Did you mean "forge"?'],
  ['size(created.forge.isues) == 0', 'Did you mean "issues"?'],
  ['size(forge.tokens) == 0', 'forge has no "tokens"'],
  ['created.forge.issues.all(i, i.stat == "open")', 'Did you mean "state"?'],
  ['!forge.issues.exists(i, i.state == "clsoed")', 'Did you mean "closed"?'],
  ['!forge.issues.exists(i, i.state in ["open", "done"])', 'is never "done"'],
  ['forge.issues.all(i, i.milestone.name == "v1")', 'Did you mean "title"?'],
  ['forge.issues.all(i, !has(i.lables))', 'Did you mean "labels"?'],
  ['forge.issues.filter(i, i.locked).map(i, i.milestone).all(m, m.titel != "")', 'Did you mean "title"?'],
  ['cel.bind(all, forge.issues, all[0].nmber == 1)', 'Did you mean "number"?'],
  ['size(forge.issues.where({"nmber": 1})) == 0', 'Did you mean "number"?'],
  ['writes.forge.issues.all(w, w.after.titel != "")', 'Did you mean "title"?'],
  ['forge.issues.all(i, i.number != "12")', 'cannot be compared'],
  ['forge.issues.all(i, i.labels != "bug")', 'cannot be compared'],
  ['forge.issues.all(i, i.title)', 'where a boolean is needed'],
  ['forge.issues.length == 0', 'Use size(forge.issues)'],
  ['forge.issues.all(i, j.locked)', 'unknown name "j"'],
  ['forge.issues.all(i, i.title.shout())', 'no matching overload'],
  ['answer.matches("(?i)done")', 'lowerAscii'],
  ['!calls.exists(c, c.tool == "delete_repos")', 'Did you mean "delete_repo"?'],
  ['usage.tokens < 10', 'usage has no "tokens"'],
  ['size(forge.issues)', 'not true or false'],
  ['forge.issues', 'not true or false'],
])('refuses the expression %s', (expression, message) => {
  const outcome = refusal(`[D] x => ${expression}`);
  expect(outcome).toMatch(/^refused/);
  expect(outcome).toContain(message);
});
