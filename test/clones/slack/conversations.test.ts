import fc from 'fast-check';
import { expect, test } from 'vitest';
import { AGENT, NOW_SECONDS, OFFICE, OFFICE_WITH_TOKENS, outcome, startSlack, textsIn } from './support.js';

const namesOf = ({ channels }) => channels.map(({ name }) => name);

test('lists what the caller can see, by type', async () => {
  const { slack } = await startSlack();
  await slack.conversations.open({ users: 'U1' });
  expect(namesOf(await slack.conversations.list())).toEqual(['general', 'eng', 'sales', 'old']);
  expect(namesOf(await slack.conversations.list({ exclude_archived: true }))).toEqual(['general', 'eng', 'sales']);
  expect(namesOf(await slack.conversations.list({ types: 'private_channel' }))).toEqual(['leads']);
  expect((await slack.conversations.list({ types: 'im,mpim' })).channels).toMatchObject([{ is_im: true, user: 'U1' }]);
  expect(namesOf(await slack.users.conversations())).toEqual(['general', 'eng', 'old']);
  const types = 'public_channel,private_channel';
  expect(namesOf(await slack.users.conversations({ user: 'U1', types }))).toEqual(['general', 'eng']);
});

test('creates, describes, renames, archives and restores a channel', async () => {
  const { slack, rows } = await startSlack();
  const { id: channel } = (await slack.conversations.create({ name: 'inc-1', is_private: true })).channel;
  const info = async () => (await slack.conversations.info({ channel, include_num_members: true })).channel;
  await slack.conversations.setTopic({ channel, topic: 'Down' });
  await slack.conversations.setPurpose({ channel, purpose: 'Fix it' });
  await slack.conversations.rename({ channel, name: 'inc-2' });
  await slack.conversations.archive({ channel });
  expect(await info()).toMatchObject({
    name: 'inc-2',
    previous_names: ['inc-1'],
    is_private: true,
    is_archived: true,
    is_member: true,
    num_members: 1,
    topic: { value: 'Down', creator: AGENT, last_set: NOW_SECONDS },
    purpose: { value: 'Fix it' },
  });
  await slack.conversations.unarchive({ channel });
  expect((await info()).is_archived).toBe(false);
  const { messages } = await slack.conversations.history({ channel });
  const subtypes = ['unarchive', 'archive', 'name', 'purpose', 'topic', 'join'].map((change) => `channel_${change}`);
  expect(messages.map(({ subtype }) => subtype)).toEqual(subtypes);
  expect(rows('messages')).toEqual([]);
  const reply = slack.chat.postMessage({ channel, text: 'x', thread_ts: messages[0].ts });
  expect(await outcome(reply)).toBe('cannot_reply_to_message');
});

test('joins, invites, removes and leaves', async () => {
  const { slack } = await startSlack();
  const members = async () => (await slack.conversations.members({ channel: 'C3' })).members;
  expect((await slack.conversations.join({ channel: 'C3' })).channel.is_member).toBe(true);
  expect((await slack.conversations.join({ channel: 'C3' })).warning).toBe('already_in_channel');
  expect(await outcome(slack.conversations.invite({ channel: 'C3', users: 'U1,U9' }))).toBe('user_not_found');
  expect(await members()).toEqual(['U2', AGENT]);
  await slack.conversations.invite({ channel: 'C3', users: 'U1,U9', force: true });
  await slack.conversations.invite({ channel: 'C3', users: 'U1,U4' });
  await slack.conversations.kick({ channel: 'C3', user: 'U2' });
  await slack.conversations.leave({ channel: 'C3' });
  expect(await members()).toEqual(['U1', 'U4']);
  expect((await slack.conversations.leave({ channel: 'C3' })).not_in_channel).toBe(true);
});

