import type * as Schema from '@octokit/graphql-schema';
import type { GraphQLEnumType } from 'graphql';
import { sameName } from '../../api/fields.js';
import { nodeId } from '../../api/wire.js';
import { appNamed, checkRunPage, latestRuns, latestRunsOn, progressOf, runsIn, suitesOn } from '../../ci/checks.js';
import type { Annotation, CheckRun, CheckSuite, Workflow, WorkflowRun } from '../../ci/collections.js';
import { runPage, workflowPage } from '../../ci/present-actions.js';
import type { Status } from '../../code/collections.js';
import { checkResultsOf, latestStatuses } from '../../code/statuses.js';
import type { Context, Db } from '../../context.js';
import { findThread, isPull } from '../../issues/threads.js';
import { repoOf } from '../../repos/access.js';
import { orderedBy } from '../engine/connections.js';
import { resolved } from '../engine/errors.js';
import { enumOf, idFields, pageFields, type Resolvers, typed } from '../engine/fields.js';
import { schema } from '../engine/schema.js';
import { accountNamed, type GitSource, nodeWithId, refNamed } from '../nodes.js';
import { repositoryField, timeFields } from './comments.js';

function worstOf(outcomes: string[]): string | null {
  return enumOf(['error', 'failure', 'pending'].find((outcome) => outcomes.includes(outcome)) ?? 'success');
}

/** GitHub lists every state, also with a count of none, and `gh` takes an empty list for no answer. */
function countsOf(enumName: string, states: string[]): object[] {
  return (schema.getType(enumName) as GraphQLEnumType).getValues().map(({ name }) => ({
    state: name,
    count: states.filter((state) => enumOf(state) === name).length,
  }));
}

/** Null for a commit that nothing has reported on. */
export function rollupOf(db: Db, { repo, sha }: GitSource): object | null {
  const [runs, statuses] = [latestRunsOn(db, repo, sha), latestStatuses(db, repo, sha)];
  if (runs.length + statuses.length === 0) return null;
  return {
    id: nodeId('StatusCheckRollup', `${repo.id}:${sha}`),
    commit: { repo, sha },
    state: worstOf(checkResultsOf(db, repo, sha).map(({ outcome }) => outcome)),
    contexts: {
      rows: [...runs.map((run) => typed('CheckRun', run)), ...statuses.map((status) => typed('StatusContext', status))],
      more: {
        checkRunCount: runs.length,
        checkRunCountsByState: countsOf(
          'CheckRunState',
          runs.map((run) => run.conclusion ?? run.status),
        ),
        statusContextCount: statuses.length,
        statusContextCountsByState: countsOf(
          'StatusState',
          statuses.map((status) => status.state),
        ),
      },
    },
  };
}

export const commitCheckFields: Resolvers<GitSource> = {
  statusCheckRollup: (source, _, { db }) => rollupOf(db, source),
  status({ repo, sha }, _, { db }) {
    const contexts = latestStatuses(db, repo, sha);
    return contexts.length === 0 ? null : { contexts, state: worstOf(contexts.map(({ state }) => state)) };
  },
  checkSuites({ repo, sha }, { filterBy }: Schema.CommitCheckSuitesArgs, { db }) {
    const { appId, checkName } = filterBy ?? {};
    return suitesOn(db, repo, sha)
      .filter((suite) => !appId || appNamed(db, suite.app).id === appId)
      .filter((suite) => !checkName || runsIn(db, suite).some(({ name }) => name === checkName));
  },
};

function isRequired(context: Context, repo: string, name: string, args: Schema.CheckRunIsRequiredArgs): boolean {
  const { pullRequestId: id, pullRequestNumber: number } = args;
  const thread = id ? nodeWithId(context, id, 'PullRequest') : findThread(context.db, repo, number ?? 0);
  const pull = resolved(thread && isPull(thread) ? thread : null, `a PullRequest with the number of ${number}.`);
  const required = context.db.branch_protections.get(pull.repo, pull.base)?.required_status_checks?.contexts ?? [];
  return required.some((other) => sameName(other, name));
}

const statusContext: Resolvers<Status> = {
  ...idFields<Status>('StatusContext'),
  context: 'context',
  state: (status) => enumOf(status.state),
  description: (status) => status.description || null,
  targetUrl: 'target_url',
  createdAt: 'created_at',
  updatedAt: 'created_at',
  creator: (status, _, { db }) => accountNamed(db, status.creator),
  commit: (status, _, { db }) => ({ repo: repoOf(db, status), sha: status.sha }),
  isRequired: (status, args, context) => isRequired(context, status.repo, status.context, args),
};

