import { checkLength, validationFailed } from '../api/errors.js';
import { findCommit } from '../code/repository.js';
import type { Acting, Db } from '../context.js';
import { emit } from '../hooks/emit.js';
import { LONGEST_BODY } from '../issues/issues.js';
import { onComment, reactionsTo } from '../reactions/reactions.js';
import { repoOf } from '../repos/access.js';
import { type Anchor, anchorOf, type Misplacement, type Placement } from './anchors.js';
import type { Pull } from './collection.js';
import { commitsOf } from './comparison.js';
import { presentSimplePull } from './present.js';
import { presentReviewComment } from './present-reviews.js';
import type { Review, ReviewComment } from './review-collections.js';
import { reviewCommentsOf, startReview, submitReview } from './reviews.js';

const RESOURCE = 'PullRequestReviewComment';

/** The full SHA of one of a pull request's commits. By default, its head. */
export function commitOfPull(db: Db, pull: Pull, given: string | undefined): string | undefined {
  if (!given || given === pull.head_sha) return pull.head_sha;
  const sha = findCommit(db, repoOf(db, pull), given)?.sha;
  return commitsOf(db, pull).find((commit) => commit.sha === sha)?.sha;
}

/** A comment by itself, which GitHub wraps in a review of its own. */
export function createReviewComment(
  acting: Acting,
  pull: Pull,
  draft: Placement & { body: string; commit_id?: string },
): ReviewComment {
  const commitId = commitOfPull(acting.db, pull, draft.commit_id);
  const anchor: Anchor | Misplacement = commitId
    ? anchorOf(acting.db, pull, commitId, draft)
    : { field: 'end_commit_oid', problem: 'is not part of the pull request' };
  if (!('problem' in anchor)) return postAlone(acting, pull, anchor, draft.body);
  const field = `pull_request_review_thread.${anchor.field}`;
  throw validationFailed({ resource: RESOURCE, code: 'custom', field, message: `${field} ${anchor.problem}` });
}

/** A reply to a reply joins the same thread. */
export function replyTo(acting: Acting, pull: Pull, comment: ReviewComment, body: string): ReviewComment {
  return postAlone(acting, pull, comment, body, comment.in_reply_to_id ?? comment.id);
}

function postAlone(acting: Acting, pull: Pull, anchor: Anchor, body: string, threadId?: number): ReviewComment {
  const review = startReview(acting, pull, pull.head_sha);
  const comment = addComment(acting, review, anchor, body, threadId);
  submitReview(acting, pull, review, 'COMMENT');
  return { ...comment, pending: false };
}

export function addComment(
  acting: Acting,
  review: Review,
  anchor: Anchor,
  body: string,
  threadId?: number,
): ReviewComment {
  checkBody(body);
  const { path, commit_id, line, side, start_line, start_side, position, diff_hunk } = anchor;
  const now = acting.clock.iso();
  return acting.db.review_comments.insert({
    // Reactions know a comment by its id alone, so both kinds draw on one sequence.
    id: acting.ids.next('comment', 3_000_001),
    repo: review.repo,
    pull_number: review.pull_number,
    pull_request_review_id: review.id,
    in_reply_to_id: threadId ?? null,
    user: review.user,
    body,
    ...{ path, commit_id, line, side, start_line, start_side, position, diff_hunk },
    pending: true,
    resolved: false,
    resolved_by: null,
    created_at: now,
    updated_at: now,
  });
}

export function editReviewComment(acting: Acting, pull: Pull, comment: ReviewComment, body: string): ReviewComment {
  checkBody(body);
  const edited = acting.db.review_comments.update(comment, { body, updated_at: acting.clock.iso() });
  announceComment(acting, pull, edited, 'edited', { changes: { body: { from: comment.body } } });
  return edited;
}

/** The first reply then heads the thread. */
export function deleteReviewComment(acting: Acting, pull: Pull, comment: ReviewComment): void {
  const { db } = acting;
  announceComment(acting, pull, comment, 'deleted');
  db.review_comments.delete(comment);
  for (const reaction of reactionsTo(db, onComment(comment))) db.reactions.delete(reaction);
  const [heir, ...rest] = reviewCommentsOf(db, pull).filter((reply) => reply.in_reply_to_id === comment.id);
  if (!heir) return;
  db.review_comments.update(heir, {
    in_reply_to_id: null,
    resolved: comment.resolved,
    resolved_by: comment.resolved_by,
  });
  for (const reply of rest) db.review_comments.update(reply, { in_reply_to_id: heir.id });
}

export function announceComment(
  acting: Acting,
  pull: Pull,
  comment: ReviewComment,
  action: string,
  more?: object,
): void {
  if (comment.pending) return;
  emit(acting, pull.repo, 'pull_request_review_comment', () => ({
    action,
    comment: presentReviewComment(acting, pull, comment),
    pull_request: presentSimplePull(acting, pull),
    ...more,
  }));
}

function checkBody(body: string): void {
  if (body.trim() === '') throw validationFailed({ resource: RESOURCE, code: 'missing_field', field: 'body' });
  checkLength(RESOURCE, 'body', body, LONGEST_BODY);
}
