import type { Fields } from '../../../model/json.js';
import type { Refusal } from '../../../world/exchange.js';
import { invalid } from './errors.js';

const MOST_CLAUSES = 10;
const SHORTEST_SUBSTRING = 3;

const QUOTED = String.raw`"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'`;
const CLAUSE = String.raw`\s*(?:(AND|OR)\s+)?(-?)([a-z_][\w.]*)(?:\[(${QUOTED})\])?\s*(>=|<=|[:~<>=])\s*(${QUOTED}|[^\s"']+)(?:\s+|$)`;

export type FieldType = 'token' | 'string' | 'numeric';

export interface SearchField {
  type: FieldType;
  /** By default the field's name is a dotted path into the record. */
  read?(row: Fields): unknown;
}

export type SearchFields = Record<string, FieldType | SearchField>;
export type Matcher = (row: Fields) => boolean;

const COMPARISONS: Record<string, (actual: number, wanted: number) => boolean> = {
  ':': (actual, wanted) => actual === wanted,
  '=': (actual, wanted) => actual === wanted,
  '>': (actual, wanted) => actual > wanted,
  '<': (actual, wanted) => actual < wanted,
  '>=': (actual, wanted) => actual >= wanted,
  '<=': (actual, wanted) => actual <= wanted,
};

/** Compiles Stripe's search query language, and refuses what Stripe refuses. */
export function compileQuery(query: string, searchable: SearchFields): Matcher {
  const clause = new RegExp(CLAUSE, 'iy');
  const matchers: Matcher[] = [];
  const joiners = new Set<string>();
  do {
    const [, joiner, negation, name, key, operator = '', value = ''] = clause.exec(query) ?? [];
    if (name === undefined || (joiner && matchers.length === 0)) {
      throw refusal(
        'We were unable to parse your search query. Try using the format `metadata["key"]:"value"` to query for metadata or key:"value" to query for other fields.',
      );
    }
    if (matchers.length > 0) joiners.add(joiner?.toUpperCase() ?? 'AND');
    const field = fieldOf(name, key, searchable);
    const matches = compileComparison(name, field.type, operator, value);
    matchers.push((row) => matches(field.read(row)) !== (negation === '-'));
    if (matchers.length > MOST_CLAUSES) throw refusal(`A search query can have at most ${MOST_CLAUSES} clauses.`);
  } while (clause.lastIndex < query.length);
  if (joiners.size > 1) throw refusal('A search query cannot combine AND and OR.');
  if (joiners.has('OR')) return (row) => matchers.some((matches) => matches(row));
  return (row) => matchers.every((matches) => matches(row));
}

function fieldOf(name: string, key: string | undefined, searchable: SearchFields): Required<SearchField> {
  if (name === 'metadata' && key) {
    const wanted = unquote(key);
    const read = ({ metadata }: Fields): unknown =>
      Object.hasOwn(metadata as Fields, wanted) ? (metadata as Fields)[wanted] : undefined;
    return { type: 'token', read };
  }
  const field = key === undefined && Object.hasOwn(searchable, name) ? searchable[name] : undefined;
  if (!field) {
    const supported = [...Object.keys(searchable), 'metadata'].join(', ');
    throw refusal(
      `Field \`${name}\` is an unsupported search field for this resource. Supported fields: ${supported}.`,
    );
  }
  const path = name.split('.');
  const read = (row: Fields): unknown => path.reduce<unknown>((value, step) => (value as Fields | null)?.[step], row);
  return typeof field === 'string' ? { type: field, read } : { read, ...field };
}

function compileComparison(
  name: string,
  type: FieldType,
  operator: string,
  value: string,
): (actual: unknown) => boolean {
  if (operator === ':' && value.toLowerCase() === 'null') return (actual) => (actual ?? '') === '';
  const isQuoted = /^["']/.test(value);
  const wanted = (isQuoted ? unquote(value) : value).toLowerCase();
  const isNumber = /^-?\d+(\.\d+)?$/.test(wanted);
  if (!isQuoted && !isNumber) throw refusal(`The value of \`${name}\` must be in quotation marks.`);
  const compare = COMPARISONS[operator];
  if (type === 'numeric' && compare) {
    if (!isNumber) throw refusal(`Field \`${name}\` takes a number.`);
    return (actual) => typeof actual === 'number' && compare(actual, Number(wanted));
  }
  const onText = (test: (actual: string) => boolean) => (actual: unknown) =>
    actual !== null && actual !== undefined && test(String(actual).toLowerCase());
  if (type === 'token' && operator === ':') return onText((actual) => actual === wanted);
  // An exact match on a string finds its words, in order, anywhere in the field.
  if (type === 'string' && operator === ':') return onText((actual) => ` ${actual} `.includes(` ${wanted} `));
  if (type === 'string' && operator === '~') {
    if (wanted.length >= SHORTEST_SUBSTRING) return onText((actual) => actual.includes(wanted));
    throw refusal(`A substring must be at least ${SHORTEST_SUBSTRING} characters long.`);
  }
  throw refusal(`Field \`${name}\` does not support the operator \`${operator}\`.`);
}

function unquote(quoted: string): string {
  return quoted.slice(1, -1).replace(/\\(.)/g, '$1');
}

function refusal(message: string): Refusal {
  return invalid(message, { param: 'query' });
}
