import { DAY } from '../records/books.js';

export interface Cycle {
  interval: string;
  interval_count: number;
}

export interface Period {
  start: number;
  end: number;
}

const LONGEST_DAYS: Record<string, number> = { day: 1, week: 7, month: 31, year: 366 };

/** The time `count` cycles from `anchor`. An anchor on the 31st falls on the last day of a shorter month. */
export function addCycles(anchor: number, { interval, interval_count }: Cycle, count: number): number {
  const steps = count * interval_count;
  if (interval === 'day' || interval === 'week') return anchor + steps * (interval === 'week' ? 7 : 1) * DAY;
  const date = new Date(anchor * 1000);
  const month = date.getUTCMonth() + steps * (interval === 'year' ? 12 : 1);
  const lastDay = new Date(Date.UTC(date.getUTCFullYear(), month + 1, 0)).getUTCDate();
  return date.setUTCMonth(month, Math.min(date.getUTCDate(), lastDay)) / 1000;
}

/** The whole billing period that holds `time`, which may be before the anchor. */
export function periodAt(anchor: number, cycle: Cycle, time: number): Period {
  const longest = (LONGEST_DAYS[cycle.interval] ?? 1) * cycle.interval_count * DAY;
  let count = Math.floor((time - anchor) / longest);
  while (addCycles(anchor, cycle, count) > time) count -= 1;
  while (addCycles(anchor, cycle, count + 1) <= time) count += 1;
  return { start: addCycles(anchor, cycle, count), end: addCycles(anchor, cycle, count + 1) };
}

export function isSameCycle(a: Cycle, b: Cycle): boolean {
  return a.interval === b.interval && a.interval_count === b.interval_count;
}

/** `01 Mar 2027` */
export function formatDay(time: number): string {
  return new Date(time * 1000).toUTCString().slice(5, 16);
}
