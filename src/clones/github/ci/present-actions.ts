import { baseName } from '../../git/trees.js';
import { presentUser } from '../accounts/present.js';
import { found } from '../api/errors.js';
import { nodeId, repoUrl, type Schemas, WEB } from '../api/wire.js';
import type { Acting } from '../context.js';
import { repoOf } from '../repos/access.js';
import { presentRepo } from '../repos/present.js';
import { checkRunPage, suiteOf } from './checks.js';
import type { Job, Workflow, WorkflowRun } from './collections.js';
import { presentHeadCommit, presentPullsOf } from './present-checks.js';
import { checkOf, runOf } from './runs.js';

export function workflowPage(workflow: Workflow): string {
  return `${WEB}/${workflow.repo}/actions/workflows/${baseName(workflow.path)}`;
}

export function runPage(run: WorkflowRun): string {
  return `${WEB}/${run.repo}/actions/runs/${run.id}`;
}

export function runUrl(acting: Acting, run: WorkflowRun): string {
  return `${repoUrl(acting, run.repo)}/actions/runs/${run.id}`;
}

export function presentWorkflow(acting: Acting, workflow: Workflow): Schemas['workflow'] {
  const { repo, ...stored } = workflow;
  return {
    ...stored,
    node_id: nodeId('Workflow', workflow.id),
    url: `${repoUrl(acting, repo)}/actions/workflows/${workflow.id}`,
    html_url: `${WEB}/${repo}/blob/${repoOf(acting.db, workflow).default_branch}/${workflow.path}`,
    badge_url: `${workflowPage(workflow)}/badge.svg`,
  };
}

export function presentRun(acting: Acting, run: WorkflowRun, withoutPulls = false): Schemas['workflow-run'] {
  const { db } = acting;
  const { repo, inputs: _, has_logs: __, actor, triggering_actor, ...stored } = run;
  const [base, url] = [repoUrl(acting, repo), runUrl(acting, run)];
  const repository = presentRepo(acting, repoOf(db, run));
  return {
    ...stored,
    node_id: nodeId('WorkflowRun', run.id),
    check_suite_node_id: nodeId('CheckSuite', run.check_suite_id),
    path: found(db.workflows.get(run.workflow_id)).path,
    actor: presentUser(acting, actor),
    triggering_actor: presentUser(acting, triggering_actor),
    url,
    html_url: runPage(run),
    jobs_url: `${url}/jobs`,
    logs_url: `${url}/logs`,
    artifacts_url: `${url}/artifacts`,
    cancel_url: `${url}/cancel`,
    rerun_url: `${url}/rerun`,
    previous_attempt_url: run.run_attempt > 1 ? `${url}/attempts/${run.run_attempt - 1}` : null,
    check_suite_url: `${base}/check-suites/${run.check_suite_id}`,
    workflow_url: `${base}/actions/workflows/${run.workflow_id}`,
    referenced_workflows: [],
    pull_requests: withoutPulls ? [] : presentPullsOf(acting, suiteOf(db, run)),
    head_commit: presentHeadCommit(db, run),
    repository,
    head_repository: repository,
  };
}

export function presentJob(acting: Acting, job: Job): Schemas['job'] {
  const { db } = acting;
  const [run, check] = [runOf(db, job), checkOf(db, job)];
  const { id, name, status, conclusion, head_sha, started_at, completed_at } = check;
  const base = repoUrl(acting, run.repo);
  return {
    ...{ id, name, status, conclusion, head_sha, started_at, completed_at },
    node_id: nodeId('CheckRun', id),
    run_id: run.id,
    run_attempt: job.run_attempt,
    run_url: runUrl(acting, run),
    workflow_name: run.name,
    head_branch: run.head_branch,
    url: `${base}/actions/jobs/${id}`,
    html_url: checkRunPage(db, check),
    check_run_url: `${base}/check-runs/${id}`,
    created_at: started_at,
    steps: job.steps.map((step, place) => ({
      name: step.name,
      number: place + 1,
      status: step.status,
      conclusion: step.conclusion,
      started_at: step.status === 'queued' ? null : started_at,
      completed_at: step.conclusion && (completed_at ?? started_at),
    })),
    labels: ['ubuntu-latest'],
    runner_id: null,
    runner_name: null,
    runner_group_id: null,
    runner_group_name: null,
  };
}
