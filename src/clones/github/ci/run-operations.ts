import * as z from 'zod';
import { Gap, Reply } from '../../../world/exchange.js';
import { boolean, integer } from '../../../world/parameters.js';
import type { Rows } from '../../../world/store/rows.js';
import { forbidden } from '../api/errors.js';
import { sameName } from '../api/fields.js';
import { repoInput, type Shape } from '../api/inputs.js';
import { countedPage, type PageInput, paging } from '../api/paging.js';
import { type Context, type GitHubOperation, operation } from '../context.js';
import { readRepo } from '../repos/access.js';
import { dated } from '../search/matching.js';
import { readJob, readRun, writeRun } from './addresses.js';
import type { Job, Workflow, WorkflowRun } from './collections.js';
import { isFailed } from './plans.js';
import { presentJob, presentRun } from './present-actions.js';
import { cancelRun, deleteRun, jobsOf, rerun } from './runs.js';
import { readWorkflow, workflowId } from './workflow-operations.js';

interface RunFilter {
  actor?: string;
  branch?: string;
  event?: string;
  status?: string;
}

interface RunListing extends RunFilter, PageInput {
  created?: string;
  head_sha?: string;
  check_suite_id?: number;
  exclude_pull_requests?: boolean;
  /** The MCP tool gathers the filters in this. */
  workflow_runs_filter?: RunFilter;
}

function runListing(): Shape<RunListing> {
  const text = z.string().optional();
  const filter = { actor: text, branch: text, event: text, status: text.describe('A status or a conclusion') };
  return {
    ...filter,
    created: text,
    head_sha: text,
    check_suite_id: integer().optional(),
    exclude_pull_requests: boolean().optional(),
    workflow_runs_filter: z.strictObject(filter).optional(),
    ...paging(),
  };
}

function listRuns(context: Context, input: RunListing, all: Rows<WorkflowRun>, workflows: Iterable<Workflow>): Reply {
  const { actor, branch, event, status, created, head_sha, check_suite_id } = {
    ...input,
    ...input.workflow_runs_filter,
  };
  const tests: ((run: WorkflowRun) => unknown)[] = created
    ? [dated((run: WorkflowRun) => run.created_at)(created)]
    : [];
  if (actor) tests.push((run) => sameName(run.actor, actor));
  if (branch) tests.push((run) => run.head_branch === branch);
  if (event) tests.push((run) => run.event === event);
  if (status) tests.push((run) => run.status === status || run.conclusion === status);
  if (head_sha) tests.push((run) => run.head_sha === head_sha);
  if (check_suite_id) tests.push((run) => run.check_suite_id === check_suite_id);
  const newestFirst = all.reversed();
  const runs = tests.length === 0 ? newestFirst : newestFirst.filter((run) => tests.every((test) => test(run)));
  if (runs.length === 0) refuseUnplanned(context, workflows);
  return countedPage(context, input, 'workflow_runs', runs, (run) =>
    presentRun(context, run, input.exclude_pull_requests),
  );
}

/** GitHub might have run such a workflow, so "no runs" could leave an agent waiting in vain. */
function refuseUnplanned({ db }: Context, workflows: Iterable<Workflow>): void {
  const unplanned = [...workflows].find(({ id, state }) => state === 'active' && !db.workflow_plans.get(id));
  if (unplanned) throw new Gap(`runs of ${unplanned.path}, which has no entry under "workflows" in the seed`);
}

function listJobs(context: Context, input: PageInput, jobs: Job[]): Reply {
  return countedPage(context, input, 'jobs', jobs, (job) => presentJob(context, job));
}

/** `gh` always sends these, as false. */
function debugging(): Shape<{ enable_debug_logging?: boolean; enable_debugger?: boolean }> {
  return { enable_debug_logging: z.boolean().optional(), enable_debugger: z.boolean().optional() };
}

