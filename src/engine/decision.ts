import type { CheckResult } from '../model/check.js';
import type { Plan } from '../model/plan.js';
import type { CheckSummary, Finding, Outcome, TrialResult } from '../model/run.js';
import { counted } from '../model/text.js';
import { fewestTrialsToPass } from '../stats/sequential.js';
import { decideGate } from './gate.js';

export type Decision = Pick<Outcome, 'verdict' | 'reason'>;

export interface Findings {
  trials: readonly TrialResult[];
  checks: readonly CheckSummary[];
  healthProblems: readonly Finding[];
  /** In a replay, how many recorded trials the tape has. */
  takes?: number;
}

/** A mean of shares such as 1/3 may land a hair under the threshold that it equals. */
const ROUNDING_SLACK = 1e-9;

/** A run fails only on trusted evidence, and only if nothing that is still unknown could have saved it. */
export function decide(plan: Plan, findings: Findings): Decision {
  const broken = brokenRequirement(plan, findings.trials);
  if (broken) return { verdict: 'failed', reason: `"${broken.name}" must hold in every trial: ${broken.detail}` };
  return plan.passRate === undefined
    ? decideBySatisfaction(plan, findings)
    : decideByRate(plan, plan.passRate, findings);
}

/** The first `[D!]` criterion that failed in a trial that can be trusted. */
export function brokenRequirement(plan: Plan, trials: readonly TrialResult[]): CheckResult | undefined {
  return requiredResults(plan, trials.filter(isHealthy)).find((result) => result.status === 'failed');
}

export function isHealthy(trial: TrialResult): boolean {
  return trial.healthProblems.length === 0;
}

/** The percentage of a trial's checks with this status. In a trial that crashed or timed out, all have failed. */
export function shareOf(trial: TrialResult, status: CheckResult['status']): number {
  const checks = trial.failedSteps.length > 0 ? trial.failedSteps : trial.checks;
  return (100 * checks.filter((check) => check.status === status).length) / checks.length;
}

function requiredResults(plan: Plan, trials: readonly TrialResult[]): CheckResult[] {
  return trials.flatMap((trial) => trial.checks.filter((_, position) => plan.checks[position]?.required));
}

function decideBySatisfaction(plan: Plan, findings: Findings): Decision {
  const { trials, checks } = findings;
  const healthy = trials.filter(isHealthy);
  const [failedStep] = healthy.flatMap((trial) => trial.failedSteps);
  if (failedStep) return { verdict: 'failed', reason: `"${failedStep.name}" failed: ${failedStep.detail}` };

  const lost = healthy.reduce((total, trial) => total + shareOf(trial, 'failed'), 0);
  const failed = checks.filter((check) => check.status === 'failed');
  if (100 - lost / plan.trials < plan.passThreshold - ROUNDING_SLACK) {
    return { verdict: 'failed', reason: `${failed.length} of ${counted(checks.length, 'check')} failed` };
  }

  const doubt = firstDoubt(findings);
  if (doubt) return { verdict: 'inconclusive', reason: doubt };
  if (failed.length === 0) return { verdict: 'passed', reason: 'every check holds' };
  return { verdict: 'passed', reason: `satisfaction meets the threshold of ${plan.passThreshold}` };
}

function decideByRate(plan: Plan, target: number, findings: Findings): Decision {
  const { trials } = findings;
  const decision = decideGate(
    trials.map((trial) => trial.verdict),
    target,
  );
  if (!decision || decision.finding === 'untrusted') {
    return { verdict: 'inconclusive', reason: firstDoubt(findings) ?? undecided(findings, target) };
  }
  const { finding, passes } = decision;
  const reason = `${passes} of ${counted(decision.trials, 'trial')} passed, which shows a rate ${finding} ${target}`;
  if (finding === 'below') return { verdict: 'failed', reason };
  const [unproven] = requiredResults(
    plan,
    trials.filter((trial) => !showsRequirements(plan, trial)),
  );
  if (!unproven) return { verdict: 'passed', reason };
  return {
    verdict: 'inconclusive',
    reason: `"${unproven.name}" must hold in every trial, and one does not show whether it did`,
  };
}

/** A trial that was cut short, or that tried a write that the clone lacks, may hide what a `[D!]` forbids. */
function showsRequirements(plan: Plan, trial: TrialResult): boolean {
  return isHealthy(trial) && requiredResults(plan, [trial]).every((result) => result.status === 'passed');
}

function undecided({ trials, takes }: Findings, target: number): string {
  const passes = trials.filter((trial) => trial.verdict === 'passed').length;
  const seen = `${passes} of ${counted(trials.length, 'trial')} passed, which shows a rate neither above nor below ${target}`;
  const remedy =
    trials.length === takes ? 'The tape has no more, so record it with this pass rate' : 'Raise the cap with -n';
  return `${seen}. ${remedy}: even a flawless subject needs ${fewestTrialsToPass(target)}.`;
}

function firstDoubt({ trials, healthProblems: [problem] }: Findings): string | undefined {
  if (problem) return problem.cause;
  const ungraded = trials.flatMap((trial) => trial.checks).find((check) => check.status === 'ungraded');
  return ungraded && `"${ungraded.name}" is ungraded: ${ungraded.detail}`;
}
