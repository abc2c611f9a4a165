import * as z from 'zod';

const VERDICT = z.enum(['pass', 'fail', 'unknown']);

/** What the judge replies with. The reason comes first, so that the verdict follows from it. */
export const RULINGS = z.object({
  criteria: z.array(z.object({ number: z.number(), reason: z.string(), verdict: VERDICT })),
});

export type Ruling = z.infer<typeof RULINGS>['criteria'][number];

/** An endpoint that enforces no schema may quote a number, or give a verdict in capitals or the past tense. */
const LOOSE_RULING = z.object({
  number: z.union([z.number(), z.string().transform(Number)]).optional(),
  reason: z.string(),
  verdict: z
    .string()
    .transform((word) => word.toLowerCase().replace(/^(pass|fail)ed$/, '$1'))
    .pipe(VERDICT),
});

/** It may also leave out the wrapping. An object with both `criteria` and a verdict is read by its criteria alone. */
const LOOSE_RULINGS = z.union([
  z.object({ criteria: z.array(LOOSE_RULING) }).transform(({ criteria }) => criteria),
  z.array(LOOSE_RULING),
  LOOSE_RULING.extend({ criteria: z.never().optional() }).transform((ruling) => [ruling]),
]);

/** One ruling for each of `count` criteria, in order, or what is wrong with the reply. None of a bad reply is used. */
export function readRulings(reply: unknown, count: number): { rulings: Ruling[] } | { problem: string } {
  const parsed = LOOSE_RULINGS.safeParse(reply);
  if (!parsed.success) return { problem: 'is not in the form asked for' };
  const rulings: Ruling[] = [];
  for (let number = 1; number <= count; number += 1) {
    // A ruling needs no number when there is only one criterion that it can mean.
    const [ruling, second] = parsed.data.filter((each) => (each.number ?? (count === 1 ? 1 : 0)) === number);
    if (!ruling) return { problem: `leaves out criterion ${number}` };
    if (second) return { problem: `grades criterion ${number} more than once` };
    if (ruling.reason.trim() === '') return { problem: `gives no reason for criterion ${number}` };
    rulings.push({ number, reason: ruling.reason, verdict: ruling.verdict });
  }
  return parsed.data.length === count ? { rulings } : { problem: 'grades a criterion that was not asked' };
}
