import * as z from 'zod';
import { seedTime } from '../../../world/parameters.js';
import { DEFAULT_LOGIN } from '../accounts/accounts.js';
import { type GitHubSeeder, seeder } from '../context.js';
import { actingAs, chosenId, claimId, person, timeOf } from '../seeding/entries.js';
import { ensureUser, inRepo, repoFor } from '../seeding/mentioned.js';
import { createAsset } from './assets.js';
import { createRelease, releasesOf, updateRelease } from './releases.js';

export const releaseSeeder: GitHubSeeder = seeder({
  key: 'releases',
  schema() {
    const optionalText = z.string().optional();
    const asset = z.strictObject({
      name: z.string(),
      content: optionalText,
      label: optionalText,
      content_type: optionalText,
    });
    return z.strictObject({
      ...inRepo(),
      id: chosenId(),
      tag_name: z.string(),
      target_commitish: optionalText,
      name: z.string().nullish(),
      body: z.string().nullish(),
      draft: z.boolean().optional(),
      prerelease: z.boolean().optional(),
      latest: z.boolean().optional(),
      author: person().optional(),
      created_at: seedTime().optional(),
      published_at: seedTime().nullish(),
      assets: z.array(asset).default([]),
    });
  },
  add(entry, state) {
    const { db } = state;
    const repo = repoFor(state, entry);
    const [createdAt, publishedAt] = [timeOf(state, entry.created_at), timeOf(state, entry.published_at)];
    const acting = actingAs(state, ensureUser(state, entry.author ?? DEFAULT_LOGIN).login, publishedAt ?? createdAt);
    const known = releasesOf(db, repo.full_name).find((release) => release.tag_name === entry.tag_name);
    if (!known) claimId(state, 'release', entry.id, (id) => db.releases.get(id));
    const draft = { ...entry, make_latest: entry.latest === undefined ? undefined : (`${entry.latest}` as const) };
    const saved = known ? updateRelease(acting, known, draft) : createRelease(acting, repo, draft, entry.id);
    const release = db.releases.update(saved, {
      author: entry.author && acting.actor.login ? acting.actor.login : undefined,
      created_at: createdAt ?? publishedAt,
      published_at: saved.draft ? undefined : publishedAt,
    });
    for (const asset of entry.assets) createAsset(acting, release, asset, Buffer.from(asset.content ?? asset.name));
  },
});
