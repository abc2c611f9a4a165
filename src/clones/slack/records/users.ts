import { refuse } from '../errors.js';
import type { Database, State } from '../parts.js';
import type { User } from '../rows.js';
import { DEFAULT_USER_ID, newId } from './workspace.js';

export function userById(db: Database, id: string): User {
  return db.users.get(id) ?? refuse('user_not_found');
}

export function userNamed(db: Database, name: string): User | undefined {
  return db.users.by('name', name.replace(/^@/, '').toLowerCase()).first();
}

export function namesOf(db: Database, ids: readonly string[]): string[] {
  return ids.map((id) => userById(db, id).name);
}

export function defaultUser(db: Database): User {
  return userById(db, DEFAULT_USER_ID);
}

export function createUser(state: State, name: string, id = newId(state, 'U')): User {
  const words = name.split(/[._\s-]+/).map((word) => word.charAt(0).toUpperCase() + word.slice(1));
  return state.db.users.insert({
    id,
    name,
    real_name: words.join(' '),
    display_name: name,
    email: null,
    title: '',
    phone: '',
    pronouns: '',
    tz: 'UTC',
    status_text: '',
    status_emoji: '',
    status_expiration: 0,
    presence: 'active',
    is_admin: false,
    is_restricted: false,
    is_bot: false,
    bot_id: null,
    deleted: false,
    updated: state.clock.seconds(),
  });
}
