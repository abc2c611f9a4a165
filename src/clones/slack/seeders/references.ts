import * as z from 'zod';
import { InputError } from '../../../model/errors.js';
import { Refusal } from '../../../world/exchange.js';
import { seedTime } from '../../../world/parameters.js';
import type { Table } from '../../../world/store/table.js';
import type { State } from '../parts.js';
import {
  appendMember,
  blankConversation,
  channelNamed,
  checkChannelName,
  dmOf,
  findConversation,
} from '../records/conversations.js';
import { createUser, defaultUser, userNamed } from '../records/users.js';
import { DEFAULT_USER_ID, newId } from '../records/workspace.js';
import type { Conversation, User } from '../rows.js';

const USER_ID = /^[UW][A-Z\d_]+$/;
const CHANNEL_ID = /^[CG][A-Z\d_]+$/;
const CHANNEL_AGE_SECONDS = 365 * 86_400;

/** Building schemas is most of what a small seed costs, so the seeders share these. */
export const reference = z.string().trim().min(1);
export const optionalReference = reference.optional();
export const optionalReferences = z.array(reference).optional();
export const optionalString = z.string().optional();
export const optionalBoolean = z.boolean().optional();
export const optionalTime = seedTime().optional();

export function seedSeconds({ clock }: State, time: string | number): number {
  return Math.floor(clock.resolve(time) / 1000);
}

export function joinChannel({ db }: State, { id }: Conversation, user: User): void {
  const channel = db.channels.get(id);
  if (channel && !channel.members.includes(user.id)) appendMember(db, channel, user);
}

/** Everyone is in #general, as in a real workspace. */
export function addUser(state: State, name: string, id?: string): User {
  const user = createUser(state, name.replace(/^@/, ''), id);
  const general = channelNamed(state.db, 'general');
  if (general) appendMember(state.db, general, user);
  return user;
}

/** The user with this id, name or email address, made if there is none. */
export function mentionedUser(state: State, mention: string): User {
  const { db } = state;
  const known = db.users.get(mention) ?? userNamed(db, mention) ?? db.users.by('email', mention.toLowerCase()).first();
  if (known) return known;
  if (USER_ID.test(mention)) return addUser(state, mention.toLowerCase(), mention);
  const [, mailbox] = /^([^@]+)@/.exec(mention) ?? [];
  return mailbox ? db.users.update(addUser(state, mailbox), { email: mention }) : addUser(state, mention);
}

export function seededChannelName(written: string): string {
  const name = written.replace(/^#/, '').toLowerCase();
  try {
    checkChannelName(name);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    throw new InputError({
      cause: `Slack allows no channel named "${written}"`,
      remedy: 'Use at most 80 letters, digits, hyphens and underscores.',
    });
  }
  return name;
}

export function addChannel(state: State, written: string, id = newId(state, 'C')): Conversation {
  const name = seededChannelName(written);
  const blank = blankConversation(state, id, name, DEFAULT_USER_ID);
  const created = blank.created - CHANNEL_AGE_SECONDS;
  const channel = state.db.channels.insert({ ...blank, created, is_general: name === 'general' });
  return appendMember(state.db, channel, defaultUser(state.db));
}

/** The conversation with this id or name, made if there is none. `@dana` is the default user's DM with her. */
export function mentionedConversation(state: State, mention: string): Conversation {
  const { db } = state;
  const known = findConversation(db, mention);
  if (known) return known;
  const channel = channelNamed(db, mention);
  if (channel) return channel;
  if (mention.startsWith('@') || db.users.get(mention))
    return dmOf(state, [defaultUser(db), mentionedUser(state, mention)]);
  return addChannel(state, mention, CHANNEL_ID.test(mention) ? mention : undefined);
}

/** Lets a seed write `<@dana>` and `<#general>`, where Slack's markup has ids. */
export function withMentionIds(state: State, text: string): string {
  return text.replace(/<([@#])([^\s<>|]+)>/g, (_, sign: string, name: string) => {
    if (sign === '@') return `<@${mentionedUser(state, name).id}>`;
    const channel = mentionedConversation(state, name);
    return `<#${channel.id}|${channel.name}>`;
  });
}

/** Gives a record of an earlier layer the id that a later one chose, wherever the old id is used. */
export function replaceId({ db }: State, oldId: string, chosenId: string): void {
  const forms = ['"%"', '<@%>', '<#%|'].map((form) => [
    form.replace('%', () => oldId),
    form.replace('%', () => chosenId),
  ]);
  for (const table of Object.values(db) as unknown as Table<object>[]) {
    for (const row of table.all()) {
      const changes = Object.entries(row).flatMap(([field, value]) => {
        const before = Buffer.isBuffer(value) ? '' : JSON.stringify(value);
        const after = forms.reduce((json, [from = '', to = '']) => json.split(from).join(to), before);
        return after === before ? [] : [[field, JSON.parse(after)]];
      });
      if (changes.length > 0) table.update(row, Object.fromEntries(changes));
    }
  }
}

interface Identity {
  id?: string | undefined;
  name?: string | undefined;
}

export interface Identified<Row> {
  byId(id: string): Row | undefined;
  byName(name: string): Row | undefined;
  add(name: string, id?: string): Row;
}

/** The record that an entry means: the one with its id, else the one with its name, else a new one. */
export function identify<Row extends { id: string }>(state: State, { id, name }: Identity, rows: Identified<Row>): Row {
  const label = name ?? id?.toLowerCase();
  if (label === undefined) throw new InputError({ cause: 'this has no name', remedy: 'Give it a "name" or an "id".' });
  const withId = id === undefined ? undefined : rows.byId(id);
  const withName = name === undefined ? undefined : rows.byName(name);
  if (withId && withName && withId.id !== withName.id) {
    throw new InputError({
      cause: `the name "${name}" already belongs to ${withName.id}`,
      remedy: 'Choose another name.',
    });
  }
  if (withId || !withName || id === undefined) return withId ?? withName ?? rows.add(label, id);
  if (withName.id === DEFAULT_USER_ID) {
    throw new InputError({ cause: `the default user's id is always ${DEFAULT_USER_ID}`, remedy: 'Leave out "id".' });
  }
  replaceId(state, withName.id, id);
  return rows.byId(id) as Row;
}
