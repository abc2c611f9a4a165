import * as z from 'zod';
import { DEFAULT_LOGIN } from '../accounts/accounts.js';
import { type GitHubSeeder, seeder } from '../context.js';
import { orJust, person } from '../seeding/entries.js';
import { ensureUser } from '../seeding/mentioned.js';

export const tokenSeeder: GitHubSeeder = seeder({
  key: 'tokens',
  schema: () =>
    orJust(
      'token',
      z.strictObject({ token: z.string().min(1), user: person().optional(), login: z.string().optional() }),
    ),
  add({ token, login = DEFAULT_LOGIN, user = login }, state) {
    state.db.tokens.put({
      token,
      login: ensureUser(state, user).login,
      installation_id: null,
      permissions: {},
      repository_ids: null,
      expires_at: null,
    });
  },
});
