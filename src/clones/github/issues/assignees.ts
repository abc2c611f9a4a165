import * as z from 'zod';
import { Reply } from '../../../world/exchange.js';
import { presentUser } from '../accounts/present.js';
import { found } from '../api/errors.js';
import { sameName } from '../api/fields.js';
import { issueInput, repoInput } from '../api/inputs.js';
import { paged, paging, sortedBy } from '../api/paging.js';
import { type GitHubOperation, operation } from '../context.js';
import { can, peopleOf, readRepo } from '../repos/access.js';
import { assigneeList, loginsOf } from './inputs.js';
import { presentIssue } from './present.js';
import { readThread, writeThread } from './threads.js';
import { assignable, MOST_ASSIGNEES, triage } from './triage.js';

export const assigneeOperations: GitHubOperation[] = [
  operation({
    name: 'issues/list-assignees',
    summary: 'List who can be assigned in a repository',
    route: 'GET /repos/{owner}/{repo}/assignees',
    tool: { name: 'list_assignees' },
    input: () => repoInput(paging()),
    handle(input, context) {
      const people = sortedBy(peopleOf(context.db, readRepo(context, input)), (login) => login.toLowerCase(), 'asc');
      return paged(context, input, people, (login) => presentUser(context, login));
    },
  }),
  operation({
    name: 'issues/check-user-can-be-assigned',
    summary: 'Check whether someone can be assigned in a repository',
    route: 'GET /repos/{owner}/{repo}/assignees/{assignee}',
    tool: 'minor',
    input: () => repoInput({ assignee: z.string() }),
    handle(input, context) {
      found(assignable(context.db, readRepo(context, input), input.assignee));
    },
  }),
  operation({
    name: 'issues/check-user-can-be-assigned-to-issue',
    summary: 'Check whether someone can be assigned to an issue',
    route: 'GET /repos/{owner}/{repo}/issues/{issue_number}/assignees/{assignee}',
    tool: 'minor',
    input: () => issueInput({ assignee: z.string() }),
    handle(input, context) {
      const { repo, thread } = readThread(context, input);
      found(assignable(context.db, repo, input.assignee, thread));
    },
  }),
  operation({
    name: 'issues/add-assignees',
    summary: 'Add assignees to an issue or pull request',
    route: 'POST /repos/{owner}/{repo}/issues/{issue_number}/assignees',
    tool: 'add_assignees',
    input: () => issueInput({ assignees: assigneeList().default([]) }),
    handle(input, context) {
      const { repo, thread } = writeThread(context, input);
      // This endpoint, unlike an edit of the issue, silently skips those who cannot be assigned.
      const asked = can(context, repo, 'triage') ? loginsOf(input.assignees) : [];
      const added = asked.flatMap((name) => assignable(context.db, repo, name, thread) ?? []);
      const assignees = [...new Set([...thread.assignees, ...added])].slice(0, MOST_ASSIGNEES);
      return Reply.json(201, presentIssue(context, triage(context, thread, { assignees })));
    },
  }),
  operation({
    name: 'issues/remove-assignees',
    summary: 'Remove assignees from an issue or pull request',
    route: 'DELETE /repos/{owner}/{repo}/issues/{issue_number}/assignees',
    tool: 'remove_assignees',
    input: () => issueInput({ assignees: assigneeList() }),
    handle(input, context) {
      const { repo, thread } = writeThread(context, input);
      const removed = can(context, repo, 'triage') ? loginsOf(input.assignees) : [];
      const assignees = thread.assignees.filter((login) => !removed.some((name) => sameName(name, login)));
      return presentIssue(context, triage(context, thread, { assignees }));
    },
  }),
];
