import type { Fields } from '../../../model/json.js';
import type { Rows } from '../../../world/store/rows.js';
import { isShown, messageKey } from '../collections.js';
import { blockText } from '../content/block-text.js';
import { type Content, NONE, textContent } from '../content/content.js';
import { readable } from '../content/markup.js';
import { refuse } from '../errors.js';
import { publish, type SlackEvent } from '../events.js';
import type { Database, State } from '../parts.js';
import type { Conversation, Message, User } from '../rows.js';
import { wireMessage } from '../wire/messages.js';
import { channelTypeOf, isDirect, othersIn } from './conversation-kinds.js';
import { locate } from './conversations.js';
import { nextTs } from './timestamps.js';
import { DEFAULT_USER_ID } from './workspace.js';

const NO_DETAILS = Object.freeze({});

export interface Draft {
  conversation: Conversation;
  author: User;
  content: Content;
  parent?: Message | undefined;
  subtype?: string | undefined;
  details?: Fields | undefined;
  ts?: string | undefined;
}

/** Looks among Slack's own notices too, which can be reacted to and pinned like any message. */
export function findMessage(db: Database, channel: string, ts: string): Message | undefined {
  const message = db.messages.get(channel, ts) ?? db.notices.get(channel, ts);
  return message && isShown(message) ? message : undefined;
}

export function messageIn(db: Database, conversation: Conversation, ts: string): Message {
  return findMessage(db, conversation.id, ts) ?? refuse('message_not_found');
}

export function isNotice(db: Database, message: Message): boolean {
  return db.notices.get(message.channel, message.ts) !== undefined;
}

export function updateMessage(db: Database, message: Message, changes: Partial<Message>): Message {
  return (isNotice(db, message) ? db.notices : db.messages).update(message, changes);
}

export function repliesTo(db: Database, { channel, ts }: Message): Rows<Message> {
  return db.messages.by('thread', messageKey(channel, ts));
}

/** The first message of the thread that `ts` starts or is in. */
export function threadParent(db: Database, channel: string, ts: string): Message | undefined {
  const message = findMessage(db, channel, ts);
  return message?.thread_ts ? findMessage(db, channel, message.thread_ts) : message;
}

/** The fields that criteria and search read. */
export function textsOf(db: Database, content: Content): Pick<Message, 'block_text' | 'full_text'> {
  const block_text = blockText(content.blocks, content.attachments);
  const text = readable(db, content.text);
  if (block_text === '' && content.files.length === 0) return { block_text, full_text: text };
  const files = content.files.flatMap((id) => db.files.get(id) ?? []);
  const parts = [text, readable(db, block_text), ...files.flatMap((file) => [file.title, file.name, file.content])];
  return { block_text, full_text: [...new Set(parts)].filter(Boolean).join('\n') };
}

export function buildMessage(state: State, draft: Draft): Message {
  const { conversation, author, content, parent } = draft;
  const { channel, channel_name, place } = locate(state.db, conversation, author.id);
  const { block_text, full_text } = textsOf(state.db, content);
  return {
    channel,
    channel_name,
    place,
    ts: draft.ts ?? nextTs(state),
    kind: parent ? 'reply' : 'message',
    subtype: draft.subtype ?? null,
    user: author.id,
    user_name: author.name,
    bot_id: author.bot_id,
    recipients: isDirect(conversation) ? othersIn(conversation, author.id) : NONE,
    text: content.text,
    blocks: content.blocks,
    attachments: content.attachments,
    files: content.files,
    block_text,
    full_text,
    metadata: content.metadata,
    thread_ts: parent?.ts ?? null,
    is_ephemeral: false,
    post_at: null,
    is_pending: false,
    edited: null,
    reply_count: 0,
    reply_users: NONE,
    latest_reply: null,
    reactions: NONE,
    pinned_to: NONE,
    details: draft.details ?? NO_DETAILS,
  };
}

export function messageEvent(conversation: Conversation, fields: Fields & { ts?: string | undefined }): SlackEvent {
  const channel_type = channelTypeOf(conversation);
  return { ...fields, type: 'message', channel: conversation.id, channel_type, event_ts: fields.ts };
}

/** What follows once a stored message can be read: its thread's counts, and events. */
export function announceMessage(state: State, conversation: Conversation, message: Message): void {
  const { db } = state;
  const parent = message.thread_ts && findMessage(db, message.channel, message.thread_ts);
  if (parent) {
    const replies = repliesTo(db, parent);
    const reply_users = [...new Set([...parent.reply_users, message.user])];
    updateMessage(db, parent, { reply_count: replies.length, reply_users, latest_reply: replies.last()?.ts ?? null });
  }
  const event = (): SlackEvent => messageEvent(conversation, { ...wireMessage(state, message, true) });
  publish(state, event, conversation);
  const mention = `<@${DEFAULT_USER_ID}`;
  const mentionsApp = message.text.includes(mention) || message.block_text.includes(mention);
  if (mentionsApp && message.user !== DEFAULT_USER_ID && !conversation.is_im) {
    publish(state, () => ({ ...event(), type: 'app_mention', channel_type: undefined }), conversation);
  }
}

export function postMessage(state: State, draft: Draft): Message {
  const message = state.db.messages.insert(buildMessage(state, draft));
  announceMessage(state, draft.conversation, message);
  return message;
}

export interface Notice {
  subtype: string;
  text: string;
  details?: Fields | undefined;
}

export function postNotice(state: State, conversation: Conversation, author: User, notice: Notice): void {
  const { subtype, details, text } = notice;
  const built = buildMessage(state, { conversation, author, subtype, details, content: textContent(text) });
  announceMessage(state, conversation, state.db.notices.insert({ ...built, kind: 'notice', bot_id: null }));
}
