import { structuredPatch } from 'diff';
import { type Change, diffTrees } from './changes.js';
import { treeOf } from './history.js';
import type { ObjectStore } from './object-store.js';
import { bodyOf, type Commit, isBinary, type Leaf, MODES, type Signature, subjectOf, ZERO_SHA } from './objects.js';

const CONTEXT_LINES = 3;
const LONGEST_HEADING = 80;
const WIDEST_BAR = 50;

export interface Hunk {
  /** `@@ -1,3 +1,4 @@ function main() {` */
  header: string;
  oldStart: number;
  newStart: number;
  /** Each starts with a space, `+`, `-` or `\`. */
  lines: string[];
}

export interface FileDiff extends Change {
  isBinary: boolean;
  hunks: Hunk[];
  additions: number;
  deletions: number;
}

export function diffFiles(objects: ObjectStore, fromTree: string, toTree: string): FileDiff[] {
  return diffTrees(objects, fromTree, toTree).map((change) => diffFile(objects, change));
}

/** What a commit changed, against its first parent. */
export function diffCommit(objects: ObjectStore, commit: Commit): FileDiff[] {
  return diffFiles(objects, treeOf(objects, commit.parents[0]), commit.tree);
}

export function diffFile(objects: ObjectStore, change: Change): FileDiff {
  const [before, after] = [contentOf(objects, change.before), contentOf(objects, change.after)];
  const binary = isBinary(before) || isBinary(after);
  const hunks = binary || before === after ? [] : hunksBetween(before.toString(), after.toString());
  const count = (sign: string): number =>
    hunks.reduce((sum, { lines }) => sum + lines.filter((line) => line.startsWith(sign)).length, 0);
  return { ...change, isBinary: binary, hunks, additions: count('+'), deletions: count('-') };
}

export function totalsOf(files: readonly FileDiff[]): { additions: number; deletions: number } {
  return {
    additions: files.reduce((sum, file) => sum + file.additions, 0),
    deletions: files.reduce((sum, file) => sum + file.deletions, 0),
  };
}

/** A file's hunks, with no file header and no final line end. */
export function formatHunks({ hunks }: FileDiff): string {
  return hunks.flatMap(({ header, lines }) => [header, ...lines]).join('\n');
}

/** As `git diff` prints it. */
export function formatDiff(files: readonly FileDiff[]): string {
  return files.map((file) => `${fileLines(file).join('\n')}\n`).join('');
}

/** Mails in the form of `git format-patch`, which `git am` applies. Merges are left out, as git leaves them. */
export function formatPatches(objects: ObjectStore, commits: readonly Commit[]): string {
  const plain = commits.filter((commit) => commit.parents.length < 2);
  const mails = plain.map((commit, index) => {
    const files = diffCommit(objects, commit);
    const body = bodyOf(commit);
    return [
      `From ${commit.sha} Mon Sep 17 00:00:00 2001`,
      `From: ${commit.author.name} <${commit.author.email}>`,
      `Date: ${mailDate(commit.author)}`,
      `Subject: [PATCH${plain.length > 1 ? ` ${index + 1}/${plain.length}` : ''}] ${subjectOf(commit)}`,
      '',
      ...(body ? [body] : []),
      '---',
      ...statLines(files),
      '',
      formatDiff(files),
    ].join('\n');
  });
  return mails.join('\n');
}

function contentOf(objects: ObjectStore, leaf: Leaf | null): Buffer {
  if (!leaf) return Buffer.alloc(0);
  return leaf.mode === MODES.submodule ? Buffer.from(`Subproject commit ${leaf.sha}\n`) : objects.blob(leaf.sha);
}

