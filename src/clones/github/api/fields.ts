import * as z from 'zod';
import type { Link, SpokenField } from '../../../model/vocabulary.js';
import type { Collection } from '../../../world/define-clone.js';

// Collections share these, since every schema that is built adds to start-up.
export const text = z.string();
export const nullableText = text.nullable();
export const texts = z.array(text);
export const count = z.number();
export const nullableCount = count.nullable();
export const flag = z.boolean();
export const openOrClosed = z.enum(['open', 'closed']);

export type RowOf<Declared> = Declared extends Collection<infer Row, infer _IndexName> ? Row : never;

/** "… in acme/app" */
export const IN_REPO: Link = { to: 'repos', on: { repo: 'full_name' }, words: ['in', 'on', 'of', 'to'] };

export const NAMES_USER: SpokenField['names'] = { collection: 'users', field: 'login', noun: 'user' };
export const NAMES_BRANCH: SpokenField['names'] = { collection: 'branches', field: 'name', noun: 'branch' };

/** "… by dana" */
export const BY_USER: SpokenField = { field: 'user', kind: 'text', phrases: ['by'], names: NAMES_USER };

/** An index value for a name that GitHub matches whatever its case. */
export function nameIn(scope: string, name: string): string {
  return `${scope} ${name}`.toLowerCase();
}

/** `acme/app#12` */
export function reference(repo: string, number: number): string {
  return `${repo}#${number}`;
}

export function sameName(a: string, b: string): boolean {
  return a.toLowerCase() === b.toLowerCase();
}
