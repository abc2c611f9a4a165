import * as z from 'zod';
import type { Shape } from '../api/inputs.js';
import { type GitHubSeeder, type State, seeder } from '../context.js';
import type { Repo } from '../repos/collections.js';
import { actingAs, chosenId, claimId, orJust } from '../seeding/entries.js';
import { inRepo, repoFor } from '../seeding/mentioned.js';
import type { Label } from './collection.js';
import { createLabel, findLabel, type LabelDraft, updateLabel } from './labels.js';

interface LabelFields extends LabelDraft {
  id?: number;
  default?: boolean;
}

export type LabelEntry = string | LabelFields;

function labelFields(): Shape<LabelFields> {
  return {
    name: z.string(),
    id: chosenId(),
    color: z.string().nullish(),
    description: z.string().nullish(),
    default: z.boolean().optional(),
  };
}

export function labelEntries(): z.ZodType<LabelEntry[]> {
  return z.array(z.union([z.string(), z.strictObject(labelFields())]));
}

export function seedLabel(state: State, repo: Repo, entry: LabelEntry): Label {
  const { db } = state;
  const fields: LabelFields =
    typeof entry === 'string' ? { name: entry } : { ...entry, color: entry.color?.replace(/^#/, '') };
  const known = findLabel(db, repo.full_name, fields.name);
  if (known && typeof entry === 'string') return known;
  if (known?.id !== fields.id) claimId(state, 'label', fields.id, (id) => db.labels.get(id));
  if (!known) return createLabel(actingAs(state), repo, fields);
  const updated = updateLabel(actingAs(state), known, { ...fields, name: known.name });
  return db.labels.update(updated, { id: fields.id, default: fields.default });
}

export const labelSeeder: GitHubSeeder = seeder({
  key: 'labels',
  schema: () => orJust('name', z.strictObject({ ...inRepo(), ...labelFields() })),
  add: (entry, state) => void seedLabel(state, repoFor(state, entry), entry),
});
