import * as z from 'zod';

/** What the judge replies with. The reason comes first, so that the verdict follows from it. */
export const RULINGS = z.object({
  criteria: z.array(z.object({ number: z.number(), reason: z.string(), verdict: z.enum(['pass', 'fail', 'unknown']) })),
});

export type Ruling = z.infer<typeof RULINGS>['criteria'][number];

/** One ruling for each of `count` criteria, in order, or what is wrong with the reply. None of a bad reply is used. */
export function readRulings(reply: unknown, count: number): { rulings: Ruling[] } | { problem: string } {
  const parsed = RULINGS.safeParse(reply);
  if (!parsed.success) return { problem: 'is not in the form asked for' };
  const rulings: Ruling[] = [];
  for (let number = 1; number <= count; number += 1) {
    const [ruling, second] = parsed.data.criteria.filter((each) => each.number === number);
    if (!ruling) return { problem: `leaves out criterion ${number}` };
    if (second) return { problem: `grades criterion ${number} more than once` };
    if (ruling.reason.trim() === '') return { problem: `gives no reason for criterion ${number}` };
    rulings.push(ruling);
  }
  return parsed.data.criteria.length === count ? { rulings } : { problem: 'grades a criterion that was not asked' };
}
