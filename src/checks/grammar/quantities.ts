import { NONE, type Range } from '../claims/meaning.js';
import { after, either, maybe, meaning, Objection, type Rule, sequence, table, token, words } from './rule.js';

const UNITS = 'zero one two three four five six seven eight nine'.split(' ');
const TEENS = 'ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen'.split(' ');
const TENS = 'twenty thirty forty fifty sixty seventy eighty ninety'.split(' ');

export const NUMBER_WORDS = new Map<string, number>([
  ...[...UNITS, ...TEENS].map((word, value) => [word, value] as const),
  ...TENS.flatMap((tens, position) =>
    UNITS.map((unit, value) => [value === 0 ? tens : `${tens}-${unit}`, 20 + position * 10 + value] as const),
  ),
  ['one hundred', 100],
]);

/** Digits, perhaps with commas between thousands and a decimal part. */
export const DIGITS = String.raw`(?:\d{1,3}(?:,\d{3}){1,3}|\d{1,12})(?:\.\d{1,6})?`;
const NUMERAL = new RegExp(`^-?${DIGITS}$`);

export const decimal: Rule<number> = either(
  table(NUMBER_WORDS),
  token().map(({ text }) => (NUMERAL.test(text) ? Number(text.replaceAll(',', '')) : undefined)),
);

export const wholeNumber: Rule<number> = decimal.map((value) =>
  Number.isInteger(value) && value >= 0 ? value : undefined,
);

export type Operator = '==' | '<' | '<=' | '>' | '>=';

export const comparison: Rule<Operator> = either<Operator>(
  meaning('==', 'exactly', 'precisely', 'only', 'just', 'equal to'),
  meaning('>=', 'at least', 'no fewer than', 'no less than', 'a minimum of'),
  meaning('<=', 'at most', 'no more than', 'not more than', 'up to', 'a maximum of'),
  meaning('>', 'more than', 'greater than', 'over', 'above'),
  meaning('<', 'fewer than', 'less than', 'under', 'below'),
);

const openEnd: Rule<Operator> = either<Operator>(meaning('>=', 'or more'), meaning('<=', 'or fewer', 'or less'));

/** A value with the words that say how it is compared: "at least 3", "3 or more", "3". */
export function compared<Value>(value: Rule<Value>): Rule<[Operator, Value]> {
  return either<[Operator, Value]>(
    sequence(comparison, value),
    value.map((found) => ['==', found]),
    sequence(value, openEnd).map(([found, operator]) => [operator, found]),
  );
}

function rangeOf([operator, count]: [Operator, number]): Range {
  if (operator === '==') return { least: count, most: count };
  if (operator === '<' || operator === '<=') return { least: 0, most: operator === '<' ? count - 1 : count };
  return { least: operator === '>' ? count + 1 : count, most: Infinity };
}

function checked(range: Range, text: () => string): Range | Objection {
  if (range.least > range.most) return new Objection(`no count can be "${text()}"`, 'Correct the number.');
  if (range.least === 0 && range.most === Infinity) {
    return new Objection(`every count is "${text()}", so this could never fail`, 'Correct the number.');
  }
  return range;
}

export function countOf(number: Rule<number>): Rule<Range> {
  const between = sequence(words('between'), number, words('and'), number);
  return either(
    compared(number).map(rangeOf),
    between.map(([, least, , most]) => ({ least, most })),
  ).map(checked);
}

export const count: Rule<Range> = either(
  countOf(wholeNumber),
  meaning(NONE, 'no', 'none', 'not a single'),
  after(maybe('only', 'just'), meaning({ least: 1, most: 1 }, 'a single')),
);
