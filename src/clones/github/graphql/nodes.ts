import { Gap } from '../../../world/exchange.js';
import { findAccount } from '../accounts/accounts.js';
import type { Account } from '../accounts/collections.js';
import { nodeId } from '../api/wire.js';
import { objectsOf, readRef } from '../code/repository.js';
import type { Context, Db } from '../context.js';
import { threadPage } from '../issues/present.js';
import { isPull, type Thread } from '../issues/threads.js';
import { ISSUE_TYPES } from '../issues/types.js';
import { canSeeTeam } from '../orgs/access.js';
import type { Pull } from '../pulls/collection.js';
import type { Review, ReviewComment } from '../pulls/review-collections.js';
import { canSeeRelease, releaseOf } from '../releases/releases.js';
import { can, repoOf } from '../repos/access.js';
import type { Repo } from '../repos/collections.js';
import { resolved } from './engine/errors.js';
import { type Typed, typed } from './engine/fields.js';

/** A git object or a ref, with the repository that it was reached through. */
export interface GitSource {
  repo: Repo;
  sha: string;
}

export interface RefSource extends GitSource {
  /** `refs/heads/main` */
  name: string;
}

const OBJECT_TYPES = { commit: 'Commit', tree: 'Tree', blob: 'Blob', tag: 'Tag' };

export function gitObject(db: Db, repo: Repo, sha: string | null | undefined): Typed<GitSource> | undefined {
  const type = sha && objectsOf(db, repo).typeOf(sha);
  return sha && type ? typed(OBJECT_TYPES[type], { repo, sha }) : undefined;
}

export function refNamed(db: Db, repo: Repo | undefined, name: string): RefSource | undefined {
  const sha = repo && readRef(db, repo, name);
  return repo && sha ? { repo, name, sha } : undefined;
}

export function pullCommit(db: Db, pull: Pull, sha: string): object {
  return {
    __typename: 'PullRequestCommit',
    id: nodeId('PullRequestCommit', `${pull.id}:${sha}`),
    commit: { repo: repoOf(db, pull), sha },
    pullRequest: pull,
    url: `${threadPage(pull)}/commits/${sha}`,
  };
}

export function accountNamed(db: Db, login: string | null | undefined): Typed<Account> | undefined {
  const account = login ? findAccount(db, login) : undefined;
  return account && typed(account.type, account);
}

export function typedThread(thread: Thread): Typed<Thread> {
  return typed(isPull(thread) ? 'PullRequest' : 'Issue', thread);
}

export function ifReadable(context: Context, repo: Repo | undefined): Repo | undefined {
  return repo && can(context, repo, 'read') ? repo : undefined;
}

export function isReadable(context: Context, row: { repo: string }): boolean {
  return can(context, repoOf(context.db, row), 'read');
}

/** What is pending shows only to its author. */
export function isShown({ actor }: Context, row: Review | ReviewComment): boolean {
  return row.user === actor.login || ('pending' in row ? !row.pending : row.state !== 'PENDING');
}

/** Finds a record by its id, if the caller may see its repository. */
function inRepo<Row extends { repo: string }>(
  tableOf: (db: Db) => { get(id: number): Row | undefined },
  isVisible: (context: Context, row: Row) => boolean = () => true,
): (context: Context, key: string) => Row | undefined {
  return (context, key) => {
    const row = tableOf(context.db).get(Number(key));
    return row && isReadable(context, row) && isVisible(context, row) ? row : undefined;
  };
}

/** The key of what belongs to git is the repository's id, a colon and a name. */
function inGit<Found>(
  find: (db: Db, repo: Repo, name: string) => Found | undefined,
): (context: Context, key: string) => Found | undefined {
  return (context, key) => {
    const [id, name = ''] = key.split(':');
    const repo = ifReadable(context, context.db.repos.get(Number(id)));
    return repo && find(context.db, repo, name);
  };
}

const FINDERS = {
  User: ({ db }: Context, key: string) => db.users.get(Number(key)),
  Bot: ({ db }: Context, key: string) => db.users.get(Number(key)),
  Organization: ({ db }: Context, key: string) => db.orgs.get(Number(key)),
  Team(context: Context, key: string) {
    const team = context.db.teams.get(Number(key));
    return team && canSeeTeam(context, team) ? team : undefined;
  },
  Repository: (context: Context, key: string) => ifReadable(context, context.db.repos.get(Number(key))),
  Issue: inRepo((db) => db.issues),
  IssueType: (_: Context, key: string) => ISSUE_TYPES.find(({ id }) => id === Number(key)),
  IssueComment: inRepo((db) => db.comments),
  Label: inRepo((db) => db.labels),
  Milestone: inRepo((db) => db.milestones),
  Reaction: inRepo((db) => db.reactions),
  PullRequest: inRepo((db) => db.pulls),
  PullRequestReview: inRepo<Review>((db) => db.reviews, isShown),
  PullRequestReviewComment: inRepo<ReviewComment>((db) => db.review_comments, isShown),
  PullRequestReviewThread: inRepo<ReviewComment>((db) => db.review_comments, isShown),
  Ref: inGit(refNamed),
  Commit: inGit(gitObject),
  Tree: inGit(gitObject),
  Blob: inGit(gitObject),
  Tag: inGit(gitObject),
  StatusContext: inRepo((db) => db.statuses),
  CheckRun: inRepo((db) => db.check_runs),
  CheckSuite: inRepo((db) => db.check_suites),
  Workflow: inRepo((db) => db.workflows),
  WorkflowRun: inRepo((db) => db.workflow_runs),
  Release(context: Context, key: string) {
    const release = inRepo((db) => db.releases)(context, key);
    return release && canSeeRelease(context, release) ? release : undefined;
  },
  ReleaseAsset(context: Context, key: string) {
    const asset = inRepo((db) => db.release_assets)(context, key);
    return asset && canSeeRelease(context, releaseOf(context.db, asset)) ? asset : undefined;
  },
};

type NodeType = keyof typeof FINDERS;
type NodeRow<Type extends NodeType> = Typed<NonNullable<ReturnType<(typeof FINDERS)[Type]>>>;

/** The record with a global id, which must be of one of `types` when any is given. */
export function nodeWithId<Type extends NodeType>(context: Context, id: string, ...types: Type[]): NodeRow<Type> {
  const [, length, rest = ''] = /^0(\d+):(.*)$/s.exec(Buffer.from(id, 'base64').toString()) ?? [];
  const [type, key] = [rest.slice(0, Number(length)) as Type, rest.slice(Number(length))];
  const isWanted = length !== undefined && nodeId(type, key) === id && (types.length === 0 || types.includes(type));
  if (isWanted && !Object.hasOwn(FINDERS, type)) throw new Gap(`finding a ${type} by its node id`);
  const row = isWanted ? FINDERS[type](context, key) : undefined;
  return typed(type, resolved(row, `a node with the global id of '${id}'`)) as NodeRow<Type>;
}
