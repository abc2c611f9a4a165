import * as z from 'zod';
import { defineCollection } from '../../../world/define-clone.js';
import { BY_USER, count, flag, IN_REPO, nullableText, type RowOf, text } from '../api/fields.js';
import { RUN_COLLECTIONS } from '../ci/collections.js';

const releases = defineCollection({
  schema: z.object({
    id: count,
    repo: text,
    tag_name: text,
    target_commitish: text,
    name: text,
    body: text,
    draft: flag,
    prerelease: flag,
    latest: flag,
    author: text,
    created_at: text,
    published_at: nullableText,
    updated_at: text,
  }),
  key: ['id'],
  label: 'release {tag_name} in {repo}',
  indexes: { repo: { by: (release) => release.repo, order: (release) => release.created_at } },
  bookkeeping: ['repo', 'created_at', 'published_at', 'updated_at'],
  vocabulary: {
    nouns: [
      { singular: 'release', plural: 'releases' },
      { singular: 'prerelease', plural: 'prereleases', where: 'it.prerelease' },
      { singular: 'pre-release', plural: 'pre-releases', where: 'it.prerelease' },
    ],
    states: {
      draft: { holds: 'it.draft', fields: ['draft', 'latest'] },
      published: { holds: '!it.draft', fields: ['draft', 'latest'], creates: true },
      latest: { holds: 'it.latest', fields: ['latest'] },
    },
    nameField: 'name',
    textFields: ['name', 'body'],
    mentions: [{ pattern: 'v\\d+(?:[.+-][0-9A-Za-z]+)*', field: 'tag_name' }],
    fields: {
      tag: { field: 'tag_name', kind: 'text', phrases: ['tagged'] },
      name: { field: 'name', kind: 'text' },
      title: { field: 'name', kind: 'text' },
      body: { field: 'body', kind: 'text' },
      notes: { field: 'body', kind: 'text' },
      target: { field: 'target_commitish', kind: 'text' },
      author: { ...BY_USER, field: 'author' },
    },
    links: [IN_REPO],
    // Publishing one takes the mark of latest from another.
    consequences: ['releases', 'release_assets', 'tags', ...RUN_COLLECTIONS],
  },
});

const assets = defineCollection({
  schema: z.object({
    id: count,
    repo: text,
    release_id: count,
    name: text,
    label: text,
    content_type: text,
    size: count,
    digest: text,
    uploader: text,
    created_at: text,
    updated_at: text,
  }),
  key: ['id'],
  label: 'release asset {name} in {repo}',
  indexes: { release: { by: (asset) => asset.release_id } },
  bookkeeping: ['repo', 'updated_at'],
  vocabulary: {
    nouns: [
      { singular: 'release asset', plural: 'release assets' },
      { singular: 'asset', plural: 'assets' },
    ],
    creationVerbs: ['uploaded', 'added', 'attached'],
    nameField: 'name',
    fields: { name: { field: 'name', kind: 'text' }, size: { field: 'size', kind: 'number' } },
    links: [{ to: 'releases', on: { release_id: 'id' }, words: ['to', 'of', 'on', 'in', 'from'] }, IN_REPO],
  },
});

const contents = defineCollection({
  schema: z.object({ digest: text, bytes: z.custom<Buffer>() }),
  key: ['digest'],
  label: 'content {digest}',
  role: 'private',
});

export const releaseCollections = { releases, release_assets: assets, asset_contents: contents };

export type Release = RowOf<typeof releases>;
export type Asset = RowOf<typeof assets>;
