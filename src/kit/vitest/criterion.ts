import { compileCriterion } from '../../checks/compile.js';
import { refuse } from '../../formats/problems.js';
import type { ExpressionCheck } from '../../model/check.js';
import type { CloneDefinition } from '../../world/define-clone.js';

const STRING = /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'/g;
/** A test has no agent, so a claim about one would hold or fail for nothing that the test did. */
const ABOUT_AN_AGENT = /(?<![.\w])(answer|usage|steps)\b/;

/** An untagged sentence is taken as `[D]`, so that one which does not parse says why. */
export function compileForTest(sentence: string, clones: readonly CloneDefinition[]): ExpressionCheck {
  const check = compileCriterion(/^\s*\[/.test(sentence) ? sentence : `[D] ${sentence}`, clones);
  if (check.kind !== 'expression') {
    refuse('no model judges a test', 'Say it as a [D] criterion, or put it in a scenario for `proofloop run`.');
  }
  if (ABOUT_AN_AGENT.test(check.expression.replace(STRING, ''))) {
    refuse(`"${check.name}" is about an agent's run, and a test has none`, 'Speak of records or calls, or use expect.');
  }
  return check;
}
