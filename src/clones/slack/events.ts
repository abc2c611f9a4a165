import { createHmac } from 'node:crypto';
import type { Fields } from '../../model/json.js';
import type { State } from './parts.js';
import { channelTypeOf } from './records/conversation-kinds.js';
import { nextTs } from './records/timestamps.js';
import { APP_ID, DEFAULT_USER_ID, newId, teamOf } from './records/workspace.js';
import type { Conversation } from './rows.js';

export type SlackEvent = Fields & { type: string };

const MESSAGE_SUBSCRIPTIONS = {
  channel: 'message.channels',
  group: 'message.groups',
  im: 'message.im',
  mpim: 'message.mpim',
};

/** The names by which an app's manifest subscribes to what this clone sends. */
export const EVENT_NAMES = [
  'message',
  ...Object.values(MESSAGE_SUBSCRIPTIONS),
  'app_mention',
  'reaction_added',
  'reaction_removed',
  'pin_added',
  'pin_removed',
  'member_joined_channel',
  'member_left_channel',
  'channel_created',
  'channel_rename',
  'channel_archive',
  'channel_unarchive',
  'group_rename',
  'group_archive',
  'group_unarchive',
  'file_shared',
  'file_deleted',
  'user_change',
  'subteam_created',
  'subteam_updated',
];

function signedHeaders(secret: string, body: string): Record<string, string> {
  // Receivers refuse a stamp that is five minutes off their own clock, so a pinned world clock would not do.
  const timestamp = String(Math.floor(Date.now() / 1000));
  return {
    'content-type': 'application/json',
    'user-agent': 'Slackbot 1.0 (+https://api.slack.com/robots)',
    'x-slack-request-timestamp': timestamp,
    'x-slack-signature': `v0=${createHmac('sha256', secret).update(`v0:${timestamp}:${body}`).digest('hex')}`,
  };
}

function envelopeOf(state: State, event: SlackEvent): string {
  const team_id = teamOf(state.db).id;
  return JSON.stringify({
    token: 'proofloop-verification-token',
    team_id,
    api_app_id: APP_ID,
    event: { ...event, event_ts: event.event_ts ?? nextTs(state) },
    type: 'event_callback',
    event_id: newId(state, 'Ev'),
    event_time: state.clock.seconds(),
    authorizations: [
      { enterprise_id: null, team_id, user_id: DEFAULT_USER_ID, is_bot: true, is_enterprise_install: false },
    ],
    is_ext_shared_channel: false,
  });
}

/**
 * Sends an event to each subscriber. `describe` runs only when there is one. What happens `within` a conversation
 * reaches the app only if its bot, the default user, is a member.
 */
export function publish(state: State, describe: () => SlackEvent, within?: Conversation): void {
  const subscriptions = state.db.event_subscriptions.all();
  if (!state.deliver || subscriptions.length === 0) return;
  if (within && !within.members.includes(DEFAULT_USER_ID)) return;
  const event = describe();
  const name = within && event.type === 'message' ? MESSAGE_SUBSCRIPTIONS[channelTypeOf(within)] : event.type;
  const body = envelopeOf(state, event);
  for (const { url, events, signing_secret } of subscriptions) {
    if (events && !events.includes(name) && !events.includes(event.type)) continue;
    state.deliver({ url, event: event.type, body, headers: signedHeaders(signing_secret, body) });
  }
}
