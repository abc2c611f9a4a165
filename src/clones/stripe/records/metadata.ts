import { invalid } from '../api/errors.js';
import type { Metadata } from './types.js';

const MOST_KEYS = 50;

/** Null clears everything, and an empty or null value clears its key. */
export type MetadataChanges = Record<string, string | number | boolean | null> | null;

export function mergeMetadata(current: Metadata | null | undefined, changes: MetadataChanges | undefined): Metadata {
  if (changes === null) return {};
  const merged = { ...current };
  if (changes === undefined) return merged;
  for (const key in changes) {
    const value = changes[key];
    if (value === '' || value === null) delete merged[key];
    else merged[key] = String(value);
  }
  const count = Object.keys(merged).length;
  if (count > MOST_KEYS) {
    throw invalid(`Metadata can have up to ${MOST_KEYS} keys, but you've set ${count}.`, { param: 'metadata' });
  }
  return merged;
}

export function newMetadata(changes: MetadataChanges | undefined): Metadata {
  return mergeMetadata(undefined, changes);
}
