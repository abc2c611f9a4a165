import { expect, test } from 'vitest';
import { app, asApp, startListening } from './ci-support.js';
import { APP, names, refused, startGitHub } from './support.js';

const STATE = {
  repos: [{ full_name: 'acme/app' }, { full_name: 'acme/web' }],
  apps: [app(1, 'linter'), app(2, 'scanner')],
  branches: [
    { repo: 'acme/app', name: 'main', protection: { required_status_checks: { strict: false, contexts: ['lint'] } } },
  ],
  pulls: [{ repo: 'acme/app', title: 'Fix', head: 'feature/fix' }],
};
const NOTE = { path: 'a.js', start_line: 1, end_line: 1, annotation_level: 'warning', message: 'Unused' };

async function start() {
  const started = await startListening(['check_run', 'check_suite'], STATE, {});
  const head_sha = (await started.github.pulls.get({ ...APP, pull_number: 1 })).data.head.sha;
  return { ...started, head_sha, linter: await asApp(started, 1), scanner: await asApp(started, 2) };
}

test('an app reports a check, and its suite follows', async () => {
  const { github, linter, head_sha, events } = await start();
  const output = { title: 'Lint', summary: 'Running', annotations: [NOTE] };
  const { data, status } = await linter.checks.create({
    ...APP,
    name: 'lint',
    head_sha,
    status: 'in_progress',
    output,
  });
  expect(status).toBe(201);
  expect(data).toMatchObject({
    status: 'in_progress',
    conclusion: null,
    app: { slug: 'linter' },
    pull_requests: [{ number: 1 }],
  });
  const [run, suite] = [
    { ...APP, check_run_id: data.id },
    { ...APP, check_suite_id: data.check_suite.id },
  ];
  expect((await github.checks.getSuite(suite)).data).toMatchObject({
    status: 'in_progress',
    head_branch: 'feature/fix',
  });

  await linter.checks.update({ ...run, conclusion: 'failure', output: { summary: 'Done', annotations: [NOTE] } });
  expect((await github.checks.get(run)).data).toMatchObject({
    status: 'completed',
    completed_at: expect.any(String),
    output: { title: 'Lint', summary: 'Done', annotations_count: 2 },
  });
  expect((await github.checks.listAnnotations(run)).data).toMatchObject([NOTE, NOTE]);
  expect((await github.checks.getSuite(suite)).data).toMatchObject({ status: 'completed', conclusion: 'failure' });
  await linter.checks.rerequestRun(run);
  await linter.checks.rerequestSuite(suite);
  expect(await events()).toEqual([
    'check_run.created',
    'check_run.completed',
    'check_suite.completed',
    'check_run.rerequested',
    'check_suite.rerequested',
  ]);
});

test('lists give the latest of each name, and take filters', async () => {
  const { github, linter, scanner, head_sha } = await start();
  const made = await linter.checks.createSuite({ ...APP, head_sha });
  const again = await linter.checks.createSuite({ ...APP, head_sha });
  expect([made.status, again.status, again.data.id]).toEqual([201, 200, made.data.id]);
  await linter.checks.create({ ...APP, name: 'lint', head_sha, conclusion: 'failure' });
  await linter.checks.create({ ...APP, name: 'lint', head_sha, conclusion: 'success' });
  await scanner.checks.create({ ...APP, name: 'scan', head_sha });
  const ref = { ...APP, ref: 'feature/fix' };
  const listed = async (filter) =>
    names(await github.paginate(github.checks.listForRef, { ...ref, per_page: 1, ...filter }));
  expect(await listed()).toEqual(['scan', 'lint']);
  expect(await listed({ filter: 'all' })).toEqual(['scan', 'lint', 'lint']);
  expect(await listed({ status: 'queued' })).toEqual(['scan']);
  expect(await listed({ app_id: 1 })).toEqual(['lint']);
  expect(await listed({ check_name: 'none' })).toEqual([]);
  const inSuite = await github.checks.listForSuite({ ...APP, check_suite_id: made.data.id });
  expect(inSuite.data).toMatchObject({ total_count: 1, check_runs: [{ conclusion: 'success' }] });
  const suites = await github.checks.listSuitesForRef({ ...ref, check_name: 'scan' });
  expect(suites.data.check_suites).toMatchObject([{ app: { slug: 'scanner' }, status: 'queued' }]);
});

test('a required check blocks a merge until it passes', async () => {
  const { github, linter, head_sha } = await start();
  const merge = () => github.pulls.merge({ ...APP, pull_number: 1 });
  await refused(merge(), 405, 'is expected');
  const { data } = await linter.checks.create({ ...APP, name: 'lint', head_sha });
  await refused(merge(), 405, 'is pending');
  await linter.checks.update({ ...APP, check_run_id: data.id, conclusion: 'timed_out' });
  await refused(merge(), 405, 'is failing');
  await linter.checks.update({ ...APP, check_run_id: data.id, conclusion: 'neutral' });
  expect((await merge()).data.merged).toBe(true);
});

test('checks are refused as GitHub refuses them', async () => {
  const started = await start();
  const { github, linter, scanner, head_sha } = started;
  const check = { ...APP, name: 'lint', head_sha };
  await refused(github.checks.create(check), 403, 'via a GitHub App');
  await refused((await asApp(started, 1, { checks: 'read' })).checks.create(check), 403, 'not accessible');
  await refused(linter.checks.create({ ...check, head_sha: 'f'.repeat(40) }), 422, 'No commit found');
  await refused(linter.checks.create({ ...check, status: 'completed' }), 422, 'conclusion');
  await refused(linter.checks.create({ ...check, output: { summary: 'x' } }), 422, 'title');
  const flood = { title: 'x', summary: 'x', annotations: Array(51).fill(NOTE) };
  await refused(linter.checks.create({ ...check, output: flood }), 422, 'annotations');
  const run = { ...APP, check_run_id: (await linter.checks.create(check)).data.id };
  await refused(scanner.checks.update({ ...run, conclusion: 'success' }), 403, 'App that created it');
  await refused(linter.checks.rerequestRun(run), 422, 'not rerequestable');
  await refused(github.checks.get({ ...run, repo: 'web' }), 404);
});

test('a seed lists check runs', async () => {
  const check_runs = [{ repo: 'acme/app', name: 'audit', conclusion: 'failure', completed_at: '2026-01-01' }];
  const { github } = await startGitHub({ check_runs });
  expect((await github.checks.listForRef({ ...APP, ref: 'main' })).data.check_runs).toMatchObject([
    { name: 'audit', status: 'completed', completed_at: '2026-01-01T00:00:00Z', app: { slug: 'github-actions' } },
  ]);
});
