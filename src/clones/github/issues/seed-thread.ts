import * as z from 'zod';
import type { Fields } from '../../../model/json.js';
import { seedTime } from '../../../world/parameters.js';
import type { Table } from '../../../world/store/table.js';
import { DEFAULT_LOGIN } from '../accounts/accounts.js';
import { sameName } from '../api/fields.js';
import type { Shape } from '../api/inputs.js';
import { type CommentEntry, commentEntries, commentTime, seedComment } from '../comments/seeders.js';
import type { State } from '../context.js';
import { type LabelEntry, labelEntries, seedLabel } from '../labels/seeders.js';
import { ensureMilestone, type MilestoneMention } from '../milestones/seeders.js';
import type { Repo } from '../repos/collections.js';
import {
  actingAs,
  badEntry,
  chosenId,
  claimId,
  type Person,
  person,
  type SeedTime,
  timeOf,
} from '../seeding/entries.js';
import { ensureAccess, ensureUser, type InRepo, inRepo, repoFor } from '../seeding/mentioned.js';
import { notesOf } from '../seeding/notes.js';
import { LOCK_REASONS, STATE_REASONS, type ThreadFields, type ThreadIndex } from './collections.js';
import { checkWording } from './issues.js';
import { blankThread, findThread, numberSequence, recordEvent, type Thread } from './threads.js';
import { applyTriage } from './triage.js';

/** What an issue and a pull request have in common in Seed State. */
export interface ThreadEntry extends InRepo {
  id?: number;
  number?: number;
  title?: string;
  body?: string | null;
  state?: ThreadFields['state'];
  state_reason?: ThreadFields['state_reason'];
  user?: Person;
  author?: Person;
  labels?: LabelEntry[];
  assignee?: Person | null;
  assignees?: Person[];
  milestone?: MilestoneMention | null;
  locked?: boolean;
  active_lock_reason?: (typeof LOCK_REASONS)[number] | null;
  comments?: CommentEntry[];
  created_at?: SeedTime;
  updated_at?: SeedTime;
  closed_at?: SeedTime | null;
  closed_by?: Person | null;
}

/** Spread into a strict object, and read with `seedThread`. */
export function threadEntry(): Shape<ThreadEntry> {
  const someone = person();
  const time = seedTime();
  return {
    ...inRepo(),
    id: chosenId(),
    number: chosenId(),
    title: z.string().optional(),
    body: z.string().nullish(),
    state: z.enum(['open', 'closed']).optional(),
    state_reason: z.enum(STATE_REASONS).nullish(),
    user: someone.optional(),
    author: someone.optional(),
    labels: labelEntries().optional(),
    assignee: someone.nullish(),
    assignees: z.array(someone).optional(),
    milestone: z.union([z.string(), z.number(), z.looseObject({ title: z.string() })]).nullish(),
    locked: z.boolean().optional(),
    active_lock_reason: z.enum(LOCK_REASONS).nullish(),
    comments: commentEntries().optional(),
    created_at: time.optional(),
    updated_at: time.optional(),
    closed_at: time.nullish(),
    closed_by: someone.nullish(),
  };
}

/**
 * Stores an entry in `table`, or updates the thread there that has its number or id, with its comments and events.
 * `complete` adds the fields that only issues, or only pull requests, have.
 */
export function seedThread<Row extends Thread>(
  state: State,
  table: Table<Row, ThreadIndex>,
  entry: ThreadEntry,
  complete: (fields: ThreadFields, repo: Repo, known: Row | undefined) => Row,
): Row {
  const repo = repoFor(state, entry);
  const known = knownThread(state, table, repo, entry);
  const base = known ?? newThread(state, repo, entry);
  checkWording(entry);
  const author = entry.user ?? entry.author;
  const lockReason = entry.active_lock_reason === undefined ? base.active_lock_reason : entry.active_lock_reason;
  const fields: ThreadFields = {
    ...base,
    id: entry.id ?? base.id,
    title: entry.title ?? base.title,
    body: entry.body === undefined ? base.body : (entry.body ?? ''),
    user: author ? ensureUser(state, author).login : base.user,
    locked: entry.locked ?? (base.locked || lockReason !== null),
    active_lock_reason: entry.locked === false ? null : lockReason,
  };
  Object.assign(fields, triageOf(state, repo, entry), historyOf(state, entry, known));
  if (known && known.id !== fields.id) table.delete(known);
  let thread = table.put(complete(fields, repo, known));
  applyTriage(actingAs(state, thread.user, thread.created_at), base, thread);
  if (thread.closed_at && base.state === 'open') {
    const closer = actingAs(state, thread.closed_by ?? undefined, thread.closed_at);
    recordEvent(closer, thread, 'closed', { subject: thread.state_reason });
  }
  for (const comment of entry.comments ?? []) thread = seedComment(state, thread, comment);
  return thread;
}

