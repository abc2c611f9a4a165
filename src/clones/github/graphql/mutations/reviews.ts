import type * as Schema from '@octokit/graphql-schema';
import type { Fields } from '../../../../model/json.js';
import { found } from '../../api/errors.js';
import type { Context } from '../../context.js';
import type { Placement } from '../../pulls/anchors.js';
import type { Review } from '../../pulls/review-collections.js';
import { addComment } from '../../pulls/review-comments.js';
import { addToReview, pendingReviewOf, startReview } from '../../pulls/reviews.js';
import { writeRepo } from '../../repos/access.js';
import { unprocessable } from '../engine/errors.js';
import type { Mutations } from '../engine/fields.js';
import { nodeWithId } from '../nodes.js';
import { addressOf, requireGrant } from '../rest.js';
import { pullOf } from '../types/reviews.js';
import { onPull } from './pulls.js';

interface ReviewIds {
  pullRequestId?: string | null;
  pullRequestReviewId?: string | null;
}

/** The caller's pending review, named by its own id or by its pull request's. */
function pendingReview(context: Context, ids: ReviewIds, isStarted: 'must be started' | 'may start'): Review {
  const { pullRequestId, pullRequestReviewId } = ids;
  const named = pullRequestReviewId ? nodeWithId(context, pullRequestReviewId, 'PullRequestReview') : undefined;
  const pull = named ? pullOf(context.db, named) : nodeWithId(context, pullRequestId ?? '', 'PullRequest');
  requireGrant(context, 'POST', `/repos/${pull.repo}/pulls/${pull.number}/reviews`);
  writeRepo(context, addressOf(pull), 'read');
  const review = named ?? pendingReviewOf(context, pull);
  if (!review && isStarted === 'may start') return startReview(context, pull, pull.head_sha);
  if (review?.state !== 'PENDING') throw unprocessable('Review must be pending');
  return review;
}

function draftOf(thread: Schema.DraftPullRequestReviewThread): Placement & { body: string } {
  const { path, body, line, side, startLine, startSide } = thread;
  const range = startLine ? { start_line: startLine, start_side: startSide } : {};
  return { path: path ?? '', body, line: line ?? undefined, side, ...range };
}

function onReview(context: Context, name: string, review: Review, given?: Fields): object {
  onPull(context, name, pullOf(context.db, review), { review_id: review.id, ...given });
  return { pullRequestReview: context.db.reviews.get(review.id) ?? review };
}

function resolution(name: string): Mutations[string] {
  return ({ threadId }: Schema.ResolveReviewThreadInput, context) => {
    const first = nodeWithId(context, threadId, 'PullRequestReviewThread');
    const pull = pullOf(context.db, first);
    requireGrant(context, 'PATCH', `/repos/${pull.repo}/pulls/${pull.number}`);
    onPull(context, name, pull, { threadId });
    return { thread: context.db.review_comments.get(first.id) };
  };
}

export const reviewMutations: Mutations = {
  addPullRequestReview(input: Schema.AddPullRequestReviewInput, context) {
    const { pullRequestId, commitOID, body, event, comments, threads } = input;
    const drafts = [
      ...(comments ?? []).flatMap((draft) =>
        draft ? { path: draft.path, position: draft.position, body: draft.body } : [],
      ),
      ...(threads ?? []).flatMap((draft) => (draft ? draftOf(draft) : [])),
    ];
    const { id } = onPull(context, 'pulls/create-review', nodeWithId(context, pullRequestId, 'PullRequest'), {
      commit_id: commitOID ?? undefined,
      body: body ?? undefined,
      event: event ?? undefined,
      comments: drafts,
    });
    return { pullRequestReview: context.db.reviews.get(id) };
  },
  submitPullRequestReview: (input: Schema.SubmitPullRequestReviewInput, context) =>
    onReview(context, 'pulls/submit-review', pendingReview(context, input, 'must be started'), {
      event: input.event,
      body: input.body ?? undefined,
    }),
  updatePullRequestReview: ({ pullRequestReviewId, body }: Schema.UpdatePullRequestReviewInput, context) =>
    onReview(context, 'pulls/update-review', nodeWithId(context, pullRequestReviewId, 'PullRequestReview'), { body }),
  dismissPullRequestReview: ({ pullRequestReviewId, message }: Schema.DismissPullRequestReviewInput, context) =>
    onReview(context, 'pulls/dismiss-review', nodeWithId(context, pullRequestReviewId, 'PullRequestReview'), {
      message,
    }),
  deletePullRequestReview: ({ pullRequestReviewId }: Schema.DeletePullRequestReviewInput, context) =>
    onReview(context, 'pulls/delete-pending-review', nodeWithId(context, pullRequestReviewId, 'PullRequestReview')),
  addPullRequestReviewThread(input: Schema.AddPullRequestReviewThreadInput, context) {
    const review = pendingReview(context, input, 'may start');
    const draft = { ...draftOf(input), subject_type: input.subjectType === 'FILE' ? 'file' : 'line' } as const;
    return { thread: addToReview(context, pullOf(context.db, review), review, draft) };
  },
  addPullRequestReviewThreadReply(input: Schema.AddPullRequestReviewThreadReplyInput, context) {
    const { db } = context;
    const { pullRequestReviewThreadId, pullRequestReviewId, body } = input;
    const first = nodeWithId(context, pullRequestReviewThreadId, 'PullRequestReviewThread');
    const pull = pullOf(db, first);
    const review = pullRequestReviewId
      ? pendingReview(context, { pullRequestReviewId }, 'must be started')
      : pendingReviewOf(context, pull);
    if (review && pullOf(db, review).id !== pull.id) throw unprocessable('Review must be on the same pull request');
    if (review) return { comment: addComment(context, review, first, body, first.id) };
    const { id } = onPull(context, 'pulls/create-reply-for-review-comment', pull, { comment_id: first.id, body });
    return { comment: db.review_comments.get(id) };
  },
  updatePullRequestReviewComment(input: Schema.UpdatePullRequestReviewCommentInput, context) {
    const comment = nodeWithId(context, input.pullRequestReviewCommentId, 'PullRequestReviewComment');
    onPull(context, 'pulls/update-review-comment', pullOf(context.db, comment), {
      comment_id: comment.id,
      body: input.body,
    });
    return { pullRequestReviewComment: found(context.db.review_comments.get(comment.id)) };
  },
  deletePullRequestReviewComment({ id }: Schema.DeletePullRequestReviewCommentInput, context) {
    const comment = nodeWithId(context, id, 'PullRequestReviewComment');
    onPull(context, 'pulls/delete-review-comment', pullOf(context.db, comment), { comment_id: comment.id });
    return { pullRequestReviewComment: comment };
  },
  resolveReviewThread: resolution('mcp/resolve-review-thread'),
  unresolveReviewThread: resolution('mcp/unresolve-review-thread'),
};
