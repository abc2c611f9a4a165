import * as z from 'zod';
import { Reply } from '../../../world/exchange.js';
import { boolean, integer } from '../../../world/parameters.js';
import { found, notFound, refusal } from '../api/errors.js';
import { type RepoAddress, repoInput } from '../api/inputs.js';
import { digestOf } from '../api/json-cache.js';
import { redirect } from '../api/wire.js';
import { textReply } from '../code/present.js';
import { type Acting, type Context, type Db, type GitHubOperation, operation } from '../context.js';
import { readJob, readRun, writeRun } from './addresses.js';
import type { Job, WorkflowRun } from './collections.js';
import { isFailed, type Step } from './plans.js';
import { checkOf, jobsOf, runOf } from './runs.js';

const LONGEST_FOLDER_NAME = 90;
const DEFAULT_TAIL_LINES = 500;

function stepLog(db: Db, job: Job, step: Step): string {
  const lines = [`##[group]${step.name}`, '##[endgroup]', ...(step.log ? step.log.trimEnd().split(/\r?\n/) : [])];
  if (step.conclusion === 'cancelled') lines.push('##[error]The operation was canceled.');
  else if (isFailed(step)) lines.push('##[error]Process completed with exit code 1.');
  const time = checkOf(db, job).started_at.replace('Z', '.0000000Z');
  return lines.map((line) => `${time} ${line}\n`).join('');
}

function hasRun(step: Step): boolean {
  return step.status !== 'queued' && step.conclusion !== 'skipped';
}

function jobLog(db: Db, job: Job): string {
  return job.steps
    .filter(hasRun)
    .map((step) => stepLog(db, job, step))
    .join('');
}

/** One file for each job, and a folder of the same name with one for each of its steps. */
async function runArchive(db: Db, run: WorkflowRun, attempt: number): Promise<Buffer> {
  const { zipSync } = await import('fflate');
  const fileName = (name: string): string => name.replace(/[/:]/g, '').slice(0, LONGEST_FOLDER_NAME).trim();
  const files: Record<string, Buffer> = {};
  for (const [place, job] of jobsOf(db, run, attempt).entries()) {
    const folder = fileName(job.plan.name);
    if (job.steps.some(hasRun)) files[`${place}_${folder}.txt`] = Buffer.from(jobLog(db, job));
    for (const [index, step] of job.steps.entries()) {
      if (hasRun(step))
        files[`${folder}/${index + 1}_${fileName(step.name)}.txt`] = Buffer.from(stepLog(db, job, step));
    }
  }
  return Buffer.from(zipSync(files, { mtime: run.updated_at }));
}

function requireLogs(run: WorkflowRun): void {
  if (!run.has_logs) throw refusal(410, 'Server Error');
}

/** Clients follow the redirect without their token, so the address itself is the permission. */
function signatureFor(run: WorkflowRun): string {
  return digestOf(`${run.id} ${run.head_sha}`);
}

function signedUrl({ request }: Acting, run: WorkflowRun, rest: string): string {
  return `${request.origin}/_logs/${signatureFor(run)}/${rest}`;
}

function jobLogUrl(acting: Acting, job: Job): string {
  const run = runOf(acting.db, job);
  requireLogs(run);
  if (!job.steps.some(hasRun)) throw notFound();
  return signedUrl(acting, run, `jobs/${job.id}`);
}

function redirectToArchive(context: Context, run: WorkflowRun): Reply {
  requireLogs(found(context.db.workflow_runs.get(run.id)));
  if (run.status !== 'completed') throw notFound();
  return redirect(signedUrl(context, run, `runs/${run.id}/${run.run_attempt}`));
}

function signedRun(db: Db, id: number, signature: string): WorkflowRun {
  const run = db.workflow_runs.get(id);
  return found(run?.has_logs && signatureFor(run) === signature ? run : undefined);
}

interface LogRequest extends RepoAddress {
  job_id?: number;
  run_id?: number;
  failed_only?: boolean;
  return_content?: boolean;
  tail_lines?: number;
}

