import type { Table } from '../../../world/store/table.js';
import { ObjectStore } from '../../git/object-store.js';
import type { Commit } from '../../git/objects.js';
import { HEADS, type Ref, resolveRevision, TAGS } from '../../git/refs.js';
import { refusal } from '../api/errors.js';
import { reference } from '../api/fields.js';
import type { Db } from '../context.js';
import { listKey } from '../issues/collections.js';
import { trialMergeOf } from '../pulls/comparison.js';
import type { Repo } from '../repos/collections.js';
import type { CommitComment, RefRow } from './collections.js';

export const PULL_REFS = 'refs/pull/';

export function storeOf(db: Db, repo: Repo): number {
  return db.shared_stores.get(repo.id)?.store ?? repo.id;
}

export function objectsOf(db: Db, repo: Repo): ObjectStore {
  return new ObjectStore(db.git_objects, storeOf(db, repo));
}

/** The repository of an owner that is this one, one of its forks or one that it was forked from. */
export function relativeOf(db: Db, repo: Repo, owner: string): Repo | undefined {
  const isOwned = (candidate: Repo): boolean => candidate.owner.toLowerCase() === owner.toLowerCase();
  if (isOwned(repo)) return repo;
  return db.repos.all().find((other) => isOwned(other) && storeOf(db, other) === storeOf(db, repo));
}

/** Where a ref is stored, and under what name. */
export function placeOf(db: Db, ref: string): { table: Table<RefRow, 'repo'>; name: string } {
  if (ref.startsWith(HEADS)) return { table: db.branches, name: ref.slice(HEADS.length) };
  if (ref.startsWith(TAGS)) return { table: db.tags, name: ref.slice(TAGS.length) };
  return { table: db.refs, name: ref };
}

/** The API takes `refs/heads/main` wherever it takes `main`. */
export function branchName(given: string): string {
  return given.startsWith(HEADS) ? given.slice(HEADS.length) : given;
}

export function tipOf(db: Db, repo: Repo, branch = repo.default_branch): string | undefined {
  return db.branches.get(repo.full_name, branch)?.sha;
}

/** Takes a full name, or `HEAD`. */
export function readRef(db: Db, repo: Repo, ref: string): string | undefined {
  if (ref === 'HEAD') return tipOf(db, repo);
  const [, number, kind] = /^refs\/pull\/(\d+)\/(head|merge)$/.exec(ref) ?? [];
  if (number) {
    const pull = db.pulls.by('number', reference(repo.full_name, Number(number))).first();
    return kind === 'head' ? pull?.head_sha : pull && trialMergeOf(db, pull);
  }
  const { table, name } = placeOf(db, ref);
  return table.get(repo.full_name, name)?.sha;
}

/** Every ref but those of pull requests. */
export function storedRefs(db: Db, repo: Repo): Ref[] {
  const listed = (table: Table<RefRow, 'repo'>, prefix: string): Ref[] =>
    table.by('repo', repo.full_name).map(({ name, sha }) => ({ name: prefix + name, sha }));
  return [...listed(db.branches, HEADS), ...listed(db.tags, TAGS), ...listed(db.refs, '')];
}

/** Every ref that starts in one of these ways. A pull request's trial merge is made only if its ref is among them. */
export function allRefs(db: Db, repo: Repo, prefixes: readonly string[] = ['']): Ref[] {
  const isWanted = (name: string): boolean => prefixes.some((start) => name.startsWith(start));
  const ofPulls = db.pulls
    .by('created', listKey(repo.full_name, 'all'))
    .slice()
    .flatMap(({ number }) => [`${PULL_REFS}${number}/head`, `${PULL_REFS}${number}/merge`])
    .flatMap((name) => {
      const sha = isWanted(name) && readRef(db, repo, name);
      return sha ? { name, sha } : [];
    });
  const stored = storedRefs(db, repo).filter(({ name }) => isWanted(name));
  return [...stored, ...ofPulls].sort((a, b) => (a.name < b.name ? -1 : 1));
}

/** The object that a branch, tag or SHA names, past any annotated tag. */
export function resolve(db: Db, repo: Repo, revision: string): string | undefined {
  const objects = objectsOf(db, repo);
  const sha = resolveRevision(objects, (name) => readRef(db, repo, name), revision);
  return sha && objects.peel(sha);
}

export function findCommit(db: Db, repo: Repo, revision = HEADS + repo.default_branch): Commit | undefined {
  const objects = objectsOf(db, repo);
  const sha = resolve(db, repo, revision);
  return sha && objects.typeOf(sha) === 'commit' ? objects.commit(sha) : undefined;
}

/** The commit, or GitHub's 422. */
export function requireCommit(db: Db, repo: Repo, revision: string): Commit {
  const commit = findCommit(db, repo, revision);
  if (!commit) throw refusal(422, `No commit found for SHA: ${revision}`);
  return commit;
}

export function commentsOnCommit(db: Db, repo: Repo, sha: string): CommitComment[] {
  return db.commit_comments.by('commit', sha).filter((comment) => comment.repo === repo.full_name);
}

export function isEmpty(db: Db, repo: Repo): boolean {
  return db.branches.by('repo', repo.full_name).length === 0;
}

export function requireNotEmpty(db: Db, repo: Repo): Repo {
  if (isEmpty(db, repo)) throw refusal(409, 'Git Repository is empty.');
  return repo;
}
