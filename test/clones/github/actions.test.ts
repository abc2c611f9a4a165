import { strFromU8, unzipSync } from 'fflate';
import { expect, test } from 'vitest';
import { callTool } from '../../../src/world/mcp/call-tool.js';
import { BROKEN_RUN, FLAKY_RUN, PIPELINE, startListening } from './ci-support.js';
import { APP, names, refused, startGitHub, withRoles } from './support.js';

const BROKEN = { ...APP, run_id: BROKEN_RUN };
const FLAKY = { ...APP, run_id: FLAKY_RUN };
const DEPLOY = { ...APP, workflow_id: 'deploy.yml' };

const outcomes = ({ data }) => data.jobs.map(({ name, status, conclusion }) => `${name} ${conclusion ?? status}`);
const runsOf = async (github, filter) =>
  (await github.actions.listWorkflowRunsForRepo({ ...APP, ...filter })).data.workflow_runs;

async function rewrite(github, branch, path, edit, message = 'Edit') {
  const { data } = await github.repos.getContent({ ...APP, path, ref: branch });
  const content = btoa(edit(atob(data.content)));
  return github.repos.createOrUpdateFileContents({ ...APP, path, branch, message, content, sha: data.sha });
}

test('workflows and runs are listed, newest first, and filtered', async () => {
  const { github } = await startGitHub(undefined, PIPELINE);
  expect(names((await github.actions.listRepoWorkflows(APP)).data.workflows)).toEqual(['CI', 'Deploy', 'Nightly']);
  const { data: deploy } = await github.actions.getWorkflow(DEPLOY);
  expect((await github.actions.getWorkflow({ ...APP, workflow_id: deploy.id })).data.path).toBe(
    '.github/workflows/deploy.yml',
  );
  expect(names((await github.actions.listWorkflowRuns(DEPLOY)).data.workflow_runs)).toEqual(['Deploy']);
  const numbered = async (filter) => (await runsOf(github, filter)).map(({ id }) => id % 10);
  expect(await numbered()).toEqual([6, 5, 4, 3, 2, 1]);
  expect(await numbered({ status: 'failure' })).toEqual([6, 5]);
  expect(await numbered({ branch: 'main', event: 'push', actor: 'sam' })).toEqual([2]);
  expect(await numbered({ created: `<${new Date(Date.now() - 864e6).toISOString().slice(0, 10)}` })).toEqual([1]);
  const { data: run } = await github.actions.getWorkflowRun(BROKEN);
  expect(run).toMatchObject({ conclusion: 'failure', event: 'pull_request', pull_requests: [{ number: 3 }] });
  expect(await numbered({ head_sha: run.head_sha, check_suite_id: run.check_suite_id })).toEqual([5]);
  expect((await github.actions.listWorkflowRunArtifacts(BROKEN)).data.total_count).toBe(0);
});

test('logs show the cause, from addresses that need no token', async () => {
  const { github } = await startGitHub({ repos: [{ full_name: 'acme/app', private: true }] }, PIPELINE);
  const jobs = await github.actions.listJobsForWorkflowRun(BROKEN);
  expect(outcomes(jobs)).toEqual(['lint success', 'test failure', 'build skipped']);
  const job = { ...APP, job_id: jobs.data.jobs[1].id };
  expect((await github.actions.getJobForWorkflowRun(job)).data.steps.at(-1)).toMatchObject({
    number: 3,
    conclusion: 'failure',
  });
  const moved = await github.actions.downloadJobLogsForWorkflowRun({ ...job, request: { redirect: 'manual' } });
  expect(moved.status).toBe(302);
  expect(await (await fetch(moved.headers.location)).text()).toContain('discount is undefined');
  expect((await fetch(moved.headers.location.replace('/_logs/', '/_logs/0'))).status).toBe(404);
  const files = unzipSync(new Uint8Array((await github.actions.downloadWorkflowRunLogs(BROKEN)).data));
  expect(strFromU8(files['test/3_Run npm test.txt'])).toContain('##[error]Process completed with exit code 1.');
  expect(Object.keys(files).filter((name) => !name.includes('/'))).toEqual(['0_lint.txt', '1_test.txt']);

  await github.actions.deleteWorkflowRunLogs(BROKEN);
  await refused(github.actions.downloadWorkflowRunLogs(BROKEN), 410);
  await refused(github.actions.downloadJobLogsForWorkflowRun(job), 410);
  await github.actions.deleteWorkflowRun(BROKEN);
  await refused(github.actions.getWorkflowRun(BROKEN), 404);
  expect((await github.checks.listForRef({ ...APP, ref: 'line-discounts' })).data.total_count).toBe(0);
});

