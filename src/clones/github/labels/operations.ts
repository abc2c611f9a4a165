import * as z from 'zod';
import { found, notFound } from '../api/errors.js';
import { sameName } from '../api/fields.js';
import { type IssueAddress, issueInput, repoInput } from '../api/inputs.js';
import { paged, paging } from '../api/paging.js';
import { created, type Schemas } from '../api/wire.js';
import { type Context, type GitHubOperation, operation } from '../context.js';
import { type GivenLabel, labelList, outright } from '../issues/inputs.js';
import { readThread, type Thread } from '../issues/threads.js';
import { triage } from '../issues/triage.js';
import { ADMINS_ONLY, readRepo, writeRepo } from '../repos/access.js';
import { createLabel, deleteLabel, findLabel, presentLabel, presentLabelNamed, updateLabel } from './labels.js';

/** Gives a thread the labels that `choose` makes of its present ones, and answers with them. */
function relabel(
  context: Context,
  address: IssueAddress,
  choose: (thread: Thread) => GivenLabel[],
): Schemas['label'][] {
  writeRepo(context, address, 'triage', ADMINS_ONLY);
  const { thread } = readThread(context, address);
  const { labels } = triage(context, thread, { labels: outright(choose(thread)) });
  return labels.map((name) => presentLabelNamed(context, thread.repo, name));
}

const repoLabelOperations: GitHubOperation[] = [
  operation({
    name: 'issues/list-labels-for-repo',
    summary: "List a repository's labels",
    route: 'GET /repos/{owner}/{repo}/labels',
    tool: 'list_label',
    input: () => repoInput(paging()),
    handle(input, context) {
      const labels = context.db.labels.by('repo', readRepo(context, input).full_name);
      return paged(context, input, labels, (label) => presentLabel(context, label));
    },
  }),
  operation({
    name: 'issues/get-label',
    summary: 'Get a label',
    route: 'GET /repos/{owner}/{repo}/labels/{name+}',
    tool: 'get_label',
    input: () => repoInput({ name: z.string() }),
    handle: (input, context) => presentLabelNamed(context, readRepo(context, input).full_name, input.name),
  }),
  operation({
    name: 'issues/create-label',
    summary: 'Create a label',
    route: 'POST /repos/{owner}/{repo}/labels',
    tool: [{ name: 'create_label' }, { name: 'label_write', select: { method: 'create' } }],
    input: () => repoInput({ name: z.string(), color: z.string().optional(), description: z.string().nullish() }),
    handle: (input, context) => created(presentLabel(context, createLabel(context, writeRepo(context, input), input))),
  }),
  operation({
    name: 'issues/update-label',
    summary: 'Rename or edit a label',
    route: 'PATCH /repos/{owner}/{repo}/labels/{name+}',
    tool: [{ name: 'update_label' }, { name: 'label_write', select: { method: 'update' } }],
    input: () =>
      repoInput({
        name: z.string(),
        new_name: z.string().optional(),
        color: z.string().optional(),
        description: z.string().nullish(),
      }),
    unsupported: ['archived'],
    handle(input, context) {
      const label = found(findLabel(context.db, writeRepo(context, input).full_name, input.name));
      return presentLabel(context, updateLabel(context, label, { ...input, name: input.new_name }));
    },
  }),
  operation({
    name: 'issues/delete-label',
    summary: 'Delete a label',
    route: 'DELETE /repos/{owner}/{repo}/labels/{name+}',
    tool: [{ name: 'delete_label' }, { name: 'label_write', select: { method: 'delete' } }],
    input: () => repoInput({ name: z.string() }),
    handle: (input, context) =>
      deleteLabel(context, found(findLabel(context.db, writeRepo(context, input).full_name, input.name))),
  }),
];

const issueLabelOperations: GitHubOperation[] = [
  operation({
    name: 'issues/list-labels-on-issue',
    summary: 'List the labels on an issue or pull request',
    route: 'GET /repos/{owner}/{repo}/issues/{issue_number}/labels',
    tool: [{ name: 'get_issue_labels' }, { name: 'issue_read', select: { method: 'get_labels' } }],
    input: () => issueInput(paging()),
    handle(input, context) {
      const { thread } = readThread(context, input);
      return paged(context, input, thread.labels, (name) => presentLabelNamed(context, thread.repo, name));
    },
  }),
  operation({
    name: 'issues/add-labels',
    summary: 'Add labels to an issue or pull request',
    route: 'POST /repos/{owner}/{repo}/issues/{issue_number}/labels',
    tool: 'add_issue_labels',
    input: () => issueInput({ labels: labelList(1) }),
    handle: (input, context) => relabel(context, input, (thread) => [...thread.labels, ...input.labels]),
  }),
  operation({
    name: 'issues/set-labels',
    summary: 'Replace the labels on an issue or pull request',
    route: 'PUT /repos/{owner}/{repo}/issues/{issue_number}/labels',
    tool: 'update_issue_labels',
    input: () => issueInput({ labels: labelList().default([]) }),
    handle: (input, context) => relabel(context, input, () => input.labels),
  }),
  operation({
    name: 'issues/remove-label',
    summary: 'Remove a label from an issue or pull request',
    route: 'DELETE /repos/{owner}/{repo}/issues/{issue_number}/labels/{name+}',
    tool: 'remove_issue_label',
    input: () => issueInput({ name: z.string() }),
    handle: (input, context) =>
      relabel(context, input, ({ labels }) => {
        const kept = labels.filter((name) => !sameName(name, input.name));
        if (kept.length === labels.length) throw notFound('Label does not exist');
        return kept;
      }),
  }),
  operation({
    name: 'issues/remove-all-labels',
    summary: 'Remove every label from an issue or pull request',
    route: 'DELETE /repos/{owner}/{repo}/issues/{issue_number}/labels',
    tool: 'minor',
    input: () => issueInput({}),
    handle(input, context) {
      relabel(context, input, () => []);
    },
  }),
];

export const labelOperations: GitHubOperation[] = [...repoLabelOperations, ...issueLabelOperations];
