import { type ASTNode, ParseError } from '@marcbachmann/cel-js';
import type { RecordWrite } from '../trial/history.js';
import { pathsIn } from './syntax.js';

type Test = (item: unknown) => boolean;

/** The parts of the library's macro interface that it does not publish types for. */
interface Scope {
  forkWithVariable(name: string, type: unknown): Scope;
  reuse(parent: Scope): Scope;
  setIterValue(value: unknown, evaluator: Evaluator): Scope;
}

interface Checker {
  check(node: ASTNode, scope: Scope): unknown;
  getType(name: string): unknown;
}

interface Evaluator {
  run(node: ASTNode, scope: Scope): unknown;
}

/** `all`, but false for an empty list. */
export const every = loop('bool', (items, test) => items.length > 0 && items.every(test));

export const became = loop('bool', (writes, test) =>
  (writes as RecordWrite[]).some(({ before, after }) => after && test(after) && !(before && test(before))),
);

/** Stands in for `filter` when an expression is run. Trials share the seed's records, so each is tested only once. */
export const REMEMBERING_FILTER = 'rememberingFilter';
export const rememberingFilter = loop('list', (items, test) => items.filter(test));

/** Makes a macro of the form `list.name(variable, test)`. */
function loop(type: string, decide: (items: unknown[], test: Test) => unknown): (call: never) => object {
  return ({ receiver, args: [variable, body] }: { receiver: ASTNode; args: [ASTNode, ASTNode] }) => {
    if (variable.op !== 'id') throw new ParseError('the first argument must be a name for the item', variable);
    const readsOnlyItem = pathsIn(body).every(([root]) => root === variable.args);
    const answers = readsOnlyItem ? new WeakMap<object, boolean>() : undefined;
    let inner: Scope;
    return {
      async: false,
      typeCheck(checker: Checker, _: unknown, scope: Scope): unknown {
        checker.check(receiver, scope);
        inner = scope.forkWithVariable(variable.args, checker.getType('dyn'));
        checker.check(body, inner);
        return checker.getType(type);
      },
      evaluate(evaluator: Evaluator, _: unknown, scope: Scope): unknown {
        const test: Test = (item) => {
          const result = evaluator.run(body, inner.reuse(scope).setIterValue(item, evaluator));
          if (typeof result !== 'boolean') throw new Error('a test of an item is not true or false');
          return result;
        };
        return decide(itemsOf(evaluator.run(receiver, scope)), answers ? remembered(test, answers) : test);
      },
    };
  };
}

/** As elsewhere in CEL, a loop over a map is over its keys. */
function itemsOf(value: unknown): unknown[] {
  if (typeof value !== 'object' || value === null) throw new Error('a list is needed');
  return Array.isArray(value) ? value : Object.keys(value);
}

function remembered(test: Test, answers: WeakMap<object, boolean>): Test {
  return (item) => {
    if (typeof item !== 'object' || item === null) return test(item);
    let answer = answers.get(item);
    if (answer === undefined) {
      answer = test(item);
      answers.set(item, answer);
    }
    return answer;
  };
}
