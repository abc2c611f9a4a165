import * as z from 'zod';
import { isoSeconds } from '../../../world/clock.js';
import { Reply } from '../../../world/exchange.js';
import { integer } from '../../../world/parameters.js';
import { presentUser } from '../accounts/present.js';
import { forbidden, found, refusal } from '../api/errors.js';
import { sameName } from '../api/fields.js';
import { repoInput, timestamp } from '../api/inputs.js';
import { paged, pageOf, paging } from '../api/paging.js';
import { nodeId, type Schemas, WEB } from '../api/wire.js';
import { type App, type Installation, permissions, type Token } from '../auth/collections.js';
import { type Acting, type Db, type GitHubOperation, operation } from '../context.js';
import { findRepo } from '../repos/access.js';
import type { Repo } from '../repos/collections.js';
import { presentRepo } from '../repos/present.js';
import { undecodable } from './web-tokens.js';

const TOKEN_LIFETIME_MS = 3_600_000;
const LEVELS = ['read', 'write', 'admin'];

function callingApp({ db, actor }: Acting): App {
  if (actor.appId === undefined) throw undecodable();
  return found(db.apps.get(actor.appId));
}

function callingToken({ actor }: Acting): Token {
  if (!actor.grant) throw forbidden('You must authenticate with an installation access token.');
  return actor.grant;
}

function installationsOf(acting: Acting): Installation[] {
  const app = callingApp(acting);
  return acting.db.installations.all().filter((installation) => installation.app_id === app.id);
}

function reposOf(db: Db, account: string, ids: number[] | null): Repo[] {
  return db.repos.by('owner', account).filter((repo) => ids?.includes(repo.id) ?? true);
}

/** The published type wants an account that is a user and an enterprise at once. */
type PresentedInstallation = Omit<Schemas['installation'], 'account'> & { account: Schemas['simple-user'] };

function presentInstallation(acting: Acting, installation: Installation): PresentedInstallation {
  const { id, app_id, created_at } = installation;
  const app = callingApp(acting);
  const account = presentUser(acting, installation.account);
  const { origin } = acting.request;
  return {
    ...{ id, app_id, account, created_at },
    app_slug: app.slug,
    client_id: app.client_id,
    target_id: Number(account.id),
    target_type: account.type,
    repository_selection: installation.repository_ids ? 'selected' : 'all',
    access_tokens_url: `${origin}/app/installations/${id}/access_tokens`,
    repositories_url: `${origin}/installation/repositories`,
    html_url: `${WEB}/settings/installations/${id}`,
    permissions: app.permissions,
    events: [],
    updated_at: created_at,
    single_file_name: null,
    suspended_by: null,
    suspended_at: null,
  };
}

function installationWhere(acting: Acting, test: (installation: Installation) => unknown): PresentedInstallation {
  return presentInstallation(acting, found(installationsOf(acting).find(test)));
}

interface TokenRequest {
  repositories?: string[];
  repository_ids?: number[];
  permissions?: Token['permissions'];
}

/** A token may be narrower than its installation, and never wider. */
function issueToken(acting: Acting, installation: Installation, request: TokenRequest): Token {
  const { db, ids, clock } = acting;
  const app = callingApp(acting);
  const { repositories = [], repository_ids = [], permissions: wanted = app.permissions } = request;
  const isHeld = ([name, level]: [string, string]): boolean =>
    LEVELS.indexOf(app.permissions[name] ?? '') >= LEVELS.indexOf(level);
  if (!Object.entries(wanted).every(isHeld)) {
    throw refusal(422, 'The permissions requested are not granted to this installation.');
  }
  const reachable = reposOf(db, installation.account, installation.repository_ids);
  const chosen = [...repositories, ...repository_ids].map((key) => {
    const repo = reachable.find(({ id, name }) => (typeof key === 'number' ? key === id : sameName(key, name)));
    if (repo) return repo.id;
    throw refusal(
      422,
      'There is at least one repository that does not exist or is not accessible to the parent installation.',
    );
  });
  return db.tokens.insert({
    token: `ghs_${ids.token(36)}`,
    login: `${app.slug}[bot]`,
    installation_id: installation.id,
    permissions: wanted,
    repository_ids: chosen.length > 0 ? chosen : installation.repository_ids,
    expires_at: isoSeconds(clock.now() + TOKEN_LIFETIME_MS),
  });
}

