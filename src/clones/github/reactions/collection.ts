import * as z from 'zod';
import { defineCollection } from '../../../world/define-clone.js';
import { BY_USER, count, IN_REPO, nullableCount, type RowOf, text } from '../api/fields.js';

export const REACTIONS = ['+1', '-1', 'laugh', 'confused', 'heart', 'hooray', 'rocket', 'eyes'] as const;

const ON_THREAD = { on: { repo: 'repo', issue_number: 'number' }, words: ['on', 'to'] };

/** What a reaction is on: an issue or pull request, or else a comment. */
export interface ReactionSubject {
  repo: string;
  issue_number: number | null;
  comment_id: number | null;
}

export function subjectKey({ repo, issue_number, comment_id }: ReactionSubject): string {
  return `${repo} ${issue_number} ${comment_id}`;
}

export const reactions = defineCollection({
  schema: z.object({
    id: count,
    repo: text,
    issue_number: nullableCount,
    comment_id: nullableCount,
    content: z.enum(REACTIONS),
    user: text,
    created_at: text,
  }),
  key: ['id'],
  label: '{content} reaction by {user} in {repo}',
  indexes: { subject: { by: (reaction) => subjectKey(reaction) } },
  bookkeeping: ['repo'],
  vocabulary: {
    nouns: [{ singular: 'reaction', plural: 'reactions' }],
    creationVerbs: ['added', 'left'],
    nameField: 'content',
    fields: { content: { field: 'content', kind: 'text' }, author: BY_USER },
    links: [
      { to: 'issues', ...ON_THREAD },
      { to: 'pulls', ...ON_THREAD },
      { to: 'comments', on: { comment_id: 'id' }, words: ['on', 'to'] },
      IN_REPO,
    ],
  },
});

export type Reaction = RowOf<typeof reactions>;
