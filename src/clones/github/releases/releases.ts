import type { Commit } from '../../git/objects.js';
import { isValidRefName, TAGS } from '../../git/refs.js';
import { callerOf } from '../accounts/accounts.js';
import { checkLength, type FieldError, found, validationFailed } from '../api/errors.js';
import { runOnRelease } from '../ci/triggers.js';
import { dateOf } from '../code/authors.js';
import { createRef } from '../code/refs.js';
import { findCommit, isEmpty } from '../code/repository.js';
import type { Acting, Db } from '../context.js';
import { emit } from '../hooks/emit.js';
import { changesOf } from '../issues/announce.js';
import { can, repoOf } from '../repos/access.js';
import type { Repo } from '../repos/collections.js';
import type { Asset, Release } from './collections.js';
import { presentRelease } from './present.js';

const LONGEST_BODY = 125_000;

export type MakeLatest = 'true' | 'false' | 'legacy';

export interface ReleaseDraft {
  tag_name: string;
  target_commitish?: string | null;
  name?: string | null;
  body?: string | null;
  draft?: boolean;
  prerelease?: boolean;
  make_latest?: MakeLatest;
}

/** Newest first. */
export function releasesOf(db: Db, repo: string): Release[] {
  return db.releases.by('repo', repo).reversed().slice();
}

export function canSeeRelease(acting: Acting, release: Release): boolean {
  return !release.draft || can(acting, repoOf(acting.db, release), 'write');
}

/** Drafts come first, for those who can push. */
export function visibleReleases(acting: Acting, repo: Repo): Release[] {
  const visible = releasesOf(acting.db, repo.full_name).filter((release) => canSeeRelease(acting, release));
  return visible.sort((a, b) => Number(b.draft) - Number(a.draft));
}

export function publishedRelease(db: Db, repo: string, tag: string): Release | undefined {
  return db.releases.by('repo', repo).find((release) => !release.draft && release.tag_name === tag);
}

export function latestRelease(db: Db, repo: string): Release | undefined {
  return db.releases.by('repo', repo).find((release) => release.latest);
}

export function assetsOf(db: Db, release: Release): Asset[] {
  return db.release_assets.by('release', release.id).slice();
}

export function releaseOf(db: Db, asset: Asset): Release {
  return found(db.releases.get(asset.release_id));
}

/** The commit that a tag names, or would name once it is made. */
export function commitForTag(db: Db, repo: Repo, tag: string, target?: string | null): Commit | undefined {
  return findCommit(db, repo, TAGS + tag) ?? findCommit(db, repo, target || undefined);
}

export function createRelease(acting: Acting, repo: Repo, given: ReleaseDraft, id?: number): Release {
  const now = acting.clock.iso();
  const blank: Release = {
    id: id ?? acting.ids.next('release', 60_000_001),
    repo: repo.full_name,
    tag_name: given.tag_name,
    target_commitish: repo.default_branch,
    name: '',
    body: '',
    draft: true,
    prerelease: false,
    latest: false,
    author: callerOf(acting),
    created_at: now,
    published_at: null,
    updated_at: now,
  };
  const release = save(acting, blank, { ...given, draft: given.draft ?? false });
  announceRelease(acting, release, 'created');
  announceStanding(acting, blank, release);
  return release;
}

export function updateRelease(acting: Acting, before: Release, given: Partial<ReleaseDraft>): Release {
  const release = save(acting, before, given);
  const changes = changesOf(before, release, ['tag_name', 'name', 'body']);
  if (Object.keys(changes).length > 0) announceRelease(acting, release, 'edited', { changes });
  announceStanding(acting, before, release);
  return release;
}

/** Its tag stays. */
export function deleteRelease(acting: Acting, release: Release): void {
  const { db } = acting;
  announceRelease(acting, release, 'deleted');
  for (const asset of assetsOf(db, release)) db.release_assets.delete(asset);
  db.releases.delete(release);
  if (release.latest) markLatest(db, release.repo, newestStable(db, release.repo));
}

/** A release whose tag is deleted becomes a draft. */
export function unpublishTag(acting: Acting, repo: Repo, tag: string): void {
  const release = publishedRelease(acting.db, repo.full_name, tag);
  if (release) updateRelease(acting, release, { draft: true });
}

