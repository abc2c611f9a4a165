import { messageOf } from '../../../model/errors.js';
import type { Finding, Outcome, TrialResult } from '../../../model/run.js';
import { counted } from '../../../model/text.js';
import type { Redactor } from '../../../system/redactor.js';
import { Player } from './player.js';
import { Scrubber } from './scrubber.js';
import { type Exchange, readTape, type Tape, writeTape } from './tape-file.js';

export interface DeckSetting {
  mode: 'record' | 'replay';
  path: string;
  /** The same file, relative to the project. */
  file: string;
  /** The time at which a new recording stands still. */
  clock: string;
  redactor: Redactor;
}

/** One trial's part of the tape: a player when replaying, and otherwise the take to fill. */
export interface Track {
  scrubber: Scrubber;
  player?: Player;
  take?: Set<Exchange>;
}

/** One scenario's tape, on its way from its file or to it. */
export class TapeDeck {
  /** The tape, in a replay. */
  readonly played: Tape | undefined;
  /** The names of the model variables that the agent had, in a recording. */
  readonly variables = new Set<string>();
  private readonly takes = new Map<number, Set<Exchange>>();

  constructor(private readonly setting: DeckSetting) {
    const { mode, path, file, redactor } = setting;
    this.played = mode === 'replay' ? readTape(path, file) : undefined;
    // Requests are compared once redacted, and a word may be a secret here that was none where the tape was made.
    for (const exchange of this.played?.takes.flat() ?? []) exchange.request = redactor.value(exchange.request);
  }

  get clock(): string {
    return this.played?.clock ?? this.setting.clock;
  }

  /** A replay's trials go through the takes in turn. `standIns` are the values that are this trial's own, by name. */
  trackFor(trial: number, standIns: ReadonlyMap<string, string>): Track {
    const scrubber = new Scrubber(this.setting.redactor, standIns);
    const takes = this.played?.takes;
    if (takes) return { scrubber, player: new Player(takes[(trial - 1) % takes.length] as Exchange[]) };
    const take = new Set<Exchange>();
    this.takes.set(trial, take);
    return { scrubber, take };
  }

  /** Writes a recording if it deserves it, and gives the outcome with a word on what became of the tape. */
  finish(outcome: Outcome, trials: readonly TrialResult[], wasStopped: boolean): Outcome {
    const noted = (finding: Finding): Outcome => ({
      ...outcome,
      notes: [...outcome.notes, { ...finding, trials: outcome.trials }],
    });
    if (this.played) return outcome.trials > this.played.takes.length ? noted(this.repeatedTakes(outcome)) : outcome;
    const { file, path } = this.setting;
    const { verdict } = outcome;
    if (wasStopped || verdict === 'inconclusive') return noted(notWritten(file, 'the run did not come to a verdict'));
    if (verdict === 'failed' && this.holdsPass())
      return noted(notWritten(file, 'it holds a pass, and this run failed'));
    const takes = trials
      .filter((trial) => trial.verdict !== 'inconclusive')
      .map(({ trial }) => [...(this.takes.get(trial) ?? [])]);
    try {
      writeTape(path, { verdict, clock: this.clock, variables: [...this.variables].sort(), takes });
    } catch (error) {
      const problem = {
        ...notWritten(file, messageOf(error)),
        remedy: 'Make its folder writable.',
        trials: outcome.trials,
      };
      const spoiled = verdict === 'passed' && { verdict: 'inconclusive' as const, reason: problem.cause };
      return { ...outcome, ...spoiled, healthProblems: [...outcome.healthProblems, problem] };
    }
    return noted({
      code: 'tape-written',
      cause: `${counted(takes.flat().length, 'model call')} of ${counted(takes.length, 'trial')} went to ${file}`,
      remedy: 'Commit it, and run with --model-calls replay.',
    });
  }

  private holdsPass(): boolean {
    try {
      return readTape(this.setting.path, this.setting.file).verdict === 'passed';
    } catch {
      // A tape that is missing or damaged is no loss.
      return false;
    }
  }

  private repeatedTakes({ trials }: Outcome): Finding {
    const recorded = counted(this.played?.takes.length ?? 0, 'recorded trial');
    return {
      code: 'tape-repeated',
      cause: `these ${counted(trials, 'trial')} replay ${recorded}, so they say no more of how reliable the model is`,
      remedy: 'For that, record more trials or run live.',
    };
  }
}

function notWritten(file: string, reason: string): Finding {
  return {
    code: 'tape-not-written',
    cause: `${file} was not written: ${reason}`,
    remedy: 'Record again. To keep a failure in place of a pass, delete the tape first.',
  };
}
