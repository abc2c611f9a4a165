import * as z from 'zod';
import { Reply } from '../../../world/exchange.js';
import type { RankRange, Rows } from '../../../world/store/rows.js';
import { readableConversation } from '../access.js';
import { channelId, flag, optionalText, paged, type Shape, text } from '../arguments.js';
import { refuse } from '../errors.js';
import { decodeCursor, encodeCursor, type PageRequest, pageSize } from '../paging.js';
import { type Context, method } from '../parts.js';
import { repliesTo, threadParent } from '../records/messages.js';
import type { Message } from '../rows.js';
import { messageJson } from '../wire/messages.js';

const LARGEST_HISTORY_PAGE = 999;

interface WindowInput extends PageRequest {
  oldest?: string | undefined;
  latest?: string | undefined;
  inclusive?: boolean | undefined;
  include_all_metadata?: boolean | undefined;
}

function windowArguments(): z.ZodObject<Shape<WindowInput>> {
  return z.object({
    ...paged(),
    oldest: optionalText().describe('Only messages after this Unix time'),
    latest: optionalText().describe('Only messages before this Unix time'),
    inclusive: flag(),
    include_all_metadata: flag(),
  });
}

/** Zero, like no value, sets no bound. */
export function readBound(time: string | undefined, error: string): number | undefined {
  if (time === undefined || time === 'now') return undefined;
  return /^\d+(\.\d*)?$/.test(time) ? Number(time) || undefined : refuse(error);
}

function windowOf({ oldest, latest, inclusive }: WindowInput): RankRange {
  const from = readBound(oldest, 'invalid_ts_oldest');
  const to = readBound(latest, 'invalid_ts_latest');
  return inclusive ? { gte: from, lte: to } : { gt: from, lt: to };
}

/** The first `count` messages in the window, from the cursor on. */
function take(rows: Rows<Message>, input: WindowInput, count: number, isForward: boolean): Message[] {
  const windowed = rows.within(windowOf(input));
  const start = input.cursor === undefined ? undefined : readBound(decodeCursor(input.cursor), 'invalid_cursor');
  const remaining = start === undefined ? windowed : windowed.within(isForward ? { gte: start } : { lte: start });
  return (isForward ? remaining : remaining.reversed()).slice(0, count);
}

interface MessagePage {
  messages: Message[];
  next: Message | undefined;
  pinCount?: number;
}

function pageReply(context: Context, input: WindowInput, { messages, next, pinCount }: MessagePage): Reply {
  const list = messages.map((message) => messageJson(context, message, input.include_all_metadata)).join();
  const rest = JSON.stringify({
    has_more: next !== undefined,
    pin_count: pinCount,
    response_metadata: next && { next_cursor: encodeCursor(next.ts) },
  });
  return Reply.jsonText(200, `{"ok":true,"messages":[${list}],${rest.slice(1)}`);
}

export const historyMethods = [
  method({
    name: 'conversations.history',
    summary: "Read a conversation's messages, newest first, without the replies in threads",
    tool: [
      { name: 'slack_read_channel', rename: { channel_id: 'channel' } },
      { name: 'slack_get_channel_history', rename: { channel_id: 'channel' } },
    ],
    input: () => windowArguments().extend({ channel: channelId() }),
    handle(input, context) {
      const { db } = context;
      const { id } = readableConversation(context, input.channel);
      const size = pageSize(input.limit, 100, LARGEST_HISTORY_PAGE);
      // Given only a start, Slack pages forward from it. Each page is still newest first.
      const isForward = Number(input.oldest) > 0 && input.latest === undefined;
      const found = take(db.messages.by('history', id), input, size + 1, isForward);
      const notices = take(db.notices.by('history', id), input, size + 1, isForward);
      if (notices.length > 0) {
        found.push(...notices);
        found.sort((a, b) => (Number(a.ts) - Number(b.ts)) * (isForward ? 1 : -1));
      }
      const messages = found.slice(0, size);
      if (isForward) messages.reverse();
      return pageReply(context, input, { messages, next: found[size], pinCount: db.pins.by('channel', id).length });
    },
  }),
  method({
    name: 'conversations.replies',
    summary: 'Read a thread: its first message, then the replies, oldest first',
    tool: [
      { name: 'slack_read_thread', rename: { channel_id: 'channel', message_ts: 'ts' } },
      { name: 'slack_get_thread_replies', rename: { channel_id: 'channel', thread_ts: 'ts' } },
    ],
    input: () => windowArguments().extend({ channel: channelId(), ts: text().describe('A message of the thread') }),
    handle(input, context) {
      const { db } = context;
      const { id } = readableConversation(context, input.channel);
      const parent = threadParent(db, id, input.ts) ?? refuse('thread_not_found');
      const size = pageSize(input.limit, 1000);
      const replies = take(repliesTo(db, parent), input, size + 1, true);
      const found = input.cursor === undefined ? [parent, ...replies] : replies;
      return pageReply(context, input, { messages: found.slice(0, size), next: found[size] });
    },
  }),
];
