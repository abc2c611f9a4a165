import { isUtf8 } from 'node:buffer';
import type { IncomingHttpHeaders } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Fields } from '../../model/json.js';
import type { CloneInstance } from '../clone-instance.js';
import type { Reply } from '../exchange.js';
import { SLOW_RESPONSE_MS } from '../faults.js';
import { resolveCall } from './resolve-call.js';

export type ToolResult = {
  content: { type: 'text'; text: string }[];
  isError: boolean;
};

export interface Caller {
  /** Where the client thinks the service is. */
  origin: string;
  /** Without an `Authorization` header, the call is made with the clone's first dummy credential. */
  headers: IncomingHttpHeaders;
  /** Ends the wait of a `slow` fault. */
  signal?: AbortSignal;
}

/** What a client would have read from the headers of a REST answer. */
const TELLING_HEADERS = ['link', 'location', 'retry-after'];
const NO_BODY = Buffer.alloc(0);

/** Carries out one tool call. It gives no result when a `lost-response` fault strikes. */
export async function callTool(
  clone: CloneInstance,
  tool: string,
  given: Fields,
  { origin, headers, signal }: Caller,
): Promise<ToolResult | undefined> {
  const [dummy = 'dummy'] = Object.values(clone.definition.credentials);
  const { reply, fault } = await clone.call({
    ...resolveCall(clone.definition, tool, given),
    query: '',
    body: NO_BODY,
    origin,
    // The other headers describe the MCP exchange, and would mislead the clone about what to answer with.
    headers: {
      authorization: headers.authorization ?? `Bearer ${dummy}`,
      'user-agent': headers['user-agent'] ?? 'mcp',
    },
  });
  if (fault === 'lost-response') return undefined;
  if (fault === 'slow') await sleep(SLOW_RESPONSE_MS, undefined, { signal });
  return resultOf(reply);
}

function resultOf(reply: Reply): ToolResult {
  const headers = TELLING_HEADERS.filter((name) => reply.headers[name]).map(
    (name) => `${name}: ${reply.headers[name]}`,
  );
  const texts = headers.length > 0 ? [bodyOf(reply), headers.join('\n')] : [bodyOf(reply)];
  return { content: texts.map((text) => ({ type: 'text', text })), isError: reply.error !== null };
}

function bodyOf({ status, body, error }: Reply): string {
  if (body.length === 0) return JSON.stringify(error === null ? { status } : { status, error });
  if (typeof body === 'string' || isUtf8(body)) return body.toString();
  return JSON.stringify({ encoding: 'base64', content: body.toString('base64') });
}