test('refuses what Slack refuses, and changes nothing', async () => {
  const { slack, evidence } = await startSlack();
  const refusals = [
    ['create', { name: 'eng' }, 'name_taken'],
    ['create', { name: 'hr' }, 'name_taken'],
    ['create', { name: 'Two Words' }, 'invalid_name_specials'],
    ['create', { name: '#new' }, 'invalid_name_specials'],
    ['create', { name: '' }, 'invalid_name_required'],
    ['create', { name: '--' }, 'invalid_name_punctuation'],
    ['create', { name: 'x'.repeat(81) }, 'invalid_name_maxlength'],
    ['rename', { channel: 'C2', name: 'sales' }, 'name_taken'],
    ['rename', { channel: 'C3', name: 'deals' }, 'not_in_channel'],
    ['archive', { channel: 'C1' }, 'cant_archive_general'],
    ['archive', { channel: 'C3' }, 'not_in_channel'],
    ['archive', { channel: 'C5' }, 'already_archived'],
    ['unarchive', { channel: 'C2' }, 'not_archived'],
    ['setTopic', { channel: 'C2', topic: 'x'.repeat(251) }, 'too_long'],
    ['setPurpose', { channel: 'C5', purpose: 'x' }, 'is_archived'],
    ['info', { channel: 'C4' }, 'channel_not_found'],
    ['members', { channel: 'C4' }, 'channel_not_found'],
    ['history', { channel: '#eng' }, 'channel_not_found'],
    ['history', { channel: 'C3' }, 'not_in_channel'],
    ['history', { channel: 'C2', oldest: '2027-01-01' }, 'invalid_ts_oldest'],
    ['history', { channel: 'C2', latest: 'soon' }, 'invalid_ts_latest'],
    ['history', { channel: 'C2', cursor: 'nonsense' }, 'invalid_cursor'],
    ['list', { types: 'public' }, 'invalid_types'],
    ['list', { limit: -1 }, 'invalid_limit'],
    ['join', { channel: 'C4' }, 'channel_not_found'],
    ['join', { channel: 'C5' }, 'is_archived'],
    ['join', { channel: 'C6' }, 'method_not_supported_for_channel_type'],
    ['leave', { channel: 'C1' }, 'cant_leave_general'],
    ['leave', { channel: 'C6' }, 'last_member'],
    ['invite', { channel: 'C2', users: 'U1' }, 'already_in_channel'],
    ['invite', { channel: 'C2', users: AGENT }, 'cant_invite_self'],
    ['invite', { channel: 'C2', users: 'U3' }, 'cant_invite'],
    ['invite', { channel: 'C2', users: '' }, 'no_user'],
    ['invite', { channel: 'C3', users: 'U1' }, 'not_in_channel'],
    ['kick', { channel: 'C1', user: 'U1' }, 'cant_kick_from_general'],
    ['kick', { channel: 'C2', user: AGENT }, 'cant_kick_self'],
    ['kick', { channel: 'C2', user: 'U2' }, 'not_in_channel'],
    ['open', {}, 'users_list_not_supplied'],
    ['open', { users: 'U9' }, 'user_not_found'],
    ['open', { users: 'U3' }, 'user_disabled'],
    ['open', { users: 'U4' }, 'cannot_dm_bot'],
    ['open', { users: 'U1', prevent_creation: true }, 'channel_not_found'],
    ['close', { channel: 'C2' }, 'method_not_supported_for_channel_type'],
    ['mark', { channel: 'C2', ts: 'now' }, 'invalid_timestamp'],
  ];
  for (const [name, input, error] of refusals) {
    expect(await outcome(slack.conversations[name](input)), `${name} ${JSON.stringify(input)}`).toBe(error);
  }
  expect(evidence.writes).toEqual([]);
});

test('a guest neither creates nor joins channels, and a DM holds at most nine', async () => {
  const others = Array.from({ length: 9 }, (_, position) => ({ id: `U1${position}` }));
  const { slack } = await startSlack({ ...OFFICE, users: [{ name: 'agent', is_restricted: true }, ...others] });
  expect(await outcome(slack.conversations.create({ name: 'mine' }))).toBe('restricted_action');
  expect(await outcome(slack.conversations.join({ channel: 'C3' }))).toBe('user_is_restricted');
  expect(await outcome(slack.conversations.open({ users: others.map(({ id }) => id).join() }))).toBe('too_many_users');
});

test("a person reads public channels unjoined, but nobody else's DM", async () => {
  const { slack, clientFor } = await startSlack({ ...OFFICE_WITH_TOKENS, messages: [{ channel: 'eng', text: 'hi' }] });
  const sam = clientFor('xoxp-sam');
  const { channel } = await slack.chat.postMessage({ channel: 'U1', text: 'private' });
  expect(await textsIn(sam, 'C2')).toEqual(['hi']);
  expect(await textsIn(clientFor('xoxp-dana'), channel)).toEqual(['private']);
  expect(await outcome(textsIn(sam, channel))).toBe('channel_not_found');
});

