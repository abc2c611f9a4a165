import * as z from 'zod';
import { seedTime } from '../../../world/parameters.js';
import { type State, seeder } from '../parts.js';
import { addBookmark, editBookmark } from '../records/bookmarks.js';
import { channelNamed, dmOf, setMembers } from '../records/conversations.js';
import { defaultUser } from '../records/users.js';
import { DEFAULT_USER_ID } from '../records/workspace.js';
import type { Conversation, User } from '../rows.js';
import { addMessage, messageSchema } from './messages.js';
import {
  addChannel,
  identify,
  mentionedConversation,
  mentionedUser,
  reference,
  replaceId,
  seededChannelName,
  seedSeconds,
} from './references.js';

function messageList() {
  // Lazy, since most channels list none and the schema is large.
  return z.array(z.lazy(messageSchema));
}

/** Plain text, or the object that Slack's API gives. */
function heading(): z.ZodType<string> {
  return z.union([z.string(), z.object({ value: z.string() }).transform(({ value }) => value)]);
}

/** The default user stays in, or out, unless `is_member` or the list says otherwise. */
function membersOf(state: State, channel: Conversation, listed?: string[], isMember?: boolean): string[] {
  const members = listed?.map((member) => mentionedUser(state, member).id) ?? channel.members;
  const hasDefaultUser = isMember ?? [...members, ...channel.members].includes(DEFAULT_USER_ID);
  const others = new Set(members.filter((id) => id !== DEFAULT_USER_ID));
  return hasDefaultUser ? [DEFAULT_USER_ID, ...others] : [...others];
}

export const channels = seeder({
  key: 'channels',
  schema: () =>
    z
      .strictObject({
        id: reference(),
        name: reference(),
        is_private: z.boolean(),
        is_archived: z.boolean(),
        is_general: z.boolean(),
        is_member: z.boolean().describe('Whether the default user is in it. True unless it says false'),
        members: z.array(reference()),
        topic: heading(),
        purpose: heading(),
        creator: reference(),
        created: seedTime(),
        messages: messageList(),
      })
      .partial(),
  add({ is_member, members, messages = [], ...entry }, state) {
    const { db } = state;
    const found = identify(state, entry, {
      byId: (id) => db.channels.get(id),
      byName: (name) => channelNamed(db, name),
      add: (name, id) => addChannel(state, name, id),
    });
    const channel = db.channels.update(found, {
      ...entry,
      name: entry.name && seededChannelName(entry.name),
      creator: entry.creator && mentionedUser(state, entry.creator).id,
      created: entry.created === undefined ? undefined : seedSeconds(state, entry.created),
    });
    setMembers(db, channel, membersOf(state, channel, members, is_member));
    for (const message of messages) addMessage(state, channel, message);
  },
});

export const dms = seeder({
  key: 'dms',
  schema: () =>
    z.strictObject({
      id: reference().optional(),
      members: z.array(reference()).min(1).max(9),
      is_member: z.boolean().optional(),
      messages: messageList().optional(),
    }),
  add({ id, members, is_member = true, messages = [] }, state) {
    const listed = members.map((member) => mentionedUser(state, member));
    const users = (is_member ? [defaultUser(state.db), ...listed] : listed) as [User, ...User[]];
    const earlierId = dmOf(state, users, id).id;
    if (id !== undefined && id !== earlierId) replaceId(state, earlierId, id);
    for (const message of messages) addMessage(state, dmOf(state, users), message);
  },
});

export const bookmarks = seeder({
  key: 'bookmarks',
  schema: () =>
    z.strictObject({
      id: reference().optional(),
      channel: reference(),
      title: z.string(),
      link: z.string(),
      emoji: z.string().optional(),
    }),
  add(entry, state) {
    const { db } = state;
    const conversation = mentionedConversation(state, entry.channel);
    const existing = entry.id
      ? db.bookmarks.get(entry.id)
      : db.bookmarks.by('channel', conversation.id).find(({ title }) => title === entry.title);
    if (existing) editBookmark(state, existing, defaultUser(db), entry);
    else addBookmark(state, conversation, defaultUser(db), entry);
  },
});
