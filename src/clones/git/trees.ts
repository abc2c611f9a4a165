import { EMPTY_TREE, type ObjectStore } from './object-store.js';
import { type Leaf, MODES, type TreeEntry } from './objects.js';

export interface PathEntry extends Leaf {
  path: string;
}

/** What to put at a path. Null removes what is there. */
export type TreeEdit = readonly [path: string, leaf: Leaf | null];

/** A path was wanted both as a file and as a folder. */
export class PathClash extends Error {
  constructor(readonly path: string) {
    super(`${path} would be both a file and a folder`);
  }
}

/** Whether git would check this path out. */
export function isValidPath(path: string): boolean {
  return path.split('/').every((name) => !/^(\.{0,2}|\.git)$/i.test(name) && !name.includes('\0'));
}

export function joinPath(folder: string, name: string): string {
  return folder === '' ? name : `${folder}/${name}`;
}

export function baseName(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

/** The empty path gives the tree itself. */
export function entryAt(objects: ObjectStore, tree: string, path: string): Leaf | undefined {
  let entry: Leaf | undefined = { mode: MODES.tree, sha: tree };
  for (const name of path === '' ? [] : path.split('/')) {
    if (entry?.mode !== MODES.tree) return undefined;
    entry = objects.tree(entry.sha).find((candidate) => candidate.name === name);
  }
  return entry;
}

/** Everything under a tree, each folder before what it holds. */
export function* walkTree(objects: ObjectStore, tree: string, folder = ''): Generator<PathEntry> {
  for (const { name, mode, sha } of objects.tree(tree)) {
    const path = joinPath(folder, name);
    yield { path, mode, sha };
    if (mode === MODES.tree) yield* walkTree(objects, sha, path);
  }
}

/** Writes the tree that results from the edits. Folders left empty vanish. Throws `PathClash`. */
export function editTree(objects: ObjectStore, tree: string, edits: Iterable<TreeEdit>, folder = ''): string {
  const entries = new Map<string, TreeEntry>(objects.tree(tree).map((entry) => [entry.name, entry]));
  const here = new Map<string, Leaf | null>();
  const below = new Map<string, TreeEdit[]>();
  for (const [path, leaf] of edits) {
    const slash = path.indexOf('/');
    if (slash < 0) {
      here.set(path, leaf);
      continue;
    }
    const name = path.slice(0, slash);
    if (!below.has(name)) below.set(name, []);
    below.get(name)?.push([path.slice(slash + 1), leaf]);
  }
  // Files are placed last, so that one may take the name of a folder that these same edits empty.
  for (const [name, leaf] of here) {
    if (leaf === null) entries.delete(name);
    else if (leaf.mode === MODES.tree) entries.set(name, { name, mode: leaf.mode, sha: leaf.sha });
  }
  for (const [name, inner] of below) {
    const existing = entries.get(name);
    if (existing && existing.mode !== MODES.tree) throw new PathClash(joinPath(folder, name));
    const sha = editTree(objects, existing?.sha ?? EMPTY_TREE, inner, joinPath(folder, name));
    if (sha === EMPTY_TREE) entries.delete(name);
    else entries.set(name, { name, mode: MODES.tree, sha });
  }
  for (const [name, leaf] of here) {
    if (leaf === null || leaf.mode === MODES.tree) continue;
    if (entries.get(name)?.mode === MODES.tree) throw new PathClash(joinPath(folder, name));
    entries.set(name, { name, mode: leaf.mode, sha: leaf.sha });
  }
  return objects.writeTree([...entries.values()]);
}
