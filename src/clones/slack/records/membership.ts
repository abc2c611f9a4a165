import { publish, type SlackEvent } from '../events.js';
import type { State } from '../parts.js';
import type { Conversation, User } from '../rows.js';
import { appendMember, setMembers } from './conversations.js';
import { postNotice } from './messages.js';
import { teamOf } from './workspace.js';

function membershipEvent({ db }: State, type: string, channel: Conversation, user: User): SlackEvent {
  return {
    type,
    user: user.id,
    channel: channel.id,
    channel_type: channel.is_private ? 'G' : 'C',
    team: teamOf(db).id,
  };
}

export function addMember(state: State, channel: Conversation, user: User, inviter?: User): Conversation {
  const joined = appendMember(state.db, channel, user);
  const details = inviter && { inviter: inviter.id };
  publish(state, () => ({ ...membershipEvent(state, 'member_joined_channel', joined, user), ...details }), joined);
  postNotice(state, joined, user, { subtype: 'channel_join', text: `<@${user.id}> has joined the channel`, details });
  return joined;
}

export function removeMember(state: State, channel: Conversation, user: User): void {
  const left = setMembers(
    state.db,
    channel,
    channel.members.filter((id) => id !== user.id),
  );
  publish(state, () => membershipEvent(state, 'member_left_channel', left, user), left);
  postNotice(state, left, user, { subtype: 'channel_leave', text: `<@${user.id}> has left the channel` });
}
