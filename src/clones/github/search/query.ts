import { validationFailed } from '../api/errors.js';

const LONGEST_TEXT = 256;
const MOST_OPERATORS = 5;
const MOST_NESTING = 5;

/** A qualifier, a quoted phrase, a parenthesis or a word. A minus may lead any of them. */
const TOKEN = /(-)?(?:([a-z][a-z-]*):(?!\/\/)((?:"[^"]*"|[^\s"()])+)|"([^"]*)"?|([()])|((?:[^\s"()]|\([^\s"()]*\))+))/g;
const LIST_ITEM = /(?:"[^"]*"|[^,"])+/g;

export interface Qualifier {
  kind: 'qualifier';
  name: string;
  /** Any of them will do: `label:bug,crash`. */
  values: string[];
}

export type Query =
  Qualifier | { kind: 'text'; text: string } | { kind: 'not'; part: Query } | { kind: 'all' | 'any'; parts: Query[] };

type Token = Query | 'AND' | 'OR' | 'NOT' | '-' | '(' | ')';

export function invalidQuery(message: string): Error {
  return validationFailed({ message, resource: 'Search', field: 'q', code: 'invalid' });
}

function tokensOf(source: string): Token[] {
  return [...source.matchAll(TOKEN)].flatMap(([, minus, name, value = '', phrase, bracket, word]): Token[] => {
    const sign: Token[] = minus ? ['-'] : [];
    if (word === 'AND' || word === 'OR' || word === 'NOT') return [word];
    if (bracket) return [...sign, bracket as '(' | ')'];
    if (!name) return [...sign, { kind: 'text', text: phrase ?? word ?? '' }];
    const values = (value.match(LIST_ITEM) ?? []).map((item) => item.replaceAll('"', ''));
    return [...sign, { kind: 'qualifier', name, values }];
  });
}

function checkLimits(tokens: Token[]): void {
  const texts = tokens.flatMap((token) => (typeof token !== 'string' && token.kind === 'text' ? token.text : []));
  if (texts.join(' ').length > LONGEST_TEXT)
    throw invalidQuery(`The search is longer than ${LONGEST_TEXT} characters.`);
  if (tokens.filter((token) => token === 'AND' || token === 'OR' || token === 'NOT').length > MOST_OPERATORS) {
    throw invalidQuery('More than five AND / OR / NOT operators were used.');
  }
}

/**
 * In an advanced search `a b OR c` is `(a b) OR c`. Otherwise it is `a (b OR c)`, so that the qualifiers in
 * `repo:acme/app crash OR hang` hold for both words.
 */
export function parseQuery(source: string, isAdvanced = false): Query {
  const tokens = tokensOf(source);
  if (tokens.length === 0) throw validationFailed({ resource: 'Search', field: 'q', code: 'missing' });
  checkLimits(tokens);
  const malformed = (): Error => invalidQuery('The search query contains invalid syntax.');
  let position = 0;
  const skip = (token: Token): boolean => {
    if (tokens[position] !== token) return false;
    position += 1;
    return true;
  };
  const series = (kind: 'all' | 'any', next: () => Query): Query => {
    const continues = (): boolean =>
      kind === 'any' ? skip('OR') : skip('AND') || ![undefined, 'OR', ')'].includes(tokens[position] as string);
    const parts = [next()];
    while (continues()) parts.push(next());
    return parts.length === 1 ? (parts[0] as Query) : { kind, parts };
  };
  const group = (depth: number): Query => {
    const [outer, inner] = isAdvanced || depth > 0 ? (['any', 'all'] as const) : (['all', 'any'] as const);
    return series(outer, () => series(inner, () => single(depth)));
  };
  const single = (depth: number): Query => {
    if (skip('NOT') || skip('-')) return { kind: 'not', part: single(depth) };
    if (depth < MOST_NESTING && skip('(')) {
      const inside = group(depth + 1);
      if (!skip(')')) throw malformed();
      return inside;
    }
    const token = tokens[position++];
    if (token === undefined || typeof token === 'string') throw malformed();
    return token;
  };
  const query = group(0);
  if (position < tokens.length) throw malformed();
  return query;
}

/** The words and qualifiers that a query asks for, leaving out those that it excludes. */
export function wantedIn(query: Query): Query[] {
  if (query.kind === 'not') return [];
  return 'parts' in query ? query.parts.flatMap(wantedIn) : [query];
}

export function valuesOf(query: Query, name: string): string[] {
  return wantedIn(query).flatMap((part) => (part.kind === 'qualifier' && part.name === name ? part.values : []));
}
