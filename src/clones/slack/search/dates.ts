import { parseIsoTime } from '../../../world/clock.js';
import { Gap } from '../../../world/exchange.js';

const DAY_MS = 86_400_000;
const MONTHS = 'january february march april may june july august september october november december'.split(' ');

/** From the first millisecond up to, but not including, the last. */
export type Period = [from: number, to: number];

function monthOf(year: number, month: number): Period {
  return [Date.UTC(year, month), Date.UTC(year, month + 1)];
}

/** The day, month or year that a search names, in UTC. */
export function periodOf(word: string, nowMs: number): Period {
  const today = nowMs - (nowMs % DAY_MS);
  const namedDay = word === 'yesterday' ? today - DAY_MS : parseIsoTime(word.replaceAll('/', '-'));
  const day = word === 'today' ? today : namedDay;
  if (day !== undefined) return [day, day + DAY_MS];
  const [, year, month] = /^(\d{4})(?:-(0[1-9]|1[0-2]))?$/.exec(word) ?? [];
  if (month) return monthOf(Number(year), Number(month) - 1);
  if (year) return [Date.UTC(Number(year), 0), Date.UTC(Number(year) + 1, 0)];
  const named = MONTHS.indexOf(word);
  if (named < 0) throw new Gap(`the date "${word}" in a search`);
  const now = new Date(nowMs);
  return monthOf(now.getUTCFullYear() - (named > now.getUTCMonth() ? 1 : 0), named);
}
