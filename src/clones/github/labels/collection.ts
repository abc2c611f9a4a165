import * as z from 'zod';
import { defineCollection } from '../../../world/define-clone.js';
import { count, flag, IN_REPO, nameIn, type RowOf, text } from '../api/fields.js';

export const labels = defineCollection({
  schema: z.object({ id: count, repo: text, name: text, color: text, description: text, default: flag }),
  key: ['id'],
  label: 'label "{name}" in {repo}',
  indexes: {
    repo: { by: (label) => label.repo, order: (label) => label.name.toLowerCase() },
    name: { by: (label) => nameIn(label.repo, label.name) },
  },
  bookkeeping: ['repo', 'default'],
  vocabulary: {
    nouns: [{ singular: 'label', plural: 'labels' }],
    consequences: ['issues', 'pulls'],
    nameField: 'name',
    textFields: ['name', 'description'],
    fields: {
      name: { field: 'name', kind: 'text' },
      color: { field: 'color', kind: 'text' },
      colour: { field: 'color', kind: 'text' },
      description: { field: 'description', kind: 'text' },
    },
    links: [IN_REPO],
  },
});

export type Label = RowOf<typeof labels>;
