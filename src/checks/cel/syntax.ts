import type { ASTNode } from '@marcbachmann/cel-js';
import type { CollectionName } from '../../model/check.js';
import type { View } from '../trial/collection-view.js';

const IDENTIFIER = /^[A-Za-z_]\w*$/;
const STRING_OR_CODE = /("(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')|[^"']+/g;

/** A clone's name as CEL can spell it: `google_workspace`. */
export function identifierOf(name: string): string {
  return name.replace(/\W/g, '_');
}

export function member(owner: string, name: string): string {
  return IDENTIFIER.test(name) ? `${owner}.${name}` : `${owner}[${literal(name)}]`;
}

export function listOf({ clone, collection }: CollectionName, view: View = 'final'): string {
  return member(view === 'final' ? identifierOf(clone) : `${view}.${identifierOf(clone)}`, collection);
}

export function literal(value: string | number | boolean): string {
  return JSON.stringify(value);
}

/** Rewrites an expression's code and leaves its strings alone. */
export function rewriteCode(expression: string, rewrite: (code: string) => string): string {
  return expression.replace(STRING_OR_CODE, (part, string) => (string ? part : rewrite(part)));
}

/** The expression without its strings and whatever is in brackets. */
function outermost(expression: string): string {
  let depth = 0;
  let outer = '';
  for (const character of expression.replace(STRING_OR_CODE, (part, string) => (string ? '' : part))) {
    if ('([{'.includes(character)) depth += 1;
    else if (')]}'.includes(character)) depth -= 1;
    else if (depth === 0) outer += character;
  }
  return outer;
}

export function allOf(parts: readonly string[]): string {
  const distinct = [...new Set(parts)].filter((part) => part !== 'true');
  if (distinct.length <= 1) return distinct[0] ?? 'true';
  return distinct.map((part) => (/\|\||\?/.test(outermost(part)) ? `(${part})` : part)).join(' && ');
}

export function anyOf(parts: readonly string[]): string {
  if (parts.length <= 1) return parts[0] ?? 'false';
  return parts.map((part) => (/&&|\?/.test(outermost(part)) ? `(${part})` : part)).join(' || ');
}

export function not(expression: string): string {
  return /^[\w.]*$/.test(outermost(expression)) ? `!${expression}` : `!(${expression})`;
}

export function filtered(list: string, variable: string, test: string): string {
  return test === 'true' ? list : `${list}.filter(${variable}, ${test})`;
}

export function childrenOf(node: ASTNode): ASTNode[] {
  if (node.op === 'value' || node.op === 'id') return [];
  return [node.args as unknown].flat(2).filter((part): part is ASTNode => typeof part === 'object');
}

/** The names in `a.b["c"]`, or undefined for any other kind of expression. */
export function pathOf(node: ASTNode): string[] | undefined {
  if (node.op === 'id') return [node.args];
  const access = accessOf(node);
  const start = access && pathOf(access.owner);
  return start && [...start, access.name];
}

export function accessOf(node: ASTNode): { owner: ASTNode; name: string } | undefined {
  if (node.op === '.') return { owner: node.args[0], name: node.args[1] };
  if (node.op !== '[]') return undefined;
  const [owner, index] = node.args;
  return index.op === 'value' && typeof index.args === 'string' ? { owner, name: index.args } : undefined;
}

/** Every longest path that the expression reads. */
export function pathsIn(node: ASTNode): string[][] {
  const path = pathOf(node);
  return path ? [path] : childrenOf(node).flatMap(pathsIn);
}
