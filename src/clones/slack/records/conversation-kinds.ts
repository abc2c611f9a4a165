import type { Conversation } from '../rows.js';

/** As the `types` argument names them. */
export const CONVERSATION_TYPES = ['public_channel', 'private_channel', 'mpim', 'im'] as const;

const CHANNEL_TYPES = { public_channel: 'channel', private_channel: 'group', mpim: 'mpim', im: 'im' } as const;

export function isDirect(conversation: Conversation): boolean {
  return conversation.is_im || conversation.is_mpim;
}

export function typeOf(conversation: Conversation): (typeof CONVERSATION_TYPES)[number] {
  if (conversation.is_im) return 'im';
  if (conversation.is_mpim) return 'mpim';
  return conversation.is_private ? 'private_channel' : 'public_channel';
}

/** As events name them. */
export function channelTypeOf(conversation: Conversation): 'channel' | 'group' | 'mpim' | 'im' {
  return CHANNEL_TYPES[typeOf(conversation)];
}

/** A DM's members besides `user`. In a DM with oneself, that is oneself. */
export function othersIn(conversation: Conversation, user: string): string[] {
  const others = conversation.members.filter((member) => member !== user);
  return others.length > 0 ? others : [user];
}
