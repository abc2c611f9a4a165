import * as z from 'zod';
import type { Fields } from '../../model/json.js';
import type { Awaitable } from '../../world/define-clone.js';
import type { CloneRequest } from '../../world/exchange.js';
import { boolean, integer, readParameters } from '../../world/parameters.js';

/** The fields of a schema for `Input`. */
export type Shape<Input> = {
  [Name in keyof Input]-?: undefined extends Input[Name]
    ? z.ZodOptional<z.ZodType<Input[Name]>>
    : z.ZodType<Input[Name]>;
};

/** Slack reads every argument as a form would spell it, so a JSON number is text too. */
export function text(): z.ZodType<string> {
  return z.preprocess((value) => (typeof value === 'number' ? String(value) : value), z.string());
}

/** Clients send an argument that they have no value for as an empty one. */
function optional<Value>(schema: z.ZodType<Value>): z.ZodOptional<z.ZodType<Value | undefined>> {
  return z.preprocess((value) => (value === '' ? undefined : value), schema.optional()).optional();
}

export function optionalText(): z.ZodOptional<z.ZodType<string | undefined>> {
  return optional(text());
}

export function flag(): z.ZodOptional<z.ZodType<boolean | undefined>> {
  return optional(boolean());
}

export function count(): z.ZodOptional<z.ZodType<number | undefined>> {
  return optional(integer());
}

/** JSON, or the same encoded as a string. The method reads it with `decoded`, since each has its own error code. */
export function json(type: 'array' | 'object', description: string): z.ZodOptional<z.ZodType> {
  const items = type === 'array' ? { items: { type: 'object' } } : {};
  return optional(z.unknown()).meta({ description, type, ...items });
}

/** A string that is not JSON is returned as it is, and so fails whatever check of its shape follows. */
export function decoded(value: unknown): unknown {
  if (typeof value !== 'string') return value;
  try {
    return JSON.parse(value);
  } catch {
    return value;
  }
}

/** Comma-separated, or a JSON array. */
export function list(): z.ZodType<string[]> {
  const split = (value: unknown): unknown => {
    const parsed = decoded(value);
    if (typeof value !== 'string' || Array.isArray(parsed)) return parsed;
    return value.split(/[\s,]+/).filter(Boolean);
  };
  return z.preprocess(split, z.array(z.string())).describe('A list, or comma-separated text');
}

export function channelId(): z.ZodType<string> {
  return text().describe('The id of a channel or DM, not its name');
}

export function paged(): { cursor: ReturnType<typeof optionalText>; limit: ReturnType<typeof count> } {
  return { cursor: optionalText().describe('The next_cursor of the page before'), limit: count() };
}

function withoutNulls(fields: Fields): Fields {
  if (!Object.values(fields).includes(null)) return fields;
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== null));
}

function readAsJson(request: CloneRequest, body: Buffer): Awaitable<Fields> {
  return readParameters({ ...request, body, headers: { 'content-type': 'application/json' } });
}

/** An upload is raw bytes under any content type, or the one file of a multipart body. */
async function readUpload(request: CloneRequest): Promise<Fields> {
  if (!request.headers['content-type']?.startsWith('multipart/form-data')) return { bytes: request.body };
  const parts = Object.values(await readParameters(request));
  return { bytes: parts.find((part) => Buffer.isBuffer(part)) ?? Buffer.from(String(parts.at(-1) ?? '')) };
}

/** An incoming webhook takes JSON under any content type, or a form with the JSON in `payload`. */
function readWebhook(request: CloneRequest): Awaitable<Fields> {
  const body = request.body.toString();
  const payload = body.trimStart().startsWith('{') ? body : (new URLSearchParams(body).get('payload') ?? body);
  return readAsJson(request, Buffer.from(payload));
}

function readBody(request: CloneRequest): Awaitable<Fields> {
  if (request.path.startsWith('/upload/')) return readUpload(request);
  return request.path.startsWith('/services/') ? readWebhook(request) : readParameters(request);
}

export function readArguments(request: CloneRequest): Awaitable<Fields> {
  const fields = readBody(request);
  return fields instanceof Promise ? fields.then(withoutNulls) : withoutNulls(fields);
}
