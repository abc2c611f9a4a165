import { formatPath, isObject } from '../../../model/json.js';

const SHOWN_BEFORE = 30;
const SHOWN_AFTER = 70;

export interface Difference {
  place: string;
  /** Each is missing where only the other has the place. */
  taped?: string;
  asked?: string;
}

/** Where two requests differ. A text of several lines is compared line by line. */
export function differencesOf(taped: unknown, asked: unknown, path: PropertyKey[] = []): Difference[] {
  if (taped === asked) return [];
  const place = formatPath(path) || 'the body';
  if (typeof taped === 'string' && typeof asked === 'string') return linesThatDiffer(taped, asked, place);
  const areLists = Array.isArray(taped) && Array.isArray(asked);
  if (!areLists && !(isObject(taped) && isObject(asked))) {
    return [{ place, taped: JSON.stringify(taped), asked: JSON.stringify(asked) }];
  }
  const [before, now] = [taped, asked].map((each) => new Map(Object.entries(each as object)));
  const keys = new Set([...(before?.keys() ?? []), ...(now?.keys() ?? [])]);
  return [...keys].flatMap((key) =>
    differencesOf(before?.get(key), now?.get(key), [...path, areLists ? Number(key) : key]),
  );
}

function linesThatDiffer(taped: string, asked: string, place: string): Difference[] {
  const before = taped.split('\n');
  const now = asked.split('\n');
  const lines = Array.from({ length: Math.max(before.length, now.length) }, (_, line) => ({
    place: before.length + now.length > 2 ? `${place}, line ${line + 1}` : place,
    taped: JSON.stringify(before[line]),
    asked: JSON.stringify(now[line]),
  }));
  return lines.filter((line) => line.taped !== line.asked);
}

/** How many characters lie between the start and the end that both sides share. */
export function sizeOfDifference({ taped = '', asked = '' }: Difference): number {
  const start = sharedStart(taped, asked);
  const mostAtEnd = Math.min(taped.length, asked.length) - start;
  let end = 0;
  while (end < mostAtEnd && taped.at(-1 - end) === asked.at(-1 - end)) end += 1;
  return Math.max(taped.length, asked.length) - start - end;
}

function sharedStart(one: string, other: string): number {
  let length = 0;
  while (length < one.length && one[length] === other[length]) length += 1;
  return length;
}

/** Shows both sides from just before the first character in which they differ. */
export function describeDifference({ place, taped, asked }: Difference): string {
  const same = sharedStart(taped ?? '', asked ?? '');
  const start = Math.max(0, same - SHOWN_BEFORE);
  const end = same + SHOWN_AFTER;
  const excerpt = (text: string | undefined): string =>
    text === undefined ? 'nothing' : `${start > 0 ? '…' : ''}${text.slice(start, end)}${text.length > end ? '…' : ''}`;
  return `${place} was ${excerpt(taped)} and is now ${excerpt(asked)}`;
}
