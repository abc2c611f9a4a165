import { posix } from 'node:path';
import { Gap, Reply } from '../../../world/exchange.js';
import type { ObjectStore } from '../../git/object-store.js';
import { type Commit, isBinary, isRegularFile, MODES } from '../../git/objects.js';
import { baseName, entryAt, joinPath, type PathEntry } from '../../git/trees.js';
import { found, notFound } from '../api/errors.js';
import { repoUrl, type Schemas, WEB } from '../api/wire.js';
import type { Acting, Context } from '../context.js';
import type { Repo } from '../repos/collections.js';
import { base64Lines, downloadUrl, encodePath, formatOf, textReply } from './present.js';
import { findCommit, isEmpty, objectsOf } from './repository.js';

const LARGEST_INLINE_FILE = 1024 * 1024;
const MOST_ENTRIES = 1000;
const ENTRY_TYPES: Record<string, 'dir' | 'symlink'> = { [MODES.tree]: 'dir', [MODES.symlink]: 'symlink' };

/** A repository at one commit, and the name that the caller gave for it. */
export interface Snapshot {
  repo: Repo;
  ref: string;
  commit: Commit;
  objects: ObjectStore;
}

export function snapshotOf({ db }: Acting, repo: Repo, given?: string): Snapshot {
  if (isEmpty(db, repo)) throw notFound('This repository is empty.');
  const commit = findCommit(db, repo, given || undefined);
  if (!commit) throw notFound(`No commit found for the ref ${given}`);
  return { repo, ref: given || repo.default_branch, commit, objects: objectsOf(db, repo) };
}

export function findEntry({ objects, commit }: Snapshot, path: string): PathEntry | undefined {
  const leaf = entryAt(objects, commit.tree, path);
  return leaf && { path, mode: leaf.mode, sha: leaf.sha };
}

/** Most clients drop `./` as they build the URL, so it is dropped here for the rest, and for MCP tools. */
export function tidyPath(path: string): string {
  return path
    .split('/')
    .filter((name) => name !== '' && name !== '.')
    .join('/');
}

/** A file, folder, link or submodule in the format that was asked for. */
export function contentsReply(context: Context, at: Snapshot, named: PathEntry | undefined): Reply {
  const entry = followLink(at, found(named));
  const format = formatOf(context);
  const shown = presentEntry(context, at, entry);
  if (entry.mode === MODES.tree) {
    const entries = childrenOf(at, entry.path)
      .slice(0, MOST_ENTRIES)
      .map((child) => presentEntry(context, at, child));
    return Reply.json(200, format === 'object' ? { ...shown, entries } : entries);
  }
  if (entry.mode === MODES.submodule) {
    return Reply.json(200, { ...shown, type: 'submodule', submodule_git_url: submoduleUrl(at, entry.path) });
  }
  if (format === 'html') throw new Gap('files rendered as HTML');
  const content = at.objects.blob(entry.sha);
  if (format === 'raw') return rawReply(content, 'application/vnd.github.raw');
  if (entry.mode === MODES.symlink) return Reply.json(200, { ...shown, target: content.toString() });
  const isInline = content.length <= LARGEST_INLINE_FILE;
  const body = { content: isInline ? base64Lines(content) : '', encoding: isInline ? 'base64' : 'none' };
  return Reply.json(200, { ...shown, ...body });
}

export function rawReply(content: Buffer, type?: string): Reply {
  if (!isBinary(content)) return textReply(content, type);
  return new Reply(200, content, { headers: { 'content-type': 'application/octet-stream' } });
}

export function findReadme(at: Snapshot, folders = ['.github', '', 'docs']): PathEntry | undefined {
  for (const folder of folders) {
    const readmes = childrenOf(at, folder).filter(
      ({ path, mode }) => mode !== MODES.tree && /^readme(\.\w+)?$/i.test(baseName(path)),
    );
    const readme = readmes.find(({ path }) => /\.md$/i.test(path)) ?? readmes[0];
    if (readme) return readme;
  }
  return undefined;
}

/** A submodule is listed as a file, as GitHub lists it. */
export function presentEntry(acting: Acting, at: Snapshot, entry: PathEntry): Schemas['content-directory'][number] {
  const { repo, ref, objects } = at;
  const { path, mode, sha } = entry;
  const api = repoUrl(acting, repo.full_name);
  const kind = mode === MODES.tree ? 'tree' : 'blob';
  const isBlob = mode !== MODES.tree && mode !== MODES.submodule;
  const links = {
    self: `${api}/contents/${encodePath(path)}?ref=${encodeURIComponent(ref)}`,
    git: mode === MODES.submodule ? null : `${api}/git/${kind}s/${sha}`,
    html: mode === MODES.submodule ? null : `${WEB}/${repo.full_name}/${kind}/${encodePath(`${ref}/${path}`)}`,
  };
  return {
    name: baseName(path),
    path,
    sha,
    size: isBlob ? objects.blob(sha).length : 0,
    url: links.self,
    html_url: links.html,
    git_url: links.git,
    download_url: isBlob ? downloadUrl(acting, repo, ref, path) : null,
    type: ENTRY_TYPES[mode] ?? 'file',
    _links: links,
  };
}

export function childrenOf(at: Snapshot, folder: string): PathEntry[] {
  const entry = findEntry(at, folder);
  if (entry?.mode !== MODES.tree) return [];
  return at.objects.tree(entry.sha).map(({ name, mode, sha }) => ({ path: joinPath(folder, name), mode, sha }));
}

/** A link to a plain file of the repository stands for that file. */
function followLink(at: Snapshot, entry: PathEntry): PathEntry {
  if (entry.mode !== MODES.symlink) return entry;
  const link = at.objects.blob(entry.sha).toString();
  const target = link.startsWith('/') ? undefined : findEntry(at, posix.join(posix.dirname(entry.path), link));
  return target && isRegularFile(target) ? target : entry;
}

function submoduleUrl(at: Snapshot, path: string): string | null {
  const file = findEntry(at, '.gitmodules');
  const sections = file && isRegularFile(file) ? at.objects.blob(file.sha).toString().split('[submodule') : [];
  const section = sections.find((text) => /^\s*path\s*=\s*(.+)$/m.exec(text)?.[1]?.trim() === path);
  return /^\s*url\s*=\s*(\S+)/m.exec(section ?? '')?.[1] ?? null;
}
