import * as z from 'zod';
import { InputError } from '../../../model/errors.js';
import { type Content, readContent, requireSomething } from '../content/content.js';
import { type State, seeder } from '../parts.js';
import { isDirect } from '../records/conversation-kinds.js';
import { completeUpload, refreshShares } from '../records/files.js';
import { addPin, addReaction, emojiNamed, type Marking, removePin } from '../records/marks.js';
import { findMessage, postMessage, textsOf, threadParent } from '../records/messages.js';
import { scheduleMessage } from '../records/scheduled.js';
import { freeTs, microsecondsOf, reserveTs, TS_PATTERN } from '../records/timestamps.js';
import { newId } from '../records/workspace.js';
import type { Conversation, Message, User } from '../rows.js';
import { addEmoji } from './app.js';
import {
  joinChannel,
  mentionedConversation,
  mentionedUser,
  optionalBoolean,
  optionalReference,
  optionalReferences,
  optionalString,
  optionalTime,
  reference,
  seedSeconds,
  withMentionIds,
} from './references.js';

/** Not the default user, because agents rightly pass over their own messages and those of bots. */
const DEFAULT_AUTHOR = 'teammate';
const UNTIMED_AGE_MS = 60_000;

const object = z.record(z.string(), z.unknown());
const optionalObjects = z.array(object).optional();
const file = z.strictObject({ id: optionalReference, name: reference, title: optionalString, content: z.string() });
const reactionList = z.array(z.union([reference, z.strictObject({ name: reference, users: optionalReferences })]));

const replyFields = {
  user: optionalReference,
  text: optionalString,
  ts: optionalTime.describe('A Slack timestamp, which is kept, or a time such as "-2h"'),
  blocks: optionalObjects,
  attachments: optionalObjects,
  metadata: object.optional(),
  files: z.array(file).optional(),
  reactions: z.union([z.record(z.string(), z.array(reference)), reactionList]).optional(),
  pinned: optionalBoolean,
  reply_broadcast: optionalBoolean,
};
const reply = z.preprocess(
  (entry) => (typeof entry === 'string' ? { text: entry } : entry),
  z.strictObject(replyFields),
);

export const messageEntry = z.strictObject({
  ...replyFields,
  thread_ts: optionalTime,
  post_at: optionalTime,
  replies: z.array(reply).optional(),
});

type MessageEntry = z.infer<typeof messageEntry>;

/** YAML reads an unquoted timestamp as a number, and drops its last zeros. */
function literalTs(time: string | number | undefined): string | undefined {
  if (typeof time === 'string' && TS_PATTERN.test(time)) return time;
  return /^\d+(\.\d+)?$/.test(String(time)) ? Number(time).toFixed(6) : undefined;
}

function timestampOf(state: State, channel: string, entry: MessageEntry, parent: Message | undefined): string {
  const { clock, ids } = state;
  const literal = literalTs(entry.ts);
  if (literal) return literal;
  if (entry.ts !== undefined) {
    const microseconds = clock.resolve(entry.ts) * 1000;
    // Counting the entries that share a time keeps them in order without a search for a free timestamp.
    return freeTs(state, channel, ids.next(`ts ${microseconds}`, microseconds));
  }
  if (parent) return freeTs(state, channel, microsecondsOf(parent.latest_reply ?? parent.ts) + 1);
  return freeTs(state, channel, ids.next('untimed ts', (clock.now() - UNTIMED_AGE_MS) * 1000));
}

function seededParent({ db }: State, conversation: Conversation, threadTs: string | number): Message {
  const parent = threadParent(db, conversation.id, literalTs(threadTs) ?? '');
  if (parent) return parent;
  throw new InputError({
    cause: `no earlier message in #${conversation.name} has the ts ${threadTs}`,
    remedy: 'List the first message of the thread before this one, or put this one under its "replies".',
  });
}

function contentOf(state: State, entry: MessageEntry, author: User, existing?: Message): Content {
  const files = entry.files?.map(({ id = newId(state, 'F'), name, title, content }) => {
    const upload = { id, name, user: author.id, alt_txt: '', snippet_type: null, bytes: null, is_complete: false };
    return completeUpload(state, upload, Buffer.from(content), title).id;
  });
  const content = readContent(state, {
    text: entry.text === undefined ? existing?.text : withMentionIds(state, entry.text),
    blocks: entry.blocks ?? existing?.blocks,
    attachments: entry.attachments ?? existing?.attachments,
    metadata: entry.metadata ?? existing?.metadata ?? undefined,
  });
  content.files = files ?? existing?.files ?? content.files;
  return requireSomething(content);
}

