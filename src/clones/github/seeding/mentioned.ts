import * as z from 'zod';
import { createOrg, createUser, DEFAULT_LOGIN, findAccount, findOrg, findUser } from '../accounts/accounts.js';
import type { Account, Org, User } from '../accounts/collections.js';
import { sameName } from '../api/fields.js';
import type { Shape } from '../api/inputs.js';
import { startHistory } from '../code/seeders.js';
import type { State } from '../context.js';
import { findRepo, roleOf } from '../repos/access.js';
import type { Repo } from '../repos/collections.js';
import { blankRepo } from '../repos/repos.js';
import { badEntry, loginOf, type Person } from './entries.js';
import { notesOf } from './notes.js';

// Whatever Seed State mentions exists. These functions find it or create it.

function checkedLogin(login: string): string {
  if (/^[A-Za-z0-9][\w-]{0,38}(\[bot\])?$/.test(login)) return login;
  throw badEntry(`"${login}" is not a GitHub login`, 'Use letters, digits and hyphens, as in "dana-lee".');
}

export function ensureUser(state: State, someone: Person, id?: number): User {
  const { db } = state;
  const login = loginOf(someone);
  const user = findUser(db, login);
  if (user) return user;
  const org = findOrg(db, login);
  if (!org) return createUser(state, checkedLogin(login), id);
  if (!notesOf(state).guessedOrgs.delete(org.login)) {
    throw badEntry(`${org.login} is an organization, and this needs a user`, 'Name a user.');
  }
  // The owner of `dana/dotfiles` turns out to be a person. The default user stays in charge of her repositories.
  db.orgs.delete(org);
  for (const member of db.members.by('org', org.login)) db.members.delete(member);
  for (const repo of db.repos.by('owner', org.login)) keepDefaultUserInCharge(state, repo);
  return createUser(state, org.login, id ?? org.id);
}

/** The default user owns a new organization. */
export function ensureOrg(state: State, login: string, id?: number): Org {
  const { db } = state;
  if (findUser(db, login))
    throw badEntry(`${login} is a user, and this needs an organization`, 'Name an organization.');
  const known = findOrg(db, login);
  const org = known ?? createOrg(state, checkedLogin(login), id);
  if (!known) db.members.insert({ org: org.login, login: DEFAULT_LOGIN, role: 'admin', state: 'active' });
  notesOf(state).guessedOrgs.delete(org.login);
  return org;
}

export function ensureOwner(state: State, login: string): Account {
  const known = findAccount(state.db, login);
  if (known) return known;
  const org = ensureOrg(state, login);
  notesOf(state).guessedOrgs.add(org.login);
  return org;
}

export function keepDefaultUserInCharge({ db }: State, repo: Repo): void {
  if (db.fixed_roles.get(repo.full_name, DEFAULT_LOGIN) || roleOf(db, repo, DEFAULT_LOGIN) === 'admin') return;
  db.collaborators.put({ repo: repo.full_name, login: DEFAULT_LOGIN, permission: 'admin' });
}

/** Lets someone write to a repository, unless they have a role there already. */
export function ensureAccess({ db }: State, repo: Repo, login: string): void {
  if (login === DEFAULT_LOGIN || roleOf(db, repo, login)) return;
  db.collaborators.put({ repo: repo.full_name, login, permission: 'write' });
}

export interface NewRepo {
  id?: number;
  /** Whether the seed says who its collaborators are. Otherwise every listed user is one. */
  listsCollaborators?: boolean;
}

export function ensureRepo(state: State, fullName: string, { id, listsCollaborators }: NewRepo = {}): Repo {
  const known = findRepo(state.db, fullName);
  if (known) return known;
  const [, owner, name] = /^([^/]+)\/([\w.-]{1,100})$/.exec(fullName) ?? [];
  if (!owner || !name) throw badEntry(`"${fullName}" is not a repository's full name`, 'Write it like "acme/app".');
  const repo = state.db.repos.insert(blankRepo(state, ensureOwner(state, owner).login, name, id));
  keepDefaultUserInCharge(state, repo);
  startHistory(state, repo);
  if (listsCollaborators) return repo;
  const { openRepos, staff } = notesOf(state);
  openRepos.add(repo.full_name);
  for (const login of staff) ensureAccess(state, repo, login);
  return repo;
}

/** How an entry names its repository. */
export interface InRepo {
  repo?: string;
  repository?: string;
  owner?: string;
}

/** Spread into the schema of an entry that belongs to a repository, and read with `repoFor`. */
export function inRepo(): Shape<InRepo> {
  const name = z.string().optional();
  return { repo: name, repository: name, owner: name };
}

/** The repository of an entry. It may be left out when there is only one, and its owner when the name is unique. */
export function repoFor(state: State, { repository, repo: name = repository, owner }: InRepo): Repo {
  if (name?.includes('/')) return ensureRepo(state, name);
  if (name && owner) return ensureRepo(state, `${owner}/${name}`);
  const [only, another] = state.db.repos.all().filter((repo) => name === undefined || sameName(repo.name, name));
  if (only && !another) return only;
  throw badEntry('it is not clear which repository this belongs to', 'Give its full name, as in "repo": "acme/app".');
}