function hunksBetween(before: string, after: string): Hunk[] {
  const { hunks } = structuredPatch('', '', before, after, '', '', { context: CONTEXT_LINES });
  const oldLines = before.split('\n');
  let heading = '';
  let searched = 0;
  return hunks.map(({ oldStart, oldLines: oldCount, newStart, newLines: newCount, lines }) => {
    // Git heads a hunk with the nearest earlier line that starts like a name.
    const found = oldLines.slice(searched, oldStart - 1).findLast((line) => /^[A-Za-z_$]/.test(line));
    if (found) heading = ` ${found.slice(0, LONGEST_HEADING).trimEnd()}`;
    searched = oldStart - 1;
    const header = `@@ -${range(oldStart, oldCount)} +${range(newStart, newCount)} @@${heading}`;
    return { header, oldStart, newStart, lines };
  });
}

function range(start: number, count: number): string {
  if (count === 1) return String(start);
  return `${count === 0 ? start - 1 : start},${count}`;
}

function fileLines(file: FileDiff): string[] {
  const { before, after, path, similarity } = file;
  const [oldName, newName] = [quote(`a/${before?.path ?? path}`), quote(`b/${path}`)];
  const lines = [`diff --git ${oldName} ${newName}`];
  if (!before) lines.push(`new file mode ${after?.mode}`);
  else if (!after) lines.push(`deleted file mode ${before.mode}`);
  else if (before.mode !== after.mode) lines.push(`old mode ${before.mode}`, `new mode ${after.mode}`);
  if (before && similarity) {
    lines.push(`similarity index ${similarity}%`, `rename from ${quote(before.path)}`, `rename to ${quote(path)}`);
  }
  if (before?.sha === after?.sha) return lines;
  const short = (leaf: Leaf | null): string => (leaf?.sha ?? ZERO_SHA).slice(0, 7);
  lines.push(`index ${short(before)}..${short(after)}${before?.mode === after?.mode ? ` ${after?.mode}` : ''}`);
  const [from, to] = [before ? oldName : '/dev/null', after ? newName : '/dev/null'];
  // The tab tells `patch` where a name with spaces ends.
  const ended = (name: string): string => (name.includes(' ') ? `${name}\t` : name);
  if (file.isBinary) lines.push(`Binary files ${from} and ${to} differ`);
  else if (file.hunks.length > 0) lines.push(`--- ${ended(from)}`, `+++ ${ended(to)}`, formatHunks(file));
  return lines;
}

const ESCAPES: Record<string, string> = { '"': '\\"', '\\': '\\\\', '\t': '\\t', '\n': '\\n' };

/** Git writes a path with unusual characters as a C string. */
function quote(path: string): string {
  const escaped = Buffer.from(path)
    .toString('latin1')
    .replace(/[^ -~]|["\\]/g, (byte) => ESCAPES[byte] ?? `\\${byte.charCodeAt(0).toString(8).padStart(3, '0')}`);
  return escaped === path ? path : `"${escaped}"`;
}

function statLines(files: readonly FileDiff[]): string[] {
  const width = files.reduce((widest, { path }) => Math.max(widest, quote(path).length), 0);
  const most = files.reduce((largest, file) => Math.max(largest, file.additions + file.deletions), WIDEST_BAR);
  const bar = (sign: string, count: number): string => sign.repeat(Math.ceil((count * WIDEST_BAR) / most));
  const rows = files.map(({ path, additions, deletions, isBinary }) => {
    const size = isBinary ? 'Bin' : `${additions + deletions} ${bar('+', additions)}${bar('-', deletions)}`;
    return ` ${quote(path).padEnd(width)} | ${size}`.trimEnd();
  });
  const { additions, deletions } = totalsOf(files);
  const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;
  const summary = [`${counted(files.length, 'file')} changed`];
  if (additions > 0) summary.push(`${counted(additions, 'insertion')}(+)`);
  if (deletions > 0) summary.push(`${counted(deletions, 'deletion')}(-)`);
  return [...rows, ` ${summary.join(', ')}`];
}

function mailDate({ seconds, zone }: Signature): string {
  const minutes = Math.trunc(Number(zone) / 100) * 60 + (Number(zone) % 100);
  return new Date((seconds + minutes * 60) * 1000).toUTCString().replace(', 0', ', ').replace('GMT', zone);
}
