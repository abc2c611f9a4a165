import { expect, test } from 'vitest';
import { AGENT, OFFICE, outcome, startSlack } from './support.js';

const TS = '1700000000.000100';
const ITEM = { channel: 'C2', timestamp: TS };

function withMessages(more = {}, others = []) {
  const messages = ['eng', 'sales', 'old'].map((channel) => ({ channel, ts: TS, text: 'hello', ...more }));
  return startSlack({ ...OFFICE, messages: [...messages, ...others] });
}

test('adds, lists and removes reactions', async () => {
  const { slack } = await withMessages({ reactions: { eyes: ['dana'] } });
  const shown = async () => (await slack.conversations.history({ channel: 'C2' })).messages[0].reactions;
  await shown();
  await slack.reactions.add({ ...ITEM, name: 'eyes' });
  await slack.reactions.add({ ...ITEM, name: '+1::skin-tone-3' });
  expect(await shown()).toEqual([
    { name: 'eyes', users: ['U1', AGENT], count: 2 },
    { name: '+1::skin-tone-3', users: [AGENT], count: 1 },
  ]);
  expect((await slack.reactions.list()).items).toMatchObject([{ channel: 'C2', message: { ts: TS } }]);
  expect(await outcome(slack.reactions.add({ ...ITEM, name: 'eyes' }))).toBe('already_reacted');
  await slack.reactions.remove({ ...ITEM, name: 'eyes' });
  await slack.reactions.remove({ ...ITEM, name: '+1::skin-tone-3' });
  expect((await slack.reactions.get(ITEM)).message.reactions).toEqual([{ name: 'eyes', users: ['U1'], count: 1 }]);
  expect(await outcome(slack.reactions.remove({ ...ITEM, name: 'eyes' }))).toBe('no_reaction');
});

test('refuses bad reactions', async () => {
  const { slack } = await withMessages();
  const react = (change) => outcome(slack.reactions.add({ ...ITEM, name: 'eyes', ...change }));
  expect(await react({ name: ':eyes:' })).toBe('invalid_name');
  expect(await react({ name: '👀' })).toBe('invalid_name');
  expect(await react({ timestamp: '1.000000' })).toBe('message_not_found');
  expect(await react({ timestamp: 'latest' })).toBe('bad_timestamp');
  expect(await react({ timestamp: undefined })).toBe('no_item_specified');
  expect(await react({ channel: 'C4' })).toBe('channel_not_found');
  expect(await react({ channel: 'C5' })).toBe('is_archived');
});

test('limits the reactions on a message', async () => {
  const by = (user, count) =>
    Array.from({ length: count }, (_, position) => ({ name: `${user}${position}`, users: [user] }));
  const { slack } = await withMessages({ reactions: [...by('agent', 23), ...by('dana', 23), ...by('sam', 4)] });
  expect(await outcome(slack.reactions.add({ ...ITEM, name: 'eyes' }))).toBe('too_many_emoji');
  expect(await outcome(slack.reactions.add({ ...ITEM, name: 'dana0' }))).toBe('too_many_reactions');
});

test('pins and unpins', async () => {
  const full = Array.from({ length: 100 }, () => ({ channel: 'general', text: 'pinned', pinned: true }));
  const { slack } = await withMessages({}, [...full, { channel: 'general', ts: TS, text: 'one more' }]);
  await slack.pins.add(ITEM);
  const pinned = { created_by: AGENT, message: { text: 'hello', pinned_to: ['C2'] } };
  expect((await slack.pins.list({ channel: 'C2' })).items).toMatchObject([pinned]);
  expect(await outcome(slack.pins.add(ITEM))).toBe('already_pinned');
  await slack.pins.remove(ITEM);
  expect((await slack.pins.list({ channel: 'C2' })).items).toEqual([]);
  expect(await outcome(slack.pins.remove(ITEM))).toBe('no_pin');
  expect(await outcome(slack.pins.add({ ...ITEM, channel: 'C3' }))).toBe('not_in_channel');
  expect(await outcome(slack.pins.add({ ...ITEM, channel: 'C1' }))).toBe('too_many_pins');
});

test('adds, edits and removes bookmarks', async () => {
  const fields = { type: 'link', title: 'Runbook', link: 'https://example.com/runbook' };
  const full = Array.from({ length: 100 }, (_, position) => ({
    channel: 'general',
    title: `${position}`,
    link: fields.link,
  }));
  const { slack } = await startSlack({ ...OFFICE, bookmarks: full });
  const add = (change) => slack.bookmarks.add({ channel_id: 'C2', ...fields, ...change });
  const listed = async () => (await slack.bookmarks.list({ channel_id: 'C2' })).bookmarks;
  const saved = { channel_id: 'C2', bookmark_id: (await add()).bookmark.id };
  await slack.bookmarks.edit({ ...saved, title: 'Playbook', emoji: ':books:' });
  expect(await listed()).toMatchObject([{ ...fields, title: 'Playbook', emoji: ':books:', channel_id: 'C2' }]);
  expect(await outcome(slack.bookmarks.remove({ ...saved, channel_id: 'C1' }))).toBe('not_found');
  await slack.bookmarks.remove(saved);
  expect(await outcome(add({ link: 'example.com' }))).toBe('invalid_link');
  expect(await outcome(add({ emoji: 'two words' }))).toBe('invalid_emoji');
  expect(await outcome(add({ type: 'page' }))).toBe('invalid_bookmark_type');
  expect(await outcome(add({ channel_id: 'C1' }))).toBe('too_many_bookmarks');
  expect(await listed()).toEqual([]);
});

test('takes only emoji that the workspace has, under any of their names', async () => {
  const messages = [{ channel: ITEM.channel, ts: ITEM.timestamp, text: 'Done', reactions: ['party-parrot'] }];
  const { slack } = await startSlack({ ...OFFICE, messages, emoji: [{ name: 'lgtm' }] });
  const react = (name) => outcome(slack.reactions.add({ ...ITEM, name }));
  expect(await react('green_checkmark')).toBe('invalid_name');
  for (const name of ['party-parrot', 'lgtm', 'thumbsup']) expect(await react(name)).toBe('ok');
  expect(await react('+1')).toBe('already_reacted');
  const shown = async () => (await slack.reactions.get(ITEM)).message.reactions.map(({ name }) => name);
  expect(await shown()).toEqual(['party-parrot', 'lgtm', '+1']);
  await slack.reactions.remove({ ...ITEM, name: '+1' });
  expect(await shown()).toEqual(['party-parrot', 'lgtm']);
});
