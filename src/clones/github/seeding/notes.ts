import { type Fields, isObject } from '../../../model/json.js';
import type { Db, State } from '../context.js';

/** What seeders need to remember from one entry to the next, and nothing needs afterwards. */
export interface SeedNotes {
  /** Logins listed under `users`. They can write to every repository in `openRepos`. */
  staff: Set<string>;
  /** Repositories whose seed lists no collaborators. */
  openRepos: Set<string>;
  /** Owners that were only mentioned, and were taken for organizations. */
  guessedOrgs: Set<string>;
  /** The issue and pull request entries of this layer that choose a number, by that number. */
  numbered: Map<unknown, Fields[]>;
}

const allNotes = new WeakMap<Db, SeedNotes>();

export function notesOf({ db }: State): SeedNotes {
  let notes = allNotes.get(db);
  if (!notes) {
    notes = { staff: new Set(), openRepos: new Set(), guessedOrgs: new Set(), numbered: new Map() };
    allNotes.set(db, notes);
  }
  return notes;
}

/** Notes the numbers that a layer chooses, so that an entry without one does not take what a later entry wants. */
export function previewSeed(layer: Fields, state: State): void {
  const { numbered } = notesOf(state);
  numbered.clear();
  for (const entry of [layer.issues, layer.pulls].flat()) {
    if (!isObject(entry) || entry.number === undefined) continue;
    const namesakes = numbered.get(entry.number);
    if (namesakes) namesakes.push(entry);
    else numbered.set(entry.number, [entry]);
  }
}
