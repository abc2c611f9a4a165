import * as z from 'zod';
import { boolean } from '../../../world/parameters.js';
import { EMPTY_TREE, type ObjectStore } from '../../git/object-store.js';
import { MODES, type ObjectType, type Tag, typeOfMode } from '../../git/objects.js';
import { isValidRefName, TAGS } from '../../git/refs.js';
import { entryAt, type TreeEdit, walkTree } from '../../git/trees.js';
import { found, notFound, refusal } from '../api/errors.js';
import { type RepoAddress, repoInput } from '../api/inputs.js';
import { created, nodeId, repoUrl, type Schemas } from '../api/wire.js';
import { type Acting, type Db, type GitHubOperation, operation } from '../context.js';
import { readRepo, writeRepo } from '../repos/access.js';
import type { Repo } from '../repos/collections.js';
import { identity, signatureOf } from './authors.js';
import { editedTree } from './committing.js';
import { rawReply } from './contents.js';
import {
  base64Lines,
  formatOf,
  presentGitCommit,
  presentObject,
  presentRef,
  presentSignature,
  verificationOf,
} from './present.js';
import { objectsOf, readRef, requireNotEmpty, resolve } from './repository.js';

const GIT = '/repos/{owner}/{repo}/git';
const MOST_TREE_ENTRIES = 100_000;

interface GivenEntry {
  path: string;
  mode: string;
  type?: string;
  sha?: string | null;
  content?: string;
}

/** The git data endpoints do not work on a repository with no branch. */
export function openGit(acting: Acting, address: RepoAddress, open = readRepo): { repo: Repo; objects: ObjectStore } {
  const repo = requireNotEmpty(acting.db, open(acting, address));
  return { repo, objects: objectsOf(acting.db, repo) };
}

function objectNamed(objects: ObjectStore, name: string, type: ObjectType): string {
  const sha = objects.expand(name);
  if (!sha || objects.typeOf(sha) !== type) throw notFound();
  return sha;
}

/** Takes a tree, whatever names a commit, or `<revision>:<folder>`. */
function findTree(db: Db, repo: Repo, name: string): string | undefined {
  const objects = objectsOf(db, repo);
  const [revision = '', folder = ''] = name.split(':');
  const sha = resolve(db, repo, revision);
  const root = sha && objects.typeOf(sha) === 'commit' ? objects.commit(sha).tree : sha;
  const entry = root && objects.typeOf(root) === 'tree' ? entryAt(objects, root, folder) : undefined;
  return entry?.mode === MODES.tree ? entry.sha : undefined;
}

function editOf(objects: ObjectStore, { path, mode, type, sha, content }: GivenEntry): TreeEdit {
  if ((sha === undefined) === (content === undefined) && sha !== null) {
    throw refusal(422, 'Must supply either tree.sha or tree.content. Request will be rejected if both are present.');
  }
  if (content === undefined && !sha) return [path, null];
  const wanted = typeOfMode(mode);
  const target = sha ?? objects.writeBlob(content ?? '');
  const isValid = wanted === 'commit' ? /^[0-9a-f]{40}$/.test(target) : objects.typeOf(target) === wanted;
  if (!isValid || (type ?? wanted) !== wanted)
    throw refusal(422, `tree.sha ${target} is not a valid ${type ?? wanted}`);
  return [path, { mode, sha: target }];
}

function presentTree(acting: Acting, repo: Repo, sha: string, isRecursive = false): Schemas['git-tree'] {
  const objects = objectsOf(acting.db, repo);
  const url = `${repoUrl(acting, repo.full_name)}/git`;
  const entries = isRecursive
    ? [...walkTree(objects, sha)]
    : objects.tree(sha).map(({ name, ...leaf }) => ({ path: name, ...leaf }));
  const tree = entries.slice(0, MOST_TREE_ENTRIES).map((entry) => {
    const type = typeOfMode(entry.mode);
    const size = type === 'blob' ? objects.blob(entry.sha).length : undefined;
    return { ...entry, type, size, url: type === 'commit' ? undefined : `${url}/${type}s/${entry.sha}` };
  });
  return { sha, url: `${url}/trees/${sha}`, tree, truncated: entries.length > MOST_TREE_ENTRIES };
}

