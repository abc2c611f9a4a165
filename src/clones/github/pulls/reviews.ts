import type { Refusal } from '../../../world/exchange.js';
import { callerOf } from '../accounts/accounts.js';
import { checkLength, refusal } from '../api/errors.js';
import { reference } from '../api/fields.js';
import { isInTeams } from '../code/protection-rules.js';
import type { Acting, Db } from '../context.js';
import { emit } from '../hooks/emit.js';
import { LONGEST_BODY } from '../issues/issues.js';
import { recordEvent, touch } from '../issues/threads.js';
import { repoOf } from '../repos/access.js';
import { anchorOf, type Placement } from './anchors.js';
import type { Pull } from './collection.js';
import { presentSimplePull } from './present.js';
import { presentReview } from './present-reviews.js';
import type { Review, ReviewComment } from './review-collections.js';
import { addComment, announceComment, commitOfPull } from './review-comments.js';

export const REVIEW_EVENTS = ['APPROVE', 'REQUEST_CHANGES', 'COMMENT'] as const;
export type ReviewEvent = (typeof REVIEW_EVENTS)[number];

const STATE_AFTER = { APPROVE: 'APPROVED', REQUEST_CHANGES: 'CHANGES_REQUESTED', COMMENT: 'COMMENTED' } as const;

export interface ReviewDraft {
  commit_id?: string;
  body?: string;
  /** Without one, the review stays pending. */
  event?: ReviewEvent;
  comments?: (Placement & { body: string })[];
}

export function unprocessable(problem: string): Refusal {
  return refusal(422, 'Unprocessable Entity', { errors: [problem] });
}

/** Oldest first, pending ones included. */
export function reviewsOf(db: Db, pull: Pull): Review[] {
  return db.reviews.by('pull', reference(pull.repo, pull.number)).slice();
}

/** Oldest first, pending ones included. */
export function reviewCommentsOf(db: Db, pull: Pull): ReviewComment[] {
  return db.review_comments.by('pull', reference(pull.repo, pull.number)).slice();
}

export function commentsIn(db: Db, pull: Pull, review: Review): ReviewComment[] {
  return reviewCommentsOf(db, pull).filter((comment) => comment.pull_request_review_id === review.id);
}

/** Each reviewer's latest approval or request for changes, unless it was dismissed. A mere comment replaces neither. */
export function standingReviews(db: Db, pull: Pull): Review[] {
  const verdicts = reviewsOf(db, pull).filter(({ state }) => state !== 'COMMENTED' && state !== 'PENDING');
  return [...new Map(verdicts.map((review) => [review.user, review])).values()].filter(
    ({ state }) => state !== 'DISMISSED',
  );
}

export function pendingReviewOf(acting: Acting, pull: Pull): Review | undefined {
  return reviewsOf(acting.db, pull).find(({ state, user }) => state === 'PENDING' && user === acting.actor.login);
}

export function createReview(acting: Acting, pull: Pull, draft: ReviewDraft): Review {
  const commitId = commitOfPull(acting.db, pull, draft.commit_id);
  if (!commitId) throw unprocessable('The commitOID is not part of the pull request');
  const review = startReview(acting, pull, commitId, draft.body);
  for (const comment of draft.comments ?? []) addToReview(acting, pull, review, comment);
  return draft.event ? submitReview(acting, pull, review, draft.event) : review;
}

export function startReview(acting: Acting, pull: Pull, commitId: string, body = ''): Review {
  if (pendingReviewOf(acting, pull)) throw unprocessable('User can only have one pending review per pull request');
  checkLength('PullRequestReview', 'body', body, LONGEST_BODY);
  return acting.db.reviews.insert({
    id: acting.ids.next('review', 40_000_001),
    repo: pull.repo,
    pull_number: pull.number,
    user: callerOf(acting),
    state: 'PENDING',
    body,
    commit_id: commitId,
    submitted_at: null,
  });
}

