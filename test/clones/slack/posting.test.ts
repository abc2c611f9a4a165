import { expect, test, vi } from 'vitest';
import { AGENT, NOW_SECONDS, OFFICE, OFFICE_WITH_TOKENS, outcome, startSlack, textsIn } from './support.js';

const section = (text) => ({ type: 'section', text: { type: 'mrkdwn', text } });
const button = (action_id) => ({ type: 'button', action_id, text: { type: 'plain_text', text: 'Go' } });

test('posts by id, name and #name, in order although the clock stands still', async () => {
  const { slack } = await startSlack();
  const stamps = [];
  for (const channel of ['C2', 'eng', '#eng']) {
    const answer = await slack.chat.postMessage({ channel, text: channel });
    expect(answer).toMatchObject({ channel: 'C2', message: { text: channel, user: AGENT, bot_id: 'B0000AGENT1' } });
    stamps.push(answer.ts);
  }
  expect(stamps).toEqual([1, 2, 3].map((position) => `${NOW_SECONDS}.00000${position}`));
  expect(await textsIn(slack, 'C2')).toEqual(['#eng', 'eng', 'C2']);
});

test('a user id or @name leads to one DM', async () => {
  const { slack, rows } = await startSlack();
  const { channel } = await slack.chat.postMessage({ channel: 'U1', text: 'one' });
  await slack.chat.postMessage({ channel: '@dana', text: 'two' });
  expect(channel).toMatch(/^D/);
  expect(await textsIn(slack, channel)).toEqual(['two', 'one']);
  expect(rows('messages')[0]).toMatchObject({ recipients: ['U1'], place: 'a DM with @dana' });
});

test('refuses what Slack refuses, and stores nothing', async () => {
  const { slack, evidence } = await startSlack();
  const refusals = [
    ['channel_not_found', { channel: '#nowhere' }],
    ['channel_not_found', { channel: 'C4' }],
    ['channel_not_found', { channel: 'U3' }],
    ['cannot_dm_bot', { channel: 'U4' }],
    ['not_in_channel', { channel: 'C3' }],
    ['is_archived', { channel: 'C5' }],
    ['invalid_arguments', { channel: undefined }],
    ['no_text', { channel: 'U1', text: '' }],
    ['invalid_thread_ts', { thread_ts: 'yesterday' }],
    ['markdown_text_conflict', { markdown_text: '**x**' }],
    ['msg_too_long', { text: undefined, markdown_text: 'x'.repeat(12_001) }],
    ['invalid_blocks_format', { blocks: '{not json' }],
    ['invalid_attachments', { attachments: '"text"' }],
    ['invalid_attachments', { attachments: [{ blocks: [{ type: 'section' }] }] }],
    ['too_many_attachments', { attachments: Array(101).fill({ text: 'x' }) }],
    ['invalid_metadata_format', { metadata: 'x' }],
    ['invalid_metadata_schema', { metadata: { event_type: 'x' } }],
  ];
  for (const [error, change] of refusals) {
    expect(await outcome(slack.chat.postMessage({ channel: 'C2', text: 'x', ...change })), error).toBe(error);
    expect(evidence.calls.at(-1)).toMatchObject({ status: 200, error, write: true });
  }
  expect(evidence.writes).toEqual([]);
});

test.each([
  ['/blocks]', Array(51).fill({ type: 'divider' })],
  ['/blocks/0/text/text]', [section('x'.repeat(3001))]],
  ['/blocks/0/text/text]', [section('')]],
  ['/blocks/0]', [{ type: 'section' }]],
  ['/blocks/0/text]', [{ type: 'section', text: 'bare' }]],
  ['/blocks/0/text]', [{ type: 'section', text: { type: 'mrkdwn', text: 'x', emoji: true } }]],
  ['/blocks/0/fields]', [{ type: 'section', fields: Array(11).fill({ type: 'mrkdwn', text: 'x' }) }]],
  ['/blocks/0/text/type]', [{ type: 'header', text: { type: 'mrkdwn', text: 'x' } }]],
  ['/blocks/0/text/text]', [{ type: 'header', text: { type: 'plain_text', text: 'x'.repeat(151) } }]],
  ['/blocks/0/type]', [{ type: 'paragraph' }]],
  ['/blocks/0]', [{ type: 'image', alt_text: 'x' }]],
  ['/blocks/0/elements]', [{ type: 'context', elements: [] }]],
  ['/blocks/0/elements/1/action_id]', [{ type: 'actions', elements: [button('a'), button('a')] }]],
  ['/blocks/1/block_id]', Array(2).fill({ type: 'divider', block_id: 'same' })],
])('bad blocks are refused at %s', async (pointer, blocks) => {
  const { slack } = await startSlack();
  const { data } = await slack.chat.postMessage({ channel: 'C2', blocks }).catch((error) => error);
  expect(data.error).toBe('invalid_blocks');
  expect(data.errors[0]).toContain(pointer);
});

