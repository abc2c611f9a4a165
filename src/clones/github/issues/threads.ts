import type { Table } from '../../../world/store/table.js';
import { callerOf } from '../accounts/accounts.js';
import { found, refusal } from '../api/errors.js';
import { reference } from '../api/fields.js';
import type { IssueAddress } from '../api/inputs.js';
import type { Acting, Db, State } from '../context.js';
import type { Pull } from '../pulls/collection.js';
import { readRepo, requireUnarchived } from '../repos/access.js';
import type { Repo } from '../repos/collections.js';
import { type Issue, type IssueEvent, listKey, type StateFilter, type ThreadFields } from './collections.js';

/** An issue or a pull request. GitHub's issue endpoints take either. */
export type Thread = Issue | Pull;

export function isPull(thread: Thread): thread is Pull {
  return 'merged' in thread;
}

export function findThread(db: Db, repo: string, number: number): Thread | undefined {
  const key = reference(repo, number);
  return db.issues.by('number', key).first() ?? db.pulls.by('number', key).first();
}

/** The thread that a comment or an event is on. */
export function threadOf(db: Db, row: { repo: string; issue_number: number }): Thread {
  return found(findThread(db, row.repo, row.issue_number));
}

/** A repository's issues, then its pull requests. */
export function threadsOf(db: Db, repo: string, state: StateFilter = 'all'): Thread[] {
  const key = listKey(repo, state);
  return [...db.issues.by('created', key).slice(), ...db.pulls.by('created', key).slice()];
}

export function requireIssuesEnabled(repo: Repo): void {
  if (!repo.has_issues) throw refusal(410, 'Issues are disabled for this repo');
}

export function readThread(acting: Acting, address: IssueAddress): { repo: Repo; thread: Thread } {
  const repo = readRepo(acting, address);
  const thread = found(findThread(acting.db, repo.full_name, address.issue_number));
  if (!isPull(thread)) requireIssuesEnabled(repo);
  return { repo, thread };
}

/** The thread at an address, for a change. What role the change needs is for the caller to check. */
export function writeThread(acting: Acting, address: IssueAddress): { repo: Repo; thread: Thread } {
  callerOf(acting);
  const opened = readThread(acting, address);
  requireUnarchived(opened.repo);
  return opened;
}

/** Changes the latest version of a thread. `updated_at` is left to the caller. */
export function saveThread<Row extends Thread>(db: Db, thread: Row, changes: Partial<ThreadFields>): Row {
  const table = (isPull(thread) ? db.pulls : db.issues) as unknown as Table<ThreadFields>;
  return table.update(thread, changes) as Row;
}

/** Changes a thread, and marks it as updated now. */
export function touch<Row extends Thread>(state: State, thread: Row, changes: Partial<ThreadFields> = {}): Row {
  return saveThread(state.db, thread, { ...changes, updated_at: state.clock.iso() });
}

/** The sequence of a repository's issue and pull request numbers. */
export function numberSequence(repo: Repo): string {
  return `thread of ${repo.id}`;
}

/** The fields of a new thread by the caller, with the next number. It is not yet stored. */
export function blankThread(
  acting: Acting,
  repo: Repo,
  given: { title: string; body?: string | null; id?: number; number?: number },
): ThreadFields {
  const now = acting.clock.iso();
  return {
    id: given.id ?? acting.ids.next('thread', 2_000_001),
    repo: repo.full_name,
    number: given.number ?? acting.ids.next(numberSequence(repo)),
    title: given.title,
    body: given.body ?? '',
    state: 'open',
    state_reason: null,
    user: callerOf(acting),
    labels: [],
    assignees: [],
    milestone: null,
    locked: false,
    active_lock_reason: null,
    comments: 0,
    created_at: now,
    updated_at: now,
    closed_at: null,
    closed_by: null,
  };
}

export type EventDetails = Partial<Pick<IssueEvent, 'subject' | 'previous' | 'commit_id'>>;

/** Adds to a thread's events and timeline. */
export function recordEvent(acting: Acting, thread: ThreadFields, event: string, details: EventDetails = {}): void {
  acting.db.issue_events.insert({
    id: acting.ids.next('issue event', 9_000_001),
    repo: thread.repo,
    issue_number: thread.number,
    event,
    actor: callerOf(acting),
    created_at: acting.clock.iso(),
    commit_id: details.commit_id ?? null,
    subject: details.subject ?? null,
    previous: details.previous ?? null,
  });
}
