import type { ObjectStore } from './object-store.js';

export const HEADS = 'refs/heads/';
export const TAGS = 'refs/tags/';

export interface Ref {
  /** `refs/heads/main` */
  name: string;
  sha: string;
}

// biome-ignore lint/suspicious/noControlCharactersInRegex: git forbids exactly these.
const FORBIDDEN_IN_REF = /[\x00-\x20\x7f~^:?*[\\]|\.\.|@\{|\/\/|(^|\/)\.|\.lock(\/|$)|^\/|[/.]$/;

/** The rules of `git check-ref-format`. */
export function isValidRefName(name: string): boolean {
  return name.includes('/') && !FORBIDDEN_IN_REF.test(name);
}

/** Refs are files in folders, so `a` and `a/b` cannot both exist. */
export function refsClash(one: string, other: string): boolean {
  return one.startsWith(`${other}/`) || other.startsWith(`${one}/`);
}

/** The object that a revision names: a ref in any of its short forms or a SHA, then any `~n` and `^n`. */
export function resolveRevision(
  objects: ObjectStore,
  readRef: (name: string) => string | undefined,
  revision: string,
): string | undefined {
  const [, name, steps = ''] = /^([^~^]+)((?:[~^]\d*)*)$/.exec(revision) ?? [];
  if (!name) return undefined;
  const viaRef = [name, `refs/${name}`, HEADS + name, TAGS + name].map(readRef).find(Boolean);
  let sha = viaRef ?? objects.expand(name);
  for (const [, kind, digits] of steps.matchAll(/([~^])(\d*)/g)) {
    sha &&= objects.peel(sha);
    if (!sha || objects.typeOf(sha) !== 'commit') return undefined;
    const count = digits ? Number(digits) : 1;
    if (kind === '^' && count > 0) sha = objects.commit(sha).parents[count - 1];
    for (let step = 0; kind === '~' && sha && step < count; step += 1) sha = objects.commit(sha).parents[0];
  }
  return sha;
}
