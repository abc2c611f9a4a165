import * as z from 'zod';
import { boolean } from '../../../world/parameters.js';
import { forbidden, found } from '../api/errors.js';
import { type RepoAddress, repoInput, type Shape } from '../api/inputs.js';
import { countedPage, paging } from '../api/paging.js';
import { type Acting, type GitHubOperation, operation } from '../context.js';
import { ADMINS_ONLY, readRepo, writeRepo } from '../repos/access.js';
import type { Workflow } from './collections.js';
import { presentWorkflow, runPage, runUrl } from './present-actions.js';
import { dispatch } from './triggers.js';
import { findWorkflow } from './workflows.js';

interface WorkflowAddress extends RepoAddress {
  workflow_id: string | number;
}

export function workflowId(): Shape<Pick<WorkflowAddress, 'workflow_id'>> {
  return { workflow_id: z.union([z.string(), z.number()]).describe("The workflow's id or file name") };
}

export function readWorkflow(acting: Acting, address: WorkflowAddress): Workflow {
  return found(findWorkflow(acting.db, readRepo(acting, address), address.workflow_id));
}

function writeWorkflow(acting: Acting, address: WorkflowAddress): Workflow {
  writeRepo(acting, address, 'write', ADMINS_ONLY);
  return readWorkflow(acting, address);
}

const WORKFLOWS = '/repos/{owner}/{repo}/actions/workflows';

export const workflowOperations: GitHubOperation[] = [
  operation({
    name: 'actions/list-repo-workflows',
    summary: 'List workflows',
    route: `GET ${WORKFLOWS}`,
    tool: [{ name: 'list_workflows' }, { name: 'actions_list', select: { method: 'list_workflows' } }],
    input: () => repoInput(paging()),
    handle(input, context) {
      const all = context.db.workflows.by('repo', readRepo(context, input).full_name);
      const workflows = all.filter(({ state }) => state !== 'deleted');
      return countedPage(context, input, 'workflows', workflows, (workflow) => presentWorkflow(context, workflow));
    },
  }),
  operation({
    name: 'actions/get-workflow',
    summary: 'Get a workflow',
    route: `GET ${WORKFLOWS}/{workflow_id}`,
    tool: { name: 'actions_get', select: { method: 'get_workflow' }, rename: { resource_id: 'workflow_id' } },
    input: () => repoInput(workflowId()),
    handle: (input, context) => presentWorkflow(context, readWorkflow(context, input)),
  }),
  operation({
    name: 'actions/create-workflow-dispatch',
    summary: 'Start a workflow by hand',
    route: `POST ${WORKFLOWS}/{workflow_id}/dispatches`,
    tool: [{ name: 'run_workflow' }, { name: 'actions_run_trigger', select: { method: 'run_workflow' } }],
    input: () =>
      repoInput({
        ...workflowId(),
        ref: z.string().describe('A branch or tag'),
        inputs: z.record(z.string(), z.union([z.string(), z.number(), z.boolean()])).nullish(),
        return_run_details: boolean().optional(),
      }),
    handle(input, context) {
      const inputs = Object.entries(input.inputs ?? {}).map(([name, value]) => [name, String(value)]);
      const run = dispatch(context, writeWorkflow(context, input), input.ref, Object.fromEntries(inputs));
      if (!input.return_run_details) return undefined;
      return { workflow_run_id: run.id, run_url: runUrl(context, run), html_url: runPage(run) };
    },
  }),
  operation({
    name: 'actions/disable-workflow',
    summary: 'Disable a workflow',
    route: `PUT ${WORKFLOWS}/{workflow_id}/disable`,
    tool: 'minor',
    input: () => repoInput(workflowId()),
    handle(input, context) {
      const workflow = writeWorkflow(context, input);
      if (workflow.state !== 'active') throw forbidden('Unable to disable a workflow that is not active.');
      context.db.workflows.update(workflow, { state: 'disabled_manually', updated_at: context.clock.iso() });
    },
  }),
  operation({
    name: 'actions/enable-workflow',
    summary: 'Enable a workflow',
    route: `PUT ${WORKFLOWS}/{workflow_id}/enable`,
    tool: 'minor',
    input: () => repoInput(workflowId()),
    handle(input, context) {
      const workflow = writeWorkflow(context, input);
      if (workflow.state === 'deleted') throw forbidden('Unable to enable a workflow that is deleted.');
      context.db.workflows.update(workflow, { state: 'active', updated_at: context.clock.iso() });
    },
  }),
];
