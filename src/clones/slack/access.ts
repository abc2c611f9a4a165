import { refuse } from './errors.js';
import type { Context } from './parts.js';
import { isDirect } from './records/conversation-kinds.js';
import { channelNamed, dmOf, findConversation } from './records/conversations.js';
import { userNamed } from './records/users.js';
import type { Conversation, User } from './rows.js';

export function isMember(conversation: Conversation, user: User): boolean {
  return conversation.members.includes(user.id);
}

export function canSee(conversation: Conversation, user: User): boolean {
  return !conversation.is_private || isMember(conversation, user);
}

/** To an outsider, a private conversation does not exist. */
function seen({ actor }: Context, conversation: Conversation | undefined): Conversation {
  return conversation && canSee(conversation, actor.user) ? conversation : refuse('channel_not_found');
}

/** Only the methods that post take a name. All others need the id. */
export function visibleConversation(context: Context, id: string): Conversation {
  return seen(context, findConversation(context.db, id));
}

export function visibleChannel(context: Context, id: string): Conversation {
  const conversation = visibleConversation(context, id);
  return isDirect(conversation) ? refuse('method_not_supported_for_channel_type') : conversation;
}

export function requireMember({ actor }: Context, conversation: Conversation): Conversation {
  return isMember(conversation, actor.user) ? conversation : refuse('not_in_channel');
}

export function requireUnarchived(conversation: Conversation): Conversation {
  return conversation.is_archived ? refuse('is_archived') : conversation;
}

export function requireWritable(context: Context, conversation: Conversation): Conversation {
  return requireMember(context, requireUnarchived(conversation));
}

export function readableConversation(context: Context, id: string): Conversation {
  const conversation = visibleConversation(context, id);
  return context.actor.readsAllPublic ? conversation : requireMember(context, conversation);
}

/** The caller's DM with the user that `address` names by id or as `@name`. */
export function dmAddressed(context: Context, address: string): Conversation | undefined {
  const { db, actor } = context;
  const user = address.startsWith('@')
    ? (userNamed(db, address) ?? db.users.get(address.slice(1)))
    : db.users.get(address);
  if (!user || user.deleted) return undefined;
  if (user.is_bot && actor.user.is_bot && user.id !== actor.user.id) refuse('cannot_dm_bot');
  return dmOf(context, [actor.user, user]);
}

/** Where a message goes: a conversation's id, a channel's name with or without `#`, or a user. */
export function destination(context: Context, address: string): Conversation {
  const { db } = context;
  const found = findConversation(db, address) ?? dmAddressed(context, address) ?? channelNamed(db, address);
  return requireWritable(context, seen(context, found));
}
