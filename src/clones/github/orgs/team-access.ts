import * as z from 'zod';
import { findUser, orgRoleOf } from '../accounts/accounts.js';
import type { Team } from '../accounts/collections.js';
import { presentUser } from '../accounts/present.js';
import { grantTeam, joinTeam, lineageOf, membersOf } from '../accounts/teams.js';
import { found, notFound } from '../api/errors.js';
import { repoInput } from '../api/inputs.js';
import { paged, paging } from '../api/paging.js';
import type { Schemas } from '../api/wire.js';
import { type Acting, type Db, type GitHubOperation, operation } from '../context.js';
import { ADMINS_ONLY, can, ROLE_NAMES, readRepo, repoOf, requireRole, roleNamed } from '../repos/access.js';
import { type Repo, ROLES, type Role } from '../repos/collections.js';
import { presentPermissions, presentRepo } from '../repos/present.js';
import { canSeeTeam, maintainTeam, openOrg, readTeam, teamInput } from './access.js';
import { presentTeam, teamUrl } from './present.js';

/** An organization's owners count as maintainers of the teams that they are in. */
function teamRoleOf(db: Db, team: Team, login: string): 'member' | 'maintainer' {
  if (orgRoleOf(db, team.org, login) === 'admin') return 'maintainer';
  return db.team_members.get(team.id, login)?.role ?? 'member';
}

function presentSeat(acting: Acting, team: Team, login: string): Schemas['team-membership'] {
  return {
    url: `${teamUrl(acting, team)}/memberships/${login}`,
    role: teamRoleOf(acting.db, team, login),
    state: orgRoleOf(acting.db, team.org, login) ? 'active' : 'pending',
  };
}

function presentTeamRepo(acting: Acting, repo: Repo, role: Role): object {
  return { ...presentRepo(acting, repo), permissions: presentPermissions(role), role_name: role };
}

const OLDER_NAMES: Partial<Record<Role, string>> = { read: 'pull', write: 'push' };

const memberOperations: GitHubOperation[] = [
  operation({
    name: 'teams/list-members-in-org',
    summary: "List a team's members",
    route: 'GET /orgs/{org}/teams/{team_slug}/members',
    tool: 'get_team_members',
    input: () => teamInput({ role: z.enum(['member', 'maintainer', 'all']).default('all'), ...paging() }),
    handle(input, context) {
      const { db } = context;
      const team = readTeam(context, input);
      const members = membersOf(db, team).filter((login) => ['all', teamRoleOf(db, team, login)].includes(input.role));
      return paged(context, input, members, (login) => presentUser(context, login));
    },
  }),
  operation({
    name: 'teams/get-membership-for-user-in-org',
    summary: "Get someone's membership of a team",
    route: 'GET /orgs/{org}/teams/{team_slug}/memberships/{username}',
    tool: 'minor',
    input: () => teamInput({ username: z.string() }),
    handle(input, context) {
      const { db } = context;
      const team = readTeam(context, input);
      const { login } = found(findUser(db, input.username));
      if (!db.team_members.get(team.id, login) && !membersOf(db, team).includes(login)) throw notFound();
      return presentSeat(context, team, login);
    },
  }),
  operation({
    name: 'teams/add-or-update-membership-for-user-in-org',
    summary: 'Add someone to a team, or change their role in it',
    route: 'PUT /orgs/{org}/teams/{team_slug}/memberships/{username}',
    tool: 'add_team_member',
    input: () => teamInput({ username: z.string(), role: z.enum(['member', 'maintainer']).default('member') }),
    handle(input, context) {
      const { db } = context;
      const team = maintainTeam(context, input);
      const { login } = found(findUser(db, input.username));
      if (!db.members.get(team.org, login)) {
        // This invites them to the organization, which only its owners may do.
        openOrg(context, team.org, 'admin');
        db.members.insert({ org: team.org, login, role: 'member', state: 'pending' });
      }
      joinTeam(db, team, login, input.role);
      return presentSeat(context, team, login);
    },
  }),
  operation({
    name: 'teams/remove-membership-for-user-in-org',
    summary: 'Remove someone from a team',
    route: 'DELETE /orgs/{org}/teams/{team_slug}/memberships/{username}',
    tool: 'remove_team_member',
    input: () => teamInput({ username: z.string() }),
    handle(input, context) {
      const { db } = context;
      const seat = db.team_members.get(maintainTeam(context, input).id, found(findUser(db, input.username)).login);
      if (seat) db.team_members.delete(seat);
    },
  }),
];

