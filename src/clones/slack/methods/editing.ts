import type { ChatDeleteResponse, ChatGetPermalinkResponse } from '@slack/web-api';
import * as z from 'zod';
import { requireUnarchived, visibleConversation } from '../access.js';
import { channelId, flag, list, text } from '../arguments.js';
import {
  type Content,
  type ContentInput,
  contentArguments,
  readContent,
  requireSomething,
  textContent,
} from '../content/content.js';
import { refuse } from '../errors.js';
import { publish } from '../events.js';
import { type Context, method } from '../parts.js';
import { deleteMessage } from '../records/deletion.js';
import { refreshShares } from '../records/files.js';
import { isNotice, messageEvent, messageIn, textsOf } from '../records/messages.js';
import { nextTs } from '../records/timestamps.js';
import type { Message } from '../rows.js';
import { permalinkOf, wireMessage } from '../wire/messages.js';
import { visibleFile } from './files.js';

const LONGEST_UPDATE = 4000;

interface UpdateInput extends ContentInput {
  file_ids?: string[] | undefined;
}

function changesContent(input: UpdateInput): boolean {
  const { text, markdown_text, blocks, attachments, metadata, file_ids } = input;
  return [text, markdown_text, blocks, attachments, metadata, file_ids].some((value) => value !== undefined);
}

/** What is left out stays, except that new text without blocks replaces the old blocks. */
function updatedContent(context: Context, message: Message, input: UpdateInput): Content {
  if ((input.text?.length ?? 0) > LONGEST_UPDATE) refuse('msg_too_long');
  const sent = readContent(context, input);
  const hasText = input.text !== undefined || input.markdown_text !== undefined;
  const kept = hasText || input.blocks !== undefined ? textContent('') : message;
  return requireSomething({
    text: hasText ? sent.text : kept.text,
    blocks: input.blocks === undefined ? kept.blocks : sent.blocks,
    attachments: input.attachments === undefined ? message.attachments : sent.attachments,
    metadata: input.metadata === undefined ? message.metadata : sent.metadata,
    files: input.file_ids?.map((id) => visibleFile(context, id).id) ?? message.files,
  });
}

function edit(context: Context, message: Message, input: UpdateInput): Message {
  const { db, actor } = context;
  if (!changesContent(input)) refuse('no_text');
  const content = updatedContent(context, message, input);
  const edited = { user: actor.user.id, ts: nextTs(context) };
  const updated = db.messages.update(message, { ...content, ...textsOf(db, content), edited });
  refreshShares(db, [...message.files, ...updated.files]);
  return updated;
}

function broadcast({ db }: Context, message: Message, input: UpdateInput): Message {
  if (changesContent(input)) refuse('no_dual_broadcast_content_update');
  if (message.thread_ts === null) refuse('cant_broadcast_message');
  return db.messages.update(message, { subtype: 'thread_broadcast' });
}

export const editingMethods = [
  method({
    name: 'chat.update',
    summary: 'Edit a message of your own',
    unsupported: ['unfurled_attachments'],
    input: () =>
      contentArguments().extend({
        channel: channelId(),
        ts: text(),
        reply_broadcast: flag(),
        file_ids: list().optional(),
      }),
    handle(input, context) {
      const { db, actor } = context;
      const conversation = visibleConversation(context, input.channel);
      if (conversation.is_archived) refuse('is_inactive');
      const before = messageIn(db, conversation, input.ts);
      if (before.user !== actor.user.id || isNotice(db, before)) refuse('cant_update_message');
      const updated = (input.reply_broadcast ? broadcast : edit)(context, before, input);
      const message = wireMessage(context, updated, true);
      const change = {
        subtype: 'message_changed',
        hidden: true,
        message,
        previous_message: wireMessage(context, before),
      };
      publish(context, () => messageEvent(conversation, { ...change, ts: nextTs(context) }), conversation);
      return { ok: true, channel: conversation.id, ts: updated.ts, text: message.text, message };
    },
  }),
  method({
    name: 'chat.delete',
    summary: "Delete a message of your own, or anyone's as an admin",
    input: () => z.object({ channel: channelId(), ts: text() }),
    handle({ channel, ts }, context): ChatDeleteResponse {
      const { db, actor } = context;
      const conversation = requireUnarchived(visibleConversation(context, channel));
      const message = messageIn(db, conversation, ts);
      if (message.subtype === 'tombstone') refuse('message_not_found');
      if (message.user !== actor.user.id && !actor.user.is_admin) refuse('cant_delete_message');
      deleteMessage(context, conversation, message);
      return { ok: true, channel, ts };
    },
  }),
  method({
    name: 'chat.getPermalink',
    summary: 'Get the link to a message',
    input: () => z.object({ channel: channelId(), message_ts: text() }),
    handle({ channel, message_ts }, context): ChatGetPermalinkResponse {
      const message = messageIn(context.db, visibleConversation(context, channel), message_ts);
      return { ok: true, channel, permalink: permalinkOf(context.db, message) };
    },
  }),
];