function knownThread<Row extends Thread>(
  state: State,
  table: Table<Row, ThreadIndex>,
  repo: Repo,
  { id, number }: ThreadEntry,
): Row | undefined {
  const { db } = state;
  const byId = id === undefined ? undefined : table.get(id);
  const knownNumber = number ?? (byId?.repo === repo.full_name ? byId.number : undefined);
  const known = knownNumber === undefined ? undefined : findThread(db, repo.full_name, knownNumber);
  if (known && known !== table.get(known.id)) {
    throw badEntry(
      `#${number} is taken in ${repo.full_name}`,
      'Issues and pull requests share their numbers. Choose another.',
    );
  }
  if (known?.id !== id) claimId(state, 'thread', id, (chosen) => db.issues.get(chosen) ?? db.pulls.get(chosen));
  return known as Row | undefined;
}

function newThread(state: State, repo: Repo, { id, number, title }: ThreadEntry): ThreadFields {
  if (title === undefined) throw badEntry('this has no title', 'Add "title", or the "number" of one that exists.');
  const chosen = number === undefined ? freeNumber(state, repo) : state.ids.reserve(numberSequence(repo), number);
  return blankThread(actingAs(state), repo, { id, number: chosen, title });
}

/** The next number that no entry of this layer chooses for itself. */
function freeNumber(state: State, repo: Repo): number {
  const isHere = ({ repository, repo: name = repository }: Fields): boolean =>
    typeof name !== 'string' || sameName(name, repo.full_name) || sameName(name, repo.name);
  let number = state.ids.next(numberSequence(repo));
  while (notesOf(state).numbered.get(number)?.some(isHere)) number = state.ids.next(numberSequence(repo));
  return number;
}

function triageOf(state: State, repo: Repo, entry: ThreadEntry): Partial<ThreadFields> {
  const { labels, assignee, assignees, milestone } = entry;
  const fields: Partial<ThreadFields> = {};
  if (labels) fields.labels = [...new Set(labels.map((label) => seedLabel(state, repo, label).name))];
  if (milestone !== undefined) fields.milestone = milestone === null ? null : ensureMilestone(state, repo, milestone);
  if (assignees || assignee !== undefined) {
    const people = [...(assignee ? [assignee] : []), ...(assignees ?? [])];
    fields.assignees = [...new Set(people.map((someone) => ensureUser(state, someone).login))];
    for (const login of fields.assignees) ensureAccess(state, repo, login);
  }
  return fields;
}

/** Fills in the state and the times that an entry leaves out, so that they agree with those that it gives. */
function historyOf(state: State, entry: ThreadEntry, known: ThreadFields | undefined): Partial<ThreadFields> {
  const [createdAt, updatedAt] = [timeOf(state, entry.created_at), timeOf(state, entry.updated_at)];
  const closedAt = timeOf(state, entry.closed_at);
  const commentTimes = entry.comments?.map((comment) => commentTime(state, comment)) ?? [];
  const times = [createdAt, updatedAt, closedAt, ...commentTimes].filter((time) => time !== undefined).sort();
  if (updatedAt && times.at(-1) !== updatedAt) {
    throw badEntry('"updated_at" is earlier than another of its times', 'Make it the latest, or leave it out.');
  }
  if (createdAt && times[0] !== createdAt) {
    throw badEntry('"created_at" is later than another of its times', 'Make it the earliest, or leave it out.');
  }
  const latest = updatedAt ?? (known ? [...times, known.updated_at].sort() : times).at(-1) ?? state.clock.iso();
  const earliest = createdAt ?? (known ? [...times, known.created_at].sort() : times)[0] ?? latest;
  const isClosed = (entry.state ?? (closedAt ? 'closed' : known?.state)) === 'closed';
  if (!isClosed) {
    if (closedAt) throw badEntry('it is open but has "closed_at"', 'Remove one of the two.');
    const reason = entry.state_reason ?? null;
    return {
      state: 'open',
      state_reason: reason,
      created_at: earliest,
      updated_at: latest,
      closed_at: null,
      closed_by: null,
    };
  }
  return {
    state: 'closed',
    state_reason: entry.state_reason ?? (known?.state === 'closed' ? known.state_reason : 'completed'),
    created_at: earliest,
    updated_at: latest,
    closed_at: closedAt ?? known?.closed_at ?? latest,
    closed_by: entry.closed_by ? ensureUser(state, entry.closed_by).login : (known?.closed_by ?? DEFAULT_LOGIN),
  };
}
