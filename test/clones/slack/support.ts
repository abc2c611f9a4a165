import { LogLevel, WebClient } from '@slack/web-api';
import { startWorld } from '../../support/world.js';

export const NOW = '2027-03-10T12:00:00Z';
export const NOW_SECONDS = Date.parse(NOW) / 1000;
export const AGENT = 'U0000AGENT1';

/** A small office: the default user is in #general and #eng, outside #sales, and cannot see #hr. */
export const OFFICE = {
  users: [
    { id: 'U1', name: 'dana', real_name: 'Dana Reyes', email: 'dana@example.com' },
    { id: 'U2', name: 'sam' },
    { id: 'U3', name: 'gone', email: 'gone@example.com', deleted: true },
    { id: 'U4', name: 'pager', is_bot: true },
  ],
  channels: [
    { id: 'C1', name: 'general' },
    { id: 'C2', name: 'eng', members: ['dana'] },
    { id: 'C3', name: 'sales', members: ['sam'], is_member: false },
    { id: 'C4', name: 'hr', members: ['dana'], is_private: true, is_member: false },
    { id: 'C5', name: 'old', is_archived: true },
    { id: 'C6', name: 'leads', is_private: true },
  ],
};

/** The office with a token each for the bot, Dana and Sam. */
export const OFFICE_WITH_TOKENS = {
  ...OFFICE,
  tokens: [{ token: 'xoxb-test' }, { token: 'xoxp-dana', user: 'dana' }, { token: 'xoxp-sam', user: 'sam' }],
};

const silent = { debug() {}, info() {}, warn() {}, error() {}, setLevel() {}, setName() {} };

/** A Slack clone under a clock that stands still, and the official client for it. */
export async function startSlack(state = OFFICE, { seed = 'empty', ...spec } = {}) {
  const started = await startWorld({ slack: { seed, state } }, { clock: NOW, ...spec });
  const origin = started.origins.slack;
  const clientFor = (token) =>
    new WebClient(token, {
      slackApiUrl: `${origin}/api/`,
      retryConfig: { retries: 0 },
      rejectRateLimitedCalls: true,
      logger: { ...silent, getLevel: () => LogLevel.ERROR },
    });
  const rows = (collection) => started.world.snapshot().slack[collection].rows;
  return { ...started, origin, clientFor, rows, slack: clientFor('xoxb-test') };
}

/** Slack's error code for a call, or `ok`. */
export function outcome(call) {
  return call.then(
    () => 'ok',
    (error) => error.data?.error ?? Promise.reject(error),
  );
}

export async function textsIn(slack, channel, options = {}) {
  const { messages } = await slack.conversations.history({ channel, ...options });
  return messages.map((message) => message.text);
}
