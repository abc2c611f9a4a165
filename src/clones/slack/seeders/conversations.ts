import * as z from 'zod';
import { type State, seeder } from '../parts.js';
import { addBookmark, editBookmark } from '../records/bookmarks.js';
import { channelNamed, dmOf, setMembers } from '../records/conversations.js';
import { defaultUser } from '../records/users.js';
import { DEFAULT_USER_ID } from '../records/workspace.js';
import type { Conversation, User } from '../rows.js';
import { addMessage, messageEntry } from './messages.js';
import {
  addChannel,
  identify,
  mentionedConversation,
  mentionedUser,
  optionalBoolean,
  optionalReference,
  optionalReferences,
  optionalString,
  optionalTime,
  reference,
  replaceId,
  seededChannelName,
  seedSeconds,
} from './references.js';

/** Plain text, or the object that Slack's API gives. */
const heading = z
  .lazy(() => z.union([z.string(), z.object({ value: z.string() }).transform(({ value }) => value)]))
  .optional();

const messageList = z.array(messageEntry).optional();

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
    z.strictObject({
      id: optionalReference,
      name: optionalReference,
      is_private: optionalBoolean,
      is_archived: optionalBoolean,
      is_general: optionalBoolean,
      is_member: optionalBoolean.describe('Whether the default user is in it. True unless it says false'),
      members: optionalReferences,
      topic: heading,
      purpose: heading,
      creator: optionalReference,
      created: optionalTime,
      messages: messageList,
    }),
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
      id: optionalReference,
      members: z.array(reference).min(1).max(9),
      is_member: optionalBoolean,
      messages: messageList,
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
      id: optionalReference,
      channel: reference,
      title: z.string(),
      link: z.string(),
      emoji: optionalString,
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
