import { distance } from 'fastest-levenshtein';

const MOST_NAMES_LISTED = 25;

/** The candidates that `word` is most likely a slip for, best first. */
export function nearest(word: string, candidates: Iterable<string>, count = 1): string[] {
  const typed = word.toLowerCase();
  return [...candidates]
    .map((name) => ({ name, edits: distance(typed, name.toLowerCase()) }))
    .sort((a, b) => a.edits - b.edits)
    .slice(0, count)
    .map(({ name }) => name);
}

/** A remedy for an unknown name: the nearest one, then the choices if they are few. */
export function suggestName(word: string, candidates: Iterable<string>): string {
  const names = [...candidates];
  const [best] = nearest(word, names);
  if (best === undefined) return 'Remove it: there is nothing to choose from here.';
  const choices = names.length > 1 && names.length <= MOST_NAMES_LISTED ? ` The choices are: ${names.join(', ')}.` : '';
  return `Did you mean "${best}"?${choices}`;
}
