import type { Message } from '../../model/conversation.js';
import { isObject, type Json } from '../../model/json.js';
import {
  isFormType,
  type Placeholder,
  placeholderNamed,
  type ServiceSpec,
  TEMPLATE_MARK,
} from '../../model/service.js';
import type { Environment } from '../../system/process/run-process.js';

/** What the marks in a template stand for. */
export interface Filling {
  port: number;
  sessionId: string;
  turn: number;
  message: string;
  history: readonly Message[];
  environment: Environment;
}

export interface ServiceRequest {
  method: string;
  path: string;
  headers: Record<string, string>;
  body?: string;
}

type Encode = (text: string, isPlaceholder: boolean) => string;

const asIs: Encode = (text) => text;
/** The trip through bytes replaces half of a surrogate pair, which cannot be encoded. */
const forUrl = (text: string): string => encodeURIComponent(Buffer.from(text).toString());
/** A variable such as a token must arrive as it is. */
const forHeader: Encode = (text, isPlaceholder) => (isPlaceholder ? forUrl(text) : text);

export function requestFor(service: ServiceSpec, filling: Filling): ServiceRequest {
  const headers = Object.fromEntries(
    Object.entries(service.headers).map(([name, value]) => [name, fillText(value, filling, forHeader)]),
  );
  const request = { method: service.method, path: fillText(service.path, filling, forUrl), headers };
  if (service.body === undefined) return request;
  if (typeof service.body === 'string') {
    headers['content-type'] ??= 'text/plain; charset=utf-8';
    return { ...request, body: fillText(service.body, filling, asIs) };
  }
  headers['content-type'] ??= 'application/json';
  const body = fillJson(service.body, filling);
  if (!isFormType(headers['content-type'])) return { ...request, body: JSON.stringify(body) };
  const fields = Object.entries(body as object).map(([name, value]): [string, string] => [name, textOf(value)]);
  return { ...request, body: new URLSearchParams(fields).toString() };
}

/** It has the template's headers, since a service may want its token on every route. */
export function readinessRequest(service: ServiceSpec, path: string, filling: Filling): ServiceRequest {
  const { 'content-type': _, accept: __, ...headers } = service.headers;
  return requestFor({ ...service, method: 'GET', path, headers, body: undefined }, filling);
}

/** One pass, so that a mark within what the user said stays as it is. */
function fillText(template: string, filling: Filling, encode: Encode): string {
  return template.replace(TEMPLATE_MARK, (_, braced?: string, bare?: string) => {
    const name = braced ?? bare;
    if (name === undefined) return '$';
    const placeholder = placeholderNamed(name);
    return placeholder
      ? encode(textOf(meaningOf(placeholder, filling)), true)
      : encode(filling.environment[name] ?? '', false);
  });
}

function fillJson(template: Json | undefined, filling: Filling): unknown {
  if (typeof template === 'string') {
    const [first] = template.matchAll(TEMPLATE_MARK);
    const alone = first?.[0] === template ? placeholderNamed(first[1] ?? first[2] ?? '') : undefined;
    return alone ? meaningOf(alone, filling) : fillText(template, filling, asIs);
  }
  if (Array.isArray(template)) {
    // A list of messages joins the list that it stands in, as after a system message.
    return template.flatMap((item) => (Array.isArray(item) ? [fillJson(item, filling)] : fillJson(item, filling)));
  }
  if (!isObject(template)) return template;
  return Object.fromEntries(Object.entries(template).map(([key, value]) => [key, fillJson(value, filling)]));
}

function meaningOf(placeholder: Placeholder, { port, sessionId, turn, message, history }: Filling): unknown {
  const values: Record<Placeholder, unknown> = {
    MESSAGE: message,
    MESSAGES: [...history, { role: 'user', content: message }],
    HISTORY: history,
    SESSION_ID: sessionId,
    TURN: turn,
    PORT: port,
  };
  return values[placeholder];
}

function textOf(value: unknown): string {
  return typeof value === 'string' ? value : JSON.stringify(value);
}
