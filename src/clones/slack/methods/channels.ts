import type { ConversationsCreateResponse, ConversationsRenameResponse } from '@slack/web-api';
import * as z from 'zod';
import { Gap } from '../../../world/exchange.js';
import { requireMember, requireWritable, visibleChannel, visibleConversation } from '../access.js';
import { channelId, flag, text } from '../arguments.js';
import { refuse } from '../errors.js';
import { publish } from '../events.js';
import { type Context, method, type SlackOperation } from '../parts.js';
import { isDirect } from '../records/conversation-kinds.js';
import { blankConversation, checkNewChannelName } from '../records/conversations.js';
import { addMember } from '../records/membership.js';
import { postNotice } from '../records/messages.js';
import { newId } from '../records/workspace.js';
import type { Conversation } from '../rows.js';
import { wireConversation } from '../wire/conversations.js';

const LONGEST_HEADING = 250;

/** The app hears of every public channel, and of a private one under another name and only as a member. */
function publishChange(context: Context, channel: Conversation, change: string, fields: object): void {
  const type = `${channel.is_private ? 'group' : 'channel'}_${change}`;
  publish(context, () => ({ type, ...fields }), channel.is_private ? channel : undefined);
}

function setArchived(context: Context, channel: Conversation, is_archived: boolean): { ok: true } {
  const { user } = context.actor;
  const change = is_archived ? 'archive' : 'unarchive';
  const changed = context.db.channels.update(channel, { is_archived });
  const text = `${is_archived ? 'archived' : 'un-archived'} the channel`;
  postNotice(context, changed, user, { subtype: `channel_${change}`, text });
  publishChange(context, changed, change, { channel: channel.id, user: user.id });
  return { ok: true };
}

function headingMethod(name: string, field: 'topic' | 'purpose'): SlackOperation {
  return method({
    name,
    summary: `Set a channel's ${field}`,
    input: () => z.object({ channel: channelId(), [field]: text() }),
    handle(input, context) {
      const { db, actor, clock } = context;
      const value = String(input[field]);
      const channel = requireWritable(context, visibleConversation(context, String(input.channel)));
      if (isDirect(channel)) throw new Gap(`the ${field} of a DM`);
      if ([...value].length > LONGEST_HEADING) refuse('too_long');
      const authorship = { creator: actor.user.id, last_set: clock.seconds() };
      const changed = db.channels.update(channel, { [field]: value, [`${field}_set`]: authorship });
      const text = value === '' ? `cleared channel ${field}` : `set the channel ${field}: ${value}`;
      postNotice(context, changed, actor.user, { subtype: `channel_${field}`, text, details: { [field]: value } });
      return { ok: true, channel: wireConversation(context, changed) };
    },
  });
}

export const channelMethods = [
  method({
    name: 'conversations.create',
    summary: 'Create a public or private channel',
    input: () => z.object({ name: text().describe('Lower case, without spaces or #'), is_private: flag() }),
    handle({ name, is_private = false }, context): ConversationsCreateResponse {
      const { db, actor } = context;
      if (actor.user.is_restricted) refuse('restricted_action');
      checkNewChannelName(db, name);
      const blank = blankConversation(context, newId(context, 'C'), name, actor.user.id);
      const channel = db.channels.insert({ ...blank, is_private });
      const { id, created, creator } = channel;
      if (!is_private) publishChange(context, channel, 'created', { channel: { id, name, created, creator } });
      return { ok: true, channel: wireConversation(context, addMember(context, channel, actor.user)) };
    },
  }),
  method({
    name: 'conversations.rename',
    summary: 'Rename a channel',
    input: () => z.object({ channel: channelId(), name: text() }),
    handle(input, context): ConversationsRenameResponse {
      const { db, actor } = context;
      const { name } = input;
      const channel = requireWritable(context, visibleChannel(context, input.channel));
      const { id, created, name: old_name } = channel;
      if (name === old_name) return { ok: true, channel: wireConversation(context, channel) };
      checkNewChannelName(db, name);
      const renamed = db.channels.update(channel, { name, previous_names: [old_name, ...channel.previous_names] });
      const text = `has renamed the channel from "${old_name}" to "${name}"`;
      postNotice(context, renamed, actor.user, { subtype: 'channel_name', text, details: { old_name, name } });
      publishChange(context, renamed, 'rename', { channel: { id, name, created } });
      return { ok: true, channel: wireConversation(context, renamed) };
    },
  }),
  method({
    name: 'conversations.archive',
    summary: 'Archive a channel',
    input: () => z.object({ channel: channelId() }),
    handle(input, context) {
      const channel = visibleChannel(context, input.channel);
      if (channel.is_archived) refuse('already_archived');
      if (channel.is_general) refuse('cant_archive_general');
      return setArchived(context, requireMember(context, channel), true);
    },
  }),
  method({
    name: 'conversations.unarchive',
    summary: 'Bring an archived channel back',
    input: () => z.object({ channel: channelId() }),
    handle(input, context) {
      const channel = visibleChannel(context, input.channel);
      return channel.is_archived ? setArchived(context, channel, false) : refuse('not_archived');
    },
  }),
  headingMethod('conversations.setTopic', 'topic'),
  headingMethod('conversations.setPurpose', 'purpose'),
];
