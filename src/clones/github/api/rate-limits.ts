import type { Exchange } from '../../../world/define-clone.js';
import type { GitHubCollections } from '../collections.js';
import type { Context } from '../context.js';

const ALLOWANCES = {
  core: { limit: 5000, anonymousLimit: 60, seconds: 3600 },
  graphql: { limit: 5000, anonymousLimit: 60, seconds: 3600 },
  search: { limit: 30, anonymousLimit: 10, seconds: 60 },
  code_search: { limit: 10, anonymousLimit: 10, seconds: 60 },
};

export type Resource = keyof typeof ALLOWANCES;

export interface RateLimit {
  limit: number;
  remaining: number;
  reset: number;
  used: number;
}

export function resourceOf(path: string): Resource {
  if (path === '/graphql') return 'graphql';
  if (path === '/search/code') return 'code_search';
  return path.startsWith('/search/') ? 'search' : 'core';
}

/** The caller's allowance after `cost` more calls. It starts afresh when spent, since only a fault refuses a call. */
export function spend({ actor, clock, ids }: Context, resource: Resource, cost: 0 | 1): RateLimit {
  const allowance = ALLOWANCES[resource];
  const limit = actor.login === null && actor.appId === undefined ? allowance.anonymousLimit : allowance.limit;
  const reset = (Math.floor(clock.seconds() / allowance.seconds) + 1) * allowance.seconds;
  const sequence = `calls ${resource} ${actor.login} ${reset}`;
  // A fork reads the count without raising it.
  const calls = cost === 1 ? ids.next(sequence) : ids.fork().next(sequence) - 1;
  const used = calls % limit;
  return { limit, remaining: limit - used, reset, used };
}

export function addRateLimitHeaders(headers: Record<string, string>, resource: Resource, rate: RateLimit): void {
  headers['x-ratelimit-limit'] = String(rate.limit);
  headers['x-ratelimit-remaining'] = String(rate.remaining);
  headers['x-ratelimit-reset'] = String(rate.reset);
  headers['x-ratelimit-used'] = String(rate.used);
  headers['x-ratelimit-resource'] = resource;
}

/** The wait is one second, so that an agent which honours it still finishes in time. */
export function exhaustedHeaders({ request, clock }: Exchange<GitHubCollections>): Record<string, string> {
  const resource = resourceOf(request.path);
  const { limit } = ALLOWANCES[resource];
  const headers = { 'retry-after': '1' };
  addRateLimitHeaders(headers, resource, { limit, remaining: 0, reset: clock.seconds() + 1, used: limit });
  return headers;
}

/** Clients tell a 403 that lacks a permission from one that is a rate limit by the allowance that it shows. */
export function unspentHeaders({ request, clock }: Exchange<GitHubCollections>): Record<string, string> {
  const resource = resourceOf(request.path);
  const { limit, seconds } = ALLOWANCES[resource];
  const headers = {};
  addRateLimitHeaders(headers, resource, { limit, remaining: limit - 1, reset: clock.seconds() + seconds, used: 1 });
  return headers;
}
