import type { Fields } from './json.js';
import { headOf } from './text.js';

/** What grading and reports know of a collection. It is plain data, so a stored run is graded without its clones. */
export interface CollectionShape {
  /** The fields that together tell one record from another. */
  key: string[];
  /** How reports name a record, with fields in braces: `issue #{number} "{title}" in {repo}`. */
  label: string;
  /** Fields that the service updates by itself, such as `updated_at`. Writing only these changes nothing. */
  bookkeeping: string[];
  /** The service writes these records as a consequence of others (events, ledgers), so they are no side effect. */
  derived: boolean;
}

export interface CollectionState extends CollectionShape {
  rows: readonly Fields[];
}

/** A world's records before any trial: by clone, then by collection. */
export type WorldState = Record<string, Record<string, CollectionState>>;

const LONGEST_LABEL_VALUE = 60;

export function joinKey(parts: readonly unknown[]): string {
  return parts.length === 1 ? String(parts[0]) : parts.join('\u001f');
}

export function keyOf(shape: { key: readonly string[] }, row: Fields): string {
  const { key } = shape;
  return key.length === 1 ? String(row[key[0] as string]) : joinKey(key.map((field) => row[field]));
}

export function labelOf(shape: Pick<CollectionShape, 'label'>, row: Fields): string {
  return shape.label.replace(/\{(\w+)\}/g, (_, field: string) => {
    return headOf(String(row[field] ?? ''), LONGEST_LABEL_VALUE).replace(/\s+/g, ' ');
  });
}
