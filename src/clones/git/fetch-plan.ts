import { reachable } from './history.js';
import type { ObjectStore } from './object-store.js';
import { type Commit, type GitObject, MalformedGitData, MODES } from './objects.js';
import { valuesOf } from './packets.js';
import { type Ref, resolveRevision, TAGS } from './refs.js';

/** A repository as git's transport sees it. */
export interface Remote {
  objects: ObjectStore;
  /** Those whose names start in one of these ways, by default all, sorted by name. */
  refs(prefixes?: readonly string[]): readonly Ref[];
  /** The ref that HEAD points to. It need not exist yet. */
  head: string;
}

/** Works out what one fetch request gets. Both versions of the protocol ask in the same words. */
export class FetchPlan {
  /** The client's commits that we have too. */
  readonly common: string[];
  /** Whether the client asked to limit or extend its history. */
  readonly deepens: boolean;
  /** Commits whose parents the client will now lack, and those whose parents it will now get. */
  readonly shallow: string[] = [];
  readonly unshallow: string[] = [];
  private readonly objects: ObjectStore;
  private readonly wants: string[];
  private readonly clientShallow: Set<string>;
  private readonly commits: Set<string>;

  /** `lines` holds the request's lines, and each of its capabilities as one more. */
  constructor(
    private readonly remote: Remote,
    private readonly lines: readonly string[],
  ) {
    const { objects } = remote;
    const isCommit = (sha: string): boolean => objects.typeOf(sha) === 'commit';
    this.objects = objects;
    this.wants = valuesOf(lines, 'want').map((value) => value.slice(0, 40));
    const unknown = this.wants.find((sha) => !objects.find(sha));
    if (unknown) throw new MalformedGitData(`upload-pack: not our ref ${unknown}`);
    this.common = valuesOf(lines, 'have').filter(isCommit);
    this.clientShallow = new Set(valuesOf(lines, 'shallow').filter(isCommit));
    this.deepens = lines.some((line) => /^deepen(-since|-not)? /.test(line));
    const tips = this.wants.map((sha) => objects.peel(sha)).filter(isCommit);
    this.commits = this.deepens ? this.limitedHistory(tips) : this.withinClientLimit(tips);
    if (!this.deepens) return;
    for (const sha of this.commits) {
      const isCut = objects.commit(sha).parents.some((parent) => !this.commits.has(parent));
      if (isCut && !this.clientShallow.has(sha)) this.shallow.push(sha);
      if (!isCut && this.clientShallow.has(sha)) this.unshallow.push(sha);
    }
  }

  objectsToSend(): GitObject[] {
    const { objects } = this;
    const held = this.withinClientLimit([...this.common, ...this.clientShallow]);
    const commits = [...this.commits].filter((sha) => !held.has(sha)).map((sha) => objects.commit(sha));
    const seen = new Set(held);
    const edges = commits.flatMap((commit) => commit.parents).filter((sha) => held.has(sha));
    for (const sha of edges) this.collect(objects.commit(sha).tree, seen, []);
    const sent: GitObject[] = [];
    for (const sha of [...commits.map((commit) => commit.sha), ...this.wants]) this.collect(sha, seen, sent);
    if (this.lines.includes('include-tag')) {
      const tags = this.remote.refs([TAGS]).filter(({ sha }) => objects.typeOf(sha) === 'tag');
      for (const { sha } of tags) {
        const target = objects.peel(sha);
        if (seen.has(target) && !held.has(target)) this.collect(sha, seen, sent);
      }
    }
    return sent;
  }

  /** Adds an object and what it holds, but not a commit's parents. */
  private collect(sha: string, seen: Set<string>, into: GitObject[]): void {
    if (seen.has(sha)) return;
    seen.add(sha);
    const object = this.objects.read(sha);
    into.push(object);
    for (const part of partsOf(this.objects, object)) this.collect(part, seen, into);
  }

  private withinClientLimit(tips: readonly string[]): Set<string> {
    return reachable(this.objects, tips, (commit) => (this.clientShallow.has(commit.sha) ? [] : commit.parents));
  }

  private limitedHistory(tips: readonly string[]): Set<string> {
    const [depth] = valuesOf(this.lines, 'deepen').map(Number);
    if (depth === undefined) return this.historyAfterCutOff(tips);
    if (!this.lines.includes('deepen-relative')) return this.historyToDepth(tips, depth);
    const present = this.withinClientLimit(tips);
    const edge = [...this.clientShallow].filter((sha) => present.has(sha));
    return new Set([...present, ...this.historyToDepth(edge, depth + 1)]);
  }

  private historyToDepth(tips: readonly string[], depth: number): Set<string> {
    const depths = new Map(tips.map((sha) => [sha, 1]));
    for (const [sha, reached] of depths) {
      if (reached >= depth) continue;
      for (const parent of this.objects.commit(sha).parents) {
        if (!depths.has(parent)) depths.set(parent, reached + 1);
      }
    }
    return new Set(depths.keys());
  }

  private historyAfterCutOff(tips: readonly string[]): Set<string> {
    const { objects } = this.remote;
    const [since = 0] = valuesOf(this.lines, 'deepen-since').map(Number);
    const excludedTips = valuesOf(this.lines, 'deepen-not').map((revision) => {
      const sha = resolveRevision(
        objects,
        (name) => this.remote.refs([name]).find((ref) => ref.name === name)?.sha,
        revision,
      );
      if (!sha) throw new MalformedGitData(`upload-pack: ambiguous deepen-not: ${revision}`);
      return objects.peel(sha);
    });
    const excluded = reachable(objects, excludedTips);
    const isKept = (sha: string): boolean => !excluded.has(sha) && objects.commit(sha).committer.seconds >= since;
    if (!tips.some(isKept)) throw new MalformedGitData('no commits selected for shallow requests');
    return reachable(objects, tips, ({ parents }: Commit) => (parents.every(isKept) ? parents : []));
  }
}

/** The objects that this one names, apart from a commit's parents and a tree's submodules. */
export function partsOf(objects: ObjectStore, { sha, type }: GitObject): string[] {
  if (type === 'commit') return [objects.commit(sha).tree];
  if (type === 'tag') return [objects.tag(sha).object];
  if (type === 'blob') return [];
  return objects.tree(sha).flatMap((entry) => (entry.mode === MODES.submodule ? [] : entry.sha));
}
