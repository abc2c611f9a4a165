/**
 * Each request of a conversation repeats the tools and all earlier messages. A tape holds them once, so that it grows
 * in step with the conversation and a changed prompt is one changed line. `repeats` says, for each field, that it is
 * `all` as in the request before, or how many of its first items are.
 */
import { isDeepStrictEqual } from 'node:util';
import { isObject, type Json, type JsonObject } from '../../../model/json.js';
import type { Exchange, StoredExchange } from './tape-file.js';

/** A short value, such as the model's name, reads better in place. */
const SHORTEST_REPEAT = 80;

export function withoutRepeats(take: readonly Exchange[]): StoredExchange[] {
  return take.map((exchange, position) => {
    const { request, reply, tokens, ...heading } = exchange;
    if (!isObject(request)) return exchange;
    const before = requestBefore(take.slice(0, position), exchange);
    const repeats: [string, number | 'all'][] = [];
    const fresh: [string, Json | undefined][] = [];
    for (const [field, value] of Object.entries(request as JsonObject)) {
      const shared = sharedPart(value, before.get(field));
      if (shared !== 0) repeats.push([field, shared]);
      if (shared !== 'all') fresh.push([field, shared === 0 ? value : (value as Json[]).slice(shared)]);
    }
    const repeated = repeats.length > 0 ? { repeats: Object.fromEntries(repeats) } : {};
    return { ...heading, ...repeated, request: Object.fromEntries(fresh), reply, tokens };
  });
}

export function withRepeats(stored: readonly StoredExchange[]): Exchange[] {
  const take: Exchange[] = [];
  for (const { repeats, ...exchange } of stored) {
    if (repeats && isObject(exchange.request)) {
      const before = requestBefore(take, exchange);
      const fields = new Map(Object.entries(exchange.request as JsonObject));
      for (const [field, shared] of Object.entries(repeats)) {
        const earlier = before.get(field);
        fields.set(
          field,
          shared === 'all' ? earlier : [...itemsOf(earlier).slice(0, shared), ...itemsOf(fields.get(field))],
        );
      }
      exchange.request = Object.fromEntries(fields);
    }
    take.push(exchange);
  }
  return take;
}

function requestBefore(earlier: readonly Exchange[], { caller, endpoint }: Exchange): Map<string, Json | undefined> {
  const request = earlier.findLast((each) => each.caller === caller && each.endpoint === endpoint)?.request;
  return new Map(isObject(request) ? Object.entries(request as JsonObject) : []);
}

function sharedPart(value: Json | undefined, earlier: Json | undefined): number | 'all' {
  if (isDeepStrictEqual(value, earlier)) return String(JSON.stringify(value)).length >= SHORTEST_REPEAT ? 'all' : 0;
  const earlierItems = itemsOf(earlier);
  const firstNew = itemsOf(value).findIndex((item, position) => !isDeepStrictEqual(item, earlierItems[position]));
  return firstNew < 0 ? itemsOf(value).length : firstNew;
}

function itemsOf(value: Json | undefined): Json[] {
  return Array.isArray(value) ? value : [];
}
