import { createHmac } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { SLACK } from '../../../src/clones/catalogue.js';
import { AGENT, OFFICE_WITH_TOKENS, outcome, startSlack } from './support.js';

async function startSubscribed(subscription = {}) {
  const deliveries = [];
  const receiver = createServer(async (request, response) => {
    deliveries.push({ headers: request.headers, body: await text(request) });
    response.end();
  });
  await once(receiver.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => receiver.close());
  const url = `http://127.0.0.1:${receiver.address().port}/slack/events`;
  const started = await startSlack({
    ...OFFICE_WITH_TOKENS,
    messages: [{ channel: 'eng', text: 'seeded' }],
    event_subscriptions: [{ url, ...subscription }],
  });
  const received = async () => {
    await started.world.webhooks.idle();
    return deliveries.splice(0);
  };
  const events = async () => (await received()).map(({ body }) => JSON.parse(body).event);
  return { ...started, received, events };
}

test.each([undefined, 'our own secret'])('signs each delivery as Slack does (secret: %s)', async (signing_secret) => {
  const { slack, received } = await startSubscribed({ signing_secret });
  const { ts } = await slack.chat.postMessage({ channel: 'C2', text: 'héllo' });
  const [{ headers, body }] = await received();
  const stamp = headers['x-slack-request-timestamp'];
  const hmac = createHmac('sha256', signing_secret ?? SLACK.credentials.SLACK_SIGNING_SECRET);
  expect(headers['x-slack-signature']).toBe(`v0=${hmac.update(`v0:${stamp}:${body}`).digest('hex')}`);
  expect(Math.abs(Date.now() / 1000 - stamp)).toBeLessThan(300);
  expect(JSON.parse(body)).toMatchObject({
    type: 'event_callback',
    authorizations: [{ user_id: AGENT }],
    event: { type: 'message', channel: 'C2', channel_type: 'channel', text: 'héllo', ts, event_ts: ts },
  });
});

test('tells of each change', async () => {
  const { slack, clientFor, events } = await startSubscribed();
  const { id: channel } = (await slack.conversations.create({ name: 'new' })).channel;
  const { ts } = await slack.chat.postMessage({ channel, text: 'one' });
  await slack.chat.update({ channel, ts, text: 'two' });
  await slack.reactions.add({ channel, timestamp: ts, name: 'eyes' });
  await slack.pins.add({ channel, timestamp: ts });
  await slack.chat.delete({ channel, ts });
  await slack.filesUploadV2({ channel_id: channel, content: 'x', filename: 'x.txt' });
  await slack.conversations.archive({ channel });
  await clientFor('xoxp-dana').chat.postMessage({ channel: 'C2', text: `<@${AGENT}> help` });
  expect(await events()).toMatchObject([
    { type: 'channel_created', channel: { name: 'new' } },
    { type: 'member_joined_channel', user: AGENT, channel },
    { subtype: 'channel_join' },
    { type: 'message', text: 'one' },
    { subtype: 'message_changed', message: { text: 'two' }, previous_message: { text: 'one' } },
    { type: 'reaction_added', reaction: 'eyes', item: { channel, ts } },
    { type: 'pin_added', channel_id: channel },
    { subtype: 'message_deleted', deleted_ts: ts },
    { subtype: 'file_share' },
    { type: 'file_shared', channel_id: channel },
    { subtype: 'channel_archive' },
    { type: 'channel_archive', channel },
    { type: 'message', user: 'U1' },
    { type: 'app_mention', user: 'U1', channel: 'C2' },
  ]);
});

test('sends only what was subscribed to, happened, and could be seen by the bot', async () => {
  const { slack, clientFor, events } = await startSubscribed({ events: ['message.im', 'message.groups'] });
  await slack.chat.postMessage({ channel: 'C2', text: 'public' });
  await clientFor('xoxp-dana').chat.postMessage({ channel: 'C4', text: 'unseen' });
  await outcome(slack.chat.postMessage({ channel: 'C6', text: '' }));
  await slack.chat.postEphemeral({ channel: 'C6', user: AGENT, text: 'ephemeral' });
  await clientFor('xoxp-dana').chat.postMessage({ channel: AGENT, text: 'direct' });
  expect(await events()).toMatchObject([{ text: 'direct', channel_type: 'im' }]);
});
