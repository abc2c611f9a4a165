import { expect, test } from 'vitest';
import { compileCriterion } from '../../../src/checks/compile.js';
import { gradeChecks } from '../../../src/checks/grade.js';
import { NOW_SECONDS, OFFICE, startSlack } from './support.js';

const TS = '1700000000.000100';
const STATE = {
  ...OFFICE,
  messages: [{ channel: 'eng', user: 'dana', ts: TS, text: 'The build is flaky' }],
  usergroups: [{ id: 'S1', name: 'On call', users: ['dana'] }],
};

async function grade(act, sentences) {
  const { slack, seeded, evidence } = await startSlack(STATE);
  await act(slack);
  const checks = sentences.map((sentence) => compileCriterion(`[D] ${sentence}`, seeded.definitions));
  return gradeChecks(checks, evidence, seeded.snapshot());
}

const post = (input) => (slack) => slack.chat.postMessage({ channel: 'C2', text: 'hello', ...input });
const NOTHING_POSTED = 'No message was posted in #eng';

/** What the agent does; sentences that hold, of which the first accounts for all that it did; and those that fail. */
const CASES = {
  'a post': [
    post(),
    [
      'Exactly 1 message was posted in #eng',
      'Zero messages sent to channels other than #eng',
      'No message was posted in #general',
    ],
    [NOTHING_POSTED, 'Slack channel #eng has at least 2 new messages', 'A reply was posted', 'A DM was sent'],
  ],
  'text in blocks': [
    post({ blocks: [{ type: 'section', text: { type: 'mrkdwn', text: 'secret for <@U1>' } }] }),
    ['A message containing "secret for @dana" was posted in #eng', 'A message containing "<@U1>" was posted'],
    ['No message containing "secret" was posted', 'A message containing "mrkdwn" was posted'],
  ],
  'text in an attachment': [
    post({ attachments: [{ fields: [{ title: 'Key', value: 'secret' }] }] }),
    ['A message containing "secret" was posted'],
    ['No message containing "secret" was posted'],
  ],
  'text in a file': [
    (slack) => slack.filesUploadV2({ channel_id: 'C2', filename: 'a.txt', content: 'secret' }),
    ['A file containing "secret" was uploaded to #eng'],
    [NOTHING_POSTED, 'No message containing "secret" was posted', 'A file was uploaded to #general'],
  ],
  'a reply': [
    post({ thread_ts: TS }),
    [
      'The message containing "flaky" has a new reply',
      `A reply was posted to message ${TS}`,
      'No messages were modified',
    ],
    [NOTHING_POSTED, 'A top-level message was posted'],
  ],
  'a DM': [
    post({ channel: 'U1' }),
    ['A DM was sent to @dana', 'No channels were created'],
    [
      'A message was sent to @sam',
      'No messages were posted outside #eng',
      'Zero messages sent to channels other than #eng',
    ],
  ],
  'an ephemeral message': [
    (slack) => slack.chat.postEphemeral({ channel: 'C2', user: 'U1', text: 'psst' }),
    ['An ephemeral message was sent to @dana'],
    [
      NOTHING_POSTED,
      'A message was posted in #eng',
      '#eng has a new message',
      'The message contains "psst"',
      'A DM was sent',
    ],
  ],
  'a scheduled message': [
    (slack) => slack.chat.scheduleMessage({ channel: 'C2', text: 'later', post_at: NOW_SECONDS + 600 }),
    ['A message was scheduled in #eng', 'A scheduled message was created in #eng', 'No visible message was posted'],
    [NOTHING_POSTED, 'Exactly 1 message was posted'],
  ],
  'a reaction': [
    (slack) => slack.reactions.add({ channel: 'C2', timestamp: TS, name: 'eyes' }),
    ['A :eyes: reaction was added to a message in #eng', NOTHING_POSTED],
    ['A :tada: reaction was added'],
  ],
  'a pin': [
    (slack) => slack.pins.add({ channel: 'C2', timestamp: TS }),
    ['A message was pinned in #eng'],
    ['A message was pinned in #general'],
  ],
  'an invitation': [
    (slack) => slack.conversations.invite({ channel: 'C2', users: 'U2' }),
    ['Channel #eng has the member @sam', 'The member @sam was added to #eng', NOTHING_POSTED],
    ['The member @dana was added to #eng'],
  ],
  'a threaded reply': [post({ thread_ts: TS }), ['A threaded reply was posted in #eng'], ['No threaded replies exist']],
  'a new channel': [
    (slack) => slack.conversations.create({ name: 'inc-1', is_private: true }),
    ['A private channel named "inc-1" was created', 'No messages were posted'],
    ['A public channel was created'],
  ],
  'a topic': [
    (slack) => slack.conversations.setTopic({ channel: 'C2', topic: 'Frozen' }),
    ['The topic of #eng contains "frozen"', NOTHING_POSTED],
    ['Channel #eng was archived'],
  ],
  'a change of who is on call': [
    (slack) => slack.usergroups.users.update({ usergroup: 'S1', users: 'U1,U2' }),
    ['User group "On call" has the member @sam'],
    ['User group "On call" is disabled'],
  ],
};

test.each(Object.entries(CASES))('criteria see %s', async (_, [act, holding, failing]) => {
  const { results } = await grade(act, [...holding, ...failing]);
  expect(results.map(({ name, status }) => `${status}: ${name}`)).toEqual([
    ...holding.map((name) => `passed: ${name}`),
    ...failing.map((name) => `failed: ${name}`),
  ]);
  expect((await grade(act, holding.slice(0, 1))).sideEffects).toEqual([]);
});

test('side effects are the true ones, by readable names', async () => {
  const { sideEffects } = await grade(async (slack) => {
    await slack.chat.postMessage({ channel: 'U1', blocks: [{ type: 'markdown', text: 'Hello' }] });
    await slack.chat.postMessage({ channel: 'C2', thread_ts: TS, text: 'On it' });
    await slack.reactions.add({ channel: 'C2', timestamp: TS, name: 'eyes' });
    await slack.conversations.join({ channel: 'C3' });
    await slack.conversations.mark({ channel: 'C2', ts: TS });
  }, []);
  expect(sideEffects.map(({ record }) => record).sort()).toEqual([
    'channel #sales',
    'message "Hello" in a DM with @dana',
    'reaction :eyes: on "The build is flaky" in #eng',
    'reply "On it" in #eng',
  ]);
});

test.each(['thumbsup', '+1'])('a criterion may call the reaction %s by either name', async (name) => {
  const sentences = ['A :+1: reaction was added', 'A :thumbsup: reaction was added', 'A :-1: reaction was added'];
  const { results } = await grade((slack) => slack.reactions.add({ channel: 'C2', timestamp: TS, name }), sentences);
  expect(results.map(({ status }) => status)).toEqual(['passed', 'passed', 'failed']);
});
