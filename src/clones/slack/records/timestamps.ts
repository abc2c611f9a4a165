import type { State } from '../parts.js';

const MICROSECONDS_PER_SECOND = 1_000_000;
const SEQUENCE = 'ts';

export const TS_PATTERN = /^\d+\.\d{6}$/;

function formatTs(microseconds: number): string {
  const fraction = microseconds % MICROSECONDS_PER_SECOND;
  return `${(microseconds - fraction) / MICROSECONDS_PER_SECOND}.${String(fraction).padStart(6, '0')}`;
}

export function microsecondsOf(ts: string): number {
  return Number(ts.replace('.', ''));
}

/** Later than the clock and than every earlier one, so that order holds when the clock stands still. */
export function nextTs({ ids, clock }: State): string {
  return formatTs(ids.next(SEQUENCE, clock.now() * 1000 + 1));
}

/** Makes all later results of `nextTs` come after `ts`. */
export function reserveTs({ ids }: State, ts: string): void {
  ids.reserve(SEQUENCE, microsecondsOf(ts));
}

/** The first timestamp from a given time on that the conversation has not used. */
export function freeTs({ db }: State, channel: string, microseconds: number): string {
  for (let candidate = microseconds; ; candidate += 1) {
    const ts = formatTs(candidate);
    if (!db.messages.get(channel, ts) && !db.notices.get(channel, ts)) return ts;
  }
}
