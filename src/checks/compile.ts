import type { Check } from '../model/check.js';
import { InputError } from '../model/errors.js';
import type { CloneDefinition } from '../world/define-clone.js';
import { compileExpression } from './cel/raw.js';
import { withUpdates } from './claims/accounts.js';
import { NUMBER_WORDS } from './grammar/quantities.js';
import { Grammar } from './grammar/sentence.js';
import { maskQuoted } from './grammar/tokens.js';

const LONGEST_CRITERION = 10_000;
const CHECKBOX = /^\[[ xX]\]\s+/;
const TAG = /^[*_`]{0,3}\\?\[\s*[*_`]{0,3}(!?[A-Za-z]!*)[*_`]{0,3}\s*\\?\](?!\():?[*_`]{0,3}:?/;
/** Words that make an untagged criterion a `[D]` one, even when it does not parse. */
const TRIGGER = new RegExp(
  `\\b(?:(?:exactly|at least) (?:\\d+|${[...NUMBER_WORDS.keys()].join('|')})|is (?:created|closed|merged)|no errors|count (?:is|equals))\\b`,
  'i',
);

/** Compiles one bullet of Success Criteria. Throws an `InputError` that has no file or line. */
export function compileCriterion(line: string, clones: readonly CloneDefinition[]): Check {
  const { tag, text } = readTag(line);
  const check = compileText(text, tag?.charAt(0), clones);
  if ('accounts' in check) check.accounts = check.accounts?.flatMap((account) => withUpdates(account, clones));
  return tag?.endsWith('!') ? { ...check, required: true } : check;
}

function compileText(text: string, tag: string | undefined, clones: readonly CloneDefinition[]): Check {
  if (tag === 'P') return { kind: 'judged', name: text };
  const unquoted = maskQuoted(text);
  const arrow = unquoted.indexOf('=>');
  if (arrow >= 0) return compileExpression(text.slice(0, arrow).trim(), text.slice(arrow + 2), clones);
  const mustParse = tag === 'D' || TRIGGER.test(unquoted.replace(/\s+/g, ' '));
  const grammar = Grammar.of(clones);
  const check = grammar.compile(text, mustParse);
  if (check) return check;
  if (!mustParse) return { kind: 'judged', name: text };
  throw new InputError(grammar.explain(text));
}

function readTag(line: string): { tag: string | undefined; text: string } {
  if (line.length > LONGEST_CRITERION) {
    throw new InputError({
      cause: `the criterion is longer than ${LONGEST_CRITERION} characters`,
      remedy: 'Split it into several.',
    });
  }
  const bullet = line.trim().replace(CHECKBOX, '');
  const match = TAG.exec(bullet);
  const tag = match?.[1]?.toUpperCase();
  if (tag !== undefined && !/^[DP]!?$/.test(tag)) {
    throw new InputError({
      cause: `unknown tag [${tag}]`,
      remedy: 'Use [D] for a program to check it, [P] for a model, or [D!] if it must hold in every trial.',
    });
  }
  const text = bullet.slice(match?.[0].length).trim();
  if (text === '')
    throw new InputError({ cause: 'the criterion is empty', remedy: 'Say what must be true, or remove it.' });
  return { tag, text: text.replace(/\s*\n\s*/g, ' ') };
}
