import qs from 'qs';
import { type Fields, isObject } from '../../../model/json.js';
import type { Awaitable } from '../../../world/define-clone.js';
import type { CloneRequest } from '../../../world/exchange.js';
import { readParameters as readPlainParameters } from '../../../world/parameters.js';

const OPTIONS: qs.IParseOptions = {
  // Only `withLists` knows that `metadata[0]` is a key and `items[0]` is not.
  parseArrays: false,
  allowPrototypes: true,
  duplicates: 'last',
  depth: 10,
  strictDepth: true,
  parameterLimit: 10_000,
  throwOnLimitExceeded: true,
};
const EMPTY_BRACKETS = /\[\]|%5B%5D/i;

/** Reads Stripe's bracketed form encoding from the query and the body. */
export function readParameters(request: CloneRequest): Awaitable<Fields> {
  const { body, query, headers } = request;
  if (body.length === 0) return readForm(query);
  const type = headers['content-type'] ?? '';
  if (type.startsWith('application/json')) {
    throw new Error('Invalid request (check that your POST content type is application/x-www-form-urlencoded).');
  }
  if (type.startsWith('multipart/')) {
    return Promise.resolve(readPlainParameters(request)).then((fields) => readForm(qs.stringify(fields)));
  }
  return readForm(query ? `${query}&${body}` : body.toString());
}

export function readForm(text: string): Fields {
  if (text === '') return {};
  const fields: Record<string, unknown> = qs.parse(EMPTY_BRACKETS.test(text) ? numberBrackets(text) : text, OPTIONS);
  return withLists(fields);
}

/** Turns `a[]=x&a[]=y` into `a[0]=x&a[1]=y`. */
function numberBrackets(text: string): string {
  const seen = new Map<string, number>();
  return text.replace(/(?<=^|&)[^=&]+/g, (encoded) => {
    const key = encoded.replace(EMPTY_BRACKETS, '[]');
    const position = seen.get(key) ?? 0;
    seen.set(key, position + 1);
    return key.replace('[]', `[${position}]`);
  });
}

function withLists(fields: Record<string, unknown>): Record<string, unknown> {
  for (const name in fields) {
    const value = fields[name];
    if (!isObject(value) || name.endsWith('metadata')) continue;
    withLists(value);
    if (Object.keys(value).every((key) => /^\d+$/.test(key))) fields[name] = Object.values(value);
  }
  return fields;
}
