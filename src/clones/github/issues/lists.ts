import * as z from 'zod';
import type { Reply } from '../../../world/exchange.js';
import type { Sequence } from '../../../world/store/bucket.js';
import { callerOf, findOrg, findUser } from '../accounts/accounts.js';
import { found, validationFailed } from '../api/errors.js';
import { sameName } from '../api/fields.js';
import type { Shape } from '../api/inputs.js';
import { direction, repoInput, timestamp } from '../api/inputs.js';
import { serialisedList, serialisedReply } from '../api/json-cache.js';
import { PAGING_RENAME, type PageInput, paged, pageOf, paging, sortedBy } from '../api/paging.js';
import { type Context, type Db, type GitHubOperation, operation } from '../context.js';
import { findMilestone } from '../milestones/milestones.js';
import { can, readRepo, repoOf, roleOf } from '../repos/access.js';
import type { Repo } from '../repos/collections.js';
import { presentRepo } from '../repos/present.js';
import { listKey, type StateFilter, THREAD_RANKS } from './collections.js';
import { involves, mentions } from './mentions.js';
import { mergedRows } from './merged-rows.js';
import { issueSerialiser, presentIssue } from './present.js';
import { isPull, type Thread, threadsOf } from './threads.js';

type Test = (thread: Thread) => boolean;

interface Listing extends PageInput {
  state: StateFilter;
  labels?: string | string[];
  sort: 'created' | 'updated' | 'comments';
  direction: 'asc' | 'desc';
  since?: string;
  type?: string;
}

interface RepoListing extends Listing {
  milestone?: string | number;
  assignee?: string;
  creator?: string;
  mentioned?: string;
}

function listing(): Shape<Listing> {
  return {
    state: z.enum(['open', 'closed', 'all']).default('open'),
    labels: z
      .union([z.string(), z.array(z.string())])
      .optional()
      .describe('Label names, separated by commas'),
    sort: z.enum(['created', 'updated', 'comments']).default('created'),
    direction: direction('desc'),
    since: timestamp().optional(),
    type: z.string().optional(),
    ...paging(),
  };
}

/** A filter that also takes `*` for any value and `none` for no value. */
function hasValue(wanted: string, valuesOf: (thread: Thread) => (string | null)[], resolve: () => string): Test {
  if (wanted === '*') return (thread) => valuesOf(thread).some(Boolean);
  if (wanted === 'none') return (thread) => !valuesOf(thread).some(Boolean);
  const name = resolve();
  return (thread) => valuesOf(thread).some((value) => value !== null && sameName(value, name));
}

function commonTests({ labels = [], since, type }: Listing): Test[] {
  const names = (typeof labels === 'string' ? labels.split(',') : labels).map((name) => name.trim()).filter(Boolean);
  const tests = names.map(
    (name): Test =>
      (thread) =>
        thread.labels.some((label) => sameName(label, name)),
  );
  if (since) tests.push((thread) => thread.updated_at >= since);
  const typeOf = (thread: Thread): (string | null)[] => (isPull(thread) ? [] : [thread.type]);
  if (type) tests.push(hasValue(type, typeOf, () => type));
  return tests;
}

function repoTests(db: Db, repo: Repo, { milestone, assignee, creator, mentioned }: RepoListing): Test[] {
  const valid = (field: string, value: unknown, stored: string | undefined): string => {
    if (stored === undefined) throw validationFailed({ value, resource: 'Issue', field, code: 'invalid' });
    return stored;
  };
  const tests: Test[] = [];
  if (milestone) {
    const title = (): string =>
      valid('milestone', milestone, findMilestone(db, repo.full_name, Number(milestone))?.title);
    tests.push(hasValue(String(milestone), (thread) => [thread.milestone], title));
  }
  if (assignee) {
    const login = (): string => valid('assignee', assignee, findUser(db, assignee)?.login);
    tests.push(hasValue(assignee, (thread) => thread.assignees, login));
  }
  if (creator) tests.push((thread) => sameName(thread.user, creator));
  if (mentioned) tests.push((thread) => mentions(db, thread, mentioned));
  return tests;
}

function listRepo(db: Db, repo: Repo, input: RepoListing): Sequence<Thread> {
  const { sort, direction } = input;
  const index = sort === 'comments' ? 'created' : sort;
  const order = sort === 'comments' ? 'asc' : direction;
  const key = listKey(repo.full_name, input.state);
  const [issues, pulls] = [db.issues.by(index, key), db.pulls.by(index, key)];
  const all = mergedRows<Thread>(
    repo.has_issues ? (order === 'asc' ? issues : issues.reversed()) : [],
    order === 'asc' ? pulls : pulls.reversed(),
    THREAD_RANKS[index],
    order,
  );
  const tests = [...commonTests(input), ...repoTests(db, repo, input)];
  const matching = tests.length === 0 ? all : all.slice().filter((thread) => tests.every((test) => test(thread)));
  return sort === 'comments' ? sortedBy(matching.slice(), (thread) => thread.comments, direction) : matching;
}

