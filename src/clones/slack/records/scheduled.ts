import type { State } from '../parts.js';
import type { Message } from '../rows.js';
import { conversationById } from './conversations.js';
import { announceMessage, buildMessage, type Draft } from './messages.js';
import { freeTs, reserveTs } from './timestamps.js';
import { newId } from './workspace.js';

/** Messages posted by calls take the first microseconds of their millisecond. Scheduled ones keep clear of those. */
const CLEARANCE_MICROSECONDS = 500;

/**
 * Stores the message at once, under the timestamp that it will have, so that criteria see it even though the trial
 * ends long before it is due. Returns it with the id of its schedule.
 */
export function scheduleMessage(state: State, draft: Draft, post_at: number): { id: string; message: Message } {
  const { db, clock } = state;
  const channel = draft.conversation.id;
  const ts = freeTs(state, channel, post_at * 1_000_000 + CLEARANCE_MICROSECONDS);
  const built = buildMessage(state, { ...draft, ts });
  const message = db.messages.insert({ ...built, kind: 'scheduled message', post_at, is_pending: true });
  const { id } = db.schedules.insert({ id: newId(state, 'Q'), channel, ts, date_created: clock.seconds() });
  return { id, message };
}

/** Runs before every call. No timer is needed, since only a call could notice the difference. */
export function postDueMessages(state: State): void {
  const { db, clock } = state;
  const queue = db.schedules.by('queue', 'all');
  if (queue.length === 0) return;
  for (const schedule of queue.within({ lt: clock.seconds() + 1 })) {
    db.schedules.delete(schedule);
    const conversation = conversationById(db, schedule.channel);
    const message = db.messages.get(schedule.channel, schedule.ts);
    if (!message || conversation.is_archived) continue;
    reserveTs(state, message.ts);
    announceMessage(state, conversation, db.messages.update(message, { is_pending: false }));
  }
}