function save(acting: Acting, before: Release, given: Partial<ReleaseDraft>): Release {
  const { db, clock } = acting;
  const wanted: Release = {
    ...before,
    tag_name: given.tag_name ?? before.tag_name,
    target_commitish: given.target_commitish || before.target_commitish,
    name: given.name ?? before.name,
    body: given.body ?? before.body,
    draft: given.draft ?? before.draft,
    prerelease: given.prerelease ?? before.prerelease,
    updated_at: clock.iso(),
  };
  checkLength('Release', 'body', wanted.body, LONGEST_BODY);
  const isNewlyTagged = !wanted.draft && (before.draft || wanted.tag_name !== before.tag_name);
  if (isNewlyTagged) wanted.created_at = dateOf(tagRelease(acting, wanted).committer);
  wanted.published_at = wanted.draft ? null : (before.published_at ?? clock.iso());
  db.releases.put(wanted);
  chooseLatest(db, wanted, given.make_latest ?? (isStable(wanted) && !isStable(before) ? 'true' : undefined));
  return found(db.releases.get(wanted.id));
}

/** Makes the release's tag unless it exists, and gives its commit. */
function tagRelease(acting: Acting, { id, repo: name, tag_name: tag, target_commitish: target }: Release): Commit {
  const { db } = acting;
  const repo = repoOf(db, { repo: name });
  const resource = 'Release';
  const untagged: FieldError = { resource, code: 'custom', message: 'Published releases must have a valid tag' };
  const badTag: FieldError = { resource, code: 'custom', field: 'tag_name', message: 'tag_name is not a valid tag' };
  if (isEmpty(db, repo)) throw validationFailed({ resource, code: 'custom', message: 'Repository is empty.' });
  if (!isValidRefName(TAGS + tag)) throw validationFailed(badTag, untagged);
  if ((publishedRelease(db, name, tag)?.id ?? id) !== id) {
    throw validationFailed({ resource, code: 'already_exists', field: 'tag_name' });
  }
  const commit = commitForTag(db, repo, tag, target);
  if (!commit) throw validationFailed(badTag, untagged, { resource, code: 'invalid', field: 'target_commitish' });
  if (!db.tags.get(name, tag)) createRef(acting, repo, TAGS + tag, commit.sha);
  return commit;
}

function isStable(release: Release): boolean {
  return !release.draft && !release.prerelease;
}

/** By the day of the commit, and within a day by version. */
function newestStable(db: Db, repo: string, except?: Release): Release | undefined {
  const rankOf = (release: Release): string =>
    `${release.created_at.slice(0, 10)} ${release.tag_name.replace(/^v/, '')}`;
  return releasesOf(db, repo)
    .filter((release) => isStable(release) && release.id !== except?.id)
    .sort((a, b) => rankOf(b).localeCompare(rankOf(a), 'en', { numeric: true }))[0];
}

function chooseLatest(db: Db, release: Release, choice: MakeLatest | undefined): void {
  const { repo } = release;
  if (isStable(release) && choice === 'true') markLatest(db, repo, release);
  else if (isStable(release) && choice === 'legacy') markLatest(db, repo, newestStable(db, repo));
  else if (release.latest && (choice === 'false' || !isStable(release)))
    markLatest(db, repo, newestStable(db, repo, release));
}

function markLatest(db: Db, repo: string, chosen: Release | undefined): void {
  const former = latestRelease(db, repo);
  if (former?.id === chosen?.id) return;
  if (former) db.releases.update(former, { latest: false });
  if (chosen) db.releases.update(chosen, { latest: true });
}

function announceStanding(acting: Acting, before: Release, after: Release): void {
  if (before.draft !== after.draft) announceRelease(acting, after, after.draft ? 'unpublished' : 'published');
  if (after.draft || (!before.draft && before.prerelease === after.prerelease)) return;
  announceRelease(acting, after, after.prerelease ? 'prereleased' : 'released');
  if (before.draft) runOnRelease(acting, after);
}

function announceRelease(acting: Acting, release: Release, action: string, more?: object): void {
  emit(acting, release.repo, 'release', () => ({ action, release: presentRelease(acting, release), ...more }));
}
