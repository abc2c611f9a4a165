import { isoSeconds, parseIsoTime } from '../../../world/clock.js';
import { Gap } from '../../../world/exchange.js';
import { invalidQuery, type Query } from './query.js';

export type Test<Row> = (row: Row) => unknown;

/** Turns a qualifier's value into a test. It gives undefined for a value that the clone does not know. */
export type Qualifiers<Row> = Record<string, (value: string) => Test<Row> | undefined>;

export interface Searchable<Row> {
  qualifiers: Qualifiers<Row>;
  text(text: string): Test<Row>;
  /** Qualifiers of which any one will do when several are given, as with `repo:a/b repo:a/c`. */
  alternatives?: readonly (readonly string[])[];
}

/** These say where to look and how to sort, and whoever searches reads them with `valuesOf`. */
const DIRECTIVES = ['in', 'sort'];

export function compile<Row>(query: Query, searchable: Searchable<Row>): Test<Row> {
  switch (query.kind) {
    case 'text':
      return searchable.text(query.text);
    case 'qualifier':
      return DIRECTIVES.includes(query.name)
        ? () => true
        : anyOf(query.values.map((value) => qualify(searchable, query.name, value)));
    case 'not': {
      const test = compile(query.part, searchable);
      return (row) => !test(row);
    }
    case 'any':
      return anyOf(query.parts.map((part) => compile(part, searchable)));
    case 'all': {
      const tests = grouped(query.parts, searchable.alternatives).map((part) => compile(part, searchable));
      return (row) => tests.every((test) => test(row));
    }
  }
}

function anyOf<Row>(tests: Test<Row>[]): Test<Row> {
  return (row) => tests.some((test) => test(row));
}

function qualify<Row>({ qualifiers }: Searchable<Row>, name: string, value: string): Test<Row> {
  const test = Object.hasOwn(qualifiers, name) ? qualifiers[name]?.(value) : undefined;
  if (!test) throw new Gap(`the search qualifier ${name}:${value}`);
  return test;
}

/** Joins the alternatives, and puts words last, since they cost the most to test. */
function grouped(parts: Query[], alternatives: Searchable<never>['alternatives'] = []): Query[] {
  const groupOf = (part: Query): number =>
    alternatives.findIndex((names) => part.kind === 'qualifier' && names.includes(part.name));
  const groups = alternatives.map((_, group) => parts.filter((part) => groupOf(part) === group));
  return [
    ...groups.filter((group) => group.length > 0).map((group): Query => ({ kind: 'any', parts: group })),
    ...parts.filter((part) => groupOf(part) < 0 && part.kind !== 'text'),
    ...parts.filter((part) => part.kind === 'text'),
  ];
}

/** A qualifier that takes one of a few words. */
export function oneOf<Row>(choices: Record<string, Test<Row>>): Qualifiers<Row>[string] {
  return (value) => (Object.hasOwn(choices, value.toLowerCase()) ? choices[value.toLowerCase()] : undefined);
}

export function trueOrFalse<Row>(test: Test<Row>): Qualifiers<Row>[string] {
  return oneOf({ true: test, false: (row) => !test(row) });
}

/** A qualifier that names one of a record's values, in any case. */
export function named<Row>(namesOf: (row: Row) => (string | null)[]): (value: string) => Test<Row> {
  return (value) => {
    const wanted = value.toLowerCase();
    return (row) => namesOf(row).some((name) => name?.toLowerCase() === wanted);
  };
}

/** Reads `5`, `>5`, `<=5`, `5..9` and `5..*`. `span` gives the least and the most that one end stands for. */
function inRange<Value>(range: string, span: (text: string) => [Value, Value]): (value: Value) => boolean {
  const [, operator, operand = ''] = /^([<>]=?)?(.*)$/s.exec(range) ?? [];
  const [from = '', to = from] = operand.split('..');
  const [least] = from === '*' ? [] : span(from);
  const [, most] = to === '*' ? [] : span(to);
  const isBelow = (value: Value): boolean => least !== undefined && value < (least as NonNullable<Value>);
  const isAbove = (value: Value): boolean => most !== undefined && value > (most as NonNullable<Value>);
  if (operator === '<') return isBelow;
  if (operator === '>') return isAbove;
  return (value) => (operator === '<=' || !isBelow(value)) && (operator === '>=' || !isAbove(value));
}

export function counted<Row>(countOf: (row: Row) => number): (range: string) => Test<Row> {
  return (range) => {
    const holds = inRange<number>(range, (text) => {
      if (!/^\d+$/.test(text)) throw invalidQuery(`"${text}" is not a numeric value`);
      return [Number(text), Number(text)];
    });
    return (row) => holds(countOf(row));
  };
}

const DAY_MS = 86_400_000;

/** A date with no time stands for the whole of that day. */
export function dated<Row>(timeOf: (row: Row) => string | null): (range: string) => Test<Row> {
  return (range) => {
    const holds = inRange<string>(range, (text) => {
      const ms = parseIsoTime(text);
      if (ms !== undefined) return [isoSeconds(ms), isoSeconds(text.includes(':') ? ms : ms + DAY_MS - 1)];
      if (/^@today|^\d{4}(-\d{2})?$/.test(text)) throw new Gap(`the search date ${text}`);
      throw invalidQuery(
        `"${text}" is not a recognized date/time format. Please provide an ISO 8601 date/time value, such as YYYY-MM-DD.`,
      );
    });
    return (row) => {
      const time = timeOf(row);
      return time !== null && holds(time);
    };
  };
}

/** Text as its words, without case, punctuation or endings, so that "crashes" finds "Crashing". */
export function wordsOf(text: string): string {
  const words = text.toLowerCase().match(/\p{Script=Han}|[\p{L}\p{N}]+/gu) ?? [];
  const stems = words.map((word) => word.replace(/(?<=...)(ing|ed|es|(?<!s)s|e)$/, '').replace(/([a-z])\1$/, '$1'));
  return ` ${stems.join(' ')} `;
}

/** A test for text anywhere in some of a record's fields, as the searches for names have it. */
export function containing<Row>(textsOf: (row: Row) => (string | null)[]): (text: string) => Test<Row> {
  return (text) => {
    const wanted = text.toLowerCase();
    return (row) => textsOf(row).some((candidate) => candidate?.toLowerCase().includes(wanted));
  };
}
