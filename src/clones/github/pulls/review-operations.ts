import * as z from 'zod';
import { integer } from '../../../world/parameters.js';
import { found, notFound, refusal } from '../api/errors.js';
import { paged, paging } from '../api/paging.js';
import { textReply } from '../code/present.js';
import { type Acting, type GitHubOperation, operation } from '../context.js';
import { repoOf, requireRole } from '../repos/access.js';
import { PULL, placementFields, pullInput, pullTool, pullToReview, readPull, writePull } from './addresses.js';
import type { Pull } from './collection.js';

import { presentReview, presentReviewComment } from './present-reviews.js';
import type { Review } from './review-collections.js';
import {
  addToReview,
  commentsIn,
  createReview,
  deletePendingReview,
  dismissReview,
  editReview,
  pendingReviewOf,
  REVIEW_EVENTS,
  reviewsOf,
  submitReview,
} from './reviews.js';

const REVIEW = `${PULL}/reviews/{review_id}`;

/** Only its author sees a pending review. */
function visibleReviews(acting: Acting, pull: Pull): Review[] {
  return reviewsOf(acting.db, pull).filter(({ state, user }) => state !== 'PENDING' || user === acting.actor.login);
}

function reviewIn(acting: Acting, pull: Pull, id: number): Review {
  return found(visibleReviews(acting, pull).find((review) => review.id === id));
}

/** The MCP server's tools give no id, and mean the caller's pending review. */
function givenOrPending(acting: Acting, pull: Pull, id: number | undefined): Review {
  if (id !== undefined) return reviewIn(acting, pull, id);
  const review = pendingReviewOf(acting, pull);
  if (!review) throw refusal(422, 'No pending review found for the viewer');
  return review;
}

export const reviewOperations: GitHubOperation[] = [
  operation({
    name: 'pulls/list-reviews',
    summary: "List a pull request's reviews",
    route: `GET ${PULL}/reviews`,
    tool: [pullTool('pull_request_read', 'get_reviews'), pullTool('get_pull_request_reviews')],
    input: () => pullInput(paging()),
    handle: (input, context) =>
      paged(context, input, visibleReviews(context, readPull(context, input).pull), (review) =>
        presentReview(context, review),
      ),
  }),
  operation({
    name: 'pulls/create-review',
    summary: 'Review a pull request. Without an event the review stays pending',
    route: `POST ${PULL}/reviews`,
    tool: [
      pullTool('pull_request_review_write', 'create', { commitID: 'commit_id' }),
      pullTool('create_pull_request_review', undefined, { commitID: 'commit_id' }),
    ],
    input: () =>
      pullInput({
        commit_id: z.string().optional(),
        body: z.string().optional(),
        event: z.enum(REVIEW_EVENTS).optional(),
        comments: z.array(z.object({ ...placementFields(), path: z.string(), body: z.string() })).optional(),
      }),
    handle: (input, context) => presentReview(context, createReview(context, pullToReview(context, input), input)),
  }),
  operation({
    name: 'pulls/get-review',
    summary: 'Get a review',
    route: `GET ${REVIEW}`,
    tool: 'minor',
    input: () => pullInput({ review_id: integer() }),
    handle: (input, context) =>
      presentReview(context, reviewIn(context, readPull(context, input).pull, input.review_id)),
  }),
  operation({
    name: 'pulls/update-review',
    summary: "Change a review's text",
    route: `PUT ${REVIEW}`,
    input: () => pullInput({ review_id: integer(), body: z.string() }),
    handle(input, context) {
      const pull = pullToReview(context, input);
      const review = reviewIn(context, pull, input.review_id);
      if (review.user !== context.actor.login) requireRole(context, repoOf(context.db, pull), 'write');
      return presentReview(context, editReview(context, pull, review, input.body));
    },
  }),
  operation({
    name: 'pulls/submit-review',
    summary: 'Submit your pending review',
    route: `POST ${REVIEW}/events`,
    tool: [pullTool('pull_request_review_write', 'submit_pending'), pullTool('submit_pending_pull_request_review')],
    input: () =>
      pullInput({ review_id: integer().optional(), event: z.enum(REVIEW_EVENTS), body: z.string().optional() }),
    handle(input, context) {
      const pull = pullToReview(context, input);
      const review = givenOrPending(context, pull, input.review_id);
      if (review.user !== context.actor.login) throw notFound();
      return presentReview(context, submitReview(context, pull, review, input.event, input.body));
    },
  }),
  operation({
    name: 'pulls/delete-pending-review',
    summary: 'Delete your pending review',
    route: `DELETE ${REVIEW}`,
    tool: [pullTool('pull_request_review_write', 'delete_pending'), pullTool('delete_pending_pull_request_review')],
    input: () => pullInput({ review_id: integer().optional() }),
    handle(input, context) {
      const { pull } = writePull(context, input, 'read');
      const review = givenOrPending(context, pull, input.review_id);
      deletePendingReview(context.db, pull, review);
      return presentReview(context, review);
    },
  }),
  operation({
    name: 'pulls/dismiss-review',
    summary: 'Dismiss a review',
    route: `PUT ${REVIEW}/dismissals`,
    input: () =>
      pullInput({ review_id: integer(), message: z.string().min(1), event: z.literal('DISMISS').optional() }),
    handle(input, context) {
      const { pull } = writePull(context, input, 'write');
      return presentReview(
        context,
        dismissReview(context, pull, reviewIn(context, pull, input.review_id), input.message),
      );
    },
  }),
  operation({
    name: 'pulls/list-comments-for-review',
    summary: "List a review's comments",
    route: `GET ${REVIEW}/comments`,
    tool: 'minor',
    input: () => pullInput({ review_id: integer(), ...paging() }),
    handle(input, context) {
      const { pull } = readPull(context, input);
      const comments = commentsIn(context.db, pull, reviewIn(context, pull, input.review_id));
      return paged(context, input, comments, (comment) => presentReviewComment(context, pull, comment));
    },
  }),
  operation({
    name: 'mcp/add-comment-to-pending-review',
    summary: 'Add a comment on a line or file to your pending review',
    route: [],
    tool: pullTool('add_comment_to_pending_review', undefined, { startLine: 'start_line', startSide: 'start_side' }),
    input: () =>
      pullInput({
        ...placementFields(),
        path: z.string(),
        body: z.string(),
        subjectType: z.enum(['FILE', 'LINE']).optional(),
      }),
    handle(input, context) {
      const pull = pullToReview(context, input);
      const subject = input.subjectType === 'FILE' ? 'file' : 'line';
      addToReview(context, pull, givenOrPending(context, pull, undefined), { ...input, subject_type: subject });
      return textReply('pull request review comment successfully added to pending review');
    },
  }),
];
