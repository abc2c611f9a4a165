import { MODES } from '../../git/objects.js';
import { entryAt } from '../../git/trees.js';
import { findUser } from '../accounts/accounts.js';
import { findTeam } from '../accounts/teams.js';
import { sameName } from '../api/fields.js';
import { objectsOf } from '../code/repository.js';
import type { Db } from '../context.js';
import { atLeast, repoOf, roleOf } from '../repos/access.js';
import type { Repo } from '../repos/collections.js';
import type { Pull } from './collection.js';
import { baseTipOf } from './comparison.js';

const PLACES = ['.github/CODEOWNERS', 'CODEOWNERS', 'docs/CODEOWNERS'];
const WILDCARDS: Record<string, string> = { '**/': '(?:.*/)?', '**': '.*', '*': '[^/]*', '?': '[^/]' };

export interface Owners {
  users: string[];
  teams: string[];
}

/** The owners of each changed file that has any, by the base branch's CODEOWNERS. */
export function ownersOfChanges(db: Db, pull: Pull): Owners[] {
  const repo = repoOf(db, pull);
  const objects = objectsOf(db, repo);
  const { tree } = objects.commit(baseTipOf(db, pull));
  const file = PLACES.map((path) => entryAt(objects, tree, path)).find((entry) => entry?.mode === MODES.file);
  if (!file) return [];
  const lines = objects.blob(file.sha).toString().split('\n');
  const rules = lines.flatMap((line) => {
    const [pattern, ...names] = line
      .replace(/(^|\s)#.*/, '')
      .trim()
      .split(/\s+/);
    return pattern ? { matcher: matcherOf(pattern), names } : [];
  });
  return pull.files
    .map((path) => ownersNamed(db, repo, rules.findLast(({ matcher }) => matcher.test(path))?.names ?? []))
    .filter(({ users, teams }) => users.length + teams.length > 0);
}

/** Like a gitignore pattern, except that `docs/*` does not reach into folders. */
function matcherOf(pattern: string): RegExp {
  const start = pattern.slice(0, -1).includes('/') ? '^' : '(?:^|/)';
  const middle = pattern
    .replace(/^\/|\/$/g, '')
    .replace(/\*{3,}/g, '**')
    .replace(/\*\*\/?|[*?]|[^\w/]/g, (token) => WILDCARDS[token] ?? `\\${token}`);
  if (pattern.endsWith('/*')) return new RegExp(`${start}${middle}$`);
  return new RegExp(start + middle + (pattern.endsWith('/') ? '/' : '(?:/|$)'));
}

/** A name counts only if it stands for a team, or for someone who can write. */
function ownersNamed(db: Db, repo: Repo, names: readonly string[]): Owners {
  const owners: Owners = { users: [], teams: [] };
  for (const name of names) {
    const [, login, slug] = /^@([^/]+)(?:\/(.+))?$/.exec(name) ?? [];
    const team = login && slug && sameName(login, repo.owner) ? findTeam(db, repo.owner, slug) : undefined;
    if (team) owners.teams.push(team.slug);
    if (slug) continue;
    const user = login ? findUser(db, login) : db.users.all().find(({ email }) => email && sameName(email, name));
    if (user && atLeast(roleOf(db, repo, user.login), 'write')) owners.users.push(user.login);
  }
  return owners;
}
