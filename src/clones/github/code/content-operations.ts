import * as z from 'zod';
import { Reply } from '../../../world/exchange.js';
import { type Commit, isBinary, isRegularFile, MODES, typeOfMode } from '../../git/objects.js';
import { HEADS } from '../../git/refs.js';
import { entryAt } from '../../git/trees.js';
import { found, notFound, refusal } from '../api/errors.js';
import { type RepoAddress, repoInput } from '../api/inputs.js';
import type { Schemas } from '../api/wire.js';
import { type Context, type GitHubOperation, operation } from '../context.js';
import { readRepo, writeRepo } from '../repos/access.js';
import { type Identity, identity } from './authors.js';
import { commitFiles } from './committing.js';
import { contentsReply, findEntry, findReadme, presentEntry, rawReply, snapshotOf, tidyPath } from './contents.js';
import { presentGitCommit, presentRef, textReply } from './present.js';
import { checkNewRef, createRef, moveUnlessProtected, updateRef } from './refs.js';
import { branchName, findCommit, isEmpty, objectsOf, tipOf } from './repository.js';

const CONTENTS = '/repos/{owner}/{repo}/contents';

interface FileChange extends RepoAddress {
  path: string;
  message: string;
  branch?: string;
  sha?: string | null;
  author?: Identity;
  committer?: Identity;
}

const changeFields = () => ({
  path: z.string(),
  message: z.string().min(1).describe('The commit message'),
  branch: z.string().optional(),
  sha: z.string().nullish().describe('The blob SHA of the file as it is now'),
  author: identity(),
  committer: identity(),
});

/** Writes one file or, with null, deletes it. */
function changeFile(context: Context, input: FileChange, content: Buffer | null): Reply {
  const { db } = context;
  const repo = writeRepo(context, input);
  const { path, sha } = input;
  const branch = branchName(input.branch || repo.default_branch);
  const tip = tipOf(db, repo, branch);
  if (!tip && !isEmpty(db, repo)) throw notFound(`Branch ${branch} not found`);
  if (!tip) checkNewRef(db, repo, HEADS + branch);
  const objects = objectsOf(db, repo);
  const existing = tip ? entryAt(objects, objects.commit(tip).tree, path) : undefined;
  if (!existing && !content) throw notFound();
  if (existing?.mode === MODES.tree) throw refusal(422, `${path} is not a file`);
  // The MCP server's `delete_file` takes no SHA.
  const needsSha = existing && !(context.request.mcp && !content);
  if (needsSha && !sha) throw refusal(422, 'Invalid request.\n\n"sha" wasn\'t supplied.');
  if (existing && sha && sha !== existing.sha) throw refusal(409, `${path} does not match ${sha}`);

  const commit = commitFiles(context, repo, tip, { ...input, files: [[path, content]] });
  const verb = content ? (existing ? 'update' : 'create') : 'delete';
  moveUnlessProtected(context, repo, HEADS + branch, commit.sha, { status: 409, opening: `Could not ${verb} file: ` });
  const at = { repo, ref: branch, commit, objects };
  const written = findEntry(at, path);
  const body = {
    content: (written ? presentEntry(context, at, written) : null) as Schemas['file-commit']['content'],
    commit: presentGitCommit(context, repo, commit),
  } satisfies Schemas['file-commit'];
  return Reply.json(existing ? 200 : 201, body);
}

function decodeBase64(text: string): Buffer {
  if (!/^[A-Za-z0-9+/\r\n]*={0,2}[\r\n]*$/.test(text)) throw refusal(422, 'content is not valid Base64');
  return Buffer.from(text, 'base64');
}

/** A branch's name may hold slashes, so the first start of the path that names a commit is taken for it. */
function splitRefAndPath(find: (ref: string) => Commit | undefined, whole: string): { commit: Commit; path: string } {
  const names = whole.split('/');
  for (let count = 1; count < names.length; count += 1) {
    const commit = find(names.slice(0, count).join('/'));
    if (commit) return { commit, path: names.slice(count).join('/') };
  }
  throw notFound();
}

