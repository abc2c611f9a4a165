import { EMPTY_TREE, type ObjectStore } from './object-store.js';
import type { Commit } from './objects.js';
import { entryAt } from './trees.js';

type ParentsOf = (commit: Commit) => readonly string[];

const allParents: ParentsOf = (commit) => commit.parents;

/** The tips and every commit behind them. */
export function reachable(objects: ObjectStore, tips: Iterable<string>, parentsOf = allParents): Set<string> {
  const found = new Set(tips);
  // A set's loop also visits what is added during it.
  for (const sha of found) {
    for (const parent of parentsOf(objects.commit(sha))) found.add(parent);
  }
  return found;
}

/** A commit counts as its own ancestor. */
export function isAncestor(objects: ObjectStore, ancestor: string, descendant: string): boolean {
  const found = new Set([descendant]);
  for (const sha of found) {
    if (sha === ancestor) return true;
    for (const parent of objects.commit(sha).parents) found.add(parent);
  }
  return false;
}

/** Newest first, and never a parent before its child, whatever their dates say. */
export function log(objects: ObjectStore, tip: string, parentsOf = allParents): Commit[] {
  const children = new Map<string, number>();
  for (const sha of reachable(objects, [tip], parentsOf)) {
    for (const parent of parentsOf(objects.commit(sha))) children.set(parent, (children.get(parent) ?? 0) + 1);
  }
  const ordered: Commit[] = [];
  const ready = [objects.commit(tip)];
  for (let commit = ready.shift(); commit; commit = ready.shift()) {
    ordered.push(commit);
    for (const parent of parentsOf(commit)) {
      const waiting = (children.get(parent) ?? 0) - 1;
      children.set(parent, waiting);
      if (waiting === 0) ready.push(objects.commit(parent));
    }
    ready.sort((a, b) => b.committer.seconds - a.committer.seconds);
  }
  return ordered;
}

/** What `head` has and `base` lacks, oldest first. */
export function commitsBetween(objects: ObjectStore, base: string | null, head: string): Commit[] {
  if (base === null) return log(objects, head).reverse();
  const { parents } = objects.commit(head);
  if (parents.length === 1 && parents[0] === base) return [objects.commit(head)];
  const known = reachable(objects, [base]);
  if (known.has(head)) return [];
  return log(objects, head, (commit) => commit.parents.filter((parent) => !known.has(parent))).reverse();
}

/** The commits that changed a file or folder, as `git log -- path` simplifies them. */
export function logOfPath(objects: ObjectStore, tip: string, path: string): Commit[] {
  const versionIn = (sha: string): string | undefined => {
    const entry = entryAt(objects, objects.commit(sha).tree, path);
    return entry && entry.mode + entry.sha;
  };
  const unchangedFrom = (commit: Commit): string | undefined =>
    commit.parents.find((parent) => versionIn(parent) === versionIn(commit.sha));
  const followed: ParentsOf = (commit) => {
    const parent = unchangedFrom(commit);
    return parent ? [parent] : commit.parents;
  };
  return log(objects, tip, followed).filter((commit) =>
    commit.parents.length === 0 ? versionIn(commit.sha) : !unchangedFrom(commit),
  );
}

/** The best common ancestors, newest first. Unrelated histories have none; criss-crossed ones have several. */
export function mergeBases(objects: ObjectStore, ours: readonly string[], theirs: string): string[] {
  const known = reachable(objects, ours);
  const visited = reachable(objects, [theirs], (commit) => (known.has(commit.sha) ? [] : commit.parents));
  const common = [...visited].filter((sha) => known.has(sha));
  if (common.length < 2) return common;
  const behind = reachable(
    objects,
    common.flatMap((sha) => objects.commit(sha).parents),
  );
  const dateOf = (sha: string): number => objects.commit(sha).committer.seconds;
  return common.filter((sha) => !behind.has(sha)).sort((a, b) => dateOf(b) - dateOf(a));
}

/** With no commit, the empty tree. */
export function treeOf(objects: ObjectStore, commit: string | null | undefined): string {
  return commit ? objects.commit(commit).tree : EMPTY_TREE;
}
