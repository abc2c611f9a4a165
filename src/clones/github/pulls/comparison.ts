import { changedFiles } from '../../git/changes.js';
import { commitsBetween, isAncestor, mergeBases, treeOf } from '../../git/history.js';
import { mergeCommits } from '../../git/merges.js';
import type { Commit } from '../../git/objects.js';
import { diffFiles, type FileDiff } from '../../git/patches.js';
import { serviceSignature } from '../code/authors.js';
import { objectsOf, storeOf, tipOf } from '../code/repository.js';
import type { Db } from '../context.js';
import { listKey } from '../issues/collections.js';
import { repoOf } from '../repos/access.js';
import type { Repo } from '../repos/collections.js';
import type { Pull } from './collection.js';

// What a pull request's two branches amount to.

export function openPullsInto(db: Db, repo: Repo, branch: string): Pull[] {
  return db.pulls.by('created', listKey(repo.full_name, 'open')).filter((pull) => pull.base === branch);
}

/** They may be in the repositories that this one was forked from. */
export function openPullsFrom(db: Db, repo: Repo, branch: string): Pull[] {
  const store = storeOf(db, repo);
  return db.repos
    .all()
    .filter((other) => storeOf(db, other) === store)
    .flatMap((other) => db.pulls.by('created', listKey(other.full_name, 'open')).slice())
    .filter((pull) => pull.head_repo_id === repo.id && pull.head === branch);
}

export function baseTipOf(db: Db, pull: Pull): string {
  return (pull.state === 'open' && tipOf(db, repoOf(db, pull), pull.base)) || pull.base_sha;
}

export function isBehind(db: Db, pull: Pull): boolean {
  return !isAncestor(objectsOf(db, repoOf(db, pull)), baseTipOf(db, pull), pull.head_sha);
}

/** Oldest first. */
export function commitsOf(db: Db, pull: Pull): Commit[] {
  return commitsBetween(objectsOf(db, repoOf(db, pull)), baseTipOf(db, pull), pull.head_sha);
}

/** A seeded commit is the same object in every trial, and so is worked out once. */
const knownDiffs = new WeakMap<Commit, Map<string, FileDiff[]>>();

/** What the head changed since it left the base, now or as of an earlier commit. */
export function diffOf(db: Db, pull: Pull, head = pull.head_sha): FileDiff[] {
  const objects = objectsOf(db, repoOf(db, pull));
  const [commit, base] = [objects.commit(head), baseTipOf(db, pull)];
  const diffs = knownDiffs.get(commit) ?? new Map<string, FileDiff[]>();
  const diff =
    diffs.get(base) ?? diffFiles(objects, treeOf(objects, mergeBases(objects, [base], head)[0]), commit.tree);
  knownDiffs.set(commit, diffs.set(base, diff));
  return diff;
}

/** The fields of a pull request that follow from where its branches are. */
export function positionOf(
  db: Db,
  repo: Repo,
  base: string,
  head: string,
): Pick<Pull, 'head_sha' | 'base_sha' | 'files'> {
  const objects = objectsOf(db, repo);
  const [fork] = mergeBases(objects, [base], head);
  const files = changedFiles(objects, treeOf(objects, fork), treeOf(objects, head)).map(({ path }) => path);
  return { head_sha: head, base_sha: base, files };
}

/** The commit that merging an open pull request would give, unless it conflicts. No branch points to it. */
export function trialMergeOf(db: Db, pull: Pull): string | undefined {
  if (pull.state !== 'open') return undefined;
  const repo = repoOf(db, pull);
  const [store, base, head] = [storeOf(db, repo), baseTipOf(db, pull), pull.head_sha];
  const trial =
    db.trial_merges.get(store, base, head) ??
    db.trial_merges.insert({ store, base, head, sha: tryMerge(db, repo, base, head) });
  return trial.sha ?? undefined;
}

function tryMerge(db: Db, repo: Repo, base: string, head: string): string | null {
  const objects = objectsOf(db, repo);
  const merged = mergeCommits(objects, base, head);
  if (!merged || merged.conflicts.length > 0) return null;
  const parents = [base, head];
  const author = serviceSignature(Math.max(...parents.map((sha) => objects.commit(sha).committer.seconds)));
  const message = `Merge ${head} into ${base}\n`;
  return objects.writeCommit({ tree: merged.tree, parents, author, committer: author, message }).sha;
}
