import * as z from 'zod';
import { Reply } from '../../../world/exchange.js';
import { integer } from '../../../world/parameters.js';
import { found, notFound, refusal } from '../api/errors.js';
import { type IssueAddress, issueInput } from '../api/inputs.js';
import { PAGING_RENAME, paged, paging } from '../api/paging.js';
import { type Acting, type GitHubOperation, operation } from '../context.js';
import { ADMINS_ONLY, can, repoOf, requireRole, requireUnarchived } from '../repos/access.js';
import type { Issue } from './collections.js';
import { addSubIssue, parentOf, removeSubIssue, subIssuesOf } from './hierarchy.js';
import { presentIssue } from './present.js';
import { isPull, readThread } from './threads.js';

function readIssue(acting: Acting, address: IssueAddress): Issue {
  const { thread } = readThread(acting, address);
  if (isPull(thread)) throw notFound();
  return thread;
}

function isVisible(acting: Acting, issue: Issue): boolean {
  return can(acting, repoOf(acting.db, issue), 'read');
}

/** An issue whose place among sub-issues the caller may change. */
export function arrangeable(acting: Acting, issue: Issue | undefined): Issue {
  if (!issue || !isVisible(acting, issue)) throw notFound();
  const repo = repoOf(acting.db, issue);
  requireRole(acting, repo, 'triage', ADMINS_ONLY);
  requireUnarchived(repo);
  return issue;
}

function pairAt(acting: Acting, input: IssueAddress & { sub_issue_id: number }): { parent: Issue; child: Issue } {
  return {
    parent: arrangeable(acting, readIssue(acting, input)),
    child: arrangeable(acting, acting.db.issues.get(input.sub_issue_id)),
  };
}

export const subIssueOperations: GitHubOperation[] = [
  operation({
    name: 'issues/list-sub-issues',
    summary: "List an issue's sub-issues",
    route: 'GET /repos/{owner}/{repo}/issues/{issue_number}/sub_issues',
    tool: [
      { name: 'list_sub_issues' },
      { name: 'issue_read', select: { method: 'get_sub_issues' }, rename: PAGING_RENAME },
    ],
    input: () => issueInput(paging()),
    handle(input, context) {
      const children = subIssuesOf(context.db, readIssue(context, input)).filter((child) => isVisible(context, child));
      return paged(context, input, children, (child) => presentIssue(context, child));
    },
  }),
  operation({
    name: 'issues/get-parent',
    summary: "Get a sub-issue's parent",
    route: 'GET /repos/{owner}/{repo}/issues/{issue_number}/parent',
    tool: [{ name: 'get_parent_issue' }, { name: 'issue_read', select: { method: 'get_parent' } }],
    input: () => issueInput({}),
    handle(input, context) {
      const parent = found(parentOf(context.db, readIssue(context, input)));
      if (!isVisible(context, parent)) throw notFound();
      return presentIssue(context, parent);
    },
  }),
  operation({
    name: 'issues/add-sub-issue',
    summary: 'Make an issue a sub-issue of another',
    route: 'POST /repos/{owner}/{repo}/issues/{issue_number}/sub_issues',
    tool: [{ name: 'add_sub_issue' }, { name: 'sub_issue_write', select: { method: 'add' } }],
    input: () =>
      issueInput({
        sub_issue_id: integer().describe('Its id, not its number'),
        replace_parent: z.boolean().optional(),
      }),
    handle(input, context) {
      const { parent, child } = pairAt(context, input);
      return Reply.json(201, presentIssue(context, addSubIssue(context, parent, child, input.replace_parent)));
    },
  }),
  operation({
    name: 'issues/remove-sub-issue',
    summary: 'Take a sub-issue from its parent',
    route: 'DELETE /repos/{owner}/{repo}/issues/{issue_number}/sub_issue',
    tool: [{ name: 'remove_sub_issue' }, { name: 'sub_issue_write', select: { method: 'remove' } }],
    input: () => issueInput({ sub_issue_id: integer() }),
    handle(input, context) {
      const { parent, child } = pairAt(context, input);
      if (child.parent_issue_id !== parent.id) throw notFound();
      return presentIssue(context, removeSubIssue(context, parent, child));
    },
  }),
  operation({
    name: 'issues/reprioritize-sub-issue',
    summary: "Move a sub-issue in its parent's list",
    route: 'PATCH /repos/{owner}/{repo}/issues/{issue_number}/sub_issues/priority',
    tool: [{ name: 'reprioritize_sub_issue' }, { name: 'sub_issue_write', select: { method: 'reprioritize' } }],
    input: () =>
      issueInput({ sub_issue_id: integer(), after_id: integer().optional(), before_id: integer().optional() }),
    handle(input, context) {
      const { after_id, before_id } = input;
      const { parent, child } = pairAt(context, input);
      if (child.parent_issue_id !== parent.id) throw notFound();
      const others = parent.sub_issues.filter((id) => id !== child.id);
      const neighbour = others.indexOf(after_id ?? before_id ?? 0);
      if (neighbour < 0 || (after_id && before_id)) {
        throw refusal(422, 'Either after_id or before_id must be the id of another sub-issue.');
      }
      const sub_issues = others.toSpliced(after_id ? neighbour + 1 : neighbour, 0, child.id);
      return presentIssue(context, context.db.issues.update(parent, { sub_issues }));
    },
  }),
];
