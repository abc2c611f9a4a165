import * as z from 'zod';
import type { Reply } from '../../../world/exchange.js';
import type { Sequence } from '../../../world/store/bucket.js';
import { findAccount } from '../accounts/accounts.js';
import { sameName } from '../api/fields.js';
import { repoInput } from '../api/inputs.js';
import { PAGING_RENAME, type PageInput, paged, paging, sortedBy } from '../api/paging.js';
import { branchName, requireCommit, requireNotEmpty } from '../code/repository.js';
import { type Context, type Db, type GitHubOperation, operation } from '../context.js';
import { listKey } from '../issues/collections.js';
import { readRepo } from '../repos/access.js';
import type { Repo } from '../repos/collections.js';
import { presentRepo } from '../repos/present.js';
import type { Pull } from './collection.js';
import { commitsOf } from './comparison.js';
import { presentSimplePull } from './present.js';

const MONTH_MS = 30 * 86_400_000;

function pageOfPulls(context: Context, repo: Repo, input: PageInput, pulls: Sequence<Pull>): Reply {
  const shownBase = presentRepo(context, repo);
  return paged(context, input, pulls, (pull) => presentSimplePull(context, pull, shownBase));
}

/** The filter is `owner:branch` or `owner`. GitHub ignores it when it is neither, as a bare branch name is. */
function headFilter(db: Db, head: string): ((pull: Pull) => boolean) | undefined {
  const [owner = '', branch] = head.split(':');
  if (branch === undefined && !findAccount(db, owner)) return undefined;
  return (pull) =>
    (!branch || pull.head === branchName(branch)) && sameName(db.repos.get(pull.head_repo_id)?.owner ?? '', owner);
}

export const pullListOperations: GitHubOperation[] = [
  operation({
    name: 'pulls/list',
    summary: 'List pull requests',
    route: 'GET /repos/{owner}/{repo}/pulls',
    tool: { name: 'list_pull_requests', rename: PAGING_RENAME },
    input: () =>
      repoInput({
        state: z.enum(['open', 'closed', 'all']).default('open'),
        head: z.string().optional().describe('owner:branch'),
        base: z.string().optional(),
        sort: z.enum(['created', 'updated', 'popularity', 'long-running']).default('created'),
        direction: z.enum(['asc', 'desc']).optional(),
        ...paging(),
      }),
    handle({ sort, base, head, ...input }, context) {
      const { db, clock } = context;
      const repo = readRepo(context, input);
      const direction = input.direction ?? (sort === 'created' ? 'desc' : 'asc');
      const rising = db.pulls.by(sort === 'updated' ? 'updated' : 'created', listKey(repo.full_name, input.state));
      const isOld = (time: string): boolean => Date.parse(time) < clock.now() - MONTH_MS;
      const filters = [
        head ? headFilter(db, head) : undefined,
        base ? (pull: Pull) => pull.base === branchName(base) : undefined,
        sort === 'long-running' ? (pull: Pull) => isOld(pull.created_at) && !isOld(pull.updated_at) : undefined,
      ].filter((filter) => filter !== undefined);
      const isWanted = (pull: Pull): boolean => filters.every((filter) => filter(pull));
      if (sort === 'popularity') {
        return pageOfPulls(
          context,
          repo,
          input,
          sortedBy(rising.filter(isWanted), (pull) => pull.comments, direction),
        );
      }
      const ordered = direction === 'asc' ? rising : rising.reversed();
      return pageOfPulls(context, repo, input, filters.length > 0 ? ordered.filter(isWanted) : ordered);
    },
  }),
  operation({
    name: 'repos/list-pull-requests-associated-with-commit',
    summary: 'List the open and merged pull requests that hold a commit',
    route: 'GET /repos/{owner}/{repo}/commits/{commit_sha+}/pulls',
    input: () => repoInput({ commit_sha: z.string(), ...paging() }),
    handle(input, context) {
      const { db } = context;
      const repo = requireNotEmpty(db, readRepo(context, input));
      const { sha } = requireCommit(db, repo, input.commit_sha);
      const holds = (pull: Pull): boolean =>
        pull.merge_commit_sha === sha || commitsOf(db, pull).some((commit) => commit.sha === sha);
      const pulls = db.pulls
        .by('created', listKey(repo.full_name, 'all'))
        .filter((pull) => (pull.merged || pull.state === 'open') && holds(pull));
      return pageOfPulls(context, repo, input, pulls);
    },
  }),
];
