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

/** Commits never change, so neither do these. */
const generations = new WeakMap<Commit, number>();

/** The length of the longest line of ancestors. Unlike its date, it is always above each parent's. */
function generationOf(objects: ObjectStore, commit: Commit): number {
  const stack = [commit];
  for (let top = stack.at(-1); top && !generations.has(commit); top = stack.at(-1)) {
    const parents = top.parents.map((sha) => objects.commit(sha));
    const unknown = parents.find((parent) => !generations.has(parent));
    if (unknown) {
      stack.push(unknown);
      continue;
    }
    generations.set(top, 1 + Math.max(0, ...parents.map((parent) => generations.get(parent) ?? 0)));
    stack.pop();
  }
  return generations.get(commit) ?? 0;
}

/** The commits behind `tip` that are behind none of `others`. It walks only as far back as the histories differ. */
function onlyBehind(objects: ObjectStore, tip: string, others: readonly string[]): Set<string> {
  const [only, shared] = [new Set<string>(), new Set(others)];
  const waiting = new Map<string, number>();
  const add = (sha: string): unknown => waiting.set(sha, generationOf(objects, objects.commit(sha)));
  for (const sha of [tip, ...others]) add(sha);
  while ([...waiting.keys()].some((sha) => !shared.has(sha))) {
    const [sha] = [...waiting].reduce((highest, entry) => (entry[1] > highest[1] ? entry : highest));
    waiting.delete(sha);
    if (!shared.has(sha)) only.add(sha);
    for (const parent of objects.commit(sha).parents) {
      if (shared.has(sha)) shared.add(parent);
      add(parent);
    }
  }
  return only;
}

/** A commit counts as its own ancestor. */
export function isAncestor(objects: ObjectStore, ancestor: string, descendant: string): boolean {
  return onlyBehind(objects, ancestor, [descendant]).size === 0;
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
  const only = onlyBehind(objects, head, base === null ? [] : [base]);
  if (only.size === 0) return [];
  return log(objects, head, (commit) => commit.parents.filter((parent) => only.has(parent))).reverse();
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
  const only = onlyBehind(objects, theirs, ours);
  const met = new Set([theirs, ...[...only].flatMap((sha) => objects.commit(sha).parents)]);
  const common = [...met].filter((sha) => !only.has(sha));
  const isBest = (sha: string): boolean => common.every((other) => other === sha || !isAncestor(objects, sha, other));
  const dateOf = (sha: string): number => objects.commit(sha).committer.seconds;
  return common.filter(isBest).sort((a, b) => dateOf(b) - dateOf(a));
}

/** With no commit, the empty tree. */
export function treeOf(objects: ObjectStore, commit: string | null | undefined): string {
  return commit ? objects.commit(commit).tree : EMPTY_TREE;
}
