import type { Json } from './json.js';

/** A service described by data alone, as its file was read. It is plain data, so that a plan can carry it. */
export interface Stub {
  name: string;
  hosts: string[];
  /** Variables that hold its credentials, each with the dummy that replaces it. */
  credentials: Record<string, string>;
  /** Variables that hold its address, each with the path that follows the origin. */
  baseUrlVariables: Record<string, string>;
  routes: StubRoute[];
}

/** How a stub's service is reached. */
export type StubAddress = Omit<Stub, 'routes'>;

export interface StubRoute {
  /** `POST /tickets/{id}/close` */
  route: string;
  name: string;
  summary: string;
  writes: boolean;
  /** Those of the query and body that are known. A call may send others. */
  parameters: Record<string, StubParameter>;
  /** The first that fits answers. */
  responses: StubResponse[];
}

export const PARAMETER_TYPES = ['string', 'number', 'integer', 'boolean', 'object', 'array'] as const;

export interface StubParameter {
  type?: (typeof PARAMETER_TYPES)[number];
  description?: string;
}

export interface StubResponse {
  when: StubCondition;
  /** One for each call that fits, in turn. */
  sequence: StubReply[];
  afterLast: 'repeat' | 'restart' | 'gap';
}

export interface StubCondition {
  path?: Record<string, Json>;
  query?: Record<string, Json>;
  /** The only query parameters that may be sent beside those of `query`. Without it, any may. */
  otherQuery?: string[];
  headers?: Record<string, Json>;
  body?: Json;
}

export interface StubReply {
  status: number;
  /** Their names are in lower case. */
  headers: Record<string, string>;
  /** A text is sent as it is, and anything else as JSON. */
  body?: Json;
  base64?: string;
  /** Double braces in it are not placeholders. */
  literal?: boolean;
}

/** `{{body.customer.id}}`, with the name as its group. */
export const PLACEHOLDER = /\{\{\s*([^{}\s]+)\s*\}\}/g;

export function pathParametersOf(route: string): string[] {
  return [...route.matchAll(/\{(\w+)\+?\}/g)].map(([, name]) => name as string);
}
