import { findTeam, membersOf } from '../accounts/teams.js';
import { sameName } from '../api/fields.js';
import { checkResultsOf } from '../code/statuses.js';
import type { Acting, Db } from '../context.js';
import { isPull, type Thread } from '../issues/threads.js';
import { issuesClosedBy } from '../pulls/closing-keywords.js';
import type { Pull } from '../pulls/collection.js';
import { unmetReviews } from '../pulls/mergeability.js';
import { reviewsOf } from '../pulls/reviews.js';
import { repoOf } from '../repos/access.js';
import { named, oneOf, type Qualifiers, type Test } from './matching.js';
import { loginIn } from './results.js';

function statusOf(db: Db, pull: Pull): string {
  const outcomes = checkResultsOf(db, repoOf(db, pull), pull.head_sha).map(({ outcome }) => outcome);
  if (outcomes.includes('failure')) return 'failure';
  return outcomes.length === 0 || outcomes.includes('pending') ? 'pending' : 'success';
}

function needsReview(db: Db, pull: Pull): boolean {
  const protection = db.branch_protections.get(pull.repo, pull.base);
  return (
    protection !== undefined && pull.changes_requested_by.length === 0 && unmetReviews(db, pull, protection).length > 0
  );
}

function isAskedToReview(db: Db, pull: Pull, login: string): boolean {
  const teams = pull.requested_teams.flatMap((slug) => findTeam(db, repoOf(db, pull).owner, slug) ?? []);
  return pull.requested_reviewers.includes(login) || teams.some((team) => membersOf(db, team).includes(login));
}

function linkedIssues(db: Db, pull: Pull): number[] {
  return issuesClosedBy(db, repoOf(db, pull), pull.body).map((issue) => issue.id);
}

function qualifiersOfPulls(acting: Acting): Qualifiers<Pull> {
  const { db } = acting;
  return {
    head: (start) => (pull) => pull.head.toLowerCase().startsWith(start.toLowerCase()),
    base: named((pull) => [pull.base]),
    status: named((pull) => [statusOf(db, pull)]),
    review: oneOf({
      none: (pull) => pull.approved_by.length + pull.changes_requested_by.length === 0,
      required: (pull) => needsReview(db, pull),
      approved: (pull) => pull.approved_by.length > 0 && pull.changes_requested_by.length === 0,
      changes_requested: (pull) => pull.changes_requested_by.length > 0,
    }),
    'reviewed-by': (name) => (pull) =>
      reviewsOf(db, pull).some(({ user, state }) => state !== 'PENDING' && user === loginIn(acting, name)),
    'review-requested': (name) => (pull) => isAskedToReview(db, pull, loginIn(acting, name)),
    'user-review-requested': (name) => (pull) => pull.requested_reviewers.includes(loginIn(acting, name)),
    'team-review-requested': (name) => (pull) =>
      pull.requested_teams.some((slug) => sameName(`${repoOf(db, pull).owner}/${slug}`, name)),
  };
}

/** The qualifiers that are about branches, reviews and links. No issue passes one that only pull requests can. */
export function pullQualifiers(acting: Acting): Qualifiers<Thread> {
  const { db } = acting;
  const qualifiers: Qualifiers<Thread> = {
    linked(kind): Test<Thread> | undefined {
      if (kind === 'issue') return (thread) => isPull(thread) && linkedIssues(db, thread).length > 0;
      const linked = new Set([...db.pulls.all()].flatMap((pull) => linkedIssues(db, pull)));
      return kind === 'pr' ? (thread) => linked.has(thread.id) : undefined;
    },
  };
  for (const [name, qualify] of Object.entries(qualifiersOfPulls(acting))) {
    qualifiers[name] = (value) => {
      const test = qualify(value);
      return test && ((thread) => isPull(thread) && test(thread));
    };
  }
  return qualifiers;
}
