import { diff3Merge } from 'node-diff3';
import { type Change, changedFiles, findRenames, isSameLeaf } from './changes.js';
import { commitsBetween, mergeBases, treeOf } from './history.js';
import { EMPTY_TREE, type ObjectStore } from './object-store.js';
import { type Commit, isBinary, isRegularFile, type Leaf, MODES, type Signature } from './objects.js';
import { editTree, entryAt, PathClash, type PathEntry } from './trees.js';

const EMPTY_BLOB = 'e69de29bb2d1d6434b8b29ae775ad8c2e48c5391';

export interface MergedTree {
  /** With conflicts, it holds markers, and serves only as the base of another merge. */
  tree: string;
  conflicts: string[];
}

/** Merges two commits' trees. Gives undefined when their histories are unrelated. */
export function mergeCommits(objects: ObjectStore, ours: string, theirs: string): MergedTree | undefined {
  const bases = mergeBases(objects, [ours], theirs);
  if (bases.length === 0) return undefined;
  return mergeTrees(objects, baseTree(objects, bases), treeOf(objects, ours), treeOf(objects, theirs));
}

/** Copies the commits that only `head` has on top of `onto`. Gives the new tip, or undefined on a conflict. */
export function rebase(objects: ObjectStore, onto: string, head: string, committer: Signature): Commit | undefined {
  let tip = objects.commit(onto);
  for (const commit of commitsBetween(objects, onto, head)) {
    if (commit.parents.length > 1) continue;
    const { tree, conflicts } = mergeTrees(objects, treeOf(objects, commit.parents[0]), tip.tree, commit.tree);
    if (conflicts.length > 0) return undefined;
    if (tree !== tip.tree) tip = objects.writeCommit({ ...commit, tree, parents: [tip.sha], committer });
  }
  return tip;
}

/** A three-way merge that follows renamed files. */
export function mergeTrees(objects: ObjectStore, base: string, ours: string, theirs: string): MergedTree {
  if (base === ours || ours === theirs) return { tree: theirs, conflicts: [] };
  if (base === theirs) return { tree: ours, conflicts: [] };
  // One empty file is like any other, so git does not take it for a renamed one when merging.
  const changesTo = (tree: string): Change[] =>
    findRenames(objects, changedFiles(objects, base, tree), (leaf) => leaf.sha !== EMPTY_BLOB);
  const merge = new TreeMerge(objects, ours, changesTo(ours));
  for (const change of changesTo(theirs)) merge.take(change);
  return merge.finish();
}

/** Several merge bases are merged into one, as git's own strategy does. */
function baseTree(objects: ObjectStore, bases: readonly string[]): string {
  let tree = EMPTY_TREE;
  for (const [index, base] of bases.entries()) {
    const older = baseTree(objects, mergeBases(objects, bases.slice(0, index), base));
    tree = mergeTrees(objects, older, tree, treeOf(objects, base)).tree;
  }
  return tree;
}

/** Applies their changes to our tree. */
class TreeMerge {
  private readonly edits = new Map<string, Leaf | null>();
  private readonly conflicts = new Set<string>();
  /** By the file's path in the base. */
  private readonly ourChanges: Map<string | undefined, Change>;

  constructor(
    private readonly objects: ObjectStore,
    private readonly ours: string,
    ourChanges: readonly Change[],
  ) {
    this.ourChanges = new Map(ourChanges.map((change) => [change.before?.path, change]));
  }

  take({ before: base, after: theirs, path }: Change): void {
    if (!base) {
      if (theirs) this.add(path, theirs);
      return;
    }
    const ourChange = this.ourChanges.get(base.path);
    const ours = ourChange ? ourChange.after : base;
    if (ours && theirs) this.combine(base, ours, theirs);
    else if (!ourChange) this.edits.set(path, null);
    // One side deleted a file that the other changed or renamed.
    else if (ours || theirs) this.conflicts.add(path);
  }

  finish(): MergedTree {
    try {
      return { tree: editTree(this.objects, this.ours, this.edits), conflicts: [...this.conflicts] };
    } catch (error) {
      if (!(error instanceof PathClash)) throw error;
      return { tree: this.ours, conflicts: [...this.conflicts, error.path] };
    }
  }

  private combine(base: PathEntry, ours: PathEntry, theirs: PathEntry): void {
    const path = pick(base.path, ours.path, theirs.path);
    if (path === undefined) {
      this.conflicts.add(base.path);
      return;
    }
    const merged = this.mergeFile(path, base, ours, theirs);
    if (path === ours.path) {
      this.edits.set(path, merged);
      return;
    }
    this.edits.set(ours.path, null);
    this.add(path, merged);
  }

  private add(path: string, theirs: Leaf): void {
    const ours = entryAt(this.objects, this.ours, path);
    if (!ours || ours.mode === MODES.tree) this.edits.set(path, theirs);
    else if (!isSameLeaf(ours, theirs)) this.edits.set(path, this.mergeFile(path, undefined, ours, theirs));
  }

  private mergeFile(path: string, base: Leaf | undefined, ours: Leaf, theirs: Leaf): Leaf {
    const mode = pick(base?.mode, ours.mode, theirs.mode);
    const isSameKind = isRegularFile(ours) === isRegularFile(theirs);
    if (mode === undefined || !(isSameKind || isSameLeaf(base, ours) || isSameLeaf(base, theirs))) {
      this.conflicts.add(path);
    }
    const sha = pick(base?.sha, ours.sha, theirs.sha) ?? this.mergeContents(path, [ours, base, theirs]);
    return { mode: mode ?? ours.mode, sha: sha ?? ours.sha };
  }

  private mergeContents(path: string, sides: (Leaf | undefined)[]): string | undefined {
    const isText = (leaf: Leaf): boolean => isRegularFile(leaf) && !isBinary(this.objects.blob(leaf.sha));
    if (!sides.every((leaf) => !leaf || isText(leaf))) {
      this.conflicts.add(path);
      return undefined;
    }
    // Latin-1 maps bytes to characters one for one, so a file in any encoding survives.
    const [ours = [], base = [], theirs = []] = sides.map((leaf) =>
      leaf ? linesOf(this.objects.blob(leaf.sha).toString('latin1')) : [],
    );
    const lines = diff3Merge(ours, base, theirs).flatMap(({ ok, conflict }) => {
      if (!conflict) return ok ?? [];
      this.conflicts.add(path);
      return ['<<<<<<<\n', ...conflict.a, '=======\n', ...conflict.b, '>>>>>>>\n'];
    });
    return this.objects.writeBlob(Buffer.from(lines.join(''), 'latin1'));
  }
}

/** The value that at most one side changed, or that both changed alike. */
function pick(base: string | undefined, ours: string, theirs: string): string | undefined {
  if (ours === theirs || base === theirs) return ours;
  return base === ours ? theirs : undefined;
}

function linesOf(text: string): string[] {
  return text.match(/[^\n]*\n|[^\n]+/g) ?? [];
}
