import * as z from 'zod';
import { Reply } from '../../../world/exchange.js';
import { notFound, refusal } from '../api/errors.js';
import { repoInput } from '../api/inputs.js';
import { type PageInput, paged, pageOf, paging } from '../api/paging.js';
import { created, repoUrl, type Schemas } from '../api/wire.js';
import { type Context, type Db, type GitHubOperation, operation } from '../context.js';
import { readRepo, writeRepo } from '../repos/access.js';
import type { Repo } from '../repos/collections.js';
import { presentRepo } from '../repos/present.js';
import { STATUS_STATES, type Status } from './collections.js';
import { findCommit, objectsOf } from './repository.js';
import { createStatus, latestStatuses, presentStatus, statusesOf } from './statuses.js';

const REPO = '/repos/{owner}/{repo}';

function shaAt(db: Db, repo: Repo, ref: string): string {
  const commit = findCommit(db, repo, ref);
  if (!commit) throw notFound('Ref not found');
  return commit.sha;
}

function combinedState(statuses: Status[]): string {
  if (statuses.some(({ state }) => state === 'failure' || state === 'error')) return 'failure';
  return statuses.length === 0 || statuses.some(({ state }) => state === 'pending') ? 'pending' : 'success';
}

export function combinedStatus(context: Context, repo: Repo, sha: string, input: PageInput): Reply {
  const latest = latestStatuses(context.db, repo, sha);
  const { rows, headers } = pageOf(context, input, latest);
  const url = `${repoUrl(context, repo.full_name)}/commits/${sha}`;
  const body: Schemas['combined-commit-status'] = {
    state: combinedState(latest),
    statuses: rows.map((status) => ({ ...presentStatus(context, status), creator: undefined })),
    sha,
    total_count: latest.length,
    repository: presentRepo(context, repo) as Schemas['minimal-repository'],
    commit_url: url,
    url: `${url}/status`,
  };
  return Reply.json(200, body, { headers });
}

export const statusOperations: GitHubOperation[] = [
  operation({
    name: 'repos/create-commit-status',
    summary: 'Create a commit status',
    route: `POST ${REPO}/statuses/{sha}`,
    input: () =>
      repoInput({
        sha: z.string(),
        state: z.enum(STATUS_STATES),
        context: z.string().default('default'),
        description: z.string().nullish(),
        target_url: z.string().nullish(),
      }),
    handle(input, context) {
      const repo = writeRepo(context, input);
      const isCommit = objectsOf(context.db, repo).typeOf(input.sha) === 'commit';
      if (!isCommit) throw refusal(422, `No commit found for SHA: ${input.sha}`);
      return created(presentStatus(context, createStatus(context, repo, input.sha, input)));
    },
  }),
  operation({
    name: 'repos/list-commit-statuses-for-ref',
    summary: "List a commit's statuses, newest first",
    route: [`GET ${REPO}/commits/{ref+}/statuses`, `GET ${REPO}/statuses/{ref+}`],
    input: () => repoInput({ ref: z.string(), ...paging() }),
    handle(input, context) {
      const repo = readRepo(context, input);
      const statuses = statusesOf(context.db, repo, shaAt(context.db, repo, input.ref));
      return paged(context, input, statuses, (status) => presentStatus(context, status));
    },
  }),
  operation({
    name: 'repos/get-combined-status-for-ref',
    summary: "Get a commit's combined status",
    route: `GET ${REPO}/commits/{ref+}/status`,
    input: () => repoInput({ ref: z.string(), ...paging() }),
    handle(input, context) {
      const repo = readRepo(context, input);
      return combinedStatus(context, repo, shaAt(context.db, repo, input.ref), input);
    },
  }),
];
