import { expect, test } from 'vitest';
import { callTool } from '../../../src/world/mcp/call-tool.js';
import { OFFICE, OFFICE_WITH_TOKENS, outcome, startSlack, textsIn } from './support.js';

const AS_JSON = { authorization: 'Bearer x', 'content-type': 'application/json; charset=utf-8' };

test('reads queries, forms, multipart and JSON, with the token in either place', async () => {
  const { slack, origin } = await startSlack();
  const url = `${origin}/api/chat.postMessage`;
  const multipart = new FormData();
  for (const [name, value] of Object.entries({ token: 'x', channel: 'C2', text: 'multipart' }))
    multipart.set(name, value);
  const json = { channel: 'C2', text: 'json', thread_ts: null, blocks: '[{"type":"divider"}]', unheard_of: 1 };
  await fetch(`${url}?token=x&channel=C2&text=query&thread_ts=`);
  await fetch(url, { method: 'POST', body: new URLSearchParams({ token: 'x', channel: 'C2', text: 'form' }) });
  await fetch(url, { method: 'POST', body: multipart });
  await fetch(url, { method: 'POST', headers: AS_JSON, body: JSON.stringify(json) });
  expect(await textsIn(slack, 'C2')).toEqual(['json', 'multipart', 'form', 'query']);
  const broken = await fetch(url, { method: 'POST', headers: AS_JSON, body: '{' });
  expect([broken.status, await broken.json()]).toEqual([200, { ok: false, error: 'invalid_json' }]);
});

test('takes only listed tokens once the seed lists any', async () => {
  const more = [
    { token: 'old', revoked: true },
    { token: 'left', user: 'gone' },
  ];
  const { clientFor } = await startSlack({ ...OFFICE, tokens: [...OFFICE_WITH_TOKENS.tokens, ...more] });
  expect((await clientFor('xoxp-dana').auth.test()).user).toBe('dana');
  const outcomes = await Promise.all(
    [undefined, 'other', 'old', 'left'].map((token) => outcome(clientFor(token).auth.test())),
  );
  expect(outcomes).toEqual(['not_authed', 'invalid_auth', 'token_revoked', 'account_inactive']);
});

test('tells reads from writes, also among methods that it lacks', async () => {
  const { slack, evidence } = await startSlack();
  const reads = ['conversations.history', 'users.lookupByEmail', 'chat.getPermalink', 'dnd.teamInfo', 'stars.list'];
  const writes = ['files.getUploadURLExternal', 'views.open', 'auth.revoke', 'slackLists.create', 'chat.sendMessage'];
  for (const name of [...reads, ...writes]) await outcome(slack.apiCall(name));
  expect(evidence.calls.map(({ write }) => write)).toEqual([...reads.map(() => false), ...writes.map(() => true)]);
  expect(evidence.calls.at(-1)).toMatchObject({
    error: 'unknown_method',
    gap: 'the endpoint POST /api/chat.sendMessage',
  });
});

test("faults come in Slack's shape", async () => {
  const kinds = ['rate-limit', 'server-error', 'forbidden'];
  const faults = kinds.map((kind, position) => ({
    clone: 'slack',
    method: 'POST',
    path: '/api/*',
    kind,
    nth: position + 1,
  }));
  const { slack, rows } = await startSlack(OFFICE, { faults });
  const post = () => slack.chat.postMessage({ channel: 'C2', text: 'x' });
  await expect(post()).rejects.toMatchObject({ code: 'slack_webapi_rate_limited_error', retryAfter: 1 });
  await expect(post()).rejects.toMatchObject({ statusCode: 500 });
  expect(await outcome(post())).toBe('access_denied');
  expect(rows('messages')).toEqual([]);
});

test('an incoming webhook posts to its channel, and answers in plain text', async () => {
  const hook = (secret, channel) => ({ url: `https://hooks.slack.com/services/T1/B1/${secret}`, channel });
  const { slack, origin } = await startSlack({ ...OFFICE, incoming_webhooks: [hook('a', 'eng'), hook('b', 'old')] });
  const send = async (secret, body) => {
    const response = await fetch(`${origin}/services/T1/B1/${secret}`, { method: 'POST', body });
    return `${response.status} ${await response.text()}`;
  };
  expect(await send('a', '{"text":"json","channel":"#general"}')).toBe('200 ok');
  expect(await send('a', new URLSearchParams({ payload: '{"text":"form"}' }))).toBe('200 ok');
  expect(await send('a', '{}')).toBe('400 no_text');
  expect(await send('a', 'text')).toBe('400 invalid_payload');
  expect(await send('b', '{"text":"x"}')).toBe('410 channel_is_archived');
  expect(await send('c', '{"text":"x"}')).toBe('404 no_service');
  expect(await textsIn(slack, 'C2')).toEqual(['form', 'json']);
});

test('an incoming webhook is a gap when the seed lists none', async () => {
  const { origin, evidence } = await startSlack();
  await fetch(`${origin}/services/T1/B1/a`, { method: 'POST', body: '{"text":"x"}' });
  expect(evidence.calls[0]).toMatchObject({ write: true, gap: expect.stringContaining('incoming webhooks') });
});

test("offers the tools of Slack's MCP server and of the reference server", async () => {
  const { world, origin, rows } = await startSlack();
  const use = async (tool, input) => {
    const { content, isError } = await callTool(world.clones.get('slack'), tool, input, { origin, headers: {} });
    expect(isError, content[0].text).toBe(false);
    return JSON.parse(content[0].text);
  };
  const { ts } = await use('slack_send_message', { channel_id: 'C2', message: 'launch', unfurl_links: false });
  await use('slack_reply_to_thread', { channel_id: 'C2', thread_ts: ts, text: 'reply' });
  await use('slack_post_message', { channel_id: 'C6', text: 'launch' });
  await use('slack_add_reaction', { channel_id: 'C2', timestamp: ts, reaction: 'eyes' });
  expect(rows('reactions')).toMatchObject([{ name: 'eyes', ts }]);
  expect((await use('slack_read_thread', { channel_id: 'C2', message_ts: ts })).messages).toHaveLength(2);
  expect((await use('slack_search_public', { query: 'launch' })).messages.total).toBe(1);
  expect((await use('slack_search_public_and_private', { query: 'launch' })).messages.total).toBe(2);
  expect((await use('slack_search_channels', { query: '#sal' })).channels).toMatchObject([{ id: 'C3' }]);
  expect((await use('slack_search_users', { query: 'dana reyes' })).members).toMatchObject([{ id: 'U1' }]);
});
