import type { components } from '@octokit/openapi-types';
import { Reply } from '../../../world/exchange.js';
import type { Acting } from '../context.js';

/** GitHub's published response types. */
export type Schemas = components['schemas'];

/** Where pages for people are. Links to them keep this origin on loopback too, as agents quote them. */
export const WEB = 'https://github.com';

export function repoUrl({ request }: Acting, fullName: string): string {
  return `${request.origin}/repos/${fullName}`;
}

/** Where `git` finds the repositories. */
export function gitOrigin({ request }: Acting): string {
  return request.origin.endsWith('.github.com') ? WEB : request.origin;
}

/** A global id in GitHub's older form: the Base64 of `05:Issue12`. */
export function nodeId(type: string, id: number | string): string {
  return Buffer.from(`0${type.length}:${type}${id}`).toString('base64');
}

export function created<Body extends object>(body: Body & { url?: string }): Reply {
  return Reply.json(201, body, body.url ? { headers: { location: body.url } } : undefined);
}

export function redirect(location: string, status = 302): Reply {
  return new Reply(status, '', { headers: { location } });
}
