import type { IncomingMessage, ServerResponse } from 'node:http';
import { createMcpHandler, Server, type Tool } from '@modelcontextprotocol/server';
import { VERSION } from '../../model/version.js';
import type { CloneInstance } from '../clone-instance.js';
import { plainError } from '../default-errors.js';
import { LARGEST_BODY_BYTES } from '../dispatch.js';
import { isLoopback } from '../hosts.js';
import { readBody, sendReply } from '../http.js';
import { type Caller, callTool } from './call-tool.js';
import { listTools } from './list-tools.js';

/** Answers one streamable HTTP request. The endpoint keeps no sessions, so nothing outlives a trial. */
export async function serveMcp(
  clone: CloneInstance,
  origin: string,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const { method, headers } = request;
  if (headers.origin !== undefined && !isLoopback(URL.parse(headers.origin)?.hostname ?? '')) {
    sendReply(plainError({ kind: 'forbidden', message: 'MCP is served only to a loopback Origin.' }), response);
    return;
  }
  const body = await new Promise<Buffer>((resolve) => readBody(request, resolve));
  const closed = new AbortController();
  const caller = { origin, headers, signal: closed.signal };
  const handler = createMcpHandler(() => serverFor(clone, caller, response), {
    keepAliveMs: 0,
    maxRequestBodySize: LARGEST_BODY_BYTES,
  });
  response.once('close', () => {
    closed.abort();
    void handler.close();
  });
  const answer = await handler.fetch(
    new Request(`${origin}/mcp`, {
      method,
      headers: Object.entries(headers).map(([name, value]): [string, string] => [name, String(value)]),
      body: method === 'POST' ? new Uint8Array(body) : undefined,
    }),
  );
  // The headers wait for the first bytes of the body, so that a lost response is lost whole.
  response.statusCode = answer.status;
  for (const [name, value] of answer.headers) response.setHeader(name, value);
  for await (const chunk of answer.body ?? []) response.write(chunk);
  response.end();
}

/** The low-level server, because the high-level one would refuse a bad call before the clone could log it. */
function serverFor(clone: CloneInstance, caller: Caller, response: ServerResponse): Server {
  const server = new Server({ name: clone.definition.name, version: VERSION }, { capabilities: { tools: {} } });
  server.setRequestHandler('tools/list', () => ({
    tools: listTools(clone.definition).map(({ operations: _, ...tool }) => tool as Tool),
  }));
  server.setRequestHandler('tools/call', async ({ params }) => {
    const result = await callTool(clone, params.name, params.arguments ?? {}, caller);
    if (!result) response.destroy();
    return result ?? { content: [] };
  });
  return server;
}
