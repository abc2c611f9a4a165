import { createHash } from 'node:crypto';

export type ObjectType = 'commit' | 'tree' | 'blob' | 'tag';

export interface GitObject {
  sha: string;
  type: ObjectType;
  body: Buffer;
}

/** Who did something, and when. */
export interface Signature {
  name: string;
  email: string;
  seconds: number;
  /** `+0000` */
  zone: string;
}

export interface Commit {
  sha: string;
  tree: string;
  parents: string[];
  author: Signature;
  committer: Signature;
  message: string;
}

export interface Tag {
  sha: string;
  object: string;
  type: ObjectType;
  name: string;
  tagger: Signature;
  message: string;
}

export interface Leaf {
  /** One of `MODES`. */
  mode: string;
  sha: string;
}

export interface TreeEntry extends Leaf {
  name: string;
}

export const MODES = { file: '100644', executable: '100755', tree: '040000', symlink: '120000', submodule: '160000' };

/** What git writes for a ref that does not exist. */
export const ZERO_SHA = '0'.repeat(40);

const SHA_BYTES = 20;
const BYTES_SEARCHED_FOR_NUL = 8000;

/** Data that git itself would reject: a corrupt object, pack or request. */
export class MalformedGitData extends Error {}

export function hashObject(type: ObjectType, body: Buffer): string {
  return createHash('sha1').update(`${type} ${body.length}\0`).update(body).digest('hex');
}

export function isSha(text: string): boolean {
  return /^[0-9a-f]{40}$/.test(text);
}

/** Git's own test. */
export function isBinary(content: Buffer): boolean {
  return content.subarray(0, BYTES_SEARCHED_FOR_NUL).includes(0);
}

export function typeOfMode(mode: string): 'tree' | 'commit' | 'blob' {
  if (mode === MODES.tree) return 'tree';
  return mode === MODES.submodule ? 'commit' : 'blob';
}

export function isRegularFile({ mode }: Leaf): boolean {
  return mode.startsWith('100');
}

export function subjectOf({ message }: { message: string }): string {
  return message.trimStart().split('\n', 1)[0] ?? '';
}

/** A message without its first line. */
export function bodyOf({ message }: { message: string }): string {
  return message.trimStart().replace(/^.*/, '').trim();
}

export function encodeTree(entries: readonly TreeEntry[]): Buffer {
  // Git sorts by bytes, and as if each folder's name ended in a slash.
  const keyed = entries.map((entry) => ({
    entry,
    key: Buffer.from(entry.mode === MODES.tree ? `${entry.name}/` : entry.name),
  }));
  keyed.sort((a, b) => Buffer.compare(a.key, b.key));
  return Buffer.concat(
    keyed.flatMap(({ entry }) => [
      Buffer.from(`${entry.mode.replace(/^0/, '')} ${entry.name}\0`),
      Buffer.from(entry.sha, 'hex'),
    ]),
  );
}

export function parseTree({ body, sha }: GitObject): TreeEntry[] {
  const entries: TreeEntry[] = [];
  for (let start = 0; start < body.length; ) {
    const space = body.indexOf(' ', start);
    const nul = body.indexOf(0, start);
    const end = nul + 1 + SHA_BYTES;
    if (space < 0 || nul < space || end > body.length) throw new MalformedGitData(`bad tree ${sha}`);
    entries.push({
      mode: body.toString('latin1', start, space).padStart(6, '0'),
      name: body.toString('utf8', space + 1, nul),
      sha: body.toString('hex', nul + 1, end),
    });
    start = end;
  }
  return entries;
}

export function encodeCommit({ tree, parents, author, committer, message }: Omit<Commit, 'sha'>): Buffer {
  const headers = [
    `tree ${tree}`,
    ...parents.map((parent) => `parent ${parent}`),
    `author ${encodeSignature(author)}`,
    `committer ${encodeSignature(committer)}`,
  ];
  return Buffer.from(`${headers.join('\n')}\n\n${message}`);
}

export function parseCommit(object: GitObject): Commit {
  const { values, message } = splitHeaders(object);
  const [tree = ''] = values('tree');
  const parents = values('parent');
  if (![tree, ...parents].every(isSha)) throw new MalformedGitData(`bad commit ${object.sha}`);
  const author = parseSignature(values('author')[0]);
  return { sha: object.sha, tree, parents, author, committer: parseSignature(values('committer')[0]), message };
}

export function encodeTag({ object, type, name, tagger, message }: Omit<Tag, 'sha'>): Buffer {
  return Buffer.from(`object ${object}\ntype ${type}\ntag ${name}\ntagger ${encodeSignature(tagger)}\n\n${message}`);
}

export function parseTag(tag: GitObject): Tag {
  const { values, message } = splitHeaders(tag);
  const [object = ''] = values('object');
  const [name = ''] = values('tag');
  if (!isSha(object)) throw new MalformedGitData(`bad tag ${tag.sha}`);
  const type = values('type')[0] as ObjectType;
  return { sha: tag.sha, object, type, name, tagger: parseSignature(values('tagger')[0]), message };
}

/** A commit's signature is a header of several lines, and a tag's ends its message. The rest is what was signed. */
export function splitSigned({ type, body }: GitObject): { signature: string; payload: string } | undefined {
  if (!body.includes('-----BEGIN ')) return undefined;
  const text = body.toString();
  if (type === 'tag') {
    const start = text.search(/^-----BEGIN (PGP SIGNATURE|SSH SIGNATURE|SIGNED MESSAGE)-----$/m);
    return start < 0 ? undefined : { signature: text.slice(start), payload: text.slice(0, start) };
  }
  const [header, value] = /^gpgsig (.*\n(?: .*\n)*)/m.exec(text.slice(0, text.indexOf('\n\n') + 1)) ?? [];
  if (!header || !value) return undefined;
  return { signature: value.replace(/^ /gm, '').trimEnd(), payload: text.replace(header, '') };
}

function splitHeaders({ body }: GitObject): { values(name: string): string[]; message: string } {
  const text = body.toString();
  const blank = text.indexOf('\n\n');
  const lines = (blank < 0 ? text : text.slice(0, blank)).split('\n');
  return {
    values: (name) => lines.filter((line) => line.startsWith(`${name} `)).map((line) => line.slice(name.length + 1)),
    message: blank < 0 ? '' : text.slice(blank + 2),
  };
}

function encodeSignature({ name, email, seconds, zone }: Signature): string {
  // Git drops these too. Left in, they would end the field or start another header.
  const clean = (text: string): string => text.replace(/[<>\n\0]/g, '').trim();
  return `${clean(name)} <${clean(email)}> ${seconds} ${zone}`;
}

function parseSignature(line = ''): Signature {
  const [, name = '', email = '', seconds = '0', zone = '+0000'] =
    /^([^<]*)<([^>]*)> (\d{1,12}) ([+-]\d{4})/.exec(line) ?? [];
  return { name: name.trim(), email, seconds: Number(seconds), zone };
}
