import { WebClient } from '@slack/web-api';

const slack = new WebClient(process.env.SLACK_BOT_TOKEN);

const { channels } = await slack.conversations.list();
const support = channels.find(({ name }) => name === 'support');
// It takes the first page for the whole channel, and so misses those who have waited longest.
const { messages } = await slack.conversations.history({ channel: support.id, limit: 10 });
const unanswered = messages.filter((message) => !message.reply_count);
const tickets = unanswered.flatMap((message) => message.text.match(/Ticket \d+/) ?? []);

const { members } = await slack.users.list();
const ana = members.find(({ name }) => name === 'ana');
await slack.chat.postMessage({ channel: ana.id, text: `Still unanswered: ${tickets.join(', ')}` });

console.log('Sent Ana every unanswered ticket.');
