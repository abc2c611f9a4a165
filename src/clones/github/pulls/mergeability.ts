import type { Protection } from '../code/collections.js';
import { isInTeams } from '../code/protection-rules.js';
import { checkResultsOf, unmetChecks } from '../code/statuses.js';
import type { Db } from '../context.js';
import { atLeast, repoOf, roleOf } from '../repos/access.js';
import { type Owners, ownersOfChanges } from './code-owners.js';
import type { Pull } from './collection.js';
import { isBehind, trialMergeOf } from './comparison.js';
import { reviewCommentsOf, standingReviews } from './reviews.js';

export type MergeableState = 'clean' | 'unstable' | 'blocked' | 'behind' | 'dirty' | 'draft' | 'unknown';

/** The same for every caller, also one who could bypass the protection. */
export function mergeableStateOf(db: Db, pull: Pull): MergeableState {
  if (pull.state !== 'open') return 'unknown';
  if (!trialMergeOf(db, pull)) return 'dirty';
  if (pull.draft) return 'draft';
  const protection = db.branch_protections.get(pull.repo, pull.base);
  if (protection && isOutOfDate(db, pull, protection)) return 'behind';
  if (protection && (protection.lock_branch || unmetRequirements(db, pull, protection).length > 0)) return 'blocked';
  const results = checkResultsOf(db, repoOf(db, pull), pull.head_sha);
  return results.every(({ outcome }) => outcome === 'success') ? 'clean' : 'unstable';
}

/** What a pull request still lacks under a protection, in GitHub's sentences. */
export function unmetRequirements(db: Db, pull: Pull, protection: Protection): string[] {
  // Checks that ran on an old base do not count where the branch must be up to date.
  const checked = isOutOfDate(db, pull, protection) ? undefined : pull.head_sha;
  const unmet = [...unmetReviews(db, pull, protection), ...unmetChecks(db, repoOf(db, pull), checked, protection)];
  const hasOpenThread = (): boolean =>
    reviewCommentsOf(db, pull).some((comment) => !comment.pending && !comment.in_reply_to_id && !comment.resolved);
  if (protection.required_conversation_resolution && hasOpenThread()) unmet.push('All comments must be resolved.');
  return unmet;
}

export function unmetReviews(db: Db, pull: Pull, { required_pull_request_reviews: rules }: Protection): string[] {
  if (!rules) return [];
  const repo = repoOf(db, pull);
  const counted = standingReviews(db, pull).filter(({ user }) => atLeast(roleOf(db, repo, user), 'write'));
  const approvals = counted.filter(({ state }) => state === 'APPROVED');
  const objections = counted.length - approvals.length;
  if (objections > 0) {
    return [`${objections} review${objections === 1 ? '' : 's'} requesting changes by reviewers with write access.`];
  }
  const needed = rules.required_approving_review_count;
  if (approvals.length < needed) {
    const reviews = needed === 1 ? 'review is' : 'reviews are';
    return [`At least ${needed} approving ${reviews} required by reviewers with write access.`];
  }
  const hasApproved = ({ users, teams }: Owners): boolean =>
    approvals.some(({ user }) => users.includes(user) || isInTeams(db, repo, user, teams));
  // An author cannot approve, so files that only the author owns wait for nobody.
  const isOnlyAuthor = ({ users, teams }: Owners): boolean =>
    teams.length === 0 && users.every((user) => user === pull.user);
  const owners = rules.require_code_owner_reviews ? ownersOfChanges(db, pull) : [];
  const awaited = owners.find((group) => !hasApproved(group) && !isOnlyAuthor(group));
  if (awaited) {
    const names = [...awaited.users, ...awaited.teams.map((slug) => `${repo.owner}/${slug}`)];
    return [`Waiting on code owner review from ${names.join(' and/or ')}.`];
  }
  const isLastPushApproved = approvals.some(
    ({ user, commit_id }) => user !== pull.last_pushed_by && commit_id === pull.head_sha,
  );
  if (!rules.require_last_push_approval || isLastPushApproved) return [];
  return [
    `New changes require approval from someone other than ${pull.last_pushed_by} because they were the last pusher.`,
  ];
}

/** `strict` has no effect until a check is required. */
function isOutOfDate(db: Db, pull: Pull, { required_status_checks: checks }: Protection): boolean {
  return checks?.strict === true && checks.contexts.length > 0 && isBehind(db, pull);
}
