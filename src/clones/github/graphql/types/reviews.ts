import type * as Schema from '@octokit/graphql-schema';
import { found } from '../../api/errors.js';
import { sameName } from '../../api/fields.js';
import type { Context, Db } from '../../context.js';
import { findPull } from '../../pulls/addresses.js';
import type { Pull } from '../../pulls/collection.js';
import { threadIdOf } from '../../pulls/comment-operations.js';
import { presentReview, presentReviewComment } from '../../pulls/present-reviews.js';
import type { Review, ReviewComment } from '../../pulls/review-collections.js';
import { commentsIn, reviewCommentsOf, reviewsOf, standingReviews } from '../../pulls/reviews.js';
import { atLeast, repoOf, roleOf } from '../../repos/access.js';
import { ordered } from '../engine/connections.js';
import { enumOf, idFields, pageFields, type Resolvers } from '../engine/fields.js';
import { accountNamed, gitObject, isShown } from '../nodes.js';
import { commentFields, isAuthorOr, reactionFields, repositoryField, viewerCan, writtenFields } from './comments.js';

export function pullOf(db: Db, row: Review | ReviewComment): Pull {
  return found(findPull(db, row.repo, row.pull_number));
}

function canPush(db: Db, review: Review): boolean {
  return atLeast(roleOf(db, repoOf(db, review), review.user), 'write');
}

/** The author of a pull request may resolve its threads, as may anyone who can push. */
function mayResolve(context: Context, thread: ReviewComment): boolean {
  return isAuthorOr(context, pullOf(context.db, thread), 'write');
}

export const pullReviewFields: Resolvers<Pull> = {
  reviews: (pull, { states, author }: Schema.PullRequestReviewsArgs, context) =>
    ordered(
      reviewsOf(context.db, pull)
        .filter((review) => isShown(context, review) && (!states?.length || states.includes(review.state)))
        .filter((review) => !author || sameName(review.user, author)),
    ),
  latestReviews(pull, _, { db }) {
    const heard = reviewsOf(db, pull).filter(
      ({ state, user }) => state !== 'PENDING' && user !== pull.user && !pull.requested_reviewers.includes(user),
    );
    return [...new Map(heard.map((review) => [review.user, review])).values()];
  },
  latestOpinionatedReviews: (pull, { writersOnly }: Schema.PullRequestLatestOpinionatedReviewsArgs, { db }) =>
    standingReviews(db, pull).filter((review) => !writersOnly || canPush(db, review)),
  viewerLatestReview: (pull, _, { db, actor }) => reviewsOf(db, pull).findLast(({ user }) => user === actor.login),
  reviewThreads: (pull, _, context) =>
    ordered(reviewCommentsOf(context.db, pull).filter((first) => !first.in_reply_to_id && isShown(context, first))),
};

const inPull: Resolvers<Review | ReviewComment> = { pullRequest: (row, _, { db }) => pullOf(db, row) };

const startedAt: Resolvers<Review>[string] = (review, _, { clock }) => review.submitted_at ?? clock.iso();

const review: Resolvers<Review> = {
  ...writtenFields,
  ...inPull,
  ...idFields<Review>('PullRequestReview'),
  ...pageFields<Review>((review, context) => presentReview(context, review).html_url),
  ...reactionFields<Review>(),
  state: 'state',
  submittedAt: 'submitted_at',
  publishedAt: 'submitted_at',
  createdAt: startedAt,
  updatedAt: startedAt,
  authorCanPushToRepository: (review, _, { db }) => canPush(db, review),
  commit: (review, _, { db }) => gitObject(db, repoOf(db, review), review.commit_id),
  comments: (review, _, { db }) => ordered(commentsIn(db, pullOf(db, review), review)),
};

function shown(comment: ReviewComment, context: Context): ReturnType<typeof presentReviewComment> {
  return presentReviewComment(context, pullOf(context.db, comment), comment);
}

/** Where a comment is, and with it the thread that it starts. */
const placeFields: Resolvers<ReviewComment> = {
  ...inPull,
  ...repositoryField,
  path: 'path',
  line: (comment, _, context) => shown(comment, context).line,
  startLine: (comment, _, context) => shown(comment, context).start_line,
  originalLine: 'line',
  originalStartLine: 'start_line',
  subjectType: (comment, _, context) => enumOf(shown(comment, context).subject_type),
};

const isOutdated: Resolvers<ReviewComment>[string] = (comment, _, context) => shown(comment, context).position === null;

const reviewComment: Resolvers<ReviewComment> = {
  ...commentFields,
  ...placeFields,
  ...idFields<ReviewComment>('PullRequestReviewComment'),
  ...pageFields<ReviewComment>((comment, context) => shown(comment, context).html_url),
  diffHunk: 'diff_hunk',
  position: (comment, _, context) => shown(comment, context).position,
  originalPosition: 'position',
  outdated: isOutdated,
  state: (comment) => (comment.pending ? 'PENDING' : 'SUBMITTED'),
  draftedAt: 'created_at',
  commit: (comment, _, context) =>
    gitObject(context.db, repoOf(context.db, comment), shown(comment, context).commit_id),
  originalCommit: (comment, _, { db }) => gitObject(db, repoOf(db, comment), comment.commit_id),
  replyTo: (comment, _, { db }) => db.review_comments.get(comment.in_reply_to_id ?? 0),
  pullRequestReview: (comment, _, { db }) => db.reviews.get(comment.pull_request_review_id),
};

/** A thread is served from its first comment. */
const reviewThread: Resolvers<ReviewComment> = {
  ...placeFields,
  id: (first) => threadIdOf(first),
  diffSide: 'side',
  startDiffSide: 'start_side',
  isResolved: 'resolved',
  isCollapsed: 'resolved',
  isOutdated,
  resolvedBy: (first, _, { db }) => accountNamed(db, first.resolved_by),
  comments(first, { skip }: Schema.PullRequestReviewThreadCommentsArgs, context) {
    const all = reviewCommentsOf(context.db, pullOf(context.db, first));
    const own = all.filter(
      (comment) => (comment.in_reply_to_id ?? comment.id) === first.id && isShown(context, comment),
    );
    return ordered(own.slice(skip ?? 0));
  },
  viewerCanReply: (first, _, context) => viewerCan(context, first, 'read'),
  viewerCanResolve: (first, _, context) => !first.resolved && mayResolve(context, first),
  viewerCanUnresolve: (first, _, context) => first.resolved && mayResolve(context, first),
};

export const reviewTypes = {
  PullRequestReview: review,
  PullRequestReviewComment: reviewComment,
  PullRequestReviewThread: reviewThread,
};