test('running again cures a flaky step, and keeps the earlier attempt', async () => {
  const { github, events } = await startListening(['workflow_run', 'workflow_job']);
  await refused(github.pulls.merge({ ...APP, pull_number: 4 }), 405, 'is failing');
  await github.actions.reRunWorkflowFailedJobs(FLAKY);
  expect(await events()).toEqual(['workflow_job.completed', 'workflow_job.completed', 'workflow_run.completed']);
  expect((await github.actions.getWorkflowRun(FLAKY)).data).toMatchObject({
    run_attempt: 2,
    conclusion: 'success',
    actor: { login: 'priya' },
    triggering_actor: { login: 'octocat' },
  });
  const first = { ...FLAKY, attempt_number: 1 };
  expect((await github.actions.getWorkflowRunAttempt(first)).data.conclusion).toBe('failure');
  const earlier = await github.actions.listJobsForWorkflowRunAttempt(first);
  expect(outcomes(earlier)).toEqual(['lint success', 'test failure', 'build skipped']);
  const files = unzipSync(new Uint8Array((await github.actions.downloadWorkflowRunAttemptLogs(first)).data));
  expect(strFromU8(files['1_test.txt'])).toContain('ECONNRESET');
  expect((await github.actions.listJobsForWorkflowRun({ ...FLAKY, filter: 'all' })).data.total_count).toBe(6);
  await refused(github.actions.reRunWorkflowFailedJobs(FLAKY), 403, 'cannot be retried');
  await refused(
    github.actions.reRunJobForWorkflowRun({ ...APP, job_id: earlier.data.jobs[1].id }),
    403,
    'current attempt',
  );
  expect((await github.pulls.merge({ ...APP, pull_number: 4 })).data.merged).toBe(true);
  expect((await runsOf(github))[0]).toMatchObject({ event: 'push', head_branch: 'main', conclusion: 'success' });
});

test('a real fault fails again, until a fix is pushed', async () => {
  const { github } = await startGitHub(undefined, PIPELINE);
  await github.actions.reRunWorkflow(BROKEN);
  const { jobs } = (await github.actions.listJobsForWorkflowRun(BROKEN)).data;
  await github.actions.reRunJobForWorkflowRun({ ...APP, job_id: jobs[1].id });
  expect((await github.actions.getWorkflowRun(BROKEN)).data).toMatchObject({ run_attempt: 3, conclusion: 'failure' });
  const latest = async () => (await runsOf(github, { branch: 'line-discounts' })).map(({ conclusion }) => conclusion);
  await rewrite(github, 'line-discounts', 'README.md', (text) => `${text}More\n`);
  await rewrite(github, 'line-discounts', 'README.md', (text) => `${text}More\n`, 'Typo [skip ci]');
  expect(await latest()).toEqual(['failure', 'failure']);
  await rewrite(github, 'line-discounts', 'src/invoice.js', (text) => text.replace('discount })', 'discount = 0 })'));
  expect(await latest()).toEqual(['success', 'failure', 'failure']);
  expect((await github.pulls.merge({ ...APP, pull_number: 3 })).data.merged).toBe(true);
});

