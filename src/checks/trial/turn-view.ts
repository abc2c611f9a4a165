import { emptyEvidence, turnsOf } from '../../model/evidence.js';
import type { Fields } from '../../model/json.js';
import type { CollectionState, WorldState } from '../../model/state.js';
import type { TurnSpan } from '../cel/turns.js';
import { TrialView } from './trial-view.js';

const views = new WeakMap<TrialView, Map<string, TrialView>>();

/** A trial of only these turns, which starts from the records as the earlier turns left them. */
export function duringTurns(trial: TrialView, span: TurnSpan): TrialView {
  const known = views.get(trial) ?? new Map<string, TrialView>();
  const key = `${span.first} ${span.last}`;
  const view = known.get(key) ?? viewOf(trial, span);
  views.set(trial, known.set(key, view));
  return view;
}

function viewOf(trial: TrialView, { first, last }: TurnSpan): TrialView {
  const isWithin = ({ turn = 1 }: { turn?: number }): boolean => turn >= first && turn <= last;
  const turns = turnsOf(trial.evidence).filter(isWithin);
  const evidence = {
    ...emptyEvidence(),
    calls: trial.evidence.calls.filter(isWithin),
    writes: trial.evidence.writes.filter(isWithin),
    turns,
    answer: turns.map(({ answer }) => answer).join('\n'),
  };
  return new TrialView(evidence, first > 1 ? endOf(duringTurns(trial, { first: 1, last: first - 1 })) : trial.seed);
}

function endOf({ seed, written }: TrialView): WorldState {
  let state = seed;
  for (const { clone, collection, view } of written) {
    const changed: CollectionState = { ...view.seed, rows: view.list('final') as Fields[] };
    state = { ...state, [clone]: { ...state[clone], [collection]: changed } };
  }
  return state;
}
