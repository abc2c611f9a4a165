import type { ChatMeMessageResponse, ChatPostEphemeralResponse } from '@slack/web-api';
import * as z from 'zod';
import type { Fields } from '../../../model/json.js';
import { destination, isMember } from '../access.js';
import { flag, optionalText, type Shape, text } from '../arguments.js';
import { type ContentInput, contentArguments, readContent, requireSomething } from '../content/content.js';
import { refuse, warning } from '../errors.js';
import { type Context, method } from '../parts.js';
import { buildMessage, type Draft, isNotice, postMessage, threadParent } from '../records/messages.js';
import type { Conversation, Message } from '../rows.js';
import { wireMessage } from '../wire/messages.js';

const LONGEST_TEXT = 40_000;

export interface Appearance {
  username?: string | undefined;
  icon_emoji?: string | undefined;
  icon_url?: string | undefined;
}

export interface PostInput extends ContentInput, Appearance {
  thread_ts?: string | undefined;
  reply_broadcast?: boolean | undefined;
}

export function appearanceArguments(): Shape<Appearance> {
  return { username: optionalText(), icon_emoji: optionalText(), icon_url: optionalText() };
}

export function postArguments(): z.ZodObject<Shape<PostInput>> {
  return contentArguments().extend({
    thread_ts: optionalText().describe('The ts of the message to reply to'),
    reply_broadcast: flag().describe('Show the reply in the channel too'),
    ...appearanceArguments(),
  });
}

export function address(): z.ZodType<string> {
  return text().describe('The id or name of a channel, or the id of a user to write to directly');
}

export function appearanceOf({ username, icon_emoji, icon_url }: Appearance): Fields | undefined {
  if (!username && !icon_emoji && !icon_url) return undefined;
  const icons = icon_emoji ? { emoji: icon_emoji } : icon_url && { image_48: icon_url };
  return { ...(username && { username }), ...(icons && { icons }) };
}

/** A timestamp that no message has is not refused: the message then lands in the channel, outside any thread. */
export function parentOf({ db }: Context, conversation: Conversation, ts: string | undefined): Message | undefined {
  if (ts === undefined) return undefined;
  if (!/^\d+(\.\d+)?$/.test(ts)) refuse('invalid_thread_ts');
  const parent = threadParent(db, conversation.id, ts);
  return parent && isNotice(db, parent) && parent.subtype !== 'tombstone' ? refuse('cannot_reply_to_message') : parent;
}

export function draftOf(context: Context, conversation: Conversation, input: PostInput): Draft {
  const parent = parentOf(context, conversation, input.thread_ts);
  return {
    conversation,
    author: context.actor.user,
    content: requireSomething(readContent(context, input)),
    parent,
    subtype: parent && input.reply_broadcast ? 'thread_broadcast' : undefined,
    details: appearanceOf(input),
  };
}

export function requireShortEnough(draft: Draft): Draft {
  return draft.content.text.length > LONGEST_TEXT ? refuse('msg_too_long') : draft;
}

export const postingMethods = [
  method({
    name: 'chat.postMessage',
    summary: 'Post a message in a channel, thread or DM',
    tool: [
      { name: 'slack_send_message', rename: { channel_id: 'channel', message: 'text' } },
      { name: 'slack_post_message', rename: { channel_id: 'channel' } },
      { name: 'slack_reply_to_thread', rename: { channel_id: 'channel' } },
    ],
    unsupported: ['current_draft_last_updated_ts', 'draft_id'],
    input: () => postArguments().extend({ channel: address() }),
    handle(input, context) {
      const draft = draftOf(context, destination(context, input.channel), input);
      const isTooLong = draft.content.text.length > LONGEST_TEXT;
      if (isTooLong) draft.content.text = draft.content.text.slice(0, LONGEST_TEXT);
      const message = postMessage(context, draft);
      const answer = {
        ok: true,
        channel: message.channel,
        ts: message.ts,
        message: wireMessage(context, message, true),
      };
      return isTooLong ? { ...answer, ...warning('message_truncated') } : answer;
    },
  }),
  method({
    name: 'chat.postEphemeral',
    summary: 'Show a message to one member of a channel only',
    input: () => postArguments().omit({ reply_broadcast: true }).extend({ channel: address(), user: text() }),
    handle(input, context): ChatPostEphemeralResponse {
      const conversation = destination(context, input.channel);
      const reader = context.db.users.get(input.user);
      if (!reader || reader.deleted || !isMember(conversation, reader)) refuse('user_not_in_channel');
      const built = buildMessage(context, requireShortEnough(draftOf(context, conversation, input)));
      context.db.messages.insert({ ...built, kind: 'ephemeral message', is_ephemeral: true, recipients: [reader.id] });
      return { ok: true, message_ts: built.ts };
    },
  }),
  method({
    name: 'chat.meMessage',
    summary: 'Post a /me message',
    input: () => z.object({ channel: address(), text: text() }),
    handle(input, context): ChatMeMessageResponse {
      const draft = requireShortEnough(draftOf(context, destination(context, input.channel), input));
      const { channel, ts } = postMessage(context, { ...draft, subtype: 'me_message' });
      return { ok: true, channel, ts };
    },
  }),
];
