import type { Fields } from '../../model/json.js';
import { isObject } from '../../model/json.js';
import { decoded } from '../../world/compression.js';
import type { Awaitable, CallContext } from '../../world/define-clone.js';
import type { CloneRequest } from '../../world/exchange.js';
import { readParameters } from '../../world/parameters.js';

/** A request in the parts that conditions and placeholders name. */
export interface RequestParts {
  path: Fields;
  query: Fields;
  headers: Fields;
  body: unknown;
}

/** Kept from `readStubParameters` for `partsOf`, so that a body is parsed once. */
const bodies = new WeakMap<CloneRequest, unknown>();

/** A stub cannot know what its service would refuse, so it takes any body. One without fields is the parameter `body`. */
export function readStubParameters(request: CloneRequest): Awaitable<Fields> {
  const withQuery = (body: unknown): Fields => {
    bodies.set(request, body);
    const fields = isObject(body) || body === undefined ? body : { body };
    return { ...readFields(request.query), ...fields };
  };
  const type = request.headers['content-type']?.toLowerCase() ?? '';
  if (request.body.length === 0) return withQuery(undefined);
  const body = decoded(request.body, request.headers);
  if (!type.startsWith('multipart/form-data')) return withQuery(readBody(body.toString(), type));
  return Promise.resolve(readParameters({ ...request, body, query: '' })).then(withQuery);
}

export function readBody(text: string, contentType: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return contentType.startsWith('application/x-www-form-urlencoded') ? readFields(text) : text;
  }
}

/** A query or a form. A name that is repeated gives a list. */
export function readFields(text: string): Fields {
  const values = new Map<string, string[]>();
  for (const [name, value] of new URLSearchParams(text)) {
    const list = values.get(name) ?? [];
    list.push(value);
    values.set(name, list);
  }
  return Object.fromEntries([...values].map(([name, list]) => [name, list.length === 1 ? list[0] : list]));
}

export function partsOf(
  { request, parameters }: Pick<CallContext, 'request' | 'parameters'>,
  pathParameters: readonly string[],
): RequestParts {
  const path = Object.fromEntries(pathParameters.map((name) => [name, String(parameters[name])]));
  const { headers } = request;
  if (!request.mcp) return { path, headers, query: readFields(request.query), body: bodies.get(request) };
  // A tool's arguments do not say where in a request they would go.
  const rest = Object.entries(parameters).filter(([name, value]) => value !== null && !pathParameters.includes(name));
  const either = Object.fromEntries(rest);
  return { path, headers, query: either, body: either };
}