test('a dispatch checks the trigger, the ref and the inputs', async () => {
  const { github, rows } = await startGitHub(undefined, PIPELINE);
  const dispatch = (given) =>
    github.actions.createWorkflowDispatch({ ...DEPLOY, ref: 'main', inputs: { environment: 'staging' }, ...given });
  await refused(dispatch({ workflow_id: 'ci.yml' }), 422, "does not have 'workflow_dispatch' trigger");
  await refused(dispatch({ workflow_id: 'none.yml' }), 404);
  await refused(dispatch({ ref: 'none' }), 422, 'No ref found for: none');
  await refused(dispatch({ inputs: {} }), 422, "Required input 'environment' not provided");
  await refused(dispatch({ inputs: { environment: 'mars' } }), 422, 'not in the list of allowed values');
  await refused(dispatch({ inputs: { region: 'eu' } }), 422, 'Unexpected inputs provided');
  await github.actions.disableWorkflow(DEPLOY);
  await refused(dispatch(), 422, 'disabled workflow');
  await refused(github.actions.disableWorkflow(DEPLOY), 403, 'not active');
  await github.actions.enableWorkflow(DEPLOY);
  expect((await dispatch()).status).toBe(204);
  const { data } = await dispatch({ ref: 'v1.0.0', return_run_details: true });
  expect(rows('workflow_runs').slice(-2)).toMatchObject([
    { head_branch: 'main', run_number: 2, inputs: { environment: 'staging' }, conclusion: 'success' },
    { head_branch: 'v1.0.0', run_number: 3, id: data.workflow_run_id },
  ]);
});

test('only a run that is under way can be cancelled, and only by someone who can push', async () => {
  const jobs = [{ name: 'lint' }, { name: 'test', status: 'in_progress' }, { name: 'ship', needs: ['test'] }];
  const workflow_runs = [
    { id: 1, jobs },
    { id: 2, status: 'queued' },
    { id: 3, conclusion: 'failure', created_at: '-40d' },
  ];
  const { github, as, evidence } = await startGitHub(withRoles({ workflow_runs }));
  const [running, queued, old] = [1, 2, 3].map((run_id) => ({ ...APP, run_id }));
  expect(outcomes(await github.actions.listJobsForWorkflowRun(running))).toEqual([
    'lint success',
    'test in_progress',
    'ship queued',
  ]);
  await refused(github.actions.reRunWorkflow(running), 403, 'already running');
  await refused(github.actions.deleteWorkflowRun(running), 403);
  await refused(github.actions.deleteWorkflowRunLogs(running), 403);
  await refused(github.actions.downloadWorkflowRunLogs(running), 404);
  await refused(as('triager').actions.cancelWorkflowRun(running), 403);
  expect((await as('writer').actions.cancelWorkflowRun(running)).status).toBe(202);
  expect(outcomes(await github.actions.listJobsForWorkflowRun(running))).toEqual([
    'lint success',
    'test cancelled',
    'ship cancelled',
  ]);
  await refused(github.actions.cancelWorkflowRun(running), 409, 'is completed');
  await github.actions.forceCancelWorkflowRun(queued);
  expect((await github.actions.getWorkflowRun(queued)).data.conclusion).toBe('cancelled');
  await refused(github.actions.reRunWorkflow(old), 403, 'over a month ago');
  await refused(github.actions.reRunWorkflow({ ...running, enable_debug_logging: true }), 422);
  expect(evidence.calls.at(-1).gap).toContain('debugging');
});

test('a workflow file is listed, and running one that the seed does not describe is a gap', async () => {
  const path = '.github/workflows/docs.yml';
  const { github, evidence } = await startGitHub({ repos: ['acme/app'] });
  const content = btoa('name: "Docs"\r\non: workflow_dispatch\r\n');
  const { data } = await github.repos.createOrUpdateFileContents({ ...APP, path, content, message: 'Add' });
  expect((await github.actions.listRepoWorkflows(APP)).data.workflows).toMatchObject([{ name: 'Docs', path }]);
  await refused(github.actions.createWorkflowDispatch({ ...APP, workflow_id: 'docs.yml', ref: 'main' }), 422);
  expect(evidence.calls.at(-1).gap).toContain(path);
  await refused(github.actions.listWorkflowRunsForRepo(APP), 422);
  expect(evidence.calls.at(-1)).toMatchObject({ write: false, gap: expect.stringContaining(path) });
  await github.repos.deleteFile({ ...APP, path, sha: data.content.sha, message: 'Remove' });
  expect((await github.actions.listRepoWorkflows(APP)).data.total_count).toBe(0);
});

