import * as z from 'zod';
import { canSee, requireUnarchived, requireWritable, visibleConversation } from '../access.js';
import { channelId, optionalText, paged, type Shape, text } from '../arguments.js';
import { messageKey } from '../collections.js';
import { refuse } from '../errors.js';
import { pageOf } from '../paging.js';
import { type Context, method } from '../parts.js';
import { conversationById } from '../records/conversations.js';
import { addPin, addReaction, type Marking, removePin, removeReaction } from '../records/marks.js';
import { messageIn } from '../records/messages.js';
import { wireLinkedMessage } from '../wire/messages.js';
import { userOrCaller } from './users.js';

const FILE_ITEMS = ['file', 'file_comment'];

interface Item {
  channel?: string | undefined;
  timestamp?: string | undefined;
}

function itemArguments(): z.ZodObject<Shape<Item>> {
  return z.object({
    channel: optionalText().describe("The id of the message's conversation"),
    timestamp: optionalText().describe('The ts of the message'),
  });
}

function markingOf(context: Context, { channel, timestamp }: Item): Marking {
  if (channel === undefined || timestamp === undefined) refuse('no_item_specified');
  const conversation = visibleConversation(context, channel);
  if (!/^\d+\.\d+$/.test(timestamp)) refuse('bad_timestamp');
  return { conversation, message: messageIn(context.db, conversation, timestamp), user: context.actor.user };
}

function reactionMarking(context: Context, item: Item): Marking {
  const marking = markingOf(context, item);
  requireUnarchived(marking.conversation);
  return marking;
}

function pinMarking(context: Context, item: Item): Marking {
  const marking = markingOf(context, item);
  requireWritable(context, marking.conversation);
  return marking;
}

function emojiName(): z.ZodType<string> {
  return text().describe("The emoji's name, without colons");
}

export const markMethods = [
  method({
    name: 'reactions.add',
    summary: 'React to a message',
    tool: { name: 'slack_add_reaction', rename: { channel_id: 'channel', reaction: 'name' } },
    unsupported: FILE_ITEMS,
    input: () => itemArguments().extend({ name: emojiName() }),
    handle(input, context) {
      addReaction(context, reactionMarking(context, input), input.name);
      return { ok: true };
    },
  }),
  method({
    name: 'reactions.remove',
    summary: 'Take back a reaction of your own',
    unsupported: FILE_ITEMS,
    input: () => itemArguments().extend({ name: emojiName() }),
    handle(input, context) {
      removeReaction(context, reactionMarking(context, input), input.name);
      return { ok: true };
    },
  }),
  method({
    name: 'reactions.get',
    summary: 'Get a message with its reactions',
    tool: { name: 'slack_get_reactions', rename: { channel_id: 'channel', message_ts: 'timestamp' } },
    unsupported: FILE_ITEMS,
    input: itemArguments,
    handle(input, context) {
      const { message } = markingOf(context, input);
      return { ok: true, type: 'message', channel: message.channel, message: wireLinkedMessage(context, message) };
    },
  }),
  method({
    name: 'reactions.list',
    summary: 'List the messages that a user has reacted to',
    unsupported: ['count', 'page'],
    input: () => z.object({ user: optionalText(), ...paged() }),
    handle(input, context) {
      const { db, actor } = context;
      const reactions = db.reactions.by('user', userOrCaller(context, input.user).id).reversed();
      const byMessage = new Map(reactions.map((reaction) => [messageKey(reaction.channel, reaction.ts), reaction]));
      const { rows, response_metadata } = pageOf(input, {
        rows: [...byMessage.values()],
        keyOf: ({ channel, ts }) => messageKey(channel, ts),
        keep: ({ channel }) => canSee(conversationById(db, channel), actor.user),
      });
      const items = rows.map(({ channel, ts }) => {
        const message = messageIn(db, conversationById(db, channel), ts);
        return { type: 'message', channel, message: wireLinkedMessage(context, message) };
      });
      return { ok: true, items, response_metadata };
    },
  }),
  method({
    name: 'pins.add',
    summary: 'Pin a message',
    unsupported: FILE_ITEMS,
    input: itemArguments,
    handle(input, context) {
      addPin(context, pinMarking(context, input));
      return { ok: true };
    },
  }),
  method({
    name: 'pins.remove',
    summary: 'Unpin a message',
    unsupported: FILE_ITEMS,
    input: itemArguments,
    handle(input, context) {
      removePin(context, pinMarking(context, input));
      return { ok: true };
    },
  }),
  method({
    name: 'pins.list',
    summary: "List a conversation's pinned messages",
    input: () => z.object({ channel: channelId() }),
    handle({ channel }, context) {
      const { db } = context;
      const conversation = visibleConversation(context, channel);
      const pins = db.pins.by('channel', channel).reversed();
      const items = pins.map(({ ts, created, user }) => {
        const message = wireLinkedMessage(context, messageIn(db, conversation, ts));
        return { type: 'message', channel, created, created_by: user, message };
      });
      return { ok: true, items };
    },
  }),
];
