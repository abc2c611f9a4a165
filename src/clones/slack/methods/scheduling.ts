import type { ChatScheduledMessagesListResponse } from '@slack/web-api';
import * as z from 'zod';
import { canSee, destination, dmAddressed, visibleConversation } from '../access.js';
import { channelId, optionalText, paged, text } from '../arguments.js';
import { refuse } from '../errors.js';
import { pageOf } from '../paging.js';
import { type Context, method } from '../parts.js';
import { findConversation } from '../records/conversations.js';
import { scheduleMessage } from '../records/scheduled.js';
import { wireMessage } from '../wire/messages.js';
import { readBound } from './history.js';
import { address, draftOf, postArguments, requireShortEnough } from './posting.js';

const FURTHEST_AHEAD_SECONDS = 120 * 86_400;
const BURST_SECONDS = 300;
const MOST_IN_A_BURST = 30;

function readPostTime({ db, clock }: Context, channel: string, written: string): number {
  if (!/^\d+(\.\d+)?$/.test(written)) refuse('invalid_time');
  const time = Math.floor(Number(written));
  if (time <= clock.seconds()) refuse('time_in_past');
  if (time > clock.seconds() + FURTHEST_AHEAD_SECONDS) refuse('time_too_far');
  const near = db.schedules.by('queue', 'all').within({ gte: time - BURST_SECONDS / 2, lt: time + BURST_SECONDS / 2 });
  if (near.filter((schedule) => schedule.channel === channel).length >= MOST_IN_A_BURST) refuse('restricted_too_many');
  return time;
}

export const schedulingMethods = [
  method({
    name: 'chat.scheduleMessage',
    summary: 'Schedule a message, up to 120 days ahead',
    tool: { name: 'slack_schedule_message', rename: { channel_id: 'channel', message: 'text' } },
    input: () => postArguments().extend({ channel: address(), post_at: text().describe('Unix time in seconds') }),
    handle(input, context) {
      const conversation = destination(context, input.channel);
      const post_at = readPostTime(context, conversation.id, input.post_at);
      const draft = requireShortEnough(draftOf(context, conversation, input));
      const { id, message } = scheduleMessage(context, draft, post_at);
      const unsent = { ...wireMessage(context, message, true), ts: undefined };
      return { ok: true, channel: conversation.id, scheduled_message_id: id, post_at, message: unsent };
    },
  }),
  method({
    name: 'chat.scheduledMessages.list',
    summary: 'List your messages that are still to be posted',
    input: () => z.object({ channel: optionalText(), oldest: optionalText(), latest: optionalText(), ...paged() }),
    handle(input, { db, actor }): ChatScheduledMessagesListResponse {
      const conversation = input.channel === undefined ? undefined : findConversation(db, input.channel);
      if (input.channel !== undefined && !(conversation && canSee(conversation, actor.user))) refuse('invalid_channel');
      const oldest = readBound(input.oldest, 'invalid_arguments') ?? 0;
      const latest = readBound(input.latest, 'invalid_arguments') ?? Number.POSITIVE_INFINITY;
      const own = db.schedules
        .by('queue', 'all')
        .slice()
        .flatMap(({ id, channel, ts, date_created }) => {
          const message = db.messages.get(channel, ts);
          if (message?.user !== actor.user.id) return [];
          return { id, channel_id: channel, post_at: Number(message.post_at), date_created, text: message.text };
        });
      const { rows, response_metadata } = pageOf(input, {
        rows: own,
        keyOf: ({ id }) => id,
        keep: ({ channel_id, post_at }) =>
          channel_id === (input.channel ?? channel_id) && post_at >= oldest && post_at <= latest,
      });
      return { ok: true, scheduled_messages: rows, response_metadata };
    },
  }),
  method({
    name: 'chat.deleteScheduledMessage',
    summary: 'Cancel a scheduled message',
    input: () => z.object({ channel: channelId(), scheduled_message_id: text() }),
    handle({ channel, scheduled_message_id }, context) {
      const { db, actor } = context;
      const conversation = dmAddressed(context, channel) ?? visibleConversation(context, channel);
      const schedule = db.schedules.get(scheduled_message_id);
      const message =
        schedule?.channel === conversation.id ? db.messages.get(schedule.channel, schedule.ts) : undefined;
      if (!schedule || message?.user !== actor.user.id) refuse('invalid_scheduled_message_id');
      db.schedules.delete(schedule);
      db.messages.delete(message);
      return { ok: true };
    },
  }),
];
