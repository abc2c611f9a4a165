import * as z from 'zod';
import type { Reply } from '../../../world/exchange.js';
import { integer } from '../../../world/parameters.js';
import { found, notFound, refusal, validationFailed } from '../api/errors.js';
import { type RepoAddress, repoInput, type Shape, timestamp } from '../api/inputs.js';
import { type PageInput, paged, pageSize, paging, sortedBy } from '../api/paging.js';
import { created, nodeId } from '../api/wire.js';
import { textReply } from '../code/present.js';
import { type Acting, type Context, type Db, type GitHubOperation, operation } from '../context.js';
import { reactionOperationsFor } from '../reactions/operations.js';
import { onComment } from '../reactions/reactions.js';
import { readRepo, repoOf, requireRole, writeRepo } from '../repos/access.js';
import { findPull, PULL, placementFields, pullInput, pullTool, pullToReview, readPull } from './addresses.js';
import { currentPlaceOf } from './anchors.js';
import type { Pull } from './collection.js';
import { presentReviewComment } from './present-reviews.js';
import type { ReviewComment } from './review-collections.js';
import { createReviewComment, deleteReviewComment, editReviewComment, replyTo } from './review-comments.js';
import { reviewCommentsOf } from './reviews.js';

const COMMENTS = '/repos/{owner}/{repo}/pulls/comments';

interface CommentAddress extends RepoAddress {
  comment_id: number;
}

interface Ordering {
  sort?: 'created' | 'updated' | 'created_at';
  direction?: 'asc' | 'desc';
  since?: string;
}

function ordering(): Shape<Ordering> {
  return {
    sort: z.enum(['created', 'updated', 'created_at']).optional(),
    direction: z.enum(['asc', 'desc']).optional(),
    since: timestamp().optional(),
  };
}

function pullOf(db: Db, comment: ReviewComment): Pull {
  return found(findPull(db, comment.repo, comment.pull_number));
}

function list(context: Context, input: Ordering & PageInput, all: Iterable<ReviewComment>): Reply {
  const { sort, since = '' } = input;
  const wanted = [...all].filter((comment) => !comment.pending && comment.updated_at >= since);
  // Without `sort`, GitHub ignores `direction`.
  const ordered = sort
    ? sortedBy(
        wanted,
        (comment) => (sort === 'updated' ? comment.updated_at : comment.created_at),
        input.direction ?? 'asc',
      )
    : wanted;
  return paged(context, input, ordered, (comment) =>
    presentReviewComment(context, pullOf(context.db, comment), comment),
  );
}

function readReviewComment(acting: Acting, address: CommentAddress): ReviewComment {
  const comment = acting.db.review_comments.get(address.comment_id);
  if (comment?.repo !== readRepo(acting, address).full_name) throw notFound();
  if (comment.pending && comment.user !== acting.actor.login) throw notFound();
  return comment;
}

function ownComment(acting: Acting, address: CommentAddress): ReviewComment {
  const repo = writeRepo(acting, address, 'read');
  const comment = readReviewComment(acting, address);
  if (comment.user !== acting.actor.login) requireRole(acting, repo, 'write');
  return comment;
}

function publishedComment(db: Db, pull: Pull, id: number): ReviewComment | undefined {
  return reviewCommentsOf(db, pull).find((comment) => comment.id === id && !comment.pending);
}

export function threadIdOf(first: ReviewComment): string {
  return nodeId('PullRequestReviewThread', first.id);
}

function resolving(method: string, resolved: boolean): GitHubOperation {
  const verb = resolved ? 'resolve' : 'unresolve';
  return operation({
    name: `mcp/${verb}-review-thread`,
    summary: resolved ? 'Resolve a review thread' : 'Reopen a review thread',
    route: [],
    tool: pullTool('pull_request_review_write', method),
    input: () => pullInput({ threadId: z.string() }),
    handle(input, context) {
      const pull = pullToReview(context, input);
      if (pull.user !== context.actor.login) requireRole(context, repoOf(context.db, pull), 'write');
      const first = reviewCommentsOf(context.db, pull).find((comment) => threadIdOf(comment) === input.threadId);
      context.db.review_comments.update(found(first), { resolved, resolved_by: resolved ? context.actor.login : null });
      return textReply(`review thread ${verb}d successfully`);
    },
  });
}

