import * as z from 'zod';
import { seedTime } from '../../../world/parameters.js';
import { type GitHubSeeder, type State, seeder } from '../context.js';
import type { Repo } from '../repos/collections.js';
import { actingAs, badEntry, chosenId, claimId, person, timeOf } from '../seeding/entries.js';
import { ensureUser, inRepo, repoFor } from '../seeding/mentioned.js';
import {
  createMilestone,
  findMilestone,
  findMilestoneTitled,
  milestoneSequence,
  updateMilestone,
} from './milestones.js';

/** A milestone that an issue names: by title, which creates it, or by number. */
export type MilestoneMention = string | number | { title: string };

export function ensureMilestone(state: State, repo: Repo, mention: MilestoneMention): string {
  if (typeof mention === 'number') {
    const numbered = findMilestone(state.db, repo.full_name, mention);
    if (numbered) return numbered.title;
    throw badEntry(`${repo.full_name} has no milestone ${mention}`, 'Add it under "milestones", or give its title.');
  }
  const title = typeof mention === 'string' ? mention : mention.title;
  const known = findMilestoneTitled(state.db, repo.full_name, title);
  return (known ?? createMilestone(actingAs(state), repo, { title })).title;
}

export const milestoneSeeder: GitHubSeeder = seeder({
  key: 'milestones',
  schema: () =>
    z.strictObject({
      ...inRepo(),
      id: chosenId(),
      number: chosenId(),
      title: z.string(),
      description: z.string().nullish(),
      state: z.enum(['open', 'closed']).optional(),
      creator: person().optional(),
      due_on: seedTime().nullish(),
      created_at: seedTime().optional(),
      closed_at: seedTime().nullish(),
    }),
  add(entry, state) {
    const { db, ids } = state;
    const repo = repoFor(state, entry);
    const { id, number } = entry;
    const known = number
      ? findMilestone(db, repo.full_name, number)
      : findMilestoneTitled(db, repo.full_name, entry.title);
    if (known?.id !== id) claimId(state, 'milestone', id, (chosen) => db.milestones.get(chosen));
    if (number) ids.reserve(milestoneSequence(repo), number);
    const creator = entry.creator && ensureUser(state, entry.creator).login;
    const closedAt = timeOf(state, entry.closed_at);
    const createdAt = timeOf(state, entry.created_at);
    const acting = actingAs(state, creator, createdAt ?? closedAt);
    const draft = {
      ...entry,
      state: entry.state ?? (closedAt ? 'closed' : undefined),
      due_on: entry.due_on === null ? null : timeOf(state, entry.due_on),
    };
    const milestone = known ? updateMilestone(acting, known, draft) : createMilestone(acting, repo, draft);
    db.milestones.update(milestone, { id, creator, created_at: createdAt, closed_at: closedAt });
  },
});