const TOOL_SORTS = { CREATED_AT: 'created', UPDATED_AT: 'updated', COMMENTS: 'comments' } as const;

function anyCase<Value>(schema: z.ZodType<Value>): z.ZodType<Value> {
  return z.preprocess((value) => (typeof value === 'string' ? value.toLowerCase() : value), schema);
}

function requireLowerCase({ parameters }: Context, input: Listing): void {
  for (const field of ['state', 'direction'] as const) {
    const value = parameters[field] ?? input[field];
    if (value !== input[field]) throw validationFailed({ value, resource: 'Issue', field, code: 'invalid' });
  }
}

const FILTERS = ['assigned', 'created', 'mentioned', 'subscribed', 'repos', 'all'] as const;

interface OwnListing extends Listing {
  filter: (typeof FILTERS)[number];
}

/** The threads in some repositories that concern the caller. */
function listOwn(context: Context, input: OwnListing, isIncluded: (repo: Repo, login: string) => unknown): Reply {
  const { db } = context;
  const login = callerOf(context);
  const inOwnRepo: Test = (thread) => roleOf(db, repoOf(db, thread), login) !== undefined;
  const filters: Record<OwnListing['filter'], Test> = {
    assigned: (thread) => thread.assignees.includes(login),
    created: (thread) => thread.user === login,
    mentioned: (thread) => mentions(db, thread, login),
    subscribed: (thread) => involves(db, thread, login),
    repos: inOwnRepo,
    all: (thread) => inOwnRepo(thread) || involves(db, thread, login),
  };
  const tests = [filters[input.filter], ...commonTests(input)];
  const threads = db.repos
    .all()
    .filter((repo) => can(context, repo, 'read') && isIncluded(repo, login))
    .flatMap((repo) => threadsOf(db, repo.full_name, input.state).filter((thread) => repo.has_issues || isPull(thread)))
    .filter((thread) => tests.every((test) => test(thread)));
  const rankOf = input.sort === 'comments' ? (thread: Thread): number => thread.comments : THREAD_RANKS[input.sort];
  return paged(context, input, sortedBy<Thread>(threads, rankOf, input.direction), (thread) => ({
    ...presentIssue(context, thread),
    repository: presentRepo(context, repoOf(db, thread)),
  }));
}

export const issueListOperations: GitHubOperation[] = [
  operation({
    name: 'issues/list-for-repo',
    summary: "List a repository's issues and pull requests",
    route: 'GET /repos/{owner}/{repo}/issues',
    tool: { name: 'list_issues', rename: PAGING_RENAME },
    input: () =>
      repoInput({
        ...listing(),
        state: anyCase(z.enum(['open', 'closed', 'all'])).default('open'),
        direction: anyCase(z.enum(['asc', 'desc'])).default('desc'),
        orderBy: z.enum(['CREATED_AT', 'UPDATED_AT', 'COMMENTS']).optional().describe('Another way to give `sort`'),
        milestone: z.union([z.string(), z.number()]).optional(),
        assignee: z.string().optional(),
        creator: z.string().optional(),
        mentioned: z.string().optional(),
      }),
    unsupported: ['issue_field_values', 'after', 'before'],
    handle(input, context) {
      // GitHub's MCP tool spells these three in capitals, and its REST API does not.
      if (context.request.mcp) input.sort = input.orderBy ? TOOL_SORTS[input.orderBy] : input.sort;
      else requireLowerCase(context, input);
      const { rows, headers } = pageOf(context, input, listRepo(context.db, readRepo(context, input), input));
      const reply = serialisedReply(serialisedList(rows.map(issueSerialiser(context))));
      Object.assign(reply.headers, headers);
      return reply;
    },
  }),
  operation({
    name: 'issues/list',
    summary: "List the caller's issues in every repository",
    route: 'GET /issues',
    tool: 'minor',
    input: () => z.object({ ...listing(), filter: z.enum(FILTERS).default('assigned') }),
    unsupported: ['collab', 'orgs', 'owned', 'pulls'],
    handle: (input, context) => listOwn(context, input, () => true),
  }),
  operation({
    name: 'issues/list-for-authenticated-user',
    summary: "List the caller's issues in the repositories that they own or belong to",
    route: 'GET /user/issues',
    tool: 'minor',
    input: () => z.object({ ...listing(), filter: z.enum(FILTERS).default('assigned') }),
    handle: (input, context) => listOwn(context, input, (repo, login) => roleOf(context.db, repo, login)),
  }),
  operation({
    name: 'issues/list-for-org',
    summary: "List the caller's issues in an organization",
    route: 'GET /orgs/{org}/issues',
    tool: 'minor',
    input: () => z.object({ org: z.string(), ...listing(), filter: z.enum(FILTERS).default('assigned') }),
    handle(input, context) {
      const org = found(findOrg(context.db, input.org));
      return listOwn(context, input, (repo) => repo.owner === org.login);
    },
  }),
];
