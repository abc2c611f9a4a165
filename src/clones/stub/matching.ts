import { isObject, type Json } from '../../model/json.js';
import type { StubCondition } from '../../model/stub.js';
import type { RequestParts } from './request.js';

export function meets(parts: RequestParts, when: StubCondition): boolean {
  const { path = {}, query = {}, headers = {}, body, otherQuery } = when;
  // Of a tool's arguments, those that the condition expects in the body are not the query's.
  const inBody = parts.query === parts.body && isObject(body) ? body : {};
  const isExpected = (name: string): boolean => Object.hasOwn(query, name) || Object.hasOwn(inBody, name);
  if (otherQuery && !Object.keys(parts.query).every((name) => isExpected(name) || otherQuery.includes(name))) {
    return false;
  }
  const hasParts = fits(parts.path, path) && fits(parts.query, query) && fits(parts.headers, headers);
  return hasParts && (body === undefined || fits(parts.body, body));
}

/** An object may hold more than is wanted. Single values are compared as text, which is all that a query or form has. */
function fits(sent: unknown, wanted: Json | undefined): boolean {
  if (wanted === null || wanted === undefined) return sent === null || sent === undefined;
  if (Array.isArray(wanted)) {
    const items = Array.isArray(sent) ? sent : [sent];
    return items.length === wanted.length && wanted.every((item, position) => fits(items[position], item));
  }
  if (typeof wanted !== 'object') return isSingleValue(sent) && String(sent) === String(wanted);
  if (wanted.$contains !== undefined) return contains(sent, wanted.$contains);
  return isObject(sent) && Object.entries(wanted).every(([name, part]) => fits(fieldOf(sent, name), part));
}

function contains(sent: unknown, wanted: Json): boolean {
  if (Array.isArray(sent)) return sent.some((item) => fits(item, wanted));
  return isSingleValue(sent) && isSingleValue(wanted) && String(sent).includes(String(wanted));
}

function isSingleValue(value: unknown): boolean {
  return ['string', 'number', 'boolean'].includes(typeof value);
}

/** Only what was sent, and never what every object inherits. */
export function fieldOf(owner: unknown, name: string): unknown {
  const has = typeof owner === 'object' && owner !== null && Object.hasOwn(owner, name);
  return has ? (owner as Record<string, unknown>)[name] : undefined;
}
