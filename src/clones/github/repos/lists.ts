import * as z from 'zod';
import type { Reply } from '../../../world/exchange.js';
import { callerOf, findAccount, findOrg, orgRoleOf } from '../accounts/accounts.js';
import { found, refusal } from '../api/errors.js';
import { repoInput, type Shape, timestamp } from '../api/inputs.js';
import { PAGING_RENAME, type PageInput, paged, paging, sortedBy } from '../api/paging.js';
import { type Context, type Db, type GitHubOperation, operation } from '../context.js';
import { can, readRepo, roleOf } from './access.js';
import type { Repo } from './collections.js';
import { presentRepo } from './present.js';

const SORTS = ['created', 'updated', 'pushed', 'full_name'] as const;

interface Ordering extends PageInput {
  sort: (typeof SORTS)[number];
  direction?: 'asc' | 'desc';
}

function ordering(sort: Ordering['sort']): Shape<Ordering> {
  return { sort: z.enum(SORTS).default(sort), direction: z.enum(['asc', 'desc']).optional(), ...paging() };
}

/** A page of those among `repos` that the caller may see. */
export function repoPage(context: Context, input: PageInput, repos: Repo[]): Reply {
  const visible = repos.filter((repo) => can(context, repo, 'read'));
  return paged(context, input, visible, (repo) => presentRepo(context, repo));
}

function listWhere(context: Context, input: Ordering, test: (repo: Repo) => unknown): Reply {
  const { sort, direction = sort === 'full_name' ? 'asc' : 'desc' } = input;
  const rankOf = (repo: Repo): string => (sort === 'full_name' ? repo.full_name.toLowerCase() : repo[`${sort}_at`]);
  return repoPage(context, input, sortedBy(context.db.repos.all().filter(test), rankOf, direction));
}

function affiliationsOf(db: Db, repo: Repo, login: string): string[] {
  if (!roleOf(db, repo, login)) return [];
  if (repo.owner === login) return ['owner'];
  const direct = db.collaborators.get(repo.full_name, login) ? ['collaborator'] : [];
  return orgRoleOf(db, repo.owner, login) ? [...direct, 'organization_member'] : direct;
}

/** The `type` and `visibility` filters of the lists, for a repository that is otherwise in one. */
function isOfType(repo: Repo, type: string | undefined, login: string): boolean {
  const types: Record<string, boolean> = {
    public: !repo.private,
    private: repo.private,
    forks: repo.fork,
    sources: !repo.fork,
    owner: repo.owner === login,
    member: repo.owner !== login,
  };
  return types[type ?? 'all'] ?? true;
}

export const repoListOperations: GitHubOperation[] = [
  operation({
    name: 'repos/list-for-authenticated-user',
    summary: 'List the repositories in which the caller has a role',
    route: 'GET /user/repos',
    tool: { name: 'list_repositories', rename: PAGING_RENAME },
    input: () =>
      z.object({
        visibility: z.enum(['all', 'public', 'private']).optional(),
        affiliation: z.string().optional(),
        type: z.enum(['all', 'owner', 'public', 'private', 'member']).optional(),
        since: timestamp().optional(),
        before: timestamp().optional(),
        ...ordering('full_name'),
      }),
    handle(input, context) {
      const login = callerOf(context);
      const { visibility, affiliation, type, since, before } = input;
      if (type && (visibility || affiliation)) {
        throw refusal(422, 'If you specify visibility or affiliation, you cannot specify type.');
      }
      const wanted = affiliation?.split(',').map((name) => name.trim());
      return listWhere(
        context,
        input,
        (repo) =>
          affiliationsOf(context.db, repo, login).some((name) => wanted?.includes(name) ?? true) &&
          isOfType(repo, type ?? visibility, login) &&
          (!since || repo.updated_at > since) &&
          (!before || repo.updated_at < before),
      );
    },
  }),
  operation({
    name: 'repos/list-for-user',
    summary: "List a user's public repositories",
    route: 'GET /users/{username}/repos',
    tool: 'minor',
    input: () =>
      z.object({
        username: z.string(),
        type: z.enum(['all', 'owner', 'member']).default('owner'),
        ...ordering('full_name'),
      }),
    handle(input, context) {
      const { db } = context;
      const { login } = found(findAccount(db, input.username));
      const isTheirs = (repo: Repo): unknown => repo.owner === login || db.collaborators.get(repo.full_name, login);
      return listWhere(context, input, (repo) => !repo.private && isTheirs(repo) && isOfType(repo, input.type, login));
    },
  }),
  operation({
    name: 'repos/list-for-org',
    summary: "List an organization's repositories",
    route: 'GET /orgs/{org}/repos',
    tool: { name: 'list_org_repositories', rename: PAGING_RENAME },
    input: () =>
      z.object({
        org: z.string(),
        type: z.enum(['all', 'public', 'private', 'forks', 'sources', 'member']).default('all'),
        ...ordering('created'),
      }),
    handle(input, context) {
      const { db, actor } = context;
      const org = found(findOrg(db, input.org)).login;
      const matches = (repo: Repo): unknown =>
        input.type === 'member' ? actor.login && roleOf(db, repo, actor.login) : isOfType(repo, input.type, org);
      return listWhere(context, input, (repo) => repo.owner === org && matches(repo));
    },
  }),
  operation({
    name: 'repos/list-forks',
    summary: "List a repository's forks",
    route: 'GET /repos/{owner}/{repo}/forks',
    tool: 'minor',
    input: () =>
      repoInput({ sort: z.enum(['newest', 'oldest', 'stargazers', 'watchers']).default('newest'), ...paging() }),
    handle(input, context) {
      const forks = context.db.repos.by('parent', readRepo(context, input).id);
      const isByAge = input.sort === 'newest' || input.sort === 'oldest';
      const rankOf = (fork: Repo): string | number => (isByAge ? fork.created_at : fork.stargazers_count);
      return repoPage(context, input, sortedBy(forks, rankOf, input.sort === 'oldest' ? 'asc' : 'desc'));
    },
  }),
];
