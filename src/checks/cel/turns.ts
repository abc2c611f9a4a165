import type { ASTNode } from '@marcbachmann/cel-js';
import type { TurnsNamed } from '../../model/check.js';
import { InputError } from '../../model/errors.js';
import { childrenOf, pathOf, pathsIn } from './syntax.js';

/** Both ends are included. */
export interface TurnSpan {
  first: number;
  last: number;
}

/** `inTurn(2, <expression>)` and its like evaluate an expression as if these turns were the whole trial. */
export const TURN_FUNCTIONS = {
  inTurn: (turn) => ({ first: turn, last: turn }),
  beforeTurn: (turn) => ({ first: 1, last: turn - 1 }),
  byTurn: (turn) => ({ first: 1, last: turn }),
  afterTurn: (turn) => ({ first: turn + 1, last: Infinity }),
  fromTurn: (turn) => ({ first: turn, last: Infinity }),
} satisfies Record<string, (turn: number) => TurnSpan>;

export type TurnFunction = keyof typeof TURN_FUNCTIONS;

export interface TurnCall {
  node: ASTNode;
  name: TurnFunction;
  turn: number;
  span: TurnSpan;
  inner: ASTNode;
}

const LISTS_WITH_TURNS = new Set(['calls', 'turns', 'writes', 'allWrites']);
const COMPARISONS = new Set(['==', '!=', '<', '<=', '>', '>=', 'in']);

/** Undefined for any other kind of expression. */
export function turnCallOf(node: ASTNode): TurnCall | undefined {
  if (node.op !== 'call' || !Object.hasOwn(TURN_FUNCTIONS, node.args[0])) return undefined;
  const name = node.args[0] as TurnFunction;
  const [number, inner] = node.args[1];
  const turn = number && wholeNumberOf(number);
  if (turn === undefined || !inner) {
    const remedy = `Write it like ${name}(2, size(calls) == 0).`;
    throw new InputError({ cause: `${name} takes a turn in digits, and then an expression`, remedy });
  }
  return { node, name, turn, span: TURN_FUNCTIONS[name](turn), inner };
}

/** The outermost ones, from left to right. */
export function turnCallsIn(node: ASTNode): TurnCall[] {
  const call = turnCallOf(node);
  return call ? [call] : childrenOf(node).flatMap(turnCallsIn);
}

/** Undefined when the expression names no turn. Throws an `InputError` for one that no conversation has. */
export function turnsNamedIn(expression: ASTNode): TurnsNamed | undefined {
  const named = namedIn(expression, new Set());
  if (named.length === 0) return undefined;
  const last = Math.max(...named.map((one) => one.last));
  if (named.some((one) => one.last < 1)) {
    throw new InputError({ cause: 'nothing happens before turn 1', remedy: 'Count from 1, which is the Prompt.' });
  }
  return { last, isDeadline: named.every((one) => one.isDeadline || one.last === 1) };
}

/** `items` are the variables that stand for a call, a write or a turn. */
function namedIn(node: ASTNode, items: ReadonlySet<string>): TurnsNamed[] {
  const inside = childrenOf(node).flatMap((child) => namedIn(child, itemsWithin(node, items)));
  const call = turnCallOf(node);
  if (call) {
    const { turn, span } = call;
    const last = span.last < 1 ? 0 : Math.max(turn, span.first);
    return [{ last, isDeadline: span.first === 1 }, ...inside];
  }
  return [...turnsComparedIn(node, items).map((last) => ({ last, isDeadline: false })), ...inside];
}

function itemsWithin(node: ASTNode, items: ReadonlySet<string>): ReadonlySet<string> {
  if (node.op !== 'rcall') return items;
  const [, receiver, [variable]] = node.args;
  const hasTurns = pathsIn(receiver).some(([root = '']) => LISTS_WITH_TURNS.has(root));
  return hasTurns && variable?.op === 'id' ? new Set([...items, variable.args]) : items;
}

/** The turns that `c.turn > 2` or `turns[1]` need. */
function turnsComparedIn(node: ASTNode, items: ReadonlySet<string>): number[] {
  if (node.op === '[]' && pathOf(node.args[0])?.join() === 'turns') {
    const index = wholeNumberOf(node.args[1]);
    return index === undefined ? [] : [index + 1];
  }
  if (!COMPARISONS.has(node.op)) return [];
  const sides = childrenOf(node);
  const position = sides.findIndex((side) => {
    const [root = '', ...fields] = pathOf(side) ?? [];
    return items.has(root) && fields.join() === 'turn';
  });
  const other = position < 0 ? undefined : sides[1 - position];
  if (!other) return [];
  const isAfter = node.op === (position === 0 ? '>' : '<');
  const numbers = (other.op === 'list' ? other.args : [other]).flatMap((item) => wholeNumberOf(item) ?? []);
  return numbers.map((turn) => (isAfter ? turn + 1 : turn));
}

function wholeNumberOf(node: ASTNode): number | undefined {
  return node.op === 'value' && typeof node.args === 'bigint' ? Number(node.args) : undefined;
}
