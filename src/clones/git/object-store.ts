import * as z from 'zod';
import { defineCollection } from '../../world/define-clone.js';
import type { Table } from '../../world/store/table.js';
import {
  type Commit,
  encodeCommit,
  encodeTag,
  encodeTree,
  type GitObject,
  hashObject,
  MalformedGitData,
  type ObjectType,
  parseCommit,
  parseTag,
  parseTree,
  type Tag,
  type TreeEntry,
} from './objects.js';

const SHORTEST_ABBREVIATION = 4;

export interface StoredObject extends GitObject {
  /** Which repository holds it. A repository and its forks share one number. */
  store: number;
}

export const gitObjects = defineCollection({
  schema: z.custom<StoredObject>(),
  key: ['store', 'sha'],
  label: '{type} {sha}',
  role: 'private',
  indexes: { abbreviation: { by: ({ sha }: StoredObject) => sha.slice(0, SHORTEST_ABBREVIATION) } },
});

export const EMPTY_TREE = '4b825dc642cb6eb9a060e54bf8d69288fbee4904';

/** Objects never change, so a seed's are parsed once for all its trials. */
const parsedObjects = new WeakMap<GitObject, unknown>();

/** The objects of one repository. Reading one that is missing or of another type throws `MalformedGitData`. */
export class ObjectStore {
  constructor(
    private readonly table: Table<StoredObject, 'abbreviation'>,
    private readonly store: number,
  ) {}

  find(sha: string): GitObject | undefined {
    const found = this.table.get(this.store, sha);
    // Git has the empty tree in every repository, stored or not.
    return found ?? (sha === EMPTY_TREE ? { sha, type: 'tree', body: Buffer.alloc(0) } : undefined);
  }

  typeOf(sha: string): ObjectType | undefined {
    return this.find(sha)?.type;
  }

  /** The full name of the only object whose name starts so. */
  expand(abbreviation: string): string | undefined {
    if (!/^[0-9a-f]{4,40}$/i.test(abbreviation)) return undefined;
    const start = abbreviation.toLowerCase();
    if (start.length === 40) return this.find(start)?.sha;
    const matches = this.table
      .by('abbreviation', start.slice(0, SHORTEST_ABBREVIATION))
      .filter(({ store, sha }) => store === this.store && sha.startsWith(start));
    return matches.length === 1 ? matches[0]?.sha : undefined;
  }

  read(sha: string, type?: ObjectType): GitObject {
    const object = this.find(sha);
    if (!object || (type && object.type !== type)) throw new MalformedGitData(`missing ${type ?? 'object'} ${sha}`);
    return object;
  }

  blob(sha: string): Buffer {
    return this.read(sha, 'blob').body;
  }

  tree(sha: string): readonly TreeEntry[] {
    return parsed(this.read(sha, 'tree'), parseTree);
  }

  commit(sha: string): Commit {
    return parsed(this.read(sha, 'commit'), parseCommit);
  }

  tag(sha: string): Tag {
    return parsed(this.read(sha, 'tag'), parseTag);
  }

  /** Follows annotated tags to what they finally name. */
  peel(sha: string): string {
    let target = sha;
    while (this.typeOf(target) === 'tag') target = this.tag(target).object;
    return target;
  }

  write(type: ObjectType, body: Buffer): string {
    const sha = hashObject(type, body);
    if (!this.table.get(this.store, sha)) this.table.put({ store: this.store, sha, type, body });
    return sha;
  }

  writeBlob(content: Buffer | string): string {
    return this.write('blob', typeof content === 'string' ? Buffer.from(content) : content);
  }

  writeTree(entries: readonly TreeEntry[]): string {
    return this.write('tree', encodeTree(entries));
  }

  writeCommit(commit: Omit<Commit, 'sha'>): Commit {
    return this.commit(this.write('commit', encodeCommit(commit)));
  }

  writeTag(tag: Omit<Tag, 'sha'>): Tag {
    return this.tag(this.write('tag', encodeTag(tag)));
  }
}

function parsed<Value>(object: GitObject, parse: (object: GitObject) => Value): Value {
  if (!parsedObjects.has(object)) parsedObjects.set(object, parse(object));
  return parsedObjects.get(object) as Value;
}
