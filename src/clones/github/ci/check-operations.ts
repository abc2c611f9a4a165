import * as z from 'zod';
import { Gap, Reply } from '../../../world/exchange.js';
import { integer } from '../../../world/parameters.js';
import { forbidden, found, refusal } from '../api/errors.js';
import { type RepoAddress, repoInput, type Shape } from '../api/inputs.js';
import { countedPage, type PageInput, paged, paging } from '../api/paging.js';
import { created } from '../api/wire.js';
import { requireCommit } from '../code/repository.js';
import { type Acting, type Context, type GitHubOperation, operation } from '../context.js';
import { pullInput, pullTool, readPull } from '../pulls/addresses.js';
import { readRepo, writeRepo } from '../repos/access.js';
import type { Repo } from '../repos/collections.js';
import { ownedBy } from './addresses.js';
import { checkReport, reportedFields } from './check-inputs.js';
import {
  announceCheck,
  announceCompleted,
  announceSuite,
  appNamed,
  createSuite,
  findSuite,
  insertCheckRun,
  latestRuns,
  runsIn,
  suiteOf,
  suitesOn,
} from './checks.js';
import { type CheckSuite, STATUSES } from './collections.js';
import { presentAnnotation, presentCheckRun, presentSuite } from './present-checks.js';

interface CheckFilter extends PageInput {
  check_name?: string;
  status?: (typeof STATUSES)[number];
  filter: 'latest' | 'all';
}

function checkFilter(): Shape<CheckFilter> {
  const filter = z.enum(['latest', 'all']).default('latest');
  return { check_name: z.string().optional(), status: z.enum(STATUSES).optional(), filter, ...paging() };
}

function listRuns(context: Context, input: CheckFilter, suites: CheckSuite[]): Reply {
  const runs = suites
    .map((suite) => runsIn(context.db, suite))
    .flatMap((all) => (input.filter === 'all' ? all : latestRuns(all)))
    .filter(({ name, status }) => name === (input.check_name ?? name) && status === (input.status ?? status))
    .sort((a, b) => b.id - a.id);
  return countedPage(context, input, 'check_runs', runs, (run) => presentCheckRun(context, run));
}

function suitesAt(acting: Acting, input: RepoAddress & { ref: string; app_id?: number }): CheckSuite[] {
  const { db } = acting;
  const repo = readRepo(acting, input);
  const suites = suitesOn(db, repo, requireCommit(db, repo, input.ref).sha);
  return suites.filter((suite) => !input.app_id || appNamed(db, suite.app).id === input.app_id);
}

/** Only an app may write checks. Gives the repository and the app's slug. */
function asApp(acting: Acting, address: RepoAddress): { repo: Repo; app: string } {
  const { db, actor } = acting;
  const repo = writeRepo(acting, address, 'read');
  const installation = db.installations.get(actor.grant?.installation_id ?? 0);
  if (!installation) throw forbidden('You must authenticate via a GitHub App.');
  writeRepo(acting, address);
  return { repo, app: found(db.apps.get(installation.app_id)).slug };
}

/** A check run or suite that the calling app made. */
function own<Row extends { repo: string; app: string }>(
  acting: Acting,
  address: RepoAddress,
  given: Row | undefined,
): Row {
  const { app } = asApp(acting, address);
  const row = ownedBy(acting, address, given);
  if (row.app === app) return row;
  const id = appNamed(acting.db, app).id;
  throw forbidden(`Invalid app_id \`${id}\` - check run can only be modified by the GitHub App that created it.`);
}

const REPO = '/repos/{owner}/{repo}';

