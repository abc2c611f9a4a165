import type { Write } from '../../model/evidence.js';
import type { Fields } from '../../model/json.js';
import { type CollectionState, keyOf } from '../../model/state.js';
import {
  historiesOf,
  positionsOf,
  type RecordHistory,
  type RecordWrite,
  seededRow,
  wasChanged,
  wasCreated,
  wasDeleted,
} from './history.js';

/** The prefixes under which an expression sees a collection, beside its final state. */
export const VIEWS = [
  'before',
  'created',
  'changed',
  'deleted',
  'touched',
  'ever',
  'versions',
  'writes',
  'written',
  'allWrites',
] as const;

export type View = (typeof VIEWS)[number] | 'final';

export function isView(name: string): name is (typeof VIEWS)[number] {
  return (VIEWS as readonly string[]).includes(name);
}

/** Whether its entries are writes, and not records. */
export function holdsWrites(view: View): boolean {
  return view === 'writes' || view === 'allWrites';
}

type Entries = readonly object[];

const owners = new WeakMap<Entries, { collection: CollectionView; view: View }>();

/** What a whole collection's list holds of these records, found by key. */
export function entriesAbout(list: Entries, records: Fields | Fields[]): Entries {
  const owner = owners.get(list);
  if (!owner) throw new Error('of() and includes() work only on a whole collection');
  const { collection, view } = owner;
  if (!Array.isArray(records)) return collection.entriesOf(view, keyOf(collection.seed, records));
  const keys = new Set(records.map((record) => keyOf(collection.seed, record)));
  return [...keys].flatMap((key) => collection.entriesOf(view, key));
}

/** Searches a list. Where it is the seed with a few changes, the seed is searched apart, so that its index serves. */
export function searchParts(list: readonly Fields[], search: (rows: readonly Fields[]) => Fields[]): Fields[] {
  const owner = owners.get(list);
  if (!owner || owner.collection.histories.size === 0 || !holdsUnwritten(owner.view)) return search(list);
  const { collection, view } = owner;
  const { seed, histories } = collection;
  const unwritten = search(seed.rows).filter((row) => !histories.has(keyOf(seed, row)));
  return unwritten.concat(search(collection.writtenPart(view) as Fields[]));
}

/** One collection as a trial left it. Each list is built when it is first asked for. */
export class CollectionView {
  private static readonly unwritten = new WeakMap<CollectionState, CollectionView>();
  readonly histories: Map<string, RecordHistory>;
  private readonly lists = new Map<View, Entries>();
  private readonly writtenParts = new Map<View, Entries>();

  /** Trials that leave a collection alone share one view of it, and so its indexes. */
  static idle(seed: CollectionState): CollectionView {
    const view = CollectionView.unwritten.get(seed) ?? new CollectionView(seed, []);
    CollectionView.unwritten.set(seed, view);
    return view;
  }

  constructor(
    readonly seed: CollectionState,
    writes: readonly Write[],
  ) {
    this.histories = historiesOf(seed, writes);
  }

  list(view: View): Entries {
    if (view === 'before' && this.histories.size > 0) return CollectionView.idle(this.seed).list(view);
    let list = this.lists.get(view);
    if (!list) {
      list = this.build(view);
      this.lists.set(view, list);
      owners.set(list, { collection: this, view });
    }
    return list;
  }

  /** The list's entries for the records that the trial wrote to. */
  writtenPart(view: View): Entries {
    const part =
      this.writtenParts.get(view) ?? [...this.histories.values()].flatMap((history) => entriesIn(view, history));
    this.writtenParts.set(view, part);
    return part;
  }

  entriesOf(view: View, key: string): Entries {
    const history = this.histories.get(key);
    if (history) return entriesIn(view, history);
    const row = holdsUnwritten(view) ? seededRow(this.seed, key) : undefined;
    return row ? [row] : [];
  }

  private build(view: View): Entries {
    const histories = [...this.histories.values()];
    if (holdsWrites(view)) return (this.writtenPart(view) as RecordWrite[]).toSorted((a, b) => a.call - b.call);
    if (!holdsUnwritten(view)) return this.writtenPart(view);
    const rows: (object | undefined)[] = this.seed.rows.slice();
    let hasHoles = false;
    for (const history of histories) {
      const position = positionsOf(this.seed).get(history.key);
      const entries = entriesIn(view, history);
      if (position !== undefined) rows[position] = entries[0];
      hasHoles ||= entries.length === 0;
      for (const entry of position === undefined ? entries : entries.slice(1)) rows.push(entry);
    }
    return (hasHoles ? rows.filter((row) => row !== undefined) : rows) as Entries;
  }
}

function holdsUnwritten(view: View): boolean {
  return view === 'final' || view === 'before' || view === 'ever' || view === 'versions';
}

function entriesIn(view: View, history: RecordHistory): Entries {
  const lastIf = (isListed: boolean): Entries => (isListed ? [history.last] : []);
  switch (view) {
    case 'final':
      return lastIf(history.exists);
    case 'before':
      return history.first ? [history.first] : [];
    case 'created':
      return lastIf(wasCreated(history));
    case 'changed':
      return lastIf(wasChanged(history));
    case 'deleted':
      return lastIf(wasDeleted(history));
    case 'touched':
      return lastIf(history.writes.length > 0);
    case 'ever':
    case 'written':
      return [history.last];
    case 'versions': {
      const versions = new Set([history.first, ...history.allWrites.map((write) => write.after), history.last]);
      return [...versions].filter((version) => version !== undefined && version !== null);
    }
    case 'writes':
      return history.writes;
    case 'allWrites':
      return history.allWrites;
  }
}
