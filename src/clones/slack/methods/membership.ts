import type { ConversationsJoinResponse, ConversationsLeaveResponse } from '@slack/web-api';
import * as z from 'zod';
import { isMember, requireUnarchived, requireWritable, visibleChannel } from '../access.js';
import { channelId, flag, list, text } from '../arguments.js';
import { refuse, warning } from '../errors.js';
import { type Context, method } from '../parts.js';
import { addMember, removeMember } from '../records/membership.js';
import { userById } from '../records/users.js';
import type { Conversation } from '../rows.js';
import { wireConversation } from '../wire/conversations.js';

function obstacleToInviting({ db, actor }: Context, channel: Conversation, id: string): string | undefined {
  const user = db.users.get(id);
  if (!user) return 'user_not_found';
  if (user.id === actor.user.id) return 'cant_invite_self';
  if (user.deleted) return 'cant_invite';
  return isMember(channel, user) ? 'already_in_channel' : undefined;
}

export const membershipMethods = [
  method({
    name: 'conversations.join',
    summary: 'Join a public channel',
    input: () => z.object({ channel: channelId() }),
    handle(input, context): ConversationsJoinResponse {
      const { user } = context.actor;
      const channel = requireUnarchived(visibleChannel(context, input.channel));
      if (channel.is_private) refuse('method_not_supported_for_channel_type');
      if (isMember(channel, user)) {
        return { ok: true, channel: wireConversation(context, channel), ...warning('already_in_channel') };
      }
      if (user.is_restricted) refuse('user_is_restricted');
      return { ok: true, channel: wireConversation(context, addMember(context, channel, user)) };
    },
  }),
  method({
    name: 'conversations.leave',
    summary: 'Leave a channel',
    input: () => z.object({ channel: channelId() }),
    handle(input, context): ConversationsLeaveResponse & { not_in_channel?: boolean } {
      const { user } = context.actor;
      const channel = requireUnarchived(visibleChannel(context, input.channel));
      if (!isMember(channel, user)) return { ok: true, not_in_channel: true };
      if (channel.is_general) refuse('cant_leave_general');
      if (channel.is_private && channel.members.length === 1) refuse('last_member');
      removeMember(context, channel, user);
      return { ok: true };
    },
  }),
  method({
    name: 'conversations.invite',
    summary: 'Add users to a channel that you are in',
    input: () => z.object({ channel: channelId(), users: list(), force: flag() }),
    handle(input, context) {
      const { db, actor } = context;
      let channel = requireWritable(context, visibleChannel(context, input.channel));
      if (input.users.length === 0) refuse('no_user');
      const outcomes = [...new Set(input.users)].map((user) => ({
        user,
        ok: false,
        error: obstacleToInviting(context, channel, user),
      }));
      const errors = outcomes.filter(({ error }) => error);
      const invited = outcomes.filter(({ error }) => !error);
      // Those who are in already hold nobody else back.
      const blocking = errors.find(({ error }) => !input.force && error !== 'already_in_channel');
      const refusal = (blocking ?? (invited.length === 0 ? errors[0] : undefined))?.error;
      if (refusal) refuse(refusal, { errors });
      for (const { user } of invited) channel = addMember(context, channel, userById(db, user), actor.user);
      return { ok: true, channel: wireConversation(context, channel), ...(errors.length > 0 && { errors }) };
    },
  }),
  method({
    name: 'conversations.kick',
    summary: 'Remove a user from a channel',
    input: () => z.object({ channel: channelId(), user: text() }),
    handle(input, context) {
      const channel = requireWritable(context, visibleChannel(context, input.channel));
      const user = userById(context.db, input.user);
      if (user.id === context.actor.user.id) refuse('cant_kick_self');
      if (channel.is_general) refuse('cant_kick_from_general');
      if (!isMember(channel, user)) refuse('not_in_channel');
      removeMember(context, channel, user);
      return { ok: true };
    },
  }),
];