test('tags and releases start the workflows that ask for them', async () => {
  const workflows = [
    { repo: 'acme/app', name: 'Tagged', on: ['push'], tags: ['v*'] },
    { name: 'Publish', on: ['release'] },
    { name: 'Branches', on: ['push'], branches: ['**'] },
  ];
  const { github } = await startGitHub({ workflows });
  await github.repos.createRelease({ ...APP, tag_name: 'v1' });
  await github.repos.createRelease({ ...APP, tag_name: 'nightly' });
  const started = (await runsOf(github)).map(({ name, head_branch }) => `${name} ${head_branch}`);
  expect(started).toEqual(['Publish nightly', 'Publish v1', 'Tagged v1']);
});

test.each([
  [{ workflows: [{ name: 'CI', jobs: [{ name: 'a', needs: ['b'] }] }] }, 'no earlier job'],
  [{ workflows: [{ name: 'CI', jobs: [{ name: 'a' }, { name: 'a' }] }] }, 'two jobs'],
  [{ workflows: [{ name: 'CI', jobs: [{ name: 'a', conclusion: 'failure', steps: [{ name: 'b' }] }] }] }, 'from them'],
  [{ workflows: [{ path: 'scripts/ci.yml' }] }, "not a workflow's path"],
  [{ workflow_runs: [{ conclusion: 'failure', jobs: [{ name: 'a' }] }] }, 'its jobs make it success'],
  [{ workflow_runs: [{ head_branch: 'none' }] }, 'no branch, tag or commit "none"'],
  [{ check_runs: [{ name: 'a', app: 'none' }] }, 'no app "none"'],
])('a bad seed is refused: %j', async (state, words) => {
  await expect(startGitHub({ repos: ['acme/app'], ...state })).rejects.toThrow(words);
});

test("tools take the arguments of GitHub's MCP server", async () => {
  const { world, origin } = await startGitHub(undefined, PIPELINE);
  const call = async (tool, given) => {
    const { content, isError } = await callTool(
      world.clones.get('github'),
      tool,
      { ...APP, ...given },
      { origin, headers: {} },
    );
    expect(isError, content[0].text).toBe(false);
    return JSON.parse(content[0].text);
  };
  const failed = { method: 'list_workflow_runs', workflow_runs_filter: { status: 'failure' } };
  expect((await call('actions_list', failed)).total_count).toBe(2);
  expect((await call('actions_list', { ...failed, resource_id: 'deploy.yml' })).total_count).toBe(0);
  const { logs } = await call('get_job_logs', {
    run_id: BROKEN_RUN,
    failed_only: true,
    return_content: true,
    tail_lines: 2,
  });
  expect(logs).toMatchObject([
    { job_name: 'test', logs_content: expect.stringMatching(/^\S+ ℹ fail 1\n.*exit code 1\.$/) },
  ]);
  expect((await call('get_job_logs', { job_id: logs[0].job_id })).logs_url).toContain(origin);
  await call('actions_run_trigger', { method: 'rerun_failed_jobs', run_id: FLAKY_RUN });
  expect((await call('actions_get', { method: 'get_workflow_run', resource_id: String(FLAKY_RUN) })).conclusion).toBe(
    'success',
  );
  expect((await call('pull_request_read', { method: 'get_check_runs', pullNumber: 4 })).total_count).toBe(3);
  expect((await call('get_latest_release', {})).tag_name).toBe('v1.0.0');
});
