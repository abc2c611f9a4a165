import * as z from 'zod';
import { defineCollection } from '../../../world/define-clone.js';
import { flag, nullableText } from '../api/fields.js';
import { THREAD_BOOKKEEPING, THREAD_INDEXES, type ThreadIndex, threadFields } from '../issues/collections.js';
import { THREAD_VOCABULARY } from '../issues/vocabulary.js';

const pullSchema = z.object({
  ...threadFields.shape,
  draft: flag,
  merged: flag,
  merged_at: nullableText,
});

export type Pull = z.infer<typeof pullSchema>;

/** Pull requests share their numbers, ids, comments and labels with issues, but criteria see the two apart. */
export const pulls = defineCollection<Pull, ThreadIndex>({
  schema: pullSchema,
  key: ['id'],
  label: 'pull request #{number} "{title}" in {repo}',
  indexes: THREAD_INDEXES,
  bookkeeping: [...THREAD_BOOKKEEPING, 'merged_at'],
  vocabulary: {
    ...THREAD_VOCABULARY,
    nouns: [
      { singular: 'pull request', plural: 'pull requests' },
      { singular: 'PR', plural: 'PRs' },
    ],
    states: {
      ...THREAD_VOCABULARY.states,
      merged: { holds: 'it.merged', fields: ['merged', 'state'] },
      draft: { holds: 'it.draft', fields: ['draft'] },
    },
  },
});
