import { validationFailed } from '../api/errors.js';
import { nameIn } from '../api/fields.js';
import type { Db, State } from '../context.js';
import type { Repo, Role } from '../repos/collections.js';
import { orgRoleOf } from './accounts.js';
import type { Team } from './collections.js';

export type TeamSettings = Partial<
  Pick<Team, 'name' | 'description' | 'privacy' | 'notification_setting' | 'parent_team_id'>
>;

export function findTeam(db: Db, org: string, slug: string): Team | undefined {
  return db.teams.by('slug', nameIn(org, slug)).first();
}

/** The team and those above it, whose access it inherits. */
export function lineageOf(db: Db, teamId: number | null): Team[] {
  const team = teamId === null ? undefined : db.teams.get(teamId);
  return team ? [team, ...lineageOf(db, team.parent_team_id)] : [];
}

export function childrenOf(db: Db, team: Team): Team[] {
  return db.teams.by('org', team.org).filter((other) => other.parent_team_id === team.id);
}

/** Those in the team or in a team below it. Someone whose invitation to the organization is pending is not yet in. */
export function membersOf(db: Db, team: Team): string[] {
  const own = db.team_members.by('team', team.id).map((member) => member.login);
  const all = new Set([...own, ...childrenOf(db, team).flatMap((child) => membersOf(db, child))]);
  return [...all].filter((login) => orgRoleOf(db, team.org, login));
}

export function slugOf(name: string): string {
  const plain = name.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase();
  return plain.replace(/[^a-z0-9_]+/g, '-').replace(/^-|-$/g, '');
}

export function createTeam(state: State, org: string, settings: TeamSettings & { name: string; id?: number }): Team {
  const now = state.clock.iso();
  const team: Team = {
    id: settings.id ?? state.ids.next('team', 300_001),
    org,
    slug: slugOf(settings.name),
    name: settings.name,
    description: settings.description ?? '',
    privacy: settings.privacy ?? (settings.parent_team_id ? 'closed' : 'secret'),
    notification_setting: settings.notification_setting ?? 'notifications_enabled',
    parent_team_id: settings.parent_team_id ?? null,
    created_at: now,
    updated_at: now,
  };
  checkTeam(state.db, team);
  return state.db.teams.insert(team);
}

export function updateTeam({ db, clock }: State, team: Team, settings: TeamSettings): Team {
  const { name, description, privacy, notification_setting, parent_team_id = team.parent_team_id } = settings;
  const slug = name === undefined ? team.slug : slugOf(name);
  checkTeam(db, { ...team, slug, parent_team_id, privacy: privacy ?? team.privacy });
  for (const member of db.team_members.by('team', team.id)) db.team_members.update(member, { team: slug });
  for (const grant of db.team_repos.by('team', team.id)) db.team_repos.update(grant, { team: slug });
  const changes = { name, slug, description, privacy, notification_setting, parent_team_id };
  return db.teams.update(team, { ...changes, updated_at: clock.iso() });
}

function checkTeam(db: Db, team: Team): void {
  const refuse = (message: string): Error =>
    validationFailed({ resource: 'Team', code: 'unprocessable', field: 'data', message });
  if (team.slug === '') throw refuse("Name can't be blank");
  if ((findTeam(db, team.org, team.slug)?.id ?? team.id) !== team.id) throw refuse('Name must be unique for this org');
  const above = lineageOf(db, team.parent_team_id);
  const [parent] = above;
  if (team.parent_team_id !== null && (parent?.org !== team.org || above.some(({ id }) => id === team.id))) {
    throw validationFailed({ resource: 'Team', code: 'invalid', field: 'parent_team_id' });
  }
  const isNested = parent !== undefined || childrenOf(db, team).length > 0;
  if (parent?.privacy === 'secret' || (isNested && team.privacy === 'secret')) {
    throw refuse("Visibility can't be secret for a parent or child team");
  }
}

/** The teams below it go with it. */
export function deleteTeam(db: Db, team: Team): void {
  for (const child of childrenOf(db, team)) deleteTeam(db, child);
  for (const member of db.team_members.by('team', team.id)) db.team_members.delete(member);
  for (const grant of db.team_repos.by('team', team.id)) db.team_repos.delete(grant);
  db.teams.delete(team);
}

export function joinTeam(db: Db, team: Team, login: string, role: 'member' | 'maintainer'): void {
  db.team_members.put({ org: team.org, team: team.slug, team_id: team.id, login, role });
}

export function grantTeam(db: Db, team: Team, repo: Repo, permission: Role): void {
  if (repo.owner !== team.org) {
    throw validationFailed({ resource: 'TeamMember', code: 'invalid', field: 'repository', message: 'not_owned' });
  }
  db.team_repos.put({ org: team.org, team: team.slug, team_id: team.id, repo: repo.full_name, permission });
}
