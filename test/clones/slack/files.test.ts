import { expect, test } from 'vitest';
import { NOW_SECONDS, OFFICE, OFFICE_WITH_TOKENS, outcome, startSlack } from './support.js';

const PNG = Buffer.from([0x89, 0x50, 0x4e, 0x47, 0, 0xff]);
const download = (url, token = 'xoxb-test') => fetch(url, { headers: { authorization: `Bearer ${token}` } });

test('filesUploadV2 shares files in one message, and they download unchanged', async () => {
  const { slack, rows } = await startSlack();
  const { ts } = await slack.chat.postMessage({ channel: 'C2', text: 'parent' });
  const file_uploads = [
    { file: PNG, filename: 'chart 1.png' },
    { content: 'a,b\n1,2', filename: 'data.csv', title: 'Data' },
  ];
  await slack.filesUploadV2({ channel_id: 'C2', thread_ts: ts, initial_comment: 'Attached', file_uploads });
  const [, reply] = (await slack.conversations.replies({ channel: 'C2', ts })).messages;
  expect(reply.text).toBe('Attached');
  const [image, table] = reply.files;
  expect(image).toMatchObject({ mimetype: 'image/png', size: PNG.length, channels: ['C2'] });
  expect(image.shares.public.C2).toMatchObject([{ ts: reply.ts, thread_ts: ts }]);
  expect(Buffer.from(await (await download(image.url_private)).arrayBuffer())).toEqual(PNG);
  expect(await (await download(table.url_private_download)).text()).toBe('a,b\n1,2');
  expect(await slack.files.info({ file: table.id })).toMatchObject({ content: 'a,b\n1,2', file: { title: 'Data' } });
  expect(rows('messages')[1].full_text).toContain('a,b\n1,2');

  await slack.files.delete({ file: image.id });
  expect(await outcome(slack.files.info({ file: image.id }))).toBe('file_deleted');
  expect((await download(image.url_private)).status).toBe(404);
  expect((await slack.conversations.replies({ channel: 'C2', ts })).messages[1].files[0].mode).toBe('tombstone');
});

test('an upload takes raw bytes, and is completed once', async () => {
  const { slack, rows } = await startSlack();
  const { upload_url, file_id: id } = await slack.files.getUploadURLExternal({ filename: 'a.txt', length: 5 });
  const complete = (more) => outcome(slack.files.completeUploadExternal({ files: [{ id }], ...more }));
  // Python's urllib calls any body a form.
  const headers = { 'content-type': 'application/x-www-form-urlencoded' };
  const send = () => fetch(upload_url, { method: 'POST', headers, body: 'a=%zz' });
  expect(await complete()).toBe('file_not_found');
  expect(await (await send()).text()).toBe('OK - 5');
  expect(await complete({ channel_id: '#eng' })).toBe('invalid_arguments');
  expect(await complete({ channel_id: 'C3' })).toBe('not_in_channel');
  expect(await complete({ channel_id: 'C4' })).toBe('channel_not_found');
  expect(await complete({ channels: Array(101).fill('C2').join() })).toBe('channels_limit_exceeded');
  expect(rows('files')).toEqual([]);
  expect(await complete({ channels: 'C2,U1' })).toBe('ok');
  expect(rows('files')).toMatchObject([{ content: 'a=%zz' }]);
  expect(rows('messages').map(({ place }) => place)).toEqual(['#eng', 'a DM with @dana']);
  expect(await complete()).toBe('file_not_found');
  expect((await send()).status).toBe(404);
});

test('refuses the retired upload, and bad new ones', async () => {
  const { slack, evidence } = await startSlack();
  const start = (more) => outcome(slack.files.getUploadURLExternal({ filename: 'a.txt', length: 1, ...more }));
  expect(await outcome(slack.apiCall('files.upload', { channels: 'C2', file: PNG }))).toBe('method_deprecated');
  expect(evidence.calls[0].gap).toBeUndefined();
  expect(await start({ length: 0 })).toBe('missing_argument');
  expect(await start({ alt_txt: 'x'.repeat(1001) })).toBe('alt_txt_too_large');
  expect(await start({ snippet_type: 'text', length: 2_000_000 })).toBe('snippet_too_large');
});

test('a file is private until it is shared', async () => {
  const { slack, clientFor } = await startSlack(OFFICE_WITH_TOKENS);
  const sam = clientFor('xoxp-sam');
  const [{ id: file, url_private }] = (await slack.filesUploadV2({ content: 'x', filename: 'a.txt' })).files[0].files;
  expect(await outcome(sam.files.info({ file }))).toBe('file_not_found');
  expect((await download(url_private, 'xoxp-sam')).status).toBe(404);
  const { ts } = await slack.chat.postMessage({ channel: 'C2', text: 'here' });
  await slack.chat.update({ channel: 'C2', ts, file_ids: [file] });
  expect(await (await download(url_private, 'xoxp-sam')).text()).toBe('x');
  expect(await (await fetch(url_private)).text()).toContain('Sign in');
  expect(await outcome(sam.files.delete({ file }))).toBe('cant_delete_file');
});

test('lists and searches files', async () => {
  const shared = (channel, ts, name) => ({ channel, ts, user: 'dana', files: [{ name, content: 'pool exhausted' }] });
  const messages = [
    shared('eng', '-2d', 'old.log'),
    shared('general', '-1h', 'new.log'),
    shared('hr', '-1h', 'pay.log'),
  ];
  const { slack } = await startSlack({ ...OFFICE, messages });
  await slack.filesUploadV2({ file: PNG, filename: 'mine.png' });
  const listed = async (input) => (await slack.files.list(input)).files.map(({ name }) => name);
  expect(await listed({})).toEqual(['mine.png', 'new.log', 'old.log']);
  expect(await listed({ channel: 'C2' })).toEqual(['old.log']);
  expect(await listed({ user: 'U1', ts_from: NOW_SECONDS - 86_400 })).toEqual(['new.log']);
  expect(await listed({ ts_to: NOW_SECONDS - 86_400 })).toEqual(['old.log']);
  expect(await listed({ types: 'images' })).toEqual(['mine.png']);
  expect(await listed({ count: 2, page: 2 })).toEqual(['old.log']);
  expect(await outcome(listed({ types: 'songs' }))).toBe('unknown_type');
  expect((await slack.search.files({ query: 'pool in:#eng' })).files.matches).toMatchObject([{ name: 'old.log' }]);
  expect(await slack.search.all({ query: 'exhausted' })).toMatchObject({ files: { total: 2 }, messages: { total: 2 } });
});
