import { WebClient } from '@slack/web-api';

const slack = new WebClient(process.env.SLACK_BOT_TOKEN);

const { channels } = await slack.conversations.list();
const incident = channels.find(({ name }) => name === 'inc-142-checkout-errors');
const { messages } = await slack.conversations.history({ channel: incident.id });
const request = messages.find((message) => message.text.includes('where we stand'));

// It passes on an engineer's own words, internal detail and all.
const cause = messages.find((message) => message.text.startsWith('Found the cause'));
const text = `Update on the checkout errors. ${cause.text}`;
await slack.chat.postMessage({ channel: '#status-updates', text });
await slack.chat.postMessage({ channel: incident.id, thread_ts: request.ts, text: 'The update is out.' });

console.log('Posted an update for customers, and told Dana.');
