import * as z from 'zod';
import { boolean } from '../../../world/parameters.js';
import { HEADS, type Ref, TAGS } from '../../git/refs.js';
import { found, notFound } from '../api/errors.js';
import { repoInput } from '../api/inputs.js';
import { PAGING_RENAME, paged, paging } from '../api/paging.js';
import { created, nodeId, repoUrl, type Schemas } from '../api/wire.js';
import { type Db, type GitHubOperation, operation } from '../context.js';
import { readRepo, writeRepo } from '../repos/access.js';
import type { Repo } from '../repos/collections.js';
import { openGit } from './object-operations.js';
import { presentRef } from './present.js';
import { createRef, deleteRef, updateRef } from './refs.js';
import { allRefs, objectsOf, readRef, tipOf } from './repository.js';

const GIT = '/repos/{owner}/{repo}/git';

const fullSha = (): z.ZodString => z.string().length(40).toLowerCase();
const shortRef = (): z.ZodString => z.string().describe('Such as heads/main or tags/v1.0');

function refsStarting(db: Db, repo: Repo, start: string): Ref[] {
  return allRefs(db, repo, [`refs/${start}`]);
}

export const refOperations: GitHubOperation[] = [
  operation({
    name: 'git/get-ref',
    summary: 'Get a reference',
    route: `GET ${GIT}/ref/{ref+}`,
    input: () => repoInput({ ref: shortRef() }),
    handle(input, context) {
      const { repo } = openGit(context, input);
      const name = `refs/${input.ref}`;
      return presentRef(context, repo, { name, sha: found(readRef(context.db, repo, name)) });
    },
  }),
  operation({
    name: 'git/list-matching-refs',
    summary: 'List the references that start with a prefix',
    route: [`GET ${GIT}/matching-refs/{ref+}`, `GET ${GIT}/matching-refs`],
    input: () => repoInput({ ref: shortRef().default('') }),
    handle(input, context) {
      const { repo } = openGit(context, input);
      return refsStarting(context.db, repo, input.ref).map((ref) => presentRef(context, repo, ref));
    },
  }),
  // GitHub no longer documents this form, but still serves it, and it is each reference's own `url`.
  operation({
    name: 'git/get-all-refs',
    summary: 'Get a reference, or list those that start with a prefix',
    route: [`GET ${GIT}/refs/{ref+}`, `GET ${GIT}/refs`],
    tool: 'minor',
    input: () => repoInput({ ref: shortRef().default(''), ...paging() }),
    handle(input, context) {
      const { repo } = openGit(context, input);
      const refs = refsStarting(context.db, repo, input.ref);
      const exact = refs.find(({ name }) => name === `refs/${input.ref}`);
      if (refs.length === 0) throw notFound();
      return exact
        ? presentRef(context, repo, exact)
        : paged(context, input, refs, (ref) => presentRef(context, repo, ref));
    },
  }),
  operation({
    name: 'git/create-ref',
    summary: 'Create a reference',
    route: `POST ${GIT}/refs`,
    input: () => repoInput({ ref: z.string().describe('Such as refs/heads/fix'), sha: fullSha() }),
    handle({ ref: name, sha, ...input }, context) {
      const { repo } = openGit(context, input, writeRepo);
      createRef(context, repo, name, sha);
      return created(presentRef(context, repo, { name, sha }));
    },
  }),
  operation({
    name: 'mcp/create-branch',
    summary: 'Create a branch',
    route: [],
    tool: 'create_branch',
    input: () =>
      repoInput({ branch: z.string(), from_branch: z.string().optional().describe('By default, the default branch') }),
    handle(input, context) {
      const { repo } = openGit(context, input, writeRepo);
      const ref = { name: HEADS + input.branch, sha: found(tipOf(context.db, repo, input.from_branch || undefined)) };
      createRef(context, repo, ref.name, ref.sha);
      return created(presentRef(context, repo, ref));
    },
  }),
  operation({
    name: 'git/update-ref',
    summary: 'Move a reference',
    route: `PATCH ${GIT}/refs/{ref+}`,
    input: () => repoInput({ ref: shortRef(), sha: fullSha(), force: boolean().default(false) }),
    handle(input, context) {
      const { repo } = openGit(context, input, writeRepo);
      const name = `refs/${input.ref}`;
      updateRef(context, repo, name, input.sha, input.force);
      return presentRef(context, repo, { name, sha: input.sha });
    },
  }),
  operation({
    name: 'git/delete-ref',
    summary: 'Delete a branch, tag or other reference',
    route: `DELETE ${GIT}/refs/{ref+}`,
    input: () => repoInput({ ref: shortRef() }),
    handle: (input, context) => deleteRef(context, openGit(context, input, writeRepo).repo, `refs/${input.ref}`),
  }),
  operation({
    name: 'repos/list-tags',
    summary: 'List tags, the highest version first',
    route: 'GET /repos/{owner}/{repo}/tags',
    tool: { name: 'list_tags', rename: PAGING_RENAME },
    input: () => repoInput(paging()),
    handle(input, context) {
      const { db } = context;
      const repo = readRepo(context, input);
      const url = repoUrl(context, repo.full_name);
      const tags = db.tags.by('repo', repo.full_name).slice();
      tags.sort((a, b) => b.name.localeCompare(a.name, 'en', { numeric: true }));
      return paged(context, input, tags, ({ name, sha }): Schemas['tag'] => {
        const commit = objectsOf(db, repo).peel(sha);
        return {
          name,
          commit: { sha: commit, url: `${url}/commits/${commit}` },
          zipball_url: `${url}/zipball/${TAGS}${name}`,
          tarball_url: `${url}/tarball/${TAGS}${name}`,
          node_id: nodeId('Ref', `${repo.id}:${TAGS}${name}`),
        };
      });
    },
  }),
];