function presentTag(acting: Acting, repo: Repo, tag: Tag): Schemas['git-tag'] {
  return {
    node_id: nodeId('Tag', `${repo.id}:${tag.sha}`),
    sha: tag.sha,
    url: presentObject(acting, repo, tag.sha).url,
    tagger: presentSignature(tag.tagger),
    object: presentObject(acting, repo, tag.object),
    tag: tag.name,
    message: tag.message,
    verification: verificationOf(objectsOf(acting.db, repo).read(tag.sha)),
  };
}

export const objectOperations: GitHubOperation[] = [
  operation({
    name: 'git/create-blob',
    summary: 'Create a blob',
    route: `POST ${GIT}/blobs`,
    input: () =>
      repoInput({
        content: z.string(),
        encoding: z
          .string()
          .regex(/^(utf-?8|base64)$/i)
          .default('utf-8'),
      }),
    handle(input, context) {
      const { repo, objects } = openGit(context, input, writeRepo);
      const sha = objects.writeBlob(Buffer.from(input.content, /base64/i.test(input.encoding) ? 'base64' : 'utf8'));
      return created<Schemas['short-blob']>({ sha, url: presentObject(context, repo, sha).url });
    },
  }),
  operation({
    name: 'git/get-blob',
    summary: 'Get a blob',
    route: `GET ${GIT}/blobs/{file_sha}`,
    input: () => repoInput({ file_sha: z.string() }),
    handle(input, context) {
      const { repo, objects } = openGit(context, input);
      const sha = objectNamed(objects, input.file_sha, 'blob');
      const content = objects.blob(sha);
      if (formatOf(context) === 'raw') return rawReply(content);
      return {
        sha,
        node_id: nodeId('Blob', `${repo.id}:${sha}`),
        size: content.length,
        url: presentObject(context, repo, sha).url,
        content: base64Lines(content),
        encoding: 'base64',
      } satisfies Schemas['blob'];
    },
  }),
  operation({
    name: 'git/create-tree',
    summary: 'Create a tree',
    route: `POST ${GIT}/trees`,
    input() {
      const entry = z.object({
        path: z.string(),
        mode: z.enum(Object.values(MODES)),
        type: z.enum(['blob', 'tree', 'commit']).optional(),
        sha: z.string().nullish().describe('Null deletes the file'),
        content: z.string().optional(),
      });
      return repoInput({ tree: z.array(entry), base_tree: z.string().nullish() });
    },
    handle(input, context) {
      const { repo, objects } = openGit(context, input, writeRepo);
      const base = input.base_tree ? findTree(context.db, repo, input.base_tree) : EMPTY_TREE;
      if (!base) throw refusal(422, 'base_tree is not a valid tree oid');
      if (input.tree.length === 0) throw refusal(422, 'Invalid tree info');
      const edits = input.tree.map((entry) => editOf(objects, entry));
      return created(presentTree(context, repo, editedTree(objects, base, edits)));
    },
  }),
  operation({
    name: 'git/get-tree',
    summary: 'Get a tree',
    route: `GET ${GIT}/trees/{tree_sha+}`,
    input: () => repoInput({ tree_sha: z.string(), recursive: z.coerce.string().optional() }),
    handle(input, context) {
      const { repo } = openGit(context, input);
      // Any value at all turns recursion on, even "false".
      return presentTree(
        context,
        repo,
        found(findTree(context.db, repo, input.tree_sha)),
        input.recursive !== undefined,
      );
    },
  }),
  operation({
    name: 'mcp/get-repository-tree',
    summary: 'List the files and directories at a branch, tag or SHA',
    route: [],
    writes: false,
    tool: 'get_repository_tree',
    input: () =>
      repoInput({
        tree_sha: z.string().default('HEAD'),
        recursive: boolean().default(false),
        path_filter: z.string().default('').describe('Only the paths that start with this'),
      }),
    handle(input, context) {
      const { repo } = openGit(context, input);
      const shown = presentTree(context, repo, found(findTree(context.db, repo, input.tree_sha)), input.recursive);
      const tree = shown.tree.filter(({ path }) => path.startsWith(input.path_filter));
      return { ...shown, tree, count: tree.length };
    },
  }),
  operation({
    name: 'git/create-commit',
    summary: 'Create a commit object. It is on no branch until a reference is updated',
    route: `POST ${GIT}/commits`,
    unsupported: ['signature'],
    input: () =>
      repoInput({
        message: z.string(),
        tree: z.string(),
        parents: z.array(z.string()).default([]),
        author: identity(),
        committer: identity(),
      }),
    handle({ message, tree, parents, ...input }, context) {
      const { repo, objects } = openGit(context, input, writeRepo);
      if (objects.typeOf(tree) !== 'tree') throw refusal(422, 'Tree SHA does not exist');
      if (parents.some((sha) => objects.typeOf(sha) !== 'commit')) {
        throw refusal(422, 'Parent SHA does not exist or is not a commit object');
      }
      const author = signatureOf(context, input.author);
      const committer = signatureOf(context, { ...input.author, ...input.committer });
      return created(
        presentGitCommit(context, repo, objects.writeCommit({ tree, parents, author, committer, message })),
      );
    },
  }),
  operation({
    name: 'git/get-commit',
    summary: 'Get a commit object',
    route: `GET ${GIT}/commits/{commit_sha}`,
    input: () => repoInput({ commit_sha: z.string() }),
    handle(input, context) {
      const { repo, objects } = openGit(context, input);
      return presentGitCommit(context, repo, objects.commit(objectNamed(objects, input.commit_sha, 'commit')));
    },
  }),
  operation({
    name: 'git/create-tag',
    summary: 'Create a tag object. The tag exists once a reference points to it',
    route: `POST ${GIT}/tags`,
    input: () =>
      repoInput({
        tag: z.string(),
        message: z.string(),
        object: z.string(),
        type: z.enum(['commit', 'tree', 'blob']),
        tagger: identity(),
      }),
    handle({ tag: name, message, object, type, ...input }, context) {
      const { repo, objects } = openGit(context, input, writeRepo);
      if (objects.typeOf(object) !== type) throw refusal(422, 'Object does not exist');
      if (!isValidRefName(TAGS + name)) throw refusal(422, 'Could not verify tag name');
      const tag = objects.writeTag({ object, type, name, message, tagger: signatureOf(context, input.tagger) });
      return created(presentTag(context, repo, tag));
    },
  }),
  operation({
    name: 'git/get-tag',
    summary: 'Get a tag object',
    route: `GET ${GIT}/tags/{tag_sha}`,
    input: () => repoInput({ tag_sha: z.string() }),
    handle(input, context) {
      const { repo, objects } = openGit(context, input);
      return presentTag(context, repo, objects.tag(objectNamed(objects, input.tag_sha, 'tag')));
    },
  }),
  operation({
    name: 'mcp/get-tag',
    summary: 'Get a tag by its name',
    route: [],
    writes: false,
    tool: 'get_tag',
    input: () => repoInput({ tag: z.string() }),
    handle(input, context) {
      const { repo, objects } = openGit(context, input);
      const name = TAGS + input.tag;
      const sha = found(readRef(context.db, repo, name));
      if (objects.typeOf(sha) === 'tag') return presentTag(context, repo, objects.tag(sha));
      return presentRef(context, repo, { name, sha });
    },
  }),
];