const checkRun: Resolvers<CheckRun> = {
  ...idFields<CheckRun>('CheckRun'),
  ...pageFields<CheckRun>((run, { db }) => checkRunPage(db, run)),
  ...repositoryField,
  name: 'name',
  status: (run) => enumOf(run.status),
  conclusion: (run) => enumOf(run.conclusion),
  startedAt: 'started_at',
  completedAt: 'completed_at',
  detailsUrl: (run, _, { db }) => run.details_url ?? checkRunPage(db, run),
  permalink: (run, _, { db }) => checkRunPage(db, run),
  externalId: 'external_id',
  title: (run) => run.title || null,
  summary: (run) => run.summary || null,
  text: (run) => run.text || null,
  annotations: 'annotations',
  checkSuite: (run, _, { db }) => db.check_suites.get(run.check_suite_id),
  isRequired: (run, args, context) => isRequired(context, run.repo, run.name, args),
  steps: (run, { number }: Schema.CheckRunStepsArgs, { db }) =>
    (db.workflow_jobs.get(run.id)?.steps ?? [])
      .map((step, place) => ({
        ...step,
        number: place + 1,
        status: enumOf(step.status),
        conclusion: enumOf(step.conclusion),
      }))
      .filter((step) => step.number === (number ?? step.number)),
};

const annotation: Resolvers<Annotation> = {
  path: 'path',
  title: 'title',
  message: 'message',
  rawDetails: 'raw_details',
  annotationLevel: (note) => enumOf(note.annotation_level),
  location: (note) => ({
    start: { line: note.start_line, column: note.start_column },
    end: { line: note.end_line, column: note.end_column },
  }),
};

const checkSuite: Resolvers<CheckSuite> = {
  ...idFields<CheckSuite>('CheckSuite'),
  ...repositoryField,
  createdAt: 'created_at',
  status: (suite, _, { db }) => enumOf(progressOf(latestRuns(runsIn(db, suite))).status),
  conclusion: (suite, _, { db }) => enumOf(progressOf(latestRuns(runsIn(db, suite))).conclusion),
  commit: (suite, _, { db }) => ({ repo: repoOf(db, suite), sha: suite.head_sha }),
  branch: (suite, _, { db }) => refNamed(db, repoOf(db, suite), `refs/heads/${suite.head_branch}`),
  app(suite, _, { db }) {
    const { id, slug, name } = appNamed(db, suite.app);
    return { id: nodeId('Integration', id), databaseId: id, slug, name };
  },
  workflowRun: (suite, _, { db }) => db.workflow_runs.by('suite', suite.id).first(),
  checkRuns(suite, { filterBy }: Schema.CheckSuiteCheckRunsArgs, { db }) {
    const { checkType, checkName, status, statuses, conclusions } = filterBy ?? {};
    const isAmong = (word: string | null, wanted?: (string | null)[] | null): boolean =>
      wanted?.includes(enumOf(word)) ?? true;
    return (checkType === 'ALL' ? runsIn(db, suite) : latestRuns(runsIn(db, suite)))
      .filter((run) => run.name === (checkName ?? run.name) && isAmong(run.conclusion, conclusions))
      .filter((run) => isAmong(run.status, statuses ?? (status && [status])));
  },
};

const workflowRun: Resolvers<WorkflowRun> = {
  ...idFields<WorkflowRun>('WorkflowRun'),
  ...pageFields<WorkflowRun>(runPage),
  ...timeFields,
  event: 'event',
  runNumber: 'run_number',
  runAttempt: 'run_attempt',
  displayTitle: 'display_title',
  workflow: (run, _, { db }) => db.workflows.get(run.workflow_id),
  checkSuite: (run, _, { db }) => db.check_suites.get(run.check_suite_id),
};

const workflow: Resolvers<Workflow> = {
  ...idFields<Workflow>('Workflow'),
  ...pageFields<Workflow>(workflowPage),
  ...timeFields,
  name: 'name',
  state: (workflow) => enumOf(workflow.state),
  runs: (workflow, { orderBy }: Schema.WorkflowRunsArgs, { db }) =>
    orderedBy(db.workflow_runs.by('workflow', workflow.id), orderBy, { CREATED_AT: (run) => run.created_at }),
};

export const checkTypes = {
  StatusContext: statusContext,
  CheckRun: checkRun,
  CheckAnnotation: annotation,
  CheckSuite: checkSuite,
  WorkflowRun: workflowRun,
  Workflow: workflow,
};
