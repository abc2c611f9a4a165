import { findUser } from '../accounts/accounts.js';
import { presentUser } from '../accounts/present.js';
import { validationFailed } from '../api/errors.js';
import { reference } from '../api/fields.js';
import type { Acting, Db } from '../context.js';
import { ensureLabel, type LabelDraft, presentLabelNamed } from '../labels/labels.js';
import { findMilestone, presentMilestoneTitled } from '../milestones/milestones.js';
import { repoOf, roleOf } from '../repos/access.js';
import type { Repo } from '../repos/collections.js';
import { announce } from './announce.js';
import type { ThreadFields } from './collections.js';
import { recordEvent, type Thread, touch } from './threads.js';

export const MOST_ASSIGNEES = 10;
const MOST_LABELS = 100;

/** A thread's labels, assignees and milestone as a caller gives them. Each that is given replaces what was there. */
export interface Triage {
  labels?: (string | LabelDraft)[];
  assignees?: string[];
  /** The milestone's number. */
  milestone?: number | string | null;
}

type Triaged = Pick<ThreadFields, 'labels' | 'assignees' | 'milestone'>;

/** The login as it is stored, if that user has a role in the repository or has taken part in the thread. */
export function assignable(db: Db, repo: Repo, name: string, thread?: ThreadFields): string | undefined {
  const login = findUser(db, name)?.login;
  if (login === undefined || roleOf(db, repo, login)) return login;
  if (!thread) return undefined;
  const hasCommented = db.comments
    .by('issue', reference(thread.repo, thread.number))
    .some(({ user }) => user === login);
  return hasCommented || thread.user === login || thread.assignees.includes(login) ? login : undefined;
}

/** Turns what was given into stored values. It creates the labels that are new, and refuses what GitHub would. */
export function resolveTriage(acting: Acting, repo: Repo, given: Triage, thread?: ThreadFields): Partial<Triaged> {
  const resolved: Partial<Triaged> = {};
  if (given.assignees) resolved.assignees = resolveAssignees(acting.db, repo, given.assignees, thread);
  if (given.milestone !== undefined) resolved.milestone = resolveMilestone(acting.db, repo, given.milestone);
  if (given.labels) {
    resolved.labels = [...new Set(given.labels.map((label) => ensureLabel(acting, repo, label).name))];
    if (resolved.labels.length > MOST_LABELS) throw tooMany('labels', MOST_LABELS);
  }
  return resolved;
}

function resolveAssignees(db: Db, repo: Repo, names: string[], thread?: ThreadFields): string[] {
  const logins = names.map((value) => {
    const login = assignable(db, repo, value, thread);
    if (!login) throw validationFailed({ value, resource: 'Issue', field: 'assignees', code: 'invalid' });
    return login;
  });
  const distinct = [...new Set(logins)];
  if (distinct.length > MOST_ASSIGNEES) throw tooMany('assignees', MOST_ASSIGNEES);
  return distinct;
}

function resolveMilestone(db: Db, repo: Repo, value: number | string | null): string | null {
  if (value === null || value === '') return null;
  const milestone = findMilestone(db, repo.full_name, Number(value));
  if (!milestone) throw validationFailed({ value, resource: 'Issue', field: 'milestone', code: 'invalid' });
  return milestone.title;
}

function tooMany(field: string, most: number): Error {
  const message = `Issues cannot have more than ${most} ${field}`;
  return validationFailed({ resource: 'Issue', field, code: 'invalid', message });
}

/** Sets a thread's labels, assignees or milestone. Giving what it already has changes nothing. */
export function triage<Row extends Thread>(acting: Acting, thread: Row, given: Triage): Row {
  const resolved = resolveTriage(acting, repoOf(acting.db, thread), given, thread);
  if (differences(thread, { ...thread, ...resolved }).length === 0) return thread;
  const changed = touch(acting, thread, resolved);
  applyTriage(acting, thread, changed);
  return changed;
}

/** Records the event and sends the webhook for each label, assignee and milestone that came or went. */
export function applyTriage(acting: Acting, before: Triaged, after: Thread): void {
  for (const { event, field, subject } of differences(before, after)) {
    recordEvent(acting, after, event, { subject });
    announce(acting, after, event, () => {
      if (field === 'labels') return { label: presentLabelNamed(acting, after.repo, subject) };
      if (field === 'assignees') return { assignee: presentUser(acting, subject) };
      return { milestone: presentMilestoneTitled(acting, after.repo, subject) };
    });
  }
}

const EVENTS = [
  { field: 'labels', came: 'labeled', went: 'unlabeled' },
  { field: 'assignees', came: 'assigned', went: 'unassigned' },
  { field: 'milestone', came: 'milestoned', went: 'demilestoned' },
] as const;

interface Difference {
  event: string;
  field: keyof Triaged;
  subject: string;
}

function differences(before: Triaged, after: Triaged): Difference[] {
  const all: Difference[] = [];
  for (const { field, came, went } of EVENTS) {
    const had = listOf(before[field]);
    const has = listOf(after[field]);
    for (const subject of had) if (!has.includes(subject)) all.push({ event: went, field, subject });
    for (const subject of has) if (!had.includes(subject)) all.push({ event: came, field, subject });
  }
  return all;
}

function listOf(value: string[] | string | null): string[] {
  return typeof value === 'string' ? [value] : (value ?? []);
}
