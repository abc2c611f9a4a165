import * as z from 'zod';
import { integer } from '../../../world/parameters.js';
import { found, notFound } from '../api/errors.js';
import { issueInput, type RepoAddress, repoInput, timestamp } from '../api/inputs.js';
import { PAGING_RENAME, paged, paging, sortedBy } from '../api/paging.js';
import { created } from '../api/wire.js';
import { type Acting, type GitHubOperation, operation } from '../context.js';
import { readThread, writeThread } from '../issues/threads.js';
import { ADMINS_ONLY, readRepo, requireRole, writeRepo } from '../repos/access.js';
import type { Comment } from './collection.js';
import {
  commentsOn,
  createComment,
  deleteComment,
  presentComment,
  requireUnlocked,
  updateComment,
} from './comments.js';

export interface CommentAddress extends RepoAddress {
  comment_id: number;
}

/** Where comments of one kind are kept. */
interface Comments<Row> {
  get(id: number): Row | undefined;
}

type Authored = Pick<Comment, 'repo' | 'user'>;

export function readCommentIn<Row extends Authored>(
  table: Comments<Row>,
  acting: Acting,
  address: CommentAddress,
): Row {
  const repo = readRepo(acting, address);
  const comment = found(table.get(address.comment_id));
  if (comment.repo !== repo.full_name) throw notFound();
  return comment;
}

/** A comment that the caller wrote or may moderate. */
export function writeCommentIn<Row extends Authored>(
  table: Comments<Row>,
  acting: Acting,
  address: CommentAddress,
): Row {
  const repo = writeRepo(acting, address, 'read');
  const comment = readCommentIn(table, acting, address);
  if (comment.user !== acting.actor.login) requireRole(acting, repo, 'write', ADMINS_ONLY);
  return comment;
}

export function readComment(acting: Acting, address: CommentAddress): Comment {
  return readCommentIn(acting.db.comments, acting, address);
}

export const commentOperations: GitHubOperation[] = [
  operation({
    name: 'issues/list-comments',
    summary: 'List the comments on an issue or pull request',
    route: 'GET /repos/{owner}/{repo}/issues/{issue_number}/comments',
    tool: [
      { name: 'get_issue_comments', rename: PAGING_RENAME },
      { name: 'issue_read', select: { method: 'get_comments' }, rename: PAGING_RENAME },
      {
        name: 'pull_request_read',
        select: { method: 'get_comments' },
        rename: { ...PAGING_RENAME, pullNumber: 'issue_number' },
      },
    ],
    input: () => issueInput({ since: timestamp().optional(), ...paging() }),
    handle(input, context) {
      const { since = '' } = input;
      const all = commentsOn(context.db, readThread(context, input).thread);
      const recent = all.filter((comment) => comment.updated_at >= since);
      return paged(context, input, recent, (comment) => presentComment(context, comment));
    },
  }),
  operation({
    name: 'issues/list-comments-for-repo',
    summary: 'List the issue comments in a repository',
    route: 'GET /repos/{owner}/{repo}/issues/comments',
    tool: 'minor',
    input: () =>
      repoInput({
        sort: z.enum(['created', 'updated']).optional(),
        direction: z.enum(['asc', 'desc']).optional(),
        since: timestamp().optional(),
        ...paging(),
      }),
    handle(input, context) {
      const { sort, direction = 'desc', since = '' } = input;
      const all = context.db.comments.by('repo', readRepo(context, input).full_name);
      const recent = all.filter((comment) => comment.updated_at >= since);
      // GitHub ignores `direction` without `sort`.
      const sorted = sort
        ? sortedBy(recent, (comment) => comment[`${sort}_at`], direction)
        : sortedBy(recent, (comment) => comment.id, 'asc');
      return paged(context, input, sorted, (comment) => presentComment(context, comment));
    },
  }),
  operation({
    name: 'issues/create-comment',
    summary: 'Comment on an issue or pull request',
    route: 'POST /repos/{owner}/{repo}/issues/{issue_number}/comments',
    tool: 'add_issue_comment',
    input: () => issueInput({ body: z.string() }),
    handle(input, context) {
      const { thread } = writeThread(context, input);
      requireUnlocked(context, thread);
      return created(presentComment(context, createComment(context, thread, input.body)));
    },
  }),
  operation({
    name: 'issues/get-comment',
    summary: 'Get an issue comment',
    route: 'GET /repos/{owner}/{repo}/issues/comments/{comment_id}',
    tool: 'minor',
    input: () => repoInput({ comment_id: integer() }),
    handle: (input, context) => presentComment(context, readComment(context, input)),
  }),
  operation({
    name: 'issues/update-comment',
    summary: 'Edit an issue comment',
    route: [
      'PATCH /repos/{owner}/{repo}/issues/comments/{comment_id}',
      'POST /repos/{owner}/{repo}/issues/comments/{comment_id}',
    ],
    tool: 'update_issue_comment',
    input: () => repoInput({ comment_id: integer(), body: z.string() }),
    handle: (input, context) =>
      presentComment(context, updateComment(context, writeCommentIn(context.db.comments, context, input), input.body)),
  }),
  operation({
    name: 'issues/delete-comment',
    summary: 'Delete an issue comment',
    route: 'DELETE /repos/{owner}/{repo}/issues/comments/{comment_id}',
    tool: 'delete_issue_comment',
    input: () => repoInput({ comment_id: integer() }),
    handle: (input, context) => deleteComment(context, writeCommentIn(context.db.comments, context, input)),
  }),
];
