import type { CollectionName } from '../../model/check.js';
import { type Evidence, emptyEvidence, type Write } from '../../model/evidence.js';
import type { WorldState } from '../../model/state.js';
import { CollectionView } from './collection-view.js';

export interface WrittenCollection extends CollectionName {
  view: CollectionView;
}

/** The seed and one trial's evidence, read together. */
export class TrialView {
  private static readonly idleViews = new WeakMap<WorldState, TrialView>();
  /** The collections that the trial wrote to. */
  readonly written: WrittenCollection[] = [];
  /** The values of the expressions that were evaluated so far. */
  readonly values = new Map<string, unknown>();

  /** A trial in which nothing happened. There is one for each seed, so its values are worked out once. */
  static idle(seed: WorldState): TrialView {
    const view = TrialView.idleViews.get(seed) ?? new TrialView(emptyEvidence(), seed);
    TrialView.idleViews.set(seed, view);
    return view;
  }

  constructor(
    readonly evidence: Evidence,
    readonly seed: WorldState,
  ) {
    const groups = new Map<string, [Write, ...Write[]]>();
    for (const write of evidence.writes) {
      const name = `${write.clone}.${write.collection}`;
      const group = groups.get(name);
      if (group) group.push(write);
      else groups.set(name, [write]);
    }
    for (const writes of groups.values()) {
      const [{ clone, collection }] = writes;
      const state = seed[clone]?.[collection];
      if (!state) throw new Error(`The evidence has a write to ${clone}.${collection}, which the seed lacks.`);
      this.written.push({ clone, collection, view: new CollectionView(state, writes) });
    }
  }

  collection({ clone, collection }: CollectionName): CollectionView {
    const written = this.written.find((entry) => entry.clone === clone && entry.collection === collection);
    if (written) return written.view;
    const state = this.seed[clone]?.[collection];
    if (!state) throw new Error(`the world has no ${clone}.${collection}`);
    return CollectionView.idle(state);
  }
}
