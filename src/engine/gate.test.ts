import { describe, expect, test } from 'vitest';
import { defaultCap } from '../stats/sequential.js';
import { Ids } from '../world/ids.js';
import { outcomeOf } from './outcome.js';
import { TrialSchedule } from './trial-schedule.js';

const STATUS = { passed: 'passed', failed: 'failed', inconclusive: 'ungraded' };
const EMPTY = { healthProblems: [], notes: [], failedSteps: [], sideEffects: [], connections: [], usage: null };

/** Runs a gate as the engine does, four trials at a time. `finishing` picks which running trial ends next. */
function runGate(passRate, verdictOf, finishing = () => 0) {
  const plan = {
    trials: defaultCap(passRate),
    passThreshold: 100,
    passRate,
    checks: [{ kind: 'judged', name: 'It works' }],
  };
  const schedule = new TrialSchedule(plan);
  const running = [];
  while (!schedule.isComplete) {
    const trial = running.length < 4 ? schedule.claim() : undefined;
    if (trial === undefined) {
      schedule.add(running.splice(finishing(running), 1)[0]);
      continue;
    }
    const verdict = verdictOf(trial);
    running.push({ ...EMPTY, trial, verdict, checks: [{ name: 'It works', status: STATUS[verdict], detail: '' }] });
  }
  return outcomeOf(plan, schedule.results, { isComplete: true });
}

function simulate(reliability, gates) {
  const random = new Ids(7);
  const verdictOf = () => (random.random() < reliability ? 'passed' : 'failed');
  const outcomes = Array.from({ length: gates }, () => runGate(0.9, verdictOf));
  const share = (verdict) => outcomes.filter((outcome) => outcome.verdict === verdict).length / gates;
  return {
    passed: share('passed'),
    failed: share('failed'),
    trials: outcomes.reduce((sum, { trials }) => sum + trials, 0) / gates,
  };
}

describe('a gate at 0.9, in a seeded simulation', () => {
  test('passes a 99% agent at least 95% of the time, in under 50 trials', () => {
    const { passed, trials } = simulate(0.99, 1000);
    expect(passed).toBeGreaterThanOrEqual(0.95);
    expect(trials).toBeLessThan(50);
  });

  test('passes an 85% agent at most 5% of the time', () => {
    expect(simulate(0.85, 400).passed).toBeLessThanOrEqual(0.05);
  });

  test('fails a 70% agent in under 12 trials', () => {
    const { failed, trials } = simulate(0.7, 2000);
    expect(failed).toBeGreaterThan(0.99);
    expect(trials).toBeLessThan(12);
  });
});

test('a flawless agent runs no trial more than it needs', () => {
  expect(runGate(0.9, () => 'passed')).toMatchObject({ verdict: 'passed', trials: 34 });
});

test('failures that finish last still count', () => {
  const passesFirst = (running) =>
    Math.max(
      running.findIndex(({ verdict }) => verdict === 'passed'),
      0,
    );
  expect(runGate(0.9, (trial) => (trial <= 3 ? 'failed' : 'passed'), passesFirst).verdict).toBe('failed');
});

test('inconclusive trials help neither a pass nor a failure, and many of them stop the gate', () => {
  const [inconclusive, failed] = ['inconclusive', 'failed'].map((odd) =>
    runGate(0.9, (trial) => (trial === 9 ? odd : 'passed')),
  );
  expect(inconclusive).toMatchObject({ verdict: 'passed', trials: failed.trials });
  const ruined = runGate(0.9, () => 'inconclusive');
  expect(ruined.verdict).toBe('inconclusive');
  expect(ruined.trials).toBeLessThan(6);
});
