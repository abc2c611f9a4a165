import { Reply } from '../../../world/exchange.js';
import { type Commit, type GitObject, type Signature, splitSigned } from '../../git/objects.js';
import { type FileDiff, formatDiff, formatHunks, formatPatches } from '../../git/patches.js';
import type { Ref } from '../../git/refs.js';
import { presentUserOrNull } from '../accounts/present.js';
import { nodeId, repoUrl, type Schemas, WEB } from '../api/wire.js';
import type { Acting, Context } from '../context.js';
import type { Repo } from '../repos/collections.js';
import { dateOf, loginBehind } from './authors.js';
import { commentsOnCommit, objectsOf } from './repository.js';

/** No account has a signing key, so a signature is never one that GitHub knows. */
export function verificationOf(object: GitObject): Schemas['verification'] {
  const { signature = null, payload = null } = splitSigned(object) ?? {};
  return { verified: false, reason: signature ? 'unknown_key' : 'unsigned', signature, payload, verified_at: null };
}

/** The custom media type that was asked for: `diff` for `application/vnd.github.v3.diff`. */
export function formatOf({ request }: Context): string | undefined {
  return /vnd\.github(?:\.\w+)?\.(diff|patch|sha|raw|html|object)\b/.exec(request.headers.accept ?? '')?.[1];
}

export function textReply(body: string | Buffer, type = 'text/plain'): Reply {
  return new Reply(200, body, { headers: { 'content-type': `${type}; charset=utf-8` } });
}

/** The `diff` or `patch` of some commits, when that is the format. */
export function changesReply(
  context: Context,
  repo: Repo,
  format: string | undefined,
  changes: { commits(): Commit[]; files(): FileDiff[] },
): Reply | undefined {
  if (format !== 'diff' && format !== 'patch') return undefined;
  const objects = objectsOf(context.db, repo);
  const text = format === 'diff' ? formatDiff(changes.files()) : formatPatches(objects, changes.commits());
  return textReply(text, `application/vnd.github.${format}`);
}

export function encodePath(path: string): string {
  return path.split('/').map(encodeURIComponent).join('/');
}

/** GitHub's Base64 has a line end after every 60 characters. */
export function base64Lines(content: Buffer): string {
  return content.toString('base64').replace(/.{1,60}/g, '$&\n');
}

export function presentSignature(signature: Signature): { name: string; email: string; date: string } {
  return { name: signature.name, email: signature.email, date: dateOf(signature) };
}

export function presentObject(acting: Acting, repo: Repo, sha: string): Schemas['git-ref']['object'] {
  const { type } = objectsOf(acting.db, repo).read(sha);
  return { sha, type, url: `${repoUrl(acting, repo.full_name)}/git/${type}s/${sha}` };
}

export function presentRef(acting: Acting, repo: Repo, { name, sha }: Ref): Schemas['git-ref'] {
  return {
    ref: name,
    node_id: nodeId('Ref', `${repo.id}:${name}`),
    url: `${repoUrl(acting, repo.full_name)}/git/${encodePath(name)}`,
    object: presentObject(acting, repo, sha),
  };
}

/** A commit as the git data endpoints show it. */
export function presentGitCommit(acting: Acting, repo: Repo, commit: Commit): Schemas['git-commit'] {
  const url = repoUrl(acting, repo.full_name);
  return {
    ...commitLinks(repo, `${url}/git`, commit.sha),
    node_id: nodeId('Commit', `${repo.id}:${commit.sha}`),
    author: presentSignature(commit.author),
    committer: presentSignature(commit.committer),
    message: commit.message.trimEnd(),
    tree: { sha: commit.tree, url: `${url}/git/trees/${commit.tree}` },
    parents: commit.parents.map((sha) => commitLinks(repo, `${url}/git`, sha)),
    verification: verificationOf(objectsOf(acting.db, repo).read(commit.sha)),
  };
}

export function presentCommit(acting: Acting, repo: Repo, commit: Commit): Schemas['commit'] {
  const url = repoUrl(acting, repo.full_name);
  const { sha, node_id, html_url: _, parents: __, ...inner } = presentGitCommit(acting, repo, commit);
  return {
    ...commitLinks(repo, url, sha),
    node_id,
    commit: { ...inner, comment_count: commentsOnCommit(acting.db, repo, sha).length },
    comments_url: `${url}/commits/${sha}/comments`,
    author: presentUserOrNull(acting, loginBehind(acting.db, commit.author)),
    committer: presentUserOrNull(acting, loginBehind(acting.db, commit.committer)),
    parents: commit.parents.map((parent) => commitLinks(repo, url, parent)),
  };
}

/** `ref` is the commit at which the file's links point. */
export function presentFileDiff(acting: Acting, repo: Repo, ref: string, file: FileDiff): Schemas['diff-entry'] {
  const { path, before, after, additions, deletions } = file;
  const encoded = encodeURIComponent(path);
  return {
    sha: (after ?? before)?.sha ?? null,
    filename: path,
    status: statusOf(file),
    additions,
    deletions,
    changes: additions + deletions,
    blob_url: `${WEB}/${repo.full_name}/blob/${ref}/${encoded}`,
    raw_url: downloadUrl(acting, repo, ref, path),
    contents_url: `${repoUrl(acting, repo.full_name)}/contents/${encoded}?ref=${ref}`,
    patch: formatHunks(file) || undefined,
    previous_filename: file.similarity ? before?.path : undefined,
  };
}

/** On loopback there is one origin, so github.com's own path for raw files is used. */
export function downloadUrl({ request }: Acting, repo: Repo, ref: string, path: string): string {
  const file = encodePath(`${ref}/${path}`);
  if (request.origin.endsWith('github.com')) return `https://raw.githubusercontent.com/${repo.full_name}/${file}`;
  return `${request.origin}/${repo.full_name}/raw/${file}`;
}

function statusOf({ before, after, similarity }: FileDiff): Schemas['diff-entry']['status'] {
  if (!before) return 'added';
  if (!after) return 'removed';
  if (similarity) return 'renamed';
  return before.sha === after.sha ? 'changed' : 'modified';
}

function commitLinks(repo: Repo, base: string, sha: string): { sha: string; url: string; html_url: string } {
  return { sha, url: `${base}/commits/${sha}`, html_url: `${WEB}/${repo.full_name}/commit/${sha}` };
}
