import { isoSeconds, parseIsoTime } from '../../../../world/clock.js';
import { isSha } from '../../../git/objects.js';

function time(value: unknown): string {
  const ms = typeof value === 'string' ? parseIsoTime(value) : undefined;
  if (ms === undefined) throw new TypeError(`Could not coerce value ${JSON.stringify(value)} to DateTime`);
  return isoSeconds(ms);
}

function objectId(value: unknown): string {
  if (typeof value === 'string' && isSha(value.toLowerCase())) return value.toLowerCase();
  throw new TypeError(`Could not coerce value ${JSON.stringify(value)} to GitObjectID`);
}

/** Resolvers get these scalars in the form that records hold, so that the two compare as text. */
export const SCALAR_READERS: Record<string, (value: unknown) => unknown> = {
  DateTime: time,
  GitTimestamp: time,
  GitObjectID: objectId,
};
