import { splitSkinTone, standardEmoji } from '../content/emoji.js';
import { refuse } from '../errors.js';
import { publish } from '../events.js';
import type { State } from '../parts.js';
import type { Conversation, Located, Message, User } from '../rows.js';
import { wireLinkedMessage } from '../wire/messages.js';
import { locate } from './conversations.js';
import { updateMessage } from './messages.js';

const MOST_EMOJI_ON_A_MESSAGE = 50;
const MOST_REACTIONS_BY_A_USER = 23;
const MOST_PINS = 100;

/** A user's reaction to a message, or pin of it. */
export interface Marking {
  conversation: Conversation;
  message: Message;
  user: User;
}

function markOf(
  { db }: State,
  { conversation, message, user }: Marking,
): Located & { ts: string; message_text: string; user: string; user_name: string } {
  const located = locate(db, conversation, user.id);
  return { ...located, ts: message.ts, message_text: message.full_text, user: user.id, user_name: user.name };
}

/** A message carries a summary of its reactions, so that its row alone says how it looks. */
function setReactors(state: State, marking: Marking, name: string, users: string[], type: string): void {
  const { conversation, message, user } = marking;
  const summary = { name, users, count: users.length };
  const position = message.reactions.findIndex((reaction) => reaction.name === name);
  const reactions = position < 0 ? [...message.reactions, summary] : message.reactions.with(position, summary);
  updateMessage(state.db, message, { reactions: reactions.filter(({ count }) => count > 0) });
  const item = { type: 'message', channel: message.channel, ts: message.ts };
  publish(state, () => ({ type, user: user.id, reaction: name, item, item_user: message.user }), conversation);
}

/** The name that Slack shows for an emoji, if the workspace has it. */
export function emojiNamed({ db }: State, name: string): string | undefined {
  const [base, tone] = splitSkinTone(name);
  const usual = standardEmoji().get(base) ?? db.emoji.get(base)?.name;
  return usual && usual + tone;
}

function reactorsOf(message: Message, name: string): string[] {
  return message.reactions.find((reaction) => reaction.name === name)?.users ?? [];
}

export function addReaction(state: State, marking: Marking, name: string): void {
  const { message, user } = marking;
  const emoji = emojiNamed(state, name) ?? refuse('invalid_name');
  const reactors = reactorsOf(message, emoji);
  if (reactors.includes(user.id)) refuse('already_reacted');
  if (reactors.length === 0 && message.reactions.length >= MOST_EMOJI_ON_A_MESSAGE) refuse('too_many_emoji');
  const own = message.reactions.filter(({ users }) => users.includes(user.id));
  if (own.length >= MOST_REACTIONS_BY_A_USER) refuse('too_many_reactions');
  state.db.reactions.insert({ ...markOf(state, marking), name: emoji });
  setReactors(state, marking, emoji, [...reactors, user.id], 'reaction_added');
}

export function removeReaction(state: State, marking: Marking, name: string): void {
  const { message, user } = marking;
  const emoji = emojiNamed(state, name) ?? refuse('invalid_name');
  const others = reactorsOf(message, emoji).filter((id) => id !== user.id);
  state.db.reactions.delete(
    state.db.reactions.get(message.channel, message.ts, emoji, user.id) ?? refuse('no_reaction'),
  );
  setReactors(state, marking, emoji, others, 'reaction_removed');
}

function setPinned(state: State, { conversation, message, user }: Marking, isPinned: boolean): void {
  const { channel } = message;
  const updated = updateMessage(state.db, message, { pinned_to: isPinned ? [channel] : [] });
  const type = isPinned ? 'pin_added' : 'pin_removed';
  const item = { type: 'message', channel, message: wireLinkedMessage(state, updated) };
  publish(state, () => ({ type, user: user.id, channel_id: channel, item }), conversation);
}

export function addPin(state: State, marking: Marking): void {
  const { db, clock } = state;
  const { channel, ts } = marking.message;
  if (db.pins.get(channel, ts)) refuse('already_pinned');
  if (db.pins.by('channel', channel).length >= MOST_PINS) refuse('too_many_pins');
  db.pins.insert({ ...markOf(state, marking), created: clock.seconds() });
  setPinned(state, marking, true);
}

export function removePin(state: State, marking: Marking): void {
  const { channel, ts } = marking.message;
  state.db.pins.delete(state.db.pins.get(channel, ts) ?? refuse('no_pin'));
  setPinned(state, marking, false);
}