/** Starts a thread in a pending review. */
export function addToReview(
  acting: Acting,
  pull: Pull,
  review: Review,
  draft: Placement & { body: string },
): ReviewComment {
  const anchor = anchorOf(acting.db, pull, review.commit_id, draft);
  if ('problem' in anchor) {
    throw unprocessable(`Pull request review thread ${anchor.field.replace('_', ' ')} ${anchor.problem}`);
  }
  return addComment(acting, review, anchor, draft.body);
}

export function submitReview(acting: Acting, pull: Pull, pending: Review, event: ReviewEvent, given?: string): Review {
  const { db, clock } = acting;
  const [body, comments] = [given ?? pending.body, commentsIn(db, pull, pending)];
  if (pending.state !== 'PENDING') throw unprocessable('Could not submit a review that is not pending');
  if (event !== 'COMMENT' && pending.user === pull.user) {
    throw unprocessable(
      `Review Can not ${event === 'APPROVE' ? 'approve' : 'request changes on'} your own pull request`,
    );
  }
  if (event !== 'APPROVE' && body.trim() === '' && comments.length === 0) {
    throw unprocessable('You need to leave a comment indicating the requested changes.');
  }
  checkLength('PullRequestReview', 'body', body, LONGEST_BODY);
  const review = db.reviews.update(pending, { state: STATE_AFTER[event], body, submitted_at: clock.iso() });
  const published = comments.map((comment) => db.review_comments.update(comment, { pending: false }));
  const current = db.pulls.get(pull.id) ?? pull;
  const isAnswered = (slug: string): boolean => isInTeams(db, repoOf(db, pull), review.user, [slug]);
  const reviewed = tally(acting, current, {
    requested_reviewers: current.requested_reviewers.filter((login) => login !== review.user),
    requested_teams: current.requested_teams.filter((slug) => review.user === pull.user || !isAnswered(slug)),
  });
  announceReview(acting, reviewed, review, 'submitted');
  for (const comment of published) announceComment(acting, reviewed, comment, 'created');
  return review;
}

export function editReview(acting: Acting, pull: Pull, review: Review, body: string): Review {
  checkLength('PullRequestReview', 'body', body, LONGEST_BODY);
  const edited = acting.db.reviews.update(review, { body });
  const changes = { body: { from: review.body } };
  if (review.state !== 'PENDING') announceReview(acting, pull, edited, 'edited', { changes });
  return edited;
}

export function deletePendingReview(db: Db, pull: Pull, review: Review): void {
  if (review.state !== 'PENDING') throw unprocessable('Can not delete a non-pending pull request review');
  for (const comment of commentsIn(db, pull, review)) db.review_comments.delete(comment);
  db.reviews.delete(review);
}

/** A review that a push made stale has no message. */
export function dismissReview(acting: Acting, pull: Pull, review: Review, message: string | null): Review {
  if (review.state !== 'APPROVED' && review.state !== 'CHANGES_REQUESTED') {
    throw unprocessable(`Can not dismiss a ${review.state.toLowerCase()} pull request review`);
  }
  const dismissed = acting.db.reviews.update(review, { state: 'DISMISSED' });
  recordEvent(acting, pull, 'review_dismissed', { subject: message });
  announceReview(acting, tally(acting, pull), dismissed, 'dismissed');
  return dismissed;
}

/** Keeps a pull request's own account of its reviews in step with them. */
export function tally(acting: Acting, pull: Pull, changes: Partial<Pull> = {}): Pull {
  const standing = standingReviews(acting.db, pull);
  const whoSaid = (state: Review['state']): string[] =>
    standing.filter((review) => review.state === state).map(({ user }) => user);
  const verdicts = { approved_by: whoSaid('APPROVED'), changes_requested_by: whoSaid('CHANGES_REQUESTED') };
  return touch(acting, acting.db.pulls.update(pull, { ...changes, ...verdicts }));
}

function announceReview(acting: Acting, pull: Pull, review: Review, action: string, more?: object): void {
  emit(acting, pull.repo, 'pull_request_review', () => ({
    action,
    // Webhooks spell the state in lower case, unlike the API.
    review: { ...presentReview(acting, review), state: review.state.toLowerCase() },
    pull_request: presentSimplePull(acting, pull),
    ...more,
  }));
}
