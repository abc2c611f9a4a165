import * as z from 'zod';
import type { State, Vocabulary } from '../../../model/vocabulary.js';
import { defineCollection } from '../../../world/define-clone.js';
import { count, flag, IN_REPO, nullableText, type RowOf, text } from '../api/fields.js';
import type { JobPlan, Step, WorkflowPlan } from './plans.js';

export const STATUSES = ['queued', 'in_progress', 'completed'] as const;
export const CONCLUSIONS = [
  'success',
  'failure',
  'neutral',
  'cancelled',
  'skipped',
  'timed_out',
  'action_required',
] as const;

export type Conclusion = (typeof CONCLUSIONS)[number];

/** How far a step, a check or a run has come. */
export interface Progress {
  status: (typeof STATUSES)[number];
  conclusion: Conclusion | null;
}

export interface Annotation {
  path: string;
  start_line: number;
  end_line: number;
  start_column?: number;
  end_column?: number;
  annotation_level: 'notice' | 'warning' | 'failure';
  message: string;
  title?: string;
  raw_details?: string;
}

/** What GitHub writes by itself after a push. For the `consequences` of whatever pushes. */
export const RUN_COLLECTIONS = ['workflows', 'workflow_runs', 'check_runs'];

const progress = { status: z.enum(STATUSES), conclusion: z.enum(CONCLUSIONS).nullable() };
const PROGRESS_FIELDS = ['status', 'conclusion'];

const ending = (...conclusions: Conclusion[]): State => ({
  holds: conclusions.map((conclusion) => `it.conclusion == "${conclusion}"`).join(' || '),
  fields: PROGRESS_FIELDS,
});

const PROGRESS_STATES: Vocabulary['states'] = {
  queued: { holds: 'it.status == "queued"', fields: PROGRESS_FIELDS },
  running: { holds: 'it.status == "in_progress"', fields: PROGRESS_FIELDS },
  completed: { holds: 'it.status == "completed"', fields: PROGRESS_FIELDS },
  successful: ending('success'),
  passing: ending('success'),
  failed: ending('failure', 'timed_out'),
  failing: ending('failure', 'timed_out'),
  cancelled: ending('cancelled'),
  canceled: ending('cancelled'),
};

const PROGRESS_WORDS: Vocabulary['fields'] = {
  name: { field: 'name', kind: 'text' },
  status: { field: 'status', kind: 'text' },
  conclusion: { field: 'conclusion', kind: 'text' },
};

const checkSuites = defineCollection({
  schema: z.object({ id: count, repo: text, head_sha: text, head_branch: nullableText, app: text, created_at: text }),
  key: ['id'],
  label: 'check suite {id} in {repo}',
  indexes: { sha: { by: (suite) => suite.head_sha } },
  role: 'derived',
});

/** Each job of a workflow run is one too, under the same id. */
const checkRuns = defineCollection({
  schema: z.object({
    id: count,
    repo: text,
    check_suite_id: count,
    head_sha: text,
    /** The slug of the app that reports it. */
    app: text,
    name: text,
    ...progress,
    external_id: text,
    details_url: nullableText,
    title: text,
    summary: text,
    text,
    annotations: z.custom<Annotation[]>(),
    started_at: text,
    completed_at: nullableText,
  }),
  key: ['id'],
  label: 'check run "{name}" in {repo}',
  indexes: { suite: { by: (run) => run.check_suite_id } },
  bookkeeping: ['repo', 'started_at', 'completed_at'],
  vocabulary: {
    nouns: [
      { singular: 'check run', plural: 'check runs' },
      { singular: 'job', plural: 'jobs', where: 'it.app == "github-actions"' },
    ],
    states: PROGRESS_STATES,
    creationVerbs: ['reported', 'posted'],
    nameField: 'name',
    textFields: ['title', 'summary', 'text'],
    fields: { ...PROGRESS_WORDS, title: { field: 'title', kind: 'text' }, summary: { field: 'summary', kind: 'text' } },
    links: [IN_REPO],
  },
});

