import type {
  ConversationsInfoResponse,
  ConversationsListResponse,
  ConversationsMembersResponse,
} from '@slack/web-api';
import * as z from 'zod';
import { canSee, isMember, visibleConversation } from '../access.js';
import { channelId, flag, list, optionalText, paged, type Shape } from '../arguments.js';
import { refuse } from '../errors.js';
import { type PageRequest, pageOf } from '../paging.js';
import { type Context, method } from '../parts.js';
import { CONVERSATION_TYPES, typeOf } from '../records/conversation-kinds.js';
import { allConversations, readMarkOf } from '../records/conversations.js';
import type { Conversation } from '../rows.js';
import { wireConversation } from '../wire/conversations.js';
import { userOrCaller } from './users.js';

interface ListInput extends PageRequest {
  types?: string[] | undefined;
  exclude_archived?: boolean | undefined;
}

export function readTypes(types: string[] = []): string[] {
  if (types.some((type) => !CONVERSATION_TYPES.some((known) => known === type))) refuse('invalid_types');
  return types.length > 0 ? types : ['public_channel'];
}

export function listConversations(
  context: Context,
  input: ListInput,
  wanted: (conversation: Conversation) => boolean = () => true,
): ConversationsListResponse {
  const types = readTypes(input.types);
  const { rows, response_metadata } = pageOf(input, {
    rows: allConversations(context.db),
    keyOf: ({ id }) => id,
    keep: (conversation) =>
      types.includes(typeOf(conversation)) &&
      !(input.exclude_archived && conversation.is_archived) &&
      canSee(conversation, context.actor.user) &&
      wanted(conversation),
  });
  const channels = rows.map((row) => ({ ...wireConversation(context, row), num_members: row.members.length }));
  return { ok: true, channels, response_metadata };
}

function listArguments(): z.ZodObject<Shape<ListInput>> {
  const types = list().optional().describe('Any of public_channel (the default), private_channel, mpim and im');
  return z.object({ ...paged(), types, exclude_archived: flag() });
}

export const directoryMethods = [
  method({
    name: 'conversations.list',
    summary: 'List channels and DMs',
    tool: 'slack_list_channels',
    input: listArguments,
    handle: (input, context) => listConversations(context, input),
  }),
  method({
    name: 'users.conversations',
    summary: 'List the conversations that a user is in',
    input: () => listArguments().extend({ user: optionalText() }),
    handle(input, context) {
      const user = userOrCaller(context, input.user);
      return listConversations(context, input, (conversation) => isMember(conversation, user));
    },
  }),
  method({
    name: 'conversations.info',
    summary: 'Get a channel or DM',
    input: () => z.object({ channel: channelId(), include_num_members: flag(), include_locale: flag() }),
    handle(input, context): ConversationsInfoResponse {
      const { db, actor } = context;
      const conversation = visibleConversation(context, input.channel);
      const channel = wireConversation(context, conversation);
      if (isMember(conversation, actor.user)) channel.last_read = readMarkOf(db, conversation, actor.user).last_read;
      if (input.include_num_members) channel.num_members = conversation.members.length;
      if (input.include_locale) channel.locale = 'en-US';
      return { ok: true, channel };
    },
  }),
  method({
    name: 'conversations.members',
    summary: "List the ids of a conversation's members",
    tool: { name: 'slack_list_channel_members', rename: { channel_id: 'channel' } },
    input: () => z.object({ channel: channelId(), ...paged() }),
    handle(input, context): ConversationsMembersResponse {
      const { members } = visibleConversation(context, input.channel);
      const { rows, response_metadata } = pageOf(input, { rows: members, keyOf: (id) => id });
      return { ok: true, members: rows, response_metadata };
    },
  }),
];
