import * as z from 'zod';
import { integer } from '../../../world/parameters.js';
import { validationFailed } from '../api/errors.js';
import type { Shape } from '../api/inputs.js';
import { issueInput, repoInput } from '../api/inputs.js';
import { serialisedReply } from '../api/json-cache.js';
import { created } from '../api/wire.js';
import { type Acting, type GitHubOperation, operation } from '../context.js';
import { ADMINS_ONLY, can, repoOf, requireRole, writeRepo } from '../repos/access.js';
import type { Repo } from '../repos/collections.js';
import { type Issue, LOCK_REASONS, STATE_REASONS } from './collections.js';
import { addSubIssue } from './hierarchy.js';
import { assigneeList, type GivenAssignee, type GivenLabel, labelList, loginsOf, outright } from './inputs.js';
import { closeThread, createIssue, reopenThread, reword, setLock } from './issues.js';
import { issueSerialiser, presentIssue } from './present.js';
import { arrangeable } from './sub-issues.js';
import { findThread, isPull, readThread, requireIssuesEnabled, type Thread, touch, writeThread } from './threads.js';
import { type Triage, triage } from './triage.js';
import { resolveIssueType } from './types.js';

interface Details {
  body?: string | null;
  labels?: GivenLabel[] | null;
  assignee?: string | null;
  assignees?: GivenAssignee[] | null;
  milestone?: number | string | null;
  type?: string | null;
}

function details(): Shape<Details> {
  return {
    body: z.string().nullish(),
    labels: labelList().nullish(),
    assignee: z.string().nullish(),
    assignees: assigneeList().nullish(),
    milestone: z.union([z.number(), z.string()]).nullish().describe("The milestone's number"),
    type: z.string().nullish(),
  };
}

/** GitHub silently drops labels, assignees, a milestone and a type from a caller who may not set them. */
function permitted(acting: Acting, repo: Repo, input: Details): Triage & Pick<Details, 'type'> {
  if (!can(acting, repo, 'triage')) return {};
  const { labels, assignee, assignees, milestone } = input;
  const single = assignee === undefined ? undefined : [assignee ?? ''].filter(Boolean);
  return {
    labels: labels ? outright(labels) : undefined,
    assignees: assignees ? loginsOf(assignees) : single,
    milestone,
    type: resolveIssueType(acting.db, repo, input.type),
  };
}

function retype(acting: Acting, thread: Thread, type: string | null | undefined): Thread {
  if (isPull(thread) || type === undefined || type === thread.type) return thread;
  return touch(acting, acting.db.issues.update(thread, { type }));
}

/** The MCP tool names the original by its number, and the REST API by its id. */
function originalOf(
  acting: Acting,
  repo: Repo,
  input: { duplicate_issue_id?: number; duplicate_of?: number },
): Issue | undefined {
  const { db } = acting;
  const { duplicate_issue_id: id, duplicate_of: number } = input;
  if (id === undefined && number === undefined) return undefined;
  const original = id === undefined ? findThread(db, repo.full_name, number ?? 0) : db.issues.get(id);
  if (original && !isPull(original) && can(acting, repoOf(db, original), 'read')) return original;
  throw validationFailed({ resource: 'Issue', field: 'duplicate_issue_id', code: 'invalid' });
}

export const issueOperations: GitHubOperation[] = [
  operation({
    name: 'issues/get',
    summary: 'Get an issue',
    route: 'GET /repos/{owner}/{repo}/issues/{issue_number}',
    tool: [{ name: 'get_issue' }, { name: 'issue_read', select: { method: 'get' } }],
    input: () => issueInput({}),
    handle: (input, context) => serialisedReply(issueSerialiser(context)(readThread(context, input).thread)),
  }),
  operation({
    name: 'issues/create',
    summary: 'Create an issue',
    route: 'POST /repos/{owner}/{repo}/issues',
    tool: [{ name: 'create_issue' }, { name: 'issue_write', select: { method: 'create' } }],
    input: () =>
      repoInput({ title: z.union([z.string(), z.number()]), ...details(), parent_issue_id: integer().optional() }),
    unsupported: ['issue_field_values'],
    handle(input, context) {
      const repo = writeRepo(context, input, 'read');
      requireIssuesEnabled(repo);
      const draft = { title: String(input.title), body: input.body, ...permitted(context, repo, input) };
      const { issues } = context.db;
      const parent = input.parent_issue_id && arrangeable(context, issues.get(input.parent_issue_id));
      const issue = createIssue(context, repo, draft);
      if (parent) addSubIssue(context, parent, arrangeable(context, issue));
      return created(presentIssue(context, issues.get(issue.id) ?? issue));
    },
  }),
  operation({
    name: 'issues/update',
    summary: 'Edit, close or reopen an issue',
    route: ['PATCH /repos/{owner}/{repo}/issues/{issue_number}', 'POST /repos/{owner}/{repo}/issues/{issue_number}'],
    tool: [{ name: 'update_issue' }, { name: 'issue_write', select: { method: 'update' } }],
    input: () =>
      issueInput({
        title: z.union([z.string(), integer()]).nullish(),
        state: z.enum(['open', 'closed']).optional(),
        state_reason: z.enum(STATE_REASONS).nullish(),
        duplicate_issue_id: integer().optional(),
        duplicate_of: integer().optional(),
        ...details(),
      }),
    unsupported: ['issue_field_values'],
    handle(input, context) {
      const { repo, thread: before } = writeThread(context, input);
      if (before.user !== context.actor.login) requireRole(context, repo, 'triage', ADMINS_ONLY);
      const given = permitted(context, repo, input);
      let thread = reword(context, before, { title: input.title?.toString(), body: input.body });
      thread = retype(context, triage(context, thread, given), given.type);
      const original = input.state_reason === 'duplicate' ? originalOf(context, repo, input) : undefined;
      if (input.state === 'closed') thread = closeThread(context, thread, { reason: input.state_reason, original });
      if (input.state === 'open') thread = reopenThread(context, thread);
      return presentIssue(context, thread);
    },
  }),
  operation({
    name: 'issues/lock',
    summary: "Lock an issue's conversation",
    route: 'PUT /repos/{owner}/{repo}/issues/{issue_number}/lock',
    tool: 'lock_issue',
    input: () => issueInput({ lock_reason: z.enum(LOCK_REASONS).optional() }),
    handle(input, context) {
      writeRepo(context, input, 'write', ADMINS_ONLY);
      setLock(context, readThread(context, input).thread, true, input.lock_reason);
    },
  }),
  operation({
    name: 'issues/unlock',
    summary: "Unlock an issue's conversation",
    route: 'DELETE /repos/{owner}/{repo}/issues/{issue_number}/lock',
    tool: 'unlock_issue',
    input: () => issueInput({}),
    handle(input, context) {
      writeRepo(context, input, 'write', ADMINS_ONLY);
      setLock(context, readThread(context, input).thread, false);
    },
  }),
];
