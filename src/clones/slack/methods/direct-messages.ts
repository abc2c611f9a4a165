import type { ConversationsCloseResponse } from '@slack/web-api';
import * as z from 'zod';
import { requireMember, visibleConversation } from '../access.js';
import { channelId, flag, list, optionalText, text } from '../arguments.js';
import { refuse } from '../errors.js';
import { type Context, method } from '../parts.js';
import { isDirect } from '../records/conversation-kinds.js';
import { dmOf, findDm, readMarkOf } from '../records/conversations.js';
import { TS_PATTERN } from '../records/timestamps.js';
import { userById } from '../records/users.js';
import type { Conversation, User } from '../rows.js';
import { wireConversation } from '../wire/conversations.js';

const MOST_OTHERS_IN_A_DM = 8;

function visibleDm(context: Context, id: string): Conversation {
  const conversation = visibleConversation(context, id);
  return isDirect(conversation) ? conversation : refuse('method_not_supported_for_channel_type');
}

function participants({ db, actor }: Context, ids: string[] = []): [User, ...User[]] {
  if (ids.length === 0) refuse('users_list_not_supplied');
  const others = [...new Set(ids)].filter((id) => id !== actor.user.id).map((id) => userById(db, id));
  if (others.length > MOST_OTHERS_IN_A_DM) refuse('too_many_users');
  if (others.some((user) => user.deleted)) refuse('user_disabled');
  if (actor.user.is_bot && others.length === 1 && others[0]?.is_bot) refuse('cannot_dm_bot');
  return [actor.user, ...others];
}

/** Returns whether that changed anything. */
function setOpen({ db, actor }: Context, dm: Conversation, is_open: boolean): boolean {
  const mark = readMarkOf(db, dm, actor.user);
  if (mark.is_open !== is_open) db.read_marks.put({ ...mark, is_open });
  return mark.is_open !== is_open;
}

export const directMessageMethods = [
  method({
    name: 'conversations.open',
    summary: 'Open a DM with one user, or a group DM with up to eight',
    writes: ({ prevent_creation }) => !['true', '1'].includes(String(prevent_creation).toLowerCase()),
    input: () =>
      z.object({ users: list().optional(), channel: optionalText(), return_im: flag(), prevent_creation: flag() }),
    handle(input, context) {
      const users = input.channel === undefined ? participants(context, input.users) : undefined;
      const existing = users ? findDm(context.db, users) : visibleDm(context, String(input.channel));
      const dm = existing ?? (users && !input.prevent_creation ? dmOf(context, users) : refuse('channel_not_found'));
      const wasOpen = existing && (input.prevent_creation || !setOpen(context, dm, true));
      const channel = input.return_im || dm.is_mpim ? wireConversation(context, dm) : { id: dm.id };
      return { ok: true, ...(wasOpen && { no_op: true, already_open: true }), channel };
    },
  }),
  method({
    name: 'conversations.close',
    summary: 'Close a DM. Its messages stay',
    input: () => z.object({ channel: channelId() }),
    handle({ channel }, context): ConversationsCloseResponse {
      const wasOpen = setOpen(context, visibleDm(context, channel), false);
      return wasOpen ? { ok: true } : { ok: true, no_op: true, already_closed: true };
    },
  }),
  method({
    name: 'conversations.mark',
    summary: 'Mark a conversation as read up to a message',
    input: () => z.object({ channel: channelId(), ts: text() }),
    handle({ channel, ts }, context) {
      const { db, actor } = context;
      const conversation = requireMember(context, visibleConversation(context, channel));
      if (!TS_PATTERN.test(ts)) refuse('invalid_timestamp');
      db.read_marks.put({ ...readMarkOf(db, conversation, actor.user), last_read: ts });
      return { ok: true };
    },
  }),
];
