import { refusal } from '../api/errors.js';
import type { Acting, Db, State } from '../context.js';
import type { Account, Org, User } from './collections.js';

/** Whom a token stands for, unless the seed says otherwise. */
export const DEFAULT_LOGIN = 'octocat';

export function findUser(db: Db, login: string): User | undefined {
  return db.users.by('login', login.toLowerCase()).first();
}

export function findOrg(db: Db, login: string): Org | undefined {
  return db.orgs.by('login', login.toLowerCase()).first();
}

export function findAccount(db: Db, login: string): Account | undefined {
  return findUser(db, login) ?? findOrg(db, login);
}

/** The caller's login, or GitHub's 401. */
export function callerOf({ actor }: Acting): string {
  if (actor.login === null) throw refusal(401, 'Requires authentication');
  return actor.login;
}

/** Someone's place in an organization. An invitation that is still pending gives none. */
export function orgRoleOf(db: Db, org: string, login: string | null): 'admin' | 'member' | undefined {
  const member = login === null ? undefined : db.members.get(org, login);
  return member?.state === 'active' ? member.role : undefined;
}

export function createUser(state: State, login: string, id = nextAccountId(state)): User {
  const type = login.endsWith('[bot]') ? 'Bot' : 'User';
  return state.db.users.insert({ ...blankProfile(state, login, id), type, bio: null, hireable: false });
}

export function createOrg(state: State, login: string, id = nextAccountId(state)): Org {
  return state.db.orgs.insert({
    ...blankProfile(state, login, id),
    type: 'Organization',
    description: null,
    default_repository_permission: 'read',
    members_can_create_repositories: true,
  });
}

function nextAccountId({ ids }: State): number {
  return ids.next('account', 1001);
}

function blankProfile({ clock }: State, login: string, id: number): Omit<User, 'type' | 'bio' | 'hireable'> {
  const now = clock.iso();
  return {
    id,
    login,
    name: null,
    email: null,
    company: null,
    blog: '',
    location: null,
    twitter_username: null,
    created_at: now,
    updated_at: now,
  };
}
