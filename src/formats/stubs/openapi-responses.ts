import { sample } from 'openapi-sampler';
import { isObject, type Json } from '../../model/json.js';
import type { WrittenReply } from './schema.js';

/** Any object of an OpenAPI file. Real files break the rules, so nothing in one is taken on trust. */
export type Part = Record<string, unknown>;

/** A value made from a schema goes a level deeper only while it is shorter than this. */
const ROOM_TO_GROW = 1500;
const DEEPEST_SAMPLE = 12;
const JSON_MEDIA = /json|\*\/\*/i;

export function partOf(value: unknown): Part {
  return isObject(value) ? value : {};
}

/** Follows `$ref`s within the file. Throws on any other, since nothing is ever fetched. */
export function resolved(value: unknown, spec: Part, followed: string[] = []): Part {
  const { $ref } = partOf(value);
  if (typeof $ref !== 'string') return partOf(value);
  if (!$ref.startsWith('#/')) throw new Error(`${$ref} is outside this file`);
  if (followed.includes($ref)) throw new Error(`${$ref} refers only to itself`);
  const steps = decodeURIComponent($ref).split('/').slice(1);
  const target = steps.reduce<unknown>(
    (owner, step) => (owner as Part | undefined)?.[step.replaceAll('~1', '/').replaceAll('~0', '~')],
    spec,
  );
  if (target === undefined) throw new Error(`there is nothing at ${$ref}`);
  return resolved(target, spec, [...followed, $ref]);
}

export function preferredMedia(byMediaType: Part): string | undefined {
  const types = Object.keys(byMediaType);
  return (
    types.find((type) => /^application\/json/i.test(type)) ?? types.find((type) => JSON_MEDIA.test(type)) ?? types[0]
  );
}

/** The operation's first successful response. Throws when there is none that can be made. */
export function successOf(operation: Part, spec: Part): WrittenReply {
  const responses = partOf(operation.responses);
  const codes = Object.keys(responses).sort();
  // Beside other codes, `default` stands for the remaining errors.
  const code = codes.join() === 'default' ? 'default' : codes.find((key) => /^2(\d\d|xx)$/i.test(key));
  if (code === undefined) throw new Error('it describes no successful response');
  const status = Number(code) || 200;
  const response = resolved(responses[code], spec);
  const content = 'swagger' in spec ? swaggerContentOf(response, operation, spec) : partOf(response.content);
  const type = preferredMedia(content);
  if (type === undefined || status === 204) return { status };
  const body = exampleOf(partOf(content[type]), spec);
  if (body === undefined) throw new Error('its response has neither an example nor a schema');
  if (!JSON_MEDIA.test(type)) {
    if (typeof body !== 'string') throw new Error(`its ${type} response has no example as text`);
    return { status, headers: { 'content-type': type }, body };
  }
  const contentType = type.includes('*') ? 'application/json' : type;
  const isImplied = typeof body !== 'string' && contentType === 'application/json';
  const headers = isImplied ? undefined : { 'content-type': contentType };
  return { status, headers, body: typeof body === 'string' ? asJsonText(body) : body };
}

function swaggerContentOf({ schema, examples }: Part, operation: Part, spec: Part): Part {
  const byType = partOf(examples);
  const produced = schema ? [operation.produces ?? spec.produces ?? 'application/json'].flat().map(String) : [];
  return Object.fromEntries(
    [...Object.keys(byType), ...produced].map((type) => [type, { schema, example: byType[type] }]),
  );
}

function exampleOf({ example, examples, schema }: Part, spec: Part): Json | undefined {
  const named = Object.values(partOf(examples)).map((entry) => resolved(entry, spec).value);
  const given = [example, ...named].find((value) => value !== undefined);
  return (given === undefined && isObject(schema) ? sampleOf(schema, spec) : given) as Json | undefined;
}

/** Schemas that refer to one another grow exponentially with depth, so the depth is found by trying. */
function sampleOf(schema: Part, spec: Part): unknown {
  resolved(schema, spec);
  let value: unknown;
  let text = '';
  for (let depth = 2; depth <= DEEPEST_SAMPLE && text.length < ROOM_TO_GROW; depth++) {
    value = sample(schema, { skipWriteOnly: true, quiet: true, maxSampleDepth: depth }, spec);
    const deeper = JSON.stringify(value);
    if (deeper === text && !/\{\}|\[\]|null/.test(text)) break;
    text = deeper;
  }
  return value;
}

/** An example of JSON is often given as its text. */
function asJsonText(example: string): string {
  try {
    return typeof JSON.parse(example) === 'object' ? example : JSON.stringify(example);
  } catch {
    return JSON.stringify(example);
  }
}
