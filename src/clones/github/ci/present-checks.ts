import { presentUser } from '../accounts/present.js';
import { nodeId, repoUrl, type Schemas, WEB } from '../api/wire.js';
import { dateOf } from '../code/authors.js';
import { objectsOf } from '../code/repository.js';
import type { Acting, Db } from '../context.js';
import { listKey } from '../issues/collections.js';
import { pullUrl } from '../pulls/present.js';
import { repoOf } from '../repos/access.js';
import { presentRepo } from '../repos/present.js';
import { appNamed, checkRunPage, latestRuns, progressOf, runsIn, suiteOf } from './checks.js';
import type { Annotation, CheckRun, CheckSuite } from './collections.js';

function presentApp(acting: Acting, slug: string): Schemas['nullable-integration'] {
  const { id, name, owner, client_id, permissions, created_at } = appNamed(acting.db, slug);
  const page = `${WEB}/apps/${slug}`;
  return {
    ...{ id, slug, name, client_id, permissions, created_at },
    node_id: nodeId('Integration', id),
    owner: { ...presentUser(acting, owner), login: owner },
    description: null,
    external_url: page,
    html_url: page,
    updated_at: created_at,
    events: [],
  };
}

/** The open pull requests from a suite's branch. GitHub leaves out those from forks. */
export function presentPullsOf(acting: Acting, suite: CheckSuite): Schemas['pull-request-minimal'][] {
  const { id, name, full_name } = repoOf(acting.db, suite);
  const repo = { id, name, url: repoUrl(acting, full_name) };
  return acting.db.pulls
    .by('created', listKey(full_name, 'open'))
    .filter((pull) => pull.head_repo_id === id && pull.head === suite.head_branch)
    .map((pull) => ({
      id: pull.id,
      number: pull.number,
      url: pullUrl(acting, full_name, pull.number),
      head: { ref: pull.head, sha: pull.head_sha, repo },
      base: { ref: pull.base, sha: pull.base_sha, repo },
    }));
}

export function presentHeadCommit(db: Db, row: { repo: string; head_sha: string }): Schemas['simple-commit'] {
  const { sha, tree, message, author, committer } = objectsOf(db, repoOf(db, row)).commit(row.head_sha);
  return {
    id: sha,
    tree_id: tree,
    message: message.trimEnd(),
    timestamp: dateOf(committer),
    author: { name: author.name, email: author.email },
    committer: { name: committer.name, email: committer.email },
  };
}

export function presentCheckRun(acting: Acting, run: CheckRun): Schemas['check-run'] {
  const { id, name, head_sha, status, conclusion, external_id, started_at, completed_at } = run;
  const url = `${repoUrl(acting, run.repo)}/check-runs/${id}`;
  const page = checkRunPage(acting.db, run);
  return {
    ...{ id, name, head_sha, status, conclusion, external_id, started_at, completed_at, url },
    node_id: nodeId('CheckRun', id),
    html_url: page,
    details_url: run.details_url ?? page,
    output: {
      title: run.title || null,
      summary: run.summary || null,
      text: run.text || null,
      annotations_count: run.annotations.length,
      annotations_url: `${url}/annotations`,
    },
    check_suite: { id: run.check_suite_id },
    app: presentApp(acting, run.app),
    pull_requests: presentPullsOf(acting, suiteOf(acting.db, run)),
  };
}

export function presentAnnotation(run: CheckRun, note: Annotation): Schemas['check-annotation'] {
  const blanks = { start_column: null, end_column: null, title: null, raw_details: null };
  return { ...blanks, ...note, blob_href: `${WEB}/${run.repo}/blob/${run.head_sha}/${note.path}` };
}

export function presentSuite(acting: Acting, suite: CheckSuite): Schemas['check-suite'] {
  const { db } = acting;
  const { id, head_branch, head_sha, created_at } = suite;
  const url = `${repoUrl(acting, suite.repo)}/check-suites/${id}`;
  const runs = latestRuns(runsIn(db, suite));
  const times = runs.map((run) => run.completed_at ?? run.started_at);
  return {
    ...{ id, head_branch, head_sha, created_at, url },
    ...progressOf(runs),
    node_id: nodeId('CheckSuite', id),
    before: null,
    after: head_sha,
    updated_at: times.sort().at(-1) ?? created_at,
    pull_requests: presentPullsOf(acting, suite),
    app: presentApp(acting, suite.app),
    repository: presentRepo(acting, repoOf(db, suite)),
    head_commit: presentHeadCommit(db, suite),
    latest_check_runs_count: runs.length,
    check_runs_url: `${url}/check-runs`,
  };
}
