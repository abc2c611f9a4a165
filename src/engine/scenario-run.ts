import type { PrepareContext } from '../actions/define-action.js';
import {
  type Checkout,
  RUN_FORMAT_VERSION,
  type Run,
  type StartedRun,
  type StoredRun,
  type TrialResult,
} from '../model/run.js';
import { VERSION } from '../model/version.js';
import { agentSummary } from '../reports/agent-summary.js';
import { RunFolder } from '../runs/run-folder.js';
import { gradeTrial } from './grade-trial.js';
import { outcomeOf } from './outcome.js';
import type { PreparedPlan } from './prepare.js';
import type { Stage } from './stage.js';
import { runTrial } from './trial.js';
import { TrialSchedule } from './trial-schedule.js';

export interface RunSetting {
  runId: string;
  folder: string;
  reproduce: string;
  git: Promise<Checkout | null>;
  context: PrepareContext;
}

/** One scenario's trials on their way into its folder, which is made when the first of them starts. */
export class ScenarioRun {
  readonly schedule: TrialSchedule;
  private opened: { folder: RunFolder; started: StartedRun } | undefined;

  constructor(
    readonly prepared: PreparedPlan,
    private readonly setting: RunSetting,
  ) {
    this.schedule = new TrialSchedule(prepared.plan);
  }

  async runTrial(trial: number, stage: Stage): Promise<TrialResult> {
    const { evidence: log } = this.open().folder;
    const { runId, context } = this.setting;
    const collected = await runTrial(this.prepared, {
      ...context,
      runId,
      trial,
      stage,
      store: (entry) => log.append(trial, entry),
    });
    return gradeTrial(this.prepared, trial, collected);
  }

  async finish(): Promise<StoredRun> {
    const { folder, started } = this.open();
    const trials = this.schedule.results;
    const { isComplete } = this.schedule;
    const { deck, budget } = this.prepared.calls;
    const outcome = outcomeOf(started.plan, trials, {
      isComplete,
      stop: budget?.stop,
      takes: deck?.played?.takes.length,
    });
    const run = this.setting.context.redactor.value<Run>({
      ...started,
      status: 'finished',
      durationMs: Date.now() - Date.parse(started.startedAt),
      files: folder.sealEvidence(),
      git: await this.setting.git,
      outcome: deck?.finish(outcome, trials, !isComplete || this.setting.context.signal.aborted) ?? outcome,
      trials,
    });
    folder.finish(run, agentSummary(run));
    return { run, folder: folder.path };
  }

  private open(): { folder: RunFolder; started: StartedRun } {
    if (this.opened) return this.opened;
    const { runId, folder, reproduce, context } = this.setting;
    const started: StartedRun = {
      formatVersion: RUN_FORMAT_VERSION,
      proofloopVersion: VERSION,
      status: 'unfinished',
      runId,
      startedAt: new Date().toISOString(),
      reproduce,
      plan: this.prepared.plan,
    };
    this.opened = { folder: new RunFolder(folder, started, this.prepared.seed, context.redactor), started };
    return this.opened;
  }
}
