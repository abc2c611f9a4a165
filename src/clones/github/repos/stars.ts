import * as z from 'zod';
import { callerOf } from '../accounts/accounts.js';
import { presentUser } from '../accounts/present.js';
import { found } from '../api/errors.js';
import { direction, repoInput } from '../api/inputs.js';
import { PAGING_RENAME, paged, paging, sortedBy } from '../api/paging.js';
import { type Acting, type Context, type GitHubOperation, operation } from '../context.js';
import { emit } from '../hooks/emit.js';
import { can, readRepo, repoOf } from './access.js';
import type { Repo } from './collections.js';
import { presentRepo } from './present.js';

function setStar(acting: Acting, repo: Repo, isStarred: boolean): void {
  const { db, clock } = acting;
  const star = { repo: repo.full_name, login: callerOf(acting), starred_at: clock.iso() };
  if (Boolean(db.stars.get(star.repo, star.login)) === isStarred) return;
  if (isStarred) db.stars.insert(star);
  else db.stars.delete(star);
  db.repos.update(repo, { stargazers_count: repo.stargazers_count + (isStarred ? 1 : -1) });
  emit(acting, star.repo, 'star', () => ({
    action: isStarred ? 'created' : 'deleted',
    starred_at: isStarred ? star.starred_at : null,
  }));
}

/** The `star` media type puts each item beside the time of its star. */
function withTime({ request }: Context, starredAt: string, name: 'user' | 'repo', item: object): object {
  return request.headers.accept?.includes('.star') ? { starred_at: starredAt, [name]: item } : item;
}

export const starOperations: GitHubOperation[] = [
  operation({
    name: 'activity/star-repo-for-authenticated-user',
    summary: 'Star a repository',
    route: 'PUT /user/starred/{owner}/{repo}',
    tool: 'star_repository',
    input: () => repoInput({}),
    handle: (input, context) => setStar(context, readRepo(context, input), true),
  }),
  operation({
    name: 'activity/unstar-repo-for-authenticated-user',
    summary: 'Unstar a repository',
    route: 'DELETE /user/starred/{owner}/{repo}',
    tool: 'unstar_repository',
    input: () => repoInput({}),
    handle: (input, context) => setStar(context, readRepo(context, input), false),
  }),
  operation({
    name: 'activity/check-repo-is-starred-by-authenticated-user',
    summary: 'Check whether the caller has starred a repository',
    route: 'GET /user/starred/{owner}/{repo}',
    tool: 'minor',
    input: () => repoInput({}),
    handle(input, context) {
      found(context.db.stars.get(readRepo(context, input).full_name, callerOf(context)));
    },
  }),
  operation({
    name: 'activity/list-repos-starred-by-authenticated-user',
    summary: 'List the repositories that the caller has starred',
    route: 'GET /user/starred',
    tool: { name: 'list_starred_repositories', rename: PAGING_RENAME },
    input: () =>
      z.object({ sort: z.enum(['created', 'updated']).default('created'), direction: direction('desc'), ...paging() }),
    handle(input, context) {
      const { db } = context;
      const stars = db.stars
        .by('login', callerOf(context))
        .map((star) => ({ at: star.starred_at, repo: repoOf(db, star) }))
        .filter(({ repo }) => can(context, repo, 'read'));
      const sorted = sortedBy(
        stars,
        ({ at, repo }) => (input.sort === 'created' ? at : repo.pushed_at),
        input.direction,
      );
      return paged(context, input, sorted, ({ at, repo }) => withTime(context, at, 'repo', presentRepo(context, repo)));
    },
  }),
  operation({
    name: 'activity/list-stargazers-for-repo',
    summary: 'List who has starred a repository',
    route: 'GET /repos/{owner}/{repo}/stargazers',
    tool: 'minor',
    input: () => repoInput(paging()),
    handle: (input, context) =>
      paged(context, input, context.db.stars.by('repo', readRepo(context, input).full_name), (star) =>
        withTime(context, star.starred_at, 'user', presentUser(context, star.login)),
      ),
  }),
];
