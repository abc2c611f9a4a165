import * as z from 'zod';
import { Gap } from '../../../world/exchange.js';
import { boolean, integer } from '../../../world/parameters.js';
import { presentUser } from '../accounts/present.js';
import { found, validationFailed } from '../api/errors.js';
import { repoInput } from '../api/inputs.js';
import { paged, paging } from '../api/paging.js';
import { created, type Schemas } from '../api/wire.js';
import { MOST_COMMITS, MOST_FILES } from '../code/commit-operations.js';
import { changesReply, formatOf, presentCommit, presentFileDiff } from '../code/present.js';
import { branchName } from '../code/repository.js';
import { combinedStatus } from '../code/status-operations.js';
import { type Acting, type Context, type GitHubOperation, operation } from '../context.js';
import type { ThreadFields } from '../issues/collections.js';
import { closeThread, reopenThread, reword } from '../issues/issues.js';
import { findThread, isPull } from '../issues/threads.js';
import { repoOf, requireRole, writeRepo } from '../repos/access.js';
import type { Repo, Role } from '../repos/collections.js';
import { PULL, type PullAddress, pullInput, pullTool, readPull, writePull } from './addresses.js';
import type { Pull } from './collection.js';
import { commitsOf, diffOf } from './comparison.js';
import { presentPull, presentSimplePull, presentTeams } from './present.js';
import { changeBase, createPull, setDraft } from './pulls.js';
import { removeReviewers, requestReviewers } from './reviewers.js';

const names = (): z.ZodDefault<z.ZodArray<z.ZodString>> => z.array(z.string()).default([]);

function pullText(context: Context, pull: Pull, format: string | undefined): unknown {
  const { db } = context;
  return changesReply(context, repoOf(db, pull), format, {
    commits: () => commitsOf(db, pull),
    files: () => diffOf(db, pull),
  });
}

/** Its author may do what would otherwise need a role. */
function ownPull(acting: Acting, address: PullAddress, needed: Role): Pull {
  const { repo, pull } = writePull(acting, address, 'read');
  if (pull.user !== acting.actor.login) requireRole(acting, repo, needed);
  return pull;
}

/** Takes an issue out of the issues, for a pull request to be made of it. */
function convertIssue(acting: Acting, repo: Repo, number: number): ThreadFields {
  const issue = findThread(acting.db, repo.full_name, number);
  if (!issue || isPull(issue) || issue.state !== 'open') {
    throw validationFailed({ resource: 'PullRequest', field: 'issue', code: 'invalid' });
  }
  if (issue.user !== acting.actor.login) requireRole(acting, repo, 'write');
  const { type: _, parent_issue_id: parent, sub_issues: children, ...thread } = issue;
  if (parent !== null || children.length > 0)
    throw new Gap('making a pull request of an issue that has a parent or sub-issues');
  acting.db.issues.delete(issue);
  return thread;
}

/** Only the MCP server's tools take `reviewers`, where `org/team` names a team. */
function withReviewers(context: Context, pull: Pull, reviewers: string[] | undefined): Pull {
  if (!context.request.mcp || !reviewers) return pull;
  const teams = reviewers.flatMap((name) => name.split('/').slice(1));
  return requestReviewers(context, pull, { users: reviewers.filter((name) => !name.includes('/')), teams });
}