test('opens, closes and marks DMs', async () => {
  const { slack } = await startSlack();
  const { id: channel } = (await slack.conversations.open({ users: 'U1' })).channel;
  expect(await slack.conversations.open({ users: 'U1' })).toMatchObject({
    already_open: true,
    channel: { id: channel },
  });
  await slack.conversations.close({ channel });
  expect((await slack.conversations.close({ channel })).already_closed).toBe(true);
  const reopened = await slack.conversations.open({ channel, return_im: true });
  expect([reopened.already_open, reopened.channel.user]).toEqual([undefined, 'U1']);
  const group = await slack.conversations.open({ users: 'U1,U2' });
  expect(group.channel).toMatchObject({ is_mpim: true, name: 'mpdm-agent--dana--sam-1' });
  await slack.conversations.mark({ channel, ts: '1700000000.000100' });
  expect((await slack.conversations.info({ channel })).channel.last_read).toBe('1700000000.000100');
  expect(await outcome(slack.conversations.archive({ channel }))).toBe('method_not_supported_for_channel_type');
});

test('history keeps to its window', async () => {
  const messages = [1, 2, 3, 4].map((second) => ({
    channel: 'eng',
    ts: `170000000${second}.000100`,
    text: `${second}`,
  }));
  const { slack } = await startSlack({ ...OFFICE, messages });
  const window = { oldest: '1700000002.000100', latest: '1700000004.000100' };
  expect(await textsIn(slack, 'C2', window)).toEqual(['3']);
  expect(await textsIn(slack, 'C2', { ...window, inclusive: true })).toEqual(['4', '3', '2']);
  expect(await textsIn(slack, 'C2', { latest: '1700000003', limit: 1 })).toEqual(['2']);
  expect(await textsIn(slack, 'C2', { oldest: '1700000001', limit: 2 })).toEqual(['2', '1']);
  expect(await textsIn(slack, 'C2', { oldest: '0', limit: 2 })).toEqual(['4', '3']);
});

async function allPages(slack, name, input, pick, betweenPages = () => {}) {
  const seen = [];
  for await (const page of slack.paginate(name, { ...input })) {
    expect(pick(page).length).toBeLessThanOrEqual(input.limit ?? input.count);
    seen.push(...pick(page));
    await betweenPages(page);
  }
  return seen.sort();
}

test('paging returns each row once', async () => {
  const property = fc.asyncProperty(
    fc.integer({ min: 1, max: 12 }),
    fc.integer({ min: 1, max: 5 }),
    async (count, limit) => {
      const names = Array.from({ length: count }, (_, position) => `n${position}`).sort();
      const ts = '1700000000.000000';
      const { slack } = await startSlack({
        channels: [{ id: 'C1', name: 'general' }, ...names.map((name) => ({ name, is_private: true }))],
        users: names.map((name) => ({ name })),
        messages: [
          { channel: 'n0', ts, text: 'parent', replies: names },
          ...names.map((text) => ({ channel: 'general', user: 'n0', ts: '-1h', text: `word ${text}` })),
        ],
      });
      await slack.conversations.setTopic({ channel: 'C1', topic: 'among the messages' });
      await slack.chat.postMessage({ channel: 'C1', text: 'last' });
      const texts = ({ messages }) => messages.map(({ text }) => text);
      const words = names.map((name) => `word ${name}`);
      const history = ['last', 'set the channel topic: among the messages', ...words];
      for (const oldest of [undefined, '1']) {
        expect(await allPages(slack, 'conversations.history', { channel: 'C1', oldest, limit }, texts)).toEqual(
          history,
        );
      }
      const found = await allPages(
        slack,
        'search.messages',
        { query: 'word', cursor: '*', count: limit },
        ({ messages }) => texts({ messages: messages.matches }),
      );
      expect(found).toEqual(words);
      const [{ id: channel }] = (await slack.conversations.list({ types: 'private_channel' })).channels;
      expect(await allPages(slack, 'conversations.replies', { channel, ts, limit }, texts)).toEqual([
        ...names,
        'parent',
      ]);
      const users = await allPages(slack, 'users.list', { limit }, ({ members }) => members.map(({ name }) => name));
      expect(users).toEqual(['agent', ...names, 'teammate']);
      const members = await allPages(slack, 'conversations.members', { channel: 'C1', limit }, (page) => page.members);
      expect([members.length, new Set(members).size]).toEqual([count + 2, count + 2]);
      const archiveAll = ({ channels }) =>
        Promise.all(channels.map(({ id }) => slack.conversations.archive({ channel: id })));
      const active = { types: 'private_channel', exclude_archived: true, limit };
      expect(await allPages(slack, 'conversations.list', active, namesOf, archiveAll)).toEqual(names);
    },
  );
  await fc.assert(property, { seed: 4, numRuns: 12 });
}, 30_000);