export const reviewCommentOperations: GitHubOperation[] = [
  operation({
    name: 'pulls/list-review-comments',
    summary: "List the comments on a pull request's diff",
    route: `GET ${PULL}/comments`,
    tool: pullTool('get_pull_request_comments'),
    input: () => pullInput({ ...ordering(), ...paging() }),
    handle: (input, context) => list(context, input, reviewCommentsOf(context.db, readPull(context, input).pull)),
  }),
  operation({
    name: 'pulls/list-review-comments-for-repo',
    summary: 'List the review comments in a repository',
    route: `GET ${COMMENTS}`,
    tool: 'minor',
    input: () => repoInput({ ...ordering(), ...paging() }),
    handle: (input, context) =>
      list(context, input, context.db.review_comments.by('repo', readRepo(context, input).full_name)),
  }),
  operation({
    name: 'mcp/list-review-threads',
    summary: "List the review threads on a pull request's diff",
    route: [],
    writes: false,
    tool: pullTool('pull_request_read', 'get_review_comments'),
    input: () => pullInput({ ...paging(), after: z.string().optional().describe("An earlier page's endCursor") }),
    handle(input, context) {
      const { db } = context;
      const { pull } = readPull(context, input);
      const comments = reviewCommentsOf(db, pull).filter((comment) => !comment.pending);
      const firsts = comments.filter((comment) => comment.in_reply_to_id === null);
      const start = firsts.findIndex((first) => threadIdOf(first) === input.after) + 1;
      const threads = firsts.slice(start, start + pageSize(input)).map((first) => ({
        id: threadIdOf(first),
        is_resolved: first.resolved,
        is_outdated: !currentPlaceOf(db, pull, first),
        comments: comments
          .filter((comment) => (comment.in_reply_to_id ?? comment.id) === first.id)
          .map((comment) => {
            const { id, body, path, line, created_at, updated_at, html_url } = presentReviewComment(
              context,
              pull,
              comment,
            );
            return { id, body, path, line, author: comment.user, created_at, updated_at, html_url };
          }),
      }));
      const pageInfo = { hasNextPage: start + threads.length < firsts.length, endCursor: threads.at(-1)?.id };
      return { review_threads: threads, totalCount: firsts.length, pageInfo };
    },
  }),
  operation({
    name: 'pulls/create-review-comment',
    summary: "Comment on a line or file of a pull request's diff",
    route: `POST ${PULL}/comments`,
    input: () =>
      pullInput({
        body: z.string(),
        commit_id: z.string().optional(),
        path: z.string().optional(),
        ...placementFields(),
        in_reply_to: integer().optional(),
        subject_type: z
          .string()
          .toLowerCase()
          .pipe(z.enum(['line', 'file']))
          .optional(),
      }),
    handle({ path, in_reply_to, ...input }, context) {
      const pull = pullToReview(context, input);
      if (in_reply_to !== undefined) {
        const parent = publishedComment(context.db, pull, in_reply_to);
        if (!parent)
          throw validationFailed({ resource: 'PullRequestReviewComment', code: 'invalid', field: 'in_reply_to' });
        return created(presentReviewComment(context, pull, replyTo(context, pull, parent, input.body)));
      }
      if (!path || !input.commit_id)
        throw refusal(422, `Invalid request.\n\n"${path ? 'commit_id' : 'path'}" wasn't supplied.`);
      return created(presentReviewComment(context, pull, createReviewComment(context, pull, { ...input, path })));
    },
  }),
  operation({
    name: 'pulls/create-reply-for-review-comment',
    summary: 'Reply to a review comment',
    route: `POST ${PULL}/comments/{comment_id}/replies`,
    tool: pullTool('add_reply_to_pull_request_comment', undefined, { commentId: 'comment_id' }),
    input: () => pullInput({ comment_id: integer(), body: z.string() }),
    handle(input, context) {
      const pull = pullToReview(context, input);
      const parent = publishedComment(context.db, pull, input.comment_id);
      if (!parent) throw notFound('Parent comment not found');
      return created(presentReviewComment(context, pull, replyTo(context, pull, parent, input.body)));
    },
  }),
  operation({
    name: 'pulls/get-review-comment',
    summary: 'Get a review comment',
    route: `GET ${COMMENTS}/{comment_id}`,
    tool: 'minor',
    input: () => repoInput({ comment_id: integer() }),
    handle(input, context) {
      const comment = readReviewComment(context, input);
      return presentReviewComment(context, pullOf(context.db, comment), comment);
    },
  }),
  operation({
    name: 'pulls/update-review-comment',
    summary: 'Edit a review comment',
    route: `PATCH ${COMMENTS}/{comment_id}`,
    input: () => repoInput({ comment_id: integer(), body: z.string() }),
    handle(input, context) {
      const comment = ownComment(context, input);
      const pull = pullOf(context.db, comment);
      return presentReviewComment(context, pull, editReviewComment(context, pull, comment, input.body));
    },
  }),
  operation({
    name: 'pulls/delete-review-comment',
    summary: 'Delete a review comment',
    route: `DELETE ${COMMENTS}/{comment_id}`,
    input: () => repoInput({ comment_id: integer() }),
    handle(input, context) {
      const comment = ownComment(context, input);
      deleteReviewComment(context, pullOf(context.db, comment), comment);
    },
  }),
  ...reactionOperationsFor({
    name: 'pull-request-review-comment',
    path: `${COMMENTS}/{comment_id}`,
    parameter: 'comment_id',
    tool: 'add_pull_request_review_comment_reaction',
    find(acting, address, comment_id) {
      const comment = readReviewComment(acting, { ...address, comment_id });
      return { subject: onComment(comment), thread: pullOf(acting.db, comment) };
    },
  }),
  resolving('resolve_thread', true),
  resolving('unresolve_thread', false),
];
