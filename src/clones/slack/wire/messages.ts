import type { ConversationsHistoryResponse } from '@slack/web-api';
import { escaped } from '../content/markup.js';
import type { Database } from '../parts.js';
import { APP_ID, teamOf, workspaceUrl } from '../records/workspace.js';
import type { Message } from '../rows.js';
import { type Audience, wireFile } from './files.js';

export type WireMessage = NonNullable<ConversationsHistoryResponse['messages']>[number] & { pinned_to?: string[] };

export function wireMessage(audience: Audience, message: Message, withPayload = false): WireMessage {
  const { db } = audience;
  const { ts, user, bot_id, thread_ts, metadata } = message;
  const team = teamOf(db).id;
  const wire: WireMessage = { type: 'message', ts, user, text: escaped(message.text), team };
  if (message.subtype) wire.subtype = message.subtype;
  if (bot_id) {
    wire.bot_id = bot_id;
    wire.app_id = APP_ID;
    wire.bot_profile = { id: bot_id, app_id: APP_ID, name: message.user_name };
  }
  if (thread_ts) {
    wire.thread_ts = thread_ts;
    wire.parent_user_id = db.messages.get(message.channel, thread_ts)?.user;
  }
  if (message.latest_reply) {
    wire.thread_ts = ts;
    wire.reply_count = message.reply_count;
    wire.reply_users_count = message.reply_users.length;
    wire.reply_users = message.reply_users;
    wire.latest_reply = message.latest_reply;
  }
  if (message.blocks.length > 0) wire.blocks = message.blocks;
  if (message.attachments.length > 0) wire.attachments = message.attachments;
  if (message.reactions.length > 0) wire.reactions = message.reactions;
  if (message.pinned_to.length > 0) wire.pinned_to = message.pinned_to;
  if (message.edited) wire.edited = message.edited;
  if (metadata) wire.metadata = withPayload ? metadata : { event_type: String(metadata.event_type) };
  if (message.files.length > 0) {
    wire.files = message.files.map((id) => {
      const file = db.files.get(id);
      return file ? wireFile(audience, file) : { id, mode: 'tombstone' };
    }) as WireMessage['files'];
  }
  return Object.assign(wire, message.details);
}

const serialised = new WeakMap<Message, string>();

/** Rows never change, so most are serialised once, however many pages and trials read them. */
export function messageJson(audience: Audience, message: Message, withPayload = false): string {
  const cached = serialised.get(message);
  if (cached) return cached;
  const json = JSON.stringify(wireMessage(audience, message, withPayload));
  const dependsOnRowAlone = message.files.length === 0 && message.metadata === null && message.thread_ts === null;
  if (dependsOnRowAlone) serialised.set(message, json);
  return json;
}

export function permalinkOf(db: Database, { channel, ts, thread_ts }: Message): string {
  const link = `${workspaceUrl(db)}archives/${channel}/p${ts.replace('.', '')}`;
  return thread_ts ? `${link}?thread_ts=${thread_ts}&cid=${channel}` : link;
}

export function wireLinkedMessage(audience: Audience, message: Message): WireMessage & { permalink: string } {
  return { ...wireMessage(audience, message), permalink: permalinkOf(audience.db, message) };
}