test('blocks and attachments come back, and all that they show is stored as text', async () => {
  const { slack, rows } = await startSlack();
  const run = [
    { type: 'text', text: 'ask ' },
    { type: 'user', user_id: 'U2' },
  ];
  const blocks = [
    { type: 'header', text: { type: 'plain_text', text: 'Release' } },
    section('<@U1> see <https://example.com|the notes> in <#C2>'),
    { type: 'actions', elements: [{ ...button('go'), value: 'hidden', style: 'primary' }] },
    { type: 'rich_text', elements: [{ type: 'rich_text_section', elements: run }] },
  ];
  const attachments = [{ color: 'good', fields: [{ title: 'Tests', value: 'R&amp;D passed' }] }];
  await slack.chat.postMessage({ channel: 'C2', blocks, attachments });
  expect((await slack.conversations.history({ channel: 'C2' })).messages).toMatchObject([{ blocks, attachments }]);
  expect(rows('messages')[0].full_text).toBe(
    'Release\n@dana see the notes (https://example.com) in #eng\nGo\nask @sam\nTests\nR&D passed',
  );
});

test('text comes back escaped and linked, and is stored as sent', async () => {
  const { slack, rows } = await startSlack();
  const text = 'a < b & <@U1> at https://example.com/?a=1&b=2.';
  await slack.chat.postMessage({ channel: 'C2', text });
  await slack.chat.postMessage({ channel: 'C2', text: '@here see #eng, not #nowhere', link_names: true });
  expect(await textsIn(slack, 'C2')).toEqual([
    '<!here> see <#C2>, not #nowhere',
    'a &lt; b &amp; <@U1> at <https://example.com/?a=1&amp;b=2>.',
  ]);
  expect(rows('messages')[0].text).toBe(text);
});

test('text past 40,000 characters is cut, with a warning', async () => {
  const { slack } = await startSlack();
  const { message, warning } = await slack.chat.postMessage({ channel: 'C2', text: 'x'.repeat(40_001) });
  expect([message.text.length, warning]).toEqual([40_000, 'message_truncated']);
});

test('keeps appearance, Markdown, /me and metadata', async () => {
  const { slack } = await startSlack();
  const metadata = { event_type: 'deploy', event_payload: { id: 7 } };
  await slack.chat.postMessage({ channel: 'C2', markdown_text: '**up**', username: 'CI', icon_emoji: ':x:', metadata });
  await slack.chat.meMessage({ channel: 'C2', text: 'waves' });
  const [me, plain] = (await slack.conversations.history({ channel: 'C2' })).messages;
  expect(me).toMatchObject({ subtype: 'me_message', text: 'waves' });
  expect(plain).toMatchObject({ text: '**up**', username: 'CI', icons: { emoji: ':x:' } });
  expect(plain.metadata).toEqual({ event_type: 'deploy' });
  const full = await slack.conversations.history({ channel: 'C2', include_all_metadata: true });
  expect(full.messages[1].metadata).toEqual(metadata);
});

