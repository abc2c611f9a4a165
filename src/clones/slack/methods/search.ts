import type { SearchMessagesResponse } from '@slack/web-api';
import * as z from 'zod';
import { canSee } from '../access.js';
import { count, flag, optionalText, type Shape, text } from '../arguments.js';
import { requireUserToken } from '../auth.js';
import { isShown, messageKey } from '../collections.js';
import { type NumberedPage, numberedPage, pageOf, pageSize } from '../paging.js';
import { type Context, method, type SlackOperation } from '../parts.js';
import { CONVERSATION_TYPES, othersIn, typeOf } from '../records/conversation-kinds.js';
import { allConversations, conversationById } from '../records/conversations.js';
import type { Message, StoredFile } from '../rows.js';
import { parseQuery, type Query } from '../search/query.js';
import { wireFile } from '../wire/files.js';
import { wireLinkedMessage } from '../wire/messages.js';
import { canSeeFile } from './files.js';

const LARGEST_SEARCH_PAGE = 100;

interface SearchInput {
  query: string;
  count?: number | undefined;
  page?: number | undefined;
  cursor?: string | undefined;
  highlight?: boolean | undefined;
  sort?: string | undefined;
  sort_dir?: string | undefined;
}

type Match = NonNullable<NonNullable<SearchMessagesResponse['messages']>['matches']>[number];

export function searchArguments(): z.ZodObject<Shape<SearchInput>> {
  return z.object({
    query: text().describe('Words, "phrases", -exclusions and modifiers: in:#general from:@dana after:2027-01-31'),
    count: count(),
    page: count(),
    cursor: optionalText().describe('* to start paging by cursor'),
    highlight: flag(),
    sort: optionalText().describe('timestamp or score. All matches score the same, so both go by time'),
    sort_dir: optionalText().describe('desc (newest first, the default) or asc'),
  });
}

function sizeOf(input: SearchInput): number {
  return pageSize(input.count, 20, LARGEST_SEARCH_PAGE);
}

function resultsOf<Row>({ rows, paging }: NumberedPage<Row>, describe: (row: Row) => object): object {
  const { count, total, page, pages } = paging;
  const skipped = (page - 1) * count;
  const pagination = {
    total_count: total,
    page,
    per_page: count,
    page_count: pages,
    first: skipped + 1,
    last: skipped + rows.length,
  };
  return { total, matches: rows.map(describe), paging, pagination };
}

function wireMatch(context: Context, message: Message, highlighter?: Query): Match {
  const conversation = conversationById(context.db, message.channel);
  const { id, is_im, is_mpim, is_private } = conversation;
  const name = is_im ? othersIn(conversation, context.actor.user.id)[0] : conversation.name;
  const { ts, user, team, text = '', permalink, blocks, attachments, files } = wireLinkedMessage(context, message);
  return {
    type: is_im ? 'im' : 'message',
    channel: { id, name, is_channel: !is_im, is_im, is_mpim, is_private },
    ts,
    user,
    username: message.user_name,
    team,
    text: highlighter?.highlighted(text) ?? text,
    permalink,
    ...({ blocks, attachments, files } as Match),
  };
}

export function searchMessages(
  context: Context,
  input: SearchInput,
  types: readonly string[] = CONVERSATION_TYPES,
): object {
  const { db, actor } = context;
  const query = parseQuery(input.query, context);
  const searched = allConversations(db).filter((place) => canSee(place, actor.user) && types.includes(typeOf(place)));
  const ids = new Set(searched.map(({ id }) => id));
  const found = db.messages
    .all()
    .filter(
      (message) => ids.has(message.channel) && isShown(message) && query.matches({ text: message.full_text, message }),
    )
    .sort((a, b) => (Number(a.ts) - Number(b.ts)) * (input.sort_dir === 'asc' ? 1 : -1));
  const describe = (message: Message): Match => wireMatch(context, message, input.highlight ? query : undefined);
  const numbered = numberedPage(found, sizeOf(input), input.page);
  if (input.cursor === undefined) return { messages: resultsOf(numbered, describe) };
  const { rows, response_metadata } = pageOf(
    { cursor: input.cursor === '*' ? undefined : input.cursor, limit: sizeOf(input) },
    { rows: found, keyOf: ({ channel, ts }) => messageKey(channel, ts) },
  );
  const paging = { ...numbered.paging, ...response_metadata };
  return { messages: resultsOf({ rows, paging }, describe), response_metadata };
}

function searchFiles(context: Context, input: SearchInput): object {
  const { db, actor } = context;
  const query = parseQuery(input.query, context);
  const isMatch = (file: StoredFile): boolean => {
    const text = [file.name, file.title, file.content].join('\n');
    const shares = db.messages
      .by('file', file.id)
      .filter(({ channel }) => canSee(conversationById(db, channel), actor.user));
    return (shares.length > 0 ? shares : [undefined]).some((message) => query.matches({ text, message }));
  };
  const found = db.files
    .all()
    .filter((file) => canSeeFile(db, file, actor.user) && isMatch(file))
    .sort((a, b) => a.created - b.created);
  if (input.sort_dir !== 'asc') found.reverse();
  return { files: resultsOf(numberedPage(found, sizeOf(input), input.page), (file) => wireFile(context, file)) };
}

function searchMethod(
  name: string,
  subject: string,
  ...searches: ((context: Context, input: SearchInput) => object)[]
): SlackOperation {
  return method({
    name,
    summary: `Search ${subject}`,
    input: searchArguments,
    handle(input, context) {
      requireUserToken(context);
      return Object.assign({ ok: true, query: input.query }, ...searches.map((search) => search(context, input)));
    },
  });
}

export const searchMethods = [
  searchMethod('search.messages', 'messages', searchMessages),
  searchMethod('search.files', 'files', searchFiles),
  searchMethod('search.all', 'messages and files', searchMessages, searchFiles),
];