const repoOperations: GitHubOperation[] = [
  operation({
    name: 'teams/list-repos-in-org',
    summary: "List a team's repositories",
    route: 'GET /orgs/{org}/teams/{team_slug}/repos',
    tool: 'minor',
    input: () => teamInput(paging()),
    handle(input, context) {
      const { db } = context;
      const grants = db.team_repos.by('team', readTeam(context, input).id);
      const visible = grants.filter((grant) => can(context, repoOf(db, grant), 'read'));
      return paged(context, input, visible, (grant) => presentTeamRepo(context, repoOf(db, grant), grant.permission));
    },
  }),
  operation({
    name: 'teams/check-permissions-for-repo-in-org',
    summary: "Get a team's role in a repository",
    route: 'GET /orgs/{org}/teams/{team_slug}/repos/{owner}/{repo}',
    tool: 'minor',
    input: () => teamInput(repoInput({}).shape),
    handle(input, context) {
      const { db, request } = context;
      const repo = readRepo(context, input);
      const teams = lineageOf(db, readTeam(context, input).id);
      const granted = teams.map((team) => db.team_repos.get(team.id, repo.full_name)?.permission);
      const role = found(ROLES.findLast((candidate) => granted.includes(candidate)));
      return request.headers.accept?.includes('.repository') ? presentTeamRepo(context, repo, role) : undefined;
    },
  }),
  operation({
    name: 'teams/add-or-update-repo-permissions-in-org',
    summary: 'Give a team a role in a repository',
    route: 'PUT /orgs/{org}/teams/{team_slug}/repos/{owner}/{repo}',
    tool: 'set_team_repository_permission',
    input: () => teamInput(repoInput({ permission: z.enum(ROLE_NAMES).default('pull') }).shape),
    handle(input, context) {
      const repo = readRepo(context, input);
      requireRole(context, repo, 'admin', ADMINS_ONLY);
      grantTeam(context.db, readTeam(context, input), repo, roleNamed(input.permission));
    },
  }),
  operation({
    name: 'teams/remove-repo-in-org',
    summary: 'Take a repository from a team',
    route: 'DELETE /orgs/{org}/teams/{team_slug}/repos/{owner}/{repo}',
    tool: 'minor',
    input: () => teamInput(repoInput({}).shape),
    handle(input, context) {
      const repo = readRepo(context, input);
      const team = can(context, repo, 'admin') ? readTeam(context, input) : maintainTeam(context, input);
      const grant = context.db.team_repos.get(team.id, repo.full_name);
      if (grant) context.db.team_repos.delete(grant);
    },
  }),
  operation({
    name: 'repos/list-teams',
    summary: 'List the teams that have a role in a repository',
    route: 'GET /repos/{owner}/{repo}/teams',
    tool: 'minor',
    input: () => repoInput(paging()),
    handle(input, context) {
      const { db } = context;
      const grants = db.team_repos
        .by('repo', readRepo(context, input).full_name)
        .map(({ team_id, permission }) => ({ team: found(db.teams.get(team_id)), permission }))
        .filter(({ team }) => canSeeTeam(context, team));
      return paged(context, input, grants, ({ team, permission }) => ({
        ...presentTeam(context, team),
        permission: OLDER_NAMES[permission] ?? permission,
        permissions: presentPermissions(permission),
      }));
    },
  }),
];

export const teamAccessOperations: GitHubOperation[] = [...memberOperations, ...repoOperations];
