import * as z from 'zod';
import { defineCollection } from '../../../world/define-clone.js';
import { count, nullableCount, nullableText, type RowOf, text } from '../api/fields.js';

export const permissions = z.record(text, z.enum(['read', 'write', 'admin']));
/** Null stands for every repository of the account. */
const repositoryIds = z.array(count).nullable();

const tokens = defineCollection({
  schema: z.object({
    token: text,
    login: text,
    installation_id: nullableCount,
    permissions,
    repository_ids: repositoryIds,
    expires_at: nullableText,
  }),
  key: ['token'],
  label: 'token of {login}',
  indexes: { kind: { by: (token) => (token.installation_id === null ? 'personal' : 'installation') } },
  role: 'private',
});

const apps = defineCollection({
  schema: z.object({
    id: count,
    slug: text,
    name: text,
    client_id: text,
    owner: text,
    permissions,
    created_at: text,
  }),
  key: ['id'],
  label: 'app {slug}',
  role: 'private',
});

const installations = defineCollection({
  schema: z.object({ id: count, app_id: count, account: text, repository_ids: repositoryIds, created_at: text }),
  key: ['id'],
  label: 'installation on {account}',
  role: 'private',
});

export const authCollections = { tokens, apps, installations };

export type Token = RowOf<typeof tokens>;
export type App = RowOf<typeof apps>;
export type Installation = RowOf<typeof installations>;
