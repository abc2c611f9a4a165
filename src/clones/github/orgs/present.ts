import { findOrg } from '../accounts/accounts.js';
import type { Member, Org, Team } from '../accounts/collections.js';
import { avatarUrl, presentProfile, presentUser } from '../accounts/present.js';
import { membersOf } from '../accounts/teams.js';
import { found } from '../api/errors.js';
import { nodeId, type Schemas, WEB } from '../api/wire.js';
import type { Acting } from '../context.js';

export function presentOrg({ db, request }: Acting, name: string): Schemas['organization-simple'] {
  const { login, id, description } = found(findOrg(db, name));
  const url = `${request.origin}/orgs/${login}`;
  return {
    login,
    id,
    node_id: nodeId('Organization', id),
    url,
    repos_url: `${url}/repos`,
    events_url: `${url}/events`,
    hooks_url: `${url}/hooks`,
    issues_url: `${url}/issues`,
    members_url: `${url}/members{/member}`,
    public_members_url: `${url}/public_members{/member}`,
    avatar_url: avatarUrl(id),
    description,
  };
}

export function presentFullOrg(acting: Acting, org: Org): Schemas['organization-full'] & Schemas['team-organization'] {
  const { html_url, public_repos, public_gists, followers, following } = presentProfile(acting, org);
  return {
    ...org,
    ...presentOrg(acting, org.login),
    ...{ html_url, public_repos, public_gists, followers, following },
    name: org.name ?? undefined,
    company: org.company ?? undefined,
    location: org.location ?? undefined,
    email: org.email ?? undefined,
    has_organization_projects: true,
    has_repository_projects: true,
    archived_at: null,
  };
}

export function presentMembership(acting: Acting, { org, login, role, state }: Member): Schemas['org-membership'] {
  const organization = presentOrg(acting, org);
  return {
    url: `${organization.url}/memberships/${login}`,
    state,
    role,
    organization_url: organization.url,
    organization,
    user: presentUser(acting, login),
  };
}

export function teamUrl({ request }: Acting, team: Team): string {
  return `${request.origin}/orgs/${team.org}/teams/${team.slug}`;
}

export function presentTeam(acting: Acting, team: Team): Schemas['team'] {
  const { id, name, slug, privacy, notification_setting } = team;
  const url = teamUrl(acting, team);
  const parent = team.parent_team_id === null ? undefined : acting.db.teams.get(team.parent_team_id);
  return {
    ...{ id, name, slug, privacy, notification_setting, url },
    node_id: nodeId('Team', id),
    description: team.description || null,
    permission: 'pull',
    type: 'organization',
    html_url: `${WEB}/orgs/${team.org}/teams/${slug}`,
    members_url: `${url}/members{/member}`,
    repositories_url: `${url}/repos`,
    parent: parent ? presentTeam(acting, parent) : null,
  };
}

export function presentFullTeam(acting: Acting, team: Team): Schemas['team-full'] {
  const { db } = acting;
  const { privacy, notification_setting, created_at, updated_at } = team;
  return {
    ...presentTeam(acting, team),
    ...{ privacy, notification_setting, created_at, updated_at },
    members_count: membersOf(db, team).length,
    repos_count: db.team_repos.by('team', team.id).length,
    organization: presentFullOrg(acting, found(findOrg(db, team.org))),
  };
}
