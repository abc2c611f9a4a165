import { Gap } from '../../../world/exchange.js';
import { isAncestor, reachable } from '../../git/history.js';
import { TAGS } from '../../git/refs.js';
import { refusal } from '../api/errors.js';
import { sortedBy } from '../api/paging.js';
import { WEB } from '../api/wire.js';
import { findCommit, objectsOf } from '../code/repository.js';
import type { Db } from '../context.js';
import { listKey } from '../issues/collections.js';
import { threadPage } from '../issues/present.js';
import type { Pull } from '../pulls/collection.js';
import type { Repo } from '../repos/collections.js';
import { commitForTag, releasesOf } from './releases.js';

const CONFIGURATIONS = ['.github/release.yml', '.github/release.yaml'];

export interface NotesRequest {
  tag_name: string;
  target_commitish?: string | null;
  previous_tag_name?: string;
}

/** The tag of the newest published release that a commit builds on. */
function previousTag(db: Db, repo: Repo, tag: string, head: string): string | undefined {
  return releasesOf(db, repo.full_name).find((release) => {
    const commit = !release.draft && release.tag_name !== tag && findCommit(db, repo, TAGS + release.tag_name);
    return commit && isAncestor(objectsOf(db, repo), commit.sha, head);
  })?.tag_name;
}

function section(heading: string, lines: string[]): string {
  return lines.length === 0 ? '' : `## ${heading}\n${lines.map((line) => `* ${line}\n`).join('')}\n`;
}

/** The notes that GitHub writes from the pull requests merged since the previous release. */
export function generateNotes(db: Db, repo: Repo, request: NotesRequest): { name: string; body: string } {
  const { tag_name: tag, target_commitish: target } = request;
  const configuration = CONFIGURATIONS.find((path) => db.files.get(repo.full_name, path));
  if (configuration) throw new Gap(`release notes shaped by ${configuration}`);
  const head = commitForTag(db, repo, tag, target);
  if (!head) throw refusal(400, 'Invalid target_commitish parameter');
  const previous = request.previous_tag_name || previousTag(db, repo, tag, head.sha);
  const base = previous === undefined ? undefined : findCommit(db, repo, TAGS + previous);
  if (previous !== undefined && !base) throw refusal(400, 'Invalid previous_tag parameter');

  const objects = objectsOf(db, repo);
  const [included, released] = [reachable(objects, [head.sha]), reachable(objects, base ? [base.sha] : [])];
  const isIn = (commits: Set<string>, pull: Pull): boolean => commits.has(pull.merge_commit_sha ?? '');
  const all = db.pulls.by('created', listKey(repo.full_name, 'closed')).filter((pull) => pull.merged);
  const merged = sortedBy(all, (pull) => pull.merged_at ?? '', 'asc');
  const pulls = merged.filter((pull) => isIn(included, pull) && !isIn(released, pull));
  const firsts = pulls.filter((pull) => merged.find(({ user }) => user === pull.user) === pull);
  const changelog = `${WEB}/${repo.full_name}/${previous ? `compare/${previous}...` : 'commits/'}${tag}`;
  const parts = [
    section(
      "What's Changed",
      pulls.map((pull) => `${pull.title} by @${pull.user} in ${threadPage(pull)}`),
    ),
    section(
      'New Contributors',
      firsts.map((pull) => `@${pull.user} made their first contribution in ${threadPage(pull)}`),
    ),
    `**Full Changelog**: ${changelog}`,
  ];
  return { name: tag, body: parts.join('') };
}
