import type { ConversationsInfoResponse } from '@slack/web-api';
import { isMember } from '../access.js';
import { escaped } from '../content/markup.js';
import type { Context } from '../parts.js';
import { othersIn } from '../records/conversation-kinds.js';
import { teamOf } from '../records/workspace.js';
import type { Conversation } from '../rows.js';

export type WireConversation = NonNullable<ConversationsInfoResponse['channel']> & {
  user?: string | undefined;
  is_user_deleted?: boolean | undefined;
};

export function wireConversation({ db, actor }: Context, conversation: Conversation): WireConversation {
  const { id, name, created, is_archived, is_im, is_mpim, is_private } = conversation;
  const team = teamOf(db).id;
  const shared = { id, created, is_archived, is_im, is_org_shared: false, context_team_id: team };
  if (is_im) {
    const [user = actor.user.id] = othersIn(conversation, actor.user.id);
    return { ...shared, user, is_user_deleted: db.users.get(user)?.deleted };
  }
  return {
    ...shared,
    name,
    name_normalized: name,
    is_channel: true,
    is_group: false,
    is_mpim,
    is_private,
    is_general: conversation.is_general,
    is_member: isMember(conversation, actor.user),
    is_shared: false,
    is_ext_shared: false,
    is_pending_ext_shared: false,
    pending_shared: [],
    shared_team_ids: [team],
    unlinked: 0,
    creator: conversation.creator,
    topic: { value: escaped(conversation.topic), ...conversation.topic_set },
    purpose: { value: escaped(conversation.purpose), ...conversation.purpose_set },
    previous_names: conversation.previous_names,
  };
}
