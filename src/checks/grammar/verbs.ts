import { Input, Rule } from './rule.js';
import { tokenize } from './tokens.js';

const IRREGULAR: Record<string, string> = {
  send: 'sent',
  make: 'made',
  write: 'written',
  leave: 'left',
  pay: 'paid',
  set: 'set',
};

/** Every way that a verb's participle might be spelt. The vocabulary decides which is a word. */
export function participlesOf(verb: string): string[] {
  if (Object.hasOwn(IRREGULAR, verb)) return [IRREGULAR[verb] as string];
  if (verb.endsWith('e')) return [`${verb}d`];
  return [`${verb}ed`, `${verb}${verb.at(-1)}ed`, `${verb.replace(/y$/, 'i')}ed`];
}

/** "Pushes" gives "pushe", which leads to "pushed" all the same. */
function stemsOf(verb: string): string[] {
  return verb.endsWith('s') ? [verb.slice(0, -1), verb.replace(/ies$/, 'y')] : [];
}

/** Reads one active verb, "close" or "closes", with a rule that knows only "closed". */
export function active<Value>(form: 'plain' | 'third person', participle: Rule<Value>): Rule<Value> {
  return new Rule((input, at) => {
    const word = input.tokens[at]?.word ?? '';
    const stems = form === 'plain' ? [word] : stemsOf(word);
    const spellings = new Set(stems.flatMap(participlesOf));
    const matches = [...spellings].flatMap((spelling) => participle.read(new Input(tokenize(spelling)), 0));
    return matches.map(({ value }) => ({ value, end: at + 1 }));
  });
}
