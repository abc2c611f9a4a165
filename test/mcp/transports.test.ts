import { readFileSync } from 'node:fs';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { Client as ClientV1 } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport as StdioV1 } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport as HttpV1 } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { describe, expect, onTestFinished, test } from 'vitest';
import { SLOW_RESPONSE_MS } from '../../src/world/faults.js';
import { writeMcpConfig } from '../../src/world/mcp/client-config.js';
import { makeProject } from '../support/cli.js';
import { startWorld } from '../support/world.js';
import { notes } from './notes-clone.js';

const INFO = { name: 'test', version: '1' };
const MODERN = { versionNegotiation: { mode: { pin: '2026-07-28' } } };
const CLIENTS = {
  'v2 over HTTP': ({ http }, init) => [
    new Client(INFO, MODERN),
    new StreamableHTTPClientTransport(new URL(http.url), { requestInit: init }),
  ],
  'v2 over stdio': ({ stdio }) => [new Client(INFO, MODERN), new StdioClientTransport(stdio)],
  'v1 over HTTP': ({ http }) => [new ClientV1(INFO), new HttpV1(new URL(http.url))],
  'v1 over stdio': ({ stdio }) => [new ClientV1(INFO), new StdioV1(stdio)],
};

async function connect({ kind = 'v2 over HTTP', init = undefined, ...spec } = {}) {
  const started = await startWorld({ notes: {} }, { own: [notes], ...spec });
  const variables = writeMcpConfig(makeProject(), started.origins);
  const entry = (name) => JSON.parse(readFileSync(variables[name], 'utf8')).mcpServers.notes;
  const entries = { http: entry('AGENT_MCP_CONFIG'), stdio: entry('AGENT_MCP_STDIO_CONFIG') };
  const [client, transport] = CLIENTS[kind](entries, init);
  await client.connect(transport);
  onTestFinished(() => client.close());
  const call = async (name, given = {}) => {
    const { content, isError } = await client.callTool({ name, arguments: given });
    return { isError, body: JSON.parse(content[0].text), headers: content[1]?.text };
  };
  return { ...started, client, call, calls: started.evidence.calls };
}

describe.each(Object.keys(CLIENTS))('%s', (kind) => {
  test('lists tools, calls them, and loses a response but not its write', async () => {
    const faults = [{ clone: 'notes', method: 'POST', path: '/notes', kind: 'lost-response', nth: 2 }];
    const { client, call, calls } = await connect({ kind, faults });
    const { tools } = await client.listTools();
    expect(tools.map((tool) => tool.name)).toEqual(['note_write', 'create_note', 'notes_get', 'notes_count']);

    const text = `line\u2028break é ${'x'.repeat(200_000)}`;
    expect((await call('create_note', { text })).body).toMatchObject({ id: 1, text, author: 'dummy-token' });
    await expect(call('create_note', { text: 'lost' })).rejects.toThrow(/fetch failed|No answer came/);
    expect((await call('notes_count')).body).toEqual({ count: 2 });
    expect(await call('notes_get', { note_id: 9 })).toMatchObject({ isError: true, body: { message: 'No such note' } });
    expect(calls.map(({ via, fault }) => [via, fault])).toEqual([
      ['mcp', undefined],
      ['mcp', 'lost-response'],
      ['mcp', undefined],
      ['mcp', undefined],
    ]);
  });
});

test('MCP and REST calls share a log that has the tool called and its aliases', async () => {
  const { call, calls, origins } = await connect();
  await call('create_note', { text: 'a' });
  await fetch(`${origins.notes}/notes`, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: '{"text":"b"}',
  });
  await call('note_write', { method: 'update', noteId: 2, due: 'May' });
  await call('notes_count');
  const tools = ['note_write', 'create_note'];
  expect(calls).toMatchObject([
    { via: 'mcp', method: 'POST', path: '/notes', tool: 'create_note', tools, write: true },
    { via: 'http', method: 'POST', path: '/notes', tool: 'note_write', tools, write: true },
    { method: 'PATCH', path: '/notes/2', operation: 'notes/update', input: { note_id: 2, due: 'May' } },
    { method: 'GET', path: '/mcp/notes_count', write: false, error: null },
  ]);
});