function refuseDebugging(input: { enable_debug_logging?: boolean; enable_debugger?: boolean }): void {
  if (input.enable_debug_logging || input.enable_debugger) throw new Gap('running a workflow again with debugging');
}

const ACTIONS = '/repos/{owner}/{repo}/actions';
const RUN = `${ACTIONS}/runs/{run_id}`;
const BY_RUN = { resource_id: 'run_id' };

interface RunAction {
  name: string;
  summary: string;
  path: string;
  tool: string | false;
  status: number;
  act(context: Context, run: WorkflowRun): void;
}

/** An operation that changes a run and answers with an empty object. */
function runAction({ name, summary, path, tool, status, act }: RunAction): GitHubOperation {
  return operation({
    name,
    summary,
    route: `POST ${RUN}/${path}`,
    tool: tool && [{ name: tool }, { name: 'actions_run_trigger', select: { method: tool } }],
    input: () => repoInput({ run_id: integer(), ...debugging() }),
    handle(input, context) {
      refuseDebugging(input);
      act(context, writeRun(context, input));
      return Reply.json(status, {});
    },
  });
}

export const runOperations: GitHubOperation[] = [
  operation({
    name: 'actions/list-workflow-runs-for-repo',
    summary: "List a repository's workflow runs",
    route: `GET ${ACTIONS}/runs`,
    tool: [{ name: 'list_workflow_runs' }, { name: 'actions_list', select: { method: 'list_workflow_runs' } }],
    input: () => repoInput(runListing()),
    handle: (input, context) => {
      const { db } = context;
      const repo = readRepo(context, input).full_name;
      return listRuns(context, input, db.workflow_runs.by('repo', repo), db.workflows.by('repo', repo));
    },
  }),
  operation({
    name: 'actions/list-workflow-runs',
    summary: "List a workflow's runs",
    route: `GET ${ACTIONS}/workflows/{workflow_id}/runs`,
    tool: [
      { name: 'list_workflow_runs' },
      { name: 'actions_list', select: { method: 'list_workflow_runs' }, rename: { resource_id: 'workflow_id' } },
    ],
    input: () => repoInput({ ...workflowId(), ...runListing() }),
    handle: (input, context) => {
      const workflow = readWorkflow(context, input);
      return listRuns(context, input, context.db.workflow_runs.by('workflow', workflow.id), [workflow]);
    },
  }),
  operation({
    name: 'actions/get-workflow-run',
    summary: 'Get a workflow run',
    route: `GET ${RUN}`,
    tool: [
      { name: 'get_workflow_run' },
      { name: 'actions_get', select: { method: 'get_workflow_run' }, rename: BY_RUN },
    ],
    input: () => repoInput({ run_id: integer(), exclude_pull_requests: boolean().optional() }),
    handle: (input, context) => presentRun(context, readRun(context, input), input.exclude_pull_requests),
  }),
  operation({
    name: 'actions/get-workflow-run-attempt',
    summary: 'Get one attempt of a workflow run',
    route: `GET ${RUN}/attempts/{attempt_number}`,
    tool: 'minor',
    input: () =>
      repoInput({ run_id: integer(), attempt_number: integer(), exclude_pull_requests: boolean().optional() }),
    handle(input, context) {
      const run = presentRun(context, readRun(context, input), input.exclude_pull_requests);
      const url = `${run.url}/attempts/${input.attempt_number}`;
      return { ...run, jobs_url: `${url}/jobs`, logs_url: `${url}/logs` };
    },
  }),
  operation({
    name: 'actions/delete-workflow-run',
    summary: 'Delete a workflow run',
    route: `DELETE ${RUN}`,
    tool: 'minor',
    input: () => repoInput({ run_id: integer() }),
    handle: (input, context) => deleteRun(context.db, writeRun(context, input)),
  }),
  operation({
    name: 'actions/list-jobs-for-workflow-run',
    summary: "List a workflow run's jobs",
    route: `GET ${RUN}/jobs`,
    tool: [
      { name: 'list_workflow_jobs' },
      { name: 'actions_list', select: { method: 'list_workflow_jobs' }, rename: BY_RUN },
    ],
    input() {
      const filter = z.enum(['latest', 'all']).optional();
      return repoInput({
        run_id: integer(),
        filter,
        workflow_jobs_filter: z.strictObject({ filter }).optional(),
        ...paging(),
      });
    },
    handle(input, context) {
      const { db } = context;
      const run = readRun(context, input);
      const isAll = (input.workflow_jobs_filter?.filter ?? input.filter) === 'all';
      return listJobs(context, input, isAll ? db.workflow_jobs.by('run', run.id).slice() : jobsOf(db, run));
    },
  }),
  operation({
    name: 'actions/list-jobs-for-workflow-run-attempt',
    summary: 'List the jobs of one attempt of a workflow run',
    route: `GET ${RUN}/attempts/{attempt_number}/jobs`,
    tool: 'minor',
    input: () => repoInput({ run_id: integer(), attempt_number: integer(), ...paging() }),
    handle: (input, context) => listJobs(context, input, jobsOf(context.db, readRun(context, input))),
  }),
  operation({
    name: 'actions/get-job-for-workflow-run',
    summary: 'Get a job',
    route: `GET ${ACTIONS}/jobs/{job_id}`,
    tool: { name: 'actions_get', select: { method: 'get_workflow_job' }, rename: { resource_id: 'job_id' } },
    input: () => repoInput({ job_id: integer() }),
    handle: (input, context) => presentJob(context, readJob(context, input)),
  }),
  operation({
    name: 'actions/list-workflow-run-artifacts',
    summary: "List a workflow run's artifacts, of which there are none",
    route: `GET ${RUN}/artifacts`,
    tool: [
      { name: 'list_workflow_run_artifacts' },
      { name: 'actions_list', select: { method: 'list_workflow_run_artifacts' }, rename: BY_RUN },
    ],
    input: () => repoInput({ run_id: integer(), ...paging() }),
    handle(input, context) {
      readRun(context, input);
      return { total_count: 0, artifacts: [] };
    },
  }),
  runAction({
    name: 'actions/re-run-workflow',
    summary: 'Run all the jobs of a workflow run again',
    path: 'rerun',
    tool: 'rerun_workflow_run',
    status: 201,
    act: (context, run) => rerun(context, run, () => true),
  }),
  runAction({
    name: 'actions/re-run-workflow-failed-jobs',
    summary: 'Run the failed jobs again',
    path: 'rerun-failed-jobs',
    tool: 'rerun_failed_jobs',
    status: 201,
    act: (context, run) => rerun(context, run, isFailed),
  }),
  runAction({
    name: 'actions/cancel-workflow-run',
    summary: 'Cancel a workflow run',
    path: 'cancel',
    tool: 'cancel_workflow_run',
    status: 202,
    act: cancelRun,
  }),
  runAction({
    name: 'actions/force-cancel-workflow-run',
    summary: 'Cancel a workflow run by force',
    path: 'force-cancel',
    tool: 'minor',
    status: 202,
    act: cancelRun,
  }),
  operation({
    name: 'actions/re-run-job-for-workflow-run',
    summary: 'Run one job again, with those that need it',
    route: `POST ${ACTIONS}/jobs/{job_id}/rerun`,
    tool: 'minor',
    input: () => repoInput({ job_id: integer(), ...debugging() }),
    handle(input, context) {
      refuseDebugging(input);
      const job = readJob(context, input);
      const run = writeRun(context, { ...input, run_id: job.run_id });
      if (job.run_attempt !== run.run_attempt) throw forbidden('Only jobs from the current attempt can be re-run');
      rerun(context, run, (check) => check.id === job.id);
      return Reply.json(201, {});
    },
  }),
];
