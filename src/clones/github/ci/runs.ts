import { callerOf } from '../accounts/accounts.js';
import { forbidden, found, refusal } from '../api/errors.js';
import type { Acting, Db } from '../context.js';
import { emit } from '../hooks/emit.js';
import { repoOf } from '../repos/access.js';
import {
  ACTIONS_APP,
  announceCheck,
  announceCompleted,
  createSuite,
  insertCheckRun,
  progressOf,
  suiteOf,
} from './checks.js';
import type { CheckRun, Job, Progress, Workflow, WorkflowRun } from './collections.js';
import { ended, type JobOutcome, type JobPlan, outcomeOf, QUEUED } from './plans.js';
import { presentJob, presentRun, presentWorkflow } from './present-actions.js';

const RERUN_WINDOW_MS = 30 * 86_400_000;

export type RunCause = Pick<WorkflowRun, 'event' | 'head_branch' | 'head_sha' | 'display_title'> &
  Partial<Pick<WorkflowRun, 'id' | 'run_number' | 'inputs'>>;

export function checkOf(db: Db, job: Job): CheckRun {
  return found(db.check_runs.get(job.id));
}

export function runOf(db: Db, job: Job): WorkflowRun {
  return found(db.workflow_runs.get(job.run_id));
}

/** The jobs of one attempt, by default the latest. */
export function jobsOf(db: Db, run: WorkflowRun, attempt = run.run_attempt): Job[] {
  return db.workflow_jobs.by('run', run.id).filter((job) => job.run_attempt === attempt);
}

export function runNumberSequence(workflow: Workflow): string {
  return `run of ${workflow.id}`;
}

/** Starts a run, which at once comes as far as its plans say. */
export function startRun(acting: Acting, workflow: Workflow, plans: JobPlan[], cause: RunCause): WorkflowRun {
  const { db, ids, clock } = acting;
  const [now, actor] = [clock.iso(), callerOf(acting)];
  const suite = createSuite(acting, repoOf(db, workflow), ACTIONS_APP, cause.head_sha, cause.head_branch);
  const run = db.workflow_runs.insert({
    ...cause,
    id: cause.id ?? ids.next('workflow run', 90_000_001),
    repo: workflow.repo,
    workflow_id: workflow.id,
    check_suite_id: suite.id,
    name: workflow.name,
    run_number: cause.run_number ?? ids.next(runNumberSequence(workflow)),
    run_attempt: 1,
    ...QUEUED,
    inputs: cause.inputs ?? {},
    actor,
    triggering_actor: actor,
    has_logs: true,
    created_at: now,
    run_started_at: now,
    updated_at: now,
  });
  announceRun(acting, run, 'requested');
  return carryOut(acting, run, plans, new Map());
}

/** Stores the jobs of an attempt. Those in `kept` are not run again, and carry their outcome over. */
function carryOut(acting: Acting, run: WorkflowRun, plans: JobPlan[], kept: Map<string, JobOutcome>): WorkflowRun {
  const { db } = acting;
  const outcomes = new Map<string, JobOutcome>();
  const jobs = plans.map((plan) => {
    const needed = plan.needs.flatMap((name) => outcomes.get(name) ?? []);
    const outcome = kept.get(plan.name) ?? outcomeOf(db, repoOf(db, run), run.head_sha, plan, needed);
    outcomes.set(plan.name, outcome);
    const { steps, status, conclusion, annotations } = outcome;
    const { id } = insertCheckRun(acting, suiteOf(db, run), plan.name, { status, conclusion, annotations });
    return db.workflow_jobs.insert({ id, run_id: run.id, run_attempt: run.run_attempt, plan, steps });
  });
  const started = jobs.filter((job) => !kept.has(job.plan.name));
  for (const job of started) announceCheck(acting, checkOf(db, job), 'created');
  return settle(acting, run, progressOf([...outcomes.values()]), started);
}

function settle(acting: Acting, before: WorkflowRun, progress: Progress, changed: Job[]): WorkflowRun {
  const { db, clock } = acting;
  const run = db.workflow_runs.update(before, { ...progress, updated_at: clock.iso() });
  for (const job of changed) {
    emit(acting, run.repo, 'workflow_job', () => ({
      action: checkOf(db, job).status,
      workflow_job: presentJob(acting, job),
    }));
  }
  announceCompleted(
    acting,
    suiteOf(db, run),
    changed.map((job) => checkOf(db, job)),
  );
  if (run.status !== 'queued') announceRun(acting, run, run.status);
  return run;
}

/** Runs some jobs again, with those that need them. Each follows its workflow's plan where there is one. */
export function rerun(acting: Acting, before: WorkflowRun, isChosen: (check: CheckRun) => boolean): void {
  const { db, clock } = acting;
  if (before.status !== 'completed') throw forbidden('This workflow is already running');
  if (clock.now() - Date.parse(before.created_at) > RERUN_WINDOW_MS) {
    throw forbidden('Unable to retry this workflow run because it was created over a month ago');
  }
  const jobs = jobsOf(db, before);
  const kept = new Map<string, JobOutcome>();
  for (const job of jobs) {
    const check = checkOf(db, job);
    if (!isChosen(check) && job.plan.needs.every((name) => kept.has(name)))
      kept.set(check.name, { ...check, steps: job.steps });
  }
  if (kept.size === jobs.length) throw forbidden('This workflow run cannot be retried');
  const declared = db.workflow_plans.get(before.workflow_id)?.jobs ?? [];
  const plans = jobs.map(({ plan }) => declared.find(({ name }) => name === plan.name) ?? plan);
  db.earlier_attempts.put(before);
  const run = db.workflow_runs.update(before, {
    run_attempt: before.run_attempt + 1,
    triggering_actor: callerOf(acting),
    run_started_at: clock.iso(),
    has_logs: true,
  });
  carryOut(acting, run, plans, kept);
}

export function cancelRun(acting: Acting, run: WorkflowRun): void {
  const { db, clock } = acting;
  if (run.status === 'completed') throw refusal(409, 'Cannot cancel a workflow run that is completed.');
  const unfinished = jobsOf(db, run).filter((job) => checkOf(db, job).status !== 'completed');
  const cancelled = unfinished.map((job) => {
    db.check_runs.update(checkOf(db, job), { ...ended('cancelled'), completed_at: clock.iso() });
    const steps = job.steps.map((step) =>
      step.conclusion ? step : { ...step, ...ended(step.status === 'queued' ? 'skipped' : 'cancelled') },
    );
    return db.workflow_jobs.update(job, { steps });
  });
  settle(acting, run, ended('cancelled'), cancelled);
}

export function deleteRun(db: Db, run: WorkflowRun): void {
  if (run.status !== 'completed') throw forbidden('Could not delete the workflow run');
  for (const job of db.workflow_jobs.by('run', run.id)) {
    db.check_runs.delete(checkOf(db, job));
    db.workflow_jobs.delete(job);
  }
  db.check_suites.delete(suiteOf(db, run));
  db.workflow_runs.delete(run);
}

function announceRun(acting: Acting, run: WorkflowRun, action: string): void {
  emit(acting, run.repo, 'workflow_run', () => ({
    action,
    workflow_run: presentRun(acting, run),
    workflow: presentWorkflow(acting, found(acting.db.workflows.get(run.workflow_id))),
  }));
}
