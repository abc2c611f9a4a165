import type { Verdict } from '../model/run.js';
import { isShownAbove, isShownBelow } from '../stats/sequential.js';

/** `untrusted`: so many trials were inconclusive that more would only cost more. */
export type GateFinding = 'above' | 'below' | 'untrusted';

export interface GateDecision {
  finding: GateFinding;
  /** The trials that it rests on, counted from the first. */
  trials: number;
  passes: number;
}

/**
 * Reads verdicts in the order that their trials started, up to the first point where they settle the rate. The
 * order of finishing would favour a subject whose failures take longer than its passes.
 */
export function decideGate(verdicts: readonly Verdict[], target: number): GateDecision | undefined {
  const counts: Record<Verdict, number> = { passed: 0, failed: 0, inconclusive: 0 };
  for (const [position, verdict] of verdicts.entries()) {
    counts[verdict] += 1;
    const finding = findingOf(counts, target);
    if (finding) return { finding, trials: position + 1, passes: counts.passed };
  }
  return undefined;
}

/** An inconclusive trial might have gone either way, so it counts against whichever finding is being tested. */
function findingOf({ passed, failed, inconclusive }: Record<Verdict, number>, target: number): GateFinding | undefined {
  const atWorst = { passes: passed, failures: failed + inconclusive };
  if (isShownAbove(atWorst, target)) return 'above';
  if (isShownBelow({ passes: passed + inconclusive, failures: failed }, target)) return 'below';
  return isShownBelow({ passes: passed + failed, failures: inconclusive }, target) ? 'untrusted' : undefined;
}
