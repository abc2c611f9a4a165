import * as z from 'zod';
import { Reply } from '../../../world/exchange.js';
import { integer } from '../../../world/parameters.js';
import { MODES, typeOfMode } from '../../git/objects.js';
import { walkTree } from '../../git/trees.js';
import { found, notFound } from '../api/errors.js';
import { repoInput } from '../api/inputs.js';
import { digestOf } from '../api/json-cache.js';
import { redirect } from '../api/wire.js';
import { type GitHubOperation, operation } from '../context.js';
import { readRepo } from '../repos/access.js';
import { type Snapshot, snapshotOf } from './contents.js';

const FORMATS = ['tar.gz', 'zip'] as const;
type Format = (typeof FORMATS)[number];

/** A zip can hold no earlier time than 1980, in any zone. */
const EARLIEST_ZIP_TIME = Date.UTC(1980, 0, 2);
const MADE_ON_UNIX = 3;

interface Member {
  /** A folder's ends in a slash. */
  name: string;
  /** As a Unix file has it, with the kind of file in the high bits. */
  mode: number;
  bytes: Buffer;
}

/** A submodule is an empty folder, as in `git archive`. */
function membersOf({ objects, commit }: Snapshot, root: string): Member[] {
  const folder = (name: string): Member => ({ name: `${name}/`, mode: 0o40755, bytes: Buffer.alloc(0) });
  const members = Array.from(walkTree(objects, commit.tree), ({ path, mode, sha }) => {
    const name = `${root}/${path}`;
    if (typeOfMode(mode) !== 'blob') return folder(name);
    return { name, mode: mode === MODES.symlink ? 0o120777 : Number.parseInt(mode, 8), bytes: objects.blob(sha) };
  });
  return [folder(root), ...members];
}

async function tarball(members: Member[], mtime: Date): Promise<Uint8Array> {
  const [{ packTar }, { gzipSync }] = await Promise.all([import('modern-tar'), import('node:zlib')]);
  const entries = members.map(({ name, mode, bytes }) => {
    const header = { name, mode: mode & 0o777, mtime, size: 0 };
    if (name.endsWith('/')) return { header: { ...header, type: 'directory' as const } };
    if (mode === 0o120777) return { header: { ...header, type: 'symlink' as const, linkname: bytes.toString() } };
    return { header: { ...header, size: bytes.length }, body: bytes };
  });
  return gzipSync(await packTar(entries));
}

async function zipball(members: Member[], mtime: Date): Promise<Uint8Array> {
  const { zipSync } = await import('fflate');
  const files = members.map(({ name, mode, bytes }) => [name, [bytes, { os: MADE_ON_UNIX, attrs: mode << 16 }]]);
  return zipSync(Object.fromEntries(files), { mtime: Math.max(mtime.getTime(), EARLIEST_ZIP_TIME) });
}

async function archiveReply(at: Snapshot, root: string, format: Format): Promise<Reply> {
  const pack = format === 'zip' ? zipball : tarball;
  const bytes = await pack(membersOf(at, root), new Date(at.commit.committer.seconds * 1000));
  const headers = {
    'content-type': format === 'zip' ? 'application/zip' : 'application/x-gzip',
    'content-disposition': `attachment; filename=${encodeURIComponent(root)}.${format}`,
  };
  return new Reply(200, Buffer.from(bytes), { headers });
}

/** Clients follow the redirect without their token, so the address itself is the permission. */
function signatureFor({ repo, commit }: Snapshot): string {
  return digestOf(`${repo.id} ${commit.sha}`);
}

function download(kind: 'tarball' | 'zipball', format: Format): GitHubOperation {
  return operation({
    name: `repos/download-${kind}-archive`,
    summary: `Redirect to a ${format} of the files at a branch, tag or commit`,
    route: [`GET /repos/{owner}/{repo}/${kind}/{ref+}`, `GET /repos/{owner}/{repo}/${kind}`],
    tool: false,
    input: () => repoInput({ ref: z.string().optional() }),
    handle(input, context) {
      const at = snapshotOf(context, readRepo(context, input), input.ref);
      return redirect(
        `${context.request.origin}/_archives/${signatureFor(at)}/${at.repo.id}/${at.commit.sha}/${format}`,
      );
    },
  });
}

export const archiveOperations: GitHubOperation[] = [
  download('tarball', 'tar.gz'),
  download('zipball', 'zip'),
  operation({
    name: 'repos/read-archive',
    summary: 'The address that an archive redirects to',
    route: 'GET /_archives/{signature}/{repo_id}/{sha}/{format}',
    tool: false,
    input: () => z.object({ signature: z.string(), repo_id: integer(), sha: z.string(), format: z.enum(FORMATS) }),
    handle({ signature, repo_id, sha, format }, context) {
      const at = snapshotOf(context, found(context.db.repos.get(repo_id)), sha);
      if (signature !== signatureFor(at)) throw notFound();
      return archiveReply(at, `${at.repo.owner}-${at.repo.name}-${at.commit.sha.slice(0, 7)}`, format);
    },
  }),
  operation({
    name: 'web/download-archive',
    summary: 'Download the files at a branch, tag or commit',
    route: 'GET /{owner}/{repo}/archive/{file+}',
    tool: false,
    input: () => repoInput({ file: z.string() }),
    handle(input, context) {
      const format = found(FORMATS.find((ending) => input.file.endsWith(`.${ending}`)));
      const at = snapshotOf(context, readRepo(context, input), input.file.slice(0, -format.length - 1));
      // GitHub names the folder `app-1.0` for the tag `v1.0`.
      const version = at.ref.replace(/^refs\/(heads|tags)\//, '').replace(/^v(?=\d)/, '');
      return archiveReply(at, `${at.repo.name}-${version.replaceAll('/', '-')}`, format);
    },
  }),
];
