import * as z from 'zod';
import { DEFAULT_LOGIN } from '../accounts/accounts.js';
import { slugOf } from '../accounts/teams.js';
import { permissions } from '../auth/collections.js';
import { type GitHubSeeder, seeder } from '../context.js';
import { badEntry, chosenId } from '../seeding/entries.js';
import { ensureOwner, ensureUser, repoFor } from '../seeding/mentioned.js';

const USUAL_PERMISSIONS = {
  actions: 'write',
  checks: 'write',
  contents: 'write',
  issues: 'write',
  members: 'read',
  pull_requests: 'write',
  statuses: 'write',
} as const;

export const appSeeder: GitHubSeeder = seeder({
  key: 'apps',
  schema: () =>
    z.strictObject({
      id: chosenId(),
      slug: z.string().optional(),
      name: z.string().optional(),
      client_id: z.string().optional(),
      owner: z.string().default(DEFAULT_LOGIN),
      permissions: permissions.default(USUAL_PERMISSIONS),
      installations: z
        .array(z.strictObject({ id: chosenId(), account: z.string(), repositories: z.array(z.string()).optional() }))
        .default([]),
    }),
  add(entry, state) {
    const { db, ids, clock } = state;
    const name = entry.name ?? entry.slug;
    if (name === undefined) throw badEntry('this app has no name', 'Add "slug", as in "triage-bot".');
    const slug = entry.slug ?? slugOf(name);
    const idOf = (sequence: string, chosen?: number): number =>
      chosen ? ids.reserve(sequence, chosen) : ids.next(sequence);
    const id = idOf('app', entry.id ?? db.apps.all().find((app) => app.slug === slug)?.id);
    ensureUser(state, `${slug}[bot]`);
    db.apps.put({
      ...{ id, slug, name },
      client_id: entry.client_id ?? `Iv1.${id}`,
      owner: ensureOwner(state, entry.owner).login,
      permissions: { metadata: 'read', ...entry.permissions },
      created_at: clock.iso(),
    });
    for (const installation of entry.installations) {
      const owner = ensureOwner(state, installation.account).login;
      db.installations.put({
        id: idOf('installation', installation.id),
        app_id: id,
        account: owner,
        repository_ids: installation.repositories?.map((repo) => repoFor(state, { repo, owner }).id) ?? null,
        created_at: clock.iso(),
      });
    }
  },
});
