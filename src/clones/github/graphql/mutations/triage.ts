import type * as Schema from '@octokit/graphql-schema';
import type { Fields } from '../../../../model/json.js';
import type { Context } from '../../context.js';
import type { Thread } from '../../issues/threads.js';
import type { Mutations } from '../engine/fields.js';
import { nodeWithId } from '../nodes.js';
import { addressOf, viaRest } from '../rest.js';
import { assigneeLogins, current, labelNames, onIssue, requireTriage, threadWithId } from './threads.js';

function retriage(context: Context, id: string, changesFor: (thread: Thread) => Fields): object {
  const thread = threadWithId(context, id);
  requireTriage(context, thread);
  onIssue(context, 'issues/update', thread, changesFor(thread));
  const changed = current(context, thread);
  return { labelable: changed, assignable: changed };
}

function without(names: string[], removed: string[]): string[] {
  return names.filter((name) => !removed.includes(name));
}

export const triageMutations: Mutations = {
  addLabelsToLabelable: ({ labelableId, labelIds }: Schema.AddLabelsToLabelableInput, context) =>
    retriage(context, labelableId, ({ repo, labels }) => ({
      labels: [...labels, ...labelNames(context, repo, labelIds ?? [])],
    })),
  removeLabelsFromLabelable: ({ labelableId, labelIds }: Schema.RemoveLabelsFromLabelableInput, context) =>
    retriage(context, labelableId, ({ repo, labels }) => ({
      labels: without(labels, labelNames(context, repo, labelIds)),
    })),
  clearLabelsFromLabelable: ({ labelableId }: Schema.ClearLabelsFromLabelableInput, context) =>
    retriage(context, labelableId, () => ({ labels: [] })),
  addAssigneesToAssignable: ({ assignableId, assigneeIds }: Schema.AddAssigneesToAssignableInput, context) =>
    retriage(context, assignableId, ({ assignees }) => ({
      assignees: [...assignees, ...assigneeLogins(context, assigneeIds ?? [])],
    })),
  removeAssigneesFromAssignable: ({ assignableId, assigneeIds }: Schema.RemoveAssigneesFromAssignableInput, context) =>
    retriage(context, assignableId, ({ assignees }) => ({
      assignees: without(assignees, assigneeLogins(context, assigneeIds)),
    })),
  replaceActorsForAssignable: (
    { assignableId, actorIds, actorLogins }: Schema.ReplaceActorsForAssignableInput,
    context,
  ) =>
    retriage(context, assignableId, () => ({
      assignees: [...assigneeLogins(context, actorIds ?? []), ...(actorLogins ?? [])],
    })),
  createLabel({ repositoryId, name, color, description }: Schema.CreateLabelInput, context) {
    const address = addressOf(nodeWithId(context, repositoryId, 'Repository'));
    const { id } = viaRest(context, 'issues/create-label', {
      ...address,
      name,
      color,
      description: description ?? undefined,
    });
    return { label: context.db.labels.get(id) };
  },
  updateLabel({ id, name, color, description }: Schema.UpdateLabelInput, context) {
    const label = nodeWithId(context, id, 'Label');
    const changes = { new_name: name ?? undefined, color: color ?? undefined, description: description ?? undefined };
    viaRest(context, 'issues/update-label', { ...addressOf(label), name: label.name, ...changes });
    return { label: context.db.labels.get(label.id) };
  },
  deleteLabel({ id }: Schema.DeleteLabelInput, context) {
    const label = nodeWithId(context, id, 'Label');
    viaRest(context, 'issues/delete-label', { ...addressOf(label), name: label.name });
    return {};
  },
};
