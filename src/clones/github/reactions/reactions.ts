import { callerOf } from '../accounts/accounts.js';
import type { Schemas } from '../api/wire.js';
import type { Comment } from '../comments/collection.js';
import type { Acting, Db } from '../context.js';
import type { ThreadFields } from '../issues/collections.js';
import { type Reaction, type ReactionSubject, subjectKey } from './collection.js';

export function onThread(thread: ThreadFields): ReactionSubject {
  return { repo: thread.repo, issue_number: thread.number, comment_id: null };
}

export function onComment(comment: Pick<Comment, 'repo' | 'id'>): ReactionSubject {
  return { repo: comment.repo, issue_number: null, comment_id: comment.id };
}

export function reactionsTo(db: Db, subject: ReactionSubject): Reaction[] {
  return db.reactions.by('subject', subjectKey(subject)).slice();
}

/** Someone who reacts the same way twice gets their first reaction back. */
export function react(
  acting: Acting,
  subject: ReactionSubject,
  content: Reaction['content'],
): { reaction: Reaction; isNew: boolean } {
  const { db, ids, clock } = acting;
  const user = callerOf(acting);
  const earlier = reactionsTo(db, subject).find((reaction) => reaction.user === user && reaction.content === content);
  if (earlier) return { reaction: earlier, isNew: false };
  const id = ids.next('reaction', 7_000_001);
  return { reaction: db.reactions.insert({ id, ...subject, content, user, created_at: clock.iso() }), isNew: true };
}

export function presentRollup(db: Db, subject: ReactionSubject, subjectUrl: string): Schemas['reaction-rollup'] {
  const all = reactionsTo(db, subject);
  const rollup = {
    url: `${subjectUrl}/reactions`,
    total_count: all.length,
    '+1': 0,
    '-1': 0,
    laugh: 0,
    hooray: 0,
    confused: 0,
    heart: 0,
    rocket: 0,
    eyes: 0,
  };
  for (const { content } of all) rollup[content] += 1;
  return rollup;
}