export const contentOperations: GitHubOperation[] = [
  operation({
    name: 'repos/get-content',
    summary: 'Get the contents of a file or directory',
    route: [`GET ${CONTENTS}/{path+}`, `GET ${CONTENTS}`],
    tool: 'get_file_contents',
    input: () =>
      repoInput({
        path: z.string().default('/'),
        ref: z.string().optional().describe('A branch, tag or commit. By default, the default branch'),
        sha: z.string().optional().describe('A commit, used instead of ref'),
      }),
    handle(input, context) {
      const { mcp } = context.request;
      const at = snapshotOf(context, readRepo(context, input), (mcp && input.sha) || input.ref);
      const entry = findEntry(at, tidyPath(input.path));
      const content = mcp && entry && isRegularFile(entry) ? at.objects.blob(entry.sha) : undefined;
      if (!content || isBinary(content)) return contentsReply(context, at, entry);
      // GitHub's MCP server gives the text itself, not Base64.
      return textReply(`successfully downloaded text file (SHA: ${entry?.sha})\n${content}`);
    },
  }),
  operation({
    name: 'repos/get-readme',
    summary: "Get a repository's README",
    route: 'GET /repos/{owner}/{repo}/readme',
    input: () => repoInput({ ref: z.string().optional() }),
    handle(input, context) {
      const at = snapshotOf(context, readRepo(context, input), input.ref);
      return contentsReply(context, at, findReadme(at));
    },
  }),
  operation({
    name: 'repos/get-readme-in-directory',
    summary: "Get a directory's README",
    route: 'GET /repos/{owner}/{repo}/readme/{dir+}',
    tool: 'minor',
    input: () => repoInput({ dir: z.string(), ref: z.string().optional() }),
    handle(input, context) {
      const at = snapshotOf(context, readRepo(context, input), input.ref);
      return contentsReply(context, at, findReadme(at, [tidyPath(input.dir)]));
    },
  }),
  operation({
    name: 'repos/create-or-update-file-contents',
    summary: 'Create or update one file. The content is plain text. To update a file, give its current blob SHA',
    route: `PUT ${CONTENTS}/{path+}`,
    tool: 'create_or_update_file',
    input: () => repoInput({ ...changeFields(), content: z.string() }),
    handle(input, context) {
      if (!context.request.mcp) return changeFile(context, input, decodeBase64(input.content));
      return changeFile(context, { ...input, path: input.path.replace(/^\//, '') }, Buffer.from(input.content));
    },
  }),
  operation({
    name: 'repos/delete-file',
    summary: 'Delete a file',
    route: `DELETE ${CONTENTS}/{path+}`,
    tool: 'delete_file',
    input: () => repoInput(changeFields()),
    handle: (input, context) => changeFile(context, input, null),
  }),
  operation({
    name: 'mcp/push-files',
    summary: 'Push several files in one commit. A branch that does not exist is made from the default branch',
    route: [],
    tool: 'push_files',
    input: () =>
      repoInput({
        branch: z.string(),
        message: z.string().min(1),
        files: z.array(z.object({ path: z.string(), content: z.string() })).min(1),
      }),
    handle(input, context) {
      const { db } = context;
      const repo = writeRepo(context, input);
      const name = HEADS + input.branch;
      if (isEmpty(db, repo)) {
        const first = commitFiles(context, repo, undefined, { message: 'Initial commit', files: [['README.md', '']] });
        createRef(context, repo, HEADS + repo.default_branch, first.sha);
      }
      if (!tipOf(db, repo, input.branch)) createRef(context, repo, name, found(tipOf(db, repo)));
      const files = input.files.map(({ path, content }) => [path, content] as const);
      const { sha } = commitFiles(context, repo, tipOf(db, repo, input.branch), { message: input.message, files });
      updateRef(context, repo, name, sha);
      return presentRef(context, repo, { name, sha });
    },
  }),
  operation({
    name: 'web/download-raw-file',
    summary: 'Download a file',
    route: ['GET /{owner}/{repo}/raw/{file+}', 'GET //raw.githubusercontent.com/{owner}/{repo}/{file+}'],
    tool: false,
    input: () => repoInput({ file: z.string() }),
    handle(input, context) {
      const repo = readRepo(context, input);
      const objects = objectsOf(context.db, repo);
      const { commit, path } = splitRefAndPath((ref) => findCommit(context.db, repo, ref), input.file);
      const entry = entryAt(objects, commit.tree, path);
      if (!entry || typeOfMode(entry.mode) !== 'blob') throw notFound();
      return rawReply(objects.blob(entry.sha));
    },
  }),
];
