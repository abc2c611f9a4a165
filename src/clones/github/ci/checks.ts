import { found } from '../api/errors.js';
import { WEB } from '../api/wire.js';
import type { App } from '../auth/collections.js';
import type { CheckResult } from '../code/statuses.js';
import type { Acting, Db } from '../context.js';
import { emit } from '../hooks/emit.js';
import type { Repo } from '../repos/collections.js';
import type { CheckRun, CheckSuite, Conclusion, Progress } from './collections.js';
import { ended, isPassed, QUEUED } from './plans.js';
import { presentCheckRun, presentSuite } from './present-checks.js';

export const ACTIONS_APP = 'github-actions';

const ACTIONS: App = {
  id: 15368,
  slug: ACTIONS_APP,
  name: 'GitHub Actions',
  client_id: 'Iv1.15368',
  owner: 'github',
  permissions: {},
  created_at: '2018-07-30T09:30:17Z',
};

/** A suite, or a workflow run, ends as the first of these that any of its checks did. */
const WORST_FIRST: Conclusion[] = [
  'action_required',
  'failure',
  'timed_out',
  'cancelled',
  'success',
  'neutral',
  'skipped',
];

export function findApp(db: Db, slug: string): App | undefined {
  return db.apps.all().find((app) => app.slug === slug) ?? (slug === ACTIONS_APP ? ACTIONS : undefined);
}

export function appNamed(db: Db, slug: string): App {
  return found(findApp(db, slug));
}

export function suitesOn(db: Db, repo: Repo, sha: string): CheckSuite[] {
  return db.check_suites.by('sha', sha).filter((suite) => suite.repo === repo.full_name);
}

export function suiteOf(db: Db, row: { check_suite_id: number }): CheckSuite {
  return found(db.check_suites.get(row.check_suite_id));
}

/** Oldest first. */
export function runsIn(db: Db, suite: CheckSuite): CheckRun[] {
  return db.check_runs.by('suite', suite.id).slice();
}

/** The newest of each name. */
export function latestRuns(runs: CheckRun[]): CheckRun[] {
  return [...new Map(runs.map((run) => [run.name, run])).values()];
}

/** The checks that count on a commit. A workflow's newer run replaces an older one for the same event. */
export function latestRunsOn(db: Db, repo: Repo, sha: string): CheckRun[] {
  const suites = suitesOn(db, repo, sha).map((suite): [string, CheckSuite] => {
    const run = db.workflow_runs.by('suite', suite.id).first();
    return [run ? `${run.workflow_id} ${run.event}` : suite.app, suite];
  });
  return [...new Map(suites).values()].flatMap((suite) => latestRuns(runsIn(db, suite)));
}

export function checkRunResults(db: Db, repo: Repo, sha: string): CheckResult[] {
  return latestRunsOn(db, repo, sha).map((run) => {
    if (run.status !== 'completed') return { name: run.name, outcome: 'pending' };
    return { name: run.name, outcome: isPassed(run) ? 'success' : 'failure' };
  });
}

export function progressOf(parts: Progress[]): Progress {
  if (parts.every(({ status }) => status === 'queued')) return QUEUED;
  if (parts.some(({ status }) => status !== 'completed')) return { status: 'in_progress', conclusion: null };
  return ended(WORST_FIRST.find((worst) => parts.some(({ conclusion }) => conclusion === worst)) ?? 'neutral');
}

export function checkRunPage(db: Db, run: CheckRun): string {
  const job = db.workflow_jobs.get(run.id);
  return `${WEB}/${run.repo}/${job ? `actions/runs/${job.run_id}/job` : 'runs'}/${run.id}`;
}

export function createSuite(acting: Acting, repo: Repo, app: string, sha: string, branch?: string): CheckSuite {
  const { db, ids, clock } = acting;
  const tip = db.branches.by('repo', repo.full_name).find((candidate) => candidate.sha === sha);
  return db.check_suites.insert({
    id: ids.next('check suite', 70_000_001),
    repo: repo.full_name,
    head_sha: sha,
    head_branch: branch ?? tip?.name ?? null,
    app,
    created_at: clock.iso(),
  });
}

/** The one suite that an app has on a commit, apart from those of workflow runs. */
export function findSuite(db: Db, repo: Repo, app: string, sha: string): CheckSuite | undefined {
  return suitesOn(db, repo, sha).find(
    (suite) => suite.app === app && db.workflow_runs.by('suite', suite.id).length === 0,
  );
}

export type CheckFields = Partial<Omit<CheckRun, 'id' | 'repo' | 'check_suite_id' | 'head_sha' | 'app'>>;

/** It sends no webhook, since a workflow run stores all its jobs first. */
export function insertCheckRun(
  { db, ids, clock }: Acting,
  suite: CheckSuite,
  name: string,
  fields: CheckFields,
): CheckRun {
  const blank = db.check_runs.insert({
    id: ids.next('check run', 80_000_001),
    repo: suite.repo,
    check_suite_id: suite.id,
    head_sha: suite.head_sha,
    app: suite.app,
    name,
    ...QUEUED,
    external_id: '',
    details_url: null,
    title: '',
    summary: '',
    text: '',
    annotations: [],
    started_at: clock.iso(),
    completed_at: null,
  });
  return db.check_runs.update(blank, { completed_at: fields.conclusion ? clock.iso() : null, ...fields });
}

export function announceCheck(acting: Acting, run: CheckRun, action: string): void {
  emit(acting, run.repo, 'check_run', () => ({ action, check_run: presentCheckRun(acting, run) }));
}

export function announceSuite(acting: Acting, suite: CheckSuite, action: string): void {
  emit(acting, suite.repo, 'check_suite', () => ({ action, check_suite: presentSuite(acting, suite) }));
}

/** Tells of each of these checks that has completed, and of their suite if it now has. */
export function announceCompleted(acting: Acting, suite: CheckSuite, runs: CheckRun[]): void {
  const completed = runs.filter(({ status }) => status === 'completed');
  for (const run of completed) announceCheck(acting, run, 'completed');
  const isDone = completed.length > 0 && progressOf(latestRuns(runsIn(acting.db, suite))).status === 'completed';
  if (isDone) announceSuite(acting, suite, 'completed');
}
