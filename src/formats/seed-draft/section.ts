import { readFileSync, realpathSync, statSync } from 'node:fs';
import type { Fields } from '../../model/json.js';
import { writeAtomically } from '../../system/files.js';
import { frontMatterOf } from '../markdown/config.js';
import { markLines } from '../markdown/lines.js';
import { type Outline, outlineOf, sectionsNamed } from '../markdown/sections.js';
import { refuse } from '../problems.js';
import { MIB, readText } from '../text-file.js';

const PERMISSION_BITS = 0o777;
/** Below the clones, their collections and the lists. */
const RECORD_DEPTH = 3;

/** One record a line, which is how people read and diff them. No line of it can close the fence. */
export function seedStateSection(path: string, file: string, state: Fields): string {
  // A heading shallower than the file's own would turn those into parts of a section.
  const depths = outlineOfFile(path, file).sections.map(({ name, heading }) => (name && heading?.depth) || 2);
  return `${'#'.repeat(Math.max(2, ...depths))} Seed State\n\n\`\`\`json\n${layOut(state, 0)}\n\`\`\`\n`;
}

function layOut(value: unknown, depth: number): string {
  if (depth === RECORD_DEPTH) return JSON.stringify(value);
  const isList = Array.isArray(value);
  const indent = '  '.repeat(depth);
  const lines = Object.entries(value as Fields).map(([key, part]) => {
    const label = isList ? '' : `${JSON.stringify(key)}: `;
    return `\n${indent}  ${label}${layOut(part, depth + 1)}`;
  });
  return isList ? `[${lines.join(',')}\n${indent}]` : `{${lines.join(',')}\n${indent}}`;
}

function outlineOfFile(path: string, file: string): Outline {
  const text = readText(path, file, MIB);
  return outlineOf(markLines(text, frontMatterOf(text)?.length ?? 0).lines);
}

export function refuseExistingSeedState(path: string, file: string): void {
  const [section] = sectionsNamed(outlineOfFile(path, file), 'seedState');
  if (!section) return;
  const remedy = 'Delete it first, or leave out --write to print a draft.';
  refuse('this scenario has Seed State already', remedy, { file, line: section.line });
}

/** Adds `section` at the end, with the file's own line ends. Every byte that was there stays. */
export function appendSection(path: string, file: string, section: string): void {
  // The file may have been edited while the model wrote.
  refuseExistingSeedState(path, file);
  const target = realpathSync(path);
  const text = readFileSync(target, 'utf8');
  const lineEnd = /\r\n?|\n/.exec(text)?.[0] ?? '\n';
  const gap = text.endsWith(lineEnd) ? '\n' : '\n\n';
  const added = `${text.endsWith(lineEnd + lineEnd) ? '' : gap}${section}`.replaceAll('\n', lineEnd);
  writeAtomically(target, text + added, statSync(target).mode & PERMISSION_BITS);
}
