import * as z from 'zod';
import { integer } from '../../../world/parameters.js';
import { found } from '../api/errors.js';
import { direction, repoInput, type Shape, timestamp } from '../api/inputs.js';
import { PAGING_RENAME, paged, paging, sortedBy } from '../api/paging.js';
import { created } from '../api/wire.js';
import { type Db, type GitHubOperation, operation } from '../context.js';
import { presentLabelNamed } from '../labels/labels.js';
import { readRepo, writeRepo } from '../repos/access.js';
import type { Repo } from '../repos/collections.js';
import type { Milestone } from './collection.js';
import {
  createMilestone,
  deleteMilestone,
  findMilestone,
  type MilestoneDraft,
  presentMilestone,
  progressOf,
  threadsIn,
  updateMilestone,
} from './milestones.js';

function details(): Shape<Omit<MilestoneDraft, 'title'>> {
  return {
    state: z.enum(['open', 'closed']).optional(),
    description: z.string().nullish(),
    due_on: timestamp().nullish(),
  };
}

function milestoneAt(db: Db, repo: Repo, input: { milestone_number: number }): Milestone {
  return found(findMilestone(db, repo.full_name, input.milestone_number));
}

function completenessOf(db: Db, milestone: Milestone): number {
  const { open_issues, closed_issues } = progressOf(db, milestone.repo, milestone.title);
  return closed_issues && closed_issues / (open_issues + closed_issues);
}

export const milestoneOperations: GitHubOperation[] = [
  operation({
    name: 'issues/list-milestones',
    summary: "List a repository's milestones",
    route: 'GET /repos/{owner}/{repo}/milestones',
    tool: { name: 'list_milestones', rename: PAGING_RENAME },
    input: () =>
      repoInput({
        state: z.enum(['open', 'closed', 'all']).default('open'),
        sort: z.enum(['due_on', 'completeness']).default('due_on'),
        direction: direction('asc'),
        ...paging(),
      }),
    handle(input, context) {
      const { db } = context;
      const all = db.milestones.by('repo', readRepo(context, input).full_name);
      const sorted = sortedBy(
        all.filter(({ state }) => input.state === 'all' || input.state === state),
        (milestone) => (input.sort === 'due_on' ? (milestone.due_on ?? '') : completenessOf(db, milestone)),
        input.direction,
      );
      return paged(context, input, sorted, (milestone) => presentMilestone(context, milestone));
    },
  }),
  operation({
    name: 'issues/get-milestone',
    summary: 'Get a milestone',
    route: 'GET /repos/{owner}/{repo}/milestones/{milestone_number}',
    tool: 'minor',
    input: () => repoInput({ milestone_number: integer() }),
    handle: (input, context) => presentMilestone(context, milestoneAt(context.db, readRepo(context, input), input)),
  }),
  operation({
    name: 'issues/create-milestone',
    summary: 'Create a milestone',
    route: 'POST /repos/{owner}/{repo}/milestones',
    tool: 'create_milestone',
    input: () => repoInput({ title: z.string(), ...details() }),
    handle: (input, context) =>
      created(presentMilestone(context, createMilestone(context, writeRepo(context, input), input))),
  }),
  operation({
    name: 'issues/update-milestone',
    summary: 'Edit, close or reopen a milestone',
    route: 'PATCH /repos/{owner}/{repo}/milestones/{milestone_number}',
    tool: 'update_milestone',
    input: () => repoInput({ milestone_number: integer(), title: z.string().optional(), ...details() }),
    handle(input, context) {
      const milestone = milestoneAt(context.db, writeRepo(context, input), input);
      return presentMilestone(context, updateMilestone(context, milestone, input));
    },
  }),
  operation({
    name: 'issues/delete-milestone',
    summary: 'Delete a milestone',
    route: 'DELETE /repos/{owner}/{repo}/milestones/{milestone_number}',
    tool: 'delete_milestone',
    input: () => repoInput({ milestone_number: integer() }),
    handle: (input, context) => deleteMilestone(context, milestoneAt(context.db, writeRepo(context, input), input)),
  }),
  operation({
    name: 'issues/list-labels-for-milestone',
    summary: "List the labels on a milestone's issues",
    route: 'GET /repos/{owner}/{repo}/milestones/{milestone_number}/labels',
    tool: 'minor',
    input: () => repoInput({ milestone_number: integer(), ...paging() }),
    handle(input, context) {
      const milestone = milestoneAt(context.db, readRepo(context, input), input);
      const names = new Set(threadsIn(context.db, milestone).flatMap((thread) => thread.labels));
      return paged(context, input, [...names], (name) => presentLabelNamed(context, milestone.repo, name));
    },
  }),
];
