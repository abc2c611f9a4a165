import { diffFile, type FileDiff, type Hunk } from '../../git/patches.js';
import { entryAt } from '../../git/trees.js';
import { objectsOf } from '../code/repository.js';
import type { Db } from '../context.js';
import { repoOf } from '../repos/access.js';
import type { Pull } from './collection.js';
import { diffOf } from './comparison.js';
import type { ReviewComment } from './review-collections.js';

type Side = ReviewComment['side'];

/** Where a caller wants a comment. */
export interface Placement {
  path: string;
  position?: number | null;
  line?: number | null;
  side?: Side | null;
  start_line?: number | null;
  start_side?: Side | null;
  subject_type?: 'line' | 'file';
}

export type Anchor = Pick<
  ReviewComment,
  'path' | 'commit_id' | 'line' | 'side' | 'start_line' | 'start_side' | 'position' | 'diff_hunk'
>;

export interface Misplacement {
  field: string;
  problem: string;
}

interface DiffLine {
  hunk: Hunk;
  /** Its place among the hunk's lines. */
  index: number;
  /** Lines down from the file's first hunk header. */
  position: number;
  LEFT: number | null;
  RIGHT: number | null;
}

/** Finds a placement in the pull request's diff as of a commit, or says why it is not there. */
export function anchorOf(db: Db, pull: Pull, commitId: string, wanted: Placement): Anchor | Misplacement {
  const file = diffOf(db, pull, commitId).find(({ path }) => path === wanted.path);
  if (!file) return { field: 'path', problem: 'could not be resolved' };
  const onFile = { path: file.path, commit_id: commitId, start_line: null, start_side: null };
  if (wanted.subject_type === 'file') return { ...onFile, line: null, side: 'RIGHT', position: 1, diff_hunk: '' };
  const lines = linesOf(file);
  const { line, start_line: startLine, position } = wanted;
  const end = lines.find((at) => (line ? at[wanted.side ?? 'RIGHT'] === line : at.position === position));
  if (!end && position && !line) return { field: 'position', problem: 'is invalid' };
  if (!end) return { field: 'line', problem: 'must be part of the diff' };
  const side = (line ? wanted.side : end.RIGHT === null && 'LEFT') || 'RIGHT';
  const diffHunk = [end.hunk.header, ...end.hunk.lines.slice(0, end.index + 1)].join('\n');
  const anchor = { ...onFile, line: end[side], side, position: end.position, diff_hunk: diffHunk };
  if (!startLine) return anchor;
  const startSide = wanted.start_side ?? side;
  const start = lines.find((at) => at[startSide] === startLine);
  if (start?.hunk !== end.hunk) return { field: 'start_line', problem: 'must be part of the same hunk as the line.' };
  if (start.position >= end.position) return { field: 'start_line', problem: 'must precede the end line.' };
  return { ...anchor, start_line: startLine, start_side: startSide };
}

/** Where a comment is in the diff now. It is outdated, and has no place, once its line has changed. */
export function currentPlaceOf(
  db: Db,
  pull: Pull,
  comment: ReviewComment,
): Pick<Anchor, 'line' | 'position'> | undefined {
  if (comment.commit_id === pull.head_sha) return comment;
  const file = diffOf(db, pull).find(({ path }) => path === comment.path);
  if (!file || comment.line === null) return file && comment;
  const line = comment.side === 'LEFT' ? comment.line : lineAtHead(db, pull, comment, comment.line);
  const place = linesOf(file).find((at) => at[comment.side] === line);
  return place && { line: place[comment.side], position: place.position };
}

function lineAtHead(db: Db, pull: Pull, { path, commit_id }: ReviewComment, line: number): number | undefined {
  const objects = objectsOf(db, repoOf(db, pull));
  const [before, after] = [commit_id, pull.head_sha].map((sha) => entryAt(objects, objects.commit(sha).tree, path));
  if (!before || !after) return undefined;
  const since = linesOf(diffFile(objects, { path, before: { ...before, path }, after: { ...after, path } }));
  // The nearest line of the change at or above the comment tells how far it has moved.
  const nearest = since.findLast(({ LEFT }) => LEFT !== null && LEFT <= line);
  if (!nearest?.LEFT) return line;
  return nearest.RIGHT === null ? undefined : line + nearest.RIGHT - nearest.LEFT;
}

function linesOf(file: FileDiff): DiffLine[] {
  const lines: DiffLine[] = [];
  let position = 0;
  for (const hunk of file.hunks) {
    let [left, right] = [hunk.oldStart, hunk.newStart];
    for (const [index, text] of hunk.lines.entries()) {
      position += 1;
      if (text.startsWith('\\')) continue;
      const [LEFT, RIGHT] = [text.startsWith('+') ? null : left++, text.startsWith('-') ? null : right++];
      lines.push({ hunk, index, position, LEFT, RIGHT });
    }
    // The next hunk's header takes a position too.
    position += 1;
  }
  return lines;
}