export const appOperations: GitHubOperation[] = [
  operation({
    name: 'apps/get-authenticated',
    summary: 'Get the calling app',
    route: 'GET /app',
    tool: 'minor',
    input: () => z.object({}),
    handle(_, context): Schemas['integration'] {
      const app = callingApp(context);
      const page = `${WEB}/apps/${app.slug}`;
      return {
        ...app,
        node_id: nodeId('Integration', app.id),
        owner: presentUser(context, app.owner),
        description: null,
        events: [],
        external_url: page,
        html_url: page,
        updated_at: app.created_at,
        installations_count: installationsOf(context).length,
      };
    },
  }),
  operation({
    name: 'apps/list-installations',
    summary: "List the calling app's installations",
    route: 'GET /app/installations',
    tool: 'minor',
    input: () => z.object({ since: timestamp().optional(), ...paging() }),
    unsupported: ['outdated'],
    handle(input, context) {
      const recent = installationsOf(context).filter(({ created_at }) => created_at >= (input.since ?? ''));
      return paged(context, input, recent, (installation) => presentInstallation(context, installation));
    },
  }),
  operation({
    name: 'apps/get-installation',
    summary: 'Get an installation',
    route: 'GET /app/installations/{installation_id}',
    tool: 'minor',
    input: () => z.object({ installation_id: integer() }),
    handle: (input, context) => installationWhere(context, ({ id }) => id === input.installation_id),
  }),
  operation({
    name: 'apps/get-org-installation',
    summary: 'Get the installation on an organization',
    route: 'GET /orgs/{org}/installation',
    tool: 'minor',
    input: () => z.object({ org: z.string() }),
    handle: ({ org }, context) => installationWhere(context, ({ account }) => sameName(account, org)),
  }),
  operation({
    name: 'apps/get-user-installation',
    summary: "Get the installation on a user's account",
    route: 'GET /users/{username}/installation',
    tool: 'minor',
    input: () => z.object({ username: z.string() }),
    handle: ({ username }, context) => installationWhere(context, ({ account }) => sameName(account, username)),
  }),
  operation({
    name: 'apps/get-repo-installation',
    summary: 'Get the installation that reaches a repository',
    route: 'GET /repos/{owner}/{repo}/installation',
    tool: 'minor',
    input: () => repoInput({}),
    handle(input, context) {
      const repo = findRepo(context.db, `${input.owner}/${input.repo}`);
      return installationWhere(context, ({ account, repository_ids }) =>
        reposOf(context.db, account, repository_ids).some(({ id }) => id === repo?.id),
      );
    },
  }),
  operation({
    name: 'apps/create-installation-access-token',
    summary: 'Create an installation token',
    route: 'POST /app/installations/{installation_id}/access_tokens',
    tool: 'minor',
    // Signing in changes nothing that a scenario is about.
    writes: false,
    input: () =>
      z.object({
        installation_id: integer(),
        repositories: z.array(z.string()).optional(),
        repository_ids: z.array(integer()).optional(),
        permissions: permissions.optional(),
      }),
    handle(input, context) {
      const installation = found(installationsOf(context).find(({ id }) => id === input.installation_id));
      const { token, expires_at, permissions, repository_ids } = issueToken(context, installation, input);
      const repos = repository_ids && reposOf(context.db, installation.account, repository_ids);
      return Reply.json(201, {
        ...{ token, expires_at, permissions },
        repository_selection: repos ? 'selected' : 'all',
        repositories: repos?.map((repo) => presentRepo(context, repo)),
      });
    },
  }),
  operation({
    name: 'apps/list-repos-accessible-to-installation',
    summary: 'List the repositories that an installation token reaches',
    route: 'GET /installation/repositories',
    tool: 'minor',
    input: () => z.object(paging()),
    handle(input, context) {
      const { installation_id, repository_ids } = callingToken(context);
      const repos = reposOf(
        context.db,
        found(context.db.installations.get(installation_id ?? 0)).account,
        repository_ids,
      );
      const { rows, headers } = pageOf(context, input, repos);
      const body = {
        total_count: repos.length,
        repository_selection: repository_ids ? 'selected' : 'all',
        repositories: rows.map((repo) => presentRepo(context, repo)),
      };
      return Reply.json(200, body, { headers });
    },
  }),
  operation({
    name: 'apps/revoke-installation-access-token',
    summary: 'Revoke the installation token in use',
    route: 'DELETE /installation/token',
    tool: 'minor',
    writes: false,
    input: () => z.object({}),
    handle(_, context) {
      // A token that was forgotten would pass for the default user's, so it is kept as an expired one.
      context.db.tokens.update(callingToken(context), { expires_at: isoSeconds(0) });
    },
  }),
];
