import * as z from 'zod';
import { Reply } from '../../../world/exchange.js';
import { integer } from '../../../world/parameters.js';
import { found } from '../api/errors.js';
import { paged, pageSize, paging, sortedBy } from '../api/paging.js';
import { spend } from '../api/rate-limits.js';
import type { Schemas } from '../api/wire.js';
import { textReply } from '../code/present.js';
import { type Acting, type GitHubOperation, operation } from '../context.js';
import { callerOf, findAccount, findUser } from './accounts.js';
import type { User } from './collections.js';
import { presentProfile, presentUser } from './present.js';

function callingUser(acting: Acting): User {
  return found(findUser(acting.db, callerOf(acting)));
}

function presentOwnProfile(acting: Acting, user: User): Schemas['private-user'] {
  const privateRepos = acting.db.repos.by('owner', user.login).filter((repo) => repo.private).length;
  return {
    ...presentProfile(acting, user),
    user_view_type: 'private',
    private_gists: 0,
    total_private_repos: privateRepos,
    owned_private_repos: privateRepos,
    disk_usage: 0,
    collaborators: 0,
    two_factor_authentication: true,
  };
}

export const accountOperations: GitHubOperation[] = [
  operation({
    name: 'users/get-authenticated',
    summary: "Get the caller's profile",
    route: 'GET /user',
    tool: 'get_me',
    input: () => z.object({}),
    handle: (_, context) => presentOwnProfile(context, callingUser(context)),
  }),
  operation({
    name: 'users/update-authenticated',
    summary: "Edit the caller's profile",
    route: 'PATCH /user',
    tool: 'minor',
    input() {
      const text = z.string().nullish();
      const texts = { name: text, email: text, twitter_username: text, company: text, location: text, bio: text };
      return z.object({ ...texts, blog: z.string().optional(), hireable: z.boolean().optional() });
    },
    handle(input, context) {
      const user = context.db.users.update(callingUser(context), { ...input, updated_at: context.clock.iso() });
      return presentOwnProfile(context, user);
    },
  }),
  operation({
    name: 'users/list-emails-for-authenticated-user',
    summary: "List the caller's email addresses",
    route: 'GET /user/emails',
    tool: 'minor',
    input: () => z.object(paging()),
    handle(input, context) {
      const { email } = callingUser(context);
      const present = (address: string): Schemas['email'] => ({
        email: address,
        primary: true,
        verified: true,
        visibility: 'public',
      });
      return paged(context, input, email ? [email] : [], present);
    },
  }),
  operation({
    name: 'users/get-by-username',
    summary: "Get a user's profile",
    route: 'GET /users/{username}',
    tool: 'get_user',
    input: () => z.object({ username: z.string() }),
    handle: (input, context) => presentProfile(context, found(findAccount(context.db, input.username))),
  }),
  operation({
    name: 'users/list',
    summary: 'List all users and organizations',
    route: 'GET /users',
    tool: 'minor',
    input: () => z.object({ since: integer().default(0), per_page: paging().per_page }),
    handle(input, context) {
      const { db, request } = context;
      const later = [...db.users.all(), ...db.orgs.all()].filter((account) => account.id > input.since);
      const size = pageSize(input);
      const page = sortedBy(later, (account) => account.id, 'asc').slice(0, size);
      const link = `<${request.origin}/users?per_page=${size}&since=${page.at(-1)?.id}>; rel="next"`;
      const users = page.map(({ login }) => presentUser(context, login));
      return Reply.json(200, users, later.length > size ? { headers: { link } } : undefined);
    },
  }),
  operation({
    name: 'meta/root',
    summary: "List the API's entry points. `gh auth status` tries its token here",
    route: 'GET /',
    tool: false,
    input: () => z.object({}),
    handle: (_, { request: { origin } }): Partial<Schemas['root']> => ({
      current_user_url: `${origin}/user`,
      issues_url: `${origin}/issues`,
      organization_url: `${origin}/orgs/{org}`,
      rate_limit_url: `${origin}/rate_limit`,
      repository_url: `${origin}/repos/{owner}/{repo}`,
      user_url: `${origin}/users/{user}`,
    }),
  }),
  operation({
    name: 'meta/get-zen',
    summary: 'Get a line of text. Scripts try their connection here',
    route: 'GET /zen',
    tool: false,
    input: () => z.object({}),
    handle: () => textReply('Keep it logically awesome.'),
  }),
  operation({
    name: 'rate-limit/get',
    summary: "Get the caller's rate limits",
    route: 'GET /rate_limit',
    tool: 'minor',
    input: () => z.object({}),
    handle(_, context): Schemas['rate-limit-overview'] {
      const core = spend(context, 'core', 0);
      const others = (['search', 'code_search', 'graphql'] as const).map((name) => [name, spend(context, name, 0)]);
      return { resources: { core, ...Object.fromEntries(others) }, rate: core };
    },
  }),
];