function authorOf(state: State, conversation: Conversation, name: string | undefined): User {
  const fallback = isDirect(conversation) ? conversation.members.at(-1) : DEFAULT_AUTHOR;
  const author = mentionedUser(state, name ?? fallback ?? DEFAULT_AUTHOR);
  if (isDirect(conversation) && !conversation.members.includes(author.id)) {
    throw new InputError({ cause: `@${author.name} is not in this DM`, remedy: 'Name one of its members as "user".' });
  }
  // Whether the default user is a member is for `is_member` alone to say.
  if (!author.is_bot) joinChannel(state, conversation, author);
  return author;
}

function storeMessage(state: State, conversation: Conversation, entry: MessageEntry): Message {
  const { db } = state;
  const existing = db.messages.get(conversation.id, literalTs(entry.ts) ?? '');
  const author = authorOf(state, conversation, entry.user ?? existing?.user);
  const content = contentOf(state, entry, author, existing);
  if (existing) {
    const authorship = { user: author.id, user_name: author.name, bot_id: author.bot_id };
    return db.messages.update(existing, { ...content, ...textsOf(db, content), ...authorship });
  }
  const parent = entry.thread_ts === undefined ? undefined : seededParent(state, conversation, entry.thread_ts);
  const subtype = parent && entry.reply_broadcast ? 'thread_broadcast' : undefined;
  if (entry.post_at !== undefined) {
    return scheduleMessage(state, { conversation, author, content, parent, subtype }, seedSeconds(state, entry.post_at))
      .message;
  }
  const ts = timestampOf(state, conversation.id, entry, parent);
  reserveTs(state, ts);
  return postMessage(state, { conversation, author, content, parent, subtype, ts });
}

function reactionsOf({ reactions = [] }: MessageEntry): [name: string, users: string[]][] {
  if (!Array.isArray(reactions)) return Object.entries(reactions);
  return reactions.map((reaction) =>
    typeof reaction === 'string' ? [reaction, [DEFAULT_AUTHOR]] : [reaction.name, reaction.users ?? [DEFAULT_AUTHOR]],
  );
}

function addMarks(state: State, conversation: Conversation, { ts, user }: Message, entry: MessageEntry): void {
  const { db } = state;
  const markingBy = (name: string): Marking => {
    const message = findMessage(db, conversation.id, ts) as Message;
    return { conversation, message, user: mentionedUser(state, name) };
  };
  for (const [written, users] of reactionsOf(entry)) {
    const name = written.replace(/^:|:$/g, '');
    const emoji = emojiNamed(state, name) ?? addEmoji(state, name);
    for (const reactor of users) {
      const marking = markingBy(reactor);
      if (!db.reactions.get(conversation.id, ts, emoji, marking.user.id)) addReaction(state, marking, name);
    }
  }
  if (entry.pinned !== undefined && entry.pinned !== Boolean(db.pins.get(conversation.id, ts))) {
    (entry.pinned ? addPin : removePin)(state, markingBy(user));
  }
}

/** A conversation is at least as old as its first message. */
function backdate({ db }: State, id: string, created: number): void {
  const [channel, dm] = [db.channels.get(id), db.dms.get(id)];
  if (channel && channel.created > created) db.channels.update(channel, { created });
  if (dm && dm.created > created) db.dms.update(dm, { created });
}

export function addMessage(state: State, conversation: Conversation, entry: MessageEntry): void {
  if (entry.post_at !== undefined && (entry.ts ?? entry.replies ?? entry.reactions ?? entry.pinned) !== undefined) {
    throw new InputError({
      cause: 'a scheduled message has no ts, replies, reactions or pin yet',
      remedy: 'Remove those fields, or "post_at".',
    });
  }
  const message = storeMessage(state, conversation, entry);
  refreshShares(state.db, message.files);
  backdate(state, conversation.id, Math.floor(Number(message.ts)));
  for (const file of message.files.flatMap((id) => state.db.files.get(id) ?? [])) {
    state.db.files.update(file, { created: Math.min(file.created, Math.floor(Number(message.ts))) });
  }
  addMarks(state, conversation, message, entry);
  for (const answer of entry.replies ?? []) addMessage(state, conversation, { ...answer, thread_ts: message.ts });
}

export const messages = seeder({
  key: 'messages',
  schema: () => messageEntry.extend({ channel: reference }),
  add: (entry, state) => addMessage(state, mentionedConversation(state, entry.channel), entry),
});
