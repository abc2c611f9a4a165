import { Gap } from '../../../world/exchange.js';
import type { Context } from '../parts.js';
import { isDirect, othersIn } from '../records/conversation-kinds.js';
import { channelNamed, conversationById, findConversation, findDm } from '../records/conversations.js';
import { findMessage } from '../records/messages.js';
import { userNamed } from '../records/users.js';
import type { Message, User } from '../rows.js';
import { type Period, periodOf } from './dates.js';

export type MessageTest = (message: Message) => boolean;

/** Undefined for a value that Slack knows and this clone does not. */
type Modifier = (value: string, context: Context) => MessageTest | undefined;

/** `<@U1|dana>` gives `@U1`. */
function unwrapped(value: string): string {
  return value.replace(/^<([^|>]*).*>$/, '$1');
}

function userMeant(value: string, { db, actor }: Context): User | undefined {
  const name = unwrapped(value).replace(/^@/, '');
  const lowered = name.toLowerCase();
  if (lowered === 'me') return actor.user;
  const isCalled = (user: User): boolean =>
    [user.real_name, user.display_name, user.email].some((known) => known?.toLowerCase() === lowered);
  return db.users.get(name) ?? userNamed(db, name) ?? db.users.all().find(isCalled);
}

function inConversation(value: string, context: Context): MessageTest | undefined {
  if (value === 'later') return undefined;
  const { db, actor } = context;
  const name = unwrapped(value).replace(/^#/, '');
  const user = userMeant(value, context);
  const meant = findConversation(db, name) ?? channelNamed(db, name) ?? (user && findDm(db, [actor.user, user]));
  return (message) => message.channel === meant?.id;
}

function aboutUser(holds: (message: Message, id: string, context: Context) => boolean): Modifier {
  return (value, context) => {
    const user = userMeant(value, context);
    return (message) => user !== undefined && holds(message, user.id, context);
  };
}

function isWith(message: Message, id: string, { db, actor }: Context): boolean {
  const conversation = conversationById(db, message.channel);
  if (isDirect(conversation)) return othersIn(conversation, actor.user.id).includes(id);
  const parent = message.thread_ts ? findMessage(db, message.channel, message.thread_ts) : message;
  return Boolean(parent?.latest_reply && [parent.user, ...parent.reply_users].includes(id));
}

function dated(holds: (ms: number, period: Period) => boolean): Modifier {
  return (value, { clock }) => {
    const period = periodOf(value.toLowerCase(), clock.now());
    return (message) => holds(Number(message.ts) * 1000, period);
  };
}

function reactedWith(value: string, user?: string): MessageTest | undefined {
  const [, emoji] = /^:(.+):$/.exec(value) ?? [];
  if (!emoji) return undefined;
  return ({ reactions }) => reactions.some(({ name, users }) => name === emoji && (!user || users.includes(user)));
}

const HAS = new Map<string, MessageTest>([
  ['link', (message) => /https?:\/\//.test(message.full_text)],
  ['pin', (message) => message.pinned_to.length > 0],
  ['reaction', (message) => message.reactions.length > 0],
  ['file', (message) => message.files.length > 0],
]);

const IS = new Map<string, MessageTest>([
  ['thread', (message) => message.thread_ts !== null || message.reply_count > 0],
  ['dm', (message) => message.recipients.length > 0],
]);

const during = dated((ms, [from, to]) => ms >= from && ms < to);
const lacking: Modifier = () => undefined;

const MODIFIERS = new Map<string, Modifier>([
  ['in', inConversation],
  ['from', aboutUser((message, id) => message.user === id)],
  ['to', aboutUser((message, id) => message.recipients.includes(id))],
  ['with', aboutUser(isWith)],
  ['before', dated((ms, [from]) => ms < from)],
  ['after', dated((ms, [, to]) => ms >= to)],
  ['on', during],
  ['during', during],
  ['has', (value) => HAS.get(value.toLowerCase()) ?? reactedWith(value)],
  ['hasmy', (value, { actor }) => reactedWith(value, actor.user.id)],
  ['is', (value) => IS.get(value.toLowerCase())],
  ['creator', lacking],
  ['type', lacking],
  ['team', lacking],
  ['mentions', lacking],
]);

/** Undefined when `name` is no modifier of Slack's, so that the word is plain text, like `error:500`. */
export function modifierTest(name: string, value: string, context: Context): MessageTest | undefined {
  const modifier = MODIFIERS.get(name);
  if (!modifier) return undefined;
  const test = modifier(value, context);
  if (!test) throw new Gap(`the search modifier ${name}:${value}`);
  return test;
}
