import type { Fields } from '../../../model/json.js';
import type { Table } from '../../../world/store/table.js';
import { callerOf, findOrg, orgRoleOf } from '../accounts/accounts.js';
import { forbidden } from '../api/errors.js';
import { forkCode, switchDefaultBranch } from '../code/lifecycle.js';
import type { Acting, Db } from '../context.js';
import { emit } from '../hooks/emit.js';
import { changesOf } from '../issues/announce.js';
import { DEFAULT_LABELS } from '../labels/defaults.js';
import { createLabel } from '../labels/labels.js';
import { roleOf } from './access.js';
import type { Repo } from './collections.js';
import { ancestorsOf, presentRepo } from './present.js';
import { availableName, blankRepo } from './repos.js';

/** Refuses a caller who may not add a repository to this account. */
export function requireCanCreateIn(acting: Acting, owner: string): void {
  const { db, actor } = acting;
  const login = callerOf(acting);
  const org = findOrg(db, owner);
  if (actor.grant) {
    const isInstalled = org && db.installations.get(actor.grant.installation_id ?? 0)?.account === owner;
    if (isInstalled && actor.grant.permissions.administration === 'write') return;
    throw forbidden('Resource not accessible by integration');
  }
  const role = orgRoleOf(db, owner, login);
  if (owner === login || role === 'admin' || (role && org?.members_can_create_repositories)) return;
  throw forbidden('You need admin access to the organization before adding a repository to it.');
}

/** `settings` must hold no undefined values. Whoever creates a repository can administer it. */
export function createRepo(acting: Acting, owner: string, name: string, settings: Partial<Repo>): Repo {
  const { db, actor } = acting;
  const login = callerOf(acting);
  const repo = db.repos.insert({ ...blankRepo(acting, owner, availableName(db, owner, name)), ...settings });
  if (!actor.grant && roleOf(db, repo, login) !== 'admin') {
    db.collaborators.put({ repo: repo.full_name, login, permission: 'admin' });
  }
  for (const label of DEFAULT_LABELS) createLabel(acting, repo, label);
  return repo;
}

/** An account has one fork of a repository at most, and asking again gives that one. */
export function forkRepo(acting: Acting, source: Repo, owner: string, name?: string, onlyDefaultBranch = false): Repo {
  const { db } = acting;
  const rootOf = (repo: Repo): number => (ancestorsOf(db, repo).at(-1) ?? repo).id;
  const earlier = db.repos.by('owner', owner).find((repo) => rootOf(repo) === rootOf(source));
  if (earlier) return earlier;
  const { description, homepage, visibility, default_branch, language, license } = source;
  const fork = createRepo(acting, owner, name ?? unusedName(db, owner, source.name), {
    ...{ description, homepage, visibility, default_branch, language, license },
    private: source.private,
    fork: true,
    parent_id: source.id,
    has_issues: false,
  });
  forkCode(db, source, fork, onlyDefaultBranch);
  emit(acting, source.full_name, 'fork', () => ({ forkee: presentRepo(acting, fork) }));
  return fork;
}

function unusedName(db: Db, owner: string, wanted: string): string {
  let name = wanted;
  for (let copy = 1; db.repos.by('name', `${owner}/${name}`.toLowerCase()).length > 0; copy += 1) {
    name = `${wanted}-${copy}`;
  }
  return name;
}

export function updateRepo(acting: Acting, repo: Repo, changes: Partial<Repo>): Repo {
  switchDefaultBranch(acting.db, repo, changes.default_branch ?? repo.default_branch);
  const updated = acting.db.repos.update(repo, { ...changes, updated_at: acting.clock.iso() });
  const edits = changesOf(repo, updated, ['description', 'homepage', 'default_branch', 'topics']);
  if (Object.keys(edits).length > 0) announceRepo(acting, updated, 'edited', { changes: edits });
  if (updated.private !== repo.private) announceRepo(acting, updated, updated.private ? 'privatized' : 'publicized');
  if (updated.archived !== repo.archived) announceRepo(acting, updated, updated.archived ? 'archived' : 'unarchived');
  return updated;
}

/** Renames or transfers a repository. Its records follow it, and its old name still leads to it. */
export function moveRepo(acting: Acting, repo: Repo, owner: string, wanted: string): Repo {
  const { db } = acting;
  if (owner === repo.owner && wanted === repo.name) return repo;
  const name = availableName(db, owner, wanted, repo);
  const fullName = `${owner}/${name}`;
  if (owner !== repo.owner) for (const grant of db.team_repos.by('repo', repo.full_name)) db.team_repos.delete(grant);
  for (const { table, row } of recordsOf(db, repo)) table.update(row, { repo: fullName });
  db.former_names.put({ full_name: repo.full_name.toLowerCase(), repo_id: repo.id });
  const moved = db.repos.update(repo, { owner, name, full_name: fullName, updated_at: acting.clock.iso() });
  if (owner !== repo.owner) announceRepo(acting, moved, 'transferred');
  else announceRepo(acting, moved, 'renamed', { changes: { repository: { name: { from: repo.name } } } });
  return moved;
}

export function deleteRepo(acting: Acting, repo: Repo): void {
  const { db } = acting;
  announceRepo(acting, repo, 'deleted');
  for (const fork of db.repos.by('parent', repo.id)) {
    // The forks of a private repository go with it.
    if (repo.private) deleteRepo(acting, fork);
    else db.repos.update(fork, { parent_id: repo.parent_id, fork: repo.parent_id !== null });
  }
  for (const { table, row } of recordsOf(db, repo)) table.delete(row);
  db.repos.delete(repo);
}

function recordsOf(db: Db, repo: Repo): { table: Table<Fields>; row: Fields }[] {
  const tables = Object.values(db) as unknown as Table<Fields>[];
  return tables.flatMap((table) =>
    table
      .all()
      .filter((row) => row.repo === repo.full_name)
      .map((row) => ({ table, row })),
  );
}

function announceRepo(acting: Acting, repo: Repo, action: string, more?: object): void {
  emit(acting, repo.full_name, 'repository', () => ({ action, ...more }));
}
