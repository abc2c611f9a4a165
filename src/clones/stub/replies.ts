import { isObject } from '../../model/json.js';
import { PLACEHOLDER, type StubReply } from '../../model/stub.js';
import { Reply } from '../../world/exchange.js';
import { fieldOf } from './matching.js';
import type { RequestParts } from './request.js';

/** What placeholders can name. */
export interface Echoes extends RequestParts {
  /** Which of this trial's answers from the route it is, from 1. */
  count: number;
  now: string;
}

type Escape = (text: string) => string;

const ONE_PLACEHOLDER = new RegExp(`^${PLACEHOLDER.source}$`);

export function replyOf({ status, headers: written, body, base64, literal }: StubReply, given: Echoes): Reply {
  const echoes = literal ? undefined : given;
  const headers: Record<string, string> = {};
  for (const [name, value] of Object.entries(written)) {
    headers[name] = fillText(value, echoes, ONE_PLACEHOLDER.test(value) ? inHeader : inUrl);
  }
  if (base64 !== undefined) {
    headers['content-type'] ??= 'application/octet-stream';
    return new Reply(status, Buffer.from(base64, 'base64'), { headers });
  }
  if (body === undefined) return new Reply(status, '', { headers });
  if (typeof body !== 'string') return Reply.json(status, echoes ? fillJson(body, echoes) : body, { headers });
  headers['content-type'] ??= 'text/plain; charset=utf-8';
  return new Reply(status, fillText(body, echoes, escapeFor(headers['content-type'])), { headers });
}

/** A text that is one placeholder and nothing else keeps the value's type. */
function fillJson(template: unknown, echoes: Echoes): unknown {
  if (Array.isArray(template)) return template.map((item) => fillJson(item, echoes));
  if (isObject(template)) {
    return Object.fromEntries(Object.entries(template).map(([name, part]) => [name, fillJson(part, echoes)]));
  }
  if (typeof template !== 'string') return template;
  const name = ONE_PLACEHOLDER.exec(template)?.[1];
  return name === undefined ? fillText(template, echoes, String) : (echoOf(name, echoes) ?? null);
}

/** It makes one pass, so braces in what the subject sent are never filled in. */
function fillText(template: string, echoes: Echoes | undefined, keepAsText: Escape): string {
  if (!echoes) return template;
  return template.replace(PLACEHOLDER, (_, name: string) => {
    const value = echoOf(name, echoes) ?? '';
    return keepAsText(typeof value === 'string' ? value : JSON.stringify(value));
  });
}

function echoOf(name: string, echoes: Echoes): unknown {
  const [part = '', ...rest] = name.split('.');
  if (part === 'headers') return fieldOf(echoes.headers, rest.join('.').toLowerCase());
  if (part === 'query') return fieldOf(echoes.query, rest.join('.'));
  return rest.reduce(fieldOf, fieldOf(echoes, part));
}

function escapeFor(contentType: string): Escape {
  if (/json|javascript/i.test(contentType)) return (text) => JSON.stringify(text).slice(1, -1);
  if (/html|xml/i.test(contentType)) return (text) => text.replace(/[&<>"']/g, (sign) => `&#${sign.charCodeAt(0)};`);
  if (/csv/i.test(contentType)) return inCsv;
  return /urlencoded/i.test(contentType) ? inUrl : String;
}

function inCsv(text: string): string {
  const inert = /^[=+\-@]/.test(text) && Number.isNaN(Number(text)) ? `'${text}` : text;
  return /[",\r\n]/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}

/** Going through bytes replaces half a surrogate pair, on which `encodeURIComponent` throws. */
function inUrl(text: string): string {
  return encodeURIComponent(Buffer.from(text).toString());
}

function inHeader(text: string): string {
  return text.replace(/[^ -~]+/g, inUrl);
}
