import * as z from 'zod';
import { seedTime } from '../../../world/parameters.js';
import type { Shape } from '../api/inputs.js';
import { type GitHubSeeder, type State, seeder } from '../context.js';
import { findThread, saveThread, type Thread } from '../issues/threads.js';
import {
  actingAs,
  badEntry,
  chosenId,
  claimId,
  earliest,
  latest,
  orJust,
  type Person,
  person,
  type SeedTime,
  timeOf,
} from '../seeding/entries.js';
import { ensureUser, type InRepo, inRepo, repoFor } from '../seeding/mentioned.js';
import { createComment } from './comments.js';

interface CommentFields {
  body: string;
  id?: number;
  user?: Person;
  author?: Person;
  created_at?: SeedTime;
  updated_at?: SeedTime;
}

export type CommentEntry = string | CommentFields;

function commentFields(): Shape<CommentFields> {
  const someone = person().optional();
  const time = seedTime().optional();
  return { body: z.string(), id: chosenId(), user: someone, author: someone, created_at: time, updated_at: time };
}

export function commentEntries(): z.ZodType<CommentEntry[]> {
  return z.array(orJust('body', z.strictObject(commentFields())));
}

/** When a comment says it was written. */
export function commentTime(state: State, entry: CommentEntry): string | undefined {
  return typeof entry === 'string' ? undefined : timeOf(state, entry.created_at ?? entry.updated_at);
}

/** A comment with no time is as old as the thread's last update, so that it does not freshen a stale one. */
export function seedComment<Row extends Thread>(state: State, thread: Row, entry: CommentEntry): Row {
  const { db } = state;
  const fields = typeof entry === 'string' ? { body: entry } : entry;
  const author = fields.user ?? fields.author;
  const user = author && ensureUser(state, author).login;
  let comment = fields.id === undefined ? undefined : db.comments.get(fields.id);
  const writtenAt = commentTime(state, entry) ?? comment?.created_at ?? thread.updated_at;
  if (comment?.repo !== thread.repo || comment.issue_number !== thread.number) {
    claimId(state, 'comment', fields.id, () => comment);
    comment = createComment(actingAs(state, user, writtenAt), thread, fields.body, fields.id);
  }
  const updatedAt = timeOf(state, fields.updated_at) ?? writtenAt;
  db.comments.update(comment, { body: fields.body, user, created_at: writtenAt, updated_at: updatedAt });
  return saveThread(db, thread, {
    created_at: earliest(writtenAt, thread.created_at),
    updated_at: latest(updatedAt, thread.updated_at),
  });
}

/** The issue or pull request that an entry is on. */
export function threadFor(state: State, entry: InRepo & { issue_number: number }): Thread {
  const repo = repoFor(state, entry).full_name;
  const thread = findThread(state.db, repo, entry.issue_number);
  if (thread) return thread;
  throw badEntry(`${repo} has no issue or pull request #${entry.issue_number}`, 'Add it, or correct "issue_number".');
}

export const commentSeeder: GitHubSeeder = seeder({
  key: 'comments',
  schema: () => z.strictObject({ ...inRepo(), issue_number: z.number().int(), ...commentFields() }),
  add: (entry, state) => void seedComment(state, threadFor(state, entry), entry),
});