/** What GitHub's MCP server answers for one job, or for the failed jobs of a run. */
function logsForTool(input: LogRequest, context: Context): object {
  const { db } = context;
  const logOf = (job: Job): object => {
    const about = { job_id: job.id, job_name: job.plan.name };
    const logs_url = jobLogUrl(context, job);
    if (!input.return_content) return { ...about, logs_url };
    const lines = jobLog(db, job).trimEnd().split('\n');
    const tail = lines.slice(-(input.tail_lines || DEFAULT_TAIL_LINES));
    return { ...about, logs_content: tail.join('\n'), original_length: lines.length };
  };
  if (!input.failed_only && input.job_id) return logOf(readJob(context, { ...input, job_id: input.job_id }));
  if (!input.failed_only) throw refusal(422, 'job_id is required when failed_only is false');
  if (!input.run_id) throw refusal(422, 'run_id is required when failed_only is true');
  const jobs = jobsOf(db, readRun(context, { ...input, run_id: input.run_id }));
  const failed = jobs.filter((job) => checkOf(db, job).conclusion === 'failure');
  return { run_id: input.run_id, total_jobs: jobs.length, failed_jobs: failed.length, logs: failed.map(logOf) };
}

const ACTIONS = '/repos/{owner}/{repo}/actions';

export const logOperations: GitHubOperation[] = [
  operation({
    name: 'actions/download-job-logs-for-workflow-run',
    summary: "Redirect to a job's log",
    route: `GET ${ACTIONS}/jobs/{job_id}/logs`,
    tool: false,
    input: () => repoInput({ job_id: integer() }),
    handle: (input, context) => redirect(jobLogUrl(context, readJob(context, input))),
  }),
  operation({
    name: 'actions/download-workflow-run-logs',
    summary: "Redirect to a zip of a workflow run's logs",
    route: `GET ${ACTIONS}/runs/{run_id}/logs`,
    tool: [
      { name: 'get_workflow_run_logs' },
      { name: 'actions_get', select: { method: 'get_workflow_run_logs_url' }, rename: { resource_id: 'run_id' } },
    ],
    input: () => repoInput({ run_id: integer() }),
    handle: (input, context) => redirectToArchive(context, readRun(context, input)),
  }),
  operation({
    name: 'actions/download-workflow-run-attempt-logs',
    summary: 'Redirect to a zip of the logs of one attempt',
    route: `GET ${ACTIONS}/runs/{run_id}/attempts/{attempt_number}/logs`,
    tool: false,
    input: () => repoInput({ run_id: integer(), attempt_number: integer() }),
    handle: (input, context) => redirectToArchive(context, readRun(context, input)),
  }),
  operation({
    name: 'actions/delete-workflow-run-logs',
    summary: "Delete a workflow run's logs",
    route: `DELETE ${ACTIONS}/runs/{run_id}/logs`,
    tool: [
      { name: 'delete_workflow_run_logs' },
      { name: 'actions_run_trigger', select: { method: 'delete_workflow_run_logs' } },
    ],
    input: () => repoInput({ run_id: integer() }),
    handle(input, context) {
      const run = writeRun(context, input);
      if (run.status !== 'completed')
        throw refusal(403, 'Could not delete the logs of a workflow run that is in progress');
      context.db.workflow_runs.update(run, { has_logs: false });
    },
  }),
  operation({
    name: 'mcp/get-job-logs',
    summary: "Get a job's log, or those of a run's failed jobs",
    route: [],
    tool: 'get_job_logs',
    writes: false,
    input: () =>
      repoInput({
        job_id: integer().optional(),
        run_id: integer().optional(),
        failed_only: boolean().optional().describe('With run_id: the logs of all its failed jobs'),
        return_content: boolean().optional().describe('Give the text of the logs rather than their addresses'),
        tail_lines: integer(z.number().nonnegative()).optional(),
      }),
    handle: logsForTool,
  }),
  operation({
    name: 'actions/read-job-log',
    summary: "The address that a job's log redirects to",
    route: 'GET /_logs/{signature}/jobs/{job_id}',
    tool: false,
    input: () => z.object({ signature: z.string(), job_id: integer() }),
    handle({ signature, job_id }, { db }) {
      const job = found(db.workflow_jobs.get(job_id));
      signedRun(db, job.run_id, signature);
      return textReply(jobLog(db, job));
    },
  }),
  operation({
    name: 'actions/read-run-logs',
    summary: "The address that a run's logs redirect to",
    route: 'GET /_logs/{signature}/runs/{run_id}/{attempt_number}',
    tool: false,
    input: () => z.object({ signature: z.string(), run_id: integer(), attempt_number: integer() }),
    async handle({ signature, run_id, attempt_number }, { db }) {
      const archive = await runArchive(db, signedRun(db, run_id, signature), attempt_number);
      return new Reply(200, archive, { headers: { 'content-type': 'application/zip' } });
    },
  }),
];
