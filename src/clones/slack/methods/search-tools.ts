import * as z from 'zod';
import { flag, list, paged, text } from '../arguments.js';
import { requireUserToken } from '../auth.js';
import { pageOf } from '../paging.js';
import { operation, type SlackOperation } from '../parts.js';
import { CONVERSATION_TYPES } from '../records/conversation-kinds.js';
import type { User } from '../rows.js';
import { wireUser } from '../wire/users.js';
import { listConversations, readTypes } from './directory.js';
import { searchArguments, searchMessages } from './search.js';

/** Slack's MCP server has searches that no Web API method has. */
function searchTool<Input>(
  name: string,
  declaration: Pick<Parameters<typeof operation<Input>>[0], 'summary' | 'input' | 'handle' | 'unsupported'>,
): SlackOperation {
  return operation({ ...declaration, name, tool: name, route: [], writes: false });
}

function messageSearchTool(name: string, summary: string, allowed: readonly string[]): SlackOperation {
  return searchTool(name, {
    summary,
    unsupported: ['content_types', 'before', 'after'],
    input: () =>
      searchArguments()
        .pick({ query: true, sort: true, sort_dir: true })
        .extend({ ...paged(), channel_types: list().optional() }),
    handle({ limit, cursor = '*', channel_types, ...input }, context) {
      requireUserToken(context);
      const types = channel_types ? readTypes(channel_types).filter((type) => allowed.includes(type)) : allowed;
      return { ok: true, query: input.query, ...searchMessages(context, { ...input, count: limit, cursor }, types) };
    },
  });
}

function hasEveryWord(query: string, ...texts: (string | null)[]): boolean {
  const searched = texts.join('\n').toLowerCase();
  return query
    .toLowerCase()
    .split(/\s+/)
    .every((word) => searched.includes(word.replace(/^[#@]/, '')));
}

export const searchTools = [
  messageSearchTool('slack_search_public', 'Search messages in public channels', ['public_channel']),
  messageSearchTool('slack_search_public_and_private', 'Search messages everywhere you can read', CONVERSATION_TYPES),
  searchTool('slack_search_channels', {
    summary: 'Find channels by name, topic or purpose',
    input: () => z.object({ query: text(), channel_types: list().optional(), include_archived: flag(), ...paged() }),
    handle({ query, channel_types: types, include_archived, ...page }, context) {
      const input = { ...page, types, exclude_archived: !include_archived };
      return listConversations(context, input, ({ name, topic, purpose }) => hasEveryWord(query, name, topic, purpose));
    },
  }),
  searchTool('slack_search_users', {
    summary: 'Find users by name, email address or title',
    input: () => z.object({ query: text(), ...paged() }),
    handle(input, context) {
      const keep = (user: User): boolean =>
        !user.deleted &&
        hasEveryWord(input.query, user.name, user.real_name, user.display_name, user.email, user.title);
      const { rows, response_metadata } = pageOf(input, {
        rows: context.db.users.all().slice(),
        keyOf: ({ id }) => id,
        keep,
      });
      return { ok: true, members: rows.map((user) => wireUser(context, user)), response_metadata };
    },
  }),
];
