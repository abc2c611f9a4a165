import * as z from 'zod';
import { type GitHubSeeder, seeder } from '../context.js';
import { chosenId, claimId } from '../seeding/entries.js';
import { inRepo, repoFor } from '../seeding/mentioned.js';
import { createHook, hookConfig, saveHook } from './hooks.js';

export const hookSeeder: GitHubSeeder = seeder({
  key: 'hooks',
  schema: () =>
    z.strictObject({
      ...inRepo(),
      id: chosenId(),
      ...hookConfig(),
      config: z.strictObject(hookConfig()).optional(),
      events: z.array(z.string()).optional(),
      active: z.boolean().optional(),
    }),
  add({ id, events, active, ...entry }, state) {
    const { hooks } = state.db;
    const repo = repoFor(state, entry);
    const config = { ...entry, ...entry.config };
    const known = hooks.by('repo', repo.full_name).find((hook) => hook.id === id);
    if (known) {
      saveHook(state, known, { config, events, active });
      return;
    }
    claimId(state, 'hook', id, (chosen) => hooks.get(chosen));
    createHook(state, repo, { config: { content_type: 'json', ...config }, events: events ?? ['*'], active }, id);
  },
});
