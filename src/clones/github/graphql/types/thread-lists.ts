import type * as Schema from '@octokit/graphql-schema';
import { sameName } from '../../api/fields.js';
import type { Context, Db } from '../../context.js';
import { type Issue, listKey, type StateFilter, THREAD_RANKS } from '../../issues/collections.js';
import { involves, mentions } from '../../issues/mentions.js';
import { isPull, type Thread } from '../../issues/threads.js';
import { findMilestoneTitled } from '../../milestones/milestones.js';
import type { Pull } from '../../pulls/collection.js';
import type { Repo } from '../../repos/collections.js';
import { type Listing, ordered } from '../engine/connections.js';

type Test<Row> = (row: Row) => boolean;
type Order = Schema.IssueOrder | Schema.PullRequestOrder | null | undefined;

const RANKS = {
  CREATED_AT: THREAD_RANKS.created,
  UPDATED_AT: THREAD_RANKS.updated,
  COMMENTS: (thread: Thread): number => thread.comments,
};

export function stateOf(thread: Thread): 'OPEN' | 'CLOSED' | 'MERGED' {
  if (thread.state === 'open') return 'OPEN';
  return isPull(thread) && thread.merged ? 'MERGED' : 'CLOSED';
}

export function sortThreads<Row extends Thread>(threads: Row[], orderBy: Order): Listing<Row> {
  return ordered(threads, RANKS[orderBy?.field ?? 'CREATED_AT'], orderBy?.direction);
}

/** Unlike REST, which wants every label, GraphQL lists what has any of them. */
function labelTests(...lists: (string[] | null | undefined)[]): Test<Thread>[] {
  return lists.flatMap((names) =>
    names?.length ? (thread: Thread) => thread.labels.some((label) => names.some((name) => sameName(name, label))) : [],
  );
}

function stateTests(...lists: (string[] | null | undefined)[]): Test<Thread>[] {
  return lists.flatMap((states) => (states?.length ? (thread: Thread) => states.includes(stateOf(thread)) : []));
}

/** `*` stands for any value, and null for none. */
function valueTests(wanted: string | null | undefined, valuesOf: (issue: Issue) => unknown[]): Test<Issue>[] {
  if (wanted === null) return [(issue) => !valuesOf(issue).some(Boolean)];
  if (!wanted) return [];
  const isWanted = (value: unknown): boolean => Boolean(value) && (wanted === '*' || sameName(String(value), wanted));
  return [(issue) => valuesOf(issue).some(isWanted)];
}

function filterTests({ db, actor }: Context, filters: Schema.IssueFilters): Test<Issue>[] {
  const { assignee, createdBy, mentioned, milestone, milestoneNumber, since, type, viewerSubscribed } = filters;
  const milestoneOf = (issue: Issue): ReturnType<typeof findMilestoneTitled> =>
    findMilestoneTitled(db, issue.repo, issue.milestone ?? '');
  const tests = [
    ...labelTests(filters.labels),
    ...stateTests(filters.states),
    ...valueTests(assignee, (issue) => issue.assignees),
    ...valueTests(createdBy ?? undefined, (issue) => [issue.user]),
    ...valueTests(milestone, (issue) => [milestoneOf(issue)?.id]),
    ...valueTests(milestoneNumber, (issue) => [milestoneOf(issue)?.number]),
    ...valueTests(type ?? undefined, (issue) => [issue.type]),
  ];
  if (mentioned) tests.push((issue) => mentions(db, issue, mentioned));
  if (since) tests.push((issue) => issue.updated_at >= since);
  if (viewerSubscribed) tests.push((issue) => involves(db, issue, actor.login ?? ''));
  return tests;
}

function issueTests({ labels, filterBy }: Schema.RepositoryIssuesArgs, context: Context): Test<Issue>[] {
  return [...labelTests(labels), ...filterTests(context, filterBy ?? {})];
}

function passing<Row>(rows: Row[], tests: Test<Row>[]): Row[] {
  return rows.filter((row) => tests.every((test) => test(row)));
}

export function listIssues(threads: Thread[], args: Schema.RepositoryIssuesArgs, context: Context): Listing<Issue> {
  const issues = threads.filter((thread): thread is Issue => !isPull(thread));
  return sortThreads(passing(issues, [...stateTests(args.states), ...issueTests(args, context)]), args.orderBy);
}

export function listPulls(pulls: Pull[], args: Schema.RepositoryPullRequestsArgs): Listing<Pull> {
  const { states, labels, headRefName, baseRefName } = args;
  const tests: Test<Pull>[] = [...stateTests(states), ...labelTests(labels)];
  if (headRefName) tests.push((pull) => pull.head === headRefName);
  if (baseRefName) tests.push((pull) => pull.base === baseRefName);
  return sortThreads(passing(pulls, tests), args.orderBy);
}

export function pullsOf(db: Db, repo: string): Pull[] {
  return db.pulls.by('created', listKey(repo, 'all')).slice();
}

/** The commonest query of all, so it pages straight from an index where it can. */
export function listRepoIssues(repo: Repo, args: Schema.RepositoryIssuesArgs, context: Context): Listing<Issue> {
  const states = new Set(args.states);
  const state = states.size === 1 ? (args.states?.[0]?.toLowerCase() as StateFilter) : 'all';
  const { field = 'CREATED_AT', direction = 'ASC' } = args.orderBy ?? {};
  const index = field === 'UPDATED_AT' ? 'updated' : 'created';
  const rising = context.db.issues.by(index, listKey(repo.has_issues ? repo.full_name : '', state));
  const sorted = direction === 'ASC' ? rising : rising.reversed();
  const tests = issueTests(args, context);
  const rows = tests.length === 0 ? sorted : passing(sorted.slice(), tests);
  if (field === 'COMMENTS') return sortThreads(rows.slice(), args.orderBy);
  return { rows, order: { rankOf: THREAD_RANKS[index], direction } };
}
