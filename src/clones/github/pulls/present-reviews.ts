import { presentUser } from '../accounts/present.js';
import { nodeId, repoUrl, type Schemas, WEB } from '../api/wire.js';
import type { Acting } from '../context.js';
import { onComment, presentRollup } from '../reactions/reactions.js';
import { associationOf, repoOf } from '../repos/access.js';
import { currentPlaceOf } from './anchors.js';
import type { Pull } from './collection.js';
import { pullUrl } from './present.js';
import type { Review, ReviewComment } from './review-collections.js';

export function presentReview(acting: Acting, review: Review): Schemas['pull-request-review'] {
  const page = `${WEB}/${review.repo}/pull/${review.pull_number}#pullrequestreview-${review.id}`;
  const pull = pullUrl(acting, review.repo, review.pull_number);
  return {
    id: review.id,
    node_id: nodeId('PullRequestReview', review.id),
    user: presentUser(acting, review.user),
    body: review.body,
    state: review.state,
    html_url: page,
    pull_request_url: pull,
    _links: { html: { href: page }, pull_request: { href: pull } },
    submitted_at: review.submitted_at ?? undefined,
    commit_id: review.commit_id,
    author_association: associationOf(acting.db, repoOf(acting.db, review), review.user),
  };
}

/** GitHub sends null for the line and position of an outdated comment, which its published type leaves out. */
type ShownComment = Omit<Schemas['pull-request-review-comment'], 'line' | 'original_line' | 'position' | 'start_side'> &
  Record<'line' | 'original_line' | 'position', number | null> &
  Pick<ReviewComment, 'start_side'>;

export function presentReviewComment(acting: Acting, pull: Pull, comment: ReviewComment): ShownComment {
  const { db } = acting;
  const { id, line, start_line: startLine } = comment;
  const url = `${repoUrl(acting, pull.repo)}/pulls/comments/${id}`;
  const page = `${WEB}/${pull.repo}/pull/${pull.number}#discussion_r${id}`;
  const parent = pullUrl(acting, pull.repo, pull.number);
  const now = currentPlaceOf(db, pull, comment);
  return {
    url,
    id,
    node_id: nodeId('PullRequestReviewComment', id),
    pull_request_review_id: comment.pull_request_review_id,
    in_reply_to_id: comment.in_reply_to_id ?? undefined,
    diff_hunk: comment.diff_hunk,
    path: comment.path,
    commit_id: now ? pull.head_sha : comment.commit_id,
    original_commit_id: comment.commit_id,
    position: now?.position ?? null,
    original_position: comment.position,
    line: now?.line ?? null,
    original_line: line,
    side: comment.side,
    start_line: now?.line && line && startLine ? startLine + now.line - line : null,
    original_start_line: startLine,
    start_side: comment.start_side,
    subject_type: line === null ? 'file' : 'line',
    user: presentUser(acting, comment.user),
    body: comment.body,
    created_at: comment.created_at,
    updated_at: comment.updated_at,
    html_url: page,
    pull_request_url: parent,
    author_association: associationOf(db, repoOf(db, pull), comment.user),
    _links: { self: { href: url }, html: { href: page }, pull_request: { href: parent } },
    reactions: presentRollup(db, onComment(comment), url),
  };
}