test('replies stay in their thread unless broadcast', async () => {
  const { slack } = await startSlack();
  const { ts } = await slack.chat.postMessage({ channel: 'C2', text: 'parent' });
  const first = await slack.chat.postMessage({ channel: 'C2', text: 'first', thread_ts: ts });
  const loud = await slack.chat.postMessage({
    channel: 'C2',
    text: 'loud',
    thread_ts: first.ts,
    reply_broadcast: true,
  });
  await slack.chat.postMessage({ channel: 'C2', text: 'stray', thread_ts: '1.000000' });
  expect(await textsIn(slack, 'C2')).toEqual(['stray', 'loud', 'parent']);
  expect((await slack.conversations.replies({ channel: 'C2', ts })).messages).toMatchObject([
    { text: 'parent', thread_ts: ts, reply_count: 2, latest_reply: loud.ts, reply_users: [AGENT] },
    { text: 'first', thread_ts: ts, parent_user_id: AGENT },
    { text: 'loud', thread_ts: ts, subtype: 'thread_broadcast' },
  ]);
  const { permalink } = await slack.chat.getPermalink({ channel: 'C2', message_ts: first.ts });
  expect(permalink).toBe(`https://acme.slack.com/archives/C2/p${first.ts.replace('.', '')}?thread_ts=${ts}&cid=C2`);
  expect(await outcome(slack.conversations.replies({ channel: 'C2', ts: '1.000000' }))).toBe('thread_not_found');
});

test('an ephemeral message is recorded, but nobody can read it back', async () => {
  const { slack, rows } = await startSlack();
  const { message_ts: ts } = await slack.chat.postEphemeral({ channel: 'C2', user: 'U1', text: 'psst' });
  expect(rows('messages')).toMatchObject([{ text: 'psst', is_ephemeral: true, recipients: ['U1'] }]);
  expect(await textsIn(slack, 'C2')).toEqual([]);
  expect(await outcome(slack.chat.delete({ channel: 'C2', ts }))).toBe('message_not_found');
  expect(await outcome(slack.chat.postEphemeral({ channel: 'C2', user: 'U2', text: 'x' }))).toBe('user_not_in_channel');
});

test('an edit replaces text and blocks, and keeps attachments', async () => {
  const { slack } = await startSlack();
  const { ts } = await slack.chat.postMessage({
    channel: 'C2',
    blocks: [section('old')],
    attachments: [{ text: 'kept' }],
  });
  await textsIn(slack, 'C2');
  await slack.chat.update({ channel: 'C2', ts, text: 'new' });
  const [message] = (await slack.conversations.history({ channel: 'C2' })).messages;
  expect(message).toMatchObject({ ts, text: 'new', edited: { user: AGENT }, attachments: [{ text: 'kept' }] });
  expect(message.blocks).toBeUndefined();
  const reply = await slack.chat.postMessage({ channel: 'C2', text: 'reply', thread_ts: ts });
  await slack.chat.update({ channel: 'C2', ts: reply.ts, reply_broadcast: true });
  expect(await textsIn(slack, 'C2')).toEqual(['reply', 'new']);
});

test("only its author edits a message, and only an admin deletes another's", async () => {
  const users = [...OFFICE.users, { name: 'dana', is_admin: true }];
  const { slack, clientFor } = await startSlack({ ...OFFICE_WITH_TOKENS, users });
  const dana = clientFor('xoxp-dana');
  const hers = { channel: 'C2', ts: (await dana.chat.postMessage({ channel: 'C2', text: 'hers' })).ts };
  const ours = { channel: 'C2', ts: (await slack.chat.postMessage({ channel: 'C2', text: 'ours' })).ts };
  expect(await outcome(slack.chat.update({ ...hers, text: 'x' }))).toBe('cant_update_message');
  expect(await outcome(slack.chat.delete(hers))).toBe('cant_delete_message');
  expect(await outcome(slack.chat.update({ ...ours, channel: '#eng', text: 'x' }))).toBe('channel_not_found');
  expect(await outcome(slack.chat.update({ ...ours, text: 'x'.repeat(4001) }))).toBe('msg_too_long');
  expect(await outcome(slack.chat.update(ours))).toBe('no_text');
  expect(await outcome(slack.chat.update({ ...ours, reply_broadcast: true }))).toBe('cant_broadcast_message');
  expect(await outcome(slack.chat.update({ ...ours, reply_broadcast: true, text: 'x' }))).toBe(
    'no_dual_broadcast_content_update',
  );
  await dana.chat.delete(ours);
  expect(await textsIn(slack, 'C2')).toEqual(['hers']);
  expect(await outcome(slack.chat.update({ ...ours, text: 'x' }))).toBe('message_not_found');
  await slack.conversations.archive({ channel: 'C2' });
  expect(await outcome(dana.chat.update({ ...hers, text: 'x' }))).toBe('is_inactive');
  expect(await outcome(dana.chat.delete(hers))).toBe('is_archived');
});

