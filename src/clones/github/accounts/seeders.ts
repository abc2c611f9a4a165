import * as z from 'zod';
import { seedTime } from '../../../world/parameters.js';
import { type GitHubSeeder, type State, seeder } from '../context.js';
import { repoOf } from '../repos/access.js';
import { chosenId, claimId, orJust, timeOf } from '../seeding/entries.js';
import { ensureAccess, ensureUser } from '../seeding/mentioned.js';
import { notesOf } from '../seeding/notes.js';
import { createUser, DEFAULT_LOGIN, findAccount } from './accounts.js';

export function addDefaultUser(state: State): void {
  const user = createUser(state, DEFAULT_LOGIN);
  state.db.users.update(user, { name: 'The Octocat', email: 'octocat@example.com' });
}

export function claimAccountId(state: State, login: string, id: number | undefined): void {
  const { db } = state;
  if (findAccount(db, login)?.id === id) return;
  claimId(state, 'account', id, (chosen) => db.users.get(chosen) ?? db.orgs.get(chosen));
}

const users = seeder({
  key: 'users',
  schema() {
    const optionalText = z.string().nullish();
    return orJust(
      'login',
      z.strictObject({
        login: z.string(),
        id: chosenId(),
        type: z.enum(['User', 'Bot']).optional(),
        name: optionalText,
        email: optionalText,
        company: optionalText,
        location: optionalText,
        bio: optionalText,
        blog: z.string().optional(),
        created_at: seedTime().optional(),
      }),
    );
  },
  add({ login, created_at, ...profile }, state) {
    const { db } = state;
    claimAccountId(state, login, profile.id);
    const user = ensureUser(state, login, profile.id);
    db.users.update(user, { ...profile, created_at: timeOf(state, created_at) });
    const { staff, openRepos } = notesOf(state);
    staff.add(user.login);
    for (const repo of openRepos) ensureAccess(state, repoOf(db, { repo }), user.login);
  },
});

export const accountSeeders: GitHubSeeder[] = [users];
