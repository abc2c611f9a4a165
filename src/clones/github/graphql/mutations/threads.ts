import type { Fields } from '../../../../model/json.js';
import { found } from '../../api/errors.js';
import type { Context } from '../../context.js';
import { findThread, type Thread } from '../../issues/threads.js';
import { writeRepo } from '../../repos/access.js';
import { resolved } from '../engine/errors.js';
import type { Typed } from '../engine/fields.js';
import { accountNamed, nodeWithId, typedThread } from '../nodes.js';
import { addressOf, viaRest } from '../rest.js';

export function threadWithId(context: Context, id: string): Typed<Thread> {
  return nodeWithId(context, id, 'Issue', 'PullRequest');
}

/** A thread as it is after a change. */
export function current({ db }: Context, { repo, number }: Thread): Typed<Thread> {
  return typedThread(found(findThread(db, repo, number)));
}

/** Calls one of the REST operations under an issue's address. */
export function onIssue<Answer = { id: number }>(
  context: Context,
  name: string,
  thread: Thread,
  given: Fields = {},
): Answer {
  return viaRest(context, name, { ...addressOf(thread), issue_number: thread.number, ...given });
}

/** The `actor` of a payload. */
export function callerField({ db, actor }: Context): { actor: object | undefined } {
  return { actor: accountNamed(db, actor.login) };
}

/** REST drops the labels and assignees of a caller who may not set them. GraphQL refuses. */
export function requireTriage(context: Context, row: { repo: string }): void {
  writeRepo(context, addressOf(row), 'triage');
}

export function labelNames(context: Context, repo: string, ids: string[]): string[] {
  return ids.map((id) => ownNode(nodeWithId(context, id, 'Label'), repo, id).name);
}

export function assigneeLogins(context: Context, ids: string[]): string[] {
  return ids.map((id) => nodeWithId(context, id, 'User', 'Bot').login);
}

function ownNode<Row extends { repo: string }>(row: Row, repo: string, id: string): Row {
  return resolved(row.repo === repo ? row : undefined, `a node with the global id of '${id}'`);
}

interface TriageIds {
  labelIds?: string[] | null;
  assigneeIds?: string[] | null;
  milestoneId?: string | null;
  issueTypeId?: string | null;
}

/** REST's parameters for the labels, assignees, milestone and type that an input names by their ids. */
export function triageParameters(context: Context, repo: string, input: TriageIds): Fields {
  const { labelIds, assigneeIds, milestoneId, issueTypeId } = input;
  if (labelIds?.length || assigneeIds?.length || milestoneId || issueTypeId) requireTriage(context, { repo });
  return {
    labels: labelIds && labelNames(context, repo, labelIds),
    assignees: assigneeIds && assigneeLogins(context, assigneeIds),
    milestone: milestoneId && ownNode(nodeWithId(context, milestoneId, 'Milestone'), repo, milestoneId).number,
    type: issueTypeId && nodeWithId(context, issueTypeId, 'IssueType').name,
  };
}
