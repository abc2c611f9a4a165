import { expect, test } from 'vitest';
import slackClone from '../../../src/clones/slack/index.js';
import { AGENT, NOW_SECONDS, startSlack, textsIn } from './support.js';

test.each(Object.keys(slackClone.seeds))('%s fits the schemas, lies in the past and can be read', async (seed) => {
  const { slack, rows, seeded } = await startSlack({}, { seed });
  for (const [name, state] of Object.entries(seeded.snapshot().slack)) {
    for (const row of state.rows) slackClone.collections[name].schema.parse(row);
  }
  expect(rows('messages').filter(({ ts }) => Number(ts) > NOW_SECONDS)).toEqual([]);
  // A misspelt name in a seed would make a user of its own.
  expect(rows('users').filter((user) => !user.email && !user.is_bot)).toEqual([]);
  const { channels } = await slack.conversations.list();
  const histories = await Promise.all(channels.map(({ id }) => textsIn(slack, id)));
  expect(histories.flat().length).toBeGreaterThan(12);
});

test('makes what an entry mentions, with the default user in every channel', async () => {
  const { slack, rows } = await startSlack({
    users: [{ name: 'dana', email: 'dana@example.com' }],
    channels: [{ name: 'general' }, { name: '#Ops', members: ['sam@example.com'], is_private: true }],
    messages: [{ channel: '#alerts', user: '@kim', text: 'ask <@dana>', ts: '-2h', replies: ['first', 'second'] }],
  });
  expect(rows('channels')).toMatchObject([
    { name: 'general', member_names: ['agent', 'dana', 'sam', 'kim', 'teammate'] },
    { name: 'ops', member_names: ['agent', 'sam'] },
    { name: 'alerts', member_names: ['agent', 'kim', 'teammate'] },
  ]);
  const ts = `${NOW_SECONDS - 7200}.000000`;
  const { messages } = await slack.conversations.replies({ channel: rows('channels')[2].id, ts });
  expect(messages.map(({ text }) => text)).toEqual([`ask <@${rows('users')[1].id}>`, 'first', 'second']);
});

test('a later entry updates a record, and a chosen id replaces the old one everywhere', async () => {
  const state = {
    users: [
      { id: 'U1', name: 'lena', profile: { title: 'Lead' } },
      { id: AGENT, name: 'helper' },
    ],
    channels: [{ id: 'C1', name: 'general', topic: { value: 'New' } }],
    dms: [{ id: 'D1', members: ['dana'] }],
    messages: [
      { channel: 'alerts', ts: 1700000000.0001, text: 'before', reactions: ['eyes'] },
      { channel: 'alerts', ts: '1700000000.000100', text: 'after', reactions: ['eyes'], pinned: true },
    ],
  };
  const { slack, rows } = await startSlack(state, { seed: 'engineering-team' });
  expect((await slack.users.info({ user: 'U1' })).user.profile).toMatchObject({
    title: 'Lead',
    real_name: 'Lena Fischer',
  });
  expect((await textsIn(slack, 'C1')).at(-1)).toContain('<@U1>');
  expect((await slack.pins.list({ channel: 'C1' })).items).toHaveLength(1);
  expect(await textsIn(slack, 'D1')).toHaveLength(1);
  const general = rows('channels').filter(({ name }) => name === 'general');
  expect(general).toMatchObject([{ topic: 'New', member_names: expect.arrayContaining(['helper']) }]);
  expect(rows('messages').filter(({ channel_name }) => channel_name === 'alerts')).toMatchObject([
    { text: 'after', reactions: [{ name: 'eyes', count: 1 }] },
  ]);
});

test.each([
  [{ channels: [{ name: 'two words' }] }, 'Slack allows no channel named "two words"'],
  [{ channels: [{ name: 'a', private: true }] }, 'private'],
  [{ users: [{ email: 'a@example.com' }] }, 'this has no name'],
  [{ users: [{ name: 'a', tz: 'Mars/Olympus' }] }, 'is not a time zone'],
  [{ users: [{ name: 'agent', id: 'U1' }] }, "the default user's id is always"],
  [{ users: [{ id: 'U1', name: 'a' }, { name: 'b' }, { id: 'U1', name: 'b' }] }, 'already belongs to'],
  [{ messages: [{ channel: 'a' }] }, 'no_text'],
  [{ messages: [{ channel: 'a', text: 'x', ts: 'soon' }] }, 'is not a time'],
  [{ messages: [{ channel: 'a', text: 'x', thread_ts: '1.000000' }] }, 'no earlier message in #a'],
  [{ messages: [{ channel: 'a', text: 'x', post_at: '+1h', pinned: true }] }, 'a scheduled message has no'],
  [{ messages: [{ channel: '@a', text: 'x', user: 'b' }] }, '@b is not in this DM'],
])('refuses the Seed State %j', async (state, cause) => {
  await expect(startSlack(state)).rejects.toThrow(cause);
});

test('a DM is at least as old as its first message', async () => {
  const { slack } = await startSlack({ messages: [{ channel: '@dana', text: 'Hello', ts: '1700000000.000100' }] });
  expect((await slack.conversations.list({ types: 'im' })).channels).toMatchObject([{ created: 1700000000 }]);
});