test('an argument in camel case is the parameter with underscores', async () => {
  const { call, calls } = await connect();
  await call('notes_get', { noteId: 3 });
  expect(calls).toMatchObject([{ path: '/notes/3', input: { note_id: 3 }, error: 'No such note' }]);
});

test('null clears a field that takes it, and otherwise means that the argument was left out', async () => {
  const { call } = await connect();
  await call('note_write', { method: 'create', text: 'a', due: null, noteId: null });
  await call('note_write', { method: 'update', noteId: 1, due: 'May', text: null });
  expect((await call('notes_get', { note_id: 1 })).body.due).toBe('May');
  await call('note_write', { method: 'update', noteId: 1, due: null });
  expect((await call('notes_get', { note_id: 1 })).body.due).toBeNull();
});

test.each([
  ['archive_note', {}, 'the MCP tool archive_note', true],
  ['list_folders', {}, 'the MCP tool list_folders', false],
  ['get_or_create_folder', {}, 'the MCP tool get_or_create_folder', true],
  ['note_write', { method: 'pin' }, 'the MCP tool note_write with method "pin"', true],
  ['create_note', { text: 'a', colour: 'red' }, 'the argument "colour" of the MCP tool create_note', true],
  ['notes_get', { note_id: 1, format: 'html' }, 'the argument "format" of the MCP tool notes_get', false],
])('%s with %j is a gap', async (tool, given, gap, write) => {
  const { call, evidence } = await connect();
  expect(await call(tool, given)).toMatchObject({ isError: true, body: { error: expect.stringContaining(gap) } });
  expect(evidence).toMatchObject({ calls: [{ tool, gap, write }], writes: [] });
});

test("a missing or wrong argument is the caller's error, not a gap", async () => {
  const { call, calls } = await connect();
  expect((await call('note_write', { text: 'a' })).body.error).toBe('method: Required');
  expect((await call('notes_get', { note_id: '\ud800' })).isError).toBe(true);
  expect(calls.map(({ status, gap }) => [status, gap])).toEqual([
    [400, undefined],
    [400, undefined],
  ]);
});

test('tool calls meet slow and rate-limit faults', async () => {
  const faults = [{ clone: 'notes', method: 'POST', path: '/notes', kind: 'slow' }];
  const { client, call, calls } = await connect({ faults, rateLimit: 1 });
  const impatient = client.callTool(
    { name: 'create_note', arguments: { text: 'a' } },
    { timeout: SLOW_RESPONSE_MS / 2 },
  );
  await expect(impatient).rejects.toThrow(/timed out/);
  expect(await call('notes_count')).toMatchObject({ isError: true, headers: 'retry-after: 1' });
  expect(calls.map((logged) => logged.fault)).toEqual(['slow', 'rate-limit']);
});

test("the client's own credential replaces the dummy", async () => {
  const { call } = await connect({ init: { headers: { authorization: 'Bearer dana' } } });
  expect((await call('create_note', { text: 'a' })).body.author).toBe('dana');
});

test.each([
  ['https://example.com', 403],
  ['null', 403],
  ['http://localhost:6274', 200],
])('a page at %s gets %i', async (origin, status) => {
  const { origins, evidence } = await startWorld({ notes: {} }, { own: [notes] });
  const response = await fetch(`${origins.notes}/mcp`, {
    method: 'POST',
    headers: { origin, 'content-type': 'application/json', accept: 'application/json, text/event-stream' },
    body: JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name: 'notes_count' } }),
  });
  expect([response.status, evidence.calls.length]).toEqual([status, status === 200 ? 1 : 0]);
});
