import { type ASTNode, Environment, ParseError } from '@marcbachmann/cel-js';
import type { Fields } from '../../model/json.js';
import { entriesAbout } from '../trial/collection-view.js';
import type { RecordWrite } from '../trial/history.js';
import { isBlank, mentions, same, where } from './matching.js';

const ARITHMETIC: Record<string, (a: number, b: number) => number> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => a / b,
  '%': (a, b) => a % b,
};

let environment: Environment | undefined;

export function celEnvironment(): Environment {
  environment ??= createEnvironment();
  return environment;
}

function createEnvironment(): Environment {
  const cel = new Environment({ unlistedVariablesAreDyn: true, homogeneousAggregateLiterals: false });
  // Every number in a record is a double to CEL, and `1` is an int. Nobody should have to know that.
  for (const [operator, apply] of Object.entries(ARITHMETIC)) {
    const mixed = (a: number | bigint, b: number | bigint): number => apply(Number(a), Number(b));
    cel.registerOperator(`double ${operator} int: double`, mixed);
    cel.registerOperator(`int ${operator} double: double`, mixed);
    if (operator === '%') cel.registerOperator('double % double: double', mixed);
  }
  return cel
    .registerFunction('same(dyn, string): bool', same)
    .registerFunction('mentions(dyn, string): bool', mentions)
    .registerFunction('blank(dyn): bool', isBlank)
    .registerFunction('list.where(map): list', where)
    .registerFunction('list.of(dyn): list', (list, records) => entriesAbout(list, [records].flat()))
    .registerFunction('list.includes(dyn): bool', (list, record: Fields) => entriesAbout(list, [record]).length > 0)
    .registerFunction('list.orOnly(list): list', orOnly)
    .registerFunction('list.sum(): dyn', sum)
    .registerFunction('list.every(ast, ast): bool', quantifier(every))
    .registerFunction('list.became(ast, ast): bool', quantifier(became));
}

function orOnly(preferred: unknown[], others: unknown[]): unknown[] {
  return preferred.length === 0 && others.length === 1 ? others : preferred;
}

function sum(items: unknown[]): number {
  let total = 0;
  for (const item of items) {
    if (typeof item !== 'number' && typeof item !== 'bigint') throw new Error('sum() needs a list of numbers');
    total += Number(item);
  }
  return total;
}

type Test = (item: unknown) => boolean;

function every(items: unknown[], test: Test): boolean {
  return items.length > 0 && items.every(test);
}

function became(writes: unknown[], test: Test): boolean {
  return (writes as RecordWrite[]).some(({ before, after }) => after && test(after) && !(before && test(before)));
}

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

/** Makes a macro of the form `list.name(variable, test)`. */
function quantifier(decide: (items: unknown[], test: Test) => boolean): (call: never) => object {
  return ({ receiver, args: [variable, body] }: { receiver: ASTNode; args: [ASTNode, ASTNode] }) => {
    if (variable.op !== 'id') throw new ParseError('the first argument must be a name for the item', variable);
    let inner: Scope;
    return {
      async: false,
      typeCheck(checker: Checker, _: unknown, scope: Scope): unknown {
        checker.check(receiver, scope);
        inner = scope.forkWithVariable(variable.args, checker.getType('dyn'));
        checker.check(body, inner);
        return checker.getType('bool');
      },
      evaluate(evaluator: Evaluator, _: unknown, scope: Scope): boolean {
        const items = evaluator.run(receiver, scope);
        if (!Array.isArray(items)) throw new Error('every() and became() need a list');
        return decide(items, (item) => {
          const result = evaluator.run(body, inner.reuse(scope).setIterValue(item, evaluator));
          if (typeof result !== 'boolean') throw new Error('the test must be true or false');
          return result;
        });
      },
    };
  };
}
