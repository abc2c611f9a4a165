import * as z from 'zod';
import { defineCollection } from '../../../world/define-clone.js';
import { count, flag, IN_REPO, type RowOf, text, texts } from '../api/fields.js';

export const hooks = defineCollection({
  schema: z.object({
    id: count,
    repo: text,
    url: text,
    content_type: z.enum(['json', 'form']),
    insecure_ssl: text,
    events: texts,
    active: flag,
    created_at: text,
    updated_at: text,
  }),
  key: ['id'],
  label: 'webhook to {url} in {repo}',
  indexes: { repo: { by: (hook) => hook.repo } },
  bookkeeping: ['repo', 'updated_at'],
  vocabulary: {
    nouns: [{ singular: 'webhook', plural: 'webhooks' }],
    states: {
      active: { holds: 'it.active', fields: ['active'] },
      inactive: { holds: '!it.active', fields: ['active'] },
    },
    creationVerbs: ['added', 'registered'],
    textFields: ['url'],
    fields: { url: { field: 'url', kind: 'text' }, event: { field: 'events', kind: 'list' } },
    links: [IN_REPO],
  },
});

/** Kept apart from the hooks, so that no secret is among the records in the evidence. */
export const hookSecrets = defineCollection({
  schema: z.object({ hook_id: count, secret: text }),
  key: ['hook_id'],
  label: 'secret of webhook {hook_id}',
  role: 'private',
});

export type Hook = RowOf<typeof hooks>;