const workflows = defineCollection({
  schema: z.object({
    id: count,
    repo: text,
    name: text,
    path: text,
    state: z.enum(['active', 'disabled_manually', 'deleted']),
    created_at: text,
    updated_at: text,
  }),
  key: ['id'],
  label: 'workflow "{name}" in {repo}',
  indexes: { repo: { by: (workflow) => workflow.repo } },
  bookkeeping: ['repo', 'updated_at'],
  vocabulary: {
    nouns: [{ singular: 'workflow', plural: 'workflows' }],
    states: {
      active: { holds: 'it.state == "active"', fields: ['state'] },
      enabled: { holds: 'it.state == "active"', fields: ['state'] },
      disabled: { holds: 'it.state == "disabled_manually"', fields: ['state'] },
    },
    nameField: 'name',
    fields: { name: { field: 'name', kind: 'text' }, path: { field: 'path', kind: 'text' } },
    links: [IN_REPO],
  },
});

const runSchema = z.object({
  id: count,
  repo: text,
  workflow_id: count,
  check_suite_id: count,
  /** The workflow's name. */
  name: text,
  display_title: text,
  run_number: count,
  run_attempt: count,
  event: text,
  ...progress,
  /** The branch or tag. */
  head_branch: text,
  head_sha: text,
  inputs: z.record(text, text),
  actor: text,
  triggering_actor: text,
  has_logs: flag,
  created_at: text,
  run_started_at: text,
  updated_at: text,
});

const RERUN: State = {
  holds: 'it.run_attempt > 1',
  fields: ['run_attempt', 'triggering_actor', 'has_logs', ...PROGRESS_FIELDS],
  repeats: true,
};

const workflowRuns = defineCollection({
  schema: runSchema,
  key: ['id'],
  label: 'run #{run_number} of "{name}" in {repo}',
  indexes: {
    repo: { by: (run) => run.repo, order: (run) => run.created_at },
    workflow: { by: (run) => run.workflow_id, order: (run) => run.created_at },
    suite: { by: (run) => run.check_suite_id },
  },
  bookkeeping: ['repo', 'run_started_at', 'updated_at'],
  vocabulary: {
    nouns: [
      { singular: 'workflow run', plural: 'workflow runs' },
      { singular: 'manual run', plural: 'manual runs', where: 'it.event == "workflow_dispatch"' },
    ],
    states: { ...PROGRESS_STATES, rerun: RERUN, 're-run': RERUN, retried: RERUN },
    creationVerbs: ['started', 'triggered'],
    nameField: 'name',
    textFields: ['name', 'display_title'],
    mentions: [{ pattern: '#(\\d+)', field: 'run_number' }],
    fields: {
      ...PROGRESS_WORDS,
      event: { field: 'event', kind: 'text' },
      branch: { field: 'head_branch', kind: 'text', phrases: ['on branch', 'on the branch'] },
      attempt: { field: 'run_attempt', kind: 'number' },
    },
    links: [{ to: 'workflows', on: { workflow_id: 'id' }, words: ['of', 'for'] }, IN_REPO],
    consequences: ['check_runs'],
  },
});

/** A run as it stood when it was started again. */
const earlierAttempts = defineCollection({
  schema: runSchema,
  key: ['id', 'run_attempt'],
  label: 'attempt {run_attempt} of run {id}',
  role: 'private',
});

const workflowPlans = defineCollection({
  schema: z.custom<WorkflowPlan & { workflow_id: number }>(),
  key: ['workflow_id'],
  label: 'plan of workflow {workflow_id}',
  role: 'private',
});

/** What a job has beyond its check run. */
const workflowJobs = defineCollection({
  schema: z.custom<{ id: number; run_id: number; run_attempt: number; plan: JobPlan; steps: Step[] }>(),
  key: ['id'],
  label: 'job {id}',
  indexes: { run: { by: (job) => job.run_id } },
  role: 'private',
});

export const ciCollections = {
  check_suites: checkSuites,
  check_runs: checkRuns,
  workflows,
  workflow_runs: workflowRuns,
  workflow_plans: workflowPlans,
  workflow_jobs: workflowJobs,
  earlier_attempts: earlierAttempts,
};

export type CheckSuite = RowOf<typeof checkSuites>;
export type CheckRun = RowOf<typeof checkRuns>;
export type Workflow = RowOf<typeof workflows>;
export type WorkflowRun = RowOf<typeof workflowRuns>;
export type Job = RowOf<typeof workflowJobs>;
