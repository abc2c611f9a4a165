import { messageKey } from '../collections.js';
import { NONE, textContent } from '../content/content.js';
import { publish } from '../events.js';
import type { Database, State } from '../parts.js';
import type { Conversation, Message } from '../rows.js';
import { wireMessage } from '../wire/messages.js';
import { refreshShares } from './files.js';
import { findMessage, isNotice, messageEvent, repliesTo, textsOf, updateMessage } from './messages.js';
import { nextTs } from './timestamps.js';

/** Holds the place of a deleted message, so that its replies can still be read. */
function tombstoneOf(db: Database, message: Message): Message {
  const content = textContent('This message was deleted.');
  return {
    ...message,
    ...content,
    ...textsOf(db, content),
    kind: 'notice',
    subtype: 'tombstone',
    user: 'USLACKBOT',
    user_name: 'slackbot',
    bot_id: null,
    edited: null,
    reactions: NONE,
    pinned_to: NONE,
    details: { hidden: true },
  };
}

function recountThread(db: Database, parent: Message): void {
  const replies = repliesTo(db, parent);
  if (replies.length === 0 && parent.subtype === 'tombstone') {
    db.notices.delete(parent);
    return;
  }
  const reply_users = [...new Set(replies.map((reply) => reply.user))];
  updateMessage(db, parent, { reply_count: replies.length, reply_users, latest_reply: replies.last()?.ts ?? null });
}

export function deleteMessage(state: State, conversation: Conversation, message: Message): void {
  const { db } = state;
  const { channel, ts, thread_ts } = message;
  const deletion = {
    subtype: 'message_deleted',
    hidden: true,
    deleted_ts: ts,
    previous_message: wireMessage(state, message),
  };
  (isNotice(db, message) ? db.notices : db.messages).delete(message);
  for (const reaction of db.reactions.by('message', messageKey(channel, ts))) db.reactions.delete(reaction);
  const pin = db.pins.get(channel, ts);
  if (pin) db.pins.delete(pin);
  if (message.reply_count > 0) db.notices.insert(tombstoneOf(db, message));
  const parent = thread_ts && findMessage(db, channel, thread_ts);
  if (parent) recountThread(db, parent);
  refreshShares(db, message.files);
  publish(state, () => messageEvent(conversation, { ...deletion, ts: nextTs(state) }), conversation);
}
