/** A likelihood ratio that ever reaches 20 does so by chance at most one time in 20 (Ville's inequality). */
const ENOUGH_EVIDENCE = 20;

/**
 * What "above the target" is tested as: odds of failing that are these multiples of the target's. Most weight is on
 * a far better subject, so that one passes soon. The rest lets a slightly better one pass in the end.
 */
const BETTER_SUBJECTS = [
  { odds: 0.1, weight: 0.8 },
  { odds: 0.35, weight: 0.15 },
  { odds: 0.7, weight: 0.05 },
];

/**
 * "Below" sets a poor subject against a good one: 69% against 95% for a target of 90%. Setting it against the target
 * itself would take twice the trials to stop a plainly broken subject.
 */
const POOR_ODDS = 4;
const GOOD_ODDS = 0.45;

/** At the cap a subject that is exactly on target has failed about this often, and more trials would tell little. */
const FAILURES_AT_CAP = 20;

export interface Sample {
  passes: number;
  failures: number;
}

/** It may be asked after every trial: a subject at or under `target` is still shown above at most 5% of the time. */
export function isShownAbove(sample: Sample, target: number): boolean {
  const ratios = BETTER_SUBJECTS.map(
    ({ odds, weight }) => weight * likelihoodRatio(sample, rateAt(target, odds), target),
  );
  return ratios.reduce((sum, ratio) => sum + ratio) >= ENOUGH_EVIDENCE;
}

/** Never true of a sample whose own rate meets `target`. */
export function isShownBelow(sample: Sample, target: number): boolean {
  if (sample.passes >= target * (sample.passes + sample.failures)) return false;
  return likelihoodRatio(sample, rateAt(target, POOR_ODDS), rateAt(target, GOOD_ODDS)) >= ENOUGH_EVIDENCE;
}

export function fewestTrialsToPass(target: number): number {
  let passes = 1;
  while (!isShownAbove({ passes, failures: 0 }, target)) passes += 1;
  return passes;
}

export function defaultCap(target: number): number {
  return Math.round(FAILURES_AT_CAP / (1 - target));
}

/** The pass rate whose odds of failing are `multiple` times those of `rate`. */
function rateAt(rate: number, multiple: number): number {
  return rate / (rate + (1 - rate) * multiple);
}

function likelihoodRatio({ passes, failures }: Sample, rate: number, against: number): number {
  return Math.exp(passes * Math.log(rate / against) + failures * Math.log((1 - rate) / (1 - against)));
}