export const checkOperations: GitHubOperation[] = [
  operation({
    name: 'checks/create',
    summary: 'Create a check run, as an app',
    route: `POST ${REPO}/check-runs`,
    tool: 'minor',
    input: () => repoInput({ name: z.string().min(1), head_sha: z.string(), ...checkReport() }),
    handle(input, context) {
      const { db, clock } = context;
      const { repo, app } = asApp(context, input);
      const { sha } = requireCommit(db, repo, input.head_sha);
      const suite = findSuite(db, repo, app, sha) ?? createSuite(context, repo, app, sha);
      const run = insertCheckRun(context, suite, input.name, reportedFields(input, clock.iso()));
      announceCheck(context, run, 'created');
      announceCompleted(context, suite, [run]);
      return created(presentCheckRun(context, run));
    },
  }),
  operation({
    name: 'checks/update',
    summary: 'Update a check run, as the app that created it',
    route: `PATCH ${REPO}/check-runs/{check_run_id}`,
    tool: 'minor',
    input: () => repoInput({ check_run_id: integer(), name: z.string().min(1).optional(), ...checkReport() }),
    handle(input, context) {
      const { db, clock } = context;
      const before = own(context, input, db.check_runs.get(input.check_run_id));
      const run = db.check_runs.update(before, { name: input.name, ...reportedFields(input, clock.iso(), before) });
      if (run.conclusion !== before.conclusion) announceCompleted(context, suiteOf(db, run), [run]);
      return presentCheckRun(context, run);
    },
  }),
  operation({
    name: 'checks/get',
    summary: 'Get a check run',
    route: `GET ${REPO}/check-runs/{check_run_id}`,
    tool: 'get_check_run',
    input: () => repoInput({ check_run_id: integer() }),
    handle: (input, context) =>
      presentCheckRun(context, ownedBy(context, input, context.db.check_runs.get(input.check_run_id))),
  }),
  operation({
    name: 'checks/list-annotations',
    summary: "List a check run's annotations",
    route: `GET ${REPO}/check-runs/{check_run_id}/annotations`,
    tool: 'list_check_run_annotations',
    input: () => repoInput({ check_run_id: integer(), ...paging() }),
    handle(input, context) {
      const run = ownedBy(context, input, context.db.check_runs.get(input.check_run_id));
      return paged(context, input, run.annotations, (note) => presentAnnotation(run, note));
    },
  }),
  operation({
    name: 'checks/rerequest-run',
    summary: 'Ask for a check run again',
    route: `POST ${REPO}/check-runs/{check_run_id}/rerequest`,
    tool: 'minor',
    input: () => repoInput({ check_run_id: integer() }),
    handle(input, context) {
      const run = own(context, input, context.db.check_runs.get(input.check_run_id));
      if (run.status !== 'completed') throw refusal(422, 'This check run is not rerequestable');
      announceCheck(context, run, 'rerequested');
      return Reply.json(201, {});
    },
  }),
  operation({
    name: 'checks/list-for-ref',
    summary: 'List the check runs on a branch, tag or commit',
    route: `GET ${REPO}/commits/{ref+}/check-runs`,
    tool: 'list_check_runs',
    input: () => repoInput({ ref: z.string(), app_id: integer().optional(), ...checkFilter() }),
    handle: (input, context) => listRuns(context, input, suitesAt(context, input)),
  }),
  operation({
    name: 'mcp/list-check-runs-for-pull',
    summary: "List the check runs on a pull request's head",
    route: [],
    tool: pullTool('pull_request_read', 'get_check_runs'),
    writes: false,
    input: () => pullInput(paging()),
    handle(input, context) {
      const { pull } = readPull(context, input);
      return listRuns(context, { ...input, filter: 'latest' }, suitesAt(context, { ...input, ref: pull.head_sha }));
    },
  }),
  operation({
    name: 'checks/list-for-suite',
    summary: 'List the check runs in a suite',
    route: `GET ${REPO}/check-suites/{check_suite_id}/check-runs`,
    tool: 'minor',
    input: () => repoInput({ check_suite_id: integer(), ...checkFilter() }),
    handle: (input, context) =>
      listRuns(context, input, [ownedBy(context, input, context.db.check_suites.get(input.check_suite_id))]),
  }),
  operation({
    name: 'checks/create-suite',
    summary: 'Create a check suite, as an app',
    route: `POST ${REPO}/check-suites`,
    tool: 'minor',
    input: () => repoInput({ head_sha: z.string() }),
    handle(input, context) {
      const { repo, app } = asApp(context, input);
      const { sha } = requireCommit(context.db, repo, input.head_sha);
      const known = findSuite(context.db, repo, app, sha);
      return Reply.json(known ? 200 : 201, presentSuite(context, known ?? createSuite(context, repo, app, sha)));
    },
  }),
  operation({
    name: 'checks/get-suite',
    summary: 'Get a check suite',
    route: `GET ${REPO}/check-suites/{check_suite_id}`,
    tool: 'minor',
    input: () => repoInput({ check_suite_id: integer() }),
    handle: (input, context) =>
      presentSuite(context, ownedBy(context, input, context.db.check_suites.get(input.check_suite_id))),
  }),
  operation({
    name: 'checks/list-suites-for-ref',
    summary: 'List the check suites on a branch, tag or commit',
    route: `GET ${REPO}/commits/{ref+}/check-suites`,
    tool: 'minor',
    input: () =>
      repoInput({ ref: z.string(), app_id: integer().optional(), check_name: z.string().optional(), ...paging() }),
    handle(input, context) {
      const suites = suitesAt(context, input).filter(
        (suite) => !input.check_name || runsIn(context.db, suite).some(({ name }) => name === input.check_name),
      );
      return countedPage(context, input, 'check_suites', suites, (suite) => presentSuite(context, suite));
    },
  }),
  operation({
    name: 'checks/rerequest-suite',
    summary: 'Ask for a check suite again',
    route: `POST ${REPO}/check-suites/{check_suite_id}/rerequest`,
    tool: 'minor',
    input: () => repoInput({ check_suite_id: integer() }),
    handle(input, context) {
      const suite = own(context, input, context.db.check_suites.get(input.check_suite_id));
      if (context.db.workflow_runs.by('suite', suite.id).length > 0)
        throw new Gap('asking for the suite of a workflow run again');
      announceSuite(context, suite, 'rerequested');
      return Reply.json(201, {});
    },
  }),
];
