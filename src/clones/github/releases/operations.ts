import * as z from 'zod';
import { integer } from '../../../world/parameters.js';
import { found } from '../api/errors.js';
import { type RepoAddress, repoInput, type Shape } from '../api/inputs.js';
import { PAGING_RENAME, paged, paging } from '../api/paging.js';
import { created } from '../api/wire.js';
import { type Acting, type GitHubOperation, operation } from '../context.js';
import { readRepo, writeRepo } from '../repos/access.js';
import type { Release } from './collections.js';
import { generateNotes } from './notes.js';
import { presentRelease } from './present.js';
import {
  canSeeRelease,
  createRelease,
  deleteRelease,
  latestRelease,
  publishedRelease,
  type ReleaseDraft,
  updateRelease,
  visibleReleases,
} from './releases.js';

export interface ReleaseAddress extends RepoAddress {
  release_id: number;
}

export function readRelease(acting: Acting, address: ReleaseAddress): Release {
  const repo = readRepo(acting, address);
  const release = acting.db.releases.get(address.release_id);
  return found(release?.repo === repo.full_name && canSeeRelease(acting, release) ? release : undefined);
}

export function writeRelease(acting: Acting, address: ReleaseAddress): Release {
  writeRepo(acting, address);
  return readRelease(acting, address);
}

function details(): Shape<Omit<ReleaseDraft, 'tag_name'>> {
  return {
    target_commitish: z.string().nullish().describe('The branch or commit to tag, if the tag does not exist'),
    name: z.string().nullish(),
    body: z.string().nullish(),
    draft: z.boolean().optional(),
    prerelease: z.boolean().optional(),
    make_latest: z.enum(['true', 'false', 'legacy']).optional(),
  };
}

const RELEASES = '/repos/{owner}/{repo}/releases';

export const releaseOperations: GitHubOperation[] = [
  operation({
    name: 'repos/list-releases',
    summary: 'List releases',
    route: `GET ${RELEASES}`,
    tool: { name: 'list_releases', rename: PAGING_RENAME },
    input: () => repoInput(paging()),
    handle: (input, context) =>
      paged(context, input, visibleReleases(context, readRepo(context, input)), (release) =>
        presentRelease(context, release),
      ),
  }),
  operation({
    name: 'repos/get-release',
    summary: 'Get a release',
    route: `GET ${RELEASES}/{release_id}`,
    tool: 'get_release',
    input: () => repoInput({ release_id: integer() }),
    handle: (input, context) => presentRelease(context, readRelease(context, input)),
  }),
  operation({
    name: 'repos/get-latest-release',
    summary: 'Get the latest release',
    route: `GET ${RELEASES}/latest`,
    tool: 'get_latest_release',
    input: () => repoInput({}),
    handle: (input, context) =>
      presentRelease(context, found(latestRelease(context.db, readRepo(context, input).full_name))),
  }),
  operation({
    name: 'repos/get-release-by-tag',
    summary: 'Get a published release by its tag',
    route: `GET ${RELEASES}/tags/{tag+}`,
    tool: 'get_release_by_tag',
    input: () => repoInput({ tag: z.string() }),
    handle: (input, context) =>
      presentRelease(context, found(publishedRelease(context.db, readRepo(context, input).full_name, input.tag))),
  }),
  operation({
    name: 'repos/create-release',
    summary: 'Create a release, and its tag unless it is a draft',
    route: `POST ${RELEASES}`,
    tool: 'create_release',
    input: () => repoInput({ tag_name: z.string(), ...details(), generate_release_notes: z.boolean().optional() }),
    unsupported: ['discussion_category_name'],
    handle(input, context) {
      const repo = writeRepo(context, input);
      const notes = input.generate_release_notes ? generateNotes(context.db, repo, input) : undefined;
      const body = [input.body, notes?.body].filter(Boolean).join('\n\n');
      const release = createRelease(context, repo, { ...input, name: input.name || notes?.name, body });
      return created(presentRelease(context, release));
    },
  }),
  operation({
    name: 'repos/update-release',
    summary: 'Edit or publish a release',
    route: [`PATCH ${RELEASES}/{release_id}`, `POST ${RELEASES}/{release_id}`],
    tool: 'update_release',
    input: () => repoInput({ release_id: integer(), tag_name: z.string().optional(), ...details() }),
    unsupported: ['discussion_category_name'],
    handle: (input, context) => presentRelease(context, updateRelease(context, writeRelease(context, input), input)),
  }),
  operation({
    name: 'repos/delete-release',
    summary: 'Delete a release, but not its tag',
    route: `DELETE ${RELEASES}/{release_id}`,
    tool: 'delete_release',
    input: () => repoInput({ release_id: integer() }),
    handle: (input, context) => deleteRelease(context, writeRelease(context, input)),
  }),
  operation({
    name: 'repos/generate-release-notes',
    summary: 'Write notes for a release, without saving them',
    route: `POST ${RELEASES}/generate-notes`,
    tool: 'generate_release_notes',
    input: () =>
      repoInput({
        tag_name: z.string(),
        target_commitish: z.string().optional(),
        previous_tag_name: z.string().optional(),
      }),
    unsupported: ['configuration_file_path'],
    writes: false,
    handle: (input, context) => generateNotes(context.db, writeRepo(context, input), input),
  }),
];
