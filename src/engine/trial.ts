import type { PrepareContext } from '../actions/define-action.js';
import { addEntry, type Evidence, emptyEvidence, type Recorder } from '../model/evidence.js';
import type { PreparedPlan } from './prepare.js';
import type { Stage } from './stage.js';
import { walkPlan } from './walk.js';

/** Calls are held in memory for grading. No agent that is getting anywhere makes this many. */
export const MOST_CALLS = 100_000;

export interface TrialSetting extends PrepareContext {
  runId: string;
  trial: number;
  stage: Stage;
  /** Stores each entry as it arrives. */
  store: Recorder;
}

export interface TrialEvidence {
  evidence: Evidence;
  durationMs: number;
}

/** Walks the plan once in a fresh fork of its world. Nothing can add to the evidence once this resolves. */
export async function runTrial({ plan, seeded, actions }: PreparedPlan, setting: TrialSetting): Promise<TrialEvidence> {
  const { runId, trial, stage, store, environment, modelFlags, redactor, signal } = setting;
  const evidence = emptyEvidence();
  const record: Recorder = (entry) => {
    if (entry.type === 'call' && evidence.calls.length > MOST_CALLS) return;
    addEntry(evidence, entry);
    store(entry);
  };
  const world = seeded.fork(record);
  stage.attach(world);
  try {
    await walkPlan(plan, actions, {
      runId,
      trial,
      world,
      subject: stage,
      record,
      environment,
      modelFlags,
      redactor,
      signal,
    });
  } finally {
    await stage.detach();
    await world.close();
  }
  return { evidence, durationMs: world.elapsedMs() };
}
