import { callerOf } from '../accounts/accounts.js';
import { presentUser } from '../accounts/present.js';
import { checkLength, validationFailed } from '../api/errors.js';
import { sameName } from '../api/fields.js';
import { nodeId, repoUrl, type Schemas } from '../api/wire.js';
import { checkRunResults } from '../ci/checks.js';
import type { Acting, Db } from '../context.js';
import { emit } from '../hooks/emit.js';
import type { Repo } from '../repos/collections.js';
import type { Protection, Status } from './collections.js';
import { presentCommit } from './present.js';
import { objectsOf } from './repository.js';

const LONGEST_DESCRIPTION = 140;
const MOST_PER_CONTEXT = 1000;

export interface CheckResult {
  name: string;
  outcome: 'success' | 'pending' | 'failure';
}

/** The latest word of everything that reports on a commit. Protection and `mergeable_state` read only this. */
export function checkResultsOf(db: Db, repo: Repo, sha: string): CheckResult[] {
  const statuses = latestStatuses(db, repo, sha).map(({ context, state }) => ({
    name: context,
    outcome: state === 'error' ? 'failure' : state,
  }));
  return [...statuses, ...checkRunResults(db, repo, sha)];
}

/** GitHub's sentence about the required checks that have not passed on a commit, if there are any. */
export function unmetChecks(db: Db, repo: Repo, sha: string | undefined, protection: Protection): string[] {
  const required = protection.required_status_checks?.contexts ?? [];
  const results = sha ? checkResultsOf(db, repo, sha) : [];
  const unmet = required.flatMap((name) => {
    const outcomes = results.filter((result) => sameName(result.name, name)).map(({ outcome }) => outcome);
    if (outcomes.length === 0) return { name, word: 'expected' };
    if (outcomes.includes('failure')) return { name, word: 'failing' };
    return outcomes.includes('pending') ? { name, word: 'pending' } : [];
  });
  const [first] = unmet;
  if (!first) return [];
  if (unmet.length === 1) return [`Required status check "${first.name}" is ${first.word}.`];
  const state = unmet.every(({ word }) => word === first.word) ? `are ${first.word}` : 'have not succeeded';
  return [`${unmet.length} of ${required.length} required status checks ${state}.`];
}

/** Newest first. */
export function statusesOf(db: Db, repo: Repo, sha: string): Status[] {
  return db.statuses
    .by('sha', sha)
    .reversed()
    .filter((status) => status.repo === repo.full_name);
}

/** The newest for each context. */
export function latestStatuses(db: Db, repo: Repo, sha: string): Status[] {
  const oldestFirst = statusesOf(db, repo, sha).reverse();
  return [...new Map(oldestFirst.map((status) => [status.context.toLowerCase(), status])).values()];
}

export interface StatusDraft {
  state: Status['state'];
  context: string;
  description?: string | null;
  target_url?: string | null;
}

export function createStatus(acting: Acting, repo: Repo, sha: string, draft: StatusDraft): Status {
  const { db, ids, clock } = acting;
  checkLength('Status', 'description', draft.description ?? '', LONGEST_DESCRIPTION);
  if (draft.target_url && !/^https?:\/\//i.test(draft.target_url)) {
    const message = 'target_url must use http(s) scheme';
    throw validationFailed({ resource: 'Status', code: 'custom', field: 'target_url', message });
  }
  if (statusesOf(db, repo, sha).filter(({ context }) => sameName(context, draft.context)).length >= MOST_PER_CONTEXT) {
    throw validationFailed('This SHA and context has reached the maximum number of statuses.');
  }
  const status = db.statuses.insert({
    id: ids.next('status', 30_000_001),
    repo: repo.full_name,
    sha,
    state: draft.state,
    context: draft.context,
    description: draft.description ?? '',
    target_url: draft.target_url || null,
    creator: callerOf(acting),
    created_at: clock.iso(),
  });
  emit(acting, repo.full_name, 'status', () => {
    const { url: _, node_id: __, creator: ___, ...shown } = presentStatus(acting, status);
    const branches = db.branches.by('repo', repo.full_name).filter((branch) => branch.sha === sha);
    return {
      ...shown,
      sha,
      name: repo.full_name,
      commit: presentCommit(acting, repo, objectsOf(db, repo).commit(sha)),
      branches: branches.map(({ name }) => ({ name, commit: { sha } })),
    };
  });
  return status;
}

export function presentStatus(acting: Acting, status: Status): Schemas['status'] {
  const creator = presentUser(acting, status.creator);
  return {
    url: `${repoUrl(acting, status.repo)}/statuses/${status.sha}`,
    avatar_url: creator.avatar_url,
    id: status.id,
    node_id: nodeId('StatusContext', status.id),
    state: status.state,
    description: status.description || null,
    target_url: status.target_url,
    context: status.context,
    created_at: status.created_at,
    updated_at: status.created_at,
    creator,
  };
}