test('a deleted parent leaves a tombstone until its last reply goes', async () => {
  const { slack, rows } = await startSlack();
  const { ts } = await slack.chat.postMessage({ channel: 'C2', text: 'parent' });
  const reply = await slack.chat.postMessage({ channel: 'C2', text: 'reply', thread_ts: ts });
  await slack.pins.add({ channel: 'C2', timestamp: ts });
  await slack.reactions.add({ channel: 'C2', timestamp: ts, name: 'eyes' });
  await slack.chat.delete({ channel: 'C2', ts });
  const { messages } = await slack.conversations.replies({ channel: 'C2', ts });
  expect(messages).toMatchObject([{ subtype: 'tombstone', reply_count: 1 }, { text: 'reply' }]);
  expect([rows('pins'), rows('reactions')]).toEqual([[], []]);
  await slack.chat.delete({ channel: 'C2', ts: reply.ts });
  expect(await textsIn(slack, 'C2')).toEqual([]);
});

test('a scheduled message is posted once the clock passes its time, unless cancelled', async () => {
  const { slack, world } = await startSlack();
  const schedule = (text, delay) => slack.chat.scheduleMessage({ channel: '#eng', text, post_at: NOW_SECONDS + delay });
  const listed = async (options) =>
    (await slack.chat.scheduledMessages.list(options)).scheduled_messages.map(({ text }) => text);
  const soon = await schedule('soon', 60);
  const never = await schedule('never', 60);
  await schedule('later', 3600);
  await slack.chat.deleteScheduledMessage({ channel: 'C2', scheduled_message_id: never.scheduled_message_id });
  expect(await listed({ channel: 'C2' })).toEqual(['soon', 'later']);
  expect(await listed({ oldest: NOW_SECONDS + 100 })).toEqual(['later']);
  expect(await listed({ channel: 'C1' })).toEqual([]);
  expect(await textsIn(slack, 'C2')).toEqual([]);

  vi.spyOn(world.clock, 'now').mockReturnValue((NOW_SECONDS + 60) * 1000);
  await slack.chat.postMessage({ channel: 'C2', text: 'after' });
  expect(await textsIn(slack, 'C2')).toEqual(['after', 'soon']);
  expect(await listed()).toEqual(['later']);
  const cancel = slack.chat.deleteScheduledMessage({ channel: 'C2', scheduled_message_id: soon.scheduled_message_id });
  expect(await outcome(cancel)).toBe('invalid_scheduled_message_id');
});

test('refuses a bad time, and a 31st message within five minutes', async () => {
  const { slack } = await startSlack();
  const schedule = (post_at) => outcome(slack.chat.scheduleMessage({ channel: 'C2', text: 'x', post_at }));
  expect(await schedule(NOW_SECONDS - 1)).toBe('time_in_past');
  expect(await schedule(NOW_SECONDS * 1000)).toBe('time_too_far');
  expect(await schedule('tomorrow')).toBe('invalid_time');
  for (let count = 0; count < 30; count += 1) expect(await schedule(NOW_SECONDS + 600 + count)).toBe('ok');
  expect(await schedule(NOW_SECONDS + 630)).toBe('restricted_too_many');
  expect(await outcome(slack.chat.scheduledMessages.list({ channel: 'C4' }))).toBe('invalid_channel');
});

test('refuses a field that a block does not have', async () => {
  const { slack } = await startSlack();
  const section = { type: 'section', text: { type: 'mrkdwn', text: 'Down' } };
  const postWith = (more) => outcome(slack.chat.postMessage({ channel: 'C2', blocks: [{ ...section, ...more }] }));
  expect(await postWith({ color: 'danger' })).toBe('invalid_blocks');
  expect(await postWith({ expand: true, block_id: 'status' })).toBe('ok');
});
