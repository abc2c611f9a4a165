import { callerOf, findOrg, orgRoleOf } from '../accounts/accounts.js';
import { lineageOf } from '../accounts/teams.js';
import { forbidden, found, notFound } from '../api/errors.js';
import type { RepoAddress } from '../api/inputs.js';
import type { Schemas } from '../api/wire.js';
import type { Token } from '../auth/collections.js';
import type { Acting, Db } from '../context.js';
import { type Repo, ROLES, type Role } from './collections.js';

/** By `owner/name`, in any case, or by a name that it used to have. */
export function findRepo(db: Db, fullName: string): Repo | undefined {
  const name = fullName.toLowerCase();
  const repo = db.repos.by('name', name).first();
  if (repo) return repo;
  const former = db.former_names.get(name);
  return former && db.repos.get(former.repo_id);
}

/** The repository that a record belongs to. */
export function repoOf(db: Db, row: { repo: string }): Repo {
  return found(findRepo(db, row.repo));
}

export function atLeast(held: Role | undefined, needed: Role): boolean {
  return held !== undefined && ROLES.indexOf(held) >= ROLES.indexOf(needed);
}

/** The most that someone was granted, as owner, collaborator, or member of the organization or a team. */
export function roleOf(db: Db, repo: Repo, login: string): Role | undefined {
  const fixed = db.fixed_roles.get(repo.full_name, login);
  if (fixed) return fixed.permission ?? undefined;
  const orgRole = orgRoleOf(db, repo.owner, login);
  if (repo.owner === login || orgRole === 'admin') return 'admin';
  const direct = db.collaborators.get(repo.full_name, login)?.permission;
  if (!orgRole) return direct;
  const teams = db.team_members.by('login', login).map((member) => lineageOf(db, member.team_id));
  const granted = [
    direct,
    findOrg(db, repo.owner)?.default_repository_permission,
    repo.visibility === 'internal' ? 'read' : undefined,
    ...teams.flat().map((team) => db.team_repos.get(team.id, repo.full_name)?.permission),
  ];
  return ROLES.findLast((candidate) => granted.includes(candidate));
}

/** What the caller may do in a repository. Anyone may read a public one. */
export function callerRole({ db, actor }: Acting, repo: Repo): Role | undefined {
  const { login, grant } = actor;
  const held = grant ? installationRole(db, grant, repo) : login !== null && roleOf(db, repo, login);
  return held || (repo.private ? undefined : 'read');
}

export function isGranted(db: Db, grant: Token, repo: Repo): boolean {
  const installation = db.installations.get(grant.installation_id ?? 0);
  return installation?.account === repo.owner && (grant.repository_ids?.includes(repo.id) ?? true);
}

/** Which kinds of record a token may touch is checked apart from this, by route. */
function installationRole(db: Db, grant: Token, repo: Repo): Role | undefined {
  if (!isGranted(db, grant, repo)) return undefined;
  return grant.permissions.administration === 'write' ? 'admin' : 'write';
}

export function can(acting: Acting, repo: Repo, needed: Role): boolean {
  return atLeast(callerRole(acting, repo), needed);
}

/** The repository at an address. One that the caller may not see is not found. */
export function readRepo(acting: Acting, address: RepoAddress): Repo {
  const repo = found(findRepo(acting.db, `${address.owner}/${address.repo}`));
  if (repo.private && !can(acting, repo, 'read')) throw notFound();
  return repo;
}

/** Refuses a caller who lacks a role. GitHub hides most endpoints from them, so without a `message` it is a 404. */
export function requireRole(acting: Acting, repo: Repo, needed: Role, message?: string): void {
  callerOf(acting);
  if (can(acting, repo, needed)) return;
  if (acting.actor.grant) throw forbidden('Resource not accessible by integration');
  throw message ? forbidden(message) : notFound();
}

export function requireUnarchived(repo: Repo): void {
  if (repo.archived) throw forbidden('Repository was archived so is read-only.');
}

/** The repository at an address, for a change that needs a role. */
export function writeRepo(acting: Acting, address: RepoAddress, needed: Role = 'write', message?: string): Repo {
  callerOf(acting);
  const repo = readRepo(acting, address);
  requireRole(acting, repo, needed, message);
  requireUnarchived(repo);
  return repo;
}

export const ADMINS_ONLY = 'Must have admin rights to Repository.';

/** Everyone who has a role in a repository. */
export function peopleOf(db: Db, repo: Repo): string[] {
  const candidates = new Set([
    ...(findOrg(db, repo.owner) ? db.members.by('org', repo.owner).map((member) => member.login) : [repo.owner]),
    ...db.collaborators.by('repo', repo.full_name).map((collaborator) => collaborator.login),
  ]);
  return [...candidates].filter((login) => roleOf(db, repo, login));
}

export function associationOf(db: Db, repo: Repo, login: string): Schemas['author-association'] {
  if (repo.owner === login) return 'OWNER';
  if (orgRoleOf(db, repo.owner, login)) return 'MEMBER';
  return db.collaborators.get(repo.full_name, login) ? 'COLLABORATOR' : 'NONE';
}

/** The API still takes `pull` and `push` for the roles now called read and write. */
export const ROLE_NAMES = [...ROLES, 'pull', 'push'] as const;

export function roleNamed(name: (typeof ROLE_NAMES)[number]): Role {
  if (name === 'pull') return 'read';
  return name === 'push' ? 'write' : name;
}
