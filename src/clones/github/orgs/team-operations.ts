import * as z from 'zod';
import type { Reply } from '../../../world/exchange.js';
import { integer } from '../../../world/parameters.js';
import { callerOf, findUser, orgRoleOf } from '../accounts/accounts.js';
import type { Team } from '../accounts/collections.js';
import {
  childrenOf,
  createTeam,
  deleteTeam,
  findTeam,
  grantTeam,
  joinTeam,
  type TeamSettings,
  updateTeam,
} from '../accounts/teams.js';
import { found, validationFailed } from '../api/errors.js';
import type { Shape } from '../api/inputs.js';
import { type PageInput, paged, paging, sortedBy } from '../api/paging.js';
import { created } from '../api/wire.js';
import { type Context, type Db, type GitHubOperation, operation } from '../context.js';
import { ADMINS_ONLY, findRepo, requireRole, roleNamed } from '../repos/access.js';
import { canSeeTeam, maintainTeam, openOrg, readTeam, teamInput } from './access.js';
import { presentFullTeam, presentTeam } from './present.js';

interface Settings extends Omit<TeamSettings, 'name'> {
  parent_team_slug?: string | null;
}

function settings(): Shape<Settings> {
  return {
    description: z.string().optional(),
    privacy: z.enum(['secret', 'closed']).optional(),
    notification_setting: z.enum(['notifications_enabled', 'notifications_disabled']).optional(),
    parent_team_id: integer().nullish(),
    parent_team_slug: z.string().nullish(),
  };
}

function parentOf(
  db: Db,
  org: string,
  { parent_team_id: id, parent_team_slug: slug }: Settings,
): number | null | undefined {
  if (id !== undefined || slug === undefined) return id;
  return slug === null ? null : found(findTeam(db, org, slug)).id;
}

function teamPage(context: Context, input: PageInput, teams: Team[]): Reply {
  const visible = teams.filter((team) => canSeeTeam(context, team));
  const sorted = sortedBy(visible, (team) => team.slug, 'asc');
  return paged(context, input, sorted, (team) => presentTeam(context, team));
}

export const teamOperations: GitHubOperation[] = [
  operation({
    name: 'teams/list',
    summary: "List an organization's teams",
    route: 'GET /orgs/{org}/teams',
    tool: 'list_teams',
    input: () => z.object({ org: z.string(), ...paging() }),
    unsupported: ['team_type'],
    handle: (input, context) =>
      teamPage(context, input, context.db.teams.by('org', openOrg(context, input.org, 'member').login).slice()),
  }),
  operation({
    name: 'teams/list-child-in-org',
    summary: 'List the teams directly below a team',
    route: 'GET /orgs/{org}/teams/{team_slug}/teams',
    tool: 'minor',
    input: () => teamInput(paging()),
    handle: (input, context) => teamPage(context, input, childrenOf(context.db, readTeam(context, input))),
  }),
  operation({
    name: 'teams/list-for-authenticated-user',
    summary: "List the caller's teams",
    route: 'GET /user/teams',
    tool: 'get_teams',
    input: () => z.object(paging()),
    handle(input, context) {
      const { db } = context;
      const seats = db.team_members
        .by('login', callerOf(context))
        .filter(({ org, login }) => orgRoleOf(db, org, login));
      return paged(context, input, seats, (seat) => presentFullTeam(context, found(db.teams.get(seat.team_id))));
    },
  }),
  operation({
    name: 'teams/get-by-name',
    summary: 'Get a team',
    route: 'GET /orgs/{org}/teams/{team_slug}',
    tool: 'minor',
    input: () => teamInput({}),
    handle: (input, context) => presentFullTeam(context, readTeam(context, input)),
  }),
  operation({
    name: 'teams/create',
    summary: 'Create a team',
    route: 'POST /orgs/{org}/teams',
    tool: 'create_team',
    input: () =>
      z.object({
        org: z.string(),
        name: z.string(),
        maintainers: z.array(z.string()).default([]),
        repo_names: z.array(z.string()).default([]),
        permission: z.enum(['pull', 'push']).default('pull'),
        ...settings(),
      }),
    handle(input, context) {
      const { db, actor } = context;
      const org = openOrg(context, input.org, 'member').login;
      const team = createTeam(context, org, { ...input, parent_team_id: parentOf(db, org, input) });
      for (const value of actor.grant ? input.maintainers : [callerOf(context), ...input.maintainers]) {
        const login = findUser(db, value)?.login;
        if (!login || !orgRoleOf(db, org, login)) {
          throw validationFailed({ value, resource: 'Team', field: 'maintainers', code: 'invalid' });
        }
        joinTeam(db, team, login, 'maintainer');
      }
      for (const value of input.repo_names) {
        const repo = findRepo(db, value);
        if (!repo) throw validationFailed({ value, resource: 'Team', field: 'repo_names', code: 'invalid' });
        requireRole(context, repo, 'admin', ADMINS_ONLY);
        grantTeam(db, team, repo, roleNamed(input.permission));
      }
      return created(presentFullTeam(context, team));
    },
  }),
  operation({
    name: 'teams/update-in-org',
    summary: 'Edit a team',
    route: 'PATCH /orgs/{org}/teams/{team_slug}',
    tool: 'minor',
    input: () => teamInput({ name: z.string().optional(), ...settings() }),
    unsupported: ['permission'],
    handle(input, context) {
      const team = maintainTeam(context, input);
      const parent_team_id = parentOf(context.db, team.org, input);
      return presentFullTeam(context, updateTeam(context, team, { ...input, parent_team_id }));
    },
  }),
  operation({
    name: 'teams/delete-in-org',
    summary: 'Delete a team and those below it',
    route: 'DELETE /orgs/{org}/teams/{team_slug}',
    tool: 'minor',
    input: () => teamInput({}),
    handle: (input, context) => deleteTeam(context.db, maintainTeam(context, input)),
  }),
];
