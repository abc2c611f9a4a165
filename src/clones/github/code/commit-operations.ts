import * as z from 'zod';
import { Reply } from '../../../world/exchange.js';
import { commitsBetween, log, logOfPath, mergeBases, treeOf } from '../../git/history.js';
import type { Commit, Signature } from '../../git/objects.js';
import { diffCommit, diffFiles, type FileDiff, totalsOf } from '../../git/patches.js';
import { found, notFound, refusal } from '../api/errors.js';
import { sameName } from '../api/fields.js';
import { repoInput, timestamp } from '../api/inputs.js';
import { PAGING_RENAME, type PageInput, paged, pageOf, paging } from '../api/paging.js';
import { repoUrl, type Schemas, WEB } from '../api/wire.js';
import { type Context, type Db, type GitHubOperation, operation } from '../context.js';
import { can, readRepo } from '../repos/access.js';
import type { Repo } from '../repos/collections.js';
import { dateOf, loginBehind } from './authors.js';
import { tidyPath } from './contents.js';
import { changesReply, formatOf, presentCommit, presentFileDiff, textReply } from './present.js';
import { findCommit, objectsOf, relativeOf, requireNotEmpty } from './repository.js';

const REPO = '/repos/{owner}/{repo}';
const MOST_FILES_UNPAGED = 300;
export const MOST_FILES = 3000;
export const MOST_COMMITS = 250;

/** By login or by email address. */
function isBy(db: Db, signature: Signature, someone: string | undefined): boolean {
  return !someone || sameName(signature.email, someone) || sameName(loginBehind(db, signature) ?? '', someone);
}

/** One side of a comparison: a revision, or `owner:branch` or `owner:repo:branch` in a fork. */
function sideOf(context: Context, repo: Repo, side: string): Commit {
  const parts = side.split(':');
  const home = parts.length > 1 ? relativeOf(context.db, repo, parts[0] as string) : repo;
  return found(home && can(context, home, 'read') ? findCommit(context.db, home, parts.at(-1)) : undefined);
}

function standingOf(ahead: number, behind: number): Schemas['commit-comparison']['status'] {
  if (ahead > 0) return behind > 0 ? 'diverged' : 'ahead';
  return behind > 0 ? 'behind' : 'identical';
}

function compare(context: Context, repo: Repo, range: string, pageInput: PageInput): Reply {
  const objects = objectsOf(context.db, repo);
  const [headName = '', baseName = repo.default_branch] = range.split('...').reverse();
  const [base, head] = [sideOf(context, repo, baseName), sideOf(context, repo, headName)];
  const [fork] = mergeBases(objects, [base.sha], head.sha);
  if (!fork) throw notFound(`No common ancestor between ${baseName} and ${headName}.`);
  const commits = commitsBetween(objects, base.sha, head.sha);
  const files = (): FileDiff[] => diffFiles(objects, treeOf(objects, fork), head.tree);
  const text = changesReply(context, repo, formatOf(context), { commits: () => commits, files });
  if (text) return text;

  const isPaged = pageInput.page !== undefined || pageInput.per_page !== undefined;
  const { rows, headers } = isPaged
    ? pageOf(context, pageInput, commits)
    : { rows: commits.slice(-MOST_COMMITS), headers: {} };
  const behind = commitsBetween(objects, head.sha, base.sha).length;
  const page = `${WEB}/${repo.full_name}/compare/${range}`;
  const shownFiles = (pageInput.page ?? 1) === 1 ? files().slice(0, MOST_FILES_UNPAGED) : undefined;
  const body: Schemas['commit-comparison'] = {
    url: `${repoUrl(context, repo.full_name)}/compare/${range}`,
    html_url: page,
    permalink_url: `${WEB}/${repo.full_name}/compare/${base.sha.slice(0, 7)}...${head.sha.slice(0, 7)}`,
    diff_url: `${page}.diff`,
    patch_url: `${page}.patch`,
    base_commit: presentCommit(context, repo, base),
    merge_base_commit: presentCommit(context, repo, objects.commit(fork)),
    status: standingOf(commits.length, behind),
    ahead_by: commits.length,
    behind_by: behind,
    total_commits: commits.length,
    commits: rows.map((commit) => presentCommit(context, repo, commit)),
    files: shownFiles?.map((file) => presentFileDiff(context, repo, head.sha, file)),
  };
  return Reply.json(200, body, { headers });
}

export const commitOperations: GitHubOperation[] = [
  operation({
    name: 'repos/list-commits',
    summary: 'List the commits of a branch, newest first',
    route: `GET ${REPO}/commits`,
    tool: { name: 'list_commits', rename: PAGING_RENAME },
    input: () =>
      repoInput({
        sha: z.string().optional().describe('The branch, tag or SHA to start from'),
        path: z.string().optional().describe('Only commits that change this file or directory'),
        author: z.string().optional(),
        committer: z.string().optional(),
        since: timestamp().optional(),
        until: timestamp().optional(),
        ...paging(),
      }),
    handle({ since, until, ...input }, context) {
      const { db } = context;
      const repo = requireNotEmpty(db, readRepo(context, input));
      const [objects, tip] = [objectsOf(db, repo), found(findCommit(db, repo, input.sha || undefined)).sha];
      const path = tidyPath(input.path ?? '');
      const commits = (path ? logOfPath(objects, tip, path) : log(objects, tip)).filter(
        ({ author, committer }) =>
          isBy(db, author, input.author) &&
          isBy(db, committer, input.committer) &&
          (!since || dateOf(committer) >= since) &&
          (!until || dateOf(committer) <= until),
      );
      return paged(context, input, commits, (commit) => presentCommit(context, repo, commit));
    },
  }),
  operation({
    name: 'repos/get-commit',
    summary: 'Get a commit with its changed files',
    route: `GET ${REPO}/commits/{ref+}`,
    tool: { name: 'get_commit', rename: { ...PAGING_RENAME, sha: 'ref' } },
    input: () => repoInput({ ref: z.string().describe('A SHA, branch or tag'), ...paging() }),
    handle(input, context) {
      const repo = requireNotEmpty(context.db, readRepo(context, input));
      const commit = findCommit(context.db, repo, input.ref);
      if (!commit) throw refusal(422, `No commit found for SHA: ${input.ref}`);
      const format = formatOf(context);
      if (format === 'sha') {
        const reply = textReply(commit.sha, 'application/vnd.github.sha');
        reply.headers.etag = `"${commit.sha}"`;
        return reply;
      }
      const files = diffCommit(objectsOf(context.db, repo), commit);
      const text = changesReply(context, repo, format, { commits: () => [commit], files: () => files });
      if (text) return text;
      const isPaged = input.page !== undefined || input.per_page !== undefined || files.length > MOST_FILES_UNPAGED;
      const { rows, headers } = isPaged
        ? pageOf(context, { per_page: MOST_FILES_UNPAGED, ...input }, files.slice(0, MOST_FILES))
        : { rows: files, headers: {} };
      const totals = totalsOf(files);
      const body: Schemas['commit'] = {
        ...presentCommit(context, repo, commit),
        stats: { total: totals.additions + totals.deletions, ...totals },
        files: rows.map((file) => presentFileDiff(context, repo, commit.sha, file)),
      };
      return Reply.json(200, body, { headers });
    },
  }),
  operation({
    name: 'repos/compare-commits-with-basehead',
    summary: 'Compare two commits',
    route: `GET ${REPO}/compare/{basehead+}`,
    input: () => repoInput({ basehead: z.string().describe('BASE...HEAD'), ...paging() }),
    handle: (input, context) => compare(context, readRepo(context, input), input.basehead, input),
  }),
];