export const pullOperations: GitHubOperation[] = [
  operation({
    name: 'pulls/create',
    summary: 'Create a pull request',
    route: 'POST /repos/{owner}/{repo}/pulls',
    tool: 'create_pull_request',
    input: () =>
      repoInput({
        title: z.string().optional(),
        head: z.string().describe('The branch with the changes, or owner:branch for one in a fork'),
        head_repo: z.string().optional(),
        base: z.string().describe('The branch to merge into'),
        body: z.string().nullish(),
        draft: boolean().optional(),
        maintainer_can_modify: boolean().optional(),
        issue: integer().optional().describe('The number of an issue to turn into the pull request'),
        reviewers: z.array(z.string()).optional(),
      }),
    handle(input, context) {
      const repo = writeRepo(context, input, 'read');
      const issue = input.issue === undefined ? undefined : convertIssue(context, repo, input.issue);
      const pull = createPull(context, repo, { ...input, title: issue?.title ?? input.title ?? '' }, issue);
      return created(presentPull(context, withReviewers(context, pull, input.reviewers)));
    },
  }),
  operation({
    name: 'pulls/get',
    summary: 'Get a pull request',
    route: `GET ${PULL}`,
    tool: [pullTool('pull_request_read', 'get'), { name: 'get_pull_request', rename: { pullNumber: 'pull_number' } }],
    input: () => pullInput(paging()),
    handle(input, context) {
      const { pull } = readPull(context, input);
      return pullText(context, pull, formatOf(context)) ?? presentPull(context, pull);
    },
  }),
  operation({
    name: 'web/download-pull-diff',
    summary: "Get a pull request's diff",
    route: 'GET /{owner}/{repo}/pull/{file}',
    tool: false,
    input: () => repoInput({ file: z.string() }),
    handle(input, context) {
      const [, number, format] = /^(\d+)\.(diff|patch)$/.exec(input.file) ?? [];
      if (!number) throw new Gap(`the web page ${context.request.path}`);
      return found(pullText(context, readPull(context, { ...input, pull_number: Number(number) }).pull, format));
    },
  }),
  operation({
    name: 'mcp/get-pull-diff',
    summary: "Get a pull request's diff",
    route: [],
    writes: false,
    tool: pullTool('pull_request_read', 'get_diff'),
    input: () => pullInput(paging()),
    handle: (input, context) => pullText(context, readPull(context, input).pull, 'diff'),
  }),
  operation({
    name: 'mcp/get-pull-status',
    summary: "Get the combined status of a pull request's head commit",
    route: [],
    writes: false,
    tool: pullTool('pull_request_read', 'get_status'),
    input: () => pullInput(paging()),
    handle(input, context) {
      const { repo, pull } = readPull(context, input);
      return combinedStatus(context, repo, pull.head_sha, input);
    },
  }),
  operation({
    name: 'pulls/update',
    summary: 'Edit, close or reopen a pull request',
    route: `PATCH ${PULL}`,
    tool: pullTool('update_pull_request'),
    input: () =>
      pullInput({
        title: z.string().optional(),
        body: z.string().nullish(),
        state: z.enum(['open', 'closed']).optional(),
        base: z.string().optional(),
        maintainer_can_modify: boolean().optional(),
        draft: boolean().optional(),
        reviewers: z.array(z.string()).optional(),
      }),
    handle({ title, body, base, state, maintainer_can_modify, ...input }, context) {
      const isOnlyState = [title, body, base, maintainer_can_modify, input.draft].every((value) => value === undefined);
      let pull = reword(context, ownPull(context, input, isOnlyState ? 'triage' : 'write'), { title, body });
      if (state === 'open') pull = reopenThread(context, pull);
      if (base !== undefined) pull = changeBase(context, pull, branchName(base));
      if (pull.head_repo_id !== repoOf(context.db, pull).id)
        pull = context.db.pulls.update(pull, { maintainer_can_modify });
      // The REST API ignores `draft`. Only GraphQL, and so the MCP server, can change it.
      if (context.request.mcp && input.draft !== undefined) pull = setDraft(context, pull, input.draft);
      if (state === 'closed') pull = closeThread(context, pull);
      return presentPull(context, withReviewers(context, pull, input.reviewers));
    },
  }),
  operation({
    name: 'pulls/list-files',
    summary: 'List the files that a pull request changes',
    route: `GET ${PULL}/files`,
    tool: [pullTool('pull_request_read', 'get_files'), pullTool('get_pull_request_files')],
    input: () => pullInput(paging()),
    handle(input, context) {
      const { repo, pull } = readPull(context, input);
      const files = diffOf(context.db, pull).slice(0, MOST_FILES);
      return paged(context, input, files, (file) => presentFileDiff(context, repo, pull.head_sha, file));
    },
  }),
  operation({
    name: 'pulls/list-commits',
    summary: "List a pull request's commits",
    route: `GET ${PULL}/commits`,
    tool: pullTool('pull_request_read', 'get_commits'),
    input: () => pullInput(paging()),
    handle(input, context) {
      const { repo, pull } = readPull(context, input);
      const commits = commitsOf(context.db, pull).slice(0, MOST_COMMITS);
      return paged(context, input, commits, (commit) => presentCommit(context, repo, commit));
    },
  }),
  operation({
    name: 'pulls/list-requested-reviewers',
    summary: 'List those whose review is still awaited',
    route: `GET ${PULL}/requested_reviewers`,
    input: () => pullInput({}),
    handle(input, context): Schemas['pull-request-review-request'] {
      const { repo, pull } = readPull(context, input);
      const users = pull.requested_reviewers.map((login) => presentUser(context, login));
      return { users, teams: presentTeams(context, repo, pull.requested_teams) };
    },
  }),
  operation({
    name: 'pulls/request-reviewers',
    summary: 'Request reviews of a pull request',
    route: [`POST ${PULL}/requested_reviewers`, `POST ${PULL}/requested_reviewers/rerequest`],
    tool: pullTool('request_pull_request_reviewers'),
    input: () => pullInput({ reviewers: names(), team_reviewers: names() }),
    handle(input, context) {
      const { pull } = writePull(context, input, 'triage');
      const wanted = { users: input.reviewers, teams: input.team_reviewers };
      return created(presentSimplePull(context, requestReviewers(context, pull, wanted)));
    },
  }),
  operation({
    name: 'pulls/remove-requested-reviewers',
    summary: 'Withdraw requests for review',
    route: `DELETE ${PULL}/requested_reviewers`,
    input: () => pullInput({ reviewers: z.array(z.string()), team_reviewers: names() }),
    handle(input, context) {
      const { pull } = writePull(context, input, 'triage');
      return presentSimplePull(
        context,
        removeReviewers(context, pull, { users: input.reviewers, teams: input.team_reviewers }),
      );
    },
  }),
];
