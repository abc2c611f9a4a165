import * as z from 'zod';
import { Gap } from '../../../world/exchange.js';
import type { LabelDraft } from '../labels/labels.js';

/** An entry may ask to be a suggestion for a maintainer to approve, in place of a change. */
export interface MaybeSuggested {
  suggest?: boolean;
}

export type GivenLabel = string | (LabelDraft & MaybeSuggested);
export type GivenAssignee = string | ({ login: string } & MaybeSuggested);

export function labelList(fewest = 0): z.ZodType<GivenLabel[]> {
  const label = z.object({
    name: z.string(),
    color: z.string().nullish(),
    description: z.string().nullish(),
    suggest: z.boolean().optional(),
  });
  return z.array(z.union([z.string(), label])).min(fewest);
}

export function assigneeList(): z.ZodType<GivenAssignee[]> {
  return z.array(z.union([z.string(), z.object({ login: z.string(), suggest: z.boolean().optional() })]));
}

export function outright<Entry extends string | MaybeSuggested>(entries: Entry[]): Entry[] {
  if (entries.some((entry) => typeof entry !== 'string' && entry.suggest)) throw new Gap('issue suggestions');
  return entries;
}

export function loginsOf(assignees: GivenAssignee[]): string[] {
  return outright(assignees).map((assignee) => (typeof assignee === 'string' ? assignee : assignee.login));
}
