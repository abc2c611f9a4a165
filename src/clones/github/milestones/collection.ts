import * as z from 'zod';
import { defineCollection } from '../../../world/define-clone.js';
import { count, IN_REPO, nameIn, nullableText, openOrClosed, type RowOf, reference, text } from '../api/fields.js';

export const milestones = defineCollection({
  schema: z.object({
    id: count,
    repo: text,
    number: count,
    title: text,
    description: text,
    state: openOrClosed,
    creator: text,
    due_on: nullableText,
    created_at: text,
    updated_at: text,
    closed_at: nullableText,
  }),
  key: ['id'],
  label: 'milestone "{title}" in {repo}',
  indexes: {
    repo: { by: (milestone) => milestone.repo },
    number: { by: (milestone) => reference(milestone.repo, milestone.number) },
    title: { by: (milestone) => nameIn(milestone.repo, milestone.title) },
  },
  bookkeeping: ['repo', 'updated_at', 'closed_at'],
  vocabulary: {
    nouns: [{ singular: 'milestone', plural: 'milestones' }],
    states: {
      open: { holds: 'it.state == "open"', fields: ['state'] },
      closed: { holds: 'it.state == "closed"', fields: ['state'] },
    },
    consequences: ['issues', 'pulls'],
    nameField: 'title',
    textFields: ['title', 'description'],
    fields: {
      title: { field: 'title', kind: 'text' },
      description: { field: 'description', kind: 'text' },
      'due date': { field: 'due_on', kind: 'text' },
    },
    links: [IN_REPO],
  },
});

export type Milestone = RowOf<typeof milestones>;
