import { refuse } from '../errors.js';
import type { Database, State } from '../parts.js';
import type { Conversation, Located, ReadMark, User } from '../rows.js';
import { isDirect, othersIn } from './conversation-kinds.js';
import { namesOf, userById } from './users.js';
import { newId } from './workspace.js';

const LONGEST_NAME = 80;
const NEVER_SET = { creator: '', last_set: 0 };

export function findConversation(db: Database, id: string): Conversation | undefined {
  return db.channels.get(id) ?? db.dms.get(id);
}

export function conversationById(db: Database, id: string): Conversation {
  return findConversation(db, id) ?? refuse('channel_not_found');
}

export function allConversations(db: Database): Conversation[] {
  return [...db.channels.all(), ...db.dms.all()];
}

export function channelNamed(db: Database, name: string): Conversation | undefined {
  return db.channels.by('name', name.replace(/^#/, '').toLowerCase()).first();
}

export function checkChannelName(name: string): void {
  if (name === '') refuse('invalid_name_required');
  if (name.length > LONGEST_NAME) refuse('invalid_name_maxlength');
  if (/^[_-]+$/.test(name)) refuse('invalid_name_punctuation');
  // Compiling Unicode classes takes longer than seeding a channel.
  if (/^[a-z\d_-]+$/.test(name)) return;
  if (name !== name.toLowerCase() || !/^[\p{L}\p{M}\p{N}_-]+$/u.test(name)) refuse('invalid_name_specials');
}

export function checkNewChannelName(db: Database, name: string): void {
  checkChannelName(name);
  if (channelNamed(db, name)) refuse('name_taken');
}

export function blankConversation(state: State, id: string, name: string, creator: string): Conversation {
  return {
    id,
    name,
    is_private: false,
    is_im: false,
    is_mpim: false,
    is_general: false,
    is_archived: false,
    created: state.clock.seconds(),
    creator,
    members: [],
    member_names: [],
    topic: '',
    topic_set: NEVER_SET,
    purpose: '',
    purpose_set: NEVER_SET,
    previous_names: [],
  };
}

export function setMembers(db: Database, channel: Conversation, members: string[]): Conversation {
  return db.channels.update(channel, { members, member_names: namesOf(db, members) });
}

/** `channel` must be the latest version, and must not have the user. */
export function appendMember(db: Database, channel: Conversation, user: User): Conversation {
  // Freezing the lists here spares the store a walk over them, which a seed of thousands of users would feel.
  const members = Object.freeze(channel.members.concat(user.id)) as string[];
  const member_names = Object.freeze(channel.member_names.concat(user.name)) as string[];
  return db.channels.update(channel, { members, member_names });
}

function distinctIds(users: User[]): string[] {
  return [...new Set(users.map((user) => user.id))];
}

export function findDm(db: Database, users: User[]): Conversation | undefined {
  return db.dms.by('members', distinctIds(users).sort().join()).first();
}

/** The one DM or group DM of these users, made if need be. The first of them opens it. */
export function dmOf(state: State, users: [User, ...User[]], chosenId?: string): Conversation {
  const existing = findDm(state.db, users);
  if (existing) return existing;
  const members = distinctIds(users);
  const is_mpim = members.length > 2;
  const member_names = namesOf(state.db, members);
  const names = member_names.join('--');
  const id = chosenId ?? newId(state, is_mpim ? 'C' : 'D');
  const blank = blankConversation(state, id, is_mpim ? `mpdm-${names}-1` : names, users[0].id);
  return state.db.dms.insert({ ...blank, members, member_names, is_private: true, is_im: !is_mpim, is_mpim });
}

export function locate(db: Database, conversation: Conversation, author: string): Located {
  const { id: channel, name: channel_name } = conversation;
  if (!isDirect(conversation)) return { channel, channel_name, place: `#${channel_name}` };
  const names = othersIn(conversation, author).map((id) => `@${userById(db, id).name}`);
  return { channel, channel_name, place: `a DM with ${names.join(', ')}` };
}

export function readMarkOf(db: Database, conversation: Conversation, user: User): ReadMark {
  const unread = { channel: conversation.id, user: user.id, last_read: '0000000000.000000', is_open: true };
  return db.read_marks.get(conversation.id, user.id) ?? unread;
}
